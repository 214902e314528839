package patch

import (
	"strings"

	"github.com/filewright/filewright/internal/fault"
)

// marker is the word of a V4A line that starts with "***".
type marker string

const (
	noMarker   marker = ""
	beginPatch marker = "Begin Patch"
	endPatch   marker = "End Patch"
	endOfFile  marker = "End of File"
	addFile    marker = "Add File:"
	updateFile marker = "Update File:"
	deleteFile marker = "Delete File:"
	moveFile   marker = "Move File:"
	moveTo     marker = "Move to:"
)

func (m marker) startsSection() bool {
	return m == addFile || m == updateFile || m == deleteFile || m == moveFile
}

// cutMarker returns the marker on a line, whatever its padding and letter case, and what follows it.
// " *** update file: a.py ***" gives updateFile and "a.py".
func cutMarker(line string) (found marker, argument string) {
	words, starred := strings.CutPrefix(strings.TrimSpace(line), "***")
	if !starred {
		return noMarker, ""
	}
	words = strings.TrimSpace(words)
	for _, m := range [...]marker{beginPatch, endPatch, endOfFile, addFile, updateFile, deleteFile, moveFile, moveTo} {
		if len(words) >= len(m) && strings.EqualFold(words[:len(m)], string(m)) {
			return m, strings.TrimSpace(strings.TrimSuffix(words[len(m):], " ***"))
		}
	}
	return noMarker, ""
}

func markerOf(line string) marker {
	found, _ := cutMarker(line)
	return found
}

// startsV4A reports whether a patch can start at a line. Its envelope, the two markers around it, may be left out.
func startsV4A(line string) bool {
	found := markerOf(line)
	return found == beginPatch || found.startsSection()
}

var sectionMarkerPattern = lazyPattern(`^\*\*\* *\w+ (?i:file|to):($|[^*])`)

// looksLikeMarker reports whether a line is meant to start a V4A section, be it one that V4A lacks, as
// "*** Create File: a.py" is. "***Updated file:*** a.py" is bold type.
func looksLikeMarker(line string) bool { return sectionMarkerPattern().MatchString(line) }

// lastMarker returns the last line that has the given marker, or -1.
func (r *reader) lastMarker(m marker) int {
	for i := len(r.lines) - 1; i >= 0; i-- {
		if markerOf(r.lines[i]) == m {
			return i
		}
	}
	return -1
}

func (r *reader) refuseUnclosed(i int) *fault.Refusal {
	return r.refuse(i, "the patch stops here without `*** End Patch`, so it may have been cut off").Try("Send all of it")
}

func (r *reader) refuseUnknownMarker(i int) *fault.Refusal {
	return r.refuse(i, "this is no marker").
		Try("Start a section with `*** Add File:`, `*** Update File:` or `*** Delete File:`").
		Try("put a space, - or + before a line of the file")
}
