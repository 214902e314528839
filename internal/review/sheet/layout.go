package sheet

import (
	"cmp"
	"slices"
	"strconv"
)

// View says how a sheet is laid out.
type View struct {
	// Split puts removed and added lines side by side. Otherwise the added ones follow the removed ones.
	Split bool
	// Open are unchanged lines to show besides the hunks' context, by their old numbers.
	Open []Range
}

type rowKind uint8

const (
	// barRow starts a hunk, or stands for lines that are not shown, or does both.
	barRow rowKind = iota
	sameRow
	pairRow
	// A removedRow or addedRow shows one line of its pair, and compares it with the other.
	removedRow
	addedRow
)

// noHunk is the hunk of a row that is in none.
const noHunk = -1

// row is a row by its line numbers.
type row struct {
	kind rowKind
	pair
	hunk int
	// hidden are the lines that a bar stands for.
	hidden Range
	// A row that shows only an added line is the nth of the run that starts at the old line runStart.
	runStart, nth int
}

// key names a row by the old text, which later changes seldom move. So the page can find a row again
// when lines have been added above it.
func (r row) key(hunks []hunk) string {
	switch {
	case r.kind == barRow && r.hunk != noHunk:
		return "h" + strconv.Itoa(hunks[r.hunk].OldStart)
	case r.kind == barRow:
		return "g" + strconv.Itoa(r.hidden.From)
	case r.kind == addedRow || r.old == 0:
		return r.addedKey()
	}
	return strconv.Itoa(r.old)
}

func (r row) addedKey() string { return strconv.Itoa(r.runStart) + "+" + strconv.Itoa(r.nth) }

// lineKeys returns the keys of a row's lines, which are the same in either view.
func (r row) lineKeys() (oldKey, newKey string) {
	if r.kind == sameRow {
		return strconv.Itoa(r.old), strconv.Itoa(r.old)
	}
	return strconv.Itoa(r.old), r.addedKey()
}

// Layout is the rows of a sheet in one view.
type Layout struct {
	sheet *Sheet
	rows  []row
}

// Layout lists the rows of a view.
func (s *Sheet) Layout(view View) *Layout {
	l := &Layout{sheet: s}
	if len(s.hunks) == 0 {
		return l
	}
	open := slices.SortedFunc(slices.Values(view.Open), func(a, b Range) int { return cmp.Compare(a.From, b.From) })
	next := pair{1, 1}
	for i, h := range s.hunks {
		l.addBetween(next, h.OldStart, open, i)
		l.addHunk(i, view.Split)
		next = pair{h.OldStart + h.OldLines, h.NewStart + h.NewLines}
	}
	l.addBetween(next, len(s.before.lines)+1, open, noHunk)
	return l
}

// addBetween adds the unchanged lines from start up to the old line end, and the bar of the hunk that
// follows them. That bar is the one for the last hidden lines, so it moves up as lines above the hunk are opened.
func (l *Layout) addBetween(start pair, end int, open []Range, nextHunk int) {
	lastBar, at := -1, start.old
	hideUpTo := func(line int) {
		if at < line {
			lastBar = len(l.rows)
			l.rows = append(l.rows, row{kind: barRow, hunk: noHunk, hidden: Range{at, line}})
			at = line
		}
	}
	for _, r := range open {
		if r.From >= end || r.To <= at {
			continue
		}
		hideUpTo(r.From)
		to := min(r.To, end)
		l.addSame(pair{at, at + start.new - start.old}, to, noHunk)
		at = to
	}
	hideUpTo(end)
	switch {
	case nextHunk == noHunk:
	case lastBar >= 0:
		l.rows[lastBar].hunk = nextHunk
	default:
		l.rows = append(l.rows, row{kind: barRow, hunk: nextHunk})
	}
}

// addSame adds unchanged lines from start up to the old line end.
func (l *Layout) addSame(start pair, end, hunk int) {
	for i := range end - start.old {
		l.rows = append(l.rows, row{kind: sameRow, pair: pair{start.old + i, start.new + i}, hunk: hunk})
	}
}

func (l *Layout) addHunk(index int, split bool) {
	h := l.sheet.hunks[index]
	next := pair{h.OldStart, h.NewStart}
	for i, run := range h.Runs {
		l.addSame(next, run.OldLine, index)
		next = pair{run.OldLine, run.NewLine}
		var added []row
		for _, p := range h.runs[i] {
			r := row{kind: pairRow, pair: p, hunk: index, runStart: run.OldLine, nth: p.new - run.NewLine}
			next = pair{max(next.old, p.old+1), max(next.new, p.new+1)}
			if split {
				l.rows = append(l.rows, r)
				continue
			}
			if p.old != 0 {
				r.kind = removedRow
				l.rows = append(l.rows, r)
			}
			if p.new != 0 {
				r.kind = addedRow
				added = append(added, r)
			}
		}
		l.rows = append(l.rows, added...)
	}
	l.addSame(next, h.OldStart+h.OldLines, index)
}

// Len returns the number of rows.
func (l *Layout) Len() int { return len(l.rows) }

// FindKey returns the index of the row that has a key, or has a line with that key. It is -1 if there is none.
func (l *Layout) FindKey(key string) int {
	return slices.IndexFunc(l.rows, func(r row) bool {
		return r.key(l.sheet.hunks) == key || r.kind == pairRow && r.new != 0 && r.addedKey() == key
	})
}

// FindLine returns the index of the row that shows a line of the old text or of the new, or else -1.
func (l *Layout) FindLine(number int, old bool) int {
	return slices.IndexFunc(l.rows, func(r row) bool {
		if old {
			return r.old == number && r.kind != addedRow
		}
		return r.new == number && r.kind != removedRow
	})
}
