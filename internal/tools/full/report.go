package full

import (
	"cmp"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
)

func dryRunParam() params.Param { return params.Bool("dryRun", "Show the diff, write nothing") }

// report returns the reply of a tool that changes files.
func (t toolbox) report(c *tools.Call, outcome Outcome) tools.Reply {
	t.noteChange(c, outcome.Change, outcome.DryRun)
	reply := tools.Reply{Text: cmp.Or(outcome.Unchanged, "No changes made."), Tier: outcome.Change.Tier}
	if len(outcome.Change.Files) > 0 {
		reply.Text = t.style.Change(c, outcome)
	}
	return reply
}

// noteChange notes the new hashes, the id for undo, new errors in the code, and the library's notes.
func (t toolbox) noteChange(c *tools.Call, change *filewright.Change, dryRun bool) {
	var written []filewright.FileChange
	for _, file := range change.Files {
		if file.Hash != "" && !dryRun {
			written = append(written, file)
		}
	}
	switch {
	case change.Hash != "":
		c.Note("hash: %s", change.Hash)
	case len(written) == 1:
		c.Note("hash: %s", written[0].Hash)
	case len(written) <= t.style.HashedFiles:
		for _, file := range written {
			c.Note("hash: %s %s", file.Hash, text.QuoteName(file.Path))
		}
	}
	if dryRun {
		c.Note("Dry run: nothing was written.")
	}
	if change.ID != "" {
		c.Note("change: %s", change.ID)
	}
	c.NoteRemarks(change)
}
