package match

import (
	"slices"
	"strings"
)

// trueDepthRule returns the rule without a shift that explains the samples.
func (f *fit) trueDepthRule(samples []sample, fileIndent string) (rule, bool) {
	unit, step := f.fileUnit(fileIndent), f.editUnit()
	if (rule{}).explains(samples) && (showIndentation(samples) || !f.otherKind(unit)) {
		return rule{}, true
	}
	r := rule{step: stepOf(step, unit), unit: unit}
	showsUnit := len(samples) > 0 && unitOf(f.old[1:], f.new[min(1, len(f.new)):]) != ""
	return r, unit != "" && r.explains(samples) && (showsUnit || f.otherKind(unit))
}

func showIndentation(samples []sample) bool {
	return slices.ContainsFunc(samples, func(s sample) bool { return s.old != "" })
}

// ruleByBlocks is for several old lines, the first of them bare, and a new text whose blocks show another
// width than the file's. A simpler rule may fit the few old lines by chance, so this one comes first.
func (f *fit) ruleByBlocks(samples []sample) (_ rule, trueDepth, ok bool) {
	first, lang := samples[0], f.file.lang
	if len(samples) < 2 || len(f.new) < 2 || first.old != "" || !f.mayBeBare(first) || !lang.program && !lang.blockScalars {
		return rule{}, false, false
	}
	step, unit := f.blockUnit(1), f.fileUnit(first.file)
	if step == "" || unit == "" || step == unit {
		return rule{}, false, false
	}
	absolute := rule{step: stepOf(step, unit), unit: unit}
	if relative := (rule{to: first.file, step: absolute.step, unit: unit}); relative.explains(samples) {
		return relative, false, true
	}
	return absolute, true, absolute.explains(samples[1:])
}

// laterLinesAtTrueDepth decides, for a single old line sent without its full indentation, whether
// the further lines of the new text have theirs, and by which rule. If not, they are relative to the first.
func (f *fit) laterLinesAtTrueDepth(first sample, trueDepth rule) (_ rule, yes, unclear bool) {
	lines := nonBlank(f.newIndex, 0, len(f.new))
	if len(lines) < 2 || lines[0] > 0 {
		return trueDepth, false, false
	}
	if len(f.old) > 1 {
		lines = f.pastContinuation(lines)
	}
	next := lines[1]
	head, line, lang := f.new[lines[0]], f.new[next], f.file.lang
	if indentOf(f.new[0]) == first.file && first.old == "" && !strings.Contains(squeeze(f.sentNew), f.index.skeleton.text) {
		return trueDepth, true, false
	}
	trueDepth, doubtful := f.widthOfLaterLines(first, trueDepth, head, line)
	second, _ := trueDepth.apply(indentOf(line))
	depth, sent, actual := width(second, tabWidth), width(first.old, tabWidth), width(first.file, tabWidth)
	oneUnit := slices.Contains([]string{"\t", "  ", "   ", "    "}, indentOf(line))
	returns := f.returnsTo(first.old, next)
	switch {
	case first.old == "" && depth == 0:
		closes := isCloser(firstRune(line)) && !opensBlock(head)
		return trueDepth, closes, !closes && next > lines[0]+1
	case first.old == "" && indentOf(line) == first.file && (!oneUnit || f.standsBeside(head, line)):
		return trueDepth, true, doubtful
	case first.old == "" && alignsWithBracket(head, depth) && !alignsWithBracket(first.file+head, depth) && depth != actual+width(f.fileUnit(first.file), tabWidth):
		return trueDepth, false, false
	case opensBlock(head), lang.program && lang.layout != offside && awaitsBody(head):
		yes = depth > actual && (!returns || sent == 0 && !oneUnit && startsBody(head))
		return trueDepth, yes, doubtful && (yes || unitOf([]string{head, line}) == "")
	case depth < actual && continuesStatement(line):
		return trueDepth, false, false
	}
	dedents := lang.layout == offside && sent == 0 && depth < actual && f.standsBeside(head, line)
	yes = (depth >= actual || sent == 0) && (!returns || dedents)
	return trueDepth, yes, yes && (doubtful || depth < actual && !f.enclosedAt(depth))
}

// returnsTo reports whether the new text, from a line on, comes back to the indentation of its first line
// while it is still in the same block. Text that has left the block is at the file's own margin there.
func (f *fit) returnsTo(indent string, from int) bool {
	open := []rune{'{'} // the block that the first line is in
	for i, line := range f.new {
		closers := trimLeft(line)
		closers = closers[:len(closers)-len(strings.TrimLeftFunc(closers, isCloser))]
		directive := f.file.lang.characters && firstRune(line) == '#'
		if i >= from && !isBlank(line) && indentOf(line) == indent && !directive {
			return len(trackBrackets(open, closers)) > 0 || indent != ""
		}
		if open = trackBrackets(open, line); len(open) == 0 && indent == "" {
			return false
		}
	}
	return false
}

// standsBeside reports whether line surely is no deeper than head, the one above it.
func (f *fit) standsBeside(head, line string) bool {
	lang := f.file.lang
	switch {
	case !lang.program && !lang.blockScalars, f.file.settingAt(f.core().start) == inDocstring:
		return false
	case lang.blockScalars && listMarker(head) > 0:
		return listMarker(trimLeft(line)) > 0 && lastRune(head) != ':'
	case f.file.comments[f.firstLine()], startsWithWord(trimLeft(line), " case default ") && (lang.tabs || startsWithWord(head, " case ") && !lang.delimited):
		return true
	case lang.delimited && slices.ContainsFunc(strings.Fields(head), func(word string) bool { return startsWithWord(word, openingWords) }):
		return false
	}
	return (endsStatement(head) || lastRune(head) == ',' && !opensBlock(head)) && !continuesStatement(line) && listMarker(trim(head)) == 0
}

// widthOfLaterLines checks a rule for lines at their true depth against the depth that line should have
// below head, the bare first line. It takes another width if the edit's own blocks show one that fits,
// and is doubtful if the depth is off in a way that another width would explain.
func (f *fit) widthOfLaterLines(first sample, given rule, head, line string) (_ rule, doubtful bool) {
	lang, unit, indent := f.file.lang, f.fileUnit(first.file), indentOf(line)
	nests := lang.layout == offside || lang.blockScalars // a line may end a block by its depth alone
	if unit == "" || indent == "" || first.old != "" || !lang.program && !nests || !startsBody(head) && !endsStatement(head) || !startsStatement(line) {
		return given, false
	}
	want := width(first.file, tabWidth)
	if startsBody(head) {
		want += width(unit, tabWidth)
	}
	depthBy := func(r rule) int {
		mapped, _ := r.apply(indent)
		return width(mapped, tabWidth)
	}
	if step := f.blockUnit(1); step != "" && step != unit {
		scaled := rule{step: stepOf(step, unit), unit: unit}
		if depthBy(scaled) == want || startsBody(head) && indent == step {
			return scaled, false
		}
		return given, nests || depthBy(given) != want
	}
	if depthBy(given) == want || nests && depthBy(given) < want && !startsBody(head) {
		return given, false
	}
	return given, slices.ContainsFunc([]int{2, 3, 4, 8}, func(step int) bool {
		depth := depthBy(rule{step: step, unit: unit})
		return len(indent)%step == 0 && (depth == want || nests && depth < want)
	})
}

// pastContinuation returns the given lines of the new text from the last one of its first statement on,
// if another follows. A continuation may have any depth, and so tells nothing.
func (f *fit) pastContinuation(lines []int) []int {
	var open []rune
	for i, line := range lines[:len(lines)-1] {
		if open = trackBrackets(open, f.newIndex.line(line)); len(open) == 0 && lastRune(f.newIndex.line(line)) != '\\' {
			return lines[i:]
		}
	}
	return lines
}

// enclosedAt reports whether one of the blocks around the fit's first line has the given depth.
func (f *fit) enclosedAt(depth int) bool {
	for line := f.firstLine(); line >= 0; line-- {
		if own := width(indentOf(f.file.raw(line)), tabWidth); own <= depth && !f.file.blank(line) && !f.file.comments[line] {
			return own == depth
		}
	}
	return false
}

// checkBlocks refuses a result that puts a statement at a depth where no block is. With a first line
// sent bare, that means the other lines were not indented in the way that they were read.
func (w *rewriter) checkBlocks() {
	samples := w.indents.samples
	if w.file.lang.layout != offside || !w.file.lang.program || len(samples) == 0 || samples[0].old != "" || !w.mayBeBare(samples[0]) {
		return
	}
	result := strings.Join(w.out, "\n")
	if strings.Contains(result, `"""`) || strings.Contains(result, "'''") {
		return // the lines of a string may have any depth
	}
	blocks, previous := []int{width(samples[0].file, tabWidth)}, ""
	var open []rune
	for line := range strings.SplitSeq(result, "\n") {
		if isBlank(line) || firstRune(line) == '#' {
			continue
		}
		if indent := indentOf(line); len(open) == 0 && lastRune(previous) != '\\' {
			depth := width(indent, tabWidth)
			deeper := depth > blocks[len(blocks)-1]
			fits := slices.Contains(blocks, depth) || depth < blocks[0] && w.enclosedAt(depth) || deeper && (opensBlock(previous) || strings.Contains(previous, "#"))
			if !fits && !slices.ContainsFunc(samples, func(s sample) bool { return s.file == indent }) {
				w.refuse(unknownDepth)
			}
			blocks = append(slices.DeleteFunc(blocks, func(block int) bool { return block >= depth }), depth)
		}
		open, previous = trackBrackets(open, line), line
	}
}
