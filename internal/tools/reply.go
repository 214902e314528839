package tools

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// cutNoteRoom is kept free for the note that says what was left out and how to go on.
const cutNoteRoom = 240

// Reply is the result of a call.
type Reply struct {
	// Text is the first block: the payload, or the error.
	Text string
	// Notes make the second block, one a line.
	Notes []string
	// Image takes the place of Text if ImageType is set.
	Image     []byte
	ImageType string
	// Code is set if the call failed.
	Code fault.Code
	// Empty is set if a search found nothing.
	Empty bool
	// Tier is the loosest kind of matching that placed an edit.
	Tier string
}

// Note returns the second block.
func (r Reply) Note() string { return strings.Join(r.Notes, "\n") }

func (r *Reply) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// room first cuts the notes to their share of a reply, and returns what is left for the payload.
func (r *Reply) room(maxOutput int) int {
	r.Notes = keepNotes(r.Notes, (maxOutput-cutNoteRoom)/2)
	return maxOutput - len(r.Note()) - cutNoteRoom
}

// keepNotes returns the first notes, which matter most, in at most size bytes.
func keepNotes(notes []string, size int) []string {
	const summaryRoom = 32
	total := 0
	for i := range notes {
		notes[i] = valid(notes[i])
		total += len(notes[i]) + 1
	}
	if total-1 <= size {
		return notes
	}
	size -= summaryRoom
	for i, note := range notes {
		if size -= len(note) + 1; size < 0 {
			return append(notes[:i:i], text.Clip(note, size+len(note))+fmt.Sprintf("… (%s cut)", text.Count(len(notes)-i, "note")))
		}
	}
	return notes
}

func valid(s string) string {
	if utf8.ValidString(s) { // many times faster than the search that ToValidUTF8 makes
		return s
	}
	return strings.ToValidUTF8(s, "\ufffd")
}

// bounded is the last guard on a reply's size. Tools cut their own payloads, at better places.
func (r Reply) bounded(maxOutput int) Reply {
	r.Text = valid(r.Text)
	r.Notes = keepNotes(r.Notes, max(maxOutput-len(r.Text), maxOutput/2))
	r.Text = shorten(r.Text, maxOutput-len(r.Note()))
	return r
}

// shorten cuts a text to size bytes, at the end of a line if there is one near, and says so.
func shorten(s string, size int) string {
	const markRoom = 64
	if len(s) <= size {
		return s
	}
	kept := text.Clip(s, size-markRoom)
	if end := strings.LastIndexByte(kept, '\n'); end > len(kept)/2 {
		kept = kept[:end]
	}
	return fmt.Sprintf("%s\n[%d more bytes do not fit --max-output]", kept, len(s)-len(kept))
}

// fitRows joins as many rows as fit in size bytes, and at least a part of the first. It returns how many.
func fitRows(rows []string, size int) (string, int) {
	used := -len("\n")
	for i := range rows {
		rows[i] = valid(rows[i])
		if used += len("\n") + len(rows[i]); used > size && i == 0 {
			return shorten(rows[0], size), 1
		} else if used > size {
			return strings.Join(rows[:i], "\n"), i
		}
	}
	return strings.Join(rows, "\n"), len(rows)
}

// escapedSize returns the size of s inside a JSON string.
func escapedSize(s string) int { return len(quote(s)) - len(`""`) }

// escapedPrefix returns the length of the longest start of s that takes at most size bytes inside a JSON string.
func escapedPrefix(s string, size int) int {
	kept := 0
	for step := len(s); step > 0; step /= 2 {
		for {
			piece := text.Clip(s[kept:], max(step, 4))
			cost := escapedSize(piece)
			if piece == "" || cost > size {
				break
			}
			kept, size = kept+len(piece), size-cost
		}
	}
	return kept
}
