package match

import (
	"context"
	"sort"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// Query names a text to find.
type Query struct {
	Text string
	// Line chooses among several places, as an edit's does. It counts from 1 in content; 0 is none.
	Line      int
	Tolerance Tolerance
	// After is the offset in content at or after which the text must start.
	After int
	// Term and LineTerm are what messages call Text and Line. By default they are OldText and Line.
	Term, LineTerm wording.Term
}

// Found is where a text stands.
type Found struct {
	// Start and End are its bytes in content. After a loose match they take in the indentation of the
	// first line only if the text was sent with some, and the last line's ending only if it was sent with one.
	Start, End int
	// Tier is the loosest tier used: one of Tiers.
	Tier  string
	Notes []wording.Phrase
}

// Find returns the one place of a text, by the rules by which Apply places an edit's old text.
func Find(ctx context.Context, content string, q Query, opts Options) (Found, *fault.Error) {
	doc := newDocument(content, opts)
	if q.Term != nil {
		doc.terms.old = q.Term.String()
	}
	old := text.ToLF(withoutBOM(q.Text))
	from := sort.Search(len(doc.text()), func(i int) bool { return doc.view.SourceOffset(i) >= q.After })
	edit := Edit{Old: old, New: old, Line: q.Line, Tolerance: q.Tolerance}
	var p placement
	var refused *refusal
	var hits []int
	if old == "" {
		return Found{}, fault.New(fault.InvalidArgument, "%s is empty, which names no place in %s.", doc.terms.old, doc.name())
	}
	for _, at := range occurrences(doc.text()[from:], old) {
		hits = append(hits, from+at)
	}
	if len(hits) > 0 {
		p, refused = placeCopies(doc, edit, hits, nil, false)
	} else if s := newSearch(ctx, doc, edit); q.Tolerance == Exact {
		refused = s.noMatch()
	} else {
		s.within.start = s.file.lineAt(from)
		found := false
		if p, refused, found = s.placeByFormatting(); !found {
			refused = s.noMatch()
		} else if refused == nil && indentOf(old) == "" {
			p.spans[0].start = s.file.trimmed(p.spans[0]).start
		}
		if refused == nil && strings.HasSuffix(old, "\n") {
			p.spans[0].end = min(len(doc.text()), p.spans[0].end+1)
		}
	}
	if refused != nil {
		return Found{}, fault.New(refused.code, "%s", refused.settled(0).summary)
	}
	at := doc.lift(p).spans[0]
	found := Found{Start: at.start, End: at.end, Tier: Tiers()[p.tier]}
	for _, note := range p.notes {
		found.Notes = append(found.Notes, wording.Plain(note))
	}
	return found, nil
}
