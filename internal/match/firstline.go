package match

import (
	"slices"
	"strings"
)

// trueDepthRule returns the rule without a shift that explains the samples.
func (f *fit) trueDepthRule(samples []sample, fileIndent string) (rule, bool) {
	unit, step := f.fileUnit(fileIndent), f.editUnit()
	if (rule{}).explains(samples) && (len(samples) > 0 || !f.otherKind(unit)) {
		return rule{}, true
	}
	r := rule{step: stepOf(step, unit), unit: unit}
	showsUnit := len(samples) > 0 && unitOf(f.old[1:], f.new[min(1, len(f.new)):]) != ""
	return r, unit != "" && r.explains(samples) && (showsUnit || f.otherKind(unit))
}

// laterLinesAtTrueDepth decides, for a single old line sent without its full indentation, whether
// the further lines of the new text have theirs. If not, they are relative to the first.
func (f *fit) laterLinesAtTrueDepth(first sample, trueDepth rule) (yes, unclear bool) {
	lines := nonBlank(f.newIndex, 0, len(f.new))
	if len(lines) < 2 || lines[0] > 0 {
		return false, false
	}
	if len(f.old) > 1 {
		lines = f.pastContinuation(lines)
	}
	head, next := f.new[lines[0]], lines[1]
	if indentOf(f.new[0]) == first.file && first.old == "" && !strings.Contains(squeeze(f.sentNew), f.index.skeleton.text) {
		return true, false
	}
	second, _ := trueDepth.apply(indentOf(f.new[next]))
	depth, sent, actual := width(second, tabWidth), width(first.old, tabWidth), width(first.file, tabWidth)
	returns := slices.ContainsFunc(f.new[next:], func(line string) bool { return !isBlank(line) && indentOf(line) == first.old })
	switch {
	case first.old == "" && depth == 0:
		closes := strings.ContainsRune(")]}", firstRune(f.new[next])) && !opensBlock(head)
		return closes, !closes && next > lines[0]+1
	case opensBlock(head):
		return depth > actual && !returns, false
	}
	yes = (depth >= actual || sent == 0) && !returns
	return yes, yes && depth < actual && !f.enclosedAt(depth)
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

// opensBlock reports whether the line after this one is expected to be deeper.
func opensBlock(line string) bool {
	line = trim(line)
	last := lastRune(line)
	tag := last == '>' && !strings.Contains(line, "</") && !strings.HasSuffix(line, "/>")
	return len(trackBrackets(nil, line)) > 0 || tag || strings.ContainsRune(`:{([\=|&`, last) ||
		strings.HasSuffix(line, " then") || strings.HasSuffix(line, " do") || line == "else" ||
		strings.HasPrefix(line, "- ") && strings.Contains(line, ": ")
}
