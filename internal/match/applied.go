package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

func (s *search) alreadyApplied(where lineRange) *refusal {
	return refuse(fault.AlreadyApplied, "%s is already in %s, at %s, so this change seems to have been made. Do not send it again.",
		s.doc.terms.new, s.doc.name(), where)
}

// appliedAt refuses an edit whose old text fits loosely at f only because the edit has been made,
// there or at a closer twin. picked says that the caller chose f.
func (s *search) appliedAt(f *fit, picked bool) *refusal {
	back := f.reversed()
	if back == nil {
		return nil
	}
	onlyFormatting := back.index.skeleton.text == f.index.skeleton.text
	fits, _ := s.candidates(back, s.file.surroundings(f.firstLine(), f.lastLine(), len(back.index.skeleton.text)))
	if f.used.has(tierSimilar) {
		fits, _ = s.similar(back)
	}
	for _, g := range fits {
		// By similarity, the place that the edit was made at may have lost its lead to a look-alike.
		lookAlike := f.used.has(tierSimilar) && !picked && g.score > f.score
		if (g.core().overlaps(f.core()) || lookAlike) && supersedes(g, f, onlyFormatting) {
			return s.alreadyApplied(s.doc.linesOf(g.core()))
		}
	}
	if picked || onlyFormatting || s.edit.ReplaceAll || strings.Contains(f.index.skeleton.text, back.index.skeleton.text) {
		return nil
	}
	g, strong := s.tellingPlace(back)
	if !strong || g.core().overlaps(f.core()) || f.used.beats(g.used) || g.strayLines > f.strayLines {
		return nil
	}
	loose := s.doc.linesOf(f.core())
	return refuse(fault.AlreadyApplied, "%s is already in %s, at %s, so this change seems to have been made. "+
		"%s matches %s only loosely; to change that place too, copy its text exactly%s.",
		s.doc.terms.new, s.doc.name(), s.doc.linesOf(g.core()), s.doc.terms.old, loose, s.doc.terms.orLine(loose.first))
}

// supersedes reports whether the new text's fit describes a place better than the old text's.
func supersedes(newFit, oldFit *fit, onlyFormatting bool) bool {
	switch {
	case oldFit.used.has(tierSimilar) && !onlyFormatting:
		return newFit.score > oldFit.score || newFit.score == oldFit.score && !oldFit.core().covers(newFit.core())
	case !onlyFormatting && newFit.index.unwrapped().text == oldFit.index.unwrapped().text && newFit.used.has(tierWrapping) && !oldFit.used.has(tierWrapping):
		return false // the edit wraps the statement anew
	case !onlyFormatting:
		changesCode := newFit.index.withoutComments().text != oldFit.index.withoutComments().text
		return newFit.core().covers(oldFit.core()) && (changesCode || newFit.strayLines <= oldFit.strayLines && !newFit.lacksChangedLine())
	case newFit.objection != "":
		return false
	case newFit.strayBlanks != oldFit.strayBlanks:
		return newFit.strayBlanks < oldFit.strayBlanks && len(newFit.old) < len(oldFit.old) && !oldFit.hasBlankEdge() ||
			newFit.strayBlanks == 0 && len(newFit.old) > len(oldFit.old) && newFit.sameDepths()
	}
	return newFit.sameDepths() && !oldFit.sameDepths() && len(newFit.old) >= len(oldFit.old) ||
		oldFit.used.has(tierWrapping) && newFit.used&^oldFit.used == 0 && !newFit.used.has(tierWrapping)
}

// hasBlankEdge reports whether the old text starts or ends with a blank line that the file has.
// An edit that removes it has then not been made, wherever else blank lines differ.
func (f *fit) hasBlankEdge() bool {
	last := len(f.old) - 1
	_, head := f.pairOf(0)
	_, tail := f.pairOf(last)
	return f.index.blank(0) && head || f.index.blank(last) && tail
}

// sameDepths reports whether the fit's lines were sent at the depth that they have in the file.
func (f *fit) sameDepths() bool {
	return !slices.ContainsFunc(f.indents.samples, func(s sample) bool {
		return width(s.old, tabWidth) != width(s.file, tabWidth) && (s.line > 0 || s.old != "" || len(f.indents.samples) == 1)
	})
}

// wouldFitAgain reports whether the old text would still fit its place after the edits, with nothing
// to show that they had been made. That happens when they take away one of several equal lines.
func (s *search) wouldFitAgain(f *fit, edits []text.Edit) bool {
	old, replacement := f.index.unwrapped().text, f.newIndex.unwrapped().text
	if strings.Contains(replacement, old) || strings.Contains(f.newIndex.skeleton.text, f.index.skeleton.text) || len(edits) == 0 || f.used.has(tierSimilar) {
		return false
	}
	lines := s.file.surroundings(f.firstLine(), f.lastLine(), len(old))
	start := s.file.starts[lines.start]
	before := s.file.text[start:s.file.end(lines.end-1)]
	if len(before) > 4*len(f.index.text)+2*scoutMargin || edits[0].Start < start || edits[len(edits)-1].End > start+len(before) {
		return false
	}
	after := text.Apply(before, shifted(slices.Clone(edits), -start))
	again := search{ctx: s.ctx, file: newIndex(after, s.file.lang)}
	fits, _ := again.candidates(f.reading, span{0, again.file.count()})
	changed := span{f.start - start, f.end - start + len(after) - len(before)}
	return slices.ContainsFunc(fits, func(g *fit) bool { return g.objection == "" && g.core().overlaps(changed) })
}

// surroundings returns the lines [first, last] with enough on both sides to hold size bytes of code.
func (x *index) surroundings(first, last, size int) span {
	code := x.withoutComments()
	return span{max(0, code.lineOf(code.at[first]-size-1)), min(x.count(), code.lineOf(code.at[last+1]+size)+1)}
}

// appliedWithoutOld refuses an edit whose old text is gone and whose new text is there.
func (s *search) appliedWithoutOld() *refusal {
	for _, r := range s.readings {
		back := r.reversed()
		if back == nil || r.quoted {
			continue
		}
		g, strong := s.tellingPlace(back)
		if g == nil || g.hasRemainder() {
			continue
		}
		if f := s.closest; f != nil && f.core().covers(g.core()) && f.core() != g.core() {
			return nil // what the edit removes is still there
		}
		refused := s.alreadyApplied(s.doc.linesOf(g.core()))
		if n := s.nearest(); n != nil && n.score >= similarMiddle {
			if first, last := n.extent(); last < g.firstLine() || first > g.lastLine() {
				if !strong {
					return nil
				}
				refused.summary += fmt.Sprintf(" If you meant the text like %s at %s, read that and copy it.",
					s.doc.terms.old, s.doc.linesOf(span{s.file.starts[first], s.file.end(last)}))
			}
		}
		return refused
	}
	return nil
}

// tellingPlace returns the place of a reversed reading, if finding it says that the edit was made:
// a stock phrase, or a text that is all over the file, says nothing. It is strong evidence if it
// is long or has a part of the old text.
func (s *search) tellingPlace(back *reading) (_ *fit, strong bool) {
	const enoughAlone, enoughShared = 24, 4
	replacement, old := back.index.skeleton.text, back.newIndex.skeleton.text
	head := commonPrefix(replacement, old)
	shared := head + commonSuffix(replacement[head:], old[head:])
	fits, _ := s.candidates(back, span{0, s.file.count()})
	sameCode := back.newIndex.withoutComments().text == back.index.withoutComments().text
	fits = slices.DeleteFunc(fits, func(g *fit) bool {
		return g.objection != "" || g.strayLines > 0 && (sameCode || g.lacksChangedLine())
	})
	if s.edit.Line > 0 && len(fits) > 1 {
		fits = slices.DeleteFunc(fits, func(g *fit) bool { return !s.doc.linesOf(g.core()).near(s.edit.Line) })
	}
	if len(fits) == 0 || len(fits) > 1 && !s.edit.ReplaceAll && (shared < enoughAlone/2 || len(back.old) < 2) {
		return nil, false
	}
	g := fits[0]
	strong = shared >= enoughShared || shared > 0 && !g.midStart && !g.midEnd || len(replacement) >= enoughAlone
	firstWord := tokens(text.Clip(trim(back.index.text), enoughAlone))[0]
	stock := slices.Contains(strings.Fields("return pass break continue raise throw panic else end true false null nil none"), strings.ToLower(firstWord))
	if !strings.ContainsFunc(replacement, isWord) && len(replacement) < enoughAlone || !strong && (stock || len(replacement) < enoughShared-1) {
		return nil, false
	}
	return g, strong
}

// hasRemainder reports whether, beside a fit of the new text, the file has something like the text
// that the edit takes off that end. The edit has then not been made: its old text is out of date.
func (f *fit) hasRemainder() bool {
	old, kept := f.newIndex.skeleton.text, f.index.skeleton.text
	at := strings.Index(old, kept)
	if at < 0 {
		return false
	}
	const sample = 80
	core := f.core()
	head, tail := old[max(0, at-sample):at], old[at+len(kept):min(len(old), at+len(kept)+sample)]
	before := squeeze(f.file.text[max(0, core.start-8*sample):core.start])
	after := squeeze(f.file.text[core.end:min(len(f.file.text), core.end+8*sample)])
	return head != "" && similarity(head, before[max(0, len(before)-len(head)):]) >= alikeEnough ||
		tail != "" && similarity(tail, after[:min(len(after), len(tail))]) >= alikeEnough
}
