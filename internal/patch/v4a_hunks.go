package patch

import (
	"slices"
	"strings"
)

// v4aHunks reads what follows the header of an update, a move or a deletion.
type v4aHunks struct {
	*v4aParser
	section *Section
	// header and body are those of the hunk that is being read. The first one of a section may have no header.
	header hunkHeader
	body   *hunkBody
	// sawHeader says that the section has had an "@@" line.
	sawHeader bool
}

// readHunks reads up to the marker that ends the section.
func (p *v4aParser) readHunks(s *Section) error {
	h := &v4aHunks{v4aParser: p, section: s, body: &hunkBody{}}
	for ; p.at < len(p.lines) && !p.atEndOfBarePatch(); p.at++ {
		var err error
		switch found, argument := h.markerHere(); found {
		case noMarker:
			err = h.readLine()
		case moveTo:
			err = h.setDestination(argument)
		case endOfFile:
			err = h.finishHunk(true)
		default:
			return h.finishHunk(false)
		}
		if err != nil {
			return err
		}
	}
	return h.finishHunk(false)
}

// atStart reports whether no line of a hunk has been read in this section.
func (h *v4aHunks) atStart() bool {
	return !h.sawHeader && len(h.section.hunks) == 0 && h.body.isEmpty()
}

// markerHere returns the marker on the present line. " *** End Patch", with a space, may be a padded
// marker, or context in a file that is about patches. It counts as a marker only on some evidence.
func (h *v4aHunks) markerHere() (found marker, argument string) {
	found, argument = cutMarker(h.line(h.at))
	mayBeContext := isContext(h.line(h.at)) && !h.atStart()
	if found != noMarker && mayBeContext && !h.isPaddedMarker(found) {
		return noMarker, ""
	}
	return found, argument
}

func (h *v4aHunks) isPaddedMarker(found marker) bool {
	if found == endPatch {
		return h.at == h.lastEnd
	}
	// Whoever padded the last marker padded them all.
	if h.lastEnd >= 0 && isContext(h.line(h.lastEnd)) {
		return true
	}
	// Otherwise the line below must be one that follows this marker, and that cannot be context itself.
	below := h.line(h.at + 1)
	markerBelow := noMarker
	if strings.HasPrefix(below, "*") {
		markerBelow = markerOf(below)
	}
	if found == updateFile {
		return isHunkHeader(below) || markerBelow == moveTo
	}
	return found == endOfFile && markerBelow != noMarker
}

func (h *v4aHunks) setDestination(path string) error {
	path = withoutPathMarkup(path)
	if path == "" || h.section.NewPath != "" {
		return h.refuse(h.at, "a file has one `*** Move to:`, with the new path after the colon")
	}
	h.section.NewPath = path
	return nil
}

// readLine takes a line that is no marker.
func (h *v4aHunks) readLine() error {
	line := h.line(h.at)
	switch {
	case isHunkHeader(line):
		return h.startHunk()
	case strings.HasPrefix(line, "*** "):
		return h.refuseUnknownMarker(h.at)
	case h.atStart() && h.hasNameLines(h.at):
		if !h.nameLinesRepeatPath() {
			return h.refuseStrayPart(h.at)
		}
		h.at++ // past the second of the two
	case h.namesOneFile(h.at) && h.startsPartOfDiff(h.at):
		return h.refuseStrayPart(h.at)
	case strings.HasPrefix(line, noNewlineRemark):
		// A V4A update leaves the end of the file as it is.
	case isEmpty(line) && h.body.isEmpty():
		// A gap above the hunk.
	default:
		h.body.add(line)
	}
	return nil
}

// nameLinesRepeatPath reports whether the "---" and "+++" at the start of a section say nothing new:
// they name its file again, or are labels such as "--- before" and "+++ after".
func (h *v4aHunks) nameLinesRepeatPath() bool {
	names := h.namesAt(h.at)
	if names.before == devNull {
		return false
	}
	if names.before != names.after && !looksLikePath(names.before) && !looksLikePath(names.after) {
		return true
	}
	path := h.section.Path
	isTheFile := func(name string) bool {
		return endsInPath(path, name) || endsInPath(name, path) || isBackupOf(name, path)
	}
	return slices.ContainsFunc([]string{names.before, names.after, withoutTopFolder(names.before), withoutTopFolder(names.after)}, isTheFile)
}

// startHunk reads an "@@" line. Anchors on several such lines in a row add up.
func (h *v4aHunks) startHunk() error {
	if err := h.finishHunk(false); err != nil {
		return err
	}
	outer := h.header.anchors
	h.header, h.sawHeader = h.hunkHeaderAt(h.at), true
	h.header.anchors = append(outer, h.header.anchors...)
	return nil
}

// finishHunk adds the hunk that has been read to the section. A header without lines leaves its anchors for the next.
func (h *v4aHunks) finishHunk(atEndOfFile bool) error {
	body := h.body
	h.body = &hunkBody{}
	finished := body.hunk(false)
	if err := h.checkRemovals(h.header, finished, body); err != nil {
		return err
	}
	if body.isEmpty() {
		return nil
	}
	h.header.locate(&finished)
	finished.AtEnd, finished.Landmark = atEndOfFile, !finished.changes()
	h.section.hunks, h.header = append(h.section.hunks, finished), hunkHeader{}
	return nil
}
