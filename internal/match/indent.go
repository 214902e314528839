package match

import (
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
	case f.file.lang.layout == freeForm:
		m.ruled, m.uneven = false, true
	default:
		f.object(otherStructure)
	}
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
			code := f.index.skeleton.text[f.index.at[p.old]:f.index.at[p.oldEnd]]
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
	all, ok := f.ruleFor(samples)
	if f.mayBeBare(first) {
		rest, restOK := f.trueDepthRule(samples[1:], first.file)
		bare := restOK && (!ok || all.step > 0 && (rest.step == 0 || rest.step < all.step))
		if len(samples) == 1 {
			bare, m.unclear = f.laterLinesAtTrueDepth(first, rest)
		}
		if bare {
			m.rule, m.bareFirst, m.lead = rest, true, strings.TrimSuffix(first.file, first.old)
			return true
		}
	}
	m.rule = all
	return ok
}

// trueDepthRule returns the rule without a shift that explains the samples.
func (f *fit) trueDepthRule(samples []sample, fileIndent string) (rule, bool) {
	unit, step := f.fileUnit(fileIndent), f.editUnit()
	if (rule{}).explains(samples) && (len(samples) > 0 || !f.otherKind(unit)) {
		return rule{}, true
	}
	r := rule{step: stepOf(step, unit), unit: unit}
	return r, unit != "" && r.explains(samples) && f.otherKind(unit)
}

// laterLinesAtTrueDepth decides, for a single old line sent without its full indentation, whether
// the further lines of the new text have theirs. If not, they are relative to the first.
func (f *fit) laterLinesAtTrueDepth(first sample, trueDepth rule) (yes, unclear bool) {
	next := 1 + slices.IndexFunc(f.new[min(1, len(f.new)):], func(line string) bool { return !isBlank(line) })
	if next == 0 || isBlank(f.new[0]) {
		return false, false
	}
	if indentOf(f.new[0]) == first.file && first.old == "" && !strings.Contains(squeeze(f.sentNew), f.index.skeleton.text) {
		return true, false
	}
	second, _ := trueDepth.apply(indentOf(f.new[next]))
	depth, sent, actual := width(second, tabWidth), width(first.old, tabWidth), width(first.file, tabWidth)
	returns := slices.ContainsFunc(f.new[next:], func(line string) bool { return !isBlank(line) && indentOf(line) == first.old })
	switch {
	case first.old == "" && depth == 0:
		closes := strings.ContainsRune(")]}", firstRune(f.new[next])) && !opensBlock(f.new[0])
		return closes, !closes && next > 1
	case opensBlock(f.new[0]):
		return depth > actual && !returns, false
	}
	return (depth >= actual || sent == 0) && !returns, false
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
	rescales := step != "" && step != unit && shift != rule{} && !f.file.lang.aligned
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

// stepOf returns the columns of one level of the edit, whose unit may be unknown.
func stepOf(editUnit, fileUnit string) int {
	if editUnit == "" {
		editUnit = fileUnit
	}
	return max(1, width(editUnit, tabWidth))
}

// otherKind reports whether the edit indents with spaces and the file with tabs, or the reverse.
func (f *fit) otherKind(fileUnit string) bool {
	tabs, spaces := false, false
	for _, line := range slices.Concat(f.old, f.new) {
		if !isBlank(line) {
			tabs, spaces = tabs || line[0] == '\t', spaces || strings.HasPrefix(line, "  ")
		}
	}
	return fileUnit == "\t" && spaces && !tabs || fileUnit != "\t" && fileUnit != "" && tabs && !spaces
}

// editUnit returns one level of the edit's indentation, or "" if it shows none.
func (f *fit) editUnit() string {
	if unit := unitOf(f.old[1:], f.new[min(1, len(f.new)):]); unit != "" {
		return unit
	}
	return unitOf(f.old, f.new)
}

// fileUnit returns one level of the file's indentation around a line with the given indentation.
func (f *fit) fileUnit(indent string) string {
	const reach = 200
	if strings.HasPrefix(indent, "\t") {
		return "\t"
	}
	var near []string
	for i := max(0, f.firstLine()-reach); i < min(f.file.count(), f.firstLine()+reach); i++ {
		if line := f.file.raw(i); indent == "" || !strings.HasPrefix(line, "\t") {
			near = append(near, line)
		}
	}
	unit := unitOf(near)
	if indent == "" && f.file.lang.tabs && (unit == "" || f.file.lang.layout == byLine) {
		return "\t"
	}
	return unit
}

// unitOf returns the commonest change of indentation from one line to the next.
func unitOf(texts ...[]string) string {
	var votes [9]int // by columns; 0 stands for a tab
	for _, lines := range texts {
		previous := ""
		for _, line := range lines {
			if isBlank(line) {
				continue
			}
			change := len(indentOf(line)) - len(indentOf(previous))
			switch size := max(change, -change); {
			case previous == "" || size == 0 || change > 0 && lastRune(previous) == ',':
			case line[0] == '\t' || previous[0] == '\t':
				votes[0]++
			case size == 2 || size == 3 || size == 4 || size == 8:
				votes[size]++
				if change > 0 {
					votes[size]++ // a fall may be of several levels
				}
			}
			previous = line
		}
	}
	votes[0] += votes[0] / 2
	best := slices.Index(votes[:], slices.Max(votes[:]))
	if best == 0 && votes[0] > 0 {
		return "\t"
	}
	return strings.Repeat(" ", best)
}
