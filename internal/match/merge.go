package match

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/text"
)

// revised returns the file's text of a pair with the edit's revision made in it. What the edit
// leaves alone keeps the file's spacing, wrapping and typography; the line starts and ends as replacement does.
func (w *rewriter) revised(c change, p pair, replacement string) string {
	have, old, want := trim(w.textOf(p.file, p.fileEnd)), trim(strings.Join(w.old[c.OldStart:c.OldEnd], "\n")), trim(replacement)
	if have == old || want == "" {
		return w.plain.Replace(replacement)
	}
	indent := indentOf(replacement)
	if c.OldEnd-c.OldStart > 1 { // the later lines of both texts are compared at the file's depth
		lines := slices.Clone(w.old[c.OldStart:c.OldEnd])
		for i, line := range lines {
			lines[i], _ = w.indented(line, false)
		}
		old = trim(strings.Join(lines, "\n"))
	}
	merged, clean := merge(old, have, want, w.plain)
	if sameCode := !w.used.has(tierSimilar) || squeeze(have) == squeeze(old); !sameCode && !clean {
		merged = want
		w.overwrote = append(w.overwrote, p.file)
	} else if sameCode && (!w.equivalent(merged, want) || p.wrapped() && !w.keepsWrapping(c, have, old, want)) {
		merged = w.plain.Replace(want)
	}
	return indent + merged + replacement[len(indent)+len(want):]
}

// keepsWrapping reports whether a statement that the file wraps differently can stay so under a change.
// A last comma may not follow everything that can end a list, so it stays only if words alone change.
func (w *rewriter) keepsWrapping(c change, have, old, want string) bool {
	if !w.staysPut(c) || w.file.lang.program && c.NewEnd-c.NewStart != c.OldEnd-c.OldStart {
		return false
	}
	sameShape := func(a, b string) bool { return a == b || isWord(firstRune(a)) && isWord(firstRune(b)) }
	return strings.Count(have, ",") == strings.Count(old, ",") || slices.EqualFunc(tokens(old), tokens(want), sameShape)
}

// equivalent reports whether two texts differ only in formatting.
func (w *rewriter) equivalent(a, b string) bool {
	if a != trim(a) {
		return false
	}
	_, objection := compare(newIndex(a, w.file.lang), span{0, len(a)}, b)
	return objection == ""
}

// merge makes both sets of changes to base, token by token. Where they collide it takes edited's,
// through plain, and clean is false.
func merge(base, file, edited string, plain *strings.Replacer) (merged string, clean bool) {
	const longest = 256 << 10
	if len(base) > longest {
		return plain.Replace(edited), false
	}
	from, ours, theirs := tokens(base), tokens(file), tokens(edited)
	kept, made := text.DiffLines(from, ours), text.DiffLines(from, theirs)
	var out strings.Builder
	at, clean, wrote := 0, true, false
	write := func(b text.Block, replacement string) {
		out.WriteString(strings.Join(from[at:b.OldStart], ""))
		out.WriteString(replacement)
		at = b.OldEnd
	}
	// What the edit adds before a closing bracket goes before the space that the file has there.
	closesWrap := func(k, m text.Block) bool {
		return k.OldStart == k.OldEnd && m.OldStart == m.OldEnd && k.OldStart == m.OldStart && k.OldStart < len(from) &&
			strings.ContainsAny(from[k.OldStart], ")]}") && isBlank(strings.Join(ours[k.NewStart:k.NewEnd], ""))
	}
	// A space between two things that the edit writes is the edit's, even if the file has none there.
	enclosed := func(k, m text.Block) bool {
		return wrote && k.OldStart == at && k.OldEnd == m.OldStart && k.NewStart == k.NewEnd && isBlank(strings.Join(from[at:k.OldEnd], ""))
	}
	writeMade := func() {
		write(made[0], plain.Replace(strings.Join(theirs[made[0].NewStart:made[0].NewEnd], "")))
		made, wrote = made[1:], true
	}
	for len(kept) > 0 || len(made) > 0 {
		switch {
		case len(kept) > 0 && len(made) > 0 && closesWrap(kept[0], made[0]):
			writeMade()
		case len(kept) > 0 && len(made) > 0 && enclosed(kept[0], made[0]):
			kept = kept[1:]
		case len(kept) > 0 && kept[0].OldStart < at, len(kept) > 0 && len(made) > 0 && collide(kept[0], made[0]):
			kept, clean = kept[1:], false
		case len(made) == 0 || len(kept) > 0 && kept[0].OldEnd <= made[0].OldStart:
			write(kept[0], strings.Join(ours[kept[0].NewStart:kept[0].NewEnd], ""))
			kept, wrote = kept[1:], false
		default:
			writeMade()
		}
	}
	write(text.Block{OldStart: len(from)}, "")
	return out.String(), clean
}

func collide(a, b text.Block) bool {
	return a.OldStart < b.OldEnd && b.OldStart < a.OldEnd || a.OldStart == b.OldStart && a.OldEnd == b.OldEnd
}

// typographyUndone returns a replacer for the typographic characters that the old text has where
// the file has plain ones: the new text has them by the same slip.
func (f *fit) typographyUndone() *strings.Replacer {
	var swaps []string
	if f.used.has(tierTypography) {
		seen := map[rune]bool{}
		for _, r := range f.index.text {
			if r < utf8.RuneSelf || seen[r] {
				continue
			}
			seen[r] = true
			plain, _ := appendPlain(nil, string(r))
			if isSpace(r) {
				plain = []byte(plainSpace(string(r)))
			}
			if utf8.RuneCount(plain) == len(plain) && !strings.ContainsRune(f.file.text[f.start:f.end], r) {
				swaps = append(swaps, string(r), string(plain))
			}
		}
	}
	return strings.NewReplacer(swaps...)
}

// alikeEnough is the similarity from which one line counts as a revision of another.
const alikeEnough = 0.5

// alike pairs the items of a and b that are equal, and at both ends of each run between those,
// the ones that are alike. A pair's old is the position in a, and its file that in b.
func alike(a, b []string) []pair {
	var pairs []pair
	i, j := 0, 0
	between := func(aEnd, bEnd int) {
		for ; i < aEnd && j < bEnd && similarity(a[i], b[j]) >= alikeEnough; i, j = i+1, j+1 {
			if aEnd-i != bEnd-j && similarity(a[aEnd-1], b[bEnd-1]) > similarity(a[i], b[j]) && min(aEnd-i, bEnd-j) == 1 {
				break // the one line left is nearer to the other end
			}
			pairs = append(pairs, linePair(i, j))
		}
		n := 0
		for i < aEnd-n && j < bEnd-n && similarity(a[aEnd-n-1], b[bEnd-n-1]) >= alikeEnough {
			n++
		}
		for ; n > 0; n-- {
			pairs = append(pairs, linePair(aEnd-n, bEnd-n))
		}
	}
	for x, y := range equalLines(a, b) {
		between(x, y)
		pairs, i, j = append(pairs, linePair(x, y)), x+1, y+1
	}
	between(len(a), len(b))
	return pairs
}

// similarity is 1 for equal strings and 0 for those with nothing in common.
func similarity(a, b string) float64 {
	if a == b {
		return 1
	}
	return 1 - float64(distance(a, b))/float64(max(len(a), len(b)))
}

// distance is the Levenshtein distance, or for long strings an upper bound that is cheap to find.
func distance(a, b string) int {
	const piece = 256
	head := commonPrefix(a, b)
	tail := commonSuffix(a[head:], b[head:])
	a, b = a[head:len(a)-tail], b[head:len(b)-tail]
	if len(a) <= piece && len(b) <= piece {
		return text.Distance(a, b)
	}
	if len(a) > 16*piece || len(b) > 16*piece {
		return max(len(a), len(b))
	}
	x, y := tokens(a), tokens(b)
	sum := 0
	for _, block := range text.DiffLines(x, y) {
		sum += max(len(strings.Join(x[block.OldStart:block.OldEnd], "")), len(strings.Join(y[block.NewStart:block.NewEnd], "")))
	}
	return min(sum, max(len(a), len(b)))
}
