package place

import (
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/symbols"
	"github.com/filewright/filewright/internal/wording"
)

// spot is a place that has been found on a page.
type spot struct {
	span
	// symbol is set if the place is a declaration. The span is then its whole.
	symbol *symbols.Symbol
	// tier and notes tell how loosely its texts matched.
	tier  string
	notes []wording.Phrase
	// first is the match of its first text, if it was found by one.
	first match.Found
}

// locate finds the one place of a target.
func (p *page) locate(t Target) (spot, *fault.Refusal) {
	if t.Symbol != "" {
		return p.locateSymbol(t.Symbol, t.Line, true)
	}
	first, refusal := p.locateText(match.Query{Text: t.Text, Line: t.Line, Tolerance: t.Tolerance})
	if refusal != nil || t.Through == "" {
		return first, refusal
	}
	query := match.Query{Text: t.Through, Line: t.ThroughLine, Tolerance: t.Tolerance, After: first.end, Term: wording.Through, LineTerm: wording.ThroughLine}
	last, refusal := p.locateText(query)
	if refusal != nil {
		return spot{}, p.explainEnd(refusal, query, first)
	}
	return spot{span: span{first.start, last.end}, tier: match.Looser(first.tier, last.tier), notes: append(first.notes, last.notes...), first: first.first}, nil
}

func (p *page) locateText(query match.Query) (spot, *fault.Refusal) {
	// The first of several ends could take in, or leave out, any amount of text that the caller never saw.
	options := p.options
	options.FirstOfSeveral = options.FirstOfSeveral && query.After == 0
	found, refusal := match.Find(p.ctx, p.text, query, options)
	return spot{span: span{found.Start, found.End}, tier: found.Tier, notes: found.Notes, first: found}, refusal
}

// explainEnd improves the refusal of a span's end that is in the file, but not after its start.
func (p *page) explainEnd(refusal *fault.Refusal, query match.Query, first spot) *fault.Refusal {
	if refusal.Code != fault.NoMatch {
		return refusal
	}
	query.After, query.Line = 0, 0
	_, anywhere := p.locateText(query)
	if anywhere != nil && anywhere.Code != fault.Ambiguous {
		return refusal
	}
	return fault.New(fault.NoMatch, "%s is in %s, but not after %s, which ends on line %d.", wording.Through, p.options.Name, wording.OldText, p.lineNumber(max(first.end-1, 0))).
		Try("send the span's first text as %s and its last as %s, with nothing in both", wording.OldText, wording.Through)
}

// locateSymbol finds a declaration. One that is to be changed must have bounds that are beyond doubt.
func (p *page) locateSymbol(name string, line int, toChange bool) (spot, *fault.Refusal) {
	outline, err := symbols.Parse(p.ctx, p.options.Name, p.text)
	if err != nil {
		return spot{}, fault.From(err)
	}
	symbol, err := outline.Find(name, line)
	if err == nil && (toChange || symbol.InDoubt) {
		err = outline.CheckEditable(symbol)
	}
	if err != nil {
		return spot{}, fault.From(err)
	}
	return spot{span: span{symbol.Whole.Start, symbol.Whole.End}, symbol: symbol, tier: exact()}, nil
}

// linesOf returns a spot's lines, for an action that works on whole lines. A symbol must have them to itself.
func (p *page) linesOf(s spot) (span, *fault.Refusal) {
	if s.symbol != nil && s.symbol.SharesLine {
		return span{}, fault.New(fault.InvalidArgument, "%s shares a line with other code in %s, at lines %d-%d, and this works on whole lines.",
			s.symbol.Name(), p.options.Name, s.symbol.FirstLine, s.symbol.LastLine).Try("name the lines with %s", wording.OldText)
	}
	return p.wholeLines(s.span), nil
}

func exact() string { return match.Tiers()[0] }
