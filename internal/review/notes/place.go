package notes

import (
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// quoteBytes is how much of a line a Place keeps.
const quoteBytes = 200

// Place is a line, with enough of its text to find it again once the file has changed.
type Place struct {
	// Line counts from 1.
	Line int `json:"line"`
	// Quote is the start of the line without its indentation. Above and Below are those of its neighbours.
	Quote string `json:"quote"`
	Above string `json:"above,omitempty"`
	Below string `json:"below,omitempty"`
}

// Quote returns what a Place keeps of a line.
func Quote(line string) string {
	return strings.ToValidUTF8(text.Clip(strings.TrimSpace(line), quoteBytes), "\ufffd")
}

// PlaceOf returns the place of one of the lines.
func PlaceOf(lines []string, number int) Place {
	return Place{Line: number, Quote: quoteAt(lines, number), Above: quoteAt(lines, number-1), Below: quoteAt(lines, number+1)}
}

func quoteAt(lines []string, number int) string {
	if number < 1 || number > len(lines) {
		return ""
	}
	return Quote(lines[number-1])
}

// Find returns the number that the line has among these lines. Of several with its text, such as "}",
// it takes the one that has most of its neighbours, and of those the nearest.
func (p Place) Find(lines []string) (number int, found bool) {
	if PlaceOf(lines, p.Line) == p && p.Line <= len(lines) {
		return p.Line, true
	}
	mostNeighbours := -1
	for i, line := range lines {
		if Quote(line) != p.Quote {
			continue
		}
		candidate, neighbours := PlaceOf(lines, i+1), 0
		if candidate.Above == p.Above {
			neighbours++
		}
		if candidate.Below == p.Below {
			neighbours++
		}
		isNearer := distance(i+1, p.Line) < distance(number, p.Line)
		if neighbours > mostNeighbours || neighbours == mostNeighbours && isNearer {
			number, mostNeighbours = i+1, neighbours
		}
	}
	return number, number != 0
}

// Settled returns a place that has only a line and a quote as it is among these lines, with its neighbours.
// The quote may also be the middle of that line, as it is shown of a very long one. If the line is not
// there, the place stays as it is.
func (p Place) Settled(lines []string) Place {
	if p.Line <= len(lines) {
		line := lines[p.Line-1]
		if Quote(line) == p.Quote || len(line) > quoteBytes && strings.Contains(line, p.Quote) {
			return PlaceOf(lines, p.Line)
		}
	}
	if number, found := p.Find(lines); found {
		return PlaceOf(lines, number)
	}
	return p
}

func distance(a, b int) int { return max(a-b, b-a) }
