package reading

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/slip"
	"github.com/filewright/filewright/internal/text"
)

// The characters that may follow a backslash, in the groups in which callers escape them.
const (
	layoutEscapes = "ntr"
	quoteEscapes  = "\"'`"
	otherEscapes  = `\/$u`
)

// unescaped undoes the slip of escaping once too often: the whole text, or only its quotes or its line breaks.
func unescaped(sent texts, language *lang.Language) []texts {
	var all []texts
	for _, kinds := range []string{layoutEscapes + quoteEscapes + otherEscapes, quoteEscapes, layoutEscapes} {
		old, undone := unescape(sent.old, kinds)
		if undone == "" || slices.ContainsFunc(all, func(t texts) bool { return t.old == old }) {
			continue
		}
		t := texts{old: old}
		t.slips.Add(slip.Escapes)
		kinds = escapesOfNewText(sent, kinds, undone)
		t.new, _ = unescape(sent.new, kinds)
		if language.Layout != lang.Prose && openStrings(t.new) > openStrings(old) {
			// In print("a\n") the escape is the code's own. If the old text used "\n" for its line
			// breaks, nothing tells which of the new text's are which.
			t.new, _ = unescape(sent.new, strings.TrimLeft(kinds, layoutEscapes))
			if strings.Contains(undone, "n") {
				t.flaw = UnclearEscapes
			}
		}
		all = append(all, t)
	}
	return all
}

// escapesOfNewText returns those of the kinds to undo in the new text: the ones that were undone in
// the old text, and the ones that go with them.
func escapesOfNewText(sent texts, kinds, undone string) string {
	escapedBreaks := strings.Contains(undone, "n")
	if escapedBreaks && strings.Contains(sent.new, "\n") && !strings.Contains(sent.old, "\n") {
		return "" // only the old text was escaped
	}
	both := sent.old + sent.new
	likeAStringLiteral := !strings.Contains(both, "\n") && !hasBare(both, '"')
	escapedTabs := escapedBreaks && !strings.Contains(both, "\t")
	return strings.Map(func(kind rune) rune {
		switch {
		case strings.ContainsRune(quoteEscapes, kind) && hasBare(sent.new, kind):
			return -1 // in "a \"b\"", the bare quotes show that the others are meant
		case strings.ContainsRune(undone, kind),
			likeAStringLiteral && strings.ContainsRune(`n"\`, kind),
			escapedTabs && strings.ContainsRune("tr", kind):
			return kind
		}
		return -1
	}, kinds)
}

// hasBare reports whether s has the character without a backslash before it.
func hasBare(s string, c rune) bool {
	return strings.ContainsRune(strings.NewReplacer(`\\`, "", `\`+string(c), "").Replace(s), c)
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
		char, size := decodeEscape(after)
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

// decodeEscape returns the character that a backslash before s stands for, and how much of s that
// takes. That is 0 for what cannot be a slip, such as a lone "\r".
func decodeEscape(s string) (char string, size int) {
	switch {
	case strings.HasPrefix(s, `r\n`):
		return "\n", len(`r\n`)
	case s == "", s[0] == 'r':
		return "", 0
	case s[0] == 'n':
		return "\n", 1
	case s[0] == 't':
		return "\t", 1
	case s[0] != 'u':
		return s[:1], 1
	}
	const unitSize = len("u00e9")
	high, ok := decodeUnit(s)
	if !ok {
		return "", 0
	}
	if !utf16.IsSurrogate(high) {
		return string(high), unitSize
	}
	rest, escaped := strings.CutPrefix(s[unitSize:], `\`)
	if low, ok := decodeUnit(rest); escaped && ok {
		return string(utf16.DecodeRune(high, low)), 2*unitSize + 1
	}
	return "", 0
}

// decodeUnit reads "u00e9". A control code is not taken: whoever escapes one means the escape.
func decodeUnit(s string) (_ rune, ok bool) {
	if len(s) < len("u00e9") || s[0] != 'u' {
		return 0, false
	}
	code, err := strconv.ParseUint(s[1:5], 16, 16)
	return rune(code), err == nil && code >= ' '
}

// openStrings counts the lines of s that end inside quotes. It only counts quote marks, since s
// may start or end in the middle of a string, where a lexer could not follow.
func openStrings(s string) (count int) {
	s = strings.NewReplacer(`\\`, "", `\"`, "", `\'`, "", `"""`, "", `'''`, "").Replace(s)
	for line := range strings.Lines(s) {
		notAnApostrophe := strings.Contains(line, "('") || strings.Contains(line, " '")
		if strings.Count(line, `"`)%2 == 1 || strings.Count(line, "'")%2 == 1 && notAnApostrophe {
			count++
		}
	}
	return count
}

// escaped undoes the slip of escaping once too seldom.
func escaped(sent texts, language *lang.Language) []texts {
	const longestInString = 4096
	var all []texts
	var slips slip.Set
	slips.Add(slip.Escapes)
	if old := escapeInStrings(sent.old, language); old != sent.old {
		all = append(all, texts{old: old, new: escapeInStrings(sent.new, language), slips: slips})
	}
	if language.HoldsCode && len(sent.old) <= longestInString && strings.ContainsAny(sent.old, "\\\"\n") {
		quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`)
		all = append(all, texts{old: quote.Replace(sent.old), new: quote.Replace(sent.new), slips: slips, inString: true})
	}
	return all
}

// escapeInStrings returns code with the line breaks and tabs inside its one-line strings written as escapes.
func escapeInStrings(code string, language *lang.Language) string {
	if !language.Program || !strings.ContainsAny(code, "\n\t") || !strings.ContainsAny(code, `"'`) {
		return code
	}
	var edits []text.Edit
	for _, r := range lang.BrokenStrings(code, language) {
		literal := code[r.Start:r.End]
		continued := strings.Contains(literal, "\\\n")
		if strings.ContainsAny(literal, "\n\t") && !continued {
			literal = strings.ReplaceAll(strings.ReplaceAll(literal, "\n", `\n`), "\t", `\t`)
			edits = append(edits, text.Edit{Start: r.Start, End: r.End, New: literal})
		}
	}
	return text.Apply(code, edits)
}
