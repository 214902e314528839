package symbols

import (
	"sort"
	"strings"
)

// markDoubts sets InDoubt for siblings that lie in room, and for all that is in them.
//
// A symbol is in doubt if an error lies anywhere between its two neighbours. An error before it may be a piece
// of it that the parser did not know, such as a macro; one after it may be the rest of its body.
func (b *builder) markDoubts(siblings []*Symbol, room Span, broken []Span) {
	for i, s := range siblings {
		around := room
		if i > 0 {
			around.Start = min(siblings[i-1].Whole.End, s.Whole.Start)
		}
		if i+1 < len(siblings) {
			around.End = max(siblings[i+1].Whole.Start-1, s.Whole.End)
		}
		s.InDoubt = touches(broken, around) || b.closesOutOfLine(s)
		b.markDoubts(s.Children, s.Bare, broken)
	}
}

// closesOutOfLine reports whether a symbol ends with a brace that is not under its first line. In a file with
// errors, that is the sign of a lost opening brace, which the parser notices only much further down:
//
//	void heat() {
//	    if (cold)
//	        light();
//	    }            <- heat seems to end here
//	    wait();
//	}
func (b *builder) closesOutOfLine(s *Symbol) bool {
	if s.Kind == Key || s.Kind == Section {
		return false
	}
	last := b.lineStarts[b.lineOf(s.Bare.End-1)-1]
	if last <= s.Bare.Start {
		return false
	}
	closer := b.source[b.afterBlanks(last):s.Bare.End]
	isCloser := strings.HasPrefix(closer, "}") || closer == "end"
	return isCloser && b.indentOf(last) != b.indentOf(s.Bare.Start)
}

// merged returns the bytes that errors cover, as spans in order that do not overlap.
func merged(errors []SyntaxError) []Span {
	var spans []Span
	for _, e := range errors {
		if last := len(spans) - 1; last >= 0 && e.Start <= spans[last].End {
			spans[last].End = max(spans[last].End, e.End)
		} else {
			spans = append(spans, e.Span)
		}
	}
	return spans
}

// touches reports whether one of the merged spans overlaps or abuts span.
func touches(spans []Span, span Span) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End >= span.Start })
	return i < len(spans) && spans[i].Start <= span.End
}
