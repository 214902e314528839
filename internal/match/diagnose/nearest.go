// Package diagnose explains why an edit has no place, or several. It finds the text that is nearest
// to one that is not in a file, names the first difference, and shows lines so that they can be
// copied. It never decides whether an edit is made.
package diagnose

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/match/candidate"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/judge"
	"github.com/filewright/filewright/internal/match/reading"
	"github.com/filewright/filewright/internal/match/skeleton"
)

const (
	// nearEnough is the least score of a place that is worth showing.
	nearEnough = 0.3
	// comparedLines bounds the lines of the old text that are compared at each place.
	comparedLines = 400
)

// Near is a place that resembles an old text.
type Near struct {
	reading *reading.Reading
	file    *skeleton.Text
	pairs   []candidate.Pair // of lines that are equal or alike
	// Score is the share of the old text that the place has, from 0 to 1.
	Score float64
	// verdict is set for a place that had the right characters and was turned down.
	verdict *judge.Verdict
}

// TurnedDown returns the Near of a place to which there is an objection.
func TurnedDown(v *judge.Verdict) *Near {
	return &Near{reading: v.Reading, file: v.File, pairs: v.Pairs, Score: 1, verdict: v}
}

// Search is a look for what resembles an old text. It costs a few passes over the file.
type Search struct {
	File     *skeleton.Text
	Readings []*reading.Reading
	// Except are runs of lines that are not to be found.
	Except []skeleton.Span
	// Expected is the lines on which the caller says that the text starts. It may be empty.
	Expected skeleton.Span
}

// Nearest returns the place that is most like the old text, or nil. One where the caller expects
// the text wins against a slightly better one elsewhere.
func (s Search) Nearest() *Near {
	const benefitOfDoubt = 0.2
	rank := func(n *Near) float64 {
		if n.Lines().Overlaps(s.Expected) {
			return n.Score + benefitOfDoubt
		}
		return n.Score
	}
	var best *Near
	for _, n := range s.All() {
		if best == nil || rank(n) > rank(best) {
			best = n
		}
	}
	return best
}

// All returns the places that were found to resemble the old text. Each way to guess is tried only
// if the cheaper ones found nothing close.
func (s Search) All() []*Near {
	// As sent, and the likeliest other reading.
	readings := slices.DeleteFunc(slices.Clone(s.Readings[:min(2, len(s.Readings))]), func(r *reading.Reading) bool { return r.InString })
	if len(readings) == 0 {
		return nil
	}
	var found []*Near
	best := 0.0
	keep := func(n *Near) {
		if n != nil && n.Score >= nearEnough && !slices.ContainsFunc(s.Except, n.Lines().Overlaps) {
			found, best = append(found, n), max(best, n.Score)
		}
	}
	try := func(r *reading.Reading, starts ...int) {
		for _, start := range starts {
			keep(s.alignAt(r, start))
		}
	}
	for _, r := range readings {
		try(r, s.byEqualLines(r)...)
	}
	for _, r := range readings {
		if best < skeleton.AlikeEnough {
			try(r, s.byWords(r)...)
		}
	}
	sent := readings[0]
	if best == 0 || len(sent.Old.Lines) == 1 {
		try(sent, s.byEnds(sent))
	}
	if best < candidate.SimilarEnough {
		keep(s.rewrapped(sent))
	}
	for line := s.Expected.Start; line < s.Expected.End; line++ {
		try(sent, line)
	}
	return found
}

func (s Search) isExcepted(line int) bool {
	return slices.ContainsFunc(s.Except, skeleton.Span{Start: line, End: line + 1}.Overlaps)
}

// Lines returns the file's lines that the old text would lie over.
func (n *Near) Lines() skeleton.Span {
	head, tail := n.pairs[0], n.pairs[len(n.pairs)-1]
	lines := skeleton.Span{Start: max(0, head.File-head.Old), End: min(n.file.Count(), tail.FileEnd+len(n.reading.Old.Lines)-tail.OldEnd)}
	if lines.End-lines.Start > 1 && !n.file.IsLine(lines.End-1) {
		lines.End--
	}
	return lines
}

// Shown returns Lines, widened at an end at which the file's lines hold less than the old lines
// that have no partner: the file may have wrapped those.
func (n *Near) Shown() skeleton.Span {
	const mostAdded = 8
	lines, have, want := n.Lines(), n.file.Whole, n.reading.Old.Whole
	head, tail := n.pairs[0], n.pairs[len(n.pairs)-1]
	for range mostAdded {
		if lines.Start > 0 && len(have.Run(lines.Start, head.File)) < want.Start(head.Old) {
			lines.Start--
		}
		if n.file.IsLine(lines.End) && have.Start(lines.End)-have.Start(tail.FileEnd) < len(want.Text)-want.Start(tail.OldEnd) {
			lines.End++
		}
	}
	return lines
}

// Share returns how much of old is in other, from 0 to 1, counted in whole words and signs.
// "timeout: 45" and "timeout: 60" have the same share of "timeout: 30".
func Share(old, other string) float64 {
	const longest = 32 << 10
	words := func(s string) []string {
		return slices.DeleteFunc(chars.Tokens(s[:min(len(s), longest)]), chars.IsBlank)
	}
	want, shared := words(old), 0
	for i := range skeleton.EqualItems(want, words(other)) {
		shared += len(want[i])
	}
	return float64(shared) / float64(max(1, len(strings.Join(want, ""))))
}

// alignAt pairs the old lines with the file's from about the line start on. It returns nil if none are alike.
func (s Search) alignAt(r *reading.Reading, start int) *Near {
	n, old := &Near{reading: r, file: s.File}, r.Old
	// A long run of lines that agree in place needs no diff.
	agreed := 0
	for len(old.Lines)-agreed > comparedLines && s.File.IsLine(start+agreed) && s.File.Key(start+agreed) == old.Key(agreed) {
		n.pairs = append(n.pairs, candidate.LinePair(agreed, start+agreed))
		agreed++
	}
	end := min(len(old.Lines), agreed+comparedLines)
	slack := min(6*(end-agreed-1), 6+(end-agreed)/4) // lines that only one side may have
	from := start + agreed
	if agreed == 0 {
		from -= slack
	}
	oldLines, want := old.NonBlank(agreed, end)
	fileLines, have := s.File.NonBlank(max(0, from), min(s.File.Count(), start+end+slack))
	for i, line := range fileLines {
		if s.isExcepted(line) {
			have[i] = string(skeleton.Skipped)
		}
	}
	shared := float64(old.Whole.Start(agreed))
	for _, link := range alignLoosely(want, have) {
		n.pairs = append(n.pairs, candidate.LinePair(oldLines[link.A], fileLines[link.B]))
		shared += float64(len(want[link.A])) * resemblance(want[link.A], have[link.B])
	}
	if len(n.pairs) == 0 {
		return nil
	}
	n.Score = shared / float64(max(1, old.Whole.Start(end)))
	return n
}

// alignLoosely links each line of want to an equal line of have, or else to the most alike of the next few.
func alignLoosely(want, have []string) []skeleton.Link {
	const lookAhead, mostCompared = 8, 200
	var links []skeleton.Link
	next, compared := skeleton.Link{}, 0
	linkAlikeUpTo := func(wantEnd, haveEnd int) {
		for ; next.A < wantEnd && compared < mostCompared; next.A++ {
			best, top := -1, skeleton.AlikeEnough
			for k := next.B; k < min(haveEnd, next.B+lookAhead); k++ {
				if score := resemblance(want[next.A], have[k]); score > top {
					best, top = k, score
				}
				compared++
			}
			if best >= 0 {
				links, next.B = append(links, skeleton.Link{A: next.A, B: best}), best+1
			}
		}
	}
	for a, b := range skeleton.EqualItems(want, have) {
		equal := skeleton.Link{A: a, B: b}
		isLandmark := len(want[a]) > 2 || equal == next && len(links) > 0 // a lone bracket is none
		if !isLandmark {
			continue
		}
		if len(links) == 0 { // the lines above the first landmark are to be found just above it
			next.B = max(next.B, b-(a-next.A)-2)
		}
		linkAlikeUpTo(a, b)
		links, next = append(links, equal), skeleton.Link{A: a + 1, B: b + 1}
	}
	linkAlikeUpTo(len(want), len(have))
	return links
}

// resemblance is the similarity of want to a line, or to the part of a longer line that starts or ends like it.
func resemblance(want, line string) float64 {
	const probe, longest, forAPart = 6, 1000, 0.95
	want = want[:min(len(want), longest)]
	score := skeleton.Similarity(want, line[:min(len(line), 2*longest)])
	if len(line) <= len(want) || len(want) < probe {
		return score
	}
	for _, offset := range []int{0, len(want) - probe} {
		if at := strings.Index(line, want[offset:offset+probe]); at >= 0 {
			at = max(0, at-offset)
			score = max(score, forAPart*skeleton.Similarity(want, line[at:min(len(line), at+len(want))]))
		}
	}
	return score
}
