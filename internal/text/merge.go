package text

import "strings"

// Clash is a place that both sides of a merge changed, each in its own way.
type Clash struct {
	// Line is where the place starts in ours, counted from 1.
	Line int
	// Base, Ours and Theirs are the place's lines in each text.
	Base, Ours, Theirs string
}

// Merge returns the edits of ours that make in it the change from base to theirs, line by line.
// It returns the first clash if there is one, and never picks a side.
func Merge(base, ours, theirs string) ([]Edit, *Clash) {
	edits, clash := Overlay(base, ours, theirs)
	if clash != nil {
		return nil, clash
	}
	return edits, nil
}

// Overlay is Merge that goes on after a clash, and gives each such place the lines of theirs.
func Overlay(base, ours, theirs string) (merged []Edit, first *Clash) {
	mine, other := Diff(base, ours), Diff(base, theirs)
	drift, otherDrift := 0, 0 // how far offsets in ours, and in theirs, are ahead of base
	adopt := func(e Edit) { merged = append(merged, Edit{e.Start + drift, e.End + drift, e.New}) }
	for len(mine) > 0 && len(other) > 0 {
		a, b := mine[0], other[0]
		reachA, reachB := reach(base, a), reach(base, b)
		start, end := min(a.Start, b.Start), max(a.End, b.End)
		side := func(e Edit) string { return base[start:e.Start] + e.New + base[e.End:end] }
		switch {
		case precedes(reachA, reachB):
			mine, drift = mine[1:], drift+a.growth()
		case precedes(reachB, reachA):
			adopt(b)
			other, otherDrift = other[1:], otherDrift+b.growth()
		case (side(a) == side(b) || includes(a, b)) && startsAfter(mine[1:], end) && startsAfter(other[1:], end):
			mine, drift = mine[1:], drift+a.growth()
			other, otherDrift = other[1:], otherDrift+b.growth()
		default:
			if first == nil {
				line := strings.Count(ours[:min(max(start+drift, 0), len(ours))], LF) + 1
				first = &Clash{Line: line, Base: base[start:end], Ours: side(a), Theirs: side(b)}
			}
			inMine, inOther, end := entangled(mine, other)
			grownMine, grownOther := growthOf(mine[:inMine]), growthOf(other[:inOther])
			merged = append(merged, Edit{start + drift, end + drift + grownMine, theirs[start+otherDrift : end+otherDrift+grownOther]})
			mine, drift = mine[inMine:], drift+grownMine
			other, otherDrift = other[inOther:], otherDrift+grownOther
		}
	}
	for _, b := range other {
		adopt(b)
	}
	return merged, first
}

// entangled counts the edits of each side that belong to the clash of their first ones, and returns where they end.
func entangled(mine, other []Edit) (inMine, inOther, end int) {
	inMine, inOther, end = 1, 1, max(mine[0].End, other[0].End)
	for {
		switch {
		case !startsAfter(mine[inMine:], end):
			end = max(end, mine[inMine].End)
			inMine++
		case !startsAfter(other[inOther:], end):
			end = max(end, other[inOther].End)
			inOther++
		default:
			return inMine, inOther, end
		}
	}
}

func growthOf(edits []Edit) (growth int) {
	for _, e := range edits {
		growth += e.growth()
	}
	return growth
}

// ByLines returns a document of a file whose lines can be exchanged with those of its other versions. Unless
// its encoding is wide, that is its bytes, so that no guess of an encoding can alter them. It is nil for a binary file.
func ByLines(raw string) *Document {
	doc, err := Decode("", raw, "")
	switch {
	case err != nil:
		return nil
	case doc.Encoding.Wide():
		return doc
	}
	return Bytes(raw, doc.Encoding)
}

// OverlayFiles is Overlay for the bytes of three versions of a file. It fails if one is not text, or if theirs
// has another BOM or width than base, which no merge of lines can carry over.
func OverlayFiles(base, ours, theirs string) (merged string, clash *Clash, ok bool) {
	from, onto, to := ByLines(base), ByLines(ours), ByLines(theirs)
	if from == nil || onto == nil || to == nil || from.Encoding.Mark() != to.Encoding.Mark() || from.Encoding.Unit() != to.Encoding.Unit() {
		return "", nil, false
	}
	edits, clash := Overlay(from.Text, onto.Text, to.Text)
	merged, err := onto.Apply(edits)
	return merged, clash, err == nil
}

// includes reports whether a is b with more lines above or below it. A diff joins such an insertion to the
// replacement beside it: if one side turned "x" into "y" and the other into "y" and "z", they agree.
func includes(a, b Edit) bool {
	sameLines := a.Start == b.Start && a.End == b.End && a.Start < a.End
	if !sameLines || !strings.HasSuffix(b.New, LF) {
		return false
	}
	return strings.HasPrefix(a.New, b.New) || strings.HasSuffix(a.New, LF+b.New)
}

func startsAfter(edits []Edit, offset int) bool { return len(edits) == 0 || edits[0].Start > offset }

// reach widens an insertion or deletion to all the lines at which a diff could as well have put it.
// Among equal lines, two sides that took out the same one may each name another.
func reach(base string, e Edit) Edit {
	block := e.New
	if block == "" {
		block = base[e.Start:e.End]
	} else if e.Start != e.End {
		return e
	}
	left, right := 0, 0
	for left < e.Start && base[e.Start-1-left] == block[len(block)-1-left%len(block)] {
		left++
	}
	for e.End+right < len(base) && base[e.End+right] == block[right%len(block)] {
		right++
	}
	if from := e.Start - left; from == 0 {
		e.Start = 0
	} else if i := strings.Index(base[from-1:e.Start], LF); i >= 0 {
		e.Start = from + i
	}
	e.End += strings.LastIndex(base[e.End:e.End+right], LF) + 1
	return e
}

// precedes reports whether a can safely be made before b. Two insertions at one place have no order,
// and nothing can follow a last line that lacks its ending.
func precedes(a, b Edit) bool {
	if a.End != b.Start {
		return a.End < b.Start
	}
	return a.Start != b.End && (a.New == "" || strings.HasSuffix(a.New, LF))
}
