package indent

import (
	"slices"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/chars"
)

// LeftBehind looks at a text that is written as it was sent into an indented line of code, after lead. Its first
// line gets that line's depth, and the others do not. If the next one seems to have counted on it, that
// line's code is returned.
//
//	lead     text              left behind
//	"    "   a()⏎b()           b(), at the margin
//	"    "   if x:⏎    b()     b(), no deeper than its head
//	"    "   a()⏎}             nothing: it closes a block of the file
//	"    "   a()⏎⏎def g():     nothing: in Python, that is how the next function starts
func LeftBehind(lead, sent string, language *lang.Language) (code string, found bool) {
	if chars.Indent(lead) == "" || language.Layout == lang.Prose || language.Is(lang.Unknown) {
		return "", false
	}
	lines := outline(lead+sent, language)
	first, later := lines[0], lines[1:]
	at := slices.IndexFunc(later, func(l line) bool { return l.isCode() && !isApart(l.code, language) })
	if at < 0 {
		return "", false
	}
	next := later[at]
	step := depth(next.indent) - depth(first.indent)
	closers, _ := lang.NewLexer(first.code, language).Unmatched(0, len(first.code))
	endsWrappedStatement := closers != "" && !chars.IsCloser(chars.First(first.code))
	switch {
	case endsWrappedStatement: // as "b)" does, whose depth is not the statement's
		return "", false
	case chars.IsCloser(chars.First(next.code)), dividesBlock(next.code, language):
		return next.code, next.closes && step < 0
	case next.continues: // the first line may be a continuation itself
		return next.code, step < 0
	case next.open != nil, opensBody(first.code, first.code, language):
		// The items of a YAML list may stand at the depth of their key.
		return next.code, step < 0 || step == 0 && listMarker(next.code) == 0
	}
	mayStartDeclaration := language.Blocks != lang.Braces && slices.ContainsFunc(later[:at], func(l line) bool { return l.blank })
	return next.code, next.indent == "" && !mayStartDeclaration
}
