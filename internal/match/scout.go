package match

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/text"
)

// Limits of the look for rare words.
const (
	// scoutFrom is the size in bytes from which a file is not indexed whole, if that can be avoided.
	scoutFrom = 256 << 10
	// rareHits is the most places that a rare word has.
	rareHits   = 24
	wordsTried = 16
	// scoutMargin is the bytes indexed on each side of a rare word, beyond the length of the edit.
	scoutMargin = 8 << 10
)

// scout finds the parts of a large file in which an edit can lie. Formatting never splits or joins
// words, so a text can only be where its rarest word is, and a plain search finds those.
type scout struct {
	text string
	hits map[string][]int // more than rareHits for a common word
}

// scoutParts returns the parts of source that hold every place of the readings' old and new
// texts, and the likely near misses. It fails if one of the texts has no rare word or phrase.
func scoutParts(source string, readings []*reading) (parts []span, ok bool) {
	s := scout{text: source, hits: map[string][]int{}}
	longest := 0
	for _, r := range readings {
		for _, side := range []*reading{r, r.reversed()} {
			if side == nil {
				continue
			}
			words := codeWords(side.index)
			if !s.tryUntil(words, 1, isRare) && !s.tryPhrases(side.index) {
				return nil, false
			}
			if side == readings[0] { // the rare word may be the very one that is wrong
				s.tryUntil(words, 2, func(hits []int) bool { return len(hits) > 0 && isRare(hits) })
			}
			longest = max(longest, len(side.index.text))
		}
	}
	reach := scoutMargin + 2*longest
	for _, hits := range s.hits {
		if !isRare(hits) {
			hits = hits[:1]
		}
		for _, at := range hits {
			parts = append(parts, span{lineStart(source, max(0, at-reach)), lineEnd(source, min(len(source), at+reach))})
		}
	}
	return joined(parts), len(readings) > 0
}

func isRare(hits []int) bool { return len(hits) <= rareHits }

// tryUntil looks for words until the wanted number of them are good, and reports whether they are.
func (s scout) tryUntil(words []string, wanted int, good func(hits []int) bool) bool {
	const fullPasses = 3
	for _, word := range words {
		if hits, known := s.hits[word]; known && good(hits) {
			wanted--
		}
	}
	passes := 0
	for _, word := range words[:min(len(words), wordsTried)] {
		if _, known := s.hits[word]; known || wanted <= 0 || passes == fullPasses {
			continue
		}
		hits := firstOccurrences(s.text, word, rareHits+1)
		if s.hits[word] = hits; good(hits) {
			wanted--
		}
		if isRare(hits) {
			passes++
		}
	}
	return wanted <= 0
}

// tryPhrases looks for the first and last lines of code of a text whose words are all common, and
// reports whether one of them is rare. One that is nowhere leaves the place that starts most like it.
func (s scout) tryPhrases(x *index) (rare bool) {
	const longestPhrase = 48
	code := x.withoutComments()
	if code.text == "" {
		return false
	}
	for _, line := range []int{code.lineOf(0), code.lineOf(len(code.text) - 1)} {
		rest := strings.TrimLeftFunc(x.raw(line), func(r rune) bool { return !isASCIIWord(r) })
		word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, isASCIIWord))]
		phrase := strings.TrimRight(squeeze(text.Clip(rest, longestPhrase)), `,\`)
		if len(phrase) <= len(word) {
			continue
		}
		if _, known := s.hits[phrase]; !known {
			s.hits[phrase] = s.findPhrase(word, phrase[len(word):])
		}
		rare = rare || isRare(s.hits[phrase])
	}
	return rare
}

// findPhrase returns where the word may go on with the skeleton rest, or else where it goes on with the most of it.
func (s scout) findPhrase(word, rest string) []int {
	var hits, nearest []int
	for from, rarest, most := 0, rarestByte(s.text, word), 0; isRare(hits); {
		at := indexOf(s.text[from:], word, rarest)
		if at < 0 {
			break
		}
		at += from
		from = at + 1
		if n := agreeing(s.text[at+len(word):], rest); n == len(rest) {
			hits = append(hits, at)
		} else if n > most {
			nearest, most = []int{at}, n
		}
	}
	if len(hits) == 0 {
		return nearest
	}
	return hits
}

// agreeing returns how many bytes of a skeleton source may start with. In doubt it says all.
func agreeing(source, skeleton string) (n int) {
	for i := 0; i < len(source) && n < len(skeleton); i++ {
		switch c := source[i]; {
		case c == skeleton[n]:
			n++
		case c >= utf8.RuneSelf || i > scoutMargin/32:
			return len(skeleton)
		case c > ' ' && c != ',' && c != '\\':
			return n
		}
	}
	return n
}

func isASCIIWord(r rune) bool { return r < utf8.RuneSelf && isWord(r) }

// codeWords returns the ASCII words at both ends of a text that a match cannot lack, the likely rare ones first.
func codeWords(x *index) []string {
	const linesAtEachEnd, longestWord = 20, 32
	code := x.withoutComments()
	counts := map[string]int{}
	for i := range x.count() {
		if i >= linesAtEachEnd && i < x.count()-linesAtEachEnd || code.line(i) == "" && code.text != "" {
			continue
		}
		line := x.raw(i)
		for word := range strings.FieldsFuncSeq(line[:min(len(line), 2000)], func(r rune) bool { return !isASCIIWord(r) }) {
			counts[word[:min(len(word), longestWord)]]++
		}
	}
	rarity := func(word string) int {
		if strings.ContainsAny(word, "0123456789") {
			return 2*len(word) - 4*counts[word]
		}
		return len(word) - 4*counts[word]
	}
	words := make([]string, 0, len(counts))
	for word := range counts {
		words = append(words, word)
	}
	slices.SortFunc(words, func(a, b string) int { return cmp.Or(rarity(b)-rarity(a), cmp.Compare(a, b)) })
	return words
}

// joined sorts spans of whole lines and makes one of those that touch.
func joined(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var out []span
	for _, s := range spans {
		if last := len(out) - 1; last >= 0 && s.start <= out[last].end+1 {
			out[last].end = max(out[last].end, s.end)
		} else {
			out = append(out, s)
		}
	}
	return out
}
