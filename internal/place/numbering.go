package place

import (
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// currentLine returns the number that a line of the original text has now. 0, which is no line, stays 0.
func (s *sequence) currentLine(line int) int {
	if line == 0 || len(s.Edits) == 0 {
		return line
	}
	original := text.NewLFView(s.file.Text)
	offset := original.SourceOffset(lineOffset(original.Text, line))
	return numberAt(s.Text, offsetAfter(s.Edits, offset))
}

// originalLines returns the lines of the original text from which a span of the current page stems.
func (s *sequence) originalLines(index int, p *page, place span) Lines {
	start := offsetBefore(s.Edits, p.view.SourceOffset(place.start))
	last := offsetBefore(s.Edits, p.view.SourceOffset(max(place.start, place.end-1)))
	return Lines{Index: index, First: numberAt(s.file.Text, start), Last: numberAt(s.file.Text, last)}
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
