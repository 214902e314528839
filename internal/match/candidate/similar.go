package candidate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/match/reading"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/text"
)

// The guards of a match by similarity.
const (
	// SimilarEnough is the least Levenshtein similarity of the lines between the first and the last.
	SimilarEnough = 0.65
	// SimilarMargin is how far the best place must lead the next.
	SimilarMargin = 0.1
	// similarLines is the fewest lines that an old text needs.
	similarLines = 3
	// similarSlack is the most lines by which a place may be longer or shorter, and that only up to a third.
	similarSlack = 20
	// similarWork bounds the lines compared in one search.
	similarWork = 200_000
	// similarPlaces bounds the places returned.
	similarPlaces = 8
)

// block is a run of the file's lines that starts and ends as the old text does.
type block struct {
	first, last int
	score       float64
	goodEnough  bool
}

// Similar returns the best place that has the first and last lines of the old text and enough of
// the rest, together with the places that come too close to it. complete is as for [Find].
func Similar(ctx context.Context, file *skeleton.Text, r *reading.Reading, lines skeleton.Span) (found []*Candidate, complete bool) {
	_, want := r.Old.NonBlank(0, len(r.Old.Lines))
	if len(want) < similarLines || r.InString {
		return nil, true
	}
	blocks, complete := blocksLike(ctx, file, want, lines)
	if len(blocks) == 0 {
		return nil, true
	}
	best := slices.MaxFunc(blocks, func(a, b block) int { return cmp.Compare(a.score, b.score) })
	if !best.goodEnough {
		return nil, true
	}
	for _, b := range blocks {
		sameCutDifferently := (b.first == best.first || b.last == best.last) && b.score < best.score
		isRival := b.score+SimilarMargin > best.score && !sameCutDifferently
		if b == best || isRival && len(found) < similarPlaces {
			found = append(found, overBlock(file, r, b))
		}
	}
	return found, complete
}

// blocksLike scores every block whose length is in proportion to want.
func blocksLike(ctx context.Context, file *skeleton.Text, want []string, lines skeleton.Span) (blocks []block, complete bool) {
	slack := min(max(1, len(want)/3), similarSlack)
	shortest, longest := max(similarLines, len(want)-slack), len(want)+slack
	scoringCost := 8 * len(want)
	work := similarWork + similarSlack*scoringCost
	for first := lines.Start; first < lines.End; first++ {
		if file.Key(first) != want[0] {
			continue
		}
		var have []string
		for last := first; last < lines.End && len(have) < longest; last++ {
			work--
			if work < 0 || ctx.Err() != nil {
				return blocks, false
			}
			if file.IsBlank(last) {
				continue
			}
			have = append(have, file.Key(last))
			if len(have) >= shortest && file.Key(last) == want[len(want)-1] {
				score, goodEnough := scoreMiddle(want[1:len(want)-1], have[1:len(have)-1])
				blocks, work = append(blocks, block{first, last, score, goodEnough}), work-scoringCost
			}
		}
	}
	return blocks, true
}

// scoreMiddle returns the similarity of two runs of lines, and whether that or their share of equal lines is enough.
func scoreMiddle(want, have []string) (score float64, goodEnough bool) {
	wantSize, haveSize := len(strings.Join(want, "")), len(strings.Join(have, ""))
	distance, equalLines := 0, len(want)
	for _, b := range text.DiffLines(want, have) {
		distance += skeleton.Distance(strings.Join(want[b.OldStart:b.OldEnd], ""), strings.Join(have[b.NewStart:b.NewEnd], ""))
		equalLines -= b.OldEnd - b.OldStart
	}
	size := max(wantSize, haveSize)
	const least = 0.001 // above 0, by which a Candidate is known to be a similar one
	score = max(least, 1-float64(distance)/float64(size))
	inProportion := size <= 2*min(wantSize, haveSize)
	// Equal lines that are only brackets show nothing, hence the floor on the score.
	halfEqual := 2*equalLines >= max(len(want), len(have)) && score >= SimilarEnough/2
	return score, inProportion && (score >= SimilarEnough || halfEqual)
}

// overBlock pairs the first lines, the last lines, and those between that are equal or alike.
func overBlock(file *skeleton.Text, r *reading.Reading, b block) *Candidate {
	c := &Candidate{Reading: r, File: file, Similarity: b.score}
	oldLines, want := r.Old.NonBlank(0, len(r.Old.Lines))
	fileLines, have := file.NonBlank(b.first, b.last+1)
	first, last := oldLines[0], oldLines[len(oldLines)-1]
	pairUpTo := func(old, line int) {
		previous := c.Pairs[len(c.Pairs)-1]
		c.pairEqual(previous.OldEnd, old, previous.FileEnd, line)
		c.Pairs = append(c.Pairs, LinePair(old, line))
	}
	c.pairEdge(file.Whole, first-1, b.first-1, -1)
	c.Pairs = append(c.Pairs, LinePair(first, b.first))
	for _, link := range skeleton.AlikeItems(want[1:len(want)-1], have[1:len(have)-1]) {
		pairUpTo(oldLines[link.A+1], fileLines[link.B+1])
	}
	pairUpTo(last, b.last)
	c.pairEdge(file.Whole, last+1, b.last+1, +1)
	c.widen()
	return c
}
