package review

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/review/notes"
	"github.com/filewright/filewright/internal/review/sheet"
	"github.com/filewright/filewright/internal/text"
)

// placedNote is a note with the number that its line has in some text.
type placedNote struct {
	ID   string `json:"id"`
	File string `json:"file"`
	Text string `json:"text"`
	// Quote is the line as it was when the note was written.
	Quote string `json:"quote"`
	// Removed says that the note is on a removed line.
	Removed bool `json:"removed"`
	// In a diff, Line counts in the old text if Removed is set, and is 0 if the line is not there.
	// In the list of all notes, it counts in the file as it is now.
	Line int `json:"line"`
}

func newPlacedNote(n notes.Note) placedNote {
	placed := placedNote{ID: n.ID, File: n.Path, Text: n.Text, Quote: n.Place.Quote, Removed: n.Removed != nil}
	if placed.Removed {
		placed.Quote = n.Removed.Quote
	}
	return placed
}

// notesOn returns the notes on a file, placed in its diff.
func (s *Server) notesOn(f *openFile) []placedNote {
	placed := []placedNote{}
	if f.Secret {
		return placed
	}
	all, _, _ := s.notes.List() // the diff is worth showing without them, and listNotes reports the error
	for _, n := range all {
		if n.Path != quotedPath(f.Path) {
			continue
		}
		p := newPlacedNote(n)
		if p.Removed {
			p.Line, _ = n.Removed.Find(f.sheet.OldLines())
		} else {
			p.Line, _ = n.Place.Find(f.sheet.NewLines())
		}
		if len(f.Hunks) == 0 {
			p.Line = 0 // there are no rows to hold it
		}
		placed = append(placed, p)
	}
	return placed
}

// linesAround returns the old lines to open, so that no note is hidden among unchanged lines.
func linesAround(diff *sheet.Sheet, placed []placedNote) (ranges []sheet.Range) {
	const context = 2
	for _, n := range placed {
		line, inOldText := n.Line, n.Removed
		if !n.Removed {
			line, inOldText = diff.OldNumber(n.Line)
		}
		if n.Line != 0 && inOldText {
			ranges = append(ranges, sheet.Range{From: max(line-context, 1), To: line + context + 1})
		}
	}
	return ranges
}

// noteList is all notes of the workspace.
type noteList struct {
	Notes []placedNote `json:"notes"`
	// Text is the notes as they are copied for an agent.
	Text string `json:"text"`
	// Damaged counts those that could not be read.
	Damaged int `json:"damaged"`
}

// listNotes numbers the lines as they are in the files now, which is how an agent will read them. In a diff they
// may have other numbers, since that leaves out the person's own edits and the later turns.
func (s *Server) listNotes(ctx context.Context, _ url.Values) (noteList, error) {
	all, damaged, err := s.notes.List()
	if err != nil {
		return noteList{}, err
	}
	list := noteList{Notes: []placedNote{}, Damaged: damaged}
	var copied strings.Builder
	var lines []string
	var hidden bool
	for i, n := range all {
		if i == 0 || n.Path != all[i-1].Path {
			lines, hidden = s.presentLines(ctx, n.Path)
		}
		if hidden {
			continue
		}
		placed := newPlacedNote(n)
		line, found := n.Place.Find(lines)
		if !found {
			line = n.Place.Line
		}
		placed.Line = line
		list.Notes = append(list.Notes, placed)
		copied.WriteString(noteText(placed, found))
	}
	list.Text = copied.String()
	return list, nil
}

// presentLines returns the lines of a file, or none if it is gone or is no text. hidden is set if the
// settings no longer let it be read: a note quotes its line.
func (s *Server) presentLines(ctx context.Context, path string) (lines []string, hidden bool) {
	raw, err := s.config.Workspace.ReadBytes(ctx, path, 0, 0)
	switch filewright.CodeOf(err) {
	case filewright.CodeDenied, filewright.CodeProtected, filewright.CodeOutsideWorkspace:
		return nil, true
	}
	document, err := text.Decode(path, string(raw), "")
	if err != nil {
		return nil, false
	}
	return text.SplitLines(document.Text), false
}

// noteText writes "path:line: text". It is to be pasted into a terminal, so it holds no control code.
func noteText(n placedNote, lineIsThere bool) string {
	about := ""
	if n.Removed {
		about = fmt.Sprintf("(on the removed line `%s`) ", n.Quote)
	} else if !lineIsThere {
		about = fmt.Sprintf("(the line was `%s`) ", n.Quote)
	}
	return text.Printable(fmt.Sprintf("%s:%d: %s%s\n", n.File, n.Line, about, strings.ReplaceAll(n.Text, "\n", "\n    ")))
}

// saveNoteRequest gives a note a new Text if it has an ID. Otherwise it makes one on a line of a diff.
type saveNoteRequest struct {
	ID      string `json:"id"`
	Text    string `json:"text"`
	Scope   string `json:"scope"`
	File    string `json:"file"`
	Removed bool   `json:"removed"`
	Line    int    `json:"line"`
	// Quote is the line as the page showed it. The diff may have moved on while the note was written.
	Quote string `json:"quote"`
}

type savedNote struct {
	ID string `json:"id"`
}

func (s *Server) saveNote(ctx context.Context, req saveNoteRequest) (savedNote, error) {
	var note notes.Note
	var err error
	if req.ID != "" {
		note, err = s.notes.Get(req.ID)
	} else {
		note, err = s.newNote(ctx, req)
	}
	if err != nil {
		return savedNote{}, err
	}
	note.Text = strings.TrimSpace(text.ToLF(req.Text))
	err = s.notes.Save(&note)
	return savedNote{note.ID}, err
}

// newNote returns a note without its text. If the line or its file has left the diff, the note is kept all the same.
func (s *Server) newNote(ctx context.Context, req saveNoteRequest) (notes.Note, error) {
	const longestPath = 16 << 10
	if req.Line < 1 || req.File == "" || len(req.File) > longestPath {
		return notes.Note{}, fault.New(fault.InvalidArgument, "a new note needs a file, and a line from 1 on.")
	}
	seen := notes.Place{Line: req.Line, Quote: notes.Quote(req.Quote)}
	note := notes.Note{Path: req.File, Place: seen}
	if req.Removed {
		note.Removed = &seen
	}
	f, err := s.diffs.file(ctx, req.Scope, req.File)
	if fault.Is(err, fault.NotFound) || filewright.CodeOf(err) == filewright.CodeNotFound {
		return note, nil
	} else if err != nil {
		return note, err
	}
	note.Path = quotedPath(f.Path)
	if req.Removed {
		seen = seen.Settled(f.sheet.OldLines())
		note.Place = notes.PlaceOf(f.sheet.NewLines(), max(min(f.sheet.NewNumber(seen.Line), len(f.sheet.NewLines())), 1))
	} else {
		note.Place = seen.Settled(f.sheet.NewLines())
	}
	return note, nil
}

type deleteNotesRequest struct {
	IDs []string `json:"ids"`
}

func (s *Server) deleteNotes(_ context.Context, req deleteNotesRequest) (struct{}, error) {
	for _, id := range req.IDs {
		if err := s.notes.Delete(id); err != nil {
			return struct{}{}, err
		}
	}
	return struct{}{}, nil
}
