package match

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/filewright/filewright/internal/fault"
)

// Limits that keep a search linear in a file full of look-alikes.
const (
	maxCandidates = 2000
	// spareWork is the bytes that may be compared beyond a few passes over the file.
	spareWork = 1 << 20
	lineWork  = 64
)

// search looks for an edit that has no exact place.
type search struct {
	ctx  context.Context
	doc  *document
	file *index
	edit Edit
	// within is the lines in which the old text must start and end.
	within   span
	readings []*reading
	hunk     bool // the texts are whole lines of a patch
	// closest is the first place that has the right characters but was objected to.
	closest *fit
}

func newSearch(ctx context.Context, doc *document, edit Edit) *search {
	s := &search{ctx: ctx, doc: doc, edit: edit}
	s.readings = s.read()
	if source := doc.text(); doc.lines == nil && len(source) >= scoutFrom && edit.Tolerance != Similar {
		if parts, ok := scoutParts(source, s.readings); ok {
			s.file = doc.indexParts(parts)
		}
	}
	if s.file == nil {
		s.file = doc.index()
	}
	s.within = span{0, s.file.count()}
	return s
}

func (s *search) read() []*reading {
	old, replacement := s.edit.Old, s.edit.New
	if s.hunk && strings.HasPrefix(old, "\n") && !strings.HasPrefix(replacement, "\n") {
		// A reading takes the first line break for the start of a line, and this one is a line to remove.
		old, replacement = "\n"+old, "\n"+replacement
	}
	all := readings(old, replacement, s.doc.language())
	if !s.hunk {
		return all
	}
	all = slices.DeleteFunc(all, func(r *reading) bool { return r.quoted })
	for _, r := range all {
		r.hunk, r.startsLine = true, true
	}
	return all
}

// placeByFormatting reports in found whether the old text is there but for formatting, and if so places the edit.
func (s *search) placeByFormatting() (p placement, refused *refusal, found bool) {
	for _, r := range s.readings {
		fits, complete := s.accepted(r, s.within)
		if !complete && s.edit.Line > 0 {
			fits, complete = s.accepted(r, s.around(s.edit.Line, len(r.old)))
			complete = complete && len(fits) > 0
		}
		if len(fits) > 0 || !complete {
			p, refused = s.placeAmong(fits, complete)
			return p, refused, true
		}
	}
	return p, nil, false
}

// place finds the one place of the edit, forgiving what its tolerance allows.
func (s *search) place() (placement, *refusal) {
	if p, refused, found := s.placeByFormatting(); found {
		return p, refused
	}
	if refused := s.appliedWithoutOld(); refused != nil {
		return placement{}, refused
	}
	if s.edit.Tolerance == Similar && !s.edit.ReplaceAll {
		for _, r := range s.readings {
			if fits, complete := s.similar(r); len(fits) > 0 || !complete {
				return s.placeAmong(fits, complete)
			}
		}
	}
	return placement{}, s.noMatch()
}

// around returns the lines in which a text of the given length can lie if a line of the original picks it.
func (s *search) around(line, length int) span {
	origin := s.doc.origins(false)
	now := sort.Search(s.file.count(), func(i int) bool { return s.doc.originalLine(origin(s.file.starts[i])) >= line })
	reach := 2*length + lineSlack
	return span{max(s.within.start, now-reach), max(s.within.start, min(s.within.end, now+reach))}
}

// candidates returns every place within the lines that has the reading's characters, in order.
// complete is false if there were too many to look at.
func (s *search) candidates(r *reading, lines span) (fits []*fit, complete bool) {
	work := spareWork + 4*len(s.file.text)
	collect := func(have, want *skeleton, keep func(*fit) bool) bool {
		from, to := have.at[lines.start], have.at[max(lines.start, lines.end)]
		hits := firstOccurrences(have.text[from:to], want.text, maxCandidates)
		for i, hit := range hits {
			if work < 0 && i > 1 || len(fits) > 1 && len(fits)*len(r.old)*lineWork > spareWork || s.ctx.Err() != nil {
				return false
			}
			first, last := have.lineOf(from+hit), have.lineOf(from+hit+len(want.text)-1)
			work -= s.file.starts[last+1] - s.file.starts[first]
			if f := newFit(r, s.file, have, want, from+hit); f != nil && keep(f) {
				fits = append(fits, f)
			}
		}
		return len(hits) < maxCandidates
	}
	complete = collect(&s.file.skeleton, &r.index.skeleton, func(*fit) bool { return true })
	want := r.index.withoutComments()
	if !complete || r.quoted || want.text == "" {
		return fits, complete
	}
	if whole := fits; len(r.old) > 1 && (s.file.withoutComments() != &s.file.skeleton || want != &r.index.skeleton) {
		complete = collect(s.file.withoutComments(), want, func(f *fit) bool {
			return f.strayLines > 0 && !slices.ContainsFunc(whole, func(other *fit) bool { return other.overlaps(f.span) })
		})
		slices.SortStableFunc(fits, func(a, b *fit) int { return a.start - b.start })
	}
	if want := r.index.unwrapped(); complete && len(fits) == 0 && s.file.lang.program && want.text != "" &&
		(want != r.index.code || s.file.unwrapped() != s.file.code) {
		complete = collect(s.file.unwrapped(), want, func(f *fit) bool { return f.objection == "" })
	}
	return fits, complete
}

func (s span) overlaps(other span) bool { return s.start < other.end && other.start < s.end }
func (s span) covers(other span) bool   { return s.start <= other.start && other.end <= s.end }

// accepted returns the candidates that differ from the old text in formatting only.
func (s *search) accepted(r *reading, lines span) (fits []*fit, complete bool) {
	fits, complete = s.candidates(r, lines)
	return slices.DeleteFunc(fits, func(f *fit) bool {
		if f.objection == "" && f.strayLines > 0 {
			s.weighComments(f)
		}
		if f.objection != "" && s.closest == nil {
			s.closest = f
		}
		return f.objection != ""
	}), complete
}

// weighComments objects to a fit that lacks a comment of the old text, if that comment may be
// what tells the place: the code is slight, or the comment stands elsewhere in the file.
func (s *search) weighComments(f *fit) {
	const enoughCode, tellingComment, maxLookups = 24, 8, 4
	if f.lacksChangedLine() {
		f.object(commentChanged)
	}
	lookups := 0
	for i := range f.old {
		p, found := f.pairOf(i)
		if found || f.index.blank(i) {
			continue
		}
		above := max(0, p.file-1)
		reworded := s.file.comments[above] && similarity(s.file.line(above), f.index.line(i)) >= alikeEnough
		if !reworded && len(f.index.withoutComments().text) < enoughCode {
			f.object(weakEvidence)
		}
		if len(f.index.line(i)) >= tellingComment && lookups < maxLookups {
			lookups++
			if comment := trim(f.old[i]) + "\n"; strings.Contains(s.file.text[:f.start], comment) || strings.Contains(s.file.text[f.end:], comment) {
				f.object(weakEvidence)
			}
		}
	}
}

// placeAmong chooses among the places found and makes the edit there.
func (s *search) placeAmong(fits []*fit, complete bool) (placement, *refusal) {
	if !complete && len(fits) < 2 {
		return placement{}, refuse(fault.Ambiguous, "%s is not in %s as sent, and too many places look like it to compare them all. "+
			"Copy the text exactly, with a neighbouring line that is unique.", s.doc.terms.old, s.doc.name())
	}
	spans := make([]span, len(fits))
	for i, f := range fits {
		spans[i] = f.core()
	}
	c := newChoice(s.doc, spans, false)
	c.partial = !complete
	i, byLine := c.byLine(s.edit.Line)
	chosen := byLine && complete
	if !chosen && complete && (s.edit.Line == 0 || len(fits) == 1) {
		i, chosen = clearlyClosest(fits, c)
	}
	switch {
	case s.edit.ReplaceAll:
		s.closest = fits[0]
		if refused := s.appliedAt(fits[0], false); refused != nil {
			return placement{}, refused
		}
		fits[0].objection = "replaceAll takes exact copies only"
		return placement{}, s.noMatch()
	case !chosen:
		return placement{}, c.ambiguous(s.edit.Line, false)
	}
	return s.placeAt(fits[i], byLine)
}

// clearlyClosest returns the fit that beats all others, or the one that starts at the line whose number was copied.
func clearlyClosest(fits []*fit, c choice) (index int, found bool) {
	for i, f := range fits {
		if f.copiedLine == c.lines[i].first && !f.midStart {
			return i, true
		}
		if f.beats(fits[index]) {
			index = i
		}
	}
	return index, !slices.ContainsFunc(fits, func(f *fit) bool { return f != fits[index] && !fits[index].beats(f) })
}

func (f *fit) beats(other *fit) bool {
	if f.used.has(tierSimilar) {
		return f.score >= other.score+similarMargin
	}
	return f.used.beats(other.used)
}

// placeAt makes the edit at a fit, unless it has been made already. picked says that the caller's line chose the fit.
func (s *search) placeAt(f *fit, picked bool) (placement, *refusal) {
	bare, numbersNote := withoutCopiedNumbers(s.doc, s.edit, f.span)
	if bare != s.edit.New {
		s.edit.New = bare
		s.readings = s.read()
		p, refused := s.place()
		p.notes, p.tier = append(p.notes, numbersNote), max(p.tier, tierLineNumbers)
		return p, refused
	}
	if refused := s.appliedAt(f, picked); refused != nil {
		return placement{}, refused
	}
	if s.doc.movedOn(s.edit.Old, f.core()) {
		return placement{}, s.noMatch()
	}
	edits, overwrote, objection := f.rewrite()
	if objection == "" && s.wouldFitAgain(f, edits) {
		objection = repeatedLines
	}
	if objection != "" {
		f.objection, s.closest = objection, f
		return placement{}, s.noMatch()
	}
	where := s.doc.linesOf(f.core())
	if len(edits) == 0 && s.edit.Old != s.edit.New {
		return placement{}, s.alreadyApplied(where)
	}
	p := placement{spans: []span{f.span}, edits: edits, tier: max(f.used.loosest(), tierWhitespace)}
	note := fmt.Sprintf("%s matched %s, ignoring differences in %s.", s.doc.terms.old, where, f.used)
	if f.used.has(tierSimilar) {
		note = fmt.Sprintf("%s matched %s by similarity (%d%%); the lines that the edit leaves alone stay as the file has them.",
			s.doc.terms.old, where, int(f.score*100))
	}
	if p.notes = append(p.notes, note); numbersNote != "" {
		p.notes = append(p.notes, numbersNote)
	}
	if len(overwrote) > 0 {
		p.notes = append(p.notes, fmt.Sprintf("line %d differed from %s and was replaced all the same; check the diff.",
			s.doc.lineAt(s.file.starts[overwrote[0]]), s.doc.terms.old))
	}
	return p, nil
}
