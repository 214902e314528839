package patch

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/text"
)

// ruleLength returns the length of the run of one of the given characters with which a line starts,
// if the given word is all that follows it. Otherwise it returns 0.
func ruleLength(line, chars, word string) int {
	const shortest, longest = 5, 9
	line = strings.TrimRight(line, " \t\r")
	if line == "" || !strings.Contains(chars, line[:1]) {
		return 0
	}
	rest := strings.TrimLeft(line, line[:1])
	if n := len(line) - len(rest); n >= shortest && n <= longest && strings.TrimSuffix(strings.TrimPrefix(rest, " "), ">") == word {
		return n
	}
	return 0
}

func searchMarker(line string) int  { return ruleLength(line, "<-", "SEARCH") }
func replaceMarker(line string) int { return ruleLength(line, ">+", "REPLACE") }

func parseBlocks(r *reader) ([]File, error) {
	var files []File
	name, gap := "", 0 // gap is where the text after the last block starts
	for at := 0; at < len(r.lines); at++ {
		if replaceMarker(r.line(at)) > 0 {
			return nil, r.errorAt(at, "no `<<<<<<< SEARCH` opens this block")
		}
		if searchMarker(r.line(at)) == 0 {
			if err := r.checkTalk(at); err != nil {
				return nil, err
			}
			continue
		}
		if name = r.nameAbove(gap, at, name); name == "" {
			return nil, r.errorAt(at, "this block names no file. Put the path alone on the line above it")
		}
		divider, end, err := r.blockParts(at)
		if err != nil {
			return nil, err
		}
		line, first := r.startLine(at + 1)
		h := match.Hunk{Old: joinLines(r.lines[first:divider]), New: joinLines(r.lines[divider+1 : end]), Line: line}
		f := File{Op: Update, Path: name}
		if strings.TrimSpace(h.Old) == "" {
			f.Op, f.MayFill, h.Old = Add, true, ""
		}
		f.hunks = []hunk{{Hunk: h}}
		files, at, gap = append(files, f), end, end+1
	}
	for i := range files {
		if len(files) > 1 {
			files[i].hunks[0].Label = fmt.Sprintf("block %d", i+1)
		}
	}
	renumber(files, true)
	return files, nil
}

// startLine reads the ":start_line:12" and "-------" with which a search may open. It returns the
// number, or 0, and the first line of the text.
func (r *reader) startLine(at int) (line, first int) {
	digits, found := strings.CutPrefix(r.line(at), ":start_line:")
	line, err := strconv.Atoi(strings.TrimSpace(digits))
	if !found || err != nil || line < 0 || line > maxLine || ruleLength(r.line(at+1), "-", "") == 0 {
		return 0, at
	}
	return line, at + 2
}

func joinLines(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, text.LF) + text.LF
}

// blockParts returns the lines of the divider and the end of the block that starts at a line.
func (r *reader) blockParts(start int) (divider, end int, err error) {
	var dividers, fitting []int // the second are as long as the block's own markers
	for end = start + 1; replaceMarker(r.line(end)) == 0; end++ {
		if end == len(r.lines) || searchMarker(r.line(end)) > 0 {
			return 0, 0, r.errorAt(start, "no `>>>>>>> REPLACE` closes this block")
		}
		if n := ruleLength(r.line(end), "=", ""); n > 0 {
			if dividers = append(dividers, end); n == searchMarker(r.line(start)) {
				fitting = append(fitting, end)
			}
		}
	}
	switch {
	case len(dividers) == 0:
		return 0, 0, r.errorAt(start, "this block has no `=======` between its old and new lines")
	case len(dividers) == 1:
		return dividers[0], end, nil
	case len(fitting) == 1:
		return fitting[0], end, nil
	}
	return 0, 0, r.errorAt(dividers[1], "this block has several lines of `=`, so it is unclear which divides it. "+
		"Take out one that is too many; if the text has it, make the three markers another length, from 5 to 9, or send a unified diff")
}
