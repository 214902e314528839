package text

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/wording"
)

// SniffBytes is how much of a file's start Sniff needs to tell binary data and wide encodings.
const SniffBytes = 8 << 10

// Sniff is the one judge of whether a file is text, and in which encoding, from a sample that begins
// with its first bytes. A binary file is [fault.NotText]. For the encoding it takes only safe
// evidence: a BOM, the caller's label, the zero bytes of UTF-16, valid UTF-8, or the file's own
// declaration. Without any, the result is not Known: see Likely. file names the file in an error.
func Sniff(file, sample, label string) (Encoding, error) {
	head := sample[:min(len(sample), SniffBytes)]
	found, certain := fromBOM(head)
	if label != "" {
		named, err := LookupEncoding(label)
		if err != nil {
			return Encoding{}, err
		}
		if certain && (named.Unit() != found.Unit() || !strings.HasPrefix(named.Name, "utf-")) {
			return Encoding{}, fault.New(fault.Encoding, "%s starts with the byte order mark of %s, so it is not %s.", file, found.Name, named.Name).
				Try("leave %s out", wording.Encoding)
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
	if found.Wide() {
		head = found.Decode(head[:len(head)&^3])
	}
	if err := checkText(file, head, label != ""); err != nil {
		return Encoding{}, err
	}
	if certain {
		return found, nil
	}
	return FromContent(sample), nil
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

// fromZeroBytes knows UTF-16 without a BOM by its ASCII, whose units are a printable byte and a zero.
func fromZeroBytes(head string) (Encoding, bool) {
	const fewestUnits = 4
	if len(head) < 2*fewestUnits || len(head)%2 != 0 || !strings.Contains(head, NUL) {
		return Encoding{}, false
	}
	for low, key := range [...]string{"utf16le", "utf16be"} {
		ascii, lineEnds := 0, 0
		for i := 0; i < len(head); i += 2 {
			if b := head[i+low]; head[i+1-low] == 0 && b < utf8.RuneSelf && !isOddControl(b) {
				ascii++
				if b == '\n' || b == '\r' {
					lineEnds++
				}
			}
		}
		e, _ := unicodeEncoding(key)
		mostlyASCII := ascii*10 >= len(head)/2*7
		// Russian or Japanese has little ASCII, but it has lines. A log in which a NUL follows a line has
		// such a unit too, and many more line endings that are not whole units.
		hasWideLines := lineEnds > 0 && ascii > 1 && lineEnds*2 > strings.Count(head, LF)
		if mostlyASCII || hasWideLines && !readsAsNarrowText(head) && allGraphic(e.Decode(head)) {
			return e, true
		}
	}
	return Encoding{}, false
}

// readsAsNarrowText reports whether head is clean UTF-8 with more lines than places that have a NUL.
func readsAsNarrowText(head string) bool {
	return utf8.ValidString(WithoutPartialEnd(head)) && countOddControls(head) == 0 && countNULRuns(head) < CountEndings(head).Total()
}

// allGraphic reports whether decoded has only characters that text has. Its last may be cut in half.
func allGraphic(decoded string) bool {
	return !strings.ContainsFunc(strings.TrimSuffix(decoded, string(utf8.RuneError)), func(r rune) bool {
		return r == utf8.RuneError || !unicode.IsGraphic(r) && !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r)
	})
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
