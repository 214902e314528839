package text

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fault"
)

// SniffBytes is how much of a file's start Sniff needs to tell binary data and wide encodings.
const SniffBytes = 8 << 10

// Sniff identifies the encoding of a file from a sample that begins with its first bytes. It takes
// only safe evidence: a BOM, the caller's label, the zero bytes of UTF-16, valid UTF-8, or the file's
// own declaration. Without any, the result is not Known. file names the file in an error.
func Sniff(file, sample, label string) (Encoding, error) {
	head := sample[:min(len(sample), SniffBytes)]
	found, certain := fromBOM(head)
	if label != "" {
		named, err := LookupEncoding(label)
		if err != nil {
			return Encoding{}, err
		}
		if certain && (named.Unit() != found.Unit() || !strings.HasPrefix(named.Name, "utf-")) {
			return Encoding{}, fault.New(fault.Encoding, "%s starts with the byte order mark of %s, so it is not %s. Leave `encoding` out.", file, found.Name, named.Name)
		}
		if !certain {
			found, certain = named, true
			found.BOM = false
			if wide, ok := fromZeroBytes(head); ok && named.Unit() == 2 {
				found = wide
			}
		}
	}
	if !certain {
		found, certain = fromZeroBytes(head)
	}
	if found.Wide() && looksBinary(found.Decode(head[:len(head)&^3])) || !found.Wide() && looksBinary(head) {
		return Encoding{}, notText(file)
	}
	if certain {
		return found, nil
	}
	return FromContent(sample), nil
}

func notText(file string) error {
	return fault.New(fault.NotText, "%s is a binary file. These tools read and edit text only.", file)
}

func fromBOM(head string) (Encoding, bool) {
	// The mark of UTF-32LE starts with that of UTF-16LE.
	for _, known := range [...]struct{ mark, key string }{
		{BOM, "utf8"}, {"\xff\xfe\x00\x00", "utf32le"}, {"\x00\x00\xfe\xff", "utf32be"}, {"\xff\xfe", "utf16le"}, {"\xfe\xff", "utf16be"},
	} {
		if strings.HasPrefix(head, known.mark) {
			e, _ := unicodeEncoding(known.key)
			e.BOM = true
			return e, true
		}
	}
	return Encoding{}, false
}

// fromZeroBytes knows UTF-16 without a BOM by its ASCII: most units are a printable byte and a zero.
func fromZeroBytes(head string) (Encoding, bool) {
	const fewestUnits = 4
	if len(head) < 2*fewestUnits || len(head)%2 != 0 || !strings.Contains(head, "\x00") {
		return Encoding{}, false
	}
	for low, key := range [...]string{"utf16le", "utf16be"} {
		ascii := 0
		for i := 0; i < len(head); i += 2 {
			if b := head[i+low]; head[i+1-low] == 0 && b < utf8.RuneSelf && !isOddControl(b) {
				ascii++
			}
		}
		if units := len(head) / 2; ascii*10 >= units*7 {
			return unicodeEncoding(key)
		}
	}
	return Encoding{}, false
}

func isOddControl(b byte) bool { return b < ' ' && strings.IndexByte("\t\n\v\f\r\x1b\b\a", b) < 0 }

// looksBinary is true for a NUL, and for data that is not UTF-8 and has many control codes.
func looksBinary(head string) bool {
	if strings.Contains(head, "\x00") {
		return true
	}
	if utf8.ValidString(WithoutPartialEnd(head)) {
		return false
	}
	controls := 0
	for i := range len(head) {
		if isOddControl(head[i]) {
			controls++
		}
	}
	return controls > 1 && controls*20 > len(head)
}

// FromContent is the part of Sniff for text that has no BOM and is not wide.
func FromContent(sample string) Encoding {
	declared, isDeclared := fromDeclaration(sample[:min(len(sample), 1024)])
	if !isDeclared && utf8.ValidString(sample) {
		return UTF8()
	}
	// Legacy text forms a valid sequence now and then by chance; UTF-8 may have a damaged byte or two.
	counts := countUTF8(sample)
	switch {
	case counts.multibyte > 4*counts.invalid:
		return UTF8()
	case isDeclared:
		return declared
	}
	return Encoding{}
}

type utf8Counts struct{ multibyte, invalid int }

func countUTF8(s string) (counts utf8Counts) {
	for i := 0; i < len(s); i++ {
		if s[i] < utf8.RuneSelf {
			continue
		}
		if _, size := utf8.DecodeRuneInString(s[i:]); size > 1 {
			counts.multibyte++
			i += size - 1
		} else {
			counts.invalid++
		}
	}
	return counts
}

// declaration matches an XML prolog, a CSS rule, an HTML meta element, and the comment in the first
// two lines that Python, Ruby and Emacs read.
var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\A(?:<\?xml\s[^>]*encoding\s*=\s*["']` +
		`|@charset "` +
		`|\s*<(?:!doctype html|html)(?s:.*?)<meta\s[^>]*charset\s*=\s*["']?` +
		`|(?:#[^\n]*\n)?[ \t]*(?:#\s*(?:en)?|#\s*vim:.*fileen|(?:#|//|/\*|;|--|%).*-\*-.*\b)coding[:=][ \t]*)([\w.-]+)`)
})

// fromDeclaration returns the legacy encoding that a file declares for itself.
func fromDeclaration(head string) (Encoding, bool) {
	if lower := strings.ToLower(head); !strings.Contains(lower, "coding") && !strings.Contains(lower, "charset") {
		return Encoding{}, false
	}
	match := declaration().FindStringSubmatch(head)
	if match == nil {
		return Encoding{}, false
	}
	e, err := LookupEncoding(match[1])
	return e, err == nil && !strings.HasPrefix(e.Name, "utf-")
}

// AskEncoding returns the error for text that cannot be shown or written because its encoding is not
// Known. It shows a piece of the file in each likely encoding, so that the caller can tell which is right.
func AskEncoding(file, raw string) error {
	const examined, shown = 64 << 10, 48
	first := max(strings.IndexFunc(raw, func(r rune) bool { return r > unicode.MaxASCII }), 0)
	start := max(strings.LastIndexAny(raw[:first], CRLF)+1, first-shown/4)
	raw = raw[start:]
	if len(raw) > examined {
		raw = raw[:max(strings.LastIndexAny(raw[:examined], CRLF+" "), shown)]
	}
	var readings strings.Builder
	for _, label := range [...]string{"windows-1252", "windows-1250", "windows-1251", "shift_jis", "euc-jp", "gbk", "big5", "euc-kr"} {
		e, _ := LookupEncoding(label)
		if decoded := e.Decode(raw); !strings.ContainsRune(decoded, utf8.RuneError) {
			line, _, _ := strings.Cut(ToLF(Clip(decoded, shown)), LF)
			fmt.Fprintf(&readings, "\n%s: %s", label, line)
		}
	}
	return fault.New(fault.Encoding, "%s is not UTF-8 and does not declare its encoding. Give read_file, edit_file or write_file the `encoding` "+
		"that reads right (\"utf-8\" shows the odd bytes as U+FFFD). Edits of ASCII text need none.%s", file, &readings)
}
