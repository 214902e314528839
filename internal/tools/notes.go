package tools

import (
	"fmt"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// NoteRemarks notes a change's new errors and then what the library has to say of it.
func (c *Call) NoteRemarks(change *filewright.Change) { c.notes = append(c.notes, remarks(change)...) }

// NoteAll takes notes that the library has worded.
func (c *Call) NoteAll(notes []string) { c.notes = append(c.notes, notes...) }

func remarks(change *filewright.Change) []string {
	var all []string
	for _, problem := range change.Problems {
		all = append(all, problem.String())
	}
	return append(all, change.Notes...)
}

// NotePage says which part of all results a reply shows, unless that is all of them.
func (c *Call) NotePage(what string, offset, shown, total int) {
	switch next := offset + shown; {
	case shown == total:
	case shown == 0:
		c.Note("%s: %d in all, so there are none at %s=%d.", what, total, wording.Offset, offset)
	case next < total:
		c.Note("%s %d-%d of %d. Continue with %s=%d.", what, offset+1, next, total, wording.Offset, next)
	default:
		c.Note("%s %d-%d of %d.", what, offset+1, next, total)
	}
}

// NoteSkipped counts the entries that a search or listing left out, by reason.
func (c *Call) NoteSkipped(skipped filewright.Skipped) {
	const includeIgnored wording.Argument = "includeIgnored"
	ignored := "ignored" + wording.Optional(wording.Say(" (see %s)", includeIgnored)).In(c.Vocabulary)
	var parts []string
	for _, reason := range []struct {
		count int
		what  string
	}{
		{skipped.Unreadable, "unreadable"}, {skipped.TooLarge, "too large"}, {skipped.Binary, "binary"}, {skipped.Special, "FIFO, socket or device"},
		{skipped.Links, "link"}, {skipped.Secret, "secret"}, {skipped.Ignored, ignored},
		{skipped.Worktrees, wording.Say("linked worktree (name it as %s)", wording.Path).In(c.Vocabulary)},
	} {
		if reason.count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", reason.count, reason.what))
		}
	}
	if parts == nil {
		return
	}
	var examples []string
	for _, name := range skipped.Examples {
		examples = append(examples, text.QuoteName(name))
	}
	c.Note("Skipped: %s.%s", strings.Join(parts, ", "), Prefixed(" Not read: ", strings.Join(examples, ", ")))
}
