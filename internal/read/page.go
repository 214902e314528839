package read

import (
	"cmp"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/picture"
	"github.com/filewright/filewright/internal/wording"
)

const (
	defaultLines = 2000
	defaultBytes = 1 << 20
)

// Request asks for lines of a file. The library's ReadRequest describes the fields.
type Request struct {
	Path          string
	Offset, Limit int
	Tail          int
	Encoding      string
	MaxBytes      int
	Cells         bool
	Symbol        string
	Line          int
	Outline       bool
}

// Page is a run of lines of a file, or an image. The library's Page describes the fields.
type Page struct {
	Path                  string
	Lines                 []Line
	More                  bool
	TotalLines            int
	Size                  int64
	Hash                  string
	Encoding, LineEndings string
	Image                 []byte
	ImageType             string
	EncodingGuessed       bool
	Notes                 []wording.Phrase
	Symbol                *Symbol
	Outline               []Symbol
}

// Line is one line, without its ending.
type Line struct {
	Number int
	Text   string
	// Cut counts the bytes left off a very long line, and Rest is their offset in the file.
	Cut, Rest int64
	Remark    bool
}

// Check refuses a request that makes no sense for any file.
func (req Request) Check() error {
	switch {
	case min(req.Offset, req.Limit, req.Tail, req.MaxBytes) < 0:
		return fault.New(fault.InvalidArgument, "%s, %s and %s cannot be negative. Lines count from 1; for the last lines use %[3]s.", wording.Offset, wording.Limit, wording.Tail)
	case req.Tail > 0 && req.Offset > 1:
		return fault.New(fault.InvalidArgument, "%s and %s cannot be used together. Send one of them.", wording.Tail, wording.Offset)
	case req.Tail > 0 && req.Outline:
		return fault.New(fault.InvalidArgument, "%s and %s cannot be used together. Send one of them.", wording.Tail, wording.Outline)
	case req.Line < 0:
		return fault.New(fault.InvalidArgument, "%s cannot be negative. Lines count from 1.", wording.Line)
	case req.Line > 0 && req.Symbol == "":
		return fault.New(fault.InvalidArgument, "%s only chooses among the symbols of one name.", wording.Line).
			Try("pass %s too", wording.Symbol).Try("use %s to read from a line", wording.Offset)
	}
	return nil
}

// lineLimit returns the number of bytes at which a line is cut.
func (req Request) lineLimit() int {
	budget := cmp.Or(req.MaxBytes, defaultBytes)
	if cmp.Or(req.Tail, req.Limit) == 1 {
		return budget
	}
	return min(longLine, budget)
}

// Page returns the lines that a request asks for, or the image that the file is.
func (f *File) Page(req Request) (*Page, error) {
	page := &Page{Path: f.path.Name(), Size: f.size}
	if err := f.fill(page, req); err != nil {
		return nil, err
	}
	page.Hash = f.Hash().Short()
	return page, nil
}

func (f *File) fill(page *Page, req Request) error {
	if req.Outline || req.Symbol != "" {
		return f.readSymbols(req, page)
	}
	if mediaType := picture.TypeOf(f.head); mediaType != "" {
		return f.readImage(mediaType, page)
	}
	if req.Cells {
		if done, err := f.readCells(req, page); done || err != nil {
			return err
		}
	}
	return f.readLines(req, page)
}
