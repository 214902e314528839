package judge

import (
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/match/slip"
)

// Equivalent reports whether two statements differ only in formatting. Neither may start or end with whitespace.
func Equivalent(a, b string, language *lang.Language) bool {
	_, objection := compare(skeleton.New(a, language), skeleton.Span{End: len(a)}, b)
	return objection == ""
}

// compare walks the file's text in a span and the sent text side by side, and judges each
// character and each gap in which they differ. Neither starts or ends with whitespace.
func compare(file *skeleton.Text, s skeleton.Span, sent string) (slip.Set, Objection) {
	have := file.In(s)
	if have == sent {
		return 0, ""
	}
	c := comparison{file: file, span: s, ours: cursor{text: have}, theirs: cursor{text: sent}}
	line := file.LineAt(s.Start)
	c.at = junction{
		language:   file.Language,
		inMacro:    isMacro(file.Key(line)) || isMacro(sent),
		inVariable: file.Language.Is(lang.Make) && s.Start == file.Start(line),
	}
	if typographyOf(have) != typographyOf(sent) {
		c.slips.Add(slip.Typography)
	}
	for {
		c.ours.next()
		c.theirs.next()
		if !c.charactersAgree() {
			return c.slips, OtherCode
		}
		if c.ours.char == endOfText {
			return c.slips, ""
		}
		c.at.after = c.ours.char
		if c.ours.gap != c.theirs.gap {
			c.at.kind = c.around().Kind
			kind, objection := c.at.judge(c.ours.gap, c.theirs.gap)
			if objection != "" {
				return c.slips, objection
			}
			c.slips.Add(kind)
		}
		c.at.pass(c.ours.gap+c.theirs.gap != "")
	}
}

type comparison struct {
	file         *skeleton.Text
	span         skeleton.Span
	ours, theirs cursor // in the file, and in the sent text
	at           junction
	slips        slip.Set
	// requoted is the string of the file that the sent text has in the other quote marks, while the cursor is in it.
	requoted lang.Region
}

// around returns what surrounds the gap before the file's present character.
func (c *comparison) around() lang.Region { return c.file.Around(c.span.Start + c.ours.gapAt) }

// charactersAgree reports whether the present characters are the same, after stepping over any
// that only one side has because of how it is wrapped.
func (c *comparison) charactersAgree() bool {
	for c.ours.char != c.theirs.char && (!isQuote(c.ours.char) || !isQuote(c.theirs.char)) {
		if !c.file.Language.Program || c.around().Kind != lang.Code {
			return false
		}
		skipped := c.ours.skipWrappingMark(&c.at) || c.theirs.skipWrappingMark(&c.at)
		if !skipped {
			return false
		}
		c.slips.Add(slip.Wrapping)
	}
	return !isQuote(c.ours.char) || c.quotesAgree()
}

func isQuote(r rune) bool { return r == '"' || r == '\'' }

// quotesAgree judges a quote mark. In Python and JavaScript, 'a' is "a", provided that the marks
// differ at both ends of the string and that it holds none itself: 'a "b"' is not "a 'b'".
func (c *comparison) quotesAgree() bool {
	end, differ := c.span.Start+c.ours.at, c.ours.char != c.theirs.char
	if end <= c.requoted.End {
		return differ
	}
	if !differ {
		return true
	}
	if !c.file.Language.TwinQuotes {
		return false
	}
	c.slips.Add(slip.Quotes)
	region := c.file.Around(end)
	if region.Kind.IsComment() {
		return true
	}
	opensHere := region.Kind.IsString() && region.Start == end-1
	if !opensHere || region.End > c.span.End {
		return false
	}
	c.requoted = region
	return !strings.ContainsAny(strings.Trim(c.file.Source[region.Start:region.End], string(c.ours.char)), `"'`)
}

// cursor steps through the characters of a text's skeleton and the gaps between them.
type cursor struct {
	text    string
	at      int
	pending []byte // the rest of a character that stands for several, as "…" does
	buffer  [16]byte
	// char is the present character, or endOfText. gap is the whitespace before it, which starts at gapAt.
	char  rune
	gap   string
	gapAt int
}

const endOfText = -1

func (c *cursor) next() {
	c.gap, c.gapAt = "", c.at
	if len(c.pending) == 0 {
		gap := chars.Indent(c.text[c.at:])
		c.gap, c.at = chars.PlainSpace(gap), c.at+len(gap)
		if c.at == len(c.text) {
			c.char = endOfText
			return
		}
		var size int
		c.pending, size = chars.AppendPlain(c.buffer[:0], c.text[c.at:])
		c.at += size
	}
	char, size := utf8.DecodeRune(c.pending)
	c.char, c.pending = char, c.pending[size:]
}

// skipWrappingMark steps over the present character if it is there only because the line breaks
// after it: a backslash that continues the line, or the last comma of a list.
func (c *cursor) skipWrappingMark(at *junction) bool {
	gap, rest := c.gap, c.text[c.at:]
	endsLine := strings.Contains(chars.Indent(rest), "\n")
	switch {
	case c.char == '\\' && strings.HasPrefix(rest, "\n"):
		c.next()
		c.gap = gap + c.gap[1:] // the line break goes with its backslash
	case c.char == ',' && endsLine && at.mayEndInComma(chars.First(chars.TrimLeft(rest))):
		c.next()
	default:
		return false
	}
	return true
}

// isMacro reports whether a line is one of C's preprocessor.
func isMacro(line string) bool {
	directive, found := strings.CutPrefix(line, "#")
	if !found {
		return false
	}
	for _, word := range []string{"define", "if", "elif", "include", "pragma", "undef", "endif", "else"} {
		if strings.HasPrefix(directive, word) {
			return true
		}
	}
	return false
}

// typographyOf returns the characters of s that are not ASCII. Two texts with one skeleton differ
// in typography if they differ in these.
func typographyOf(s string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf {
			return -1
		}
		return r
	}, s)
}
