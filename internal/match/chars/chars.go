// Package chars says what the matcher takes for a space, a word and typography, and has the small
// functions on strings that follow from that.
package chars

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/filewright/filewright/internal/text"
)

// IsSpace reports whether a character is a space of any kind, or has no width.
func IsSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return r == ' ' || r >= '\t' && r <= '\r'
	}
	switch r {
	case '\u00A0', '\u202F', '\u205F', '\u3000': // no-break, narrow, mathematical, ideographic
		return true
	}
	return r >= '\u2000' && r <= '\u200A' || hasNoWidth(r)
}

func hasNoWidth(r rune) bool {
	switch r {
	case '\u00AD', '\u2060', '\uFE0F', '\uFEFF': // soft hyphen, word joiner, emoji selector, BOM
		return true
	}
	return r >= '\u200B' && r <= '\u200F'
}

// IsWord reports whether a character continues a name or a number. Scripts that are written
// without spaces have no such runs. A byte that is not UTF-8 is taken for a letter.
func IsWord(r rune) bool {
	if r < utf8.RuneSelf {
		lower := r | 0x20
		return r == '_' || r >= '0' && r <= '9' || lower >= 'a' && lower <= 'z'
	}
	if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
		return false
	}
	return r == utf8.RuneError || unicode.In(r, unicode.L, unicode.N, unicode.M)
}

// IsOperator reports whether a character can be a part of an operator.
func IsOperator(r rune) bool { return strings.ContainsRune("+-*/%<>=!&|^~?:.", r) }

// IsCloser reports whether a character closes a bracket.
func IsCloser(r rune) bool { return r == ')' || r == ']' || r == '}' }

// IsCombining reports whether a character is a part of the one before it: an accent, or the vowel
// or last consonant of a decomposed Korean syllable.
func IsCombining(r rune) bool {
	return r >= '\u0300' && (unicode.IsMark(r) || r >= '\u1160' && r <= '\u11FF')
}

// AppendPlain appends the character that s starts with, decomposed and without typography:
// "’" becomes "'", "…" becomes "...", and "é" becomes "e" and an accent. size is its length in s.
func AppendPlain(out []byte, s string) (_ []byte, size int) {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case size == 1, r >= '\u4E00' && r <= '\u9FFF': // nothing to look up for ASCII and Chinese
		return append(out, s[:size]...), size
	case r >= '‘' && r <= '‛', r == '′', r == 'ʼ':
		return append(out, '\''), size
	case r >= '“' && r <= '‟', r == '″', r == '«', r == '»':
		return append(out, '"'), size
	case r >= '\u2010' && r <= '\u2015', r == '\u2212': // hyphens, dashes and the minus sign
		return append(out, '-'), size
	case r == '…', r >= 'ﬀ' && r <= 'ﬆ', r >= '！' && r <= '～':
		return append(out, norm.NFKD.PropertiesString(s).Decomposition()...), size
	case r >= '가' && r <= '힣': // Korean decomposes by formula, not by table
		return norm.NFD.AppendString(out, s[:size]), size
	}
	if parts := norm.NFD.PropertiesString(s).Decomposition(); parts != nil {
		return append(out, parts...), size
	}
	return append(out, s[:size]...), size
}

// PlainSpace returns whitespace without its typography: a no-break space is a space, and one
// without width is nothing.
func PlainSpace(space string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case hasNoWidth(r):
			return -1
		case r >= utf8.RuneSelf:
			return ' '
		}
		return r
	}, space)
}

// AppendSqueezed appends s without its whitespace and typography.
func AppendSqueezed(out []byte, s string) []byte {
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case IsSpace(r):
		case size == 1:
			out = append(out, s[0])
		default:
			out, _ = AppendPlain(out, s)
		}
		s = s[size:]
	}
	return out
}

// Squeeze returns s without its whitespace and typography.
func Squeeze(s string) string { return string(AppendSqueezed(make([]byte, 0, len(s)), s)) }

// TrimLeft returns s without the whitespace at its start.
func TrimLeft(s string) string { return strings.TrimLeftFunc(s, IsSpace) }

// TrimRight returns s without the whitespace at its end.
func TrimRight(s string) string { return strings.TrimRightFunc(s, IsSpace) }

// Trim returns s without the whitespace at both ends.
func Trim(s string) string { return TrimLeft(TrimRight(s)) }

// IsBlank reports whether s is only whitespace.
func IsBlank(s string) bool { return TrimLeft(s) == "" }

// Indent returns the whitespace at the start of s.
func Indent(s string) string { return s[:len(s)-len(TrimLeft(s))] }

// Trailing returns the whitespace at the end of s.
func Trailing(s string) string { return s[len(TrimRight(s)):] }

// FirstWord returns the word with which s starts, or "".
func FirstWord(s string) string { return s[:len(s)-len(strings.TrimLeftFunc(s, IsWord))] }

// First returns the first character of s, or 0.
func First(s string) rune {
	if s == "" {
		return 0
	}
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// Last returns the last character of s, or 0.
func Last(s string) rune {
	if s == "" {
		return 0
	}
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// LineStart returns the start of the line of s that holds an offset.
func LineStart(s string, offset int) int { return strings.LastIndexByte(s[:offset], '\n') + 1 }

// LineEnd returns the offset of the LF that ends that line, or the length of s.
func LineEnd(s string, offset int) int {
	if next := strings.IndexByte(s[offset:], '\n'); next >= 0 {
		return offset + next
	}
	return len(s)
}

// Tokens cuts s into words, runs of whitespace and single other characters.
func Tokens(s string) []string {
	var tokens []string
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if IsSpace(r) {
			size = len(Indent(s))
		} else if IsWord(r) {
			size = len(FirstWord(s))
		}
		tokens, s = append(tokens, s[:size]), s[size:]
	}
	return tokens
}

// CommonPrefix returns the length of the whole characters with which both a and b start.
func CommonPrefix(a, b string) int {
	n := text.CommonPrefix(a, b)
	for n > 0 && (insideCharacter(a, n) || insideCharacter(b, n)) {
		n--
	}
	return n
}

// CommonSuffix returns the length of the whole characters with which both a and b end.
func CommonSuffix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	for n > 0 && insideCharacter(a, len(a)-n) {
		n--
	}
	return n
}

// CommonEnds returns the length of what a and b share at their starts and at their ends, together.
func CommonEnds(a, b string) int {
	head := CommonPrefix(a, b)
	return head + CommonSuffix(a[head:], b[head:])
}

func insideCharacter(s string, offset int) bool { return offset < len(s) && !utf8.RuneStart(s[offset]) }
