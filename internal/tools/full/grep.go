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
	Paths      []string `arg:"paths"`
	Types      []string `arg:"type"`
	In         string   `arg:"in"`
	Encoding   string   `arg:"encoding"`
}

func (a queryArgs) query(c *tools.Call) filewright.Query {
	return filewright.Query{
		Scope: filewright.Scope{Path: a.Path, Paths: a.Paths, Progress: c.Progress}, Pattern: a.Pattern, Globs: a.Globs,
		Literal: a.Literal, IgnoreCase: a.IgnoreCase, Word: a.Word, Multiline: a.Multiline,
		Types: a.Types, In: filewright.Region(a.In), Encoding: a.Encoding,
	}
}

func inParam(doc string) params.Param {
	return params.OneOf("in", doc, string(filewright.InCode), string(filewright.InComments), string(filewright.InStrings))
}

type grepArgs struct {
	queryArgs
	Context        int    `arg:"context"`
	Before         *int   `arg:"before"`
	After          *int   `arg:"after"`
	OnlyMatching   bool   `arg:"onlyMatching"`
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
			params.Strings("paths", "").Unlisted(),
			params.Strings("type", "Such as py or ts"),
			inParam(""),
			params.Bool("literal", "Plain text, not a regexp"),
			params.Bool("ignoreCase", ""),
			params.Bool("word", ""),
			params.Bool("multiline", ""),
			params.Natural("context", "Lines around each match"),
			params.Natural("before", ""),
			params.Natural("after", ""),
			params.Bool("onlyMatching", "").Unlisted(),
			params.OneOf("output", "Default content", "content", "files", "count"),
			params.Positive("maxResults", "Default 100"),
			params.Natural("offset", ""),
			includeIgnoredParam(),
			params.String("encoding", ""),
		},
		Returns: "Sorted by path: `path:line:text` rows, with `path-line-text` for context and `--` between groups; or paths; or `path:count` rows, counting lines. " +
			"`No matches found` if there are none. The note gives the totals.",
		Run: tools.Bind(t.runGrep),
	}
}

func (t toolbox) runGrep(c *tools.Call, args grepArgs) (tools.Reply, error) {
	req := filewright.GrepRequest{
		Query: args.query(c), OnlyMatching: args.OnlyMatching, FilesOnly: args.Output == "files" || args.Output == "count",
		Offset: args.Offset, MaxResults: pageSize(c, cmp.Or(args.MaxResults, 100)),
	}
	req.IncludeIgnored, req.Symbols = args.IncludeIgnored, t.style.EnclosingSymbols && !req.FilesOnly
	if args.Before == nil && args.After == nil {
		req.Context = args.Context
	} else {
		req.Before, req.After = *cmp.Or(args.Before, &args.Context), *cmp.Or(args.After, &args.Context)
	}
	matches, err := c.Workspace.Grep(c.Context, req)
	if err != nil {
		return tools.Reply{}, err
	}
	c.Note("%s in %s, of %d searched.", text.Count(matches.TotalLines, "matching line"), text.Count(matches.TotalFiles, "file"), matches.Searched)
	c.NoteSkipped(matches.Skipped)
	c.NoteAll(matches.Notes)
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
	case req.OnlyMatching:
		reply.Text, shown = fitMatches(c, t.style.MatchRows(matches.Files, false), 0)
		shown = linesAmong(c, matches.Files, shown)
	default:
		reply.Text, shown = fitMatches(c, t.style.MatchRows(matches.Files, req.Context+req.Before+req.After > 0), max(req.Context, req.After))
	}
	c.NotePage(what, req.Offset, shown, total)
	return reply, nil
}

// linesAmong returns how many lines have all their matches among so many first rows, each of which is
// one match. That is at least one, so that paging gets on.
func linesAmong(c *tools.Call, files []filewright.FileMatches, rows int) (lines int) {
	for _, file := range files {
		for i, line := range file.Lines[:min(rows, len(file.Lines))] {
			if i+1 == len(file.Lines) || file.Lines[i+1].Number != line.Number {
				lines++
			}
		}
		rows = max(rows-len(file.Lines), 0)
	}
	if lines == 0 {
		c.Note("Some matches of that line do not fit.")
	}
	return max(lines, 1)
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
