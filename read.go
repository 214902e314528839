package filewright

import (
	"context"

	"github.com/filewright/filewright/internal/read"
	"github.com/filewright/filewright/internal/wording"
)

// ReadRequest asks for lines of a file.
type ReadRequest struct {
	Path string
	// Offset is the first line, counted from 1, and Limit the number of lines, 2,000 if it is 0.
	Offset, Limit int
	// Tail asks for this many lines from the end instead.
	Tail int
	// Encoding names the file's encoding, where that cannot be detected.
	Encoding string
	// MaxBytes bounds the text of the lines together, each counted with 8 bytes more. It is 1 MiB if 0.
	MaxBytes int
	// Cells shows a Jupyter notebook as the sources of its cells, with outputs cut short and images only
	// named. Each line has the number that it has in the file. Other files are read as usual.
	Cells bool
	// Symbol asks for the lines of one declaration, such as "Kiln.heat" or any end of that name, with the
	// comments and decorators attached to it. Line chooses among several of that name. Offset, Limit and Tail
	// then select among its lines; Offset still counts from the top of the file.
	Symbol string
	Line   int
	// Outline asks for the file's symbols instead of its lines, or with Symbol for those inside that one.
	// Offset leaves out those that end above it. Limit is the number of symbols: if it is 0, 500, or 100 for
	// data files. If they do not all fit, the deepest levels are left out first, and a note says so.
	Outline bool
}

// Page is a run of lines of a file, or an image.
type Page struct {
	Path  string
	Lines []Line
	// More is set if lines follow. For a symbol or an outline, it is set if that was cut short.
	More bool
	// TotalLines counts the lines of the file. It is -1 if that is over MaxFileSize and More is set.
	TotalLines int
	Size       int64
	// Hash is empty for a file over MaxFileSize.
	Hash string
	// Encoding is a label that requests take, and LineEndings is "lf", "crlf", "cr", "mixed" or "".
	Encoding, LineEndings string
	// Image and ImageType, its media type, are set instead of Lines for a PNG, JPEG, GIF or WebP file.
	// One of more than 2,000 pixels a side or 3.7 MB is scaled down or compressed.
	Image     []byte
	ImageType string
	// EncodingGuessed is set if Encoding is only the one in which the lines read best. No change is written in it
	// unless a request names it.
	EncodingGuessed bool
	// Notes are sentences that the caller should see, such as that an image was scaled down.
	Notes []string
	// Symbol is the one that the request named, or nil.
	Symbol *Symbol
	// Outline is set instead of Lines for a request that asks for it. Each symbol comes before those inside it.
	Outline []Symbol
}

// Symbol is a declaration in code, a section of Markdown, a cell of a notebook or a key of a data file.
type Symbol struct {
	// Name is its own after those that enclose it, joined by dots. A method goes by its type.
	Name string
	// Signature is its head on one line, such as "def heat(self, to)".
	Signature string
	// Depth counts the symbols around it in the file.
	Depth int
	// FirstLine and LastLine include its comments and decorators.
	FirstLine, LastLine int
}

// Line is one line, without its ending.
type Line struct {
	Number int
	// Text is valid UTF-8.
	Text string
	// Cut counts the bytes left off a very long line. ReadRange finds them at the offset Rest, or
	// for UTF-16, UTF-32 and cells, where Rest is 0, by reading from the start.
	Cut, Rest int64
	// Remark is set for a cell's heading or output, which is no line of the file. Number is that of a line next to it.
	Remark bool
}

// Read returns lines of a text file, of any size, in fixed memory. LF, CRLF and a lone CR each end a line.
func (w *Workspace) Read(ctx context.Context, req ReadRequest) (*Page, error) {
	page, err := w.engine.Read(ctx, read.Request(req))
	if err != nil {
		return nil, newError(ctx, err)
	}
	return &Page{
		Path: page.Path, Lines: convertAll(page.Lines, func(l read.Line) Line { return Line(l) }), More: page.More, TotalLines: page.TotalLines,
		Size: page.Size, Hash: page.Hash, Encoding: page.Encoding, LineEndings: page.LineEndings, Image: page.Image, ImageType: page.ImageType,
		EncodingGuessed: page.EncodingGuessed, Notes: wording.All(page.Notes, wording.Of(ctx)),
		Symbol: (*Symbol)(page.Symbol), Outline: convertAll(page.Outline, func(s read.Symbol) Symbol { return Symbol(s) }),
	}, nil
}

// RangeRequest asks for the text at a byte offset of a file.
type RangeRequest struct {
	Path   string
	Offset int64
	// MaxBytes bounds the bytes taken from the file. It is 1 MiB if 0, and never more than MaxFileSize.
	MaxBytes int
	// MaxText, if not 0, bounds the text, in which an invalid byte takes three.
	MaxText int
}

// Range is a stretch of a file as text.
type Range struct {
	Path string
	// Text has the file's line endings and BOM, and never ends inside a character. It is decoded if
	// the file is UTF-16 or UTF-32; otherwise bytes that are not UTF-8 become U+FFFD.
	Text string
	// Bytes counts the bytes of the file that Text stands for, and Size all that it has.
	Bytes int
	Size  int64
	// Hash is empty for a file over MaxFileSize.
	Hash string
}

// ReadRange returns raw text from a file of any size.
func (w *Workspace) ReadRange(ctx context.Context, req RangeRequest) (*Range, error) {
	stretch, err := w.engine.ReadRange(ctx, read.RangeRequest(req))
	return (*Range)(stretch), newError(ctx, err)
}

// ReadBytes returns a file's bytes as they are stored, from an offset on, and at most limit of them
// unless that is 0. More than MaxFileSize of them are [CodeTooLarge].
func (w *Workspace) ReadBytes(ctx context.Context, path string, offset, limit int64) ([]byte, error) {
	data, err := w.engine.ReadBytes(ctx, path, offset, limit)
	return data, newError(ctx, err)
}
