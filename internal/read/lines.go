package read

import (
	"cmp"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

const (
	// longLine is where a line is cut, unless it is the only one asked for.
	longLine   = 4000
	readBuffer = 256 << 10
	// tailStride is the least number of lines between the places that a tail remembers.
	tailStride = 1 << 16
	// lineOverhead is what MaxBytes allows for a line's number and ending.
	lineOverhead = 8
)

// rawLine is the start of a line, not yet decoded unless the encoding is wide.
type rawLine struct {
	number         int
	start          []byte
	offset, length int64
}

func (l rawLine) whole() bool { return int64(len(l.start)) == l.length }

func (f *File) readLines(req Request, page *Page) error {
	encoding, err := text.Sniff(f.path.String(), f.head, req.Encoding)
	if err != nil {
		return err
	}
	r := &lineReader{file: f, encoding: encoding, budget: cmp.Or(req.MaxBytes, defaultBytes), lineLimit: req.lineLimit()}
	scanner, err := r.scanAll()
	if err != nil {
		return err
	}
	if req.Tail > 0 {
		err = r.readTail(scanner, min(req.Tail, cmp.Or(req.Limit, req.Tail)))
	} else {
		scanner.SkipTo(req.Offset - 1)
		r.collect(scanner, cmp.Or(req.Limit, defaultLines))
		page.More = r.full || !scanner.AtEnd()
		if f.sum != nil {
			scanner.SkipTo(math.MaxInt)
		}
	}
	if err := cmp.Or(err, scanner.Err()); err != nil {
		return err
	}
	page.TotalLines = scanner.Line
	if !scanner.AtEnd() {
		page.TotalLines = -1
	}
	page.LineEndings = nameEndings(scanner.Endings)
	r.decode(req.Encoding, page)
	return nil
}

type lineReader struct {
	file              *File
	encoding          text.Encoding
	budget, lineLimit int
	lines             []rawLine
	room              []byte // for the next line
	used              int
	full              bool // a line was left out for lack of room
}

func (r *lineReader) scan(raw io.Reader) *text.LineScanner {
	if r.encoding.Wide() {
		raw = r.encoding.Reader(raw)
	}
	return text.NewLineScanner(raw, int(min(r.file.size+1, readBuffer)))
}

// scanAll scans the file from behind its BOM.
func (r *lineReader) scanAll() (*text.LineScanner, error) {
	raw := r.file.hashed()
	skipped, err := io.CopyN(io.Discard, raw, int64(len(r.encoding.Mark())))
	scanner := r.scan(raw)
	scanner.Offset = skipped
	return scanner, err
}

func (r *lineReader) next(scanner *text.LineScanner) (rawLine, bool) {
	const usualLine, linesPerAllocation = 256, 32
	if cap(r.room) < usualLine {
		r.room = make([]byte, 0, usualLine*linesPerAllocation)
	}
	offset := scanner.Offset
	start, length, ok := scanner.Next(r.room, r.lineLimit)
	r.room = start[len(start):]
	return rawLine{scanner.Line, start, offset, length}, ok
}

func (r *lineReader) collect(scanner *text.LineScanner, limit int) {
	const usualBytes = 40
	r.lines = make([]rawLine, 0, min(int64(limit), int64(r.budget/usualBytes), r.file.size/usualBytes+1))
	for len(r.lines) < limit {
		line, ok := r.next(scanner)
		r.used += len(line.start) + lineOverhead
		r.full = ok && r.used > r.budget && len(r.lines) > 0
		if !ok || r.full {
			return
		}
		r.lines = append(r.lines, line)
	}
}

// readTail counts all lines, for their numbers, and then goes back to a place shortly before the last ones.
func (r *lineReader) readTail(scanner *text.LineScanner, count int) error {
	count = min(count, r.budget/lineOverhead+1)
	type place struct {
		line   int
		offset int64
	}
	start := place{0, scanner.Offset}
	earlier, later := start, start
	for {
		scanner.SkipTo(scanner.Line + max(count, tailStride))
		if scanner.AtEnd() {
			break
		}
		earlier, later = later, place{scanner.Line, scanner.Offset}
	}
	if r.encoding.Wide() {
		earlier = start // offsets in the decoded text are not those of the file
	}
	again := r.scan(r.file.from(earlier.offset))
	again.Line, again.Offset = earlier.line, earlier.offset
	again.SkipTo(scanner.Line - count)
	for line, ok := r.next(again); ok; line, ok = r.next(again) {
		r.lines = append(r.lines, line)
		for r.used += len(line.start) + lineOverhead; r.used > r.budget && len(r.lines) > 1; r.lines = r.lines[1:] {
			r.used -= len(r.lines[0].start) + lineOverhead
		}
	}
	return again.Err()
}

// decode settles the encoding on the lines that were read as well as on the file's start.
func (r *lineReader) decode(label string, page *Page) {
	var joined strings.Builder
	joined.Grow(r.used)
	for _, line := range r.lines {
		if line.whole() {
			joined.Write(line.start)
		} else {
			joined.WriteString(text.WithoutPartialEnd(string(line.start)))
		}
		joined.WriteByte('\n')
	}
	sample, encoding, codec := joined.String(), r.encoding, text.UTF8()
	if !encoding.Wide() {
		head := r.file.head
		if int64(len(head)) < r.file.size {
			head = text.WithoutPartialEnd(head)
		}
		if label == "" && !encoding.BOM {
			encoding = text.FromContent(head + text.LF + sample)
		}
		if !encoding.Known() && !text.IsASCII(sample) {
			encoding = text.Likely(sample + head)
			page.EncodingGuessed = true
			page.Notes = append(page.Notes, guessNote(encoding))
		}
		codec = encoding
	}
	page.Encoding = encoding.String()
	page.Lines = make([]Line, len(r.lines))
	verbatim := codec.IsUTF8() && utf8.ValidString(sample)
	for i, raw := range r.lines {
		line := Line{Number: raw.number}
		line.Text, sample, _ = strings.Cut(sample, text.LF)
		used := len(line.Text)
		if !verbatim {
			line.Text, used = codec.Fit(raw.start, math.MaxInt, raw.whole())
		}
		line.Cut = raw.length - int64(used)
		if line.Cut > 0 && !encoding.Wide() {
			line.Rest = raw.offset + int64(used)
		}
		page.Lines[i] = line
	}
}

func guessNote(guess text.Encoding) wording.Phrase {
	shownAs := guess.Name
	if guess.IsUTF8() {
		shownAs = "utf-8 with U+FFFD for the invalid bytes"
	}
	advice := wording.Say(" To change text beyond ASCII, pass %s %s, or another if this reads wrong.", wording.Encoding, guess.Name)
	return wording.Say("The file is not valid UTF-8 and declares no encoding. It is shown as %s, which is a guess.%s", shownAs, wording.Optional(advice))
}

func nameEndings(endings text.Endings) string {
	switch {
	case endings.Total() == 0:
		return ""
	case endings.Mixed():
		return "mixed"
	}
	return map[string]string{text.LF: "lf", text.CRLF: "crlf", text.CR: "cr"}[endings.Usual()]
}
