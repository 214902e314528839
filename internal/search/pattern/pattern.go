// Package pattern compiles what grep and replace look for, and finds it in text. It does no I/O.
//
// A search first looks for literals that every match must hold, then runs a DFA on the lines that
// have one, and turns to package regexp only for the exact bounds and groups of a match.
package pattern

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/search/literal"
	"github.com/filewright/filewright/internal/text"
)

const (
	maxSource       = 64 << 10
	maxInstructions = 100_000
	// notWord is any character that cannot be part of a word, in any script.
	notWord = `[^\pL\pM\p{Nd}\p{Nl}\p{Pc}]`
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
	// spansLines says that matching must see the whole text rather than each line.
	spansLines bool
	// keepsCR says that the pattern asks for a carriage return, so a CRLF is not taken for one ending.
	keepsCR bool
	groups  []string // by number, their names

	clauses []Clause
	finder  *literal.Finder // nil if no literal is required
	prefix  *literal.Finder // see dfa
	prog    *syntax.Prog
	// In both, group 1 is the match. first is for the start of a text. later is for the rest of one,
	// from the character before the place to search from, which it consumes.
	first, later *regexp.Regexp
}

// Compile checks a Spec. Its errors say what to write instead.
func Compile(spec Spec) (*Pattern, error) {
	source, tree, err := parse(spec)
	if err != nil {
		return nil, err
	}
	if !spec.Multiline && contains(tree, func(re *syntax.Regexp) bool { return spells(re, '\n') }) {
		return nil, fault.New(fault.InvalidArgument, "the pattern holds a line break, but lines are matched one at a time. Set multiline, or write $ for the end of a line.")
	}
	p := &Pattern{
		spec:       spec,
		spansLines: spec.Multiline && contains(tree, seesPastLine),
		keepsCR:    asksForCR(tree),
		groups:     tree.CapNames(),
		clauses:    analyse(tree).all(),
	}
	p.finder = finderFor(p.clauses)
	first, later := source, "(?s:.)"
	if spec.Word {
		first += `(?:` + notWord + `|\z)`
		first, later = `(?:\A|`+notWord+`)`+first, notWord+first
	} else {
		later += first
	}
	if tree, err = syntax.Parse(first, syntax.Perl); err == nil {
		p.prog, err = syntax.Compile(tree.Simplify())
	}
	if err == nil && len(p.prog.Inst) > maxInstructions {
		err = &syntax.Error{Code: syntax.ErrLarge}
	}
	if err == nil {
		p.first, err = regexp.Compile(first)
	}
	if err == nil {
		p.later, err = regexp.Compile(later)
	}
	if err != nil {
		return nil, explain(err)
	}
	if prefix, _ := p.prog.Prefix(); p.spansLines && len(prefix) > 1 {
		p.prefix = literal.NewFinder([]literal.Needle{{Text: prefix}})
	}
	return p, nil
}

// SpansLines reports whether a Matcher needs a whole file at once.
func (p *Pattern) SpansLines() bool { return p.spansLines }

// Clauses returns what every match holds, in a text that has neither character of FoldsToASCII.
// A line break in a needle may be a CRLF in the text.
func (p *Pattern) Clauses() []Clause { return p.clauses }

// parse returns the expression as one group that carries its flags, and the tree of what is inside it.
func parse(spec Spec) (group string, tree *syntax.Regexp, err error) {
	switch {
	case spec.Text == "":
		return "", nil, fault.New(fault.InvalidArgument, "the pattern is empty. Give the text to look for, or ^ to match every line.")
	case len(spec.Text) > maxSource:
		return "", nil, fault.New(fault.TooLarge, "the pattern is over %s. Search for a part of it.", text.Size(maxSource))
	}
	source, flags, inline := spec.Text, syntax.Perl, ""
	if spec.Literal {
		source = regexp.QuoteMeta(source)
	}
	if spec.IgnoreCase {
		flags, inline = flags|syntax.FoldCase, "(?i)"
	}
	if spec.Multiline {
		flags, inline = flags&^syntax.OneLine, inline+"(?m)"
	}
	if tree, err = syntax.Parse(source, flags); err != nil {
		return "", nil, explain(err)
	}
	// An \E is only valid after an open \Q, which would swallow the group's parenthesis.
	if strings.Contains(source, `\Q`) {
		if _, err := syntax.Parse(source+`\E`, flags); err == nil {
			source += `\E`
		}
	}
	return "(" + inline + source + ")", tree, nil
}

func contains(re *syntax.Regexp, test func(*syntax.Regexp) bool) bool {
	return test(re) || slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return contains(sub, test) })
}

func spells(re *syntax.Regexp, r rune) bool {
	return re.Op == syntax.OpLiteral && slices.Contains(re.Rune, r)
}

func seesPastLine(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpAnyChar, syntax.OpBeginText, syntax.OpEndText:
		return true
	case syntax.OpCharClass:
		for i := 0; i < len(re.Rune); i += 2 {
			if re.Rune[i] <= '\n' && '\n' <= re.Rune[i+1] {
				return true
			}
		}
	}
	return spells(re, '\n')
}

// asksForCR is false for \r?\n, which is written to match either ending.
func asksForCR(re *syntax.Regexp) bool {
	optional := re.Op == syntax.OpQuest || re.Op == syntax.OpStar || re.Op == syntax.OpRepeat && re.Min == 0
	return !optional && (spells(re, '\r') || slices.ContainsFunc(re.Sub, asksForCR))
}

func explain(err error) error {
	problem, ok := errors.AsType[*syntax.Error](err)
	if !ok {
		return fault.Wrap(err, fault.InvalidArgument, "the pattern is not valid: %v.", err)
	}
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(problem.Expr, prefix) })
	}
	escape := problem.Code == syntax.ErrInvalidEscape
	group := problem.Code == syntax.ErrInvalidPerlOp || problem.Code == syntax.ErrInvalidNamedCapture
	var advice string
	switch {
	case problem.Code == syntax.ErrLarge, problem.Code == syntax.ErrNestingDepth:
		return fault.Wrap(err, fault.TooLarge, "the pattern is too complex. Use smaller repeat counts, or split it into several searches.")
	case group && starts("(?=", "(?!", "(?<=", "(?<!"), escape && starts(`\K`):
		advice = `RE2 has no lookahead or lookbehind. Match the surrounding text too, as in foo(bar) for foo(?=bar) or foo(?:[^b]|$) for foo(?!b), and put it back with ${1} when replacing; or use \b or word.`
	case escape && strings.IndexAny(problem.Expr, "123456789kg") == 1, group && problem.Expr == "(?P":
		advice = `RE2 has no backreferences. Repeat the group's pattern, or spell out the cases, as in "[^"]*"|'[^']*'.`
	case group && starts("(?>"), problem.Code == syntax.ErrInvalidRepeatOp && strings.HasSuffix(problem.Expr, "+"):
		advice = `RE2 has no atomic groups or possessive repeats. Write (?:...) and a plain * or +; for a plus sign write \+, or set literal.`
	case escape && starts(`\u`, `\U`):
		advice = `Write a code point as \x{00e9}.`
	case escape && starts(`\Z`):
		advice = `Write $ for the end of a line, or \z with multiline for the end of the file.`
	case escape && starts(`\h`):
		advice = `Write [ \t] for a space or a tab.`
	case problem.Code == syntax.ErrInvalidRepeatSize:
		advice = "A repeat count is at most 1000, nested ones multiplied."
	default:
		advice = `It is read as an RE2 expression: put a \ before any of ()[]{}.*+?|^$\ that stands for itself, or set literal.`
	}
	return fault.Wrap(err, fault.InvalidArgument, "the pattern is not valid (%s: %s). %s", problem.Code, text.QuoteName(text.Clip(problem.Expr, 80)), advice)
}
