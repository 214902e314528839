package place

import (
	"strings"

	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// replaceSpan puts new text in a span. The text goes in as it was sent, unless the span's first text was
// sent with another indentation than its line has: the new text may then have been written the same way.
func (p *page) replaceSpan(s *spot, edit Edit) []text.Edit {
	replacement := text.ToLF(edit.New)
	start := p.lineStart(s.start)
	actual, sent := indentation(p.lineAt(s.start)), indentation(edit.Old)
	startsItsLine := s.start <= start+len(actual) && p.text[s.start] != '\n'
	if !startsItsLine || sent == actual {
		return p.replace(s.span, replacement)
	}
	if replacement == "" {
		if p.lineStart(s.end) == s.end { // or the indentation would be added to the next line's
			s.start = start
		}
		return p.replace(s.span, "")
	}

	f, own := newFragment(replacement, p.language), indentation(replacement)
	// Trimming a line only takes indentation away. More of it, or spaces for tabs, that all lines have is no slip of the first.
	allAreOff := !strings.HasPrefix(actual, sent) && f.standsOn(sent)
	switch {
	case own == actual, sent == "" && own != "":
		// It brings the indentation that it is to have.
	case own == sent && !allAreOff && f.laterLinesStandAt(actual, p.shallowest(p.wholeLines(s.span))):
		replacement = actual + strings.TrimPrefix(replacement, own)
	default:
		replacement = f.rebased(sent, actual, p.inOwnKind(f, sent, start))
		s.notes = append(s.notes, wording.Say("%s was indented to the depth of line %d.", wording.NewText, p.lineNumber(start)))
	}
	s.start = start
	return p.replace(s.span, replacement)
}
