package filewright

import (
	"context"

	"github.com/filewright/filewright/internal/search"
)

// Query says what text to look for, and where.
type Query struct {
	Scope
	// Pattern is an RE2 expression or, with Literal, plain text.
	Pattern             string
	Literal, IgnoreCase bool
	// Word wants no letter, digit or underscore just before or after a match.
	Word bool
	// Multiline lets a match span lines.
	Multiline bool
	// Globs pick files; one that starts with "!" leaves out files or folders. The last that matches decides.
	Globs []string
}

// forSearch returns all of the query but its path.
func (q Query) forSearch() search.GrepQuery {
	return search.GrepQuery{
		Pattern: search.Pattern{Text: q.Pattern, Literal: q.Literal, IgnoreCase: q.IgnoreCase, Word: q.Word, Multiline: q.Multiline},
		Globs:   q.Globs, IncludeIgnored: q.IncludeIgnored, Progress: q.Progress,
	}
}

// GrepRequest asks for the lines that match.
type GrepRequest struct {
	Query
	// Context is the number of lines to show on each side of a match, at most 100.
	Context int
	// FilesOnly leaves out the lines, and makes Offset and MaxResults count files and not matching lines.
	FilesOnly bool
	// MaxResults is 100 if 0.
	Offset, MaxResults int
}

// Matches is a page of a search, sorted by path.
type Matches struct {
	Files []FileMatches
	// TotalFiles and TotalLines count what matches on all pages.
	TotalFiles, TotalLines int
	// Searched counts the text files that the answer covers.
	Searched int
	Skipped  Skipped
}

// FileMatches is the part of a page that is in one file.
type FileMatches struct {
	Path string
	// Count is the number of matching lines in the whole file.
	Count int
	Lines []MatchLine
}

// MatchLine is a line that matches, or one near it.
type MatchLine struct {
	Number int
	// Text is valid UTF-8. A line over 400 bytes is cut around its first match.
	Text string
	// CutBefore and CutAfter count the bytes that are left out.
	CutBefore, CutAfter int
	// Context marks a line that does not match.
	Context bool
}

// Grep searches the text of files. It passes over binary ones.
func (w *Workspace) Grep(ctx context.Context, req GrepRequest) (*Matches, error) {
	query := req.forSearch()
	query.FilesOnly, query.Context, query.Offset, query.MaxResults = req.FilesOnly, req.Context, req.Offset, req.MaxResults
	found, err := w.engine.Grep(ctx, req.Path, query)
	if err != nil {
		return nil, newError(ctx, err)
	}
	matches := &Matches{TotalFiles: found.TotalFiles, TotalLines: found.TotalLines, Searched: found.Searched, Skipped: newSkipped(found.Skipped)}
	for _, file := range found.Files {
		lines := make([]MatchLine, len(file.Lines))
		for i, line := range file.Lines {
			lines[i] = MatchLine(line)
		}
		matches.Files = append(matches.Files, FileMatches{file.Path.Name(), file.Count, lines})
	}
	return matches, nil
}
