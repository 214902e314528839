package place

import (
	"context"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/symbols"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// Move takes the lines of a place somewhere else: below a symbol, below a text, or by default to the end.
type Move struct {
	Target
	AfterSymbol, AfterText string
	// Copy leaves the place as it is.
	Copy bool
}

// Check refuses a move whose fields do not go together.
func (m Move) Check() *fault.Refusal {
	if m.AfterSymbol != "" && m.AfterText != "" {
		return fault.New(fault.InvalidArgument, "%s and %s each say where the text goes. Send one of them.", wording.AfterSymbol, wording.AfterText)
	}
	return m.Target.Check()
}

// cutting is the lines that a move takes.
type cutting struct {
	lines string
	// symbol is set if they are a declaration.
	symbol *symbols.Symbol
	// from is where they stand, and gone is what the move removes: for a symbol also a run of blank lines.
	from, gone span
}

// Within makes a move inside one file.
func (m Move) Within(ctx context.Context, file File) (Result, *fault.Refusal) {
	s, p := newSequence(ctx, file), newPage(ctx, file.Options, file.Text)
	cut, refusal := m.cut(s, p)
	if refusal != nil {
		return Result{}, refusal
	}
	anchor, refusal := m.anchor(s, p, cut)
	if refusal != nil {
		return Result{}, refusal
	}
	if m.Copy {
		s.make(p, p.paste(cut, anchor), s.Tier)
		return s.Result, nil
	}
	if anchorMoves := anchor != nil && cut.from.start <= anchor.start && anchor.end <= cut.from.end; anchorMoves {
		return Result{}, fault.New(fault.InvalidArgument, "the text would go after a part of itself, at line %d. Name a place outside lines %d-%d.",
			p.lineNumber(anchor.start), p.lineNumber(cut.from.start), p.lineNumber(cut.from.end-1))
	}
	// The spacing at the destination is that of the text without the cutting.
	removal := []text.Edit{{Start: cut.gone.start, End: cut.gone.end}}
	s.make(p, removal, s.Tier)
	if anchor != nil {
		anchor.span = span{offsetAfter(removal, anchor.start), offsetAfter(removal, anchor.end)}
	}
	p = newPage(ctx, file.Options, s.Text)
	s.make(p, p.paste(cut, anchor), s.Tier)
	return s.Result, nil
}

// Across makes a move from one file to another, whose text is empty if it is new.
func (m Move) Across(ctx context.Context, from, to File) (source, destination Result, refusal *fault.Refusal) {
	giver, p := newSequence(ctx, from), newPage(ctx, from.Options, from.Text)
	cut, refusal := m.cut(giver, p)
	if refusal != nil {
		return Result{}, Result{}, refusal
	}
	if !m.Copy {
		giver.make(p, []text.Edit{{Start: cut.gone.start, End: cut.gone.end}}, giver.Tier)
	}
	taker, q := newSequence(ctx, to), newPage(ctx, to.Options, to.Text)
	anchor, refusal := m.anchor(taker, q, cut)
	if refusal != nil {
		return Result{}, Result{}, refusal
	}
	if to.Text == "" {
		q.language = p.language // a new file's name need not tell where its strings are
	}
	edits := q.paste(cut, anchor)
	if !strings.ContainsAny(to.Text, text.CRLF) { // it has no line endings of its own
		edits[0].New = text.WithEnding(edits[0].New, text.EndingAt(from.Text, p.view.SourceOffset(cut.from.start)))
	}
	taker.make(q, edits, taker.Tier)
	return giver.Result, taker.Result, nil
}

// cut finds the lines that are to move, and tells s how.
func (m Move) cut(s *sequence, p *page) (cutting, *fault.Refusal) {
	found, refusal := p.locate(m.Target)
	if refusal != nil {
		return cutting{}, refusal
	}
	lines, refusal := p.linesOf(found)
	if refusal != nil {
		return cutting{}, refusal
	}
	if inGroup(found.symbol) {
		return cutting{}, fault.New(fault.InvalidArgument, "%s stands in a group at lines %d-%d of %s, and would lack its keyword elsewhere.",
			found.symbol.Name(), found.symbol.Parent.FirstLine, found.symbol.Parent.LastLine, p.options.Name).Try("move its lines by %s", wording.OldText)
	}
	s.Tier, s.Notes = found.tier, found.notes
	if m.unquoted() {
		s.Unquoted = []Lines{s.originalLines(0, p, lines)}
	}
	cut := cutting{lines: p.at(lines), symbol: found.symbol, from: lines, gone: lines}
	if cut.symbol != nil {
		cut.gone = p.withOneBlankRun(lines)
	}
	return cut, nil
}

// anchor finds the whole lines below which the text goes, and tells s how. It is nil for the end of the file.
func (m Move) anchor(s *sequence, p *page, cut cutting) (*spot, *fault.Refusal) {
	var found spot
	var refusal *fault.Refusal
	switch {
	case m.AfterSymbol != "":
		found, refusal = p.locateSymbol(m.AfterSymbol, 0, false)
	case m.AfterText != "":
		found, refusal = p.locateText(match.Query{Text: m.AfterText, Term: wording.AfterText, LineTerm: noLine})
	default:
		return nil, nil
	}
	if refusal != nil {
		return nil, withoutLineAdvice(refusal, m)
	}
	if inGroup(found.symbol) && m.Symbol != "" { // a whole declaration cannot join the group, so it follows it
		found.symbol = found.symbol.Parent
		found.span = span{found.symbol.Whole.Start, found.symbol.Whole.End}
	}
	s.Tier, s.Notes = match.Looser(s.Tier, found.tier), append(s.Notes, found.notes...)
	found.span, refusal = p.linesOf(found)
	if refusal == nil && found.symbol == nil && cut.symbol != nil {
		if ended := p.endedBy(found.span, cut.symbol); ended != nil {
			found.symbol, found.span = ended, p.wholeLines(span{ended.Whole.Start, ended.Whole.End})
		}
	}
	return &found, refusal
}

// endedBy returns the symbol after which a moved one goes, if some lines are the last of a function's body.
// In Python nothing closes a function, so a method that followed "return x" at its depth would become local.
// Of the function and the symbols that end with it, that is the one at the depth of the moved one, or nearest to it.
// It is nil for a moved symbol that is local already.
func (p *page) endedBy(lines span, moved *symbols.Symbol) *symbols.Symbol {
	outline, err := symbols.Parse(p.ctx, p.options.Name, p.text)
	if isLocal := moved.Parent != nil && moved.Parent.Kind == symbols.Function; isLocal || err != nil {
		return nil
	}
	first, last := p.lineNumber(lines.start), p.lineNumber(lines.end-1)
	var ended *symbols.Symbol
	for s := outline.Enclosing(last); s != nil && s.LastLine == last && !s.InDoubt; s = s.Parent {
		endsBody := s.Kind == symbols.Function && s.FirstLine < first
		if ended == nil && endsBody || ended != nil && s.Depth >= moved.Depth {
			ended = s
		}
	}
	return ended
}

// inGroup reports whether a symbol is one of those in Go's "const (...)" and the like. s may be nil.
func inGroup(s *symbols.Symbol) bool {
	return s != nil && s.Parent != nil && s.Parent.Kind == symbols.Group
}

// noLine is an argument that no caller has: the destination of a move cannot be chosen by its line.
const noLine wording.Argument = "afterLine"

// withoutLineAdvice replaces the remedies of an ambiguous destination, since line is the source's.
func withoutLineAdvice(refusal *fault.Refusal, m Move) *fault.Refusal {
	if refusal.Code != fault.Ambiguous {
		return refusal
	}
	mended := *refusal
	mended.Remedies = nil
	if m.AfterSymbol != "" {
		return mended.Try("send a longer name as %s", wording.AfterSymbol).Try("send the symbol's last lines as %s", wording.AfterText)
	}
	return mended.Try("add the lines above it to %s", wording.AfterText)
}

// paste returns the one edit that puts a cutting below an anchor, or at the end if there is none.
func (p *page) paste(cut cutting, anchor *spot) []text.Edit {
	at, depth, beside := len(p.text), "", span{}
	switch {
	case anchor == nil:
	case anchor.symbol != nil:
		at, depth, beside = anchor.end, indentation(p.at(anchor.span)), anchor.span
	default:
		at, depth = anchor.end, p.depthBelow(anchor.span)
	}
	if cut.symbol == nil {
		return []text.Edit{p.insertLines(at, cut.lines)}
	}
	return []text.Edit{p.spacedInsert(at, p.moveToDepth(cut.lines, depth, at), beside)}
}

// depthBelow returns the depth of a declaration that follows some lines. Below the head of a block,
// such as "class Kiln:", it is the first member. Otherwise it is a sibling of the shallowest of them.
func (p *page) depthBelow(lines span) string {
	last, next := p.lineAt(max(lines.end-1, lines.start)), p.below(lines.end).beyond
	if len(indentation(next)) > len(indentation(last)) {
		return indentation(next)
	}
	if opener := lastCode(p.lexer, lines.end-len(last), last); opener == '{' { // an empty block
		return indentation(last) + p.unit(lines.start)
	}
	return p.shallowest(lines)
}
