package tools

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools/params"
)

// Bounds on the text of one reply.
const (
	DefaultMaxOutput = 48 << 10
	MinMaxOutput     = 512
	// AnyLines is a number of lines that no reply reaches.
	AnyLines = math.MaxInt32
)

// CutNoteRoom is kept free for the notes that say what was left out and how to go on.
var CutNoteRoom = Size{Bytes: 240, Lines: 8}

// Size measures text in both of the units by which clients cut a reply.
type Size struct{ Bytes, Lines int }

// SizeOf returns the size of a text. A last line counts whether or not it has a line break.
func SizeOf(s string) Size {
	lines := strings.Count(s, text.LF)
	if s != "" && !strings.HasSuffix(s, text.LF) {
		lines++
	}
	return Size{len(s), lines}
}

// SizeInJSON returns the size that a text has inside a JSON string, where it adds no lines.
func SizeInJSON(s string) Size { return Size{Bytes: len(params.Quote(s)) - len(`""`)} }

// Minus returns what is left of s once used is taken from it.
func (s Size) Minus(used Size) Size { return Size{s.Bytes - used.Bytes, s.Lines - used.Lines} }

// Share returns one of so many equal parts of s.
func (s Size) Share(parts int) Size { return Size{s.Bytes / parts, s.Lines / parts} }

// Holds reports whether other is no larger than s in either unit.
func (s Size) Holds(other Size) bool { return other.Bytes <= s.Bytes && other.Lines <= s.Lines }

// Valid returns s with U+FFFD for what is not UTF-8.
func Valid(s string) string {
	if utf8.ValidString(s) { // many times faster than the search that ToValidUTF8 makes
		return s
	}
	return strings.ToValidUTF8(s, "\ufffd")
}

// Shorten cuts a text to a size, at the end of a line if there is one near, and says so.
func Shorten(s string, room Size) string {
	markRoom := Size{Bytes: 64, Lines: 1}
	if room.Holds(SizeOf(s)) {
		return s
	}
	kept := clip(s, room.Minus(markRoom))
	if end := strings.LastIndexByte(kept, '\n'); end > len(kept)/2 {
		kept = kept[:end]
	}
	return fmt.Sprintf("%s\n[%d more bytes do not fit --max-output]", kept, len(s)-len(kept))
}

// clip returns the longest start of s that fits.
func clip(s string, room Size) string {
	s = text.Clip(s, room.Bytes)
	end, lines := 0, 0
	for line := range strings.Lines(s) {
		lines++
		if lines > room.Lines {
			break
		}
		end += len(line)
	}
	return s[:end]
}

// FitRows joins as many rows as fit, and at least a part of the first. It returns how many.
func FitRows(rows []string, room Size) (joined string, shown int) {
	left := room
	left.Bytes += len(text.LF) // the last row needs none
	for i := range rows {
		rows[i] = Valid(rows[i])
		left = left.Minus(Size{len(rows[i]) + len(text.LF), strings.Count(rows[i], text.LF) + 1})
		switch {
		case left.Holds(Size{}):
		case i == 0:
			return Shorten(rows[0], room), 1
		default:
			return strings.Join(rows[:i], text.LF), i
		}
	}
	return strings.Join(rows, text.LF), len(rows)
}

// FitSummary joins the rows that fit, and counts the others.
func FitSummary(rows []string, room Size) string {
	countRoom := Size{Bytes: 24, Lines: 1}
	summary, shown := FitRows(rows, room.Minus(countRoom))
	if shown < len(rows) {
		summary += fmt.Sprintf("\n… and %d more", len(rows)-shown)
	}
	return summary
}

// PrefixInJSON returns the length of the longest start of s that takes at most so many bytes inside a JSON string.
func PrefixInJSON(s string, bytes int) int {
	kept := 0
	for step := len(s); step > 0; step /= 2 {
		for {
			piece := text.Clip(s[kept:], max(step, utf8.UTFMax))
			cost := SizeInJSON(piece).Bytes
			if piece == "" || cost > bytes {
				break
			}
			kept, bytes = kept+len(piece), bytes-cost
		}
	}
	return kept
}

// CutMark stands for so many bytes that were cut from a line.
func CutMark(bytes int) string {
	if bytes == 0 {
		return ""
	}
	return fmt.Sprintf("[… %d bytes]", bytes)
}

// Prefixed returns s after a prefix, or nothing if s is empty.
func Prefixed(prefix, s string) string {
	if s == "" {
		return ""
	}
	return prefix + s
}
