package place

import (
	"context"
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/match/indent"
	"github.com/filewright/filewright/internal/symbols"
	"github.com/filewright/filewright/internal/text"
)

// File is a text to be edited.
type File struct {
	// Options has the file's name, which tells the language.
	Options match.Options
	// Text has the file's line endings and no BOM.
	Text string
	// Cells is set for a notebook, whose Text is its sources. It is the outline of its cells.
	Cells *symbols.Outline
	// Original is the file as the caller saw it, if earlier edits of the same call have made Text of that.
	// Line numbers then count in it.
	Original *File
}

// page is a text whose lines end in LF, with what is known of its language.
type page struct {
	ctx      context.Context
	options  match.Options
	text     string
	view     *text.LFView
	language *lang.Language
	lexer    *lang.Lexer
}

func newPage(ctx context.Context, options match.Options, source string) *page {
	view := text.NewLFView(source)
	language := options.Language
	if language == nil {
		language = lang.Of(options.Name, view.Text)
	}
	return &page{ctx: ctx, options: options, text: view.Text, view: view, language: language, lexer: lang.NewLexer(view.Text, language)}
}

// span is the bytes [start, end) of a page.
type span struct{ start, end int }

func (p *page) at(s span) string { return p.text[s.start:s.end] }

// lineStart returns where the line that holds an offset starts.
func (p *page) lineStart(offset int) int { return strings.LastIndexByte(p.text[:offset], '\n') + 1 }

// nextLine returns where the line after the one that holds an offset starts, or else the end of the text.
func (p *page) nextLine(offset int) int {
	if length := strings.IndexByte(p.text[offset:], '\n'); length >= 0 {
		return offset + length + 1
	}
	return len(p.text)
}

// lineAt returns the line that holds an offset, with its ending.
func (p *page) lineAt(offset int) string { return p.text[p.lineStart(offset):p.nextLine(offset)] }

// lineNumber counts from 1.
func (p *page) lineNumber(offset int) int { return strings.Count(p.text[:offset], text.LF) + 1 }

// wholeLines widens a span to the lines that it has text of. One that starts with the ending of a
// line that has other text, as "\nfoo" does, has none of that line.
func (p *page) wholeLines(s span) span {
	startsAtEnding := s.end-s.start > 1 && p.text[s.start] == '\n' && p.lineStart(s.start) < s.start
	if startsAtEnding {
		s.start++
	}
	return span{p.lineStart(s.start), p.nextLine(max(s.start, s.end-1))}
}

// replace returns edits that put new text in a span, and leave the lines that stay the same alone.
func (p *page) replace(s span, replacement string) []text.Edit {
	edits := text.Diff(p.at(s), replacement)
	for i := range edits {
		edits[i].Start += s.start
		edits[i].End += s.start
	}
	return edits
}

// insertLines returns the edit that adds whole lines at the start of a line, or at the end of the
// text. A text that has no final line ending gets none.
func (p *page) insertLines(at int, lines string) text.Edit {
	lines = withFinalEnding(lines)
	if p.lineStart(at) != at {
		lines = text.LF + strings.TrimSuffix(lines, text.LF)
	}
	return text.Edit{Start: at, End: at, New: lines}
}

func withFinalEnding(lines string) string { return strings.TrimSuffix(lines, text.LF) + text.LF }

// joinLines returns the texts that are not empty as whole lines, and at least one line.
func joinLines(texts ...string) string {
	var lines strings.Builder
	for _, t := range texts {
		if t != "" {
			lines.WriteString(withFinalEnding(text.ToLF(t)))
		}
	}
	return withFinalEnding(lines.String())
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

// indentation returns the spaces and tabs with which a line starts.
func indentation(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// firstIndentation returns the indentation of the first line that is not blank.
func firstIndentation(lines string) string { return indentation(withoutBlankEdges(lines)) }

// withoutBlankEdges drops the blank lines at the start, and all white space at the end.
func withoutBlankEdges(lines string) string {
	lines = strings.TrimRight(lines, " \t\n")
	firstText := len(lines) - len(strings.TrimLeft(lines, " \t\n"))
	return lines[strings.LastIndexByte(lines[:firstText], '\n')+1:]
}

// unit returns one level of the indentation around an offset.
func (p *page) unit(near int) string { return indent.Unit(p.text, near, p.language) }
