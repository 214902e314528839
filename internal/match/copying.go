package match

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/filewright/filewright/internal/text"
)

// numbering is the column of line numbers that a text was copied with.
type numbering struct {
	first, last int
	separator   string
	padded      bool // a space follows the separator
	firstBare   bool // the copy started after the first line's number
}

// cutNumber splits a row such as "  12\tcode", "12→code", "12 | code" or "12: code".
// A row that is only a number has no separator.
func cutNumber(row string) (number int, separator, rest string, ok bool) {
	row = strings.TrimLeft(row, " ")
	rest = strings.TrimLeft(row, "0123456789")
	if digits := len(row) - len(rest); digits == 0 || digits > 9 {
		return 0, "", "", false
	}
	number, _ = strconv.Atoi(row[:len(row)-len(rest)]) // at most nine digits
	for _, separator := range []string{"\t", "→", "|", " |", "│", " │", ":"} {
		if after, found := strings.CutPrefix(rest, separator); found {
			return number, separator, after, true
		}
	}
	return number, "", "", isBlank(rest)
}

// numberingOf reports whether all lines of s have rising numbers.
func numberingOf(s string) (n numbering, ok bool) {
	const longestSkip = 5 // lines that were left out
	numbered, evenIndents := 0, 0
	for i, row := range strings.Split(strings.Trim(s, "\n"), "\n") {
		number, separator, rest, found := cutNumber(row)
		switch {
		case !found && i == 0:
			n.firstBare = true
			continue
		case !found && isBlank(row):
			continue
		case !found, numbered > 0 && (number <= n.last || number > n.last+longestSkip):
			return n, false
		case separator != "" && n.separator != "" && separator != n.separator:
			return n, false
		case numbered == 0:
			n.first = number - i
		}
		n.last, n.separator = number, max(n.separator, separator)
		numbered++
		if !isBlank(rest) && (len(rest)-len(strings.TrimLeft(rest, " ")))%2 == 0 {
			evenIndents++
		}
	}
	n.padded = evenIndents == 0 && n.separator != "\t" && n.separator != "→"
	return n, n.separator != ""
}

// strip takes the numbers off those lines of s that have one in or near this numbering.
func (n numbering) strip(s string) string {
	rows := strings.Split(s, "\n")
	for i, row := range rows {
		number, separator, rest, found := cutNumber(row)
		if found && (separator == "" || separator == n.separator) && number >= n.first-len(rows) && number <= n.last+len(rows) {
			if rows[i] = rest; n.padded {
				rows[i] = strings.TrimPrefix(rest, " ")
			}
		}
	}
	return strings.Join(rows, "\n")
}

// stripIfNumbered is strip for a new text, which may have numbers on all, some or none of its lines.
func (n numbering) stripIfNumbered(s string) string {
	for row := range strings.SplitSeq(s, "\n") {
		if number, separator, _, _ := cutNumber(row); separator == n.separator && number >= n.first && number <= n.last {
			return n.strip(s)
		}
	}
	if own, ok := numberingOf(s); ok && own.separator == n.separator {
		return n.strip(s)
	}
	return s
}

// unescaping is an edit with one level of escapes undone.
type unescaping struct{ old, new, objection string }

// The characters that may follow a backslash, by the slip that put it there.
const (
	layoutEscapes = "ntr"
	quoteEscapes  = "\"'`"
	otherEscapes  = `\/$u`
)

// unescapings returns the ways in which old may have been escaped: wholly, or only its quotes or line breaks.
func unescapings(old, replacement string, lang *language) []unescaping {
	var all []unescaping
	for _, kinds := range []string{layoutEscapes + quoteEscapes + otherEscapes, quoteEscapes, layoutEscapes} {
		plain, undone := unescape(old, kinds)
		if undone == "" || slices.ContainsFunc(all, func(u unescaping) bool { return u.old == plain }) {
			continue
		}
		kinds = escapedIn(replacement, old, kinds, undone)
		u := unescaping{old: plain}
		u.new, _ = unescape(replacement, kinds)
		if lang.layout != prose && openStrings(u.new) > openStrings(plain) {
			// A "\n" of the new text stands inside a string.
			if strings.Contains(undone, "n") {
				u.objection = unclearEscapes
			}
			u.new, _ = unescape(replacement, strings.TrimLeft(kinds, layoutEscapes))
		}
		all = append(all, u)
	}
	return all
}

// escapedIn returns the kinds of escapes to undo in a new text: those undone in old, and those
// that go with them, unless either text has that character bare.
func escapedIn(replacement, old, kinds, undone string) string {
	if strings.Contains(undone, "n") && strings.Contains(replacement, "\n") && !strings.Contains(old, "\n") {
		return "" // this text was not escaped
	}
	bare := func(s string, c rune) bool {
		return strings.Contains(strings.NewReplacer(`\\`, "", `\`+string(c), "").Replace(s), string(c))
	}
	both := old + replacement
	whole := !strings.Contains(both, "\n") && !bare(both, '"')
	return strings.Map(func(kind rune) rune {
		seen := strings.ContainsRune(undone, kind)
		switch {
		case strings.ContainsRune(quoteEscapes, kind) && bare(replacement, kind):
		case seen, whole && strings.ContainsRune(`n"\`, kind):
			return kind
		case (kind == 't' || kind == 'r') && strings.Contains(undone, "n") && !strings.Contains(both, "\t"):
			return kind
		}
		return -1
	}, kinds)
}

// unescape undoes the escapes of the given kinds, and returns the kinds that it met.
func unescape(s, kinds string) (plain, undone string) {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(s, `\`)
		out.WriteString(before)
		if !found {
			return out.String(), undone
		}
		char, size := escaped(after)
		if size == 0 || !strings.Contains(kinds, after[:1]) {
			size = min(1, len(after))
			char = `\` + after[:size]
		} else if !strings.Contains(undone, after[:1]) {
			undone += after[:1]
		}
		out.WriteString(char)
		s = after[size:]
	}
}

// escaped returns the character that a backslash before s stands for, and how much of s that takes.
func escaped(s string) (char string, size int) {
	unit := func(s string) (rune, bool) {
		if len(s) < 5 || s[0] != 'u' {
			return 0, false
		}
		code, err := strconv.ParseUint(s[1:5], 16, 16)
		return rune(code), err == nil && code >= ' '
	}
	switch {
	case s == "":
		return "", 0
	case strings.HasPrefix(s, `r\n`):
		return "\n", 3
	case s[0] == 'n':
		return "\n", 1
	case s[0] == 't':
		return "\t", 1
	case s[0] != 'u' && s[0] != 'r':
		return s[:1], 1
	}
	high, ok := unit(s)
	if ok && !utf16.IsSurrogate(high) {
		return string(high), 5
	}
	if ok && strings.HasPrefix(s[5:], `\`) {
		if low, ok := unit(s[6:]); ok {
			return string(utf16.DecodeRune(high, low)), 11
		}
	}
	return "", 0
}

// openStrings counts the lines of s that end inside quotes.
func openStrings(s string) (count int) {
	s = strings.NewReplacer(`\\`, "", `\"`, "", `\'`, "", `"""`, "", `'''`, "").Replace(s)
	for line := range strings.Lines(s) {
		opensSingle := strings.Count(line, "'")%2 == 1 && (strings.Contains(line, "('") || strings.Contains(line, " '"))
		if strings.Count(line, `"`)%2 == 1 || opensSingle {
			count++
		}
	}
	return count
}

// escape returns s as it stands inside a double-quoted string.
func escape(s string) string {
	if !strings.ContainsAny(s, "\\\"\n") {
		return s
	}
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`).Replace(s)
}

// escapeInStrings returns code with the line breaks and tabs inside its one-line strings written as
// escapes. A caller that escapes once too seldom sends them bare.
func escapeInStrings(code string, lang *language) string {
	if !lang.program || !strings.ContainsAny(code, "\n\t") || !strings.ContainsAny(code, lang.quotes) {
		return code
	}
	lexer := newLexer(code, lang)
	lexer.brokenStrings = true
	lexer.regionAt(len(code))
	var edits []text.Edit
	for _, r := range lexer.regions {
		literal := code[r.start:r.end]
		long := slices.ContainsFunc(lang.longQuotes, func(quote string) bool { return strings.HasPrefix(literal, quote) })
		if !long && r.setting == inString && strings.Contains(lang.quotes, literal[:1]) && strings.ContainsAny(literal, "\n\t") && !strings.Contains(literal, "\\\n") {
			edits = append(edits, text.Edit{Start: r.start, End: r.end, New: strings.ReplaceAll(strings.ReplaceAll(literal, "\n", `\n`), "\t", `\t`)})
		}
	}
	return text.Apply(code, edits)
}
