package tools

import (
	"slices"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// DiffPart is the unit in which a diff is cut: a hunk, or a piece of a long one. A file with no hunks is
// one part with an empty body.
type DiffPart struct {
	// Header is that of the part's file.
	Header, Body string
	startsFile   bool
}

// DiffParts returns a part for each hunk of a change.
func DiffParts(change *filewright.Change) []DiffPart {
	var parts []DiffPart
	for _, file := range change.Diffs {
		header := Valid(file.Header)
		if len(file.Hunks) == 0 && header != "" {
			parts = append(parts, DiffPart{header, "", true})
		}
		for i, hunk := range file.Hunks {
			parts = append(parts, DiffPart{header, Valid(hunk.Text), i == 0})
		}
	}
	return parts
}

// SplitParts cuts the parts that are too large for a reply between their lines, so that a caller can page
// through all of them.
func SplitParts(parts []DiffPart, limit Size) []DiffPart {
	largest := limit.Minus(CutNoteRoom).Share(2)
	var split []DiffPart
	for _, part := range parts {
		rest := part.Body
		if len(rest) > largest.Bytes {
			rest = ClipLines(rest)
		}
		for first := true; first || rest != ""; first = false {
			end := len(rest)
			if fitting := clip(rest, largest); len(fitting) < len(rest) {
				end = max(strings.LastIndexByte(fitting, '\n'), strings.IndexByte(rest, '\n')) + 1 // at least one line
			}
			split = append(split, DiffPart{part.Header, rest[:end], first && part.startsFile})
			rest = rest[end:]
		}
	}
	return split
}

// FitParts joins as many parts as fit, as measure counts them, and returns how many. If none fits, it
// gives the first one's header alone.
func FitParts(parts []DiffPart, room Size, measure func(string) Size) (diff string, shown int) {
	var out strings.Builder
	for i, part := range parts {
		piece := part.Body
		if i == 0 || part.startsFile {
			piece = part.Header + part.Body
		}
		size := Size{Bytes: len(piece)}
		if room.Holds(size) { // to measure a huge piece would take long
			size = measure(piece)
		}
		switch {
		case room.Holds(size):
			room = room.Minus(size)
			out.WriteString(piece)
		case i == 0 && room.Holds(measure(part.Header)):
			return part.Header, 0
		default:
			return out.String(), i
		}
	}
	return out.String(), len(parts)
}

func hasLongLine(parts []DiffPart) bool {
	return slices.ContainsFunc(parts, func(part DiffPart) bool { return ClipLines(part.Body) != part.Body })
}

// Diff returns as much of a change's diff as fits, and notes how to get the rest.
func (c *Call) Diff(change *filewright.Change, room Size, measure func(string) Size) string {
	parts := DiffParts(change)
	diff, shown := FitParts(parts, room, measure)
	if shown < len(parts) && hasLongLine(parts[:shown+1]) {
		clipped := slices.Clone(parts)
		for i := range clipped {
			clipped[i].Body = ClipLines(clipped[i].Body)
		}
		const note = "Long lines are cut to the part that changes.\n"
		c.Note("%s", strings.TrimSpace(note))
		diff, shown = FitParts(clipped, room.Minus(SizeOf(note)), measure)
	}
	if shown == len(parts) {
		return diff
	}
	var rest wording.Phrase
	switch history, _ := c.Vocabulary(wording.History); {
	case change.ID == "":
	case history != wording.History.String(): // a shell command, which takes the id as an operand
		rest = wording.Say(" See all of it with %s %s.", wording.History, change.ID)
	default:
		rest = wording.Say(` For the rest call %s with id="%s", offset=%d.`, wording.History, change.ID, len(SplitParts(parts[:shown], c.Limit)))
	}
	added, removed := 0, 0
	for _, file := range change.Files {
		added, removed = added+file.Added, removed+file.Removed
	}
	c.Note("The diff shows %d of %s. The whole change adds %d lines and removes %d.%s", shown, text.Count(len(parts), "hunk"), added, removed, wording.Optional(rest))
	return diff
}
