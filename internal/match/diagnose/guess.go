package diagnose

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/match/candidate"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/reading"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/match/substring"
)

// This file has the ways to guess the lines on which a text like the old one starts.

// byEqualLines lets each line of the file that the old text has too vote for the start that it implies.
func (s Search) byEqualLines(r *reading.Reading) []int {
	const guesses, drift, heaviestVote = 3, 3, 200
	length := len(r.Old.Lines)
	oldLineOf := make(map[string]int, length)
	var sieve [1 << 12]bool // spares most lines the map
	hash := func(key string) int {
		return (len(key)*31*31 + int(key[len(key)/2])*31 + int(key[len(key)-1])) % len(sieve)
	}
	for line := length - 1; line >= 0; line-- {
		if key := r.Old.Key(line); key != "" {
			oldLineOf[key], sieve[hash(key)] = line, true
		}
	}
	votes := make([]int32, s.File.Count()+length) // for start+length, as a start may lie above the first line
	previous, old, found := "", 0, false
	for line := range s.File.Count() {
		key := s.File.Key(line)
		if key == "" || !sieve[hash(key)] {
			continue
		}
		if key != previous {
			previous = key
			old, found = oldLineOf[key]
		}
		if found && !s.isExcepted(line) {
			votes[line-old+length] += int32(min(len(key), heaviestVote))
		}
	}
	var starts []int
	for len(starts) < guesses {
		top := slices.Max(votes)
		if top == 0 {
			break
		}
		at := slices.Index(votes, top)
		starts = append(starts, at-length)
		clear(votes[max(0, at-drift):min(len(votes), at+drift+1)])
	}
	return starts
}

// clue is a piece of the old text's skeleton, and the line that it is from.
type clue struct {
	text string
	line int
}

// byWords serves an old text of which the file has only parts of lines. It looks at the lines that hold its longest words.
func (s Search) byWords(r *reading.Reading) []int {
	const hitsEach, guesses = 16, 4
	type guess struct {
		start int
		score float64
	}
	var all []guess
	for _, c := range cluesOf(r.Old) {
		for _, hit := range substring.Find(s.File.Whole.Text, c.text, hitsEach) {
			if line := s.File.Whole.LineOf(hit); !s.isExcepted(line) {
				all = append(all, guess{line - c.line, resemblance(r.Old.Key(c.line), s.File.Key(line))})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b guess) int { return cmp.Compare(b.score, a.score) })
	var starts []int
	for _, g := range all {
		if len(starts) < guesses && !slices.Contains(starts, g.start) {
			starts = append(starts, g.start)
		}
	}
	return starts
}

// cluesOf returns the longest words of a text, and its start.
func cluesOf(old reading.Side) []clue {
	const mostWords, shortest, longest, longestLine, ofTheStart = 3, 3, 24, 2000, 8
	dividesWords := func(r rune) bool { return r < utf8.RuneSelf && !chars.IsWord(r) }
	var clues []clue
	for i, line := range old.Lines[:min(len(old.Lines), comparedLines)] {
		for word := range strings.FieldsFuncSeq(line[:min(len(line), longestLine)], dividesWords) {
			if word := skeleton.Of(word, old.Language); len(word) >= shortest {
				clues = append(clues, clue{word[:min(len(word), longest)], i})
			}
		}
	}
	slices.SortStableFunc(clues, func(a, b clue) int { return cmp.Or(len(b.text)-len(a.text), cmp.Compare(a.text, b.text)) })
	clues = slices.CompactFunc(clues, func(a, b clue) bool { return a.text == b.text })
	first := old.Whole.LineOf(0)
	start := old.Key(first)
	return append(clues[:min(len(clues), mostWords)], clue{start[:min(len(start), ofTheStart)], first})
}

// byEnds serves an old text whose words are short or common. It takes the line that starts and ends most like its first.
func (s Search) byEnds(r *reading.Reading) int {
	first := r.Old.Whole.LineOf(0)
	key, best, most := r.Old.Key(first), 0, 0
	for line := range s.File.Count() {
		if shared := chars.CommonEnds(key, s.File.Key(line)); shared > most && !s.isExcepted(line) {
			best, most = line, shared
		}
	}
	return best - first
}

// rewrapped returns the place most like a short old text whose lines break elsewhere than the file's, or nil.
func (s Search) rewrapped(r *reading.Reading) *Near {
	const shortestProbe, hitsEach, longest = 4, 32, 256
	want := r.Old.Unwrapped().Text
	if len(want) < 2*shortestProbe || len(want) > longest {
		return nil
	}
	var best *Near
	have, probe := s.File.Unwrapped(), max(shortestProbe, len(want)/4)
	for _, offset := range []int{0, len(want) - probe} {
		for _, hit := range substring.Find(have.Text, want[offset:offset+probe], hitsEach) {
			start := max(0, hit-offset)
			found := have.Text[start:min(len(have.Text), start+len(want))]
			score := skeleton.Similarity(want, found)
			isBest := score >= candidate.SimilarEnough && (best == nil || score > best.Score)
			if isBest && !strings.ContainsRune(found, skeleton.Skipped) && !s.isExcepted(have.LineOf(hit)) {
				all := candidate.Pair{OldEnd: len(r.Old.Lines), File: have.LineOf(start), FileEnd: have.LineOf(start+len(found)-1) + 1}
				best = &Near{reading: r, file: s.File, pairs: []candidate.Pair{all}, Score: score}
			}
		}
	}
	return best
}
