package match

import (
	"context"
	"fmt"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// place finds the one place of an edit in the document as it is now.
func place(ctx context.Context, doc *document, edit Edit) (placement, *refusal) {
	if edit.Old != bom {
		edit.Old = withoutBOM(edit.Old)
	}
	edit.New = withoutBOM(edit.New)
	if edit.Old == "" {
		if doc.text() != "" {
			return placement{}, refuse(fault.InvalidArgument, "oldText is empty, which names no place in %s. "+
				"To insert, send a neighbouring line as oldText and repeat it in newText.", doc.name())
		}
		doc.flush()
		return placement{spans: []span{{}}, edits: difference("", edit.New), literal: true}, nil
	}
	if p, refused, handled := placeEndings(doc, edit); handled {
		return p, refused
	}
	if text.CountEndings(edit.Old).CR > 0 {
		edit.New = text.ToLF(edit.New)
	}
	edit.Old, edit.New = text.ToLF(edit.Old), strings.ReplaceAll(edit.New, text.CRLF, text.LF)

	var p placement
	var refused *refusal
	switch hits := occurrences(doc.text(), edit.Old); {
	case len(hits) > 0:
		p, refused = placeExactly(ctx, doc, edit, hits)
	case edit.Tolerance == Exact:
		refused = newSearch(ctx, doc, edit).exactMiss()
	default:
		p, refused = newSearch(ctx, doc, edit).place()
	}
	if refused == nil {
		p.notes = append(p.notes, placeholderNotes(edit, doc.terms.new)...)
	}
	return p, refused
}

func placeExactly(ctx context.Context, doc *document, edit Edit, hits []int) (placement, *refusal) {
	p, refused := placeCopies(doc, edit, hits, difference(edit.Old, edit.New), false)
	if refused != nil || edit.ReplaceAll {
		return p, refused
	}
	source, at := doc.text(), p.spans[0]
	if edit.Tolerance != Exact {
		if bare, note := withoutCopiedNumbers(doc, edit, at); note != "" {
			p.notes = append(p.notes, note)
			if bare != edit.New {
				p.edits, p.tier = shifted(difference(edit.Old, bare), at.start), tierLineNumbers
				return p, nil
			}
		}
		if insideIndent(source, at, edit) {
			if moved, refused, ok := placeShifted(ctx, doc, edit, at); ok {
				return moved, refused
			}
		}
	}
	if standsAround(source, at, edit) {
		p.notes = append(p.notes, appliedAgain(doc, at))
	}
	return p, nil
}

func appliedAgain(doc *document, at span) string {
	return fmt.Sprintf("%s already stood at line %d and was applied again, because %s matched exactly. "+
		"If the change was sent twice by mistake, undo it.", doc.terms.new, doc.lineAt(at.start), doc.terms.old)
}

// insideIndent reports whether the hit is one line that starts in the middle of the file's
// indentation, with a new text for which that makes a difference.
func insideIndent(source string, at span, edit Edit) bool {
	if !isSpace(firstRune(edit.Old)) || edit.Old[0] == '\n' || isBlank(edit.Old) || strings.Contains(trimRight(edit.Old), "\n") {
		return false
	}
	margin := source[len(strings.TrimRight(source[:at.start], " \t")):at.start]
	if start := at.start - len(margin); margin == "" || start > 0 && source[start-1] != '\n' {
		return false
	}
	return strings.Contains(trimRight(edit.New), "\n") || edit.New == "" && strings.HasSuffix(edit.Old, "\n")
}

// placeShifted treats an exact hit inside the indentation as a match at another depth.
func placeShifted(ctx context.Context, doc *document, edit Edit, at span) (p placement, refused *refusal, ok bool) {
	s := newSearch(ctx, doc, edit)
	line := s.file.lineAt(at.start)
	fits, _ := s.accepted(s.readings[0], span{line, line + 1})
	for _, f := range fits {
		if !f.midStart {
			p, refused = s.placeAt(f, true)
			return p, refused, refused == nil || refused.code == fault.AlreadyApplied
		}
	}
	return p, nil, false
}

// withoutCopiedNumbers handles a new text whose lines have the numbers of the lines that it replaces,
// when the old text has none. In a program they are taken off. Elsewhere, or before a colon, they
// may be data, and stay.
func withoutCopiedNumbers(doc *document, edit Edit, at span) (replacement, note string) {
	if _, separator, _, _ := cutNumber(edit.New); separator == "" {
		return edit.New, ""
	}
	n, numbered := numberingOf(edit.New)
	source := doc.text()
	start := lineStart(source, at.start)
	if _, _, _, own := cutNumber(edit.Old); own || !numbered || !isBlank(source[start:at.start]) || n.first != doc.lineAt(at.start) {
		return edit.New, ""
	}
	if !doc.language().program || n.separator == ":" {
		return edit.New, "the lines of newText start with what look like line numbers; they were written as they are."
	}
	return strings.TrimPrefix(n.strip(edit.New), source[start:at.start]), "the line numbers in newText were left out."
}

// standsAround reports whether the new text, which holds the old, is already at the hit but for whitespace.
func standsAround(source string, at span, edit Edit) bool {
	if len(edit.New) <= len(edit.Old) {
		return false
	}
	old, replacement := squeeze(edit.Old), squeeze(edit.New)
	head, tail, holds := strings.Cut(replacement, old)
	if !holds || head == "" && tail == "" {
		return false
	}
	reach := 2 * len(edit.New)
	return strings.HasSuffix(squeeze(source[max(0, at.start-reach):at.start]), head) &&
		strings.HasPrefix(squeeze(source[at.end:min(len(source), at.end+reach)]), tail)
}

// exactMiss refuses an edit that must match exactly and does not.
func (s *search) exactMiss() *refusal {
	for _, r := range s.readings {
		if fits, _ := s.accepted(r, s.within); len(fits) > 0 {
			if refused := s.appliedAt(fits[0], true); refused != nil {
				return refused
			}
			s.closest = fits[0]
			s.closest.objection = "only formatting differs, which fuzzy: false does not forgive"
			return s.noMatch()
		}
	}
	if refused := s.appliedWithoutOld(); refused != nil {
		return refused
	}
	return s.noMatch()
}
