package place

import (
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// numbering relates the lines of a text to those of what edits have made of it.
type numbering struct {
	before, after string
	edits         []text.Edit
}

// sinceStart is the numbering of the sequence's own edits.
func (s *sequence) sinceStart() numbering { return numbering{s.file.Text, s.Text, s.Edits} }

// sinceOriginal is the numbering from the text that the caller saw.
func (s *sequence) sinceOriginal() numbering {
	if s.file.Original == nil {
		return s.sinceStart()
	}
	return numbering{s.file.Original.Text, s.Text, text.Compose(s.earlier, s.Edits, s.Text)}
}

// lineAfter returns the number that a line has after the edits. 0, which is no line, stays 0.
func (n numbering) lineAfter(line int) int {
	if line == 0 || len(n.edits) == 0 {
		return line
	}
	view := text.NewLFView(n.before)
	offset := view.SourceOffset(lineOffset(view.Text, line))
	return numberAt(n.after, offsetAfter(n.edits, offset))
}

// originalLines returns the lines of the original text from which a span of the current page stems.
func (s *sequence) originalLines(index int, p *page, place span) Lines {
	n := s.sinceOriginal()
	start := offsetBefore(n.edits, p.view.SourceOffset(place.start))
	last := offsetBefore(n.edits, p.view.SourceOffset(max(place.start, place.end-1)))
	return Lines{Index: index, First: numberAt(n.before, start), Last: numberAt(n.before, last)}
}

// offsetAfter returns where the byte at an offset stands after edits. For a byte that they replace,
// that is the start of its replacement.
func offsetAfter(edits []text.Edit, offset int) int {
	growth := 0
	for _, e := range edits {
		if e.End > offset {
			return min(offset, e.Start) + growth
		}
		growth += len(e.New) - (e.End - e.Start)
	}
	return offset + growth
}

// offsetBefore is the reverse of offsetAfter.
func offsetBefore(edits []text.Edit, offset int) int {
	growth := 0
	for _, e := range edits {
		if e.Start+growth+len(e.New) > offset {
			return min(offset-growth, e.Start)
		}
		growth += len(e.New) - (e.End - e.Start)
	}
	return offset - growth
}

// lineOffset returns where a line of a text with LF endings starts, or the text's end if it has fewer lines.
func lineOffset(lines string, number int) int {
	offset := 0
	for line := range strings.Lines(lines) {
		if number <= 1 {
			break
		}
		offset += len(line)
		number--
	}
	return offset
}

// numberAt returns the number of the line that holds an offset, whatever the line endings.
func numberAt(source string, offset int) int { return text.CountEndings(source[:offset]).Total() + 1 }
