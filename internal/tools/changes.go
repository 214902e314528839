package tools

import (
	"fmt"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
)

const (
	noChanges = "No changes made."
	// maxHashNotes is the number of files above which a change's hashes cost more than they help.
	maxHashNotes = 10
)

// changeReply returns a reply that has the notes of a change, and no payload yet.
func changeReply(change *filewright.Change, dryRun bool) Reply {
	reply := Reply{Tier: change.Tier}
	var written []filewright.FileChange
	for _, file := range change.Files {
		if file.Hash != "" && !dryRun {
			written = append(written, file)
		}
	}
	switch {
	case change.Hash != "":
		reply.note("hash: %s", change.Hash)
	case len(written) == 1:
		reply.note("hash: %s", written[0].Hash)
	case len(written) <= maxHashNotes:
		for _, file := range written {
			reply.note("hash: %s %s", file.Hash, text.QuoteName(file.Path))
		}
	}
	if dryRun {
		reply.note("Dry run: nothing was written.")
	}
	if change.ID != "" {
		reply.note("change: %s", change.ID)
	}
	reply.Notes = append(reply.Notes, remarks(change)...)
	return reply
}

// remarks returns a change's new errors and then its notes.
func remarks(change *filewright.Change) []string {
	var all []string
	for _, problem := range change.Problems {
		all = append(all, problem.String())
	}
	return append(all, change.Notes...)
}

// StatusRows returns one line for each path of a change. A folder that comes or goes stands for what is
// in it, if that is more than a few entries; otherwise the files stand for their folders.
func StatusRows(change *filewright.Change) []string {
	const listedInside = 20
	var rows []string
	for i := 0; i < len(change.Files); i++ {
		file := change.Files[i]
		name, inside := file.Path, 0
		if file.Type == filewright.TypeDir {
			name += "/"
			inside = countInside(change.Files[i+1:], file)
		}
		switch row := string(file.Action) + " " + text.QuoteName(name); {
		case file.Action == filewright.ActionRenamed:
			rows = append(rows, "R "+text.QuoteName(file.From)+" -> "+text.QuoteName(name))
		case inside > listedInside:
			rows = append(rows, fmt.Sprintf("%s (%s)", row, text.Count(inside, "item")))
			i += inside
		case inside == 0:
			rows = append(rows, row)
		}
	}
	return rows
}

// countInside counts the first files, as long as they lie in the folder and share its action.
func countInside(files []filewright.FileChange, folder filewright.FileChange) int {
	for i, file := range files {
		rest, ok := strings.CutPrefix(file.Path, folder.Path)
		if !ok || rest == "" || rest[0] != '/' && rest[0] != '\\' || file.Action != folder.Action {
			return i
		}
	}
	return len(files)
}

// hunk is the unit in which diffs are cut. A file with no hunks is one with an empty body.
type hunk struct {
	header, body string
	first        bool // of its file
}

func hunksOf(change *filewright.Change) []hunk {
	var hunks []hunk
	for _, file := range change.Files {
		if file.Diff == "" {
			continue
		}
		// No line of a header or of a hunk's body starts with "@@".
		header, rest := cutBeforeHunk(valid(file.Diff))
		for first := true; first || rest != ""; first = false {
			var body string
			body, rest = cutBeforeHunk(rest)
			hunks = append(hunks, hunk{header, body, first})
		}
	}
	return hunks
}

// inParts cuts the hunks that are too large for a reply between their lines, so that history can page
// through all of them.
func inParts(hunks []hunk, maxOutput int) (parts []hunk) {
	size := (maxOutput - cutNoteRoom) / 2
	for _, h := range hunks {
		body := h.body
		if len(body) > size {
			body = clipLines(body)
		}
		for first := h.first; ; first = false {
			end := len(body)
			if end > size {
				end = max(strings.LastIndexByte(body[:size], '\n'), strings.IndexByte(body, '\n')) + 1
			}
			parts = append(parts, hunk{h.header, body[:end], first})
			if body = body[end:]; body == "" {
				break
			}
		}
	}
	return parts
}

func clipLines(lines string) string {
	const longest = 500
	var out strings.Builder
	for line := range strings.Lines(lines) {
		if len(line) > longest {
			line = text.Clip(line, longest) + cutMark(len(line)-1-len(text.Clip(line, longest))) + "\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

func cutBeforeHunk(diff string) (before, after string) {
	if at := strings.Index(diff, "\n@@ "); at >= 0 {
		return diff[:at+1], diff[at+1:]
	}
	return diff, ""
}

// fitHunks joins as many hunks as fit, as measure counts them, and returns how many. If none fits, it
// gives the first one's header alone.
func fitHunks(hunks []hunk, size int, measure func(string) int) (string, int) {
	var diff strings.Builder
	for i, h := range hunks {
		piece := h.body
		if i == 0 || h.first {
			piece = h.header + h.body
		}
		if len(piece) <= size {
			if cost := measure(piece); cost <= size {
				size -= cost
				diff.WriteString(piece)
				continue
			}
		}
		if i == 0 && measure(h.header) <= size {
			return h.header, 0
		}
		return diff.String(), i
	}
	return diff.String(), len(hunks)
}

func plainSize(s string) int { return len(s) }

// diffWithin returns as much of a change's diff as fits, and notes the rest in the reply.
func (r *Reply) diffWithin(change *filewright.Change, maxOutput, size int, measure func(string) int) string {
	hunks := hunksOf(change)
	diff, shown := fitHunks(hunks, size, measure)
	if shown < len(hunks) {
		rest := ""
		if change.ID != "" {
			rest = fmt.Sprintf(` For the rest call history with id="%s", offset=%d.`, change.ID, len(inParts(hunks[:shown], maxOutput)))
		}
		added, removed := 0, 0
		for _, file := range change.Files {
			added, removed = added+file.Added, removed+file.Removed
		}
		r.note("The diff shows %d of %s. The whole change adds %d lines and removes %d.%s", shown, text.Count(len(hunks), "hunk"), added, removed, rest)
	}
	return diff
}

// summaryAndDiff is the reply for a change across files: a row for each, and then the diff.
func (c *call) summaryAndDiff(change *filewright.Change, rows []string) Reply {
	reply := changeReply(change, c.args["dryRun"].on)
	if len(change.Files) == 0 {
		reply.Text = noChanges
		return reply
	}
	room := reply.room(c.MaxOutput)
	summary := fitSummary(rows, room/2) + "\n"
	reply.Text = summary + reply.diffWithin(change, c.MaxOutput, room-len(summary), plainSize)
	return reply
}

// fitSummary joins the rows that fit, and counts the others.
func fitSummary(rows []string, size int) string {
	const countRoom = 24
	summary, shown := fitRows(rows, size-countRoom)
	if shown < len(rows) {
		summary += fmt.Sprintf("\n… and %d more", len(rows)-shown)
	}
	return summary
}
