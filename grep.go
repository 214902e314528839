package filewright

import (
	"context"

	"github.com/filewright/filewright/internal/search"
	"github.com/filewright/filewright/internal/wording"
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
	// Types, if any, are the languages or extensions of which a file must have one, such as "python" or "ts".
	Types []string
	// In keeps matches to code, comments or strings. Files of no known language are then left out.
	In Region
	// Encoding is that of a file which is named, and of the files in folders that do not show their own.
	Encoding string
}

// Region is a kind of source text. The empty Region is all of the text.
type Region string

// The regions. An interpolation, such as ${name}, is code, and a docstring is a string.
const (
	InCode     = Region(search.Code)
	InComments = Region(search.Comments)
	InStrings  = Region(search.Strings)
)

// forSearch returns all of the query but its paths.
func (q Query) forSearch() search.GrepQuery {
	return search.GrepQuery{
		Pattern: search.Pattern{Text: q.Pattern, Literal: q.Literal, IgnoreCase: q.IgnoreCase, Word: q.Word, Multiline: q.Multiline},
		Globs:   q.Globs, Types: q.Types, In: search.Part(q.In), Encoding: q.Encoding, IncludeIgnored: q.IncludeIgnored, Progress: q.Progress,
	}
}

// GrepRequest asks for the lines that match.
type GrepRequest struct {
	Query
	// Context is the number of lines to show on each side of a match, at most 100.
	Context int
	// Before and After, if not 0, take the place of Context on their side.
	Before, After int
	// OnlyMatching gives a [MatchLine] for each match, with the match for its text, and no context.
	// Offset and MaxResults still count lines.
	OnlyMatching bool
	// Symbols asks for the Symbol of each line. That takes a parse, so it stops after 2 MiB of a page's files.
	Symbols bool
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
	// Notes tell of guessed encodings, of the matches that In left out, and of likely slips in the query.
	Notes []string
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
	// Symbol is set if the request asks for it, and the line is in one.
	Symbol EnclosingSymbol
}

// EnclosingSymbol is the innermost declaration, Markdown section or notebook cell that holds a line.
type EnclosingSymbol struct {
	// Name is the dotted one, such as "Kiln.heat", by which the symbol can be read and edited.
	Name                string
	FirstLine, LastLine int
}

// Grep searches the text of files. It passes over binary ones.
func (w *Workspace) Grep(ctx context.Context, req GrepRequest) (*Matches, error) {
	query := req.forSearch()
	query.FilesOnly, query.Context, query.Offset, query.MaxResults = req.FilesOnly, req.Context, req.Offset, req.MaxResults
	query.Before, query.After, query.OnlyMatching, query.Symbols = req.Before, req.After, req.OnlyMatching, req.Symbols
	found, err := w.engine.Grep(ctx, req.allPaths(), query)
	if err != nil {
		return nil, newError(ctx, err)
	}
	matches := &Matches{
		TotalFiles: found.TotalFiles, TotalLines: found.TotalLines, Searched: found.Searched,
		Skipped: newSkipped(found.Skipped), Notes: wording.All(found.Notes(), wording.Of(ctx)),
	}
	for _, file := range found.Files {
		lines := make([]MatchLine, len(file.Lines))
		for i, line := range file.Lines {
			lines[i] = MatchLine{line.Number, line.Text, line.CutBefore, line.CutAfter, line.Context, EnclosingSymbol(line.Symbol)}
		}
		matches.Files = append(matches.Files, FileMatches{file.Path.Name(), file.Count, lines})
	}
	return matches, nil
}
