package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/symbols"
	"github.com/filewright/filewright/internal/text"
)

// Some languages have no exact parser here, only a tree-sitter grammar and the lexer's brackets. Both can
// be wrong about sound code: a grammar lags behind its language, and neither expands macros. So what they
// find is only ever a warning, and only of what the change added. A build without cgo has just the brackets.

// looselyChecked are those languages. Python is one of them only where it is not installed.
var looselyChecked = []lang.Name{lang.Rust, lang.Java, lang.C, lang.CPP, lang.CSharp, lang.Kotlin, lang.Ruby, lang.PHP, lang.Python}

// Coverage lists the languages whose syntax this build checks, by how well it does.
type Coverage struct {
	// Parsed have an exact parser. ByGrammar and ByBrackets get only warnings.
	Parsed, ByGrammar, ByBrackets []lang.Name
}

// Coverage says how each language is checked, with the programs that are installed now.
func (c *Checker) Coverage() (coverage Coverage) {
	for _, name := range lang.Names() {
		_, parsed := c.methodIn(lang.Named(name), Change{})
		switch {
		case parsed:
			coverage.Parsed = append(coverage.Parsed, name)
		case !slices.Contains(looselyChecked, name):
		case symbols.HasGrammar(name):
			coverage.ByGrammar = append(coverage.ByGrammar, name)
		default:
			coverage.ByBrackets = append(coverage.ByBrackets, name)
		}
	}
	return coverage
}

// comparison is the two texts of a change in a loosely checked language.
type comparison struct {
	path          string
	language      *lang.Language
	before, after string
}

// likelyAdded reports the first error that a change seems to have added.
func likelyAdded(ctx context.Context, language *lang.Language, change Change) (Report, error) {
	if max(len(change.Before), len(change.After)) > symbols.MaxSize {
		return Report{}, fmt.Errorf("the file is larger than %s", text.Size(symbols.MaxSize))
	}
	c := comparison{change.Path, language, parseable(change.Before), parseable(change.After)}
	find := c.byBrackets
	if symbols.HasGrammar(language.Name) {
		find = c.byGrammar
	}
	found, err := find(ctx)
	if found == nil {
		return Report{}, err
	}
	// "<?php" is the mark of a template in any language but PHP.
	if !language.Is(lang.PHP) && (method{isCode: true}).isTemplate(c.after, found.offset) {
		return Report{}, nil
	}
	return Report{Problems: []Problem{describe(c.after, *found)}, Uncertain: true}, nil
}

// byBrackets finds a bracket without a partner, if each had one before. If not, the change may be a
// repair, or the lexer may misread this file.
func (c comparison) byBrackets(context.Context) (*flaw, error) {
	if unpairedBracket(c.after, c.language, nil) == nil || unpairedBracket(c.before, c.language, nil) != nil {
		return nil, nil
	}
	return unpairedBracket(c.after, c.language, c.changedLines()), nil
}

func (c comparison) byGrammar(ctx context.Context) (*flaw, error) {
	now, err := c.errorsIn(ctx, c.after)
	if len(now) == 0 {
		return nil, err
	}
	// The grammar notices a lost brace far from where it was lost, and cannot name it.
	if found, _ := c.byBrackets(ctx); found != nil {
		return found, nil
	}
	if readable := withoutGaps(c.after, c.language); readable != c.after {
		now, err = c.errorsIn(ctx, readable)
		if len(now) == 0 {
			return nil, err
		}
	}
	old, err := c.errorsIn(ctx, withoutGaps(c.before, c.language))
	if err != nil {
		return nil, err
	}
	changed := c.changedLines()
	for _, e := range now {
		if c.isAdded(e, changed, old, now) {
			return c.flawOf(e, changed), nil
		}
	}
	return nil, nil
}

func (c comparison) errorsIn(ctx context.Context, src string) ([]symbols.SyntaxError, error) {
	outline, err := symbols.Parse(ctx, c.path, src)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil: // its size is within the limit
		return nil, errTooDeep
	}
	return outline.Errors, nil
}

// isAdded reports whether an error of the new text is likely to be real, and the change's doing.
func (c comparison) isAdded(e symbols.SyntaxError, changed spans, old, now []symbols.SyntaxError) bool {
	isOnChange := changed.touch(e.Start, e.End)
	// Many sound C files have errors, from macros such as "API(int) f(void)" and "foreach (a, b) {".
	// What they seldom have is a statement that lacks its semicolon at the end of its line.
	if c.language.Is(lang.C, lang.CPP) {
		return e.Missing == ";" && isOnChange && len(now) > len(old) && endsPlainStatement(c.after, e.Start)
	}
	if len(old) == 0 {
		return true
	}
	// Where the grammar has a gap, an edit may move the place at which the parser recovers, or use the
	// same construct once more.
	isLikeAnOldOne := slices.ContainsFunc(old, func(o symbols.SyntaxError) bool { return wordsOf(c.before, o) == wordsOf(c.after, e) })
	isWithinALine := !strings.Contains(c.after[e.Start:e.End], text.LF)
	return isOnChange && isWithinALine && len(now) > len(old) && !isLikeAnOldOne
}

// wordsOf returns the text that the parser could not read, or the token that it missed.
func wordsOf(src string, e symbols.SyntaxError) string { return src[e.Start:e.End] + e.Missing }

// endsPlainStatement reports whether offset is at the end of a line that no macro explains: "n = f(a)",
// "return n" or "free(p)", but not "FOREACH(a, b)" or "Q_OBJECT".
func endsPlainStatement(src string, offset int) bool {
	start, line := lineAround(src, offset)
	column := min(offset-start, len(line))
	code, rest := strings.TrimSpace(line[:column]), strings.TrimSpace(line[column:])
	endsLine := rest == "" || strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*")
	// A macro may head a block, or an expression may go on under "#if".
	next := strings.TrimSpace(src[start+len(line):])
	if !endsLine || strings.HasPrefix(next, "{") || strings.HasPrefix(next, "#") {
		return false
	}
	callee, _, _ := strings.Cut(code, "(")
	mayBeMacro := callee == strings.ToUpper(callee) || strings.Contains(strings.ToLower(callee), "each")
	mayBeDeclaration := strings.Contains(callee, " ") || indentAt(src, offset) == 0
	isCall := strings.HasSuffix(code, ")") && !mayBeMacro && !mayBeDeclaration
	return isCall || strings.Contains(code, " = ") || strings.HasPrefix(code, "return")
}

func (c comparison) flawOf(e symbols.SyntaxError, changed spans) *flaw {
	if e.Missing != "" {
		return &flaw{e.Start, fmt.Sprintf("%q seems to be missing", e.Missing)}
	}
	// An error can cover a whole class. The change is then the better place to look.
	offset := e.Start
	if i := slices.IndexFunc(changed, func(s span) bool { return e.Start < s.start && s.start < e.End }); i >= 0 {
		offset = changed[i].start
	}
	return &flaw{offset, "the code here does not seem to parse"}
}

// span is the bytes [start, end).
type span struct{ start, end int }

type spans []span

// touch reports whether one of the spans overlaps or abuts [start, end).
func (all spans) touch(start, end int) bool {
	return slices.ContainsFunc(all, func(s span) bool { return s.start <= end && start <= s.end })
}

// changedLines returns the lines of the new text that differ. Where lines went, the span is empty.
func (c comparison) changedLines() (changed spans) {
	growth := 0
	for _, e := range text.LineEdits(c.before, text.Diff(c.before, c.after)) {
		changed = append(changed, span{e.Start + growth, e.Start + growth + len(e.New)})
		growth += len(e.New) - (e.End - e.Start)
	}
	return changed
}
