package patch

import (
	"fmt"
	"strings"

	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/text"
)

// parseBlocks reads SEARCH/REPLACE blocks, as Aider, Cline and Roo Code have models write them:
//
//	src/app.py          the path, which may be left out for the same file again (blocks_path.go)
//	<<<<<<< SEARCH      or "------- SEARCH"
//	retries = 3
//	=======             the divider
//	retries = 5
//	>>>>>>> REPLACE     or "+++++++ REPLACE"
//
// Each block is a section with one hunk, because it applies to the result of the one before.
func parseBlocks(r *reader) ([]Section, error) {
	var sections []Section
	var file blockPath
	talkStart := 0
	for at := 0; at < len(r.lines); at++ {
		if isReplaceMarker(r.line(at)) {
			return nil, r.refuse(at, "no `<<<<<<< SEARCH` opens this block")
		}
		if searchMarkerLength(r.line(at)) == 0 {
			if err := r.checkTalk(at); err != nil {
				return nil, err
			}
			continue
		}
		file = r.pathAbove(talkStart, at, file)
		if file.name == "" {
			return nil, r.refuse(at, "this block names no file").Try("Put the path alone on the line above it")
		}
		s, end, err := r.readBlock(at, file)
		if err != nil {
			return nil, err
		}
		sections = append(sections, s)
		at, talkStart = end, end+1
	}
	if len(sections) > 1 {
		for i, s := range sections {
			s.hunks[0].Label = fmt.Sprintf("block %d", i+1)
		}
	}
	renumberBlocks(sections)
	return sections, nil
}

// readBlock returns the section of the block that starts at a line, and the line of its last marker.
func (r *reader) readBlock(start int, file blockPath) (s Section, end int, err error) {
	divider, end, err := r.findMarkers(start)
	if err != nil {
		return Section{}, 0, err
	}
	line, search, replace := withoutLineLabels(r.lines[start+1:divider], r.lines[divider+1:end])
	s = Section{Op: Update, firstLine: start}
	if isBlank(joinLines(search)) {
		s.Op, s.MayFill, search = Add, true, nil
		replace = withoutFenceAround(replace, file.name)
	}
	file.setPaths(&s)

	h := hunk{Hunk: match.Hunk{Old: joinLines(withoutEscapes(search)), New: joinLines(withoutEscapes(replace)), Line: line}}
	if asSent := (blockTexts{joinLines(search), joinLines(replace)}); asSent != (blockTexts{h.Old, h.New}) {
		h.asSent = &asSent
	}
	s.hunks = []hunk{h}
	return s, end, nil
}

func joinLines(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, text.LF) + text.LF
}

// findMarkers returns the lines of the divider and of the last marker of the block that starts at a line.
// If its text has a line of "=" too, as a heading's underline is, the divider is the one that is as long
// as the first marker.
func (r *reader) findMarkers(start int) (divider, end int, err error) {
	var rules, rulesOfSameLength []int
	for end = start + 1; !isReplaceMarker(r.line(end)); end++ {
		if end == len(r.lines) || searchMarkerLength(r.line(end)) > 0 {
			return 0, 0, r.refuse(start, "no `>>>>>>> REPLACE` closes this block")
		}
		length := markerLength(r.line(end), "=", "")
		if length > 0 {
			rules = append(rules, end)
		}
		if length == searchMarkerLength(r.line(start)) {
			rulesOfSameLength = append(rulesOfSameLength, end)
		}
	}
	switch {
	case len(rules) == 0:
		return 0, 0, r.refuse(start, "this block has no `=======` between its old and new lines")
	case len(rules) == 1:
		return rules[0], end, nil
	case len(rulesOfSameLength) == 1:
		return rulesOfSameLength[0], end, nil
	}
	return 0, 0, r.refuse(rules[1], "this block has several lines of `=`, so it is unclear which divides it").
		Try("Take out one that is too many").Try("put a backslash before each that is a line of the file")
}

func searchMarkerLength(line string) int { return markerLength(line, "<-", "SEARCH") }

func isReplaceMarker(line string) bool { return markerLength(line, ">+", "REPLACE") > 0 }

// markerLength returns the number of signs with which a marker starts, or 0 for any other line. A
// marker is five to nine of one of the given signs, and then the word. Some models close it with a
// ">", as in "<<<<<<< SEARCH>".
func markerLength(line, signs, word string) int {
	const shortest, longest = 5, 9
	line = strings.TrimRight(line, " \t\r")
	if line == "" || !strings.Contains(signs, line[:1]) {
		return 0
	}
	rest := strings.TrimLeft(line, line[:1])
	length := len(line) - len(rest)
	endsInWord := strings.TrimSuffix(strings.TrimPrefix(rest, " "), ">") == word
	if length < shortest || length > longest || !endsInWord {
		return 0
	}
	return length
}
