// Package pattern compiles what grep and replace look for, and finds it in text. It does no I/O.
//
// A search first looks for literals that every match must hold, then runs a DFA on the lines that
// have one, and turns to an NFA only for the exact bounds and groups of a match.
//
// Both engines work on a view of the text, in which things that read the same are the same: every
// line ending is an LF, and accents are composed with their letters. A pattern that asks for a
// carriage return or for a bare accent sees those as they are.
package pattern

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/search/literal"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

const (
	maxSource       = 64 << 10
	maxInstructions = 100_000
	// maxOffsets bounds the memory of the NFA, which may hold every group's offsets at every instruction.
	maxOffsets = 4 << 20
)

// Spec says what to look for.
type Spec struct {
	// Text is an RE2 expression or, with Literal, plain text.
	Text       string
	Literal    bool
	IgnoreCase bool
	// Word wants no letter, digit or underscore just before or after a match.
	Word bool
	// Multiline lets a match span lines.
	Multiline bool
}

// Pattern is a compiled Spec. It is immutable.
type Pattern struct {
	spec Spec
	program
	groups []string // by number, their names

	// spansLines says that matching must see the whole text rather than each line.
	spansLines bool
	// keepsCR says that the pattern asks for a carriage return, and so sees line endings as they are.
	keepsCR                   bool
	needsEncoding, needsWords bool

	clauses []Clause
	finder  *literal.Finder // nil if no literal is required
	// findsInAnyForm says that the finder's literals stand in a text wherever they do in its view.
	findsInAnyForm bool
	prefix         *literal.Finder // see dfa
}

// Compile checks a Spec. Its errors say what to write instead.
func Compile(spec Spec) (*Pattern, error) {
	tree, composed, err := parse(spec)
	if err != nil {
		return nil, err
	}
	if !spec.Multiline && contains(tree, func(re *syntax.Regexp) bool { return spells(re, '\n') }) {
		return nil, fault.New(fault.InvalidArgument, "the pattern holds a line break, but lines are matched one at a time.").
			Try("set %s", wording.Multiline).Try("write $ for the end of a line")
	}
	isBoundary := func(re *syntax.Regexp) bool {
		return re.Op == syntax.OpWordBoundary || re.Op == syntax.OpNoWordBoundary
	}
	p := &Pattern{
		spec:          spec,
		program:       program{wholeWords: spec.Word, keepsAccents: composed},
		groups:        tree.CapNames(),
		spansLines:    spec.Multiline && contains(tree, seesPastLine),
		keepsCR:       asksForCR(tree),
		needsEncoding: contains(tree, tellsNonASCIIApart),
		needsWords:    spec.Word || contains(tree, isBoundary),
		clauses:       analyse(tree).all(),
	}
	if composed {
		tree = withMarks(tree)
	}
	p.Prog, err = syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, explain(err)
	}
	if len(p.Inst) > maxInstructions || len(p.Inst)*len(p.groups) > maxOffsets {
		return nil, explain(&syntax.Error{Code: syntax.ErrLarge})
	}
	p.finder = finderFor(p.clauses)
	p.findsInAnyForm = p.finder != nil && !slices.ContainsFunc(best(p.clauses), func(n literal.Needle) bool {
		return !text.IsASCII(n.Text) || strings.Contains(n.Text, "\n")
	})
	if prefix, _ := p.Prefix(); p.spansLines && len(prefix) > 1 {
		p.prefix = literal.NewFinder([]literal.Needle{{Text: prefix}})
	}
	return p, nil
}

// SpansLines reports whether a Matcher needs a whole file at once.
func (p *Pattern) SpansLines() bool { return p.spansLines }

// NeedsEncoding reports whether the pattern tells characters beyond ASCII apart, and so can find
// nothing of them in a file that is not decoded.
func (p *Pattern) NeedsEncoding() bool { return p.needsEncoding }

// NeedsWords reports whether [Setting.DollarInWords] matters to the pattern.
func (p *Pattern) NeedsWords() bool { return p.needsWords }

// Clauses returns what every match holds, in a text that has neither character of FoldsToASCII.
// A line break in a needle may be any ending in the text. For other characters see [IsPlain].
func (p *Pattern) Clauses() []Clause { return p.clauses }

// parse returns the tree of a pattern, and whether that is to be matched against composed text.
func parse(spec Spec) (tree *syntax.Regexp, composed bool, err error) {
	switch {
	case spec.Text == "":
		return nil, false, fault.New(fault.InvalidArgument, "the pattern is empty.").Try("give the text to look for").Try("^ to match every line")
	case len(spec.Text) > maxSource:
		return nil, false, fault.New(fault.TooLarge, "the pattern is over %s.", text.Size(maxSource)).Try("search for a part of it")
	}
	source, flags := spec.Text, syntax.Perl
	if spec.Literal {
		source = regexp.QuoteMeta(source)
	}
	if spec.IgnoreCase {
		flags |= syntax.FoldCase
	}
	if spec.Multiline {
		flags &^= syntax.OneLine
	}
	asWritten := view{text: []byte(source)}
	tree, err = syntax.Parse(string(asWritten.composed().text), flags)
	if err == nil && !contains(tree, asksForForm) {
		return tree, true, nil
	}
	tree, err = syntax.Parse(source, flags)
	if err != nil {
		return nil, false, explain(err)
	}
	return tree, false, nil
}
