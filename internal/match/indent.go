package match

import (
	"cmp"
	"slices"
	"strings"
)

// tabWidth is the columns of a tab where nothing better is known.
const tabWidth = 4

// rule turns an indentation of the edit into the file's. The zero rule changes nothing.
type rule struct {
	// from becomes to.
	from, to string
	// step columns beyond from become one unit. With a step of 0, the rest is kept as it is.
	step int
	unit string
}

func (r rule) apply(indent string) (_ string, ok bool) {
	if r.step == 0 {
		rest, ok := strings.CutPrefix(indent, r.from)
		return r.to + rest, ok
	}
	beyond := width(indent, r.step) - width(r.from, r.step)
	spaces := (beyond%r.step + r.step) % r.step
	levels := (beyond - spaces) / r.step
	if levels >= 0 {
		return r.to + strings.Repeat(r.unit, levels) + strings.Repeat(" ", spaces), true
	}
	shallower, ok := strings.CutPrefix(r.to, strings.Repeat(r.unit, -levels))
	return shallower + strings.Repeat(" ", spaces), ok
}

func width(indent string, tab int) int {
	return len([]rune(indent)) + strings.Count(indent, "\t")*(tab-1)
}

// sample is the indentation of one line in the old text and in the file.
type sample struct {
	old, file string
	line      int  // in the old text
	soft      bool // a comment or a continuation, whose indentation is no structure
	inString  bool
}

func (r rule) explains(samples []sample) bool {
	return !slices.ContainsFunc(samples, func(s sample) bool {
		mapped, ok := r.apply(s.old)
		return !ok || mapped != s.file
	})
}

// indentation is what the matched lines show of how to indent the new ones.
type indentation struct {
	rule
	samples []sample
	// ruled is false if no rule holds; uneven, if it does not hold for every line.
	ruled, uneven bool
	// lead is the indentation that the first line was sent without.
	lead        string
	bareFirst   bool
	movesString bool // the lines inside strings follow the rule too
	asGiven     bool
	unclear     bool // it cannot be told whether the later lines of the new text are relative to its first
}

func (f *fit) learnIndentation() {
	m := &f.indents
	m.samples, m.ruled = f.sampleIndents(), true
	differs := func(s sample) bool { return s.old != s.file }
	if !slices.ContainsFunc(m.samples, differs) {
		if oneLevel(m.samples) && len(m.samples) > 0 {
			m.rule, _ = f.ruleFor(m.samples)
		}
		return
	}
	f.used.add(tierIndentation)
	hard := slices.DeleteFunc(slices.Clone(m.samples), func(s sample) bool { return s.soft || s.inString && !differs(s) })
	m.movesString = slices.ContainsFunc(hard, func(s sample) bool { return s.inString })
	switch {
	case f.file.lang.layout == tabular, m.samples[0].inString && !f.startsInsideIndent():
		f.object(spaceInString)
	case f.hunk && (f.removesExactly() || f.addsAtTrueDepth()):
		m.asGiven = true
	case f.findRule(m.samples):
		m.asGiven = f.newAtTrueDepth()
	case f.findRule(hard):
		m.uneven = true
	case m.movesString:
		f.object(spaceInString)
	case f.file.lang.layout == freeForm, f.file.lang.delimited, sameNesting(hard):
		m.ruled, m.uneven = false, true
	default:
		f.object(otherStructure)
	}
}

// sameNesting reports whether the lines that are deeper than others in the old text, and only they, are so in the file.
func sameNesting(samples []sample) bool {
	const terminalTab = 8 // what a file that mixes tabs and spaces counts on
	sorted := slices.SortedFunc(slices.Values(samples), func(a, b sample) int { return width(a.old, terminalTab) - width(b.old, terminalTab) })
	for i := 1; i < len(sorted); i++ {
		a, b := sorted[i-1], sorted[i]
		if cmp.Compare(width(a.old, terminalTab), width(b.old, terminalTab)) != cmp.Compare(width(a.file, terminalTab), width(b.file, terminalTab)) {
			return false
		}
	}
	return len(sorted) > 0
}

// newAtTrueDepth reports whether only the old text was sent at the wrong depth: the new one, which
// changes code, starts at the file's depth and has the file's margin.
func (f *fit) newAtTrueDepth() bool {
	m, lines := &f.indents, nonBlank(f.newIndex, 0, len(f.new))
	if first := m.samples[0]; m.bareFirst || f.midStart || len(lines) == 0 || first.old == first.file || indentOf(f.new[lines[0]]) != first.file {
		return false
	}
	margin := slices.MinFunc(m.samples, func(a, b sample) int { return len(a.file) - len(b.file) }).file
	return f.newIndex.skeleton.text != f.index.skeleton.text &&
		!slices.ContainsFunc(lines, func(i int) bool { return !strings.HasPrefix(f.new[i], margin) })
}

// addsAtTrueDepth reports whether a hunk's first added line fits the file's line above it, and not
// its own context: the context lost a space to the patch's margin, or was retyped.
func (f *fit) addsAtTrueDepth() bool {
	added := 0
	for added < min(len(f.old), len(f.new)) && f.old[added] == f.new[added] {
		added++
	}
	i := slices.IndexFunc(f.new[added:], func(line string) bool { return !isBlank(line) })
	if i < 0 || len(f.new) <= len(f.old) || !slices.Equal(f.old[added:], f.new[len(f.new)-len(f.old)+added:]) {
		return false
	}
	samples, indent := f.indents.samples, indentOf(f.new[added+i])
	if !slices.ContainsFunc(samples, func(s sample) bool { return s.old != s.file && " "+s.old != s.file }) {
		return len(indent)%2 == len(samples[0].file)%2
	}
	above := slices.IndexFunc(samples, func(s sample) bool { return s.line == added-1 })
	return above >= 0 && !opensBlock(f.old[added-1]) && indent == samples[above].file && len(indent) > len(samples[above].old)
}

// startsInsideIndent reports whether only the first line's indentation differs, by being shorter.
func (f *fit) startsInsideIndent() bool {
	s := f.indents.samples
	return f.mayBeBare(s[0]) && rule{}.explains(s[1:])
}

func (f *fit) mayBeBare(s sample) bool {
	return s.line == 0 && !f.startsLine && s.old != s.file && strings.HasSuffix(s.file, s.old)
}

func (f *fit) sampleIndents() []sample {
	var samples []sample
	var open []rune
	continued := false
	for _, p := range f.pairs {
		if f.index.blank(p.old) {
			continue
		}
		s := sample{old: indentOf(f.old[p.old]), file: indentOf(f.file.raw(p.file)), line: p.old}
		inBrackets := len(open) > 0 && (open[len(open)-1] != '{' || f.file.lang.layout == offside)
		s.soft = f.index.comments[p.old] || continued || inBrackets && f.file.lang.program
		if !f.index.comments[p.old] {
			code := f.index.run(p.old, p.oldEnd)
			open, continued = trackBrackets(open, code), strings.HasSuffix(code, `\`)
		}
		if !f.midStart || p.old > 0 {
			samples = append(samples, s)
		}
	}
	if slices.ContainsFunc(samples, func(s sample) bool { return s.old != s.file }) {
		for i, s := range samples {
			p, _ := f.pairOf(s.line)
			samples[i].inString = f.file.settingAt(f.file.starts[p.file]) == inString
			samples[i].soft = s.soft && !samples[i].inString
		}
	}
	return samples
}

// trackBrackets returns the brackets that are open after a line. It passes over quoted text.
func trackBrackets(open []rune, line string) []rune {
	quote := rune(0)
	for i, r := range line {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '"' || r == '\'':
			quote = r
		case r == '#', strings.HasPrefix(line[i:], "//"):
			return open
		case r == '(' || r == '[' || r == '{':
			open = append(open, r)
		case (r == ')' || r == ']' || r == '}') && len(open) > 0:
			open = open[:len(open)-1]
		}
	}
	return open
}

func oneLevel(samples []sample) bool {
	return !slices.ContainsFunc(samples, func(s sample) bool { return s.old != samples[0].old })
}

// findRule sets the simplest rule that explains the samples. The first line may have been sent
// without its indentation, if the other lines are at their true depth.
func (f *fit) findRule(samples []sample) bool {
	if len(samples) == 0 {
		return false
	}
	m, first := &f.indents, samples[0]
	if first.line == 0 && first.old == " "+first.file && len(samples) > 1 && (rule{}).explains(samples[1:]) {
		m.rule, m.bareFirst = rule{}, true // a stray space before the text
		return true
	}
	if r, bare, ok := f.ruleByBlocks(samples); ok {
		if m.rule, m.bareFirst = r, bare; bare {
			m.lead = first.file
		}
		return true
	}
	all, ok := f.ruleFor(samples)
	if f.mayBeBare(first) {
		rest, restOK := f.trueDepthRule(samples[1:], first.file)
		bare := restOK && (!ok || all.step > 0 && (rest.step == 0 || rest.step < all.step))
		if len(samples) == 1 {
			rest, bare, m.unclear = f.laterLinesAtTrueDepth(first, rest)
		} else if bare && !showIndentation(samples[1:]) && len(f.new) > 1 {
			rest, m.unclear = f.widthOfLaterLines(first, rest, f.new[0], f.new[1])
		}
		if bare {
			m.rule, m.bareFirst, m.lead = rest, true, strings.TrimSuffix(first.file, first.old)
			return true
		}
	}
	m.rule = all
	return ok
}

// ruleFor returns a shift that explains the samples, or else a shift with a change of unit.
func (f *fit) ruleFor(samples []sample) (rule, bool) {
	base := slices.MinFunc(samples, func(a, b sample) int { return width(a.old, tabWidth) - width(b.old, tabWidth) })
	shared := commonSuffix(base.old, base.file)
	shift := rule{from: base.old[:len(base.old)-shared], to: base.file[:len(base.file)-shared]}
	shifts := (shift.from == "" || shift.to == "") && shift.explains(samples)
	if shifts && !oneLevel(samples) {
		return shift, true
	}
	unit, step := f.fileUnit(base.file), f.editUnit()
	rescales := step != "" && step != unit && shift != rule{} && (!f.file.lang.aligned || f.file.lang.blockScalars && f.blockUnit(0) == step)
	if shifts && (unit == "" || !rescales && !f.otherKind(unit)) {
		return shift, true
	}
	if unit == "" {
		return rule{}, false
	}
	scaled := rule{from: base.old, to: base.file, unit: unit}
	if strings.HasSuffix(base.file, "\t ") { // the inside of a block comment
		scaled.from, scaled.to = strings.TrimSuffix(base.old, " "), strings.TrimSuffix(base.file, " ")
	}
	for _, scaled.step = range []int{stepOf(step, unit), 4, 2, 8, 3, 1} {
		if scaled.explains(samples) {
			return scaled, true
		}
	}
	return shift, shifts
}
