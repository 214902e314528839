package workspace

import (
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// fold returns the key under which the policy knows a path: slash-separated, and the same for
// spellings that some file system takes for the same name.
func fold(name string) string {
	name = filepath.ToSlash(name)
	if text.IsASCII(name) {
		return strings.ToLower(name)
	}
	var key strings.Builder
	for _, r := range norm.NFC.String(name) {
		r = unicode.ToLower(unicode.ToUpper(r))
		switch {
		case unicode.Is(unicode.Cf, r): // HFS+ ignores zero-width characters
		case r == 'ß': // full case folding turns this, and the Latin ligatures, into ASCII
			key.WriteString("ss")
		case 'ﬀ' <= r && r <= 'ﬆ':
			key.WriteString(norm.NFKC.String(string(r)))
		default:
			key.WriteRune(r)
		}
	}
	return key.String()
}

// globSet matches folded paths. A glob without a slash matches a name at any depth; one with a slash
// matches a path from a root, or an absolute path.
type globSet struct{ names, paths []string }

func newGlobSet(flag wording.Flag, globs []string, roots []*Root) (globSet, error) {
	var set globSet
	for _, glob := range globs {
		spelled := glob
		if strings.HasPrefix(glob, "~") {
			var err error
			spelled, err = spell(glob)
			if err != nil {
				return set, err
			}
		}
		pattern := strings.TrimRight(fold(spelled), "/")
		if pattern == "" || !doublestar.ValidatePattern(pattern) {
			return set, fault.New(fault.InvalidArgument, "%s %q is not a valid glob.", flag, glob).Try("check its brackets and braces")
		}
		if !strings.Contains(pattern, "/") {
			set.names = append(set.names, pattern)
			continue
		}
		if filepath.IsAbs(spelled) {
			base, rest := doublestar.SplitPattern(filepath.ToSlash(spelled))
			set.paths = append(set.paths, pattern, path.Join(escapeGlob(fold(RealPath(base))), fold(rest)))
		}
		for _, root := range roots {
			set.paths = append(set.paths, path.Join(escapeGlob(fold(root.Dir)), pattern))
		}
	}
	return set, nil
}

func escapeGlob(literal string) string {
	var out strings.Builder
	for _, b := range []byte(literal) {
		if strings.IndexByte(`\*?[]{}`, b) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(b)
	}
	return out.String()
}

func (s globSet) empty() bool { return len(s.names)+len(s.paths) == 0 }

// matches tests the path itself.
func (s globSet) matches(key string) bool {
	for _, pattern := range s.names {
		if doublestar.MatchUnvalidated(pattern, path.Base(key)) {
			return true
		}
	}
	for _, pattern := range s.paths {
		if doublestar.MatchUnvalidated(pattern, key) {
			return true
		}
	}
	return false
}

// covers tests the path and each folder above it whose key is longer than floor bytes.
func (s globSet) covers(key string, floor int) bool {
	for !s.empty() && len(key) > floor {
		if s.matches(key) {
			return true
		}
		key = key[:max(strings.LastIndexByte(key, '/'), 0)]
	}
	return false
}

// RealPath returns the absolute form of a path that need not exist, with the links in it resolved.
func RealPath(name string) string {
	if spelled, err := spell(name); err == nil {
		name = spelled
	}
	abs, err := filepath.Abs(name)
	if err != nil {
		return name
	}
	if resolved, err := realPath(abs); err == nil {
		return resolved
	}
	if parent := filepath.Dir(abs); parent != abs {
		return filepath.Join(RealPath(parent), filepath.Base(abs))
	}
	return abs
}
