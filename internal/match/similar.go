package match

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// The guards of a match by similarity.
const (
	// similarMiddle is the least Levenshtein similarity of the lines between the anchors.
	similarMiddle = 0.65
	// similarMargin is how far the best place must lead the next.
	similarMargin = 0.1
	// similarSlack is the most lines by which a place may be longer or shorter, and that only up to a third.
	similarSlack = 20
	// similarWork bounds the lines compared in one search.
	similarWork = 200_000
)

// block is a run of the file's lines that starts and ends as the old text does.
type block struct {
	first, last int
	score       float64
	good        bool
}

// similar returns the best place that has the first and last lines of the old text and enough of
// the rest, with the places that come too close to it.
func (s *search) similar(r *reading) (fits []*fit, complete bool) {
	lines := nonBlank(r.index, 0, len(r.old))
	if len(lines) < 3 || r.quoted {
		return nil, true
	}
	blocks, complete := s.anchored(keysOf(r.index, lines))
	if !slices.ContainsFunc(blocks, func(b block) bool { return b.good }) {
		return nil, true
	}
	best := slices.MaxFunc(blocks, func(a, b block) int { return int(1e6 * (a.score - b.score)) })
	if !best.good {
		return nil, true
	}
	for _, b := range blocks {
		// A block that shares an end with the best is the same place, cut differently.
		samePlace := b != best && (b.first == best.first || b.last == best.last) && b.score < best.score
		if b.score+similarMargin > best.score && !samePlace && len(fits) < placesListed {
			f := similarFit(r, s.file, lines, b)
			if f.objection != "" && b == best {
				s.closest = f
				return nil, true
			}
			fits = append(fits, f)
		}
	}
	return fits, complete
}

func nonBlank(x *index, from, to int) []int {
	var lines []int
	for i := from; i < to; i++ {
		if !x.blank(i) {
			lines = append(lines, i)
		}
	}
	return lines
}

func keysOf(x *index, lines []int) []string {
	keys := make([]string, len(lines))
	for i, line := range lines {
		keys[i] = x.line(line)
	}
	return keys
}

// anchored scores every block whose length is in proportion to want.
func (s *search) anchored(want []string) (blocks []block, complete bool) {
	slack := min(max(1, len(want)/3), similarSlack)
	work := similarWork + 8*similarSlack*len(want)
	for first := s.within.start; first < s.within.end; first++ {
		if s.file.line(first) != want[0] {
			continue
		}
		var have []string
		for last := first; last < s.within.end && len(have) < len(want)+slack; last++ {
			if work--; work < 0 || s.ctx.Err() != nil {
				return blocks, false
			}
			if s.file.blank(last) {
				continue
			}
			if have = append(have, s.file.line(last)); len(have) >= max(3, len(want)-slack) && s.file.line(last) == want[len(want)-1] {
				b := block{first: first, last: last}
				b.score, b.good = scoreMiddle(want[1:len(want)-1], have[1:len(have)-1])
				blocks, work = append(blocks, b), work-8*len(want)
			}
		}
	}
	return blocks, true
}

// scoreMiddle returns the similarity of two runs of lines, and whether that or their share of equal lines is enough.
func scoreMiddle(want, have []string) (score float64, good bool) {
	wantSize, haveSize := len(strings.Join(want, "")), len(strings.Join(have, ""))
	edits, equal := 0, len(want)
	for _, b := range text.DiffLines(want, have) {
		edits += distance(strings.Join(want[b.OldStart:b.OldEnd], ""), strings.Join(have[b.NewStart:b.NewEnd], ""))
		equal -= b.OldEnd - b.OldStart
	}
	size := max(wantSize, haveSize)
	score = max(0, 1-float64(edits)/float64(size))
	// Equal lines that are only brackets show nothing, hence the floor on the score.
	context := 2*equal >= max(len(want), len(have)) && score >= similarMiddle/2
	return score, size <= 2*min(wantSize, haveSize) && (score >= similarMiddle || context)
}

func similarFit(r *reading, file *index, lines []int, b block) *fit {
	f := &fit{reading: r, file: file, used: r.used, score: b.score}
	f.used.add(tierSimilar)
	found := nonBlank(file, b.first, b.last+1)
	want, have := keysOf(r.index, lines), keysOf(file, found)
	f.pairEdge(&file.skeleton, lines[0]-1, b.first-1, -1)
	f.pairs = append(f.pairs, linePair(lines[0], b.first))
	add := func(old, line int) {
		last := f.pairs[len(f.pairs)-1]
		f.pairEqual(last.oldEnd, old, last.fileEnd, line)
		f.pairs = append(f.pairs, linePair(old, line))
	}
	for _, p := range alike(want[1:len(want)-1], have[1:len(have)-1]) {
		add(lines[p.old+1], found[p.file+1])
	}
	add(lines[len(lines)-1], b.last)
	f.pairEdge(&file.skeleton, lines[len(lines)-1]+1, b.last+1, +1)
	f.widen()
	f.judge()
	return f
}
