package patch

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// devNull is the name of the side on which a file does not exist.
const devNull = "/dev/null"

// namePair is what a diff calls a file before and after the change.
type namePair struct{ before, after string }

// areNameLines reports whether two lines have the form of "--- a/path" and "+++ b/path".
func areNameLines(first, second string) bool {
	return strings.HasPrefix(first, "--- ") && strings.HasPrefix(second, "+++ ")
}

func (r *reader) hasNameLines(i int) bool { return areNameLines(r.line(i), r.line(i+1)) }

// namesAt reads the two lines for which hasNameLines holds.
func (r *reader) namesAt(i int) namePair {
	return namePair{nameAfterSigns(r.line(i)), nameAfterSigns(r.line(i + 1))}
}

// namesOneFile reports whether name lines stand at a line, and are clearly the two sides of one file.
// A removed "-- old comment" and an added "++ i" have the same form, but not such names.
func (r *reader) namesOneFile(i int) bool {
	if !r.hasNameLines(i) {
		return false
	}
	names := r.namesAt(i)
	addsOrDeletes := names.before == devNull || names.after == devNull
	return addsOrDeletes || names.agreeBelowTop() || names.havePrefixes()
}

// remarkPattern matches the time or remark after a name, where spaces stand in place of diff's tab:
// "f.py 2020-01-02 10:00:00" or "f.py (original)".
var remarkPattern = lazyPattern(` +(\d{4}-\d\d-\d\d \d\d:\d\d.*|\((?i:original|modified|old|new|before|after|updated|working copy|revision \d+)\) *)$`)

// nameAfterSigns returns the name on a line that starts with "--- " or "+++ ".
func nameAfterSigns(line string) string {
	rest := strings.TrimRight(line[len("--- "):], "\r")
	name, _, quoted := cutQuoted(rest)
	if !quoted {
		name = withoutRemark(rest)
	}
	if slices.Contains([]string{"a/dev/null", "b/dev/null", "dev/null"}, name) {
		return devNull
	}
	return name
}

func withoutRemark(rest string) string {
	if name, _, tabbed := strings.Cut(rest, "\t"); tabbed {
		return name // with any space at its end, which is why git adds the tab
	}
	return strings.TrimSpace(remarkPattern().ReplaceAllString(rest, ""))
}

// withoutMarkup takes a chat's markup off the names, also below a prefix: "b/[x.py](x.py)" is "b/x.py".
func (n namePair) withoutMarkup() namePair {
	plain := func(name string) string {
		rest := withoutUsualPrefix(name)
		return name[:len(name)-len(rest)] + withoutPathMarkup(rest)
	}
	return namePair{plain(n.before), plain(n.after)}
}

// hasTimeZero reports whether a name line ends in the start of 1970, in any time zone.
func hasTimeZero(line string) bool {
	stamp := strings.TrimSpace(line[strings.LastIndexByte(line, '\t')+1:])
	when, err := time.Parse("2006-01-02 15:04:05 -0700", stamp)
	return err == nil && when.UnixNano() == 0
}

// cutQuoted reads a name in the quotes of git and GNU diff from the start of s: "caf\303\251\t" is
// café and a tab. strconv.Unquote would not keep bytes that are not UTF-8.
func cutQuoted(s string) (name, rest string, quoted bool) {
	rest, quoted = strings.CutPrefix(s, `"`)
	var out []byte
	for quoted && rest != "" {
		next, size := rest[0], 1
		if next == '"' {
			return string(out), rest[size:], true
		}
		if next == '\\' && len(rest) > 1 {
			next, size = unescape(rest)
		}
		out, rest = append(out, next), rest[size:]
	}
	return "", s, false
}

// unescape returns the byte that the escape at the start of s stands for, and the escape's length.
func unescape(s string) (value byte, size int) {
	const octalSize, letterSize = len(`\303`), len(`\t`)
	if len(s) >= octalSize {
		if number, err := strconv.ParseUint(s[1:octalSize], 8, 8); err == nil {
			return byte(number), octalSize
		}
	}
	if i := strings.IndexByte("abtnvfr", s[1]); i >= 0 {
		return "\a\b\t\n\v\f\r"[i], letterSize
	}
	return s[1], letterSize
}

func unquoted(name string) string {
	if plain, _, quoted := cutQuoted(name); quoted {
		return plain
	}
	return strings.TrimSuffix(name, "\r")
}

// withoutTopFolder returns "src/x" for "a/src/x", and "x" for "x".
func withoutTopFolder(name string) string {
	if _, rest, found := strings.Cut(name, "/"); found {
		return rest
	}
	return name
}

func (n namePair) agreeBelowTop() bool {
	return withoutTopFolder(n.before) == withoutTopFolder(n.after)
}

// havePrefixes reports whether the names start with git's a/ and b/, or with a pair of the letters that
// diff.mnemonicPrefix gives for the commit, the index, an object and the working tree. -R swaps them.
func (n namePair) havePrefixes() bool {
	const size = len("a/")
	if len(n.before) <= size || len(n.after) <= size {
		return false
	}
	switch n.before[:size] + n.after[:size] {
	case "a/b/", "i/w/", "c/w/", "c/i/", "o/w/", "1/2/",
		"b/a/", "w/i/", "w/c/", "i/c/", "w/o/", "2/1/":
		return true
	}
	return false
}

// hasUsualPrefix reports whether a name starts with a/ or b/, which are a prefix or else a folder.
func hasUsualPrefix(name string) bool {
	return strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/")
}

// isBackupOf reports whether a name is that of a saved or edited copy of another file, as "f.c.orig" is of "f.c".
func isBackupOf(name, original string) bool {
	suffix, found := strings.CutPrefix(name, original)
	words := []string{"orig", "old", "bak", "new", "original", "modified", "fixed", "patched"}
	return found && (suffix == "~" || slices.Contains(words, strings.TrimLeft(suffix, "._-")))
}

// setPaths sets the operation and the paths of a section from the names alone.
func (n namePair) setPaths(s *Section) {
	areTwoTrees := n.agreeBelowTop() && !path.IsAbs(n.before) && !path.IsAbs(n.after)
	switch {
	case n.before == devNull:
		s.Op, s.Path = Add, withoutUsualPrefix(n.after)
		// b/ is the prefix that belongs on this side. a/ is a slip, unless there is such a folder.
		if strings.HasPrefix(n.after, "a/") {
			s.LiteralPath = n.after
		}
	case n.after == devNull:
		s.Op, s.Path, s.OtherPaths = Delete, withoutUsualPrefix(n.before), []string{n.before}
		if strings.HasPrefix(n.before, "b/") { // likewise
			s.LiteralPath = n.before
		}
	case n.havePrefixes():
		n.setPrefixedPaths(s)
	case isBackupOf(n.after, n.before): // f.c and f.c.new
		s.Path = n.before
	case n.before == n.after, isBackupOf(n.before, n.after): // f.c.orig and f.c
		s.Path, s.OtherPaths = n.after, []string{withoutUsualPrefix(n.after)}
	case areTwoTrees: // old/f.c and new/f.c
		s.Path, s.OtherPaths = withoutTopFolder(n.after), []string{n.before, n.after}
	default:
		s.Path, s.OtherPaths = n.before, []string{n.after}
	}
}

func withoutUsualPrefix(name string) string {
	if hasUsualPrefix(name) {
		return withoutTopFolder(name)
	}
	return name
}

func (n namePair) setPrefixedPaths(s *Section) {
	switch from, to := withoutTopFolder(n.before), withoutTopFolder(n.after); {
	case from == to, isBackupOf(from, to):
		s.Path, s.OtherPaths = to, []string{n.before, n.after}
	case isBackupOf(to, from):
		s.Path = from
	default: // a/old.c and b/new.c
		s.Path, s.NewPath = from, to
	}
}
