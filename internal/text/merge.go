package text

import "strings"

// Clash is a place that both sides of a merge changed, each in its own way.
type Clash struct {
	// Line is where the place starts in ours, counted from 1.
	Line int
	// Base, Ours and Theirs are the place's lines in each text.
	Base, Ours, Theirs string
}

// Merge applies to ours the change from base to theirs, line by line. It returns the first clash if
// there is one, and never picks a side.
func Merge(base, ours, theirs string) (string, *Clash) {
	mine, other := Diff(base, ours), Diff(base, theirs)
	var merged []Edit
	drift := 0 // how far offsets in ours are ahead of base
	for len(mine) > 0 && len(other) > 0 {
		a, b := mine[0], other[0]
		switch {
		case a == b:
			other = other[1:]
			fallthrough
		case precedes(a, b):
			merged, mine, drift = append(merged, a), mine[1:], drift+a.growth()
		case precedes(b, a):
			merged, other = append(merged, b), other[1:]
		default:
			start, end := min(a.Start, b.Start), max(a.End, b.End)
			side := func(e Edit) string { return base[start:e.Start] + e.New + base[e.End:end] }
			line := strings.Count(ours[:min(max(start+drift, 0), len(ours))], LF) + 1
			return "", &Clash{Line: line, Base: base[start:end], Ours: side(a), Theirs: side(b)}
		}
	}
	return Apply(base, append(append(merged, mine...), other...)), nil
}

// precedes reports whether a can safely be made before b. Two insertions at one place have no order,
// and nothing can follow a last line that lacks its ending.
func precedes(a, b Edit) bool {
	if a.End != b.Start {
		return a.End < b.Start
	}
	return a.Start != b.End && (a.New == "" || strings.HasSuffix(a.New, LF))
}
