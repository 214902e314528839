package patch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// Patch is a patch that has been read.
type Patch struct {
	// Sections are to be applied in order, each to the result of those before. One path may occur
	// several times. There is at least one section.
	Sections []Section
	// Notes are for the caller, if the patch is applied.
	Notes []wording.Phrase
}

// HasSeveralParts reports whether the patch was written as more than one section or block.
func (p Patch) HasSeveralParts() bool {
	return len(p.Sections) > 1 || len(p.Sections[0].series) > 0
}

// Op is what a section does to its file.
type Op int

const (
	// Add creates Path.
	Add Op = iota
	// Update changes Path, and moves it if NewPath is set.
	Update
	// Delete removes Path.
	Delete
	// Copy creates NewPath from Path.
	Copy
)

// Section is what a patch does to one file.
//
// A patch does not always say which file it means: "a/x" may be x with git's prefix, or lie in a folder
// called a. Only the disk can tell, so the caller tries LiteralPath, Path and OtherPaths, in that order.
// If none of them exists, the file is Path.
type Section struct {
	Op Op
	// Path is the file that the section starts from.
	Path string
	// LiteralPath is the path as the patch has it, if Path lacks a part that looked like markup. For a
	// file that is to be added, it is enough that its first folder exists.
	LiteralPath string
	// OtherPaths are the less likely readings.
	OtherPaths []string
	// NewPath is the destination of a move or a copy.
	NewPath string

	// MayCreate says that an Update starts from an empty file, so a missing one is to be added.
	MayCreate bool
	// MayFill says that an Add may find its file there, if it is empty.
	MayFill bool
	// Prunes says that the folders which a Delete or a move leaves empty go too, as with git apply and GNU patch.
	Prunes bool
	// Executable is set if the patch gives the file a mode.
	Executable *bool

	hunks []hunk
	// series is set in place of hunks if this section stands for many in a row, all for the same file.
	series []Section
	// firstLine is where the section starts in the patch, counted from 0.
	firstLine int
	// notes are for the caller, if the section is applied.
	notes []wording.Phrase
	// blobHash is the abbreviated hash that git gave the content before the change.
	blobHash string
	// commit is the same for the sections of one git diff, and 0 for all others.
	commit int
}

// HasHunks reports whether the section names any lines. If not, its file need not be text, or be read.
func (s Section) HasHunks() bool { return len(s.hunks) > 0 || len(s.series) > 0 }

// MadeByGit reports whether the section has the hashes that git writes, so that no one typed its lines.
func (s Section) MadeByGit() bool { return s.blobHash != "" }

// Sought returns all the text that the section looks for in its file: anchors, context and removed lines.
func (s Section) Sought() string {
	var sought strings.Builder
	for _, h := range s.hunks {
		sought.WriteString(joinLines(h.Anchors) + h.Old)
	}
	for _, part := range s.series {
		sought.WriteString(part.Sought())
	}
	return sought.String()
}

// onlyEdits reports whether the section leaves its file's name and mode alone.
func (s Section) onlyEdits() bool {
	return s.Op == Update && s.NewPath == "" && s.Executable == nil
}

// isIdle reports whether the section changes nothing: it has no hunk, or only context.
func (s Section) isIdle() bool {
	return s.onlyEdits() && !slices.ContainsFunc(s.hunks, hunk.changes)
}

// labelHunks numbers the hunks for messages, if there are several.
func (s *Section) labelHunks() {
	if len(s.hunks) < 2 {
		return
	}
	for i := range s.hunks {
		s.hunks[i].Label = fmt.Sprintf("hunk %d", i+1)
	}
}

// shownPath returns a path from a patch in a form that is safe to put in a message.
func shownPath(path string) string {
	const longest = 200
	return text.QuoteName(text.Clip(path, longest))
}
