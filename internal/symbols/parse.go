package symbols

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/notebook"
	"github.com/filewright/filewright/internal/symbols/extract"
	"github.com/filewright/filewright/internal/symbols/grammar"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// The limits of Parse.
const (
	// MaxSize is the length of the longest text.
	MaxSize = 4 << 20
	// MaxNotebookSize is larger, since most of a notebook is outputs, which are skipped.
	MaxNotebookSize = 64 << 20
	// MaxTime is how long a parse may take.
	MaxTime = 5 * time.Second
	// MaxSymbols is how many symbols a text may have.
	MaxSymbols = 200_000
)

// reader is the way to the symbols of a language.
type reader struct {
	language lang.Name
	extract  extract.Func
	// needsGrammar says that it works only in a build with cgo.
	needsGrammar bool
}

var readers = []reader{
	{lang.Go, extract.Go, false},
	{lang.Markdown, extract.Markdown, false},
	{lang.MDX, extract.Markdown, false},
	{lang.Notebook, extract.JSON, false}, // for one that cannot be read as cells
	{lang.JSON, extract.JSON, false},
	{lang.JSONC, extract.JSON, false},
	{lang.YAML, extract.YAML, false},
	{lang.TOML, extract.TOML, false},
	{lang.Python, extract.Python, true},
	{lang.JavaScript, extract.JavaScript, true},
	{lang.TypeScript, extract.TypeScript, true},
	{lang.TSX, extract.TSX, true},
	{lang.Rust, extract.Rust, true},
	{lang.Java, extract.Java, true},
	{lang.C, extract.C, true},
	{lang.CPP, extract.CPP, true},
	{lang.CSharp, extract.CSharp, true},
	{lang.Kotlin, extract.Kotlin, true},
	{lang.Ruby, extract.Ruby, true},
	{lang.PHP, extract.PHP, true},
}

func (r reader) works() bool { return grammar.Built || !r.needsGrammar }

func readerOf(language lang.Name) (reader, bool) {
	i := slices.IndexFunc(readers, func(r reader) bool { return r.language == language })
	if i < 0 {
		return reader{}, false
	}
	return readers[i], true
}

// Covers reports whether this build finds the symbols of a language.
func Covers(language lang.Name) bool {
	r, known := readerOf(language)
	return known && r.works()
}

// HasGrammar reports whether this build reads a language with tree-sitter.
func HasGrammar(language lang.Name) bool {
	r, _ := readerOf(language)
	return r.needsGrammar && grammar.Built
}

// Cure says how to get the languages that a build without cgo lacks. It is a clause with no full stop.
const Cure = "install a Filewright package for Linux or Windows, or build it with a C compiler and CGO_ENABLED=1"

// Parse returns the outline of a file's decoded text. The file's name, or else a "#!" line, gives the language.
// A text with syntax errors has an outline too. The results for recent texts are kept, so asking again is cheap.
// A notebook's text is its JSON, but the offsets of its cells are those of notebook.Notebook.Text.
//
// An error is a *fault.Refusal: InvalidArgument for a language that is not covered, TooLarge past a limit.
func Parse(ctx context.Context, file, source string) (*Outline, error) {
	r, err := readerFor(file, source, int64(len(source)))
	if err != nil {
		return nil, err
	}
	found, cached := recent.get(key{r.language, source})
	if !cached {
		// The cache keeps the text, and the caller's may be a view of a buffer that it will use again.
		source = strings.Clone(source)
		found = r.read(ctx, source)
		if ctx.Err() != nil {
			return nil, fault.From(ctx.Err())
		}
		recent.put(key{r.language, source}, found)
	}
	if found.err != nil {
		return nil, explain(found.err, file)
	}
	return &Outline{File: file, Symbols: found.symbols, Errors: found.errors}, nil
}

// CheckFile returns the error that Parse would for a file's language or size, which spares reading the file.
// start is its first line, or more.
func CheckFile(file, start string, size int64) error {
	_, err := readerFor(file, start, size)
	return err
}

func readerFor(file, start string, size int64) (reader, error) {
	r, known := readerOf(lang.Of(file, start).Name)
	limit := int64(MaxSize)
	if r.language == lang.Notebook {
		limit = MaxNotebookSize
	}
	switch {
	case !known:
		return r, withoutSymbols(fault.InvalidArgument, "%s is not in a language whose symbols are known.", file)
	case !r.works():
		return r, withoutSymbols(fault.InvalidArgument,
			"%s has no symbols here: this build was made without cgo, so it lacks the grammar for %s. To get it, %s.",
			file, r.language, Cure)
	case size > limit:
		return r, withoutSymbols(fault.TooLarge, "%s has %s, and symbols are found in at most %s.",
			file, text.Size(size), text.Size(limit))
	}
	return r, nil
}

// result is what parsing a text gave.
type result struct {
	symbols []*Symbol
	errors  []SyntaxError
	count   int
	err     error
}

var errTooMany = errors.New("too many symbols")

func (r reader) read(ctx context.Context, source string) result {
	ctx, cancel := context.WithTimeout(ctx, MaxTime)
	defer cancel()
	// Parsers differ in what they make of a byte order mark or a CR, so they see neither.
	unmarked := strings.TrimPrefix(source, text.BOM)
	if r.language == lang.Notebook {
		if book, ok := notebook.Parse(unmarked); ok {
			return cellsOf(book)
		}
	}
	view := text.NewLFView(unmarked)
	file, err := r.extract(ctx, view.Text)
	if err != nil {
		return result{err: err}
	}
	if len(file.Declarations) > MaxSymbols {
		return result{err: errTooMany}
	}
	found := build(ctx, view.Text, file)
	if len(view.Text) != len(source) {
		found.moveOffsets(func(offset int) int { return len(source) - len(unmarked) + view.SourceOffset(offset) })
	}
	return found
}

func (r result) moveOffsets(to func(int) int) {
	move := func(span *Span) { span.Start, span.End = to(span.Start), to(span.End) }
	for s := range Walk(r.symbols) {
		move(&s.Bare)
		move(&s.Whole)
		for _, parts := range [][]Part{s.Leading, s.Trailing} {
			for i := range parts {
				move(&parts[i].Span)
			}
		}
	}
	for i := range r.errors {
		move(&r.errors[i].Span)
	}
}

func explain(err error, file string) error {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return withoutSymbols(fault.TooLarge, "the symbols of %s were not found within %v.", file, MaxTime)
	case errors.Is(err, extract.ErrTooDeep):
		return withoutSymbols(fault.TooLarge, "%s is nested too deeply, or is too tangled, to find its symbols.", file)
	case errors.Is(err, errTooMany):
		return withoutSymbols(fault.TooLarge, "%s has more than %d symbols.", file, MaxSymbols)
	}
	return withoutSymbols(fault.IO, "cannot find the symbols of %s: %v.", file, err)
}

// withoutSymbols returns a refusal that points to the ways that work in any file.
func withoutSymbols(code fault.Code, format string, args ...any) error {
	return fault.New(code, format, args...).
		Try("read by lines, with %s and %s", wording.Offset, wording.Limit).
		Try("edit a span, with %s and %s", wording.OldText, wording.Through)
}
