package check

import (
	"cmp"
	"path/filepath"
)

// rustfmtSettings are the names of rustfmt's own file, in its order of preference.
var rustfmtSettings = []string{".rustfmt.toml", "rustfmt.toml"}

// cargoManifest is the part of a Cargo.toml that gives the edition.
type cargoManifest struct {
	Package *struct {
		// Edition is a year, or the table {workspace = true}, or missing.
		Edition any
	}
	Workspace *struct {
		Package struct{ Edition string }
	}
}

// rustEditionOption returns the option that tells rustfmt a file's edition, if it needs one.
//
// In a package, that is what "cargo fmt" passes, which overrules rustfmt.toml. Outside one, rustfmt.toml
// decides. If that is silent too, rustfmt would assume 2015 and fail on "async fn", so it gets 2021.
func (f *Formatter) rustEditionOption(path string) []string {
	edition := f.cargoEdition(path)
	if edition == "" && f.rustfmtNamesEdition(path) {
		return nil
	}
	return []string{"--edition=" + cmp.Or(edition, "2021")}
}

// cargoEdition returns the edition of the package that a file is in, or "" if that cannot be told.
func (f *Formatter) cargoEdition(path string) string {
	inherits := false
	for _, file := range findUp(f.roots, path, "Cargo.toml") {
		manifest := readSettings[cargoManifest](file)
		if manifest.Package != nil && !inherits {
			switch edition := manifest.Package.Edition.(type) {
			case nil:
				return "2015" // Cargo's default, whatever the workspace says
			case string:
				return edition
			}
			inherits = true
		}
		if manifest.Workspace != nil && inherits {
			return manifest.Workspace.Package.Edition
		}
	}
	return ""
}

func (f *Formatter) rustfmtNamesEdition(path string) bool {
	dir := f.nearestFolderWith(path, rustfmtSettings...)
	for _, name := range rustfmtSettings {
		if readSettings[struct{ Edition string }](filepath.Join(dir, name)).Edition != "" {
			return true
		}
	}
	return false
}
