package pattern

import (
	"errors"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// explain turns a parser's error into one that says what to write instead.
func explain(err error) error {
	problem, ok := errors.AsType[*syntax.Error](err)
	if !ok {
		return fault.Wrap(err, fault.InvalidArgument, "the pattern is not valid: %v.", err)
	}
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(problem.Expr, prefix) })
	}
	invalid := func(advice string) *fault.Refusal {
		return fault.Wrap(err, fault.InvalidArgument, "the pattern is not valid (%s: %s).%s", problem.Code, text.QuoteName(text.Clip(problem.Expr, 80)), advice)
	}
	escape := problem.Code == syntax.ErrInvalidEscape
	group := problem.Code == syntax.ErrInvalidPerlOp || problem.Code == syntax.ErrInvalidNamedCapture
	switch {
	case problem.Code == syntax.ErrLarge, problem.Code == syntax.ErrNestingDepth:
		return fault.Wrap(err, fault.TooLarge, "the pattern is too complex.").Try("use smaller repeat counts").Try("split it into several searches")
	case group && starts("(?=", "(?!", "(?<=", "(?<!"), escape && starts(`\K`):
		return invalid(" RE2 has no lookahead or lookbehind.").
			Try("match the surrounding text too, as in foo(bar) for foo(?=bar) or foo(?:[^b]|$) for foo(?!b), and put it back with ${1} when replacing").
			Try(`use \b`).Try("set %s", wording.Word)
	case escape && strings.IndexAny(problem.Expr, "123456789kg") == 1, group && problem.Expr == "(?P":
		return invalid(" RE2 has no backreferences.").Try("repeat the group's pattern").Try(`spell out the cases, as in "[^"]*"|'[^']*'`)
	case group && starts("(?>"), problem.Code == syntax.ErrInvalidRepeatOp && strings.HasSuffix(problem.Expr, "+"):
		return invalid(" RE2 has no atomic groups or possessive repeats.").Try(`write (?:...) and a plain * or +; for a plus sign write \+`).Try("set %s", wording.Literal)
	case escape && starts(`\u`, `\U`):
		return invalid("").Try(`write a code point as \x{00e9}`)
	case escape && starts(`\Z`):
		return invalid("").Try("write $ for the end of a line").Try(`\z with %s for the end of the file`, wording.Multiline)
	case escape && starts(`\h`):
		return invalid("").Try(`write [ \t] for a space or a tab`)
	case problem.Code == syntax.ErrInvalidRepeatSize:
		return invalid(" A repeat count is at most 1000, nested ones multiplied.")
	}
	return invalid("").Try(`it is read as an RE2 expression: put a \ before any of ()[]{}.*+?|^$\ that stands for itself`).Try("set %s", wording.Literal)
}
