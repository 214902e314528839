package patch

import (
	"strings"

	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/text"
)

// hunk is a match.Hunk with what else its format says of it. Its last lines may lack their ending,
// which a unified diff marks with "\ No newline at end of file".
type hunk struct {
	match.Hunk
	// fromDiff says that Line comes from a diff's full header, so the hunk may fit there byte for byte.
	fromDiff bool
	// newLine is the line at which its header says that New starts, or 0.
	newLine int
	// asSent is set if backslashes were taken off lines of a block that would be markers without them.
	asSent *blockTexts
}

func (h hunk) changes() bool { return h.Old != h.New }

// The prefixes of a hunk's lines.
const (
	contextPrefix = " "
	removedPrefix = "-"
	addedPrefix   = "+"
	remarkPrefix  = `\`
)

// noNewlineRemark starts the remark about a last line that has no ending.
const noNewlineRemark = `\ No newline`

func isContext(line string) bool { return strings.HasPrefix(line, contextPrefix) }
func isRemoved(line string) bool { return strings.HasPrefix(line, removedPrefix) }
func isAdded(line string) bool   { return strings.HasPrefix(line, addedPrefix) }
func isRemark(line string) bool  { return strings.HasPrefix(line, remarkPrefix) }
func isChange(line string) bool  { return isRemoved(line) || isAdded(line) }

func hasHunkPrefix(line string) bool { return isContext(line) || isChange(line) || isRemark(line) }

// inOldText and inNewText report whether a line of a hunk stands in the file before it, and after it.
func inOldText(line string) bool { return !isAdded(line) && !isRemark(line) }
func inNewText(line string) bool { return !isRemoved(line) && !isRemark(line) }

// hunkBody gathers the lines of a hunk.
//
// The hard part is an empty line, since editors and models drop trailing space. It may be blank
// context that lost its space, an added blank line that lost its +, or a gap after the hunk:
//
//	 a
//	        context, because a line of the hunk follows
//	+b
//	        context or added: both readings are kept, and the file decides
//	+c
//	        a gap, unless the header's counts include it
type hunkBody struct {
	old, new strings.Builder
	// oldWithoutGaps is old without the empty lines that stand between two added ones.
	oldWithoutGaps strings.Builder
	// pendingEmpties counts the empty lines since lastLine.
	pendingEmpties int
	// firstLine and lastLine have their prefixes. Empty lines do not count.
	firstLine, lastLine string
	removedLines        int
	// oldUnended and newUnended say that the last line of that side has no LF.
	oldUnended, newUnended bool
}

// add takes a line with its prefix. One without a prefix is context that lost its space.
func (b *hunkBody) add(line string) {
	if isEmpty(line) {
		b.pendingEmpties++
		return
	}
	b.keepEmpties(isAdded(b.lastLine) && isAdded(line))
	if b.firstLine == "" {
		b.firstLine = line
	}
	b.lastLine = line
	switch {
	case isRemoved(line):
		b.removedLines++
		b.addOld(line[len(removedPrefix):] + text.LF)
	case isAdded(line):
		b.new.WriteString(line[len(addedPrefix):] + text.LF)
	default:
		context := strings.TrimPrefix(line, contextPrefix) + text.LF
		b.addOld(context)
		b.new.WriteString(context)
	}
}

func (b *hunkBody) addOld(lines string) {
	b.old.WriteString(lines)
	b.oldWithoutGaps.WriteString(lines)
}

// keepEmpties makes the pending empty lines context.
func (b *hunkBody) keepEmpties(betweenAdditions bool) {
	empties := strings.Repeat(text.LF, b.pendingEmpties)
	b.pendingEmpties = 0
	b.new.WriteString(empties)
	if betweenAdditions {
		b.old.WriteString(empties)
	} else {
		b.addOld(empties)
	}
}

func (b *hunkBody) isEmpty() bool { return b.old.Len() == 0 && b.new.Len() == 0 }

// hunk returns the lines gathered. If a header's counts bear them out, every empty line is context.
func (b *hunkBody) hunk(counted bool) hunk {
	if counted {
		b.keepEmpties(false)
	}
	h := hunk{Hunk: match.Hunk{Old: b.old.String(), New: b.new.String()}}
	withoutGaps := b.oldWithoutGaps.String()
	hasTwoReadings := !counted && withoutGaps != h.Old
	if hasTwoReadings && withoutGaps == "" {
		h.Old = "" // empty lines alone name no place
	} else if hasTwoReadings {
		h.OtherOld = withoutGaps
	}
	if b.oldUnended {
		h.Old = strings.TrimSuffix(h.Old, text.LF)
	}
	if b.newUnended {
		h.New = strings.TrimSuffix(h.New, text.LF)
	}
	return h
}

// isUnended reports whether the last of some lines lacks its ending.
func isUnended(lines string) bool { return lines != "" && !strings.HasSuffix(lines, text.LF) }

func withFinalLF(lines string) string {
	if isUnended(lines) {
		return lines + text.LF
	}
	return lines
}

func countLines(lines string) int { return strings.Count(withFinalLF(lines), text.LF) }
