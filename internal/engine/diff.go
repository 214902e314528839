package engine

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/workspace"
)

// renderDiff fills in a file's diff. known has its texts, if they have been decoded already.
func (d delta) renderDiff(file *FileChange, known *textChange, gitHeader, withHunks bool) {
	if gitHeader {
		file.DiffHeader = d.gitHeader()
	}
	oldName, newName := d.sideNames()
	same := d.sameContent()
	if known == nil && withHunks && !same {
		known = decodeChange(d.before, d.after)
	}
	switch {
	case same:
	case known == nil || !withHunks:
		file.DiffHeader += fmt.Sprintf("Files %s and %s differ\n", oldName, newName)
	default:
		file.Hunks = known.hunks()
	}
	if len(file.Hunks) > 0 {
		file.DiffHeader += fileLines(oldName, newName)
	}
	parts := []string{file.DiffHeader}
	for _, hunk := range file.Hunks {
		parts = append(parts, hunk.Text)
		file.Added += hunk.Added
		file.Removed += hunk.Removed
	}
	file.Diff = strings.Join(parts, "")
}

func (d delta) gitHeader() string {
	return fmt.Sprintf("diff --git %s %s\n%s", diffName("a/", d.from), diffName("b/", d.to), d.extendedHeader())
}

// sideNames returns what a diff calls the file before and after.
func (d delta) sideNames() (oldName, newName string) {
	switch d.action() {
	case Added:
		return "/dev/null", diffName("b/", d.to)
	case Deleted:
		return diffName("a/", d.from), "/dev/null"
	}
	return diffName("a/", d.from), diffName("b/", d.to)
}

// fileLines returns the two lines above a file's first hunk.
func fileLines(oldName, newName string) string {
	return fmt.Sprintf("--- %s\n+++ %s\n", tabIfSpaced(oldName), tabIfSpaced(newName))
}

// sameContent reports whether only the name or the mode has changed.
func (d delta) sameContent() bool {
	return d.before.Kind == d.after.Kind && d.before.Target == d.after.Target && d.before.KnownHash() == d.after.KnownHash()
}

// extendedHeader returns the lines by which git tells what hunks cannot.
func (d delta) extendedHeader() string {
	oldMode, newMode := gitMode(d.before), gitMode(d.after)
	header := ""
	switch d.action() {
	case Added:
		return "new file mode " + newMode + "\n"
	case Deleted:
		return "deleted file mode " + oldMode + "\n"
	case Renamed:
		header = fmt.Sprintf("rename from %s\nrename to %s\n", diffName("", d.from), diffName("", d.to))
	}
	if oldMode != newMode {
		header = fmt.Sprintf("old mode %s\nnew mode %s\n%s", oldMode, newMode, header)
	}
	return header
}

func gitMode(v *txn.Version) string {
	switch {
	case v.Kind == disk.Link:
		return "120000"
	case v.Meta.Mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

// diffName leaves an absolute path without a prefix.
func diffName(prefix string, p workspace.Path) string {
	name := p.Name()
	if filepath.IsAbs(name) {
		return text.QuoteName(filepath.ToSlash(name))
	}
	return text.QuoteName(prefix + strings.TrimPrefix(name, "./"))
}

// tabIfSpaced ends a name that has a space with a tab, so that its rest is not taken for a timestamp.
func tabIfSpaced(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}
