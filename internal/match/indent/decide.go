package indent

import (
	"slices"
	"sort"

	"github.com/filewright/filewright/internal/match/chars"
)

// Origin says where a line of the new text comes from.
type Origin struct {
	// Old is the old line that it keeps, or revises at the same depth. It is -1 for any other line.
	Old int
	// Untouched says that the file's own line stays, so that this one is not written.
	Untouched bool
}

// Decision is the new text at the file's indentation.
type Decision struct {
	// Lines has a line for each of the new text. It is nil if no reading gives sound code.
	Lines []string
	// Rival is the result of another reading that is as sound. If there is one, nothing may be written.
	Rival []string
}

// outcome is what one or more readings make of the new text.
type outcome struct {
	reading reading // the plainest of them
	lines   []string
	faults  []fault
}

func (o outcome) countBroken() (n int) {
	for _, f := range o.faults {
		if f.grade == broken {
			n++
		}
	}
	return n
}

// Decide indents the new text. origins has an entry for each of its lines.
func (e *Evidence) Decide(origins []Origin) Decision {
	if lines, settled := e.withoutNewDepths(origins); settled {
		return Decision{Lines: lines}
	}
	e.study()
	for i, origin := range origins {
		s, known := e.sampleOf(origin.Old)
		e.new[i].file, e.new[i].known, e.new[i].ignored = s.file, known, origin.Untouched && !known
		if p, _ := e.place.PairOf(origin.Old); origin.Untouched && known && !p.IsWrapped() {
			e.new[i].kept = chars.TrimLeft(e.place.File.In(e.place.Part(p.File, p.FileEnd)))
		}
	}
	e.lineUpWithBelow()
	likelyReadings, unlikelyReadings := e.readings()
	likely := e.outcomesOf(likelyReadings)
	if survivors := faultless(likely); len(survivors) > 0 {
		return decisionAmong(survivors)
	}
	return e.decideAmongFaulty(leastFaulty(likely), e.outcomesOf(unlikelyReadings))
}

// lineUpWithBelow settles each new argument or comment that was sent in line with one just below
// it which the file has. Whatever rule put that one where it is holds for them too.
func (e *Evidence) lineUpWithBelow() {
	for i := len(e.new) - 2; i > 0; i-- {
		l, below := &e.new[i], e.new[i+1]
		areAlike := l.isFree(e.language) && below.isFree(e.language) && l.open == below.open && l.inside == below.inside
		if areAlike && below.known && !below.closes && !l.known && !l.ignored && !l.blank && l.indent == below.indent {
			l.file, l.known = below.file, true
		}
	}
}

// decideAmongFaulty decides where no likely reading is sound. Either an unlikely one is right, or
// the new text has faults of its own, or the code around it has, or the rules are too strict.
func (e *Evidence) decideAmongFaulty(likely, unlikely []outcome) Decision {
	if len(likely) == 0 {
		likely = leastFaulty(unlikely)
	}
	// People do write odd code, so an outcome that is only odd is not ruled out by a sound one.
	onlyOdd := slices.DeleteFunc(slices.Clone(likely), func(o outcome) bool { return len(o.faults) == 0 || o.countBroken() > 0 })
	if len(onlyOdd) == 1 && onlyOdd[0].reading.isAsSent() && e.isConfirmed(onlyOdd[0].reading) {
		return decisionAmong(onlyOdd)
	}
	if survivors := faultless(unlikely); len(survivors) > 0 {
		return decisionAmong(append(survivors, onlyOdd...))
	}
	isPlausible := func(o outcome) bool {
		isBetter := func(other outcome) bool { return other.countBroken() < o.countBroken() }
		return e.mayWriteDespiteFaults(o) && !slices.ContainsFunc(unlikely, isBetter)
	}
	if !slices.ContainsFunc(likely, isPlausible) {
		return Decision{}
	}
	return decisionAmong(likely)
}

// withoutNewDepths settles an edit in which every line that is written takes the place of one of the file's.
func (e *Evidence) withoutNewDepths(origins []Origin) (lines []string, settled bool) {
	lines = slices.Clone(e.place.Reading.New.Lines)
	for i, origin := range origins {
		s, known := e.sampleOf(origin.Old)
		switch {
		case chars.IsBlank(lines[i]):
		case known:
			lines[i] = s.file + chars.TrimLeft(lines[i])
		case !origin.Untouched:
			return nil, false
		}
	}
	return append([]string{}, lines...), true
}

func (e *Evidence) sampleOf(old int) (_ sample, found bool) {
	at := sort.Search(len(e.samples), func(i int) bool { return e.samples[i].line >= old })
	if at == len(e.samples) || e.samples[at].line != old {
		return sample{}, false
	}
	return e.samples[at], true
}

// outcomesOf applies each reading, and checks the block structure of each different result.
func (e *Evidence) outcomesOf(readings []reading) []outcome {
	var outcomes []outcome
	for _, r := range readings {
		lines, possible := e.indented(r)
		if possible && !slices.ContainsFunc(outcomes, func(o outcome) bool { return e.writeTheSame(o.lines, lines) }) {
			outcomes = append(outcomes, outcome{reading: r, lines: lines, faults: e.faultsOf(lines)})
		}
	}
	return outcomes
}

// indented returns the new text in a reading. It fails if that has no room for a line.
func (e *Evidence) indented(r reading) (lines []string, possible bool) {
	lines = slices.Clone(e.place.Reading.New.Lines)
	for i, indent := range e.apply(r, e.new) {
		switch l := e.new[i]; {
		case l.blank:
			continue
		case l.known:
			indent = l.file
		case !chars.IsBlank(indent) && l.ignored:
			continue
		case !chars.IsBlank(indent): // it starts with noRoom
			return nil, false
		}
		lines[i] = indent + chars.TrimLeft(lines[i])
	}
	return lines, true
}

func (e *Evidence) writeTheSame(a, b []string) bool {
	for i, l := range e.new {
		if !l.ignored && a[i] != b[i] {
			return false
		}
	}
	return true
}

// faultsOf checks the lines in their scene, together with the first code below them.
func (e *Evidence) faultsOf(lines []string) []fault {
	const codeBelow = 2
	lines = slices.Clone(lines)
	for i, l := range e.new {
		if l.kept != "" { // what lines up with it does so with the file's spacing
			lines[i] = l.file + l.kept
		}
	}
	all, first := e.scene.outline(lines)
	end := first + len(lines)
	for n := 0; end < len(all)-1 && n < codeBelow; end++ { // the scene's last line may be cut short
		if all[end].isCode() {
			n++
		}
	}
	var faults []fault
	for _, f := range check(all, end, e.style, e.language) {
		f.line -= first
		if f.line >= len(lines) || f.line >= 0 && !e.new[f.line].ignored {
			faults = append(faults, f)
		}
	}
	return faults
}

func faultless(outcomes []outcome) []outcome {
	return slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return len(o.faults) > 0 })
}

// leastFaulty drops each outcome that has all the faults of another, and more or worse ones.
func leastFaulty(outcomes []outcome) []outcome {
	hasAllOf := func(worse, better outcome) bool {
		return !slices.ContainsFunc(better.faults, func(f fault) bool {
			at, found := slices.BinarySearchFunc(worse.faults, f.line, func(g fault, line int) int { return g.line - line })
			return !found || worse.faults[at].grade < f.grade
		})
	}
	return slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool {
		return slices.ContainsFunc(outcomes, func(other outcome) bool { return hasAllOf(o, other) && !hasAllOf(other, o) })
	})
}

// mayWriteDespiteFaults reports whether the faults of an outcome are the caller's, and not a sign that the reading is wrong.
func (e *Evidence) mayWriteDespiteFaults(o outcome) bool {
	worst, mayLineUp := sound, false
	for _, f := range o.faults {
		if f.line < len(e.new) && !e.new[f.line].known && !e.isShown(e.new[f.line].indent, chars.Indent(o.lines[f.line])) {
			worst = max(worst, f.grade)
			mayLineUp = mayLineUp || e.new[f.line].isFree(e.language) || e.language.Aligned
		}
	}
	r := o.reading
	switch {
	case r.example != noExample:
		return worst < broken
	case r.step > 0 && (mayLineUp || !e.showsLevels()): // a change of width garbles a line that lines up with something
		return worst == sound
	}
	return worst < broken || e.isConfirmed(r)
}

// isShown reports whether an old line that was sent with one indentation has the other in the file.
// A new line that is treated alike stands where the caller put it, among the old ones.
func (e *Evidence) isShown(sent, file string) bool {
	const reach = 200
	return slices.ContainsFunc(e.samples[:min(len(e.samples), reach)], func(s sample) bool {
		mayBeBare := s.line == 0 && s.sent == "" && s.differs()
		return s.sent == sent && s.file == file && !mayBeBare
	})
}

// isConfirmed reports whether the old lines are good evidence for a reading: one of them was sent
// with the very indentation that it has, or several at different depths agree.
func (e *Evidence) isConfirmed(r reading) bool {
	if r.isAsSent() {
		return e.hunkStandsAsSent() || slices.ContainsFunc(e.samples, func(s sample) bool { return s.sent != "" && !s.differs() })
	}
	return !r.bareFirst && slices.ContainsFunc(e.firm, func(s sample) bool { return s.sent != e.firm[0].sent })
}

func decisionAmong(outcomes []outcome) Decision {
	switch len(outcomes) {
	case 0:
		return Decision{}
	case 1:
		return Decision{Lines: outcomes[0].lines}
	}
	return Decision{Lines: outcomes[0].lines, Rival: outcomes[1].lines}
}
