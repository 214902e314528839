package patch

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/text"
)

// batch gathers sections whose result is the same whether they are made one by one or all at once.
//
// A section may join if its one hunk has a certain place in the text as it was before the batch, and no
// earlier member can have changed that: by writing another copy of its old lines, or by touching any
// lines that are, or could become, such a copy.
type batch struct {
	lines []string
	// byKey has the lines, counted from 0, that have each key.
	byKey map[string][]int
	// taken marks the old lines of the members, and written has the keys of their new lines.
	taken   []bool
	written map[string]bool
	// The members lie within the lines [top, bottom), and add growth lines in all.
	top, bottom, growth int
	members             []batchMember
}

type batchMember struct {
	// hunk has the line of its place in the text before the batch.
	hunk hunk
	// index is the section's in the series.
	index int
}

// applyBatch makes as many of the first sections as can be made together, and returns their number.
// It leaves a section that fails to the caller, who gets the refusal by applying it alone.
func applyBatch(ctx context.Context, series []Section, content string, opts match.Options) (result match.Result, size int) {
	b := newBatch(content)
	for size < len(series) && b.tryAdd(series[size]) {
		size++
	}
	slices.SortFunc(b.members, func(x, y batchMember) int { return cmp.Compare(x.hunk.Line, y.hunk.Line) })
	for size > 0 {
		members := slices.DeleteFunc(slices.Clone(b.members), func(m batchMember) bool { return m.index >= size })
		hunks := make([]hunk, len(members))
		for i, m := range members {
			hunks[i] = m.hunk
		}
		result, failures := applyWithMatcher(ctx, hunks, content, opts)
		if len(failures) == 0 {
			return result, size
		}
		if ctx.Err() != nil {
			break
		}
		for _, failed := range failures {
			size = min(size, members[failed.Index].index)
		}
	}
	return match.Result{}, 0
}

func newBatch(content string) *batch {
	lines := text.SplitLines(withFinalLF(text.ToLF(strings.TrimPrefix(content, bom))))
	b := &batch{lines: lines, byKey: make(map[string][]int, len(lines)), taken: make([]bool, len(lines)), written: map[string]bool{}, top: len(lines)}
	for i, line := range lines {
		key := keyOf(line)
		b.byKey[key] = append(b.byKey[key], i)
	}
	return b
}

// keyOf returns a line without its white space, which the matcher forgives.
func keyOf(line string) string { return strings.Join(strings.Fields(line), "") }

// tryAdd makes a section a member, if it can be one.
func (b *batch) tryAdd(s Section) bool {
	if len(s.hunks) != 1 || len(s.notes) > 0 || !s.hunks[0].isPlain() {
		return false
	}
	h := s.hunks[0]
	old := text.SplitLines(h.Old)
	start, found := b.statedPlace(h, old)
	if !found {
		start, found = b.onlyPlace(old)
	}
	if !found {
		return false
	}
	for i := range old {
		b.taken[start+i] = true
	}
	for line := range strings.Lines(h.New) {
		b.written[keyOf(line)] = true
	}
	b.top, b.bottom = min(b.top, start), max(b.bottom, start+len(old))
	b.growth += countLines(h.New) - len(old)
	h.Line, h.OtherLine = start+1, 0
	b.members = append(b.members, batchMember{h, len(b.members)})
	return true
}

// isPlain reports whether a hunk is just whole lines, with nothing but a number to steer it.
func (h hunk) isPlain() bool {
	isSteered := len(h.Anchors) > 0 || h.Heading != "" || h.AtEnd
	hasTwoReadings := h.OtherOld != "" || h.asSent != nil
	speaksOfForm := isUnended(h.Old) || isUnended(h.New) || strings.ContainsAny(h.Old+h.New, text.CR+bom)
	return !isBlank(h.Old) && !isSteered && !hasTwoReadings && !speaksOfForm
}

// statedPlace returns the line that a hunk names, if its old lines stand there exactly. That line counts in
// the text after the members so far, which is easy to undo for a place below them all or above them all.
func (b *batch) statedPlace(h hunk, old []string) (start int, found bool) {
	if h.Line == 0 || h.OtherLine != 0 {
		return 0, false
	}
	start = h.Line - 1 - b.growth
	if start < b.bottom {
		start = h.Line - 1
		if start+len(old) > b.top {
			return 0, false
		}
	}
	return start, start+len(old) <= len(b.lines) && slices.Equal(b.lines[start:start+len(old)], old)
}

// onlyPlace returns the one exact copy of some lines, or else the one that differs only in white space.
// Every copy has the rarest of the lines, so only the places of that one are looked at.
func (b *batch) onlyPlace(old []string) (start int, found bool) {
	const mostPlaces = 64
	rarest, places := b.rarestLine(old)
	if len(places) > mostPlaces {
		return 0, false
	}
	var exact, loose []int
	for _, place := range places {
		from, to := max(0, place-rarest), min(len(b.lines), place-rarest+len(old))
		switch there := b.lines[from:to]; {
		case slices.Contains(b.taken[from:to], true):
			return 0, false
		case slices.Equal(there, old):
			exact = append(exact, from)
		case slices.EqualFunc(there, old, func(x, y string) bool { return keyOf(x) == keyOf(y) }):
			loose = append(loose, from)
		}
	}
	best := exact
	if len(best) == 0 {
		best = loose
	}
	if len(best) != 1 {
		return 0, false
	}
	return best[0], true
}

// rarestLine returns the index and the places of the line that the text has least often, among those
// that no member writes. There are no places if members write them all.
func (b *batch) rarestLine(old []string) (rarest int, places []int) {
	rarest = -1
	for i, line := range old {
		key := keyOf(line)
		isRarer := rarest < 0 || len(b.byKey[key]) < len(places)
		if isRarer && !b.written[key] {
			rarest, places = i, b.byKey[key]
		}
	}
	return rarest, places
}
