package workspace

import (
	"path"
	"strings"
)

// IsStoreName reports whether a name is that under which version control keeps its data in a
// checkout, as .git is. A store is never searched or written.
func IsStoreName(name string) bool { return storeOwner(name) != "" }

// storeOwner returns the program whose store has that name, or "".
func storeOwner(name string) string {
	switch name {
	case ".git", ".svn", ".hg", ".jj", ".sl", ".bzr", ".pijul", "_darcs":
		return name[1:]
	}
	return ""
}

// isSecretName takes a folded name.
func isSecretName(name string, isDir bool) bool {
	switch name {
	case ".ssh", ".gnupg", ".aws":
		return true
	case "id_rsa", "id_ecdsa", "id_ed25519", ".netrc", ".git-credentials", ".pgpass":
		return !isDir
	}
	switch path.Ext(name) {
	case ".pem", ".key", ".p12", ".pfx":
		return !isDir
	}
	return !isDir && isEnvName(name) && !describesEnv(name)
}

func isEnvName(name string) bool { return name == ".env" || strings.HasPrefix(name, ".env.") }

// describesEnv is true for the files that are committed to show what a .env holds: templates such
// as .env.dist and .env.local.example, and type declarations such as .env.d.ts.
func describesEnv(name string) bool {
	ending := path.Ext(name)
	switch ending {
	case ".example", ".sample", ".template", ".tmpl", ".tpl", ".dist", ".schema", ".defaults":
		return true
	case ".ts", ".mts", ".cts":
		return strings.HasSuffix(name, ".d"+ending)
	}
	return false
}
