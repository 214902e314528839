package text

import (
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/wording"
)

// BOM is the byte order mark as a character.
const BOM = "\ufeff"

// Encoding is the way in which a file stores its text. The zero value is a legacy encoding that
// could not be identified: only its ASCII can be trusted.
type Encoding struct {
	// Name is a lower-case label, such as "utf-8" or "shift_jis".
	Name string
	// BOM is set if the file starts with a byte order mark.
	BOM bool
	// Guessed is set if the encoding is only the one in which the text reads best. See Likely.
	Guessed bool
	codec   encoding.Encoding // nil for UTF-8 and for an unidentified encoding
}

// UTF8 returns UTF-8 without a BOM.
func UTF8() Encoding { return Encoding{Name: "utf-8"} }

// LookupEncoding returns the encoding with the given label. Encodings that shift between states are
// not supported, because an edit could change the meaning of bytes that it does not touch.
func LookupEncoding(label string) (Encoding, error) {
	lower := strings.ToLower(strings.TrimSpace(label))
	key := strings.NewReplacer("-", "", "_", "", " ", "").Replace(lower)
	key, marked := strings.CutSuffix(key, "bom")
	if e, ok := unicodeEncoding(key); ok {
		e.BOM = e.BOM || marked
		return e, nil
	}
	// The WHATWG index lacks some of these, and takes the Latin-1 labels for Windows-1252.
	switch key {
	case "latin1", "iso88591", "l1":
		return Encoding{Name: "iso-8859-1", codec: charmap.ISO8859_1}, nil
	case "cp437", "ibm437":
		return Encoding{Name: "ibm437", codec: charmap.CodePage437}, nil
	case "cp850", "ibm850":
		return Encoding{Name: "ibm850", codec: charmap.CodePage850}, nil
	case "cp932", "shiftjis":
		lower = "shift_jis"
	case "cp936":
		lower = "gbk"
	case "cp949", "euckr":
		lower = "euc-kr"
	case "cp950":
		lower = "big5"
	case "macroman":
		lower = "macintosh"
	case "eucjp":
		lower = "euc-jp"
	}
	for _, spelling := range []string{lower, strings.ReplaceAll(lower, "_", "-"), key, strings.Replace(key, "windows", "cp", 1)} {
		codec, err := htmlindex.Get(spelling)
		if err != nil || marked {
			continue
		}
		name, _ := htmlindex.Name(codec) // every codec of the index has a name
		if e, ok := unicodeEncoding(strings.ReplaceAll(name, "-", "")); ok {
			return e, nil
		}
		if name != "iso-2022-jp" && name != "replacement" && name != "x-user-defined" {
			return Encoding{Name: name, codec: codec}, nil
		}
	}
	return Encoding{}, fault.New(fault.InvalidArgument,
		"%q is not a supported encoding. Use one such as utf-8, utf-8-bom, utf-16le, utf-16be, windows-1252, iso-8859-1, shift_jis, gbk, big5 or euc-kr.", Clip(label, 60))
}

func unicodeEncoding(key string) (Encoding, bool) {
	switch key {
	case "utf8", "ascii", "usascii":
		return UTF8(), true
	case "utf8sig":
		return Encoding{Name: "utf-8", BOM: true}, true
	case "utf16", "utf16le":
		return Encoding{Name: "utf-16le", BOM: key == "utf16", codec: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}, true
	case "utf16be":
		return Encoding{Name: "utf-16be", codec: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}, true
	case "utf32", "utf32le":
		return Encoding{Name: "utf-32le", BOM: key == "utf32", codec: utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)}, true
	case "utf32be":
		return Encoding{Name: "utf-32be", codec: utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)}, true
	}
	return Encoding{}, false
}

// Known reports whether the encoding was identified on safe evidence, so that any text may be written in it.
func (e Encoding) Known() bool { return e.Name != "" && !e.Guessed }

// IsUTF8 reports whether the encoding is UTF-8, with or without a BOM.
func (e Encoding) IsUTF8() bool { return e.Name == "utf-8" }

// Wide reports whether even ASCII takes several bytes. In all other encodings, a CR or LF byte is a line ending.
func (e Encoding) Wide() bool { return e.Unit() > 1 }

// Unit returns the number of bytes that an ASCII character takes.
func (e Encoding) Unit() int {
	switch {
	case strings.HasPrefix(e.Name, "utf-16"):
		return 2
	case strings.HasPrefix(e.Name, "utf-32"):
		return 4
	}
	return 1
}

// String returns a label that LookupEncoding takes, or "unknown".
func (e Encoding) String() string {
	switch {
	case e.Name == "":
		return "unknown"
	case e.BOM:
		return e.Name + "-bom"
	}
	return e.Name
}

// Mark returns the bytes of the BOM, or "" if the file has none.
func (e Encoding) Mark() string {
	if !e.BOM {
		return ""
	}
	mark, _ := e.encode(BOM) // every encoding with a BOM can encode it
	return mark
}

// Decode returns raw as UTF-8. UTF-8 and an unidentified encoding come back as they are, invalid
// bytes included; in other encodings such bytes become U+FFFD.
func (e Encoding) Decode(raw string) string {
	if e.codec == nil {
		return raw
	}
	decoded, _ := e.codec.NewDecoder().String(raw) // these decoders replace, and never fail
	return decoded
}

// Reader is Decode for a stream.
func (e Encoding) Reader(raw io.Reader) io.Reader {
	if e.codec == nil {
		return raw
	}
	return e.codec.NewDecoder().Reader(raw)
}

// Fit decodes as many whole characters from the start of raw as take at most limit bytes in UTF-8,
// with invalid bytes as U+FFFD, and returns how many bytes of raw they were. Unless atEnd is set,
// raw may stop inside a character, which is then left out.
func (e Encoding) Fit(raw []byte, limit int, atEnd bool) (decoded string, used int) {
	codec := e.codec
	if codec == nil {
		if len(raw) <= limit && utf8.Valid(raw) {
			return string(raw), len(raw)
		}
		codec = unicode.UTF8
	}
	out := make([]byte, min(limit, 3*len(raw)+utf8.UTFMax))
	size, used, _ := codec.NewDecoder().Transform(out, raw, atEnd) // the errors only say why it stopped
	return string(out[:size]), used
}

// Encode returns s in the encoding, without a BOM. file names the file in an error.
func (e Encoding) Encode(file, s string) (string, error) {
	raw, ok := e.encode(s)
	if ok {
		return raw, nil
	}
	if !e.Known() {
		return "", fault.New(fault.Encoding, "%s is not UTF-8, so non-ASCII text cannot be written safely.", file).
			Try("pass its %s", wording.Encoding).Try("keep to ASCII")
	}
	culprit := utf8.RuneError
	for _, r := range s {
		if _, ok := e.encode(string(r)); !ok {
			culprit = r
			break
		}
	}
	return "", fault.New(fault.Encoding, "%s is in %s, which has no %q (%U).", file, e.Name, culprit, culprit).
		Try("use another character or an escape").Try("convert the file with %s and %s utf-8", wording.WriteFile, wording.Encoding)
}

func (e Encoding) encode(s string) (string, bool) {
	switch {
	case !e.Known():
		// Bytes that are not UTF-8 came from the file itself, and go back as they are.
		return s, countUTF8(s).multibyte == 0
	case e.codec == nil:
		return s, true
	}
	raw, err := e.codec.NewEncoder().String(s)
	return raw, err == nil
}
