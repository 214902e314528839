package lsp

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// workspaceEdit is a server's answer to a rename. DocumentChanges, if it is there, takes the place of Changes.
type workspaceEdit struct {
	Changes         map[string][]textEdit
	DocumentChanges []documentChange
}

// documentChange edits a document if it has no Kind, and otherwise creates, renames or deletes a file.
type documentChange struct {
	Kind           string
	TextDocument   struct{ URI string }
	Edits          []textEdit
	OldURI, NewURI string
}

// sentChanges is a workspaceEdit with all edits before all moves.
type sentChanges struct {
	// edits are by the path that a file has now.
	edits map[string][]textEdit
	moves []Move
}

var errNotAFile = errors.New("it would change something that is not a file")

// sorted puts the edits before the moves. The protocol has them in any order, so an edit may name a
// file by the path that an earlier move gives it.
func (w *workspaceEdit) sorted() (sentChanges, error) {
	sent := sentChanges{edits: map[string][]textEdit{}}
	if w == nil {
		return sent, nil
	}
	changes := w.DocumentChanges
	if len(changes) == 0 {
		for uri, edits := range w.Changes {
			changes = append(changes, documentChange{TextDocument: struct{ URI string }{uri}, Edits: edits})
		}
	}
	for _, change := range changes {
		if err := sent.add(change); err != nil {
			return sentChanges{}, err
		}
	}
	return sent, nil
}

func (s *sentChanges) add(change documentChange) error {
	switch change.Kind {
	case "":
		return s.addEdits(pathOf(change.TextDocument.URI), change.Edits)
	case "rename":
		move := Move{pathOf(change.OldURI), pathOf(change.NewURI)}
		if move.From == "" || move.To == "" {
			return errNotAFile
		}
		s.moves = append(s.moves, move)
		return nil
	}
	return fmt.Errorf("it would %s a file, and a rename here only edits and moves files", change.Kind)
}

func (s *sentChanges) addEdits(path string, edits []textEdit) error {
	if path == "" {
		return errNotAFile
	}
	for _, move := range slices.Backward(s.moves) {
		if below, moved := strings.CutPrefix(path, move.To); moved && (below == "" || below[0] == filepath.Separator) {
			path = move.From + below
		}
	}
	// A second list would count in the text after the first, or may be meant not to. Neither is safe to assume.
	if earlier := s.edits[path]; earlier != nil && !slices.Equal(earlier, edits) {
		return errors.New("it edits one file in several steps")
	}
	if len(edits) > 0 {
		s.edits[path] = edits
	}
	return nil
}

// plan is sentChanges with offsets in the shown texts.
type plan struct {
	edits map[string][]text.Edit
	moves []Move
}

// planOf checks a server's edits against the texts that it was shown.
func (r *renamer) planOf(sent sentChanges) (*plan, error) {
	planned := &plan{edits: map[string][]text.Edit{}, moves: sent.moves}
	for path, list := range sent.edits {
		file := r.texts[path]
		edits, err := file.editsOf(list)
		if err != nil {
			return nil, err
		}
		for _, e := range edits {
			// Where a server writes just the new name, the old one stood. If not, it counts columns in another way.
			old := file.shown[e.Start:e.End]
			if e.New == r.NewName && old != "" && !strings.Contains(old, r.ownName()) {
				return nil, errEditsDoNotFit
			}
		}
		planned.edits[path] = edits
	}
	return planned, nil
}

// touches reports whether the plan edits the name of a given length at an offset, or adds to its ends.
func (p *plan) touches(path string, offset, length int) bool {
	edits := p.edits[path]
	i, _ := slices.BinarySearchFunc(edits, offset, func(e text.Edit, offset int) int { return e.End - offset })
	return i < len(edits) && edits[i].Start <= offset+length
}

// describe returns a plan with its edits in the files' own texts, and with what it leaves of the old
// name in the files that have it.
func (r *renamer) describe(planned *plan, users []string) *Renaming {
	renaming := &Renaming{Server: r.profile.Name, Moves: planned.moves}
	for _, path := range slices.Sorted(maps.Keys(planned.edits)) {
		file := r.texts[path]
		renaming.Files = append(renaming.Files, FileEdits{Path: path, Text: file.original, Edits: file.view.Lift(planned.edits[path])})
		renaming.Clashes = append(renaming.Clashes, file.mentionsOf(path, r.NewName)...)
	}
	for _, path := range users {
		if r.read(path) == nil {
			after := newShownText(text.Apply(r.texts[path].shown, planned.edits[path]))
			renaming.Left = append(renaming.Left, after.mentionsOf(path, r.ownName())...)
		}
	}
	return renaming
}

func (t *shownText) mentionsOf(path, name string) (mentions []Mention) {
	for _, offset := range t.usesOf(path, name) {
		mentions = append(mentions, Mention{path, t.lineOf(offset)})
	}
	return slices.Compact(mentions)
}
