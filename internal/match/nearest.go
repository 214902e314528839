package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// near is the text that most resembles an old text which is not in the file.
type near struct {
	*reading
	file  *index
	pairs []pair // of lines that are equal or alike
	score float64
	// blamed is the pair whose difference turned a fit down, if one did.
	blamed *pair
}

const (
	// nearEnough is the least share of the old text that a place must have to be shown.
	nearEnough = 0.3
	// nearLines bounds the lines of the old text that are compared at each place.
	nearLines = 400
)

// nearest returns the place that is most like the old text, or nil. It costs a few passes over the file.
func (s *search) nearest() *near {
	if f := s.closest; f != nil {
		return &near{reading: f.reading, file: s.file, pairs: f.pairs, blamed: f.blamed}
	}
	var best *near
	consider := func(r *reading, starts []int) {
		for _, start := range starts {
			if n := s.alignAt(r, start); n.score >= nearEnough && (best == nil || n.score > best.score) {
				best = n
			}
		}
	}
	// As sent, and the likeliest other reading.
	readings := slices.DeleteFunc(slices.Clone(s.readings[:min(2, len(s.readings))]), func(r *reading) bool { return r.quoted })
	for _, r := range readings {
		consider(r, s.byEqualLines(r))
	}
	for _, r := range readings {
		if best == nil || best.score < alikeEnough {
			consider(r, s.byFragments(r))
		}
	}
	if len(readings) == 0 {
		return nil
	}
	if best == nil || len(readings[0].old) == 1 {
		consider(readings[0], s.byEnds(readings[0]))
	}
	if best == nil || best.score < similarMiddle {
		if n := s.rewrapped(readings[0]); n != nil {
			return n
		}
	}
	return best
}

// rewrapped returns the place most like a short old text whose lines break elsewhere than the file's, or nil.
func (s *search) rewrapped(r *reading) *near {
	const probe, hitsEach, longest = 4, 32, 256
	want, code := r.index.unwrapped().text, s.file.unwrapped()
	have := code.text
	if len(want) < 2*probe || len(want) > longest {
		return nil
	}
	var best *near
	size := max(probe, len(want)/4)
	for _, offset := range []int{0, len(want) - size} {
		for _, hit := range firstOccurrences(have, want[offset:offset+size], hitsEach) {
			start := max(0, hit-offset)
			found := have[start:min(len(have), start+len(want))]
			if score := similarity(want, found); score >= similarMiddle && (best == nil || score > best.score) && !strings.ContainsRune(found, unindexed) {
				lines := pair{0, len(r.old), code.lineOf(start), code.lineOf(start+len(found)-1) + 1}
				best = &near{reading: r, file: s.file, pairs: []pair{lines}, score: score}
			}
		}
	}
	return best
}

// byEnds serves an old text whose words are short or common: it finds the line that starts and ends
// most like its first.
func (s *search) byEnds(r *reading) []int {
	first := r.index.lineOf(0)
	key, best, top := r.index.line(first), 0, 0
	for i := range s.file.count() {
		line := s.file.line(i)
		head := text.CommonPrefix(key, line)
		if shared := head + commonSuffix(key[head:], line[head:]); shared > top {
			best, top = i, shared
		}
	}
	return []int{best - first}
}

// byEqualLines returns the lines at which the old text would start if it lay over the most of its own lines.
func (s *search) byEqualLines(r *reading) []int {
	const places, drift = 3, 3
	where := make(map[string]int, len(r.old))
	var sieve [1 << 12]bool
	hash := func(key string) int {
		return (len(key)*31*31 + int(key[len(key)/2])*31 + int(key[len(key)-1])) % len(sieve)
	}
	for i := len(r.old) - 1; i >= 0; i-- {
		if key := r.index.line(i); key != "" {
			where[key], sieve[hash(key)] = i, true
		}
	}
	votes := make([]int32, s.file.count()+len(r.old))
	previous, old, found := "", 0, false
	for i := range s.file.count() {
		key := s.file.line(i)
		if key == "" || !sieve[hash(key)] {
			continue
		}
		if key != previous {
			previous = key
			old, found = where[key]
		}
		if found {
			votes[i-old+len(r.old)] += int32(min(len(key), 200))
		}
	}
	var starts []int
	for range places {
		top := slices.Max(votes)
		if top == 0 {
			break
		}
		at := slices.Index(votes, top)
		starts = append(starts, at-len(r.old))
		clear(votes[max(0, at-drift):min(len(votes), at+drift+1)])
	}
	return starts
}

// byFragments does the same for an old text of which the file has only parts of lines.
func (s *search) byFragments(r *reading) []int {
	const fragments, hitsEach, places, shortest, longest = 4, 16, 4, 3, 24
	type fragment struct {
		text string
		line int
	}
	var words []fragment
	for i, line := range r.old[:min(len(r.old), nearLines)] {
		for _, word := range strings.FieldsFunc(line[:min(len(line), 2000)], func(r rune) bool { return r < 0x80 && !isWord(r) }) {
			if word = squeeze(word); len(word) >= shortest {
				words = append(words, fragment{word[:min(len(word), longest)], i})
			}
		}
	}
	slices.SortStableFunc(words, func(a, b fragment) int { return cmp.Or(len(b.text)-len(a.text), cmp.Compare(a.text, b.text)) })
	words = slices.CompactFunc(words, func(a, b fragment) bool { return a.text == b.text })
	words = words[:min(len(words), fragments-1)]
	first := r.index.lineOf(0)
	words = append(words, fragment{r.index.line(first)[:min(len(r.index.line(first)), longest/3)], first})

	type guess struct {
		start int
		score float64
	}
	var guesses []guess
	for _, word := range words {
		for _, hit := range firstOccurrences(s.file.skeleton.text, word.text, hitsEach) {
			line := s.file.lineOf(hit)
			guesses = append(guesses, guess{line - word.line, resemblance(r.index.line(word.line), s.file.line(line))})
		}
	}
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(b.score, a.score) })
	var starts []int
	for _, g := range guesses {
		if len(starts) < places && !slices.Contains(starts, g.start) {
			starts = append(starts, g.start)
		}
	}
	return starts
}

// resemblance is the similarity of want to a line, or to the part of a longer line that starts or ends like it.
func resemblance(want, line string) float64 {
	const probe = 6
	want = want[:min(len(want), 1000)]
	score := similarity(want, line[:min(len(line), 2000)])
	if len(line) <= len(want) || len(want) < probe {
		return score
	}
	for _, offset := range []int{0, len(want) - probe} {
		if at := strings.Index(line, want[offset:offset+probe]); at >= 0 {
			at = max(0, at-offset)
			score = max(score, 0.95*similarity(want, line[at:min(len(line), at+len(want))]))
		}
	}
	return score
}

// alignAt pairs the old lines with the file's from about the line start on.
func (s *search) alignAt(r *reading, start int) *near {
	n := &near{reading: r, file: s.file}
	// A long run of lines that agree in place needs no diff.
	skip := 0
	for len(r.old)-skip > nearLines && start >= 0 && start+skip < s.file.count() && s.file.line(start+skip) == r.index.line(skip) {
		n.pairs = append(n.pairs, linePair(skip, start+skip))
		skip++
	}
	end := min(len(r.old), skip+nearLines)
	shared := float64(r.index.at[skip])
	slack := min(6*(end-skip-1), 6+(end-skip)/4)
	from := max(0, start+skip)
	if skip == 0 {
		from = max(0, start-slack)
	}
	lines, found := nonBlank(r.index, skip, end), nonBlank(s.file, from, min(s.file.count(), start+end+slack))
	for _, p := range alignLoosely(keysOf(r.index, lines), keysOf(s.file, found)) {
		old, line := lines[p.old], found[p.file]
		n.pairs = append(n.pairs, linePair(old, line))
		shared += float64(len(r.index.line(old))) * resemblance(r.index.line(old), s.file.line(line))
	}
	if len(n.pairs) > 0 {
		n.score = shared / float64(max(1, r.index.at[end]))
	}
	return n
}

// alignLoosely pairs each line of want with an equal line of have, or else with the most alike of the next few.
func alignLoosely(want, have []string) []pair {
	const lookAhead, maxCompared = 8, 200
	var pairs []pair
	i, j, compared := 0, 0, 0
	between := func(wantEnd, haveEnd int, leading bool) {
		if leading {
			j = max(j, haveEnd-(wantEnd-i)-2)
		}
		for ; i < wantEnd && compared < maxCompared; i++ {
			best, top := -1, alikeEnough
			for k := j; k < min(haveEnd, j+lookAhead); k++ {
				if score := resemblance(want[i], have[k]); score > top {
					best, top = k, score
				}
				compared++
			}
			if best >= 0 {
				pairs, j = append(pairs, linePair(i, best)), best+1
			}
		}
	}
	for x, y := range equalLines(want, have) {
		if len(want[x]) > 2 || x == i && y == j && len(pairs) > 0 { // a lone bracket is no landmark
			between(x, y, len(pairs) == 0)
			pairs, i, j = append(pairs, linePair(x, y)), x+1, y+1
		}
	}
	between(len(want), len(have), false)
	return pairs
}
