package patch

import "strings"

// growth is the lines that a hunk added, less those that it removed, at a line of the file as it first was.
type growth struct{ line, lines int }

// renumber handles a file that has several sections. They apply one after another, but their numbers may
// all count in the file as it first was. The numbers of blocks do by definition. A diff's do if its new
// line numbers say so, and otherwise they may mean either.
func renumber(files []File, areBlocks bool) {
	earlier := map[string][]growth{}
	for _, f := range files {
		before := earlier[f.Path]
		if delete(earlier, f.Path); f.Op != Update || len(f.hunks) == 0 {
			continue
		}
		first := f.hunks[0]
		shift := grownAbove(before, first.Line)
		original := areBlocks || shift != 0 && first.newLine-first.Line == shift
		if !original && f.blob != "" {
			before = nil // git made it from the file as it is by then
		}
		grown := before
		for i := range f.hunks {
			h := &f.hunks[i]
			if h.Line == 0 {
				continue
			}
			grown = append(grown, growth{h.Line, strings.Count(h.New, "\n") - strings.Count(h.Old, "\n")})
			if moved := max(1, h.Line+grownAbove(before, h.Line)); original {
				h.Line = moved
			} else if moved != h.Line {
				h.OtherLine, h.numbered = moved, false
			}
		}
		if f.NewPath == "" && len(grown) <= maxRenumbered {
			earlier[f.Path] = grown
		}
	}
}

// maxRenumbered bounds the hunks of one file that are remembered, since each later one looks at them all.
const maxRenumbered = 10_000

func grownAbove(earlier []growth, line int) (lines int) {
	for _, g := range earlier {
		if g.line < line {
			lines += g.lines
		}
	}
	return lines
}
