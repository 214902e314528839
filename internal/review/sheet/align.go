package sheet

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// Range is the lines [From, To), counted from 1.
type Range struct {
	From int `json:"from"`
	To   int `json:"to"`
}

func (r Range) size() int { return r.To - r.From }

// pair is a removed line and the added one that stands beside it. A number is 0 where there is none.
type pair struct{ old, new int }

const (
	// alike is the share of its words that a line must keep to count as edited, and not as replaced.
	alike = 0.5
	// One run may compare largestAlignment pairs of lines, and one file alignmentBudget. Past that,
	// lines are paired in their order.
	largestAlignment = 10_000
	alignmentBudget  = 200_000
	// comparedBytes is how much of a line decides what it is like.
	comparedBytes = 400
)

// aligner pairs the removed lines of a run with the added ones that they became. If a comment is put
// above a line that also changes, that line then stands beside its old self and not beside the comment.
type aligner struct {
	before, after []string
	budget        int
}

func (a *aligner) align(removed, added Range) []pair {
	cost := removed.size() * added.size()
	if cost <= 1 || cost > min(largestAlignment, a.budget) {
		return inOrder(nil, removed, added)
	}
	a.budget -= cost
	var pairs []pair
	for _, match := range a.bestMatches(removed, added) {
		pairs = append(inOrder(pairs, Range{removed.From, match.old}, Range{added.From, match.new}), match)
		removed.From, added.From = match.old+1, match.new+1
	}
	return inOrder(pairs, removed, added)
}

// inOrder pairs the first line with the first, and so on.
func inOrder(pairs []pair, removed, added Range) []pair {
	for i := range max(removed.size(), added.size()) {
		var p pair
		if i < removed.size() {
			p.old = removed.From + i
		}
		if i < added.size() {
			p.new = added.From + i
		}
		pairs = append(pairs, p)
	}
	return pairs
}

// bestMatches returns the pairs of like lines, in order on both sides, whose likeness has the greatest sum.
func (a *aligner) bestMatches(removed, added Range) []pair {
	oldBags, newBags := bagsOf(a.before, removed), bagsOf(a.after, added)
	// best[i][j] is the greatest sum for the removed lines from i on and the added ones from j on.
	best := make([][]float64, len(oldBags)+1)
	for i := range best {
		best[i] = make([]float64, len(newBags)+1)
	}
	for i, oldBag := range slices.Backward(oldBags) {
		for j, newBag := range slices.Backward(newBags) {
			best[i][j] = max(best[i+1][j], best[i][j+1])
			if score := oldBag.likeness(newBag); score >= alike {
				best[i][j] = max(best[i][j], score+best[i+1][j+1])
			}
		}
	}
	var matches []pair
	for i, j := 0, 0; i < len(oldBags) && j < len(newBags); {
		score := oldBags[i].likeness(newBags[j])
		switch {
		case score >= alike && best[i][j] == score+best[i+1][j+1]:
			matches = append(matches, pair{removed.From + i, added.From + j})
			i, j = i+1, j+1
		case best[i][j] == best[i+1][j]:
			i++
		default:
			j++
		}
	}
	return matches
}

// bag is the words of a line, sorted and without its blanks.
type bag []string

func bagOf(line string) bag {
	words := slices.DeleteFunc(text.SplitWords(text.Clip(line, comparedBytes)), func(word string) bool { return strings.TrimSpace(word) == "" })
	slices.Sort(words)
	return words
}

func bagsOf(lines []string, r Range) []bag {
	bags := make([]bag, r.size())
	for i := range bags {
		bags[i] = bagOf(lines[r.From+i-1])
	}
	return bags
}

// likeness is the share of their words that two lines have in common, from 0 to 1. "port = 80" and
// "port = 443" have two of three.
func (b bag) likeness(other bag) float64 {
	total, shared := len(b)+len(other), 0
	if total == 0 {
		return alike // two blank lines pair up, but not at the cost of a better pair
	}
	for len(b) > 0 && len(other) > 0 {
		order := strings.Compare(b[0], other[0])
		if order == 0 {
			shared += 2
		}
		if order <= 0 {
			b = b[1:]
		}
		if order >= 0 {
			other = other[1:]
		}
	}
	return float64(shared) / float64(total)
}
