package patch

import (
	"strings"

	"github.com/filewright/filewright/internal/wording"
)

// readHunks reads the hunks below a section's headers.
func (p *unifiedParser) readHunks(s *Section) error {
	var outerAnchors []string // of "@@" lines that had no lines of their own
	for {
		header, found := p.readHunkHeader(len(s.hunks) == 0)
		if !found {
			return nil
		}
		header.anchors = append(outerAnchors, header.anchors...)
		h, err := p.readHunk(s, header)
		if err != nil {
			return err
		}
		outerAnchors = header.anchors
		if h.Old != "" || h.New != "" {
			s.hunks, outerAnchors = append(s.hunks, h), nil
		}
	}
}

// readHunkHeader moves to the first line of the next hunk, if there is one. The first hunk of a
// section may lack its "@@" line.
func (p *unifiedParser) readHunkHeader(isFirst bool) (header hunkHeader, found bool) {
	next := p.nextText(p.at)
	line := p.line(next)
	if isHunkHeader(line) {
		p.at = next + 1
		return p.hunkHeaderAt(next), true
	}
	startsSomethingElse := p.endsHunk(next) || p.hasNameLines(next) || line == mailSignature
	if isFirst && hasHunkPrefix(line) && !startsSomethingElse {
		p.at = next
		return hunkHeader{}, true
	}
	return hunkHeader{}, false
}

// readHunk reads the lines below a header. There may be none.
func (p *unifiedParser) readHunk(s *Section, header hunkHeader) (hunk, error) {
	end, counted := p.endByCounts(header, s.commit > 0)
	hasWrongCounts := header.hasRanges && !counted
	if !counted {
		var err error
		end, err = p.endByLines(header, s.Op == Add)
		if err != nil {
			return hunk{}, err
		}
	}
	// "@@ -0,0 +1 @@" with nothing below it is how some write an empty file.
	mayBeEmptyFile := s.Op == Add && header.new.count <= 1
	if hasWrongCounts && p.nextText(p.at) >= len(p.lines) && !mayBeEmptyFile {
		return hunk{}, p.refuse(header.patchLine, "the patch stops after this header, so it may have been cut off").Try("Send all of it")
	}
	body, err := p.readBody(end)
	if err != nil {
		return hunk{}, err
	}
	h := body.hunk(counted)
	header.locate(&h)
	h.fromDiff = header.hasRanges
	switch {
	case s.Op == Add && !s.MadeByGit():
		err = p.checkLastAddedLine(end-1, h.New)
	case s.Op == Update, s.Op == Copy: // a deletion is checked against the whole file
		err = p.checkRemovals(header, h, body)
	}
	// A hunk that ends in context is whole, whatever its counts say, and one line too few is a miscount.
	shortBy := header.new.count - strings.Count(h.New, "\n")
	endsPatchWithChange := end == len(p.lines) && !isContext(p.line(end-1))
	if hasWrongCounts && endsPatchWithChange && shortBy > 1 {
		s.notes = append(s.notes, wording.Say("The patch ends %d lines short of its last hunk's count. If it was cut off, undo it and send all of it.", shortBy))
	}
	return h, err
}

// readBody reads the lines of a hunk up to end.
func (p *unifiedParser) readBody(end int) (*hunkBody, error) {
	body, previous := &hunkBody{}, ""
	for ; p.at < end; p.at++ {
		line := p.line(p.at)
		// "\ No newline at end of file", in any language, is about the line above it.
		if strings.HasPrefix(line, remarkPrefix+" ") {
			body.oldUnended = body.oldUnended || !isAdded(previous)
			body.newUnended = body.newUnended || !isRemoved(previous)
			continue
		}
		followsOldEnd, followsNewEnd := body.oldUnended && !isAdded(line), body.newUnended && !isRemoved(line)
		if !isEmpty(line) && (followsOldEnd || followsNewEnd) {
			return nil, p.refuse(p.at, "this line comes after the end of the file").Try("Take out the `\\ No newline at end of file` above it")
		}
		body.add(line)
		previous = line
	}
	return body, nil
}

// endByCounts returns where the hunk ends, if the lines bear its counts out. Counts are tried first
// because they alone can tell a removed "-- a/f" and an added "++ b/f" from the next file's name lines.
func (p *unifiedParser) endByCounts(header hunkHeader, inGitDiff bool) (end int, counted bool) {
	if !header.hasRanges {
		return 0, false
	}
	oldLeft, newLeft := header.old.count, header.new.count
	for end = p.at; oldLeft > 0 || newLeft > 0 || isRemark(p.line(end)); end++ {
		line := p.line(end)
		belongsToHunk := end < len(p.lines) && (hasHunkPrefix(line) || isEmpty(line))
		// Git counts right. Anyone else's counts may be too high, and swallow the next file's headers.
		reachesNextFile := !inGitDiff && p.namesOneFile(end) && p.startsPartOfDiff(end)
		if !belongsToHunk || reachesNextFile {
			return 0, false
		}
		if inOldText(line) {
			oldLeft--
		}
		if inNewText(line) {
			newLeft--
		}
	}
	next := p.nextText(end)
	endsMail := inGitDiff && p.isMailSignature(next)
	goesOn := hasHunkPrefix(p.line(next)) && !p.hasNameLines(next) && !endsMail
	return end, oldLeft == 0 && newLeft == 0 && !goesOn
}

// isMailSignature reports whether a line is the "-- " above git's version, and not a removed "- ".
func (p *unifiedParser) isMailSignature(i int) bool {
	below := p.line(i + 1)
	isPlainText := !isEmpty(below) && !hasHunkPrefix(below) && !p.startsPartOfDiff(i+1)
	return p.line(i) == mailSignature && isPlainText
}

// endByLines returns where a hunk with wrong counts or none ends: at the next part, at a fence, or at talk.
func (p *unifiedParser) endByLines(header hunkHeader, addsFile bool) (int, error) {
	end := p.at
	for ; end < len(p.lines) && !p.startsPartOfDiff(end) && !p.endsHunk(end); end++ {
		if p.isLoneNewName(end) {
			return 0, p.refuse(end, "this header lacks its first line").Try("Put `--- a/path` or `--- /dev/null` above it")
		}
	}
	talk, hasTalk := p.talkWithin(p.at, end)
	endsAtItsFence := p.inFence && isFence(p.line(end)) // talk would stand below that
	if !hasTalk || endsAtItsFence {
		return end, nil
	}
	// Lines that lost their + look like talk:
	//
	//	+import os
	//
	//	def main():
	countWantsMore := !header.hasRanges || p.countNewLines(p.at, talk) < header.new.count
	continuesAddition := addsFile || isAdded(p.line(talk-2)) && !readsAsSentence(p.line(talk))
	countIncludesTalk := header.hasRanges && p.countNewLines(p.at, end) == header.new.count
	if countWantsMore && continuesAddition || countIncludesTalk {
		return 0, p.refuse(talk, "this line may be a part of the hunk").Try("Start it with + or a space").Try("else take it out")
	}
	return talk, nil
}

// isLoneNewName reports whether a line is a "+++ b/path" above a hunk, with no "--- " above it.
func (p *unifiedParser) isLoneNewName(i int) bool {
	return strings.HasPrefix(p.line(i), "+++ b/") && isHunkHeader(p.line(i+1)) && !p.hasNameLines(i-1)
}

// talkWithin returns where talk starts among the lines [from, to): at the first line without a prefix
// that has an empty line above it, and no change anywhere below it.
func (p *unifiedParser) talkWithin(from, to int) (talk int, found bool) {
	for i := to - 1; i > from && !isChange(p.line(i)); i-- {
		isPlainText := !hasHunkPrefix(p.line(i)) && !isEmpty(p.line(i))
		if isPlainText && isEmpty(p.line(i-1)) {
			talk, found = i, true
		}
	}
	return talk, found
}

// endsHunk reports whether a line closes what the diff stands in, or starts something else.
func (p *unifiedParser) endsHunk(i int) bool {
	line := p.line(i)
	closesFence := isFence(line) && (p.inFence || i == len(p.lines)-1)
	closesWrapping := closesFence || p.closesHereDocument(i) || strings.HasPrefix(line, "*** "+string(endPatch))
	// What diff -r and Subversion write above the name lines.
	announcesFile := strings.HasPrefix(line, "diff -") || strings.HasPrefix(line, "Index: ")
	return closesWrapping || announcesFile || looksLikeMarker(line) || p.namesOneFile(i)
}

// countNewLines counts the lines of the new side in [from, to), but for empty ones at the end.
func (p *unifiedParser) countNewLines(from, to int) (count int) {
	for to > from && isEmpty(p.line(to-1)) {
		to--
	}
	for _, line := range p.lines[from:to] {
		if inNewText(line) {
			count++
		}
	}
	return count
}
