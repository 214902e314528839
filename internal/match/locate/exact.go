package locate

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/diagnose"
	"github.com/filewright/filewright/internal/match/indent"
	"github.com/filewright/filewright/internal/match/reading"
	"github.com/filewright/filewright/internal/match/rewrite"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/match/slip"
	"github.com/filewright/filewright/internal/match/substring"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

const (
	// maxPlaces bounds the places and the changes of one edit, and so its memory.
	maxPlaces = 5_000_000
	// maxGrowth bounds how much longer the edits of a call may make a text, in bytes.
	maxGrowth = 1 << 30
)

// exactCopies returns the copies of old in source from an offset on, overlapping ones included,
// up to one more than maxPlaces. A copy does not end before an accent: "cafe" is not in "café",
// however that is encoded.
func exactCopies(source, old string, from int) []skeleton.Span {
	hits := substring.Find(source[from:], old, maxPlaces+1)
	copies := make([]skeleton.Span, 0, len(hits))
	for _, at := range hits {
		end := from + at + len(old)
		splitsLetter := chars.IsCombining(chars.First(source[end:])) && !strings.HasSuffix(old, "\n")
		if !splitsLetter || len(hits) > maxPlaces { // too many to be changed anyway
			copies = append(copies, skeleton.Span{Start: from + at, End: end})
		}
	}
	return copies
}

// copiesOf returns the exact copies of an edit's old text. Its composed and its decomposed form
// count too: they look the same, so nobody could have meant only one of them.
func copiesOf(source string, edit Request) []skeleton.Span {
	copies := exactCopies(source, edit.Old, edit.from)
	if edit.Tolerance == Exact || text.IsASCII(edit.Old) {
		return copies
	}
	if edit.Old != edit.New && norm.NFC.String(edit.Old) == norm.NFC.String(edit.New) {
		return copies // the edit is about the form itself
	}
	for _, form := range slices.Compact([]string{norm.NFC.String(edit.Old), norm.NFD.String(edit.Old)}) {
		if form != edit.Old {
			copies = append(copies, exactCopies(source, form, edit.from)...)
		}
	}
	slices.SortStableFunc(copies, func(a, b skeleton.Span) int { return a.Start - b.Start })
	return copies
}

// placeCopies places an edit at copies of its old text: all of them, or the one that is meant.
// inSource tells what their offsets count in.
func placeCopies(doc *Document, edit Request, copies []skeleton.Span, inSource bool) (Placement, *Refusal) {
	p := Placement{Spans: copies, inSource: inSource}
	switch {
	case edit.ReplaceAll && len(copies) <= maxPlaces:
		p.Spans = withoutOverlaps(copies)
	case edit.ReplaceAll:
	case len(copies) > maxPlaces:
		return Placement{}, Refuse(fault.New(fault.Ambiguous, "%s matches more than %d places in %s.", doc.terms.Old, maxPlaces, doc.Name()).Try("%s", doc.terms.Widen))
	case len(copies) > 1:
		c := newChoice(doc, copies, inSource)
		i, picked := c.byLine(edit.Line)
		if !picked && (!doc.firstOfSeveral || edit.Line > 0) {
			return Placement{}, c.ambiguous(edit.Line, true)
		}
		if !picked {
			p.Notes = append(p.Notes, c.tookFirst())
		}
		p.Spans = copies[i : i+1]
	}

	source, change := doc.source, rewrite.Difference(edit.Old, edit.New, 0)
	if !inSource {
		source = doc.text()
	}
	grown := len(source) - len(doc.original) + len(p.Spans)*(len(edit.New)-len(edit.Old))
	if edit.ReplaceAll && (len(p.Spans)*max(1, len(change)) > maxPlaces || grown > maxGrowth) {
		return Placement{}, Refuse(fault.New(fault.TooLarge, "%s would make more than %d changes in %s or add more than %s to it.",
			wording.ReplaceAll, maxPlaces, doc.Name(), text.Size(maxGrowth)).Try("send a longer %s", doc.terms.Old))
	}
	p.Edits = make([]text.Edit, 0, len(p.Spans)*len(change))
	for _, s := range p.Spans {
		if found := source[s.Start:s.End]; found == edit.Old {
			p.Edits = appendShifted(p.Edits, change, s.Start)
		} else {
			p.Edits, p.Slip = append(p.Edits, inOtherForm(found, edit, s.Start)...), slip.Typography
		}
	}
	if p.Slip == slip.Typography {
		p.Notes = append(p.Notes, wording.Say("%s matched with its accents composed or decomposed, ignoring that difference in typography.", doc.terms.Old))
	}
	return p, nil
}

// inOtherForm returns the edits of a copy that is composed where the old text is decomposed, or the reverse.
// What the edit leaves alone at its ends keeps the copy's form.
func inOtherForm(found string, edit Request, offset int) []text.Edit {
	form := norm.NFD
	if norm.NFC.IsNormalString(found) {
		form = norm.NFC
	}
	head := chars.CommonPrefix(edit.Old, edit.New)
	tail := len(edit.New) - chars.CommonSuffix(edit.Old[head:], edit.New[head:])
	return rewrite.Difference(found, form.String(edit.New[:head])+edit.New[head:tail]+form.String(edit.New[tail:]), offset)
}

// withoutOverlaps keeps, from left to right, the spans that do not overlap one that was kept.
func withoutOverlaps(spans []skeleton.Span) []skeleton.Span {
	end := 0
	return slices.DeleteFunc(spans, func(s skeleton.Span) bool {
		if s.Start < end {
			return true
		}
		end = s.End
		return false
	})
}

// placeExactly places an edit at its exact copies, and looks out for the slips that an exact old text can hide.
func placeExactly(ctx context.Context, doc *Document, edit Request, copies []skeleton.Span) (Placement, *Refusal) {
	p, refused := placeCopies(doc, edit, copies, false)
	if refused != nil || edit.ReplaceAll || edit.findOnly {
		return p, refused
	}
	at := p.Spans[0]
	if edit.Tolerance != Exact && p.Slip == slip.None {
		replacement, notes := withoutCopiedNumbers(doc, edit, at)
		p.Notes = append(p.Notes, notes...)
		if replacement != edit.New {
			p.Edits, p.Slip = rewrite.Difference(edit.Old, replacement, at.Start), slip.LineNumbers
			return p, nil
		}
		if startsInsideIndent(doc.text(), at, edit) {
			if moved, refused, handled := newSearch(ctx, doc, edit).placeOnLinesOf(at); handled {
				return moved, refused
			}
		}
	}
	p.Notes = append(p.Notes, repeatNotes(doc, edit, at)...)
	p.Notes = append(p.Notes, depthNotes(doc, edit, at)...)
	return p, nil
}

// depthNotes warns of a new text whose later lines lack the indentation that its old text, one line, left out too.
// It is written as sent all the same, since those lines may be meant to stand where they do.
func depthNotes(doc *Document, edit Request, at skeleton.Span) []wording.Phrase {
	hasLaterLines := func(s string) bool { return strings.Contains(chars.TrimRight(s), "\n") }
	if !hasLaterLines(edit.New) || hasLaterLines(edit.Old) || chars.Indent(edit.Old) != "" {
		return nil
	}
	source := doc.text()
	start := chars.LineStart(source, at.Start)
	code, found := indent.LeftBehind(source[start:at.Start], edit.New, doc.language)
	if !found || doc.lexed().Around(start).Kind != lang.Code {
		return nil
	}
	return []wording.Phrase{wording.Say("only the first line of %s gets the indentation of line %d, and %s is written as sent. If it should stand deeper, indent the later lines.",
		doc.terms.New, doc.LinesOf(at).First, diagnose.Quote(code))}
}

// startsInsideIndent reports whether a copy starts in the middle of the file's indentation, with a
// new text for which that makes a difference. "    b()" is in "        b()", but a line added with it
// belongs at the depth of 8. A later line with indentation shows that the caller knows the true depths.
func startsInsideIndent(source string, at skeleton.Span, edit Request) bool {
	isIndented := func(line string) bool { return chars.Indent(line) != "" && !chars.IsBlank(line) }
	before := strings.TrimRight(source[:at.Start], " \t")
	followsIndent := len(before) < at.Start && (before == "" || strings.HasSuffix(before, "\n"))
	if !followsIndent {
		return false
	}
	lines := strings.Split(edit.Old, "\n")
	if !isIndented(lines[0]) || slices.ContainsFunc(lines[1:], isIndented) {
		return false
	}
	hasLaterLines := strings.Contains(chars.TrimRight(edit.New), "\n")
	removesLine := edit.New == "" && strings.HasSuffix(edit.Old, "\n")
	return hasLaterLines || removesLine
}

// withoutCopiedNumbers handles a new text whose lines have the numbers of the lines that it replaces,
// when the old text has none. In a program they are taken off. Elsewhere, or before a colon, they
// may be data, and stay.
func withoutCopiedNumbers(doc *Document, edit Request, at skeleton.Span) (replacement string, notes []wording.Phrase) {
	if !reading.StartsNumbered(edit.New) || reading.StartsNumbered(edit.Old) {
		return edit.New, nil
	}
	numbering, numbered := reading.NumberingOf(edit.New)
	margin := doc.text()[chars.LineStart(doc.text(), at.Start):at.Start]
	if !numbered || !chars.IsBlank(margin) || numbering.First != doc.LinesOf(at).First {
		return edit.New, nil
	}
	if !doc.language.Program || numbering.Separator == ":" {
		return edit.New, []wording.Phrase{wording.Say("the lines of %s start with what look like line numbers; they are written as they are.", doc.terms.New)}
	}
	return strings.TrimPrefix(numbering.Strip(edit.New), margin), []wording.Phrase{wording.Say("the line numbers in %s are left out.", doc.terms.New)}
}

// repeatNotes warns if the new text, which holds the old, already stands around an exact copy but for whitespace.
func repeatNotes(doc *Document, edit Request, at skeleton.Span) []wording.Phrase {
	if len(edit.New) <= len(edit.Old) {
		return nil
	}
	head, tail, holds := strings.Cut(chars.Squeeze(edit.New), chars.Squeeze(edit.Old))
	if !holds || head+tail == "" {
		return nil
	}
	source, reach := doc.text(), 2*len(edit.New)
	before, after := chars.Squeeze(source[max(0, at.Start-reach):at.Start]), chars.Squeeze(source[at.End:min(len(source), at.End+reach)])
	if !strings.HasSuffix(before, head) || !strings.HasPrefix(after, tail) {
		return nil
	}
	return []wording.Phrase{wording.Say("%s already stood at line %d, and is applied again because %s matches exactly.%s",
		doc.terms.New, doc.LinesOf(at).First, doc.terms.Old,
		wording.Optional(wording.Say(" If the change was sent twice by mistake, %s it.", wording.Undo)))}
}
