package match

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// isSpace reports whether a character is a space of any kind or has no width.
func isSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return r == ' ' || r >= '\t' && r <= '\r'
	}
	return hasNoWidth(r) || r == 0xA0 || r >= 0x2000 && r <= 0x200A || r == 0x202F || r == 0x205F || r == 0x3000
}

func hasNoWidth(r rune) bool {
	return r == 0xAD || r >= 0x200B && r <= 0x200F || r == 0x2060 || r == 0xFE0F || r == 0xFEFF
}

// isWord reports whether a character continues a name or a number. Scripts that are written
// without spaces have no such runs.
func isWord(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z'
	}
	return r == utf8.RuneError ||
		unicode.In(r, unicode.L, unicode.N, unicode.M) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func isOperator(r rune) bool { return strings.ContainsRune("+-*/%<>=!&|^~?:.", r) }

func isCloser(r rune) bool { return r == ')' || r == ']' || r == '}' }

// appendPlain appends the character that s starts with, without typography and decomposed.
func appendPlain(out []byte, s string) (_ []byte, size int) {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case size == 1, r >= 0x4E00 && r <= 0x9FFF:
		return append(out, s[:size]...), size
	case r >= 0x2018 && r <= 0x201B, r == 0x2032, r == 0x02BC:
		return append(out, '\''), size
	case r >= 0x201C && r <= 0x201F, r == 0x2033, r == 0xAB, r == 0xBB:
		return append(out, '"'), size
	case r >= 0x2010 && r <= 0x2015, r == 0x2212:
		return append(out, '-'), size
	case r == 0x2026, r >= 0xFB00 && r <= 0xFB06, r >= 0xFF01 && r <= 0xFF5E: // ellipsis, ligatures, full width
		return append(out, norm.NFKD.PropertiesString(s).Decomposition()...), size
	case r >= 0xAC00 && r <= 0xD7A3: // Hangul decomposes by formula, not by table
		return norm.NFD.AppendString(out, s[:size]), size
	}
	if parts := norm.NFD.PropertiesString(s).Decomposition(); parts != nil {
		return append(out, parts...), size
	}
	return append(out, s[:size]...), size
}

// appendSqueezed appends s without its whitespace and typography.
func appendSqueezed(out []byte, s string) []byte {
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case isSpace(r):
		case size == 1:
			out = append(out, s[0])
		default:
			out, _ = appendPlain(out, s)
		}
		s = s[size:]
	}
	return out
}

func squeeze(s string) string { return string(appendSqueezed(make([]byte, 0, len(s)), s)) }

func trimLeft(s string) string  { return strings.TrimLeftFunc(s, isSpace) }
func trimRight(s string) string { return strings.TrimRightFunc(s, isSpace) }
func trim(s string) string      { return trimLeft(trimRight(s)) }
func isBlank(s string) bool     { return trimLeft(s) == "" }

func indentOf(line string) string { return line[:len(line)-len(trimLeft(line))] }

// firstRune and lastRune return 0 for an empty string.
func firstRune(s string) rune {
	if s == "" {
		return 0
	}
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	if s == "" {
		return 0
	}
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func lineStart(s string, offset int) int { return strings.LastIndexByte(s[:offset], '\n') + 1 }

func lineEnd(s string, offset int) int {
	if next := strings.IndexByte(s[offset:], '\n'); next >= 0 {
		return offset + next
	}
	return len(s)
}

// tokens cuts s into words, runs of whitespace and single other characters.
func tokens(s string) []string {
	var out []string
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if isSpace(r) {
			size = len(indentOf(s))
		} else if isWord(r) {
			size = len(s) - len(strings.TrimLeftFunc(s, isWord))
		}
		out, s = append(out, s[:size]), s[size:]
	}
	return out
}
