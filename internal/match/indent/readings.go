package indent

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/lang"
)

// reading is one account of how the indentation that was sent relates to the file's.
// The zero reading takes it as it was sent.
type reading struct {
	// A line that was sent at the depth from has the depth to in the file. The others follow.
	from, to string
	// step is the columns that the caller used for one of the file's units. With 0, widths stay as they are.
	step int
	// keepsAlignment says that although widths change, a line that lines up with text above goes on doing so.
	keepsAlignment bool
	// bareFirst says that the first line has the file's indentation whatever it was sent with.
	bareFirst bool
	// example says that no rule holds, and a line goes where an old line with the same indentation stands.
	example side
}

// side says where a reading looks for an example first.
type side int

const (
	noExample side = iota
	exampleAbove
	exampleBelow
)

func (r reading) isAsSent() bool { return r.from == r.to && r.step == 0 && r.example == noExample }

// readings returns the readings that explain the old lines. The unlikely ones need several slips at
// once or a rare one, and are tried only if none of the likely ones gives sound code.
func (e *Evidence) readings() (likely, unlikely []reading) {
	if e.hunkStandsAsSent() || e.samples[0].inString {
		return []reading{{bareFirst: e.firstMayBeBare()}}, nil
	}
	likely, unlikely = e.regularReadings()
	if e.firstMayBeBare() && !e.returnsToFirstDepth() { // too weak to accept a place on, but rivals to the other unlikely ones
		unlikely = append(unlikely, e.rescaled(reading{bareFirst: true}, e.commonSteps()...)...)
	}
	fewestMisses := len(e.old)
	for _, r := range slices.Concat(likely, unlikely) {
		if m := e.missesOf(r); len(m.firm) == 0 {
			fewestMisses = min(fewestMisses, m.free)
		}
	}
	explainsLess := func(r reading) bool {
		m := e.missesOf(r)
		return len(m.firm) > 0 || m.free > fewestMisses
	}
	likely, unlikely = slices.DeleteFunc(likely, explainsLess), slices.DeleteFunc(unlikely, explainsLess)
	if len(likely)+len(unlikely) == 0 {
		step := e.smallestStep(0)
		unlikely = []reading{{example: exampleAbove, step: step}, {example: exampleBelow, step: step}}
	}
	if e.newTextMayStandAsSent() {
		likely = append(likely, reading{})
	}
	return likely, unlikely
}

// regularReadings lists the readings that follow a rule, the plainest first, whether or not they explain the old lines.
func (e *Evidence) regularReadings() (likely, unlikely []reading) {
	anchor := e.anchor(0)
	if !e.Differs() && (!e.place.MidStart || len(e.samples) > 1) && e.showsDepth() {
		// The caller has the file's indentation right, unless two slips cancel out.
		return []reading{{bareFirst: e.place.MidStart}}, e.rescaled(anchor, e.smallestStep(0))
	}

	// Shifted: dedented, or indented too far. Then the same in the width that the edit shows.
	likely = append(likely, anchor)
	if step := e.smallestStep(0); e.isCommonStep(step) {
		likely = append(likely, e.rescaled(anchor, step)...)
	}
	// At the true depth but in another width, which a single indented line can show.
	if e.showsDepth() {
		likely = append(likely, e.rescaled(reading{}, e.commonSteps()...)...)
	}
	if e.showsLevels() || e.smallestStep(0) > 0 {
		unlikely = e.rescaled(anchor, 4, 2, 8, 3, 1)
	} else if e.place.File.Language.Program { // lines that line up with a bracket show no step
		unlikely = e.rescaled(anchor, e.commonSteps()...)
	}
	if e.firstMayBeBare() && !e.returnsToFirstDepth() {
		bareLikely, bareUnlikely := e.bareReadings()
		likely, unlikely = append(likely, bareLikely...), append(unlikely, bareUnlikely...)
	}
	return likely, unlikely
}

// bareReadings lists the readings in which the first line lacks its indentation and the others have theirs.
func (e *Evidence) bareReadings() (likely, unlikely []reading) {
	bare := reading{bareFirst: true}
	likely = []reading{bare}

	// With a second slip, nothing is left to check how the first line nests with the next. "a()\n    b()"
	// would fit b() beside a() as well as outside its block. So that must not matter, or be plain otherwise.
	nestingIsPlain := !e.language.DepthIsStructure() || e.place.MidStart || e.firstOpensBlock() || len(e.firm) < 2
	if nestingIsPlain || e.smallestStep(1) > 0 || e.usesOtherKind() {
		otherWidth := e.rescaled(bare, e.commonSteps()...)
		// "if x:\n    a()" one level down is a dedented text. That it also fits a width of 2 is chance.
		if len(e.samples) > 1 && e.isPlainShift() {
			unlikely = otherWidth
		} else {
			likely = append(likely, otherWidth...)
		}
		unlikely = append(unlikely, e.rescaled(bare, e.smallestStep(1))...)
	}
	if nestingIsPlain && len(e.samples) > 1 {
		shifted := e.anchor(1)
		shifted.bareFirst = true
		unlikely = append(append(unlikely, shifted), e.rescaled(shifted, e.smallestStep(1))...)
	}
	return likely, unlikely
}

// anchor returns the shift that fits the first firm line from an old line on, or else the first line there.
func (e *Evidence) anchor(fromLine int) reading {
	for _, samples := range [][]sample{e.firm, e.samples} {
		if at := slices.IndexFunc(samples, func(s sample) bool { return s.line >= fromLine }); at >= 0 {
			return reading{from: samples[at].sent, to: samples[at].file}
		}
	}
	return reading{}
}

// rescaled returns r with each of the steps that is not the file's own, with and without its alignment kept.
func (e *Evidence) rescaled(r reading, steps ...int) []reading {
	var all []reading
	for _, step := range steps {
		isFilesOwn := strings.Repeat(" ", step) == e.style.unit && !e.usesOtherKind()
		if step == 0 || e.style.unit == "" || isFilesOwn {
			continue
		}
		r.step, r.keepsAlignment = step, false
		all = append(all, r)
		if !e.language.Tabs {
			r.keepsAlignment = true
			all = append(all, r)
		}
	}
	return all
}

// commonSteps returns the widths in which callers commonly send a level. For tabs, any one will do.
func (e *Evidence) commonSteps() []int {
	hasTab := func(l sentLine) bool { return l.inside != lang.String && strings.HasPrefix(l.indent, "\t") }
	if slices.ContainsFunc(e.old, hasTab) || slices.ContainsFunc(e.new, hasTab) {
		return []int{tabWidth}
	}
	return []int{4, 2}
}

// isCommonStep reports whether a step in the edit suggests that width. In Markdown or Lisp it may line up with text.
func (e *Evidence) isCommonStep(step int) bool {
	linesUp := e.language.Aligned && e.language.Blocks == lang.UnknownBlocks
	return slices.Contains(e.commonSteps(), step) && !linesUp
}

// smallestStep returns the columns by which the edit's lines, from a given one on, rise into a body
// or else change their depth; or 0 if they show none.
func (e *Evidence) smallestStep(fromLine int) int {
	if e.place.File.Around(e.place.Core().Start).Kind != lang.Code {
		return 0 // what looks like a block in a string has a width of its own
	}
	const none = 9
	intoBody, other := none, none
	for _, sent := range [][]sentLine{e.old, e.new} {
		lines := linesOf(sent[min(fromLine, len(sent)):])
		for _, r := range risesOf(lines, e.language) {
			if r.intoBody {
				intoBody = min(intoBody, width(r.by, tabWidth))
			}
		}
		// A fall shows a step as a rise does, and is a rise when read backward.
		for range 2 {
			for _, r := range risesOf(lines, e.language) {
				other = min(other, width(r.by, tabWidth))
			}
			slices.Reverse(lines)
		}
	}
	if intoBody < none {
		return intoBody
	}
	return other % none
}

// usesOtherKind reports whether the edit indents with spaces and the file with tabs, or the reverse.
func (e *Evidence) usesOtherKind() bool {
	foreign := func(l sentLine) bool { return !l.blank && l.inside != lang.String && e.style.isForeign(l.indent) }
	return slices.ContainsFunc(e.old, foreign) || slices.ContainsFunc(e.new, foreign)
}

// showsDepth reports whether any old line was sent indented.
func (e *Evidence) showsDepth() bool {
	return slices.ContainsFunc(e.samples, func(s sample) bool { return s.sent != "" })
}

// showsLevels reports whether the old lines were sent at several depths.
func (e *Evidence) showsLevels() bool {
	return slices.ContainsFunc(e.samples, func(s sample) bool { return s.sent != e.samples[0].sent })
}

func (e *Evidence) firstOpensBlock() bool {
	opens := OpensBlock(e.place.Reading.Old.Lines[0], e.language)
	return opens && len(e.samples) > 1 && depth(e.samples[1].file) > depth(e.samples[0].file)
}

// returnsToFirstDepth reports whether the first line was sent with a part of its indentation, and a
// new line with just as much. In "    a()\n    b()" that is the caller's idea of their depth.
func (e *Evidence) returnsToFirstDepth() bool {
	first := e.samples[0]
	laterShowDepth := slices.ContainsFunc(e.samples[1:], func(s sample) bool { return s.sent != "" })
	isPartial := first.sent != "" && strings.HasSuffix(first.file, first.sent)
	if laterShowDepth || !isPartial || len(e.new) == 0 {
		return false
	}
	return slices.ContainsFunc(e.new[1:], func(l sentLine) bool { return !l.blank && l.indent == first.sent })
}

// newTextMayStandAsSent reports whether only the old text may be at the wrong depth: the new one
// changes code, and starts at the depth that the file has.
func (e *Evidence) newTextMayStandAsSent() bool {
	first := e.samples[0]
	at := slices.IndexFunc(e.new, func(l sentLine) bool { return !l.blank })
	return at >= 0 && first.differs() && e.new[at].indent == first.file && !e.place.Reading.OnlyFormats() && !e.place.MidStart
}
