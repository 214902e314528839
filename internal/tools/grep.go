package tools

import (
	"fmt"
	"slices"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
)

// query reads the arguments that grep and replace_in_files share.
func (c *call) query() filewright.Query {
	return filewright.Query{
		Scope: c.scope(), Pattern: c.args["pattern"].text, Globs: c.args["glob"].texts,
		Literal: c.args["literal"].on, IgnoreCase: c.args["ignoreCase"].on, Word: c.args["word"].on, Multiline: c.args["multiline"].on,
	}
}

func grep() *Tool {
	return &Tool{
		Name:        "grep",
		Description: "Search file contents. Returns path:line:text rows.",
		params: []param{
			str("pattern", "RE2 regexp").must(),
			str("path", "Folder or file"),
			list("glob", "Files to search; ! excludes"),
			flag("literal", "Plain text, not a regexp"),
			flag("ignoreCase", ""),
			flag("word", ""),
			flag("multiline", ""),
			natural("context", "Lines around each match"),
			oneOf("output", "Default content", "content", "files", "count"),
			positive("maxResults", "Default 100"),
			natural("offset", ""),
			includeIgnoredParam(),
		},
		returns: "Sorted by path: `path:line:text` rows, with `path-line-text` for context and `--` between groups; or paths; or `path:count` rows, counting lines. " +
			"`No matches found` if there are none. The note gives the totals.",
		run: runGrep,
	}
}

func runGrep(c *call) (Reply, error) {
	output := c.args["output"].text
	req := filewright.GrepRequest{
		Query: c.query(), Context: c.args["context"].number, FilesOnly: output == "files" || output == "count",
		Offset: c.args["offset"].number, MaxResults: c.pageSize(100),
	}
	matches, err := c.Workspace.Grep(c.ctx, req)
	if err != nil {
		return Reply{}, err
	}
	var reply Reply
	reply.note("%s in %s, of %d searched.", text.Count(matches.TotalLines, "matching line"), text.Count(matches.TotalFiles, "file"), matches.Searched)
	reply.noteSkipped(matches.Skipped)
	what, total, shown := "Matching lines", matches.TotalLines, 0
	if req.FilesOnly {
		what, total = "Files", matches.TotalFiles
	}
	switch {
	case len(matches.Files) == 0:
		reply.Text, reply.Empty = "No matches found", true
	case req.FilesOnly:
		reply.Text, shown = fitRows(fileRows(matches.Files, output == "count"), reply.room(c.MaxOutput))
	default:
		var lacksContext bool
		if reply.Text, shown, lacksContext = fitMatches(matches.Files, req.Context, reply.room(c.MaxOutput)); lacksContext {
			reply.note("Some context of the last match does not fit; read the file for it.")
		}
	}
	reply.notePage(what, req.Offset, shown, total)
	return reply, nil
}

func fileRows(files []filewright.FileMatches, withCounts bool) []string {
	rows := make([]string, len(files))
	for i, file := range files {
		if rows[i] = text.QuoteName(file.Path); withCounts {
			rows[i] += fmt.Sprintf(":%d", file.Count)
		}
	}
	return rows
}

// fitMatches returns the rows that fit, and how many of them are matches: at least one, so that paging gets on.
// lacksContext says that lines around the last of them are left out.
func fitMatches(files []filewright.FileMatches, context, room int) (out string, shown int, lacksContext bool) {
	var rows []string
	var matchRows []int
	for _, file := range files {
		name := text.QuoteName(file.Path)
		for i, line := range file.Lines {
			if context > 0 && len(rows) > 0 && (i == 0 || line.Number != file.Lines[i-1].Number+1) {
				rows = append(rows, "--")
			}
			separator := "-"
			if !line.Context {
				separator, matchRows = ":", append(matchRows, len(rows))
			}
			rows = append(rows, fmt.Sprint(name, separator, line.Number, separator, cutMark(line.CutBefore), line.Text, cutMark(line.CutAfter)))
		}
	}
	out, fit := fitRows(rows, room)
	shown, cutAtMatch := slices.BinarySearch(matchRows, fit)
	switch {
	case len(matchRows) == 0:
		return out, 0, false
	case shown == 0:
		return shorten(rows[matchRows[0]], room), 1, true
	}
	return out, shown, fit < len(rows) && rows[fit] != "--" && !cutAtMatch && fit-matchRows[shown-1] <= context
}

func cutMark(bytes int) string {
	if bytes == 0 {
		return ""
	}
	return fmt.Sprintf("[… %d bytes]", bytes)
}

func replaceInFiles() *Tool {
	return &Tool{
		Name:        "replace_in_files",
		Description: "Replace all that grep finds with the same arguments, as one change.",
		Effect:      Alters,
		params: []param{
			str("pattern", "").must(),
			str("replacement", "${1} is a group, unless literal").must(),
			str("path", ""),
			list("glob", ""),
			flag("literal", ""),
			flag("ignoreCase", ""),
			flag("word", ""),
			flag("multiline", ""),
			positive("expectedCount", "Refuse unless so many match"),
			flag("dryRun", ""),
		},
		returns: "A `path:count` row for each file, counting replacements, and then the diff.",
		run: func(c *call) (Reply, error) {
			change, err := c.Workspace.Replace(c.ctx, filewright.ReplaceRequest{
				Query: c.query(), Replacement: c.args["replacement"].text, ExpectedCount: c.args["expectedCount"].number, DryRun: c.args["dryRun"].on,
			})
			if err != nil {
				return Reply{}, err
			}
			var rows []string
			total := 0
			for _, file := range change.Files {
				rows, total = append(rows, fmt.Sprintf("%s:%d", text.QuoteName(file.Path), file.Replaced)), total+file.Replaced
			}
			change.Notes = slices.Insert(change.Notes, 0, text.Count(total, "replacement")+" in "+text.Count(len(rows), "file")+".")
			return c.summaryAndDiff(change, rows), nil
		},
	}
}
