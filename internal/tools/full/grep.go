package full

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
)

// queryArgs are the arguments that grep and replace_in_files share.
type queryArgs struct {
	Pattern    string   `arg:"pattern"`
	Path       string   `arg:"path"`
	Globs      []string `arg:"glob"`
	Literal    bool     `arg:"literal"`
	IgnoreCase bool     `arg:"ignoreCase"`
	Word       bool     `arg:"word"`
	Multiline  bool     `arg:"multiline"`
}

func (a queryArgs) query(c *tools.Call) filewright.Query {
	return filewright.Query{
		Scope: filewright.Scope{Path: a.Path, Progress: c.Progress}, Pattern: a.Pattern, Globs: a.Globs,
		Literal: a.Literal, IgnoreCase: a.IgnoreCase, Word: a.Word, Multiline: a.Multiline,
	}
}

type grepArgs struct {
	queryArgs
	Context        int    `arg:"context"`
	Output         string `arg:"output"`
	MaxResults     int    `arg:"maxResults"`
	Offset         int    `arg:"offset"`
	IncludeIgnored bool   `arg:"includeIgnored"`
}

func (t toolbox) grep() *tools.Tool {
	return &tools.Tool{
		Name:        "grep",
		Description: "Search file contents. Returns path:line:text rows.",
		Params: params.List{
			params.String("pattern", "RE2 regexp").Must(),
			params.String("path", "Folder or file"),
			params.Strings("glob", "Files to search; ! excludes"),
			params.Bool("literal", "Plain text, not a regexp"),
			params.Bool("ignoreCase", ""),
			params.Bool("word", ""),
			params.Bool("multiline", ""),
			params.Natural("context", "Lines around each match"),
			params.OneOf("output", "Default content", "content", "files", "count"),
			params.Positive("maxResults", "Default 100"),
			params.Natural("offset", ""),
			includeIgnoredParam(),
		},
		Returns: "Sorted by path: `path:line:text` rows, with `path-line-text` for context and `--` between groups; or paths; or `path:count` rows, counting lines. " +
			"`No matches found` if there are none. The note gives the totals.",
		Run: tools.Bind(t.runGrep),
	}
}

func (t toolbox) runGrep(c *tools.Call, args grepArgs) (tools.Reply, error) {
	req := filewright.GrepRequest{
		Query: args.query(c), Context: args.Context, FilesOnly: args.Output == "files" || args.Output == "count",
		Offset: args.Offset, MaxResults: pageSize(c, cmp.Or(args.MaxResults, 100)),
	}
	req.IncludeIgnored = args.IncludeIgnored
	matches, err := c.Workspace.Grep(c.Context, req)
	if err != nil {
		return tools.Reply{}, err
	}
	c.Note("%s in %s, of %d searched.", text.Count(matches.TotalLines, "matching line"), text.Count(matches.TotalFiles, "file"), matches.Searched)
	c.NoteSkipped(matches.Skipped)
	what, total := "Matching lines", matches.TotalLines
	if req.FilesOnly {
		what, total = "Files", matches.TotalFiles
	}
	reply, shown := tools.Reply{}, 0
	switch {
	case len(matches.Files) == 0:
		reply.Text, reply.Empty = "No matches found", true
	case req.FilesOnly:
		reply.Text, shown = tools.FitRows(fileRows(matches.Files, args.Output == "count"), c.Room())
	default:
		reply.Text, shown = fitMatches(c, t.style.MatchRows(matches.Files, args.Context > 0), args.Context)
	}
	c.NotePage(what, req.Offset, shown, total)
	return reply, nil
}

func fileRows(files []filewright.FileMatches, withCounts bool) []string {
	rows := make([]string, len(files))
	for i, file := range files {
		rows[i] = text.QuoteName(file.Path)
		if withCounts {
			rows[i] += fmt.Sprintf(":%d", file.Count)
		}
	}
	return rows
}

// fitMatches returns the rows that fit, and how many of them are matches: at least one, so that paging gets on.
// after is the number of lines that were asked for below each match.
func fitMatches(c *tools.Call, rows []MatchRow, after int) (payload string, shown int) {
	const lacksContext = "Some context of the last match does not fit; read the file for it."
	texts := make([]string, len(rows))
	var matchRows []int
	for i, row := range rows {
		texts[i] = row.Text
		if row.Kind == RowMatch {
			matchRows = append(matchRows, i)
		}
	}
	room := c.Room()
	payload, fit := tools.FitRows(texts, room)
	shown, _ = slices.BinarySearch(matchRows, fit)
	switch {
	case fit == len(rows):
	case shown == 0:
		c.Note(lacksContext)
		return tools.Shorten(withoutContext(rows[:matchRows[0]+1]), room), 1
	case rows[fit].Kind == RowContext && fit-matchRows[shown-1] <= after:
		c.Note(lacksContext)
	}
	return payload, shown
}

func withoutContext(rows []MatchRow) string {
	var kept []string
	for _, row := range rows {
		if row.Kind != RowContext {
			kept = append(kept, tools.Valid(row.Text))
		}
	}
	return strings.Join(kept, "\n")
}
