package search

import (
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// Part is a kind of source text to which a search can be kept. The empty Part is all of the text.
type Part string

// The parts. The code in an interpolation, such as ${name}, is Code. A docstring is one of the Strings.
const (
	Code     Part = "code"
	Comments Part = "comments"
	Strings  Part = "strings"
)

var allParts = [...]Part{Code, Comments, Strings}

// PartCounts holds a number for each of Code, Comments and Strings.
type PartCounts map[Part]int

func (p Part) check() error {
	switch p {
	case "", Code, Comments, Strings:
		return nil
	}
	return fault.New(fault.InvalidArgument, "%s is %q, but must be code, comments or strings.", wording.In, text.Clip(string(p), 60))
}

// hasParts reports whether the lexer can tell the parts of a language apart.
func hasParts(language *lang.Language) bool {
	knowsComments := len(language.LineComments) > 0 || language.BlockComment[0] != ""
	return knowsComments && language.Layout != lang.Prose
}

// partFence keeps matches to one part of a text.
//
// A match in comments or strings stays inside them, so TODO.* stops where its string ends. One in code
// starts and ends in code, but may take in whole strings and comments, so log\(.*\) finds log("a").
type partFence struct {
	want Part
	text string
	// partAt returns the part that holds the byte at an offset. What is outside the text is Code.
	partAt func(at int) Part
}

// partsOf returns the partAt of a text without lone CRs.
func partsOf(source string, language *lang.Language) func(int) Part {
	lexer := lang.NewLexer(source, language)
	return func(at int) Part {
		if at < 0 || at >= len(source) {
			return Code
		}
		switch kind := lexer.KindAt(at); {
		case kind.IsComment():
			return Comments
		case kind.IsString():
			return Strings
		}
		return Code
	}
}

// maxIndentation bounds the blanks before a comment that a match in it may take, as ^\s*// does.
const maxIndentation = 256

func (f *partFence) MayStart(at int) bool {
	if f.want == Comments {
		ahead := f.text[at:min(at+maxIndentation, len(f.text))]
		at += len(ahead) - len(strings.TrimLeft(ahead, " \t"))
	}
	return f.partAt(at) == f.want
}

// MayCover lets a match in comments take the blanks and line breaks from one comment to the next.
func (f *partFence) MayCover(at int) bool {
	isGap := f.want == Comments && strings.IndexByte(" \t\r\n", f.text[at]) >= 0
	return f.want == Code || isGap || f.partAt(at) == f.want
}

func (f *partFence) MayEnd(at int) bool {
	switch last := f.partAt(at - 1); f.want {
	case Code:
		endsString := last == Strings && f.partAt(at) != Strings
		return last == Code || endsString
	case Comments:
		return last == Comments || at == 0 || f.text[at-1] == '\n'
	}
	return true
}

// partOf says where a match lies that the fence keeps out: in the first other part that it touches.
func (f *partFence) partOf(match []int) Part {
	for at := match[0]; at < match[1]; at++ {
		if part := f.partAt(at); part != f.want {
			return part
		}
	}
	if part := f.partAt(match[0] - 1); part != f.want {
		return part
	}
	return f.partAt(match[0])
}
