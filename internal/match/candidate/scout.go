package candidate

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/reading"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/match/substring"
	"github.com/filewright/filewright/internal/text"
)

const (
	// ScoutFrom is the size in bytes from which a file is worth scouting.
	ScoutFrom = 256 << 10
	// ScoutMargin is the bytes taken on each side of a rare word, beyond twice the length of the edit.
	ScoutMargin = 8 << 10
	// rareHits is the most places that a rare word has.
	rareHits = 24
)

// Scout returns the parts of a large file that hold every place of the readings' old and new texts,
// and the likely near misses, so that the skeleton of the rest need not be made.
//
// Formatting never splits or joins words. So a text can only stand where its rarest word does, and
// a plain search finds those. Scout fails if one of the texts has no rare word or phrase.
func Scout(source string, readings []*reading.Reading) (parts []skeleton.Span, ok bool) {
	s := scout{source: source, hits: map[string][]int{}}
	longest := 0
	for i, r := range readings {
		for _, side := range []*skeleton.Text{r.Old.Text, r.New.Text} {
			if side.Whole.Text == "" {
				continue
			}
			words := wordsOf(side)
			hasRarePart := s.tryWords(words, 1, isRare) || s.tryPhrases(side)
			if !hasRarePart {
				return nil, false
			}
			if i == 0 && side == r.Old.Text { // for a near miss, as the rare word may be the very one that is wrong
				s.tryWords(words, 2, func(hits []int) bool { return len(hits) > 0 && isRare(hits) })
			}
			longest = max(longest, len(side.Source))
		}
	}
	reach := ScoutMargin + 2*longest
	for _, hits := range s.hits {
		if !isRare(hits) {
			hits = hits[:1]
		}
		for _, at := range hits {
			start, end := chars.LineStart(source, max(0, at-reach)), chars.LineEnd(source, min(len(source), at+reach))
			parts = append(parts, skeleton.Span{Start: start, End: end})
		}
	}
	return joinTouching(parts), len(readings) > 0
}

type scout struct {
	source string
	hits   map[string][]int // of each word or phrase tried; one more than rareHits for a common one
}

func isRare(hits []int) bool { return len(hits) <= rareHits }

// tryWords looks for words until the wanted number of them are good, and reports whether they are.
func (s scout) tryWords(words []string, wanted int, good func(hits []int) bool) bool {
	const mostWords, mostFullPasses = 16, 3
	for _, word := range words {
		if hits, tried := s.hits[word]; tried && good(hits) {
			wanted--
		}
	}
	fullPasses := 0 // the search for a common word ends early
	for _, word := range words[:min(len(words), mostWords)] {
		if wanted <= 0 || fullPasses == mostFullPasses {
			break
		}
		if _, tried := s.hits[word]; tried {
			continue
		}
		hits := substring.Find(s.source, word, rareHits+1)
		s.hits[word] = hits
		if good(hits) {
			wanted--
		}
		if isRare(hits) {
			fullPasses++
		}
	}
	return wanted <= 0
}

// tryPhrases looks for the first and last lines of code of a text whose words are all common, and
// reports whether one of them is rare.
func (s scout) tryPhrases(t *skeleton.Text) (rare bool) {
	const longestPhrase = 48
	code := t.Code()
	if code.Text == "" {
		return false
	}
	for _, line := range []int{code.LineOf(0), code.LineOf(len(code.Text) - 1)} {
		rest := strings.TrimLeftFunc(t.Raw(line), func(r rune) bool { return !isASCIIWord(r) })
		word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, isASCIIWord))]
		phrase := strings.TrimRight(chars.Squeeze(text.Clip(rest, longestPhrase)), `,\`)
		if len(phrase) <= len(word) {
			continue
		}
		if _, tried := s.hits[phrase]; !tried {
			s.hits[phrase] = s.findPhrase(word, phrase[len(word):])
		}
		rare = rare || isRare(s.hits[phrase])
	}
	return rare
}

// findPhrase returns where the word may go on with the squeezed rest, or else the one place where
// it goes on with the most of it.
func (s scout) findPhrase(word, rest string) []int {
	var hits, nearest []int
	most := 0
	substring.Each(s.source, word, func(at int) bool {
		if n := agreeing(s.source[at+len(word):], rest); n == len(rest) {
			hits = append(hits, at)
		} else if n > most {
			nearest, most = []int{at}, n
		}
		return isRare(hits)
	})
	if len(hits) == 0 {
		return nearest
	}
	return hits
}

// agreeing returns how many bytes of a squeezed text source may start with. In doubt it says all.
func agreeing(source, squeezed string) (n int) {
	const longestLook = 256
	isQuote := func(c byte) bool { return c == '"' || c == '\'' }
	for i := 0; i < len(source) && n < len(squeezed); i++ {
		switch c := source[i]; {
		case c == squeezed[n], isQuote(c) && isQuote(squeezed[n]):
			n++
		case c >= utf8.RuneSelf, i > longestLook:
			return len(squeezed)
		case c > ' ' && c != ',' && c != '\\': // neither a space nor a mark of wrapping
			return n
		}
	}
	return n
}

func isASCIIWord(r rune) bool { return r < utf8.RuneSelf && chars.IsWord(r) }

// wordsOf returns the words at both ends of a text that a match cannot lack, the likely rare ones
// first. Only ASCII has a single spelling, so "café" gives "caf".
func wordsOf(t *skeleton.Text) []string {
	const linesAtEachEnd, longestLine, longestWord = 20, 2000, 32
	hasCode := t.Code().Text != ""
	counts := map[string]int{}
	for line := range t.Count() {
		inMiddle := line >= linesAtEachEnd && line < t.Count()-linesAtEachEnd
		if inMiddle || hasCode && t.IsComment(line) {
			continue
		}
		composed := norm.NFC.String(text.Clip(t.Raw(line), longestLine))
		for word := range strings.FieldsFuncSeq(composed, func(r rune) bool { return !isASCIIWord(r) }) {
			counts[word[:min(len(word), longestWord)]]++
		}
	}
	// Long words are rare, the more so with a digit, and less so if the text itself repeats them.
	rarity := func(word string) int {
		if strings.ContainsAny(word, "0123456789") {
			return 2*len(word) - 4*counts[word]
		}
		return len(word) - 4*counts[word]
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(rarity(b)-rarity(a), cmp.Compare(a, b)) })
}

// joinTouching sorts spans of whole lines and makes one of those that touch.
func joinTouching(spans []skeleton.Span) []skeleton.Span {
	slices.SortFunc(spans, func(a, b skeleton.Span) int { return a.Start - b.Start })
	var joined []skeleton.Span
	for _, s := range spans {
		if last := len(joined) - 1; last >= 0 && s.Start <= joined[last].End+1 {
			joined[last].End = max(joined[last].End, s.End)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}
