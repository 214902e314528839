package match

import (
	"slices"
	"strings"
)

// stepOf returns the columns of one level of the edit, whose unit may be unknown.
func stepOf(editUnit, fileUnit string) int {
	if editUnit == "" {
		editUnit = fileUnit
	}
	return max(1, width(editUnit, tabWidth))
}

// otherKind reports whether the edit indents with spaces and the file with tabs, or the reverse.
func (f *fit) otherKind(fileUnit string) bool {
	tabs, spaces := false, false
	for _, line := range slices.Concat(f.old, f.new) {
		if !isBlank(line) {
			tabs, spaces = tabs || line[0] == '\t', spaces || strings.HasPrefix(line, "  ")
		}
	}
	return fileUnit == "\t" && spaces && !tabs || fileUnit != "\t" && fileUnit != "" && tabs && !spaces
}

// editUnit returns one level of the edit's indentation, or "" if it shows none.
func (f *fit) editUnit() string {
	if unit := unitOf(f.old[1:], f.new[min(1, len(f.new)):]); unit != "" {
		return unit
	}
	return unitOf(f.old, f.new)
}

// blockUnit returns how much deeper the bodies of the new text's blocks are, from a line on, or "" if there
// are none or they differ. What looks like a block in a string is content, with a width of its own.
func (f *fit) blockUnit(from int) (unit string) {
	lines := f.new
	if f.file.settingAt(f.core().start) != inCode {
		return ""
	}
	for i := from + 1; i < len(lines); i++ {
		around := f.newIndex.settingAt(f.newIndex.starts[i])
		if around == inBlockScalar {
			return ""
		}
		if around != inCode || !startsBody(lines[i-1]) || !startsStatement(lines[i]) {
			continue
		}
		deeper, ok := strings.CutPrefix(indentOf(lines[i]), indentOf(lines[i-1]))
		if !ok || !slices.Contains([]string{"\t", "  ", "   ", "    ", "        "}, deeper) || unit != "" && unit != deeper {
			return ""
		}
		unit = deeper
	}
	return unit
}

// fileUnit returns one level of the file's indentation around a line with the given indentation.
func (f *fit) fileUnit(indent string) string {
	const reach = 200
	if strings.HasPrefix(indent, "\t") {
		return "\t"
	}
	var near []string
	for i := max(0, f.firstLine()-reach); i < min(f.file.count(), f.firstLine()+reach); i++ {
		if line := f.file.raw(i); indent == "" || !strings.HasPrefix(line, "\t") {
			near = append(near, line)
		}
	}
	unit := unitOf(near)
	if indent == "" && f.file.lang.tabs && (unit == "" || f.file.lang.layout == byLine) {
		return "\t"
	}
	return unit
}

// unitOf returns the commonest change of indentation from one line to the next.
func unitOf(texts ...[]string) string {
	var votes [9]int // by columns; 0 stands for a tab
	for _, lines := range texts {
		previous := ""
		for _, line := range lines {
			if isBlank(line) {
				continue
			}
			change := len(indentOf(line)) - len(indentOf(previous))
			switch size := max(change, -change); {
			case previous == "" || size == 0 || change > 0 && lastRune(previous) == ',':
			case line[0] == '\t' || previous[0] == '\t':
				votes[0]++
			case size == 2 || size == 3 || size == 4 || size == 8:
				votes[size]++
				if change > 0 {
					votes[size]++ // a fall may be of several levels
				}
				if change > 0 && startsBody(previous) {
					votes[size] += 2 // any other rise may be a continuation
				}
			}
			previous = line
		}
	}
	votes[0] += votes[0] / 2
	best := slices.Index(votes[:], slices.Max(votes[:]))
	if best == 0 && votes[0] > 0 {
		return "\t"
	}
	return strings.Repeat(" ", best)
}
