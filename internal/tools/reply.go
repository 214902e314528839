package tools

import (
	"fmt"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// Reply is the result of a call.
type Reply struct {
	// Text is the first block: the payload, or the error.
	Text string
	// Notes make the second block, one a line. A tool adds them with [Call.Note].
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

func sizeOfNotes(notes []string) Size { return SizeOf(strings.Join(notes, "\n")) }

// keepNotes returns the first notes, which matter most, as far as they fit.
func keepNotes(notes []string, room Size) []string {
	countRoom := Size{Bytes: 32, Lines: 1}
	for i := range notes {
		notes[i] = Valid(notes[i])
	}
	if room.Holds(sizeOfNotes(notes)) {
		return notes
	}
	room = room.Minus(countRoom)
	for i, note := range notes {
		size := SizeOf(note + "\n")
		if !room.Holds(size) {
			room.Bytes -= len("\n")
			return append(notes[:i:i], clip(note, room)+fmt.Sprintf("… (%s cut)", text.Count(len(notes)-i, "note")))
		}
		room = room.Minus(size)
	}
	return notes
}

// bounded is the last guard on a reply's size. Tools cut their own payloads, at better places.
func (r Reply) bounded(limit Size) Reply {
	r.Text = Valid(r.Text)
	left, half := limit.Minus(SizeOf(r.Text)), limit.Share(2)
	r.Notes = keepNotes(r.Notes, Size{max(left.Bytes, half.Bytes), max(left.Lines, half.Lines)})
	r.Text = Shorten(r.Text, limit.Minus(sizeOfNotes(r.Notes)))
	return r
}

// Block is a content block of a result, as MCP writes it.
type Block struct {
	Type     string    `json:"type"`
	Text     *string   `json:"text,omitempty"`
	Data     []byte    `json:"data,omitzero"`
	MIMEType string    `json:"mimeType,omitempty"`
	Resource *Resource `json:"resource,omitempty"`
}

// Resource is the bytes of a file that is neither image nor audio.
type Resource struct {
	URI      string `json:"uri"`
	MIMEType string `json:"mimeType"`
	Blob     []byte `json:"blob"`
}

// Blocks returns the payload, and the notes if there are any. Bytes that are neither image nor audio
// make a resource, whose URI is the reply's Text.
func (r Reply) Blocks() []Block {
	var payload Block
	switch kind, _, _ := strings.Cut(r.ImageType, "/"); kind {
	case "":
		payload = Block{Type: "text", Text: &r.Text}
	case "image", "audio":
		payload = Block{Type: kind, Data: r.Image, MIMEType: r.ImageType}
	default:
		payload = Block{Type: "resource", Resource: &Resource{r.Text, r.ImageType, r.Image}}
	}
	if note := r.Note(); note != "" {
		return []Block{payload, {Type: "text", Text: &note}}
	}
	return []Block{payload}
}
