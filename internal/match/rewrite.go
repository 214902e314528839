package match

import (
	"slices"
	"sort"
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// change says that a run of old lines becomes a run of new lines.
type change struct {
	text.Block
	// inPlace says that the new lines are a revision of the old ones, which are one pair.
	inPlace bool
}

// rewriter applies the difference between the old and the new text to the file's own lines.
type rewriter struct {
	*fit
	out       []string
	next      int // the first line of the file that is not yet in out
	objection string
	overwrote []int // lines of the file that differed from the old text where the edit changes it
	plain     *strings.Replacer
	aligned   []string // the indentation of each new line, if alignedIndent has been needed
	// inContext reads the new text, which starts at newAt, with the strings and comments that it begins and ends in.
	inContext *lexer
	newAt     int
}

// pairOf returns the pair that holds an old line. If there is none, it returns the next pair after it, or the last.
func (f *fit) pairOf(old int) (_ pair, found bool) {
	i := sort.Search(len(f.pairs)-1, func(i int) bool { return f.pairs[i].oldEnd > old })
	return f.pairs[i], f.pairs[i].old <= old && old < f.pairs[i].oldEnd
}

// pairsIn returns the pairs that hold the old lines [from, to), with their position.
func (f *fit) pairsIn(from, to int) (pairs []pair, at int) {
	at = sort.Search(len(f.pairs), func(i int) bool { return f.pairs[i].oldEnd > from })
	end := sort.Search(len(f.pairs), func(i int) bool { return f.pairs[i].old >= to })
	return f.pairs[at:max(at, end)], at
}

// removesExactly reports whether the edit removes lines, and the file has each of them byte for byte.
func (f *fit) removesExactly() bool {
	removes := false
	for _, b := range text.DiffLines(f.old, f.new) {
		for i := b.OldStart; i < b.OldEnd; i++ {
			if p, found := f.pairOf(i); !f.index.blank(i) {
				if removes = true; !found || p.wrapped() || f.file.raw(p.file) != f.old[i] {
					return false
				}
			}
		}
	}
	return removes
}

// lacksChangedLine reports whether the edit changes a line that the file does not have.
func (f *fit) lacksChangedLine() bool {
	if f.strayLines == 0 {
		return false
	}
	for _, b := range text.DiffLines(f.index.keys(0, len(f.old)), f.newIndex.keys(0, len(f.new))) {
		for i := b.OldStart; i < b.OldEnd; i++ {
			if _, found := f.pairOf(i); !found && !f.index.blank(i) {
				return true
			}
		}
	}
	return false
}

func squeezeAll(lines []string) []string {
	keys := make([]string, len(lines))
	for i, line := range lines {
		keys[i] = squeeze(line)
	}
	return keys
}

// rewrite returns the edits that the fit makes in the file's text.
func (f *fit) rewrite() (edits []text.Edit, overwrote []int, objection string) {
	w := &rewriter{fit: f, next: f.firstLine(), objection: f.reading.objection, plain: f.typographyUndone()}
	changes := w.changes()
	w.checkEnds(changes)
	for i, c := range changes {
		w.checkStrays(c, changes[:i])
		w.write(c)
	}
	w.copyUpTo(f.lastLine() + 1)
	w.checkBlocks()
	if w.objection != "" {
		return nil, nil, w.objection
	}
	s, result := w.claimSpace(strings.Join(w.out, "\n"))
	if len(w.out) == 0 && !f.midStart && s.end < len(f.file.text) && f.file.text[s.end] == '\n' {
		s.end++
	} else if len(w.out) == 0 && !f.midStart && !f.midEnd && s.start > 0 {
		s.start-- // the last line, which has no LF of its own
	}
	return shifted(difference(f.file.text[s.start:s.end], result), s.start), w.overwrote, ""
}

func (w *rewriter) refuse(objection string) {
	if w.objection == "" {
		w.objection = objection
	}
}

// claimSpace settles the whitespace beside a match inside a line. It stays as the file has it,
// unless only one of the texts has any there.
func (w *rewriter) claimSpace(result string) (span, string) {
	s, source := w.span, w.file.text
	if len(w.new) == 0 {
		return s, result
	}
	if w.midStart {
		before, after := indentOf(w.old[0]), indentOf(w.new[0])
		if before == "" && !isBlank(w.new[0]) && !isSpace(lastRune(source[:s.start])) {
			result = after + result
		} else if padded := isSpace(lastRune(w.sentOld)); before != "" && after == "" && !padded && !isWord(firstRune(result)) {
			s.start = len(strings.TrimRight(source[:s.start], " \t"))
		}
	}
	if padded := isSpace(lastRune(w.old[len(w.old)-1])); w.midEnd && (padded || isSpace(firstRune(source[s.end:])) && !isBlank(w.new[len(w.new)-1])) {
		if result = strings.TrimRight(result, " \t"); w.sentNew == "" {
			s.end = len(source) - len(strings.TrimLeft(source[s.end:], " \t"))
		}
	}
	return s, result
}

// changes returns what the edit does, with the lines that it only revises singled out.
func (w *rewriter) changes() []change {
	keys := func(lines []string) []string {
		if lines = slices.Clone(lines); w.indents.bareFirst || w.midStart {
			for i, line := range lines {
				lines[i], _ = w.indented(line, i == 0)
			}
		}
		return lines
	}
	var changes []change
	for _, b := range w.wholePairs(w.overMissingBlanks(text.DiffLines(keys(w.old), keys(w.new)))) {
		pairs, _ := w.pairsIn(b.OldStart, b.OldEnd)
		if slices.ContainsFunc(pairs, pair.wrapped) {
			changes = append(changes, change{b, len(pairs) == 1 && b.NewEnd > b.NewStart && pairs[0].oldEnd-pairs[0].old == b.OldEnd-b.OldStart})
			continue
		}
		var after []string
		if b.NewEnd > b.NewStart {
			after = w.newIndex.keys(b.NewStart, b.NewEnd)
		}
		old, replacement := b.OldStart, b.NewStart
		rest := func(oldEnd, newEnd int) {
			if old < oldEnd || replacement < newEnd {
				changes = append(changes, change{Block: text.Block{OldStart: old, OldEnd: oldEnd, NewStart: replacement, NewEnd: newEnd}})
			}
		}
		for _, p := range alike(w.index.keys(b.OldStart, b.OldEnd), after) {
			i, j := b.OldStart+p.old, b.NewStart+p.file
			rest(i, j)
			old, replacement = i+1, j+1
			changes = append(changes, change{text.Block{OldStart: i, OldEnd: old, NewStart: j, NewEnd: replacement}, true})
		}
		rest(b.OldEnd, b.NewEnd)
	}
	return changes
}

// overMissingBlanks joins two insertions that only blank lines divide which the file lacks.
// Those then stand inside the new text, and are written with it.
func (w *rewriter) overMissingBlanks(blocks []text.Block) []text.Block {
	missing := func(from, to int) bool {
		pairs, _ := w.pairsIn(from, to)
		return len(pairs) == 0 && w.index.run(from, to) == ""
	}
	var out []text.Block
	for _, b := range blocks {
		if last := len(out) - 1; last >= 0 && b.OldStart == b.OldEnd && out[last].NewStart < out[last].NewEnd && missing(out[last].OldStart, b.OldEnd) {
			out[last].OldEnd, out[last].NewEnd = b.OldEnd, b.NewEnd
		} else {
			out = append(out, b)
		}
	}
	return out
}

// wholePairs extends the blocks so that none starts or ends inside a wrapped statement.
func (w *rewriter) wholePairs(blocks []text.Block) []text.Block {
	var out []text.Block
	for _, b := range blocks {
		if p, found := w.pairOf(b.OldStart); found {
			b.NewStart, b.OldStart = b.NewStart-(b.OldStart-p.old), p.old
		}
		if p, found := w.pairOf(b.OldEnd - 1); found {
			b.NewEnd, b.OldEnd = b.NewEnd+(p.oldEnd-b.OldEnd), p.oldEnd
		}
		if last := len(out) - 1; last >= 0 && b.OldStart < out[last].OldEnd {
			out[last].OldEnd, out[last].NewEnd = b.OldEnd, b.NewEnd
		} else {
			out = append(out, b)
		}
	}
	return out
}

// checkEnds refuses to treat a part of a line as a whole one. The old text may stop short of the
// line's end by a slip, and the rest would end up on another statement.
func (w *rewriter) checkEnds(changes []change) {
	if len(changes) == 0 || w.file.lang.layout == prose || len(w.old) == 1 && len(w.new) == 1 {
		return
	}
	first, last := changes[0], changes[len(changes)-1]
	if w.midStart && first.OldStart == 0 && !first.inPlace && (first.OldEnd == 0 || first.NewEnd == 0) {
		w.refuse(partOfLine)
	}
	if !w.midEnd || last.OldEnd < len(w.old) {
		return
	}
	rest := w.file.trimmed(span{w.end, w.file.end(w.lastLine())})
	comment := w.file.settingAt(rest.start+1).isComment() && w.file.settingAt(rest.start) == inCode
	switch {
	case last.OldStart == last.OldEnd && comment:
		w.end, w.midEnd = w.file.end(w.lastLine()), false
	case last.OldStart == last.OldEnd, last.NewStart == last.NewEnd:
		w.refuse(partOfLine)
	case len(w.old) > 1 && !comment && !strings.ContainsRune(";,:(){}]\"'", firstRune(w.file.text[rest.start:])):
		w.refuse(partOfLine)
	}
}

// checkStrays refuses a change that touches a line which only one side has.
func (w *rewriter) checkStrays(c change, earlier []change) {
	stray := func(i int) bool {
		_, found := w.pairOf(i)
		return i >= 0 && i < len(w.old) && !found && !w.index.blank(i)
	}
	for i := c.OldStart; i < c.OldEnd; i++ {
		if stray(i) {
			w.refuse(commentChanged)
		}
	}
	for i := c.NewStart; i < c.NewEnd && !c.inPlace; i++ {
		if above, below := stray(c.OldStart-1), stray(c.OldEnd); above && below || (above || below) && w.newIndex.comments[i] {
			w.refuse(commentChanged)
		}
	}
	pairs, at := w.pairsIn(c.OldStart, c.OldEnd)
	if len(earlier) > 0 && len(pairs) > 0 && at > 0 {
		// Between two changed lines, an unseen one stays only if both stay where they are.
		if last := earlier[len(earlier)-1]; last.OldEnd == c.OldStart && last.OldEnd > last.OldStart && (!w.staysPut(last) || !w.staysPut(c)) {
			pairs = w.pairs[at-1 : at+len(pairs)]
		}
	}
	for i := 1; i < len(pairs); i++ {
		if w.file.at[pairs[i-1].fileEnd] < w.file.at[pairs[i].file] {
			w.refuse(unseenLine)
		}
	}
}

// staysPut reports whether a change revises a line at its old depth.
func (w *rewriter) staysPut(c change) bool {
	return c.inPlace && indentOf(w.old[c.OldStart]) == indentOf(w.new[c.NewStart]) &&
		(!w.indents.bareFirst && !w.midStart || (c.OldStart == 0) == (c.NewStart == 0))
}

func (w *rewriter) copyUpTo(line int) {
	for ; w.next < line; w.next++ {
		w.out = append(w.out, w.textOf(w.next, w.next+1))
	}
}

func (w *rewriter) write(c change) {
	pairs, at := w.pairsIn(c.OldStart, c.OldEnd)
	var lines []string
	for i := c.NewStart; i < c.NewEnd; i++ {
		lines = append(lines, w.newLine(i, c))
	}
	above, below := w.firstLine(), w.lastLine()+1
	if at > 0 {
		above = w.pairs[at-1].fileEnd
	}
	if at+len(pairs) < len(w.pairs) {
		below = w.pairs[at+len(pairs)].file
	}
	var from, to int
	if len(pairs) > 0 {
		from, to = pairs[0].file, pairs[len(pairs)-1].fileEnd
	} else {
		from = w.insertionPoint(lines, max(above, w.next), below)
		to = from
	}
	if len(pairs) == 1 && (c.inPlace || c.OldEnd-c.OldStart == 1 && len(lines) == 1) {
		lines = []string{w.revised(c, pairs[0], strings.Join(lines, "\n"))}
	} else {
		for i, line := range lines {
			lines[i] = w.plain.Replace(line)
		}
		lines = w.withoutRepeats(lines, max(above, w.next), from, to, below)
		for _, p := range pairs {
			if w.used.has(tierSimilar) && w.index.line(p.old) != w.file.line(p.file) {
				w.overwrote = append(w.overwrote, p.file)
			}
		}
	}
	w.copyUpTo(from)
	w.out, w.next = append(w.out, lines...), max(w.next, to)
}

// insertionPoint chooses where among the file's unseen lines [above, below) new lines go.
func (w *rewriter) insertionPoint(lines []string, above, below int) int {
	if above >= below || len(lines) == 0 || above == 0 {
		return above
	}
	last := trim(lines[len(lines)-1])
	if strings.HasPrefix(last, "@") || strings.HasPrefix(last, "#[") {
		return below // an annotation belongs to what follows
	}
	if w.belongsBelow(lines, above-1, below) {
		for above < below && w.file.blank(above) {
			above++
		}
	}
	return above
}

// belongsBelow reports whether new lines go with the file's line below them rather than the one above.
func (w *rewriter) belongsBelow(lines []string, above, below int) bool {
	depth, last := indentOf(lines[0]), lines[len(lines)-1]
	if isBlank(lines[0]) || !w.file.isLine(below) || depth != indentOf(w.file.raw(below)) {
		return false
	}
	likeBelow := similarity(squeeze(last), w.file.line(below))
	return len(depth) < len(indentOf(w.file.raw(above))) || w.file.lang.commentLine(trim(last), new(bool)) ||
		likeBelow >= alikeEnough && similarity(squeeze(lines[0]), w.file.line(above)) < alikeEnough
}

// withoutRepeats drops the first and last of the new lines for the file's [from, to) if the file
// has them already, unseen by the old text, in [above, from) and [to, below).
func (w *rewriter) withoutRepeats(lines []string, above, from, to, below int) []string {
	same := func(lines []string, at int) bool {
		return slices.Equal(squeezeAll(lines), w.file.keys(at, at+len(lines)))
	}
	if n := from - above; n > 0 && n <= len(lines) && same(lines[:n], above) {
		lines = lines[n:]
	}
	if n := below - to; n > 0 && n <= len(lines) {
		if same(lines[len(lines)-n:], to) {
			return lines[:len(lines)-n]
		}
		if from == to && same(lines[:n], to) {
			w.copyUpTo(below)
			return lines[n:]
		}
	}
	return lines
}
