package patch

import "strings"

// A file may have several sections. They apply one after another, but their author may have counted
// all lines in the file as it first was. If the first section adds two lines at the top, the "line 4"
// of the second is then line 6 by the time that it is applied.

// renumberBlocks corrects the numbers of SEARCH/REPLACE blocks, which always count in the first text.
func renumberBlocks(sections []Section) {
	renumber(sections, func(hunk, growths) bool { return true })
}

// renumberDiffs corrects the numbers of diffs. They are known to count in the first text if their new
// side allows for the earlier sections: "@@ -4 +6 @@" after two added lines.
func renumberDiffs(sections []Section) {
	renumber(sections, func(first hunk, earlier growths) bool {
		shift := earlier.above(first.Line)
		return shift != 0 && first.newLine-first.Line == shift
	})
}

// growth is the lines that a hunk added, less those that it removed, at a line of the file as it first was.
type growth struct{ line, lines int }

type growths []growth

// maxGrowths bounds the hunks of one file that are remembered, since each later one looks at them all.
const maxGrowths = 10_000

func (all growths) above(line int) (lines int) {
	for _, g := range all {
		if g.line < line {
			lines += g.lines
		}
	}
	return lines
}

// renumber moves the line numbers of a section that counts in the first text. Where that is not
// known, a hunk gets both readings, and is ambiguous if it fits both.
func renumber(sections []Section, countsInFirstText func(first hunk, earlier growths) bool) {
	byPath := map[string]growths{}
	for _, s := range sections {
		earlier := byPath[s.Path]
		delete(byPath, s.Path)
		if s.Op != Update || len(s.hunks) == 0 {
			continue
		}
		isCertain := countsInFirstText(s.hunks[0], earlier)
		if !isCertain && s.MadeByGit() {
			earlier = nil // git made this diff from the file as the earlier sections leave it
		}
		all := earlier
		for i := range s.hunks {
			h := &s.hunks[i]
			if h.Line == 0 {
				continue
			}
			all = append(all, growth{h.Line, strings.Count(h.New, "\n") - strings.Count(h.Old, "\n")})
			moved := max(1, h.Line+earlier.above(h.Line))
			if isCertain {
				h.Line = moved
			} else if moved != h.Line {
				h.OtherLine, h.fromDiff = moved, false
			}
		}
		if s.NewPath == "" && len(all) <= maxGrowths {
			byPath[s.Path] = all
		}
	}
}
