package patch

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// hunkHeader is what a line that starts with "@@" says.
type hunkHeader struct {
	anchors                             []string
	heading                             string
	numbered                            bool
	start, oldCount, newStart, newCount int
}

var rangePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^@@+ *-(\d{1,9})(?:, ?(\d{1,9}))? +\+(\d{1,9})(?:, ?(\d{1,9}))? *(?:@@|\r?$)`)
})

// maxLine is the highest number that is taken for a line's.
const maxLine = 999_999_999

func parseHunkHeader(line string) hunkHeader {
	if m := rangePattern().FindStringSubmatch(line); m != nil {
		number := func(digits string) int {
			if n, err := strconv.Atoi(digits); err == nil {
				return n
			}
			return 1 // a count that is left out
		}
		// What follows the numbers is git's guess at the function, and no promise.
		return hunkHeader{heading: strings.TrimSpace(line[len(m[0]):]), numbered: true, start: number(m[1]), oldCount: number(m[2]), newStart: number(m[3]), newCount: number(m[4])}
	}
	anchor := strings.TrimRight(strings.TrimPrefix(line[len("@@"):], " "), " \t\r")
	anchor = strings.TrimRight(strings.TrimSuffix(anchor, "@@"), " ")
	bare := strings.TrimSpace(anchor)
	if m := looseRangePattern().FindStringSubmatch(bare); m != nil {
		start, _ := strconv.Atoi(m[1]) // at most nine digits
		if m[2] == "0" {
			start++
		}
		return hunkHeader{start: start, oldCount: 1}
	}
	if strings.Trim(bare, "-+,.… @") == "" && bare != "---" || bare[0] == '-' && strings.Contains(bare, " +") && strings.Contains(bare, ",") {
		_, heading, _ := strings.Cut(bare, "@@ ") // "@@ ... @@" or "@@ -x,y +x,y @@"
		return hunkHeader{heading: strings.Trim(heading, " @")}
	}
	return hunkHeader{anchors: []string{anchor}}
}

// looseRangePattern matches line numbers in other forms than a diff's: "12", "line 12", "-12,0" or "12,3 12,4".
var looseRangePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:line |[-+])?(\d{1,9})(?:, ?(\d+))?(?: +[-+]?\d+(?:, ?\d+)?)?$`)
})

// place gives a hunk what the header says of its place. Additions with no number have only the heading to go by.
func (h hunkHeader) place(to *hunk, anchors []string) {
	to.Anchors, to.Heading, to.Line, to.newLine = anchors, h.heading, h.line(to.Old == ""), h.newStart
	if h.numbered && h.newCount == 0 {
		to.newLine++
	}
	if to.Old == "" && to.Line == 0 && len(anchors) == 0 && h.heading != "" {
		to.Anchors = []string{h.heading}
	}
}

// line returns the line at which the hunk starts, or 0. A range of no lines names the line before it.
func (h hunkHeader) line(addsOnly bool) int {
	if h.numbered && h.oldCount == 0 && addsOnly {
		return h.start + 1
	}
	return h.start
}

const devNull = "/dev/null"

// headerName returns the path after "--- " or "+++ ".
func headerName(line string) string {
	rest := strings.TrimRight(line[len("--- "):], "\r")
	name, _, quoted := cutQuoted(rest)
	if !quoted {
		var tabbed bool
		if name, _, tabbed = strings.Cut(rest, "\t"); !tabbed {
			if at := stampPattern().FindStringIndex(rest); at != nil {
				name = rest[:at[0]]
			}
			name = strings.TrimSpace(name)
		}
	}
	if name == "a"+devNull || name == "b"+devNull || name == devNull[1:] {
		return devNull
	}
	return name
}

// stampPattern matches the time or remark that may follow a name.
var stampPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(` +(\d{4}-\d\d-\d\d \d\d:\d\d.*|\((?i:original|modified|old|new|before|after|updated|working copy|revision \d+)\) *)$`)
})

// hasTimeZero reports whether a header has the time with which diff -N marks an absent file.
func hasTimeZero(line string) bool {
	stamp := strings.TrimSpace(line[strings.LastIndexByte(line, '\t')+1:])
	when, err := time.Parse("2006-01-02 15:04:05 -0700", stamp)
	return err == nil && when.UnixNano() == 0
}

// cutQuoted reads a name in the C-style quotes of git and GNU diff from the start of s.
func cutQuoted(s string) (name, rest string, ok bool) {
	if !strings.HasPrefix(s, `"`) {
		return "", s, false
	}
	var out []byte
	for i := 1; i < len(s); i++ {
		switch c := s[i]; {
		case c == '"':
			return string(out), s[i+1:], true
		case c != '\\' || i+1 == len(s):
			out = append(out, c)
		default:
			i++
			if octal, err := strconv.ParseUint(s[i:min(len(s), i+3)], 8, 8); err == nil && i+3 <= len(s) {
				out, i = append(out, byte(octal)), i+2
			} else if short := strings.IndexByte("abtnvfr", s[i]); short >= 0 {
				out = append(out, "\a\b\t\n\v\f\r"[short])
			} else {
				out = append(out, s[i])
			}
		}
	}
	return "", s, false
}

func unquoted(name string) string {
	if plain, _, ok := cutQuoted(name); ok {
		return plain
	}
	return strings.TrimSuffix(name, "\r")
}

// gitNames splits what follows "diff --git ". Names with spaces are not quoted, so where they
// differ the split is a guess; git then gives them again on other lines.
func gitNames(s string) (before, after string) {
	s = strings.TrimSuffix(s, "\r")
	if name, rest, ok := cutQuoted(s); ok {
		return name, unquoted(strings.TrimPrefix(rest, " "))
	}
	if at := strings.Index(s, ` "`); at >= 0 {
		return s[:at], unquoted(s[at+1:])
	}
	if half := len(s) / 2; half < len(s) && s[half] == ' ' && belowTop(s[:half]) == belowTop(s[half+1:]) {
		return s[:half], s[half+1:]
	}
	if at := strings.Index(s, " b/"); at >= 0 {
		return s[:at], s[at+1:]
	}
	before, after, _ = strings.Cut(s, " ")
	return before, after
}

// belowTop returns a path without its first folder.
func belowTop(name string) string {
	if _, rest, found := strings.Cut(name, "/"); found {
		return rest
	}
	return name
}

// hasPrefixes reports whether two names start with git's a/ and b/, or with the letters of diff.mnemonicPrefix.
func hasPrefixes(before, after string) bool {
	const pairs = " ab ba iw cw ci ow 12 wi wc ic wo 21 "
	return len(before) > 2 && len(after) > 2 && before[1] == '/' && after[1] == '/' && strings.Contains(pairs, " "+before[:1]+after[:1]+" ")
}

// isBackupOf reports whether a name is that of a saved or edited copy of another file.
func isBackupOf(name, original string) bool {
	suffix, found := strings.CutPrefix(name, original)
	return found && (suffix == "~" || slices.Contains([]string{"orig", "old", "bak", "new", "original", "modified", "fixed", "patched"}, strings.TrimLeft(suffix, "._-")))
}

// name sets the operation and paths of a section from the names in its headers.
func (f *File) name(before, after string) {
	switch {
	case before == devNull:
		f.Op, f.Path = Add, strings.TrimPrefix(after, "b/")
	case after == devNull:
		f.Op, f.Path, f.OtherPaths = Delete, strings.TrimPrefix(before, "a/"), []string{before}
	case hasPrefixes(before, after):
		switch from, to := before[2:], after[2:]; {
		case from == to || isBackupOf(from, to):
			f.Path, f.OtherPaths = to, []string{before, after}
		case isBackupOf(to, from):
			f.Path = from
		default:
			f.Path, f.NewPath = from, to
		}
	case isBackupOf(after, before):
		f.Path = before
	case before == after || isBackupOf(before, after):
		if f.Path = after; strings.HasPrefix(after, "a/") || strings.HasPrefix(after, "b/") {
			f.OtherPaths = []string{after[2:]}
		}
	case belowTop(before) == belowTop(after) && !path.IsAbs(before) && !path.IsAbs(after):
		f.Path, f.OtherPaths = belowTop(after), []string{before, after} // two trees were compared
	default:
		f.Path, f.OtherPaths = before, []string{after}
	}
}
