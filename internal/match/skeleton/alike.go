package skeleton

import (
	"iter"
	"strings"

	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/text"
)

// AlikeEnough is the similarity from which one line counts as a revision of another.
const AlikeEnough = 0.5

// Link joins the item at A of one list to the item at B of another.
type Link struct{ A, B int }

// EqualItems yields the positions of the items that a diff of a and b leaves alone.
func EqualItems(a, b []string) iter.Seq2[int, int] {
	return func(yield func(i, j int) bool) {
		i, j := 0, 0
		for _, block := range append(text.DiffLines(a, b), text.Block{OldStart: len(a)}) {
			for ; i < block.OldStart; i, j = i+1, j+1 {
				if !yield(i, j) {
					return
				}
			}
			i, j = block.OldEnd, block.NewEnd
		}
	}
}

// AlikeItems links the items of a and b that are equal. Between those, it works inward from both
// ends and links items for as long as they are alike.
func AlikeItems(a, b []string) []Link {
	var links []Link
	from := Link{}
	for i, j := range EqualItems(a, b) {
		links = append(linkEnds(links, a[:i], b[:j], from), Link{i, j})
		from = Link{i + 1, j + 1}
	}
	return linkEnds(links, a, b, from)
}

// linkEnds appends the links at the start and at the end of a[from.A:] and b[from.B:].
func linkEnds(links []Link, a, b []string, from Link) []Link {
	for ; from.A < len(a) && from.B < len(b); from = (Link{from.A + 1, from.B + 1}) {
		score := Similarity(a[from.A], b[from.B])
		// With one item left against several, it goes to the end that it is more like.
		oneAgainstSeveral := (len(a)-from.A == 1) != (len(b)-from.B == 1)
		if score < AlikeEnough || oneAgainstSeveral && Similarity(a[len(a)-1], b[len(b)-1]) > score {
			break
		}
		links = append(links, from)
	}
	n, most := 0, min(len(a)-from.A, len(b)-from.B)
	for n < most && Similarity(a[len(a)-n-1], b[len(b)-n-1]) >= AlikeEnough {
		n++
	}
	for ; n > 0; n-- {
		links = append(links, Link{len(a) - n, len(b) - n})
	}
	return links
}

// Similarity is 1 for equal strings and 0 for those with nothing in common.
func Similarity(a, b string) float64 {
	if a == b {
		return 1
	}
	return 1 - float64(Distance(a, b))/float64(max(len(a), len(b)))
}

// Distance is the Levenshtein distance, or for long strings an upper bound that is cheap to find.
func Distance(a, b string) int {
	const longestByByte, longestByToken = 256, 4096
	head := chars.CommonPrefix(a, b)
	tail := chars.CommonSuffix(a[head:], b[head:])
	a, b = a[head:len(a)-tail], b[head:len(b)-tail]
	longer := max(len(a), len(b))
	if longer <= longestByByte {
		return text.Distance(a, b)
	}
	if longer > longestByToken {
		return longer
	}
	x, y := chars.Tokens(a), chars.Tokens(b)
	sum := 0
	for _, block := range text.DiffLines(x, y) {
		sum += max(len(strings.Join(x[block.OldStart:block.OldEnd], "")), len(strings.Join(y[block.NewStart:block.NewEnd], "")))
	}
	return min(sum, longer)
}
