package indent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/candidate"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/text"
)

// sample is the indentation of one line, in the old text and in the file.
type sample struct {
	line       int // in the old text
	sent, file string
	inString   bool // the line continues a string, so its indentation is content
}

func (s sample) differs() bool { return s.sent != s.file }

// Evidence is what the old lines of a candidate show of how its edit was indented.
type Evidence struct {
	place    *candidate.Candidate
	language *lang.Language
	samples  []sample

	// The rest costs a look at the file around the place, so study fills it in when it is needed.
	studied  bool
	scene    scene
	style    style
	old, new []sentLine
	firm     []sample // those whose depth is structure
}

// Observe compares the indentation of the old lines with the file's.
func Observe(c *candidate.Candidate) *Evidence {
	e := &Evidence{place: c, language: c.File.Language}
	for _, p := range c.Pairs {
		if c.Reading.Old.IsBlank(p.Old) {
			continue
		}
		s := sample{line: p.Old, sent: c.Reading.Old.Indent(p.Old), file: c.File.Indent(p.File)}
		if c.MidStart && p.Old == 0 {
			s.sent = "" // a space there stands between two words
		}
		e.samples = append(e.samples, s)
	}
	if !slices.ContainsFunc(e.samples, sample.differs) {
		return e // and the file need not be lexed
	}
	for i, s := range e.samples {
		p, _ := c.PairOf(s.line)
		e.samples[i].inString = c.File.Around(c.File.Start(p.File)).Kind == lang.String
	}
	return e
}

// shown returns the samples of the lines whose start the old text shows.
func (e *Evidence) shown() []sample {
	if e.place.MidStart {
		return e.samples[1:]
	}
	return e.samples
}

// Differs reports whether any line was sent with another indentation than it has in the file.
func (e *Evidence) Differs() bool { return slices.ContainsFunc(e.shown(), sample.differs) }

// SameDepths reports whether the lines were sent at the depth that they have in the file, whether
// in tabs or spaces. The first of several may be bare.
func (e *Evidence) SameDepths() bool {
	if e == nil {
		return true
	}
	return !slices.ContainsFunc(e.shown(), func(s sample) bool {
		bare := s.line == 0 && s.sent == "" && len(e.samples) > 1
		return !bare && width(s.sent, tabWidth) != width(s.file, tabWidth)
	})
}

// Misfit is an old line whose indentation shows that the old text is not this place.
type Misfit struct {
	OldLine int
	// IsContent says that the indentation is a part of a string or a table. Otherwise the line is nested differently.
	IsContent bool
}

// Misfit returns the line that no reading of the indentation explains, where that matters.
func (e *Evidence) Misfit() (_ Misfit, found bool) {
	if !e.Differs() {
		return Misfit{}, false
	}
	firstToDiffer := e.shown()[slices.IndexFunc(e.shown(), sample.differs)].line
	// Text that lies in a string from its start may lack a part of its first line, and nothing else.
	onlyFirstIsBare := e.firstMayBeBare() && !slices.ContainsFunc(e.samples[1:], sample.differs)
	if e.language.Layout == lang.Tabular || e.shown()[0].inString && !onlyFirstIsBare {
		return Misfit{firstToDiffer, true}, true
	}
	if e.isPlainShift() || e.hunkStandsAsSent() {
		return Misfit{}, false
	}
	e.study()
	likely, unlikely := e.regularReadings()
	all := slices.Concat(likely, unlikely)
	if slices.ContainsFunc(all, func(r reading) bool { return len(e.missesOf(r).firm) == 0 }) {
		return Misfit{}, false
	}
	if !e.movesStrings() && (!e.language.DepthIsStructure() || sameNesting(e.firm)) {
		return Misfit{}, false
	}
	// The reading that explains the most shows which line is off. That is seldom a bare first one.
	closest := slices.MinFunc(all, func(a, b reading) int { return len(e.missesOf(a).firm) - len(e.missesOf(b).firm) })
	return Misfit{e.missesOf(closest).firm[0], e.movesStrings()}, true
}

// isPlainShift reports whether every line lacks the same indentation, or has the same too much.
// That is the common case, and needs no look at the file.
func (e *Evidence) isPlainShift() bool {
	first := e.samples[0]
	shared := chars.CommonSuffix(first.sent, first.file)
	extra, missing := first.sent[:len(first.sent)-shared], first.file[:len(first.file)-shared]
	return !slices.ContainsFunc(e.samples, func(s sample) bool {
		rest, hasExtra := strings.CutPrefix(s.sent, extra)
		return !hasExtra || missing+rest != s.file
	})
}

// sameNesting reports whether the lines that are deeper than others in the old text, and only they, are so in the file.
func sameNesting(samples []sample) bool {
	sorted := slices.SortedFunc(slices.Values(samples), func(a, b sample) int { return depth(a.sent) - depth(b.sent) })
	for i := 1; i < len(sorted); i++ {
		a, b := sorted[i-1], sorted[i]
		if cmp.Compare(depth(a.sent), depth(b.sent)) != cmp.Compare(depth(a.file), depth(b.file)) {
			return false
		}
	}
	return true
}

// firstMayBeBare reports whether the copy may have started after, or inside, the first line's
// indentation. One stray space before it counts too.
func (e *Evidence) firstMayBeBare() bool {
	first := e.samples[0]
	if first.line > 0 || !first.differs() || e.place.Reading.StartsLine {
		return false
	}
	return strings.HasSuffix(first.file, first.sent) || first.sent == " "+first.file
}

// movesStrings reports whether the inside of a string was shifted along with the code around it.
func (e *Evidence) movesStrings() bool {
	return slices.ContainsFunc(e.samples[1:], func(s sample) bool { return s.inString && s.differs() })
}

// study reads the texts in their scene.
func (e *Evidence) study() {
	if e.studied {
		return
	}
	c := e.place
	e.studied, e.scene = true, sceneOf(c)
	e.style = styleAround(c.File.Source, c.Core().Start, c.File.Around, e.language)
	e.old, e.new = e.scene.sent(c.Reading.Old.Lines), e.scene.sent(c.Reading.New.Lines)
	for i := range e.old {
		e.old[i].ignored = true
	}
	for _, s := range e.samples {
		l := &e.old[s.line]
		l.indent, l.file, l.known, l.ignored = s.sent, s.file, true, false
		if !l.isFree(e.language) && (!s.inString || s.differs()) {
			e.firm = append(e.firm, s)
		}
	}
	if c.MidStart && len(e.new) > 0 {
		e.new[0].indent = ""
	}
}

// misses are the old lines that a reading would indent otherwise than the file has them.
type misses struct {
	firm []int
	free int
}

func (e *Evidence) missesOf(r reading) misses {
	var m misses
	for i, indent := range e.apply(r, e.old) {
		switch l := e.old[i]; {
		case !l.known || indent == l.file:
		case l.isFree(e.language):
			m.free++
		default:
			m.firm = append(m.firm, i)
		}
	}
	return m
}

// hunkStandsAsSent reports whether the lines that a hunk of a patch changes have their true depth,
// although its context does not. The context was then retyped, or lost a space to the patch's margin.
func (e *Evidence) hunkStandsAsSent() bool {
	return e.place.Reading.IsHunk && e.Differs() && (e.removesExactly() || e.addsAtTrueDepth())
}

// removesExactly reports whether the edit removes lines, and the file has each of them byte for byte.
func (e *Evidence) removesExactly() bool {
	c, old, removes := e.place, e.place.Reading.Old, false
	for _, changed := range text.DiffLines(old.Lines, c.Reading.New.Lines) {
		for line := changed.OldStart; line < changed.OldEnd; line++ {
			if old.IsBlank(line) {
				continue
			}
			p, found := c.PairOf(line)
			if !found || p.IsWrapped() || c.File.Raw(p.File) != old.Lines[line] {
				return false
			}
			removes = true
		}
	}
	return removes
}

// addsAtTrueDepth reports whether the edit only adds one run of lines, whose first fits the file and not the context.
func (e *Evidence) addsAtTrueDepth() bool {
	old, replacement := e.place.Reading.Old.Lines, e.place.Reading.New.Lines
	added := text.DiffLines(old, replacement)
	if len(added) != 1 || added[0].OldEnd > added[0].OldStart {
		return false
	}
	lines, _ := e.place.Reading.New.NonBlank(added[0].NewStart, added[0].NewEnd)
	if len(lines) == 0 {
		return false
	}
	indent := chars.Indent(replacement[lines[0]])
	lostOneSpace := !slices.ContainsFunc(e.samples, func(s sample) bool { return s.differs() && " "+s.sent != s.file })
	if lostOneSpace { // the context has 3 and 7 spaces: an added line with 4 or 8 lost none
		return len(indent)%2 == len(e.samples[0].file)%2
	}
	at := slices.IndexFunc(e.samples, func(s sample) bool { return s.line == added[0].OldStart-1 })
	if at < 0 {
		return false
	}
	above := e.samples[at]
	return indent == above.file && len(indent) > len(above.sent) && !OpensBlock(old[above.line], e.language)
}
