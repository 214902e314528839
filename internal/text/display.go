package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clip returns the longest prefix of s that has at most limit bytes and does not end inside a character.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	end := max(limit, 0)
	for back := 0; back < utf8.UTFMax && back <= end; back++ {
		if utf8.RuneStart(s[end-back]) {
			if _, size := utf8.DecodeRuneInString(s[end-back:]); size > back {
				end -= back
			}
			break
		}
	}
	return s[:end]
}

// WithoutPartialEnd drops an unfinished character from the end of a piece of a longer text.
func WithoutPartialEnd(s string) string {
	for back := 1; back < utf8.UTFMax && back <= len(s); back++ {
		if last := s[len(s)-back:]; utf8.RuneStart(last[0]) && !utf8.FullRuneInString(last) {
			return s[:len(s)-back]
		}
	}
	return s
}

// IsASCII reports whether s has no byte above 127.
func IsASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Count formats a number with a noun that takes "s" in the plural.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Size formats a number of bytes for people, in binary units.
func Size(bytes int64) string {
	value := float64(bytes)
	for _, unit := range []string{"B", "KiB", "MiB", "GiB"} {
		if value < 1024 {
			return strings.TrimSuffix(fmt.Sprintf("%.1f", value), ".0") + " " + unit
		}
		value /= 1024
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", value), ".0") + " TiB"
}

// QuoteName returns a file name as it is, or in the C-style quotes that git uses if it holds
// control codes, invalid UTF-8 or a double quote, or starts or ends with a space.
func QuoteName(name string) string {
	plain := !strings.HasPrefix(name, " ") && !strings.HasSuffix(name, " ")
	for _, r := range name {
		if (r < '#' || r > '~') && (r == '"' || needsOctal(r)) {
			plain = false
		}
	}
	if plain {
		return name
	}
	var out strings.Builder
	out.WriteByte('"')
	for i := 0; i < len(name); {
		r, size := utf8.DecodeRuneInString(name[i:])
		if short := strings.IndexRune("\"\\\t\n\r", r); short >= 0 {
			out.WriteByte('\\')
			out.WriteByte(`"\tnr`[short])
		} else if needsOctal(r) {
			for _, b := range []byte(name[i : i+size]) {
				fmt.Fprintf(&out, `\%03o`, b)
			}
		} else {
			out.WriteString(name[i : i+size])
		}
		i += size
	}
	out.WriteByte('"')
	return out.String()
}

// Printable returns s with the control codes that could drive a terminal, or reorder what it shows,
// written out. Tabs and LFs stay.
func Printable(s string) string {
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '\n' || r == '\t' || !needsOctal(r) || r == utf8.RuneError && size > 1:
			out.WriteString(s[:size])
		case r < ' ' || r == 0x7f:
			out.WriteString("^" + string(r^0x40))
		case size == 1:
			fmt.Fprintf(&out, "<%02X>", s[0])
		default:
			fmt.Fprintf(&out, "<%U>", r)
		}
		s = s[size:]
	}
	return out.String()
}

// Excerpt returns the Printable start of a line, with an ellipsis for what follows the first limit bytes.
func Excerpt(line string, limit int) string {
	shown := Printable(Clip(line, limit))
	if len(line) > limit || len(shown) > limit {
		return Clip(shown, limit) + "…"
	}
	return shown
}

// Summary is Excerpt for a message, in which each run of white space becomes one space.
func Summary(message string, limit int) string {
	return Excerpt(strings.Join(strings.Fields(message), " "), limit)
}

func needsOctal(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}
