package patch

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// Parse reads a patch in any of the formats. An error is a *fault.Refusal with the code invalid_patch.
func Parse(source string) (Patch, error) {
	r := newReader(source)
	sections, err := chooseFormat(r)
	if err != nil {
		return Patch{}, err
	}
	if err := checkPaths(sections); err != nil {
		return Patch{}, err
	}
	if err := r.checkIdleSections(sections); err != nil {
		return Patch{}, err
	}
	if allIdle(sections) {
		return Patch{Sections: foldSeries(sections)}, nil
	}
	notes := idleNotes(sections)
	return Patch{Sections: foldSeries(slices.DeleteFunc(sections, Section.isIdle)), Notes: notes}, nil
}

// chooseFormat hands the patch to the parser of the format that it first shows a sign of.
func chooseFormat(r *reader) ([]Section, error) {
	if len(r.lines) == 1 && strings.Count(r.lines[0], `\n`) > 1 {
		return nil, fault.New(fault.InvalidPatch, `the patch is one line, with \n where its line breaks belong.`).
			Try("Send it again, escaped once less")
	}
	for i, line := range r.lines {
		switch {
		case markerOf(line) == beginPatch && r.startsFileOfDiff(i+1):
			return parseDiffInEnvelope(r)
		case startsV4A(line):
			return parseV4A(r, i)
		case r.startsFileOfDiff(i), isMergeHeader(line), isBinaryNotice(line):
			return parseUnified(r)
		case searchMarkerLength(line) > 0:
			return parseBlocks(r)
		case strings.HasPrefix(line, "@@ -"):
			return nil, r.refuse(i, "this hunk names no file").Try(putNamesAbove)
		case looksLikeMarker(line):
			return nil, r.refuseUnknownMarker(i)
		}
	}
	problem := "the text is in none of the patch formats"
	if isBlank(strings.Join(r.lines, "")) {
		problem = "the patch is empty"
	}
	return nil, fault.New(fault.InvalidPatch, "%s.", problem).
		Try("Send `*** Begin Patch`, `*** Update File: path`, `@@`, lines that start with a space, - or +, " +
			"and `*** End Patch`; or a unified diff; or SEARCH/REPLACE blocks")
}

// parseDiffInEnvelope reads a unified diff that stands between "*** Begin Patch" and "*** End Patch".
func parseDiffInEnvelope(r *reader) ([]Section, error) {
	if r.lastMarker(endPatch) < 0 {
		return nil, r.refuseUnclosed(len(r.lines) - 1)
	}
	return parseUnified(r)
}

func checkPaths(sections []Section) error {
	for _, s := range sections {
		for _, path := range [...]string{s.Path, s.NewPath} {
			if strings.HasSuffix(path, "/") {
				return fault.New(fault.InvalidPatch, "%s ends in a slash, and a patch works on files.", shownPath(path)).
					Try("Give the file's whole path")
			}
		}
	}
	return nil
}

func allIdle(sections []Section) bool {
	return !slices.ContainsFunc(sections, func(s Section) bool { return !s.isIdle() })
}

// checkIdleSections refuses a section that changes nothing, if it was meant to change something: the
// patch has nothing else, or its "context" is a "  -x" and a "  +y" that were indented. A block whose
// halves are the same has no such slip to make, and is answered as such an edit is.
func (r *reader) checkIdleSections(sections []Section) error {
	isIndentedChange := func(line string) bool { return readsAsChange(strings.TrimSpace(line)) }
	nothingElse := allIdle(sections)
	for _, s := range sections {
		isBlock := searchMarkerLength(r.line(s.firstLine)) > 0
		if !s.isIdle() || isBlock {
			continue
		}
		if nothingElse || slices.ContainsFunc(text.SplitLines(s.Sought()), isIndentedChange) {
			return r.refuse(s.firstLine, "this section changes nothing").Try("Start each removed line with - and each added line with +")
		}
	}
	return nil
}

// idleNotes names the sections that change nothing. Models leave one in for a file that they looked at
// and found right, which is no reason to refuse the rest.
func idleNotes(sections []Section) (notes []wording.Phrase) {
	const mostNamed = 5
	idle := 0
	for _, s := range sections {
		if !s.isIdle() {
			continue
		}
		idle++
		if idle <= mostNamed {
			notes = append(notes, wording.Say("The section for %s at line %d of the patch changes nothing, and was skipped.", shownPath(s.Path), s.firstLine+1))
		}
	}
	if idle > mostNamed {
		notes = append(notes, wording.Say("Skipped for the same reason: %s.", text.Count(idle-mostNamed, "more section")))
	}
	return notes
}
