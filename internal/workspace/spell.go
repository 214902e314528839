package workspace

import (
	"net/url"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// maxPathBytes is the longest path that a caller may name.
const maxPathBytes = 4096

// spell turns each accepted way to write a path into a plain relative or absolute one.
func spell(name string) (string, error) {
	if len(name) > maxPathBytes {
		return "", fault.New(fault.InvalidArgument, "the path has %d bytes, and the limit is %d. Use a shorter one.", len(name), maxPathBytes)
	}
	if strings.HasPrefix(name, `"`) {
		if unquoted, err := strconv.Unquote(name); err == nil {
			name = unquoted
		}
	}
	var err error
	if hasFileScheme(name) {
		name, err = fromFileURL(name)
	} else {
		name, err = ExpandHome(name)
	}
	switch {
	case err != nil:
		return "", err
	case name == "":
		return "", fault.New(fault.InvalidArgument, `the path is empty. Name a file or folder; "." is the root.`)
	case strings.ContainsRune(name, 0):
		return "", fault.New(fault.InvalidArgument, "the path %s holds a NUL character. Remove it.", text.QuoteName(name))
	}
	return withoutPrefix(name), nil
}

// ExpandHome puts the home folder in the place of a leading "~".
func ExpandHome(name string) (string, error) {
	rest, ok := strings.CutPrefix(name, "~")
	if !ok || rest != "" && !os.IsPathSeparator(rest[0]) {
		return name, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fault.New(fault.InvalidArgument, "the home folder is not known, so ~ has no meaning. Use an absolute path.")
	}
	return home + rest, nil
}

// NeedsShell reports whether a path starts with what only a shell expands: $HOME, ${dir}, $(pwd),
// %APPDATA%, $env:TEMP or ~root. Names such as $slug, $id.tsx and ~backup are ordinary in projects.
func NeedsShell(name string) bool {
	if name == "" || !strings.ContainsAny(name[:1], "$%~") {
		return false
	}
	first := firstElement(name)
	login, hasTilde := strings.CutPrefix(first, "~")
	switch {
	case !hasTilde:
		return variablePattern().MatchString(first)
	case !loginPattern().MatchString(login):
		return false
	case first != name:
		return true
	}
	_, err := user.Lookup(login)
	return err == nil
}

var (
	variablePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\$[A-Z_][A-Z0-9_]+|\$\{\w+[}:].*|\$\(\w.*|%[\w()]+%|(?i:\$env):\w+)$`)
	})
	linkPattern  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[.+\]\([^()]*[./][^()]*\)$`) })
	loginPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_][\w.-]*$`) })
)

// isMarkdownLink is true of [a.py](src/a.py), and not of a route such as [id]/(shop) or a title such as [draft](2).
func isMarkdownLink(name string) bool {
	return strings.HasPrefix(name, "[") && linkPattern().MatchString(name)
}

func firstElement(name string) string {
	if end := strings.IndexAny(name, `/\`); end >= 0 {
		return name[:end]
	}
	return name
}

func hasFileScheme(name string) bool {
	const scheme = "file:/"
	return len(name) >= len(scheme) && strings.EqualFold(name[:len(scheme)], scheme)
}

// fromFileURL does not use url.Parse, which would drop what follows an unescaped "#" or "?" in a name.
func fromFileURL(address string) (string, error) {
	host, rest := "", address[len("file:"):]
	if after, ok := strings.CutPrefix(rest, "//"); ok {
		host, rest, _ = strings.Cut(after, "/")
		rest = "/" + rest
	}
	if unescaped, err := url.PathUnescape(rest); err == nil {
		rest = unescaped
	}
	local := host == "" || strings.EqualFold(host, "localhost")
	switch {
	case runtime.GOOS != "windows" && !local:
		return "", fault.New(fault.InvalidArgument, "%s names the host %q. Write file:/// with three slashes, or a plain path.", text.QuoteName(address), host)
	case HasDrive(host + "/"):
		rest = host + rest
	case !local:
		rest = "//" + host + rest
	case HasDrive(rest[1:]):
		rest = rest[1:]
	}
	return filepath.FromSlash(rest), nil
}

// HasDrive reports whether name starts like C:\ or C:/.
func HasDrive(name string) bool {
	return len(name) >= 3 && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z' && name[1] == ':' && (name[2] == '/' || name[2] == '\\')
}

// isForeign reports whether name is written for Windows while this system is not.
func isForeign(name string) bool {
	return runtime.GOOS != "windows" && (HasDrive(name) || strings.Contains(name, `\`))
}
