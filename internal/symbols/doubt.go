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
		s.InDoubt = touches(broken, around) || b.defiesLayout(s, siblings[0])
		inside := s.Bare
		if n := len(s.Children); n > 0 && s.Children[n-1].Bare.End == s.Bare.End {
			inside.End = around.End // the last child may have taken the brace that closes s
		}
		b.markDoubts(s.Children, inside, broken)
	}
}

// defiesLayout reports whether the indentation puts a symbol's end elsewhere than the parser did. A parser
// notices a lost brace only much further down, so in a file with errors the layout is the better witness.
func (b *builder) defiesLayout(s, firstSibling *Symbol) bool {
	if s.Kind == Key {
		return false
	}
	if s.SharesLine {
		// `} catch (Error e) {...}` looks like a method once the method around it has ended too early.
		return s.LastLine > s.FirstLine
	}
	margin := b.marginOf(s)
	outOfLine := margin != b.marginOf(firstSibling)
	// Nothing shows which brace closes a namespace whose members are not indented.
	flat := len(s.Children) > 0 && !s.Children[0].SharesLine && b.marginOf(s.Children[0]) <= margin
	return outOfLine || flat || b.goesOnBelow(s, margin) || b.closesElsewhere(s, margin)
}

func (b *builder) marginOf(s *Symbol) int { return len(b.indentOf(s.Bare.Start)) }

// goesOnBelow reports whether the next line looks like a part of the symbol: it is deeper, as after
// `class Kiln` with no "{", or it closes a block at the symbol's depth.
func (b *builder) goesOnBelow(s *Symbol, margin int) bool {
	next := b.afterSpace(s.Whole.End)
	if next == len(b.source) {
		return false
	}
	depth := len(b.indentOf(next))
	return depth > margin || depth == margin && b.source[next] == '}'
}

// closesElsewhere reports whether a symbol's last line closes a block at another depth, or an earlier line
// closes one at the symbol's own:
//
//	void heat() {            void heat() {
//	    if (cold)                if (cold) {
//	        light();                 light();
//	    }  <- last line      }  <- not the last line
//	    wait();              void cool() {
//	}                        }
func (b *builder) closesElsewhere(s *Symbol, margin int) bool {
	offset := s.Bare.Start
	for line := range strings.Lines(b.source[s.Bare.Start:s.Bare.End]) {
		code := strings.TrimLeft(line, blanks)
		depth, isLast := len(line)-len(code), offset+len(line) == s.Bare.End
		offset += len(line)
		if !isCloser(code) {
			continue
		}
		if isLast && depth != margin || !isLast && depth <= margin {
			return true
		}
	}
	return false
}

// isCloser reports whether a line closes a block and opens none: "};" and "end" do, and "} else {" does not.
func isCloser(code string) bool {
	code, _, _ = strings.Cut(code, "/") // a comment
	code = strings.TrimRight(code, ");,"+spaces)
	return code == "}" || code == "end"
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
