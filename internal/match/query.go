package match

import (
	"cmp"
	"context"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match/locate"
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

	located locate.Found
}

// Find returns the one place of a text, by the rules by which Apply places an edit's old text.
func Find(ctx context.Context, content string, q Query, opts Options) (Found, *fault.Refusal) {
	terms := termsOf(cmp.Or[wording.Term](q.Term, wording.OldText), cmp.Or[wording.Term](q.LineTerm, wording.Line), nil)
	found, refused := locate.Find(ctx, opts.document(content, terms), locate.Request{Old: q.Text, Line: q.Line, Tolerance: q.Tolerance}, q.After)
	var r report
	r.add(0, "", found.Placement, refused)
	if refused != nil {
		return Found{}, r.failed(ctx)[0].Err
	}
	return Found{Start: found.Spans[0].Start, End: found.Spans[0].End, Tier: found.Slip.Tier(), Notes: r.notes, located: found}, nil
}

// Reread returns the found text and a new text that was sent with it as they were meant: without
// copied line numbers or extra escapes, if the found text had those.
func (f Found) Reread(newText string) (old, replacement string, _ *fault.Refusal) {
	old, replacement, refused := f.located.Reread(newText)
	if refused != nil {
		return "", "", refused.Full()
	}
	return old, replacement, nil
}

// Locate reports the first line at which content holds the edit's old text, exactly or but for formatting.
func Locate(content string, edit Edit, name string) (line int, found bool) {
	doc := Options{Name: name}.document(content, termsOf(wording.OldText, nil, nil))
	return locate.FirstLine(context.Background(), doc, edit.Old)
}
