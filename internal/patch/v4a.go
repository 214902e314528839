package patch

import (
	"slices"
	"strings"
)

// v4aParser reads the format of OpenAI's apply_patch:
//
//	*** Begin Patch
//	*** Add File: notes.txt
//	+first line
//	*** Update File: pets.py
//	*** Move to: animals.py
//	@@ class Hen:
//	-    legs = 4
//	+    legs = 2
//	*** Delete File: old.py
//	*** End Patch
//
// A text may hold several such envelopes with talk between them, or sections without any.
type v4aParser struct {
	*reader
	// at is the next line to read.
	at int
	// lastEnd is the line of the last "*** End Patch", or -1.
	lastEnd  int
	sections []Section

	// inEnvelope holds from "*** Begin Patch" to "*** End Patch", and sectionsBefore counts the sections above that.
	inEnvelope     bool
	sectionsBefore int
	// inTalk holds from "*** End Patch" to the next envelope or section.
	inTalk bool
}

// parseV4A reads a patch whose first marker is at start.
func parseV4A(r *reader, start int) ([]Section, error) {
	for i := range start {
		if err := r.checkTalk(i); err != nil {
			return nil, err
		}
	}
	p := &v4aParser{reader: r, at: start, lastEnd: r.lastMarker(endPatch)}
	for p.at < len(p.lines) {
		read := p.readLineBetweenSections
		if markerOf(p.line(p.at)).startsSection() {
			read = p.readSection
		}
		if err := read(); err != nil {
			return nil, err
		}
	}
	if p.inEnvelope {
		return nil, r.refuseUnclosed(len(r.lines) - 1)
	}
	if len(p.sections) == 0 {
		return nil, r.refuse(start, "the patch names no file").Try("Add a section such as `*** Update File: path`")
	}
	renumberDiffs(p.sections)
	return p.sections, nil
}

func (p *v4aParser) readLineBetweenSections() error {
	i, line := p.at, p.line(p.at)
	p.at++
	switch found := markerOf(line); {
	case found == beginPatch:
		// A model that was cut off starts again. A marker that is merely doubled does no harm.
		if p.inEnvelope && len(p.sections) > p.sectionsBefore {
			return p.refuseUnclosed(i - 1)
		}
		p.inEnvelope, p.inTalk, p.sectionsBefore = true, false, len(p.sections)
	case found == endPatch:
		p.inEnvelope, p.inTalk = false, true
	case p.inTalk:
		continuesSection := isHunkHeader(line) || found == moveTo || readsAsChange(line)
		if continuesSection && !p.hasNameLines(i) {
			return p.refuse(i, "this line comes after `*** End Patch`").Try("Move that marker to the end")
		}
		return p.checkTalk(i)
	case !isBlank(line) && !isFence(line):
		return p.refuse(i, "expected `*** Add File: path`, `*** Update File: path`, `*** Delete File: path` or `*** End Patch`")
	}
	return nil
}

func (p *v4aParser) readSection() error {
	found, argument := cutMarker(p.line(p.at))
	s := Section{Op: Update, firstLine: p.at}
	if found == moveFile {
		from, to, _ := strings.Cut(argument, " -> ")
		argument, s.NewPath = strings.TrimSpace(from), withoutPathMarkup(strings.TrimSpace(to))
		if s.NewPath == "" {
			return p.refuse(p.at, "this move has no destination").Try("Write it as `*** Move File: old -> new`")
		}
	}
	s.setPath(argument)
	if s.Path == "" {
		return p.refuse(p.at, "the path is missing after the colon")
	}
	p.at++
	p.inTalk = false

	readBody := p.readHunks
	switch found {
	case addFile:
		s.Op, readBody = Add, p.readAddedLines
	case deleteFile:
		s.Op = Delete
	}
	if err := readBody(&s); err != nil {
		return err
	}
	leavesLines := slices.ContainsFunc(s.hunks, func(h hunk) bool { return h.New != "" })
	if s.Op == Delete && (s.NewPath != "" || leavesLines) {
		return p.refuse(s.firstLine, "a deleted file takes no other lines").Try("To change it, use `*** Update File:`")
	}
	s.labelHunks()
	p.sections = append(p.sections, s)
	return nil
}

// atEndOfBarePatch reports whether the present line closes the fence or here-document around sections
// that have no envelope.
func (p *v4aParser) atEndOfBarePatch() bool {
	return p.at > p.lastEnd && (isFence(p.line(p.at)) || p.closesHereDocument(p.at))
}

// readAddedLines reads the content of a new file, up to the next marker.
func (p *v4aParser) readAddedLines(s *Section) error {
	var body hunkBody
	lastAdded := p.at
	for ; p.at < len(p.lines) && !p.atEndOfBarePatch(); p.at++ {
		line := p.line(p.at)
		found := markerOf(line)
		if found != noMarker && found != endOfFile {
			break
		}
		switch {
		case found == endOfFile, isHunkHeader(line) && body.isEmpty():
			// These belong in an update, and say nothing here.
		case strings.HasPrefix(line, noNewlineRemark):
			body.newUnended = true
		case isBlank(line):
			body.add("")
		case isAdded(line):
			body.add(line)
			lastAdded = p.at
		default:
			return p.refuse(p.at, addedLinesNeedPlus)
		}
	}
	s.hunks = []hunk{body.hunk(false)}
	return p.checkLastAddedLine(lastAdded, s.hunks[0].New)
}
