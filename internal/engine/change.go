package engine

import (
	"fmt"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// Change is what a call changed, or in a dry run would change.
type Change struct {
	ID, Undoes history.ID
	// Reverts are the changes that an undo of several, or of a part, takes back. Partial is set if it leaves a part of any.
	Reverts []history.ID
	Partial bool
	Files   []FileChange
	// Hash is that of the one file of an edit or write, as it is now.
	Hash     string
	Notes    []wording.Phrase
	Problems []Problem
	// Tier is the loosest of match.Tiers that placed an edit.
	Tier string
	// Digest is set while the change waits for approval.
	Digest string
}

// tellReverted fills in what an undo takes back. If it finishes all that it names, the undos among those go unsaid.
func (c *Change) tellReverted(undoes history.ID, reverts *history.Reversal) {
	c.Undoes = undoes
	if reverts == nil {
		return
	}
	c.Partial = reverts.Partial() && len(reverts.Undone) < len(reverts.Changes)
	if c.Partial || len(reverts.Undone) == 0 {
		c.Reverts = reverts.Changes
		return
	}
	for _, undone := range reverts.Undone {
		c.Reverts = append(c.Reverts, undone.ID)
	}
}

// FileChange is the change of one path.
type FileChange struct {
	Action        Action
	Kind          disk.Kind
	Path, From    string
	Hash          string
	Size, OldSize int64
	// Diff is DiffHeader and then the text of each of Hunks.
	Diff, DiffHeader string
	Hunks            []text.Hunk
	// Added and Removed count lines, and Replaced the matches of a replacement.
	Added, Removed, Replaced int
}

// Action says how a path changed, by git's letter for it.
type Action string

// The actions.
const (
	Added    Action = "A"
	Modified Action = "M"
	Deleted  Action = "D"
	Renamed  Action = "R"
)

// Problem is an error in a file's code.
type Problem struct {
	Path string
	// Line and Column count from 1, the column in characters.
	Line, Column int
	// Source is "syntax", or the name of a language server.
	Source  string
	Message string
	// Text is the line, or the part of it near the column.
	Text string
}

// String returns the place, source and message on one line, and the text indented on another.
func (p Problem) String() string {
	head := fmt.Sprintf("%s:%d:%d: %s error: %s", text.QuoteName(p.Path), p.Line, p.Column, p.Source, p.Message)
	if line := strings.TrimSpace(p.Text); line != "" {
		return head + "\n    " + line
	}
	return head
}
