package match

import (
	"sort"
	"strings"
)

// newLine returns a line of the new text, indented for the file.
func (w *rewriter) newLine(i int, c change) string {
	line, m := w.new[i], &w.indents
	if isBlank(line) || m.asGiven || m.rule == (rule{}) && !m.uneven && !m.bareFirst && !w.midStart {
		return line
	}
	if i > 0 && !m.movesString && w.startsInString(i) {
		return line
	}
	if p, found := w.pairOf(c.OldStart); found && i == c.NewStart && w.staysPut(c) {
		return indentOf(w.textOf(p.file, p.file+1)) + trimLeft(line)
	}
	if w.file.lang.aligned && m.step > 0 && !m.uneven && !m.bareFirst && !w.midStart {
		return w.alignedIndent(i) + trimLeft(line)
	}
	if m.uneven && (i > 0 || !m.bareFirst && !w.midStart) {
		if indent, ok := w.indentBySample(indentOf(line), c); ok {
			return indent + trimLeft(line)
		}
	}
	line, ok := w.indented(line, i == 0)
	if !ok || m.unclear {
		w.refuse(unknownDepth)
	}
	return line
}

// alignedIndent returns the indentation of a new line under a change of unit, where text lines up
// after a list marker: that distance stays as it is, and all below it moves along.
func (w *rewriter) alignedIndent(line int) string {
	if w.aligned != nil {
		return w.aligned[line]
	}
	w.aligned = make([]string, len(w.new))
	var parents []int
	for _, i := range nonBlank(w.newIndex, 0, len(w.new)) {
		indent := indentOf(w.new[i])
		for len(parents) > 0 && len(indentOf(w.new[parents[len(parents)-1]])) >= len(indent) {
			parents = parents[:len(parents)-1]
		}
		mapped, ok := w.indents.apply(indent)
		if !ok {
			w.refuse(unknownDepth)
		}
		if len(parents) > 0 {
			parent := parents[len(parents)-1]
			outer := indentOf(w.new[parent])
			outerMapped, _ := w.indents.apply(outer)
			deeper, marker := len(mapped)-len(outerMapped), listMarker(w.new[parent][len(outer):])
			if beyond := len(indent) - len(outer); marker > 0 && beyond >= marker && !w.sampled(i) && !strings.Contains(indent, "\t") || deeper <= 0 {
				deeper = beyond
			}
			if w.indents.unit != "\t" {
				mapped = w.aligned[parent] + strings.Repeat(" ", deeper)
			}
		}
		w.aligned[i], parents = mapped, append(parents, i)
	}
	return w.aligned[line]
}

// sampled reports whether the old text shows that a new line's depth, below a list item, follows the rule.
func (w *rewriter) sampled(line int) bool {
	samples, indent := w.indents.samples, indentOf(w.new[line])
	for i := 1; i < min(len(samples), nearLines); i++ {
		if above := samples[i-1]; samples[i].old == indent && len(above.old) < len(indent) && listMarker(trimLeft(w.old[above.line])) > 0 {
			return true
		}
	}
	return false
}

// listMarker returns the width of the "- " or "1. " with which a line starts, or 0.
func listMarker(line string) int {
	marker, _, found := strings.Cut(line, " ")
	if sign := strings.TrimLeft(marker, "0123456789"); found && (marker == "-" || marker == "*" || sign == "." && sign != marker) {
		return len(marker) + 1
	}
	return 0
}

// startsInString reports whether a line of the new text will continue a string.
func (w *rewriter) startsInString(line int) bool {
	if w.inContext == nil {
		before, after := w.file.text[w.file.regionAt(w.start).start:w.start], w.file.text[w.end:w.file.regionAt(w.end).end]
		w.inContext, w.newAt = newLexer(before+w.newIndex.text+after, w.file.lang), len(before)
	}
	return w.inContext.settingAt(w.newAt+w.newIndex.starts[line]) == inString
}

// indentBySample returns the file's indentation of the old lines that were sent with the given
// one: those in and beside the change if it has any, else all. They must agree.
func (w *rewriter) indentBySample(indent string, c change) (found string, ok bool) {
	samples := w.indents.samples
	from := sort.Search(len(samples), func(i int) bool { return samples[i].line >= c.OldStart })
	to := sort.Search(len(samples), func(i int) bool { return samples[i].line >= c.OldEnd })
	for _, group := range [][]sample{samples[from:to], samples[max(0, from-1):min(len(samples), to+1)], samples} {
		for _, s := range group {
			if s.old == indent && ok && s.file != found {
				return "", false
			}
			if s.old == indent {
				found, ok = s.file, true
			}
		}
		if ok {
			// Lines sent flat that open a block would all get one depth.
			return found, w.indents.ruled || !w.flatBlock(c)
		}
	}
	return "", false
}

func (w *rewriter) flatBlock(c change) bool {
	for i := c.NewStart + 1; i < c.NewEnd; i++ {
		if opensBlock(w.new[i-1]) && indentOf(w.new[i-1]) == indentOf(w.new[i]) {
			return true
		}
	}
	return false
}

// indented returns a line of either text with the indentation that the rule gives it.
func (w *rewriter) indented(line string, first bool) (_ string, ok bool) {
	m, indent := &w.indents, indentOf(line)
	switch {
	case indent == line || m.asGiven:
		return line, true
	case first && w.midStart:
		return line[len(indent):], true
	case m.bareFirst && indent == m.samples[0].old && indent == " "+m.samples[0].file:
		return line[1:], true
	case first && m.bareFirst && indent != m.samples[0].file:
		beyond, ok := strings.CutPrefix(indent, m.samples[0].old)
		mapped, _ := m.apply(beyond)
		if !ok {
			return m.lead + line, true
		}
		return m.samples[0].file + mapped + line[len(indent):], true
	case !m.ruled:
		return line, false
	}
	mapped, ok := m.apply(indent)
	if !ok {
		return line, false
	}
	return mapped + line[len(indent):], true
}
