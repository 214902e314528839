package symbols

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/symbols/extract"
)

// Grammars disagree on where a decorator or a comment goes in the tree: inside the declaration, beside it, or
// in the node before. So what is attached is decided here, from the text alone.

// bare returns a declaration's span without the parts at its start and the comments at its end.
func (b *builder) bare(d extract.Declaration) Span {
	span := Span{Start: b.afterSpace(d.Start), End: b.beforeSpace(d.End)}
	for {
		part, found := b.starting[span.Start]
		if !found || part.End >= span.End {
			break
		}
		span.Start = b.afterSpace(part.End)
	}
	for !d.EndsExactly {
		part := b.ending[span.End]
		if part.Kind != Comment || part.Start <= span.Start {
			break
		}
		span.End = b.beforeSpace(part.Start)
	}
	// The needless semicolon of `void heat() {};` would otherwise count as other code on the line.
	if strings.HasPrefix(b.source[span.End:], ";") && !d.Embedded && b.onlyCommentsFollow(span.End+1) {
		span.End++
	}
	return span
}

// leading returns the parts that belong to the declaration at start. None of them starts before floor.
func (b *builder) leading(start, floor int) []Part {
	var run []Part // the parts with only white space between them, the nearest first
	bound := 0     // a decorator belongs to what follows however far away it is, and so does all that lies between
	for offset := start; ; {
		part, found := b.ending[b.beforeSpace(offset)]
		if !found || part.Start < floor {
			break
		}
		run, offset = append(run, part), part.Start
		if part.Kind != Comment {
			bound = len(run)
		}
	}
	count := bound
	for ; count < len(run); count++ {
		next := start
		if count > 0 {
			next = run[count-1].Start
		}
		if b.isLicence(run[count]) && !b.isBlockComment(run[count]) {
			// The rest of the licence is in the comments below this one.
			for count > bound && !b.isBlockComment(run[count-1]) {
				count--
			}
			break
		}
		if !b.describes(run[count], next) {
			break
		}
	}
	run = slices.Clip(run[:count])
	slices.Reverse(run)
	return run
}

// describes reports whether a comment is about what starts at next.
func (b *builder) describes(comment Part, next int) bool {
	breaks := strings.Count(b.source[comment.End:next], "\n")
	switch {
	case b.isLicence(comment) || b.isAboutFile(comment):
		return false
	case breaks == 0:
		return true
	case !b.startsLine(comment.Start):
		return false // it follows other code
	case breaks > 1:
		isFileHeader := comment.End <= b.firstCode && b.isBlockComment(comment)
		return comment.Documents && !isFileHeader
	}
	// A "#" comment at another depth is the end of the block above, or code that was commented out.
	return b.source[comment.Start] != '#' || b.indentOf(comment.Start) == b.indentOf(next)
}

func (b *builder) isBlockComment(comment Part) bool {
	return strings.HasPrefix(b.source[comment.Start:], "/*")
}

// isLicence reports whether a comment at the top of the file names its owner or its licence.
func (b *builder) isLicence(comment Part) bool {
	return b.isHeaderWith(comment, "Copyright ", "SPDX-License", "@license", "@copyright", "Licensed under")
}

// isAboutFile reports whether a comment at the top instructs a tool about the whole file, as "#!/bin/sh" does.
func (b *builder) isAboutFile(comment Part) bool {
	return b.isHeaderWith(comment, "#!", "-*-", "coding:", "coding=", "frozen_string_literal:", "# typed:",
		"<reference ", "@ts-check", "@ts-nocheck", "@flow", "@jsx", "@file", "eslint-disable ", "eslint-env ",
		"Code generated ")
}

func (b *builder) isHeaderWith(comment Part, marks ...string) bool {
	content := b.source[comment.Start:comment.End]
	return comment.End <= b.firstCode && slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(content, mark) })
}

// trailing returns the comma and the comments that follow a declaration on its line. None ends after ceiling.
func (b *builder) trailing(d extract.Declaration, ceiling int) []Part {
	var parts []Part
	offset := b.afterBlanks(d.End)
	if d.Listed && strings.HasPrefix(b.source[offset:], ",") && offset < ceiling {
		parts = append(parts, Part{Kind: Comma, Span: Span{Start: offset, End: offset + 1}})
		offset = b.afterBlanks(offset + 1)
	}
	if !b.onlyCommentsFollow(offset) {
		return parts
	}
	for b.starting[offset].Kind == Comment && b.starting[offset].End <= ceiling {
		parts = append(parts, b.starting[offset])
		offset = b.afterBlanks(b.starting[offset].End)
	}
	return parts
}

// onlyCommentsFollow reports whether the rest of the line at offset is free of code.
func (b *builder) onlyCommentsFollow(offset int) bool {
	offset = b.afterBlanks(offset)
	for b.starting[offset].Kind == Comment {
		offset = b.afterBlanks(b.starting[offset].End)
	}
	return b.endsLine(offset)
}
