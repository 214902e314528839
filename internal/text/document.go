package text

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/wording"
)

// Document is the text of a file together with the bytes that it came from, so that an edit of the
// text can be made to those bytes without encoding the rest again.
type Document struct {
	// Text has the file's line endings and no BOM. It is UTF-8, but for invalid bytes in a UTF-8 file
	// and the non-ASCII bytes of an encoding that is not Known.
	Text     string
	Encoding Encoding
	file     string
	raw      string
	named    bool // the caller gave the encoding
}

// Decode reads raw as text. label names its encoding or is empty; file names the file in errors.
func Decode(file, raw, label string) (*Document, error) {
	e, err := Sniff(file, raw, label)
	if err != nil {
		return nil, err
	}
	d := &Document{Text: e.Decode(raw[len(e.Mark()):]), Encoding: e, file: file, raw: raw, named: label != ""}
	if e.Wide() && !e.BOM && raw != "" && !strings.Contains(raw, NUL) && utf8.ValidString(raw) {
		return nil, d.isUTF8()
	}
	// An installer script, say, starts as text and goes on as an archive.
	if len(raw) > SniffBytes && strings.Contains(d.Text, NUL) {
		if err := checkText(file, d.Text, d.named); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// Bytes returns a document whose Text is raw itself, less the BOM of e, and whose edits go in unconverted.
func Bytes(raw string, e Encoding) *Document {
	return &Document{Text: raw[len(e.Mark()):], Encoding: Encoding{Name: "utf-8", BOM: e.BOM}, raw: raw}
}

// Apply returns the file's bytes after edits of Text. Every byte outside the edits stays as it is.
func (d *Document) Apply(edits []Edit) (string, error) {
	if d.MaySplitCharacter(edits) {
		return "", AskEncoding(d.file, d.raw)
	}
	mark := len(d.Encoding.Mark())
	rawEdits := make([]Edit, len(edits))
	cursor := rawCursor{encoding: d.Encoding, textAt: 0, rawAt: mark}
	if d.Encoding.codec != nil {
		cursor.raw = []byte(d.raw)
	}
	for i, e := range edits {
		if !d.Encoding.IsUTF8() {
			e = d.tighten(e)
		}
		encoded, err := d.Encoding.Encode(d.file, e.New)
		if err != nil && !d.Encoding.Known() {
			return "", AskEncoding(d.file, d.raw)
		} else if err != nil {
			return "", err
		}
		rawEdits[i] = Edit{cursor.advance(e.Start), cursor.advance(e.End), encoded}
	}
	raw := Apply(d.raw, rawEdits)
	switch {
	case d.Encoding.codec != nil && d.Encoding.Decode(raw[mark:]) != Apply(d.Text, edits):
		return "", fault.New(fault.Encoding, "in %s, the new text would not read back the same as %s.", d.file, d.Encoding.Name).
			Try("check the encoding").Try("include the characters next to the change in the edit")
	case d.MaySplitCharacter(rawEdits):
		return "", AskEncoding(d.file, d.raw)
	case slices.ContainsFunc(rawEdits, func(e Edit) bool { return !IsASCII(e.New) }):
		return raw, d.CheckEncoding(raw)
	}
	return raw, nil
}

// CheckEncoding is for a new version of the file with new non-ASCII text in a legacy encoding. It fails
// if there is reason to think that readers will take those bytes for another encoding.
func (d *Document) CheckEncoding(raw string) error {
	// Double-byte text is valid UTF-8 by chance for a character or two, but not for many.
	const fewestCertain = 4
	if d.Encoding.codec == nil || d.Encoding.Wide() {
		return nil
	}
	if !d.named {
		if FromContent(raw).Name == d.Encoding.Name {
			return nil
		}
		return fault.New(fault.Encoding, "%s is in %s by its own declaration, and the new text changes that.", d.file, d.Encoding.Name).
			Try("write the whole file with %s, and pass the %s that it is to have", wording.WriteFile, wording.Encoding)
	}
	_, singleByte := d.Encoding.codec.(*charmap.Charmap)
	if counts := countUTF8(d.raw); counts.invalid == 0 && (counts.multibyte >= fewestCertain || singleByte && counts.multibyte > 0) {
		return d.isUTF8()
	}
	return nil
}

func (d *Document) isUTF8() error {
	return fault.New(fault.Encoding, "%s is in UTF-8, not %s.", d.file, d.Encoding.Name).
		Try("leave %s out", wording.Encoding).Try("convert the file by writing all of it with %s", wording.WriteFile)
}

// tighten drops the characters at both ends that e leaves as they are. Encoding them again could give
// other bytes: some characters have two forms, and U+FFFD stands for any invalid one.
func (d *Document) tighten(e Edit) Edit {
	for e.Start < e.End {
		_, size := utf8.DecodeRuneInString(d.Text[e.Start:e.End])
		rest, same := strings.CutPrefix(e.New, d.Text[e.Start:e.Start+size])
		if !same {
			break
		}
		e.Start, e.New = e.Start+size, rest
	}
	for e.Start < e.End {
		_, size := utf8.DecodeLastRuneInString(d.Text[e.Start:e.End])
		rest, same := strings.CutSuffix(e.New, d.Text[e.End-size:e.End])
		if !same {
			break
		}
		e.End, e.New = e.End-size, rest
	}
	return e
}

// rawCursor maps rising offsets in a document's text to offsets in its bytes.
type rawCursor struct {
	encoding      Encoding
	raw           []byte // nil if the text is the bytes
	textAt, rawAt int
}

func (c *rawCursor) advance(to int) int {
	if c.raw == nil {
		c.rawAt += to - c.textAt
	} else {
		_, used := c.encoding.Fit(c.raw[c.rawAt:], to-c.textAt, true)
		c.rawAt += used
	}
	c.textAt = to
	return c.rawAt
}
