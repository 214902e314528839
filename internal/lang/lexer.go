package lang

import (
	"iter"
	"sort"
	"strings"
)

// Kind says what a part of a text is.
type Kind int

const (
	// Code is everything that is neither a comment nor a string.
	Code Kind = iota
	// LineComment runs from its marker up to the end of its line.
	LineComment
	// BlockComment has an opener and a closer.
	BlockComment
	// Docstring is a string for people, whose whitespace is formatting.
	Docstring
	// String is content to the last space: a literal, a regular expression or a here-document.
	String
	// BlockScalar is a YAML string under "|" or ">". Its margin is not a part of it.
	BlockScalar
)

// IsComment reports whether k is either kind of comment.
func (k Kind) IsComment() bool { return k == LineComment || k == BlockComment }

// IsString reports whether k is any kind of string, docstrings included.
func (k Kind) IsString() bool { return k == Docstring || k.IsContent() }

// IsContent reports whether whitespace inside k means something to a program.
func (k Kind) IsContent() bool { return k == String || k == BlockScalar }

// Region is the bytes [Start, End) of a string or a comment, with its quotes or markers.
// A here-document and a block scalar start at the line break above their first line.
type Region struct {
	Start, End int
	Kind       Kind
}

// Lexer finds the strings, comments and brackets of a text whose lines end in LF or CRLF. It reads
// only as far as it is asked about, in linear time, and is not safe for concurrent use.
//
// It is no parser and cannot always be right. A quote that is never closed counts as code, and so
// does the text between the tags of JSX or around PHP.
type Lexer struct {
	text   string
	syntax *Syntax
	opens  [256]bool // the bytes at which scan has something to do

	at      int // everything before it has been read
	regions []Region
	holes   []Region // the code inside strings, as in `${this}`

	pendingHeredoc string // the word that ends the here-document which starts on the next line
	brokenStrings  bool   // every string may run over line breaks

	// What follows keeps the scan linear, by remembering searches that failed.
	unclosed      map[string]bool // closers that do not come again
	unclosedHoles int
	lineEnd       int
	noRegexpUntil int
}

// NewLexer returns a lexer that stands in code at the start of text.
func NewLexer(text string, language *Language) *Lexer { return newLexer(text, &language.Syntax) }

func newLexer(text string, syntax *Syntax) *Lexer {
	l := &Lexer{text: text, syntax: syntax, lineEnd: -1}
	for _, marker := range syntax.LineComments {
		l.opens[marker[0]] = true
	}
	for _, kind := range syntax.literals {
		l.opens[kind.quote[0]] = true
	}
	if opener := syntax.BlockComment[0]; opener != "" {
		l.opens[opener[0]] = true
	}
	l.opens['/'] = l.opens['/'] || syntax.regexps
	l.opens['<'] = l.opens['<'] || syntax.heredoc != ""
	l.opens['['] = syntax.fence == luaFence
	l.opens['\n'] = syntax.heredoc != "" || syntax.blockScalars
	l.opens['\\'] = true
	return l
}

// After returns a lexer for a text that is the same as this one's up to an offset. It keeps what
// is known of the lines above that offset. The old lexer must not be used again.
func (l *Lexer) After(text string, offset int) *Lexer {
	next := newLexer(text, l.syntax)
	if len(l.unclosed) > 0 || l.unclosedHoles > 0 {
		return next // the change may close one of them
	}
	// Start again on a line that begins in code. The last region before the change is read again
	// too, as it may be a block that the change extends.
	kept := sort.Search(len(l.regions), func(i int) bool { return l.regions[i].End >= offset })
	for first := true; kept > 0 && (first || l.regions[kept-1].End >= next.at); first = false {
		kept--
		next.at = strings.LastIndexByte(l.text[:l.regions[kept].Start], '\n') + 1
	}
	next.regions = l.regions[:kept]
	next.holes = l.holes[:sort.Search(len(l.holes), func(i int) bool { return l.holes[i].Start >= next.at })]
	return next
}

// Around returns the string or comment around the gap before the byte at offset, or else an empty
// region of code. The gaps just outside a string's quotes are code, and the code inside a string
// counts as the string. So a line continues a string if Around(start of the line) is one.
func (l *Lexer) Around(offset int) Region {
	l.readUpTo(offset)
	i := sort.Search(len(l.regions), func(i int) bool { return l.regions[i].Start >= offset }) - 1
	if i >= 0 {
		r := l.regions[i]
		stillInComment := offset == r.End && r.Kind == LineComment // text added there would join it
		if offset < r.End || stillInComment {
			return r
		}
	}
	return Region{offset, offset, Code}
}

// KindAt says what the byte at offset is a part of. Quotes and markers belong to their string or
// comment. The code inside a string, such as the name in `${name}` or f"{name}", is code.
func (l *Lexer) KindAt(offset int) Kind {
	l.readUpTo(offset + 1)
	region, found := covering(l.regions, offset)
	if !found {
		return Code
	}
	if hole, found := covering(l.holes, offset); found {
		return newLexer(l.text[hole.Start:hole.End], l.syntax).KindAt(offset - hole.Start)
	}
	return region.Kind
}

func covering(sorted []Region, offset int) (_ Region, found bool) {
	i := sort.Search(len(sorted), func(i int) bool { return sorted[i].End > offset })
	if i < len(sorted) && sorted[i].Start <= offset {
		return sorted[i], true
	}
	return Region{}, false
}

// Regions yields the strings and comments that overlap the bytes [from, to), in order.
func (l *Lexer) Regions(from, to int) iter.Seq[Region] {
	return func(yield func(Region) bool) {
		l.readUpTo(to)
		first := sort.Search(len(l.regions), func(i int) bool { return l.regions[i].End > from })
		for _, r := range l.regions[first:] {
			if r.Start >= to || !yield(r) {
				return
			}
		}
	}
}

// Brackets yields the offset and the character of each of "()[]{}" in the code of [from, to).
func (l *Lexer) Brackets(from, to int) iter.Seq2[int, byte] {
	return func(yield func(int, byte) bool) {
		at := from
		codeUpTo := func(end int) bool {
			for ; at < end; at++ {
				switch c := l.text[at]; c {
				case '(', ')', '[', ']', '{', '}':
					if !yield(at, c) {
						return false
					}
				}
			}
			return true
		}
		for r := range l.Regions(from, to) {
			if !codeUpTo(r.Start) {
				return
			}
			at = r.End
		}
		codeUpTo(to)
	}
}

// Unmatched returns the brackets in the code of [from, to) that have no partner there: the closers
// of brackets that were open before, and the openers that stay open. For "} else {" those are "}"
// and "{". The brackets balance if both are empty.
func (l *Lexer) Unmatched(from, to int) (closers, openers string) {
	var stray, open []byte
	for _, bracket := range l.Brackets(from, to) {
		kind := strings.IndexByte(")]}", bracket)
		switch {
		case kind < 0:
			open = append(open, bracket)
		case len(open) > 0 && open[len(open)-1] == "([{"[kind]:
			open = open[:len(open)-1]
		default:
			stray = append(stray, bracket)
		}
	}
	return string(stray), string(open)
}

// BrokenStrings returns the one-line strings of a text as they would be if a line break did not end
// them. It finds the strings of code in which "\n" was turned into a real line break.
func BrokenStrings(text string, language *Language) []Region {
	l := NewLexer(text, language)
	l.brokenStrings = true
	var found []Region
	for r := range l.Regions(0, len(text)) {
		if kind, quoted := l.literalAt(r.Start); quoted && !kind.long && r.Kind == String {
			found = append(found, r)
		}
	}
	return found
}

func (l *Lexer) readUpTo(offset int) {
	for end := min(offset, len(l.text)); l.at < end; {
		if !l.opens[l.text[l.at]] {
			l.at++
		} else if r, found := l.scan(); found {
			l.regions = append(l.regions, r)
			l.at = max(r.End, l.at+1)
		} else {
			l.at++
		}
	}
}
