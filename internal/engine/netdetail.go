package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/lineage"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
)

// NetDetail is the content of a NetFile.
type NetDetail struct {
	Old, New, OldText, NewText string
	Header                     string
	Hunks                      []NetHunk
	Changes                    []Record
}

// NetHunk is a hunk, with the changes behind it.
type NetHunk struct {
	text.Hunk
	Changes []int
	Ref     string
}

// Detail returns the content and hunks of a file.
func (d *NetDiff) Detail(ctx context.Context, file int) (*NetDetail, error) {
	if file < 0 || file >= len(d.Files) {
		return nil, fault.New(fault.InvalidArgument, "the diff has %s, counted from 0, and so none at %d.", text.Count(len(d.Files), "file"), file)
	}
	if err := ctx.Err(); err != nil {
		return nil, fault.From(err)
	}
	f := d.Files[file]
	detail, ids := &NetDetail{}, f.changeIDs()
	for _, id := range ids {
		detail.Changes = append(detail.Changes, d.selected.record(id))
	}
	if f.hasContent() {
		sides, _ := d.read(f) // what cannot be had is shown as differing
		detail.Old, detail.New = sides.old, sides.new
		if sides.isText() {
			detail.OldText, detail.NewText = sides.oldDoc.Text, sides.newDoc.Text
			detail.Hunks = d.hunks(f, sides)
		}
	}
	detail.Header = d.header(f)
	oldName, newName := d.sideNames(f)
	if len(detail.Hunks) > 0 {
		detail.Header += fileLines(oldName, newName)
	} else if f.hasContent() && !f.sameContent() && f.Size+f.OldSize > 0 {
		detail.Header += fmt.Sprintf("Files %s and %s differ\n", oldName, newName)
	}
	return detail, nil
}

// changeIDs returns the changes of a file's standing steps, sorted.
func (f *NetFile) changeIDs() (ids []history.ID) {
	for _, t := range f.threads {
		for _, step := range t.Standing {
			ids = append(ids, step.Change.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// record returns a change without its files. It is kept, since thousands of files may ask for the same large one.
func (s *selected) record(id history.ID) Record {
	if known, ok := s.records.Load(id); ok {
		return known.(Record)
	}
	change, l := s.changes[id], s.find(id)
	result, withheld := txn.Recall(change, s.paths)
	record := Record{Time: id.Time(), Operation: change.Label, UndoneBy: string(l.UndoneBy), Interrupted: change.Interrupted}
	record.ID, record.Origin, record.Notes = id, shownOrigin(change, result, withheld, s.paths), observedRemarks(change, s.paths)
	record.tellReverted(l.Undoes, change.Reverts)
	s.records.Store(id, record)
	return record
}

// hunks returns the hunks of a text file. A hunk's reference stands for its place in the old text and for
// what it does there, so it outlasts changes to the others.
func (d *NetDiff) hunks(f *NetFile, sides netSides) []NetHunk {
	ids, touched := f.changeIDs(), d.touchedLines(f)
	var hunks []NetHunk
	for _, hunk := range text.HunksOfDiff(sides.oldDoc.Text, sides.newDoc.Text, diffContext) {
		parts := []string{string(f.net.Old.Hash)}
		for _, run := range hunk.Runs {
			parts = append(parts, strconv.Itoa(run.OldLine), run.Removed, run.Added)
		}
		net := NetHunk{Hunk: hunk, Ref: f.placeRef() + reference(parts...)}
		for _, id := range d.behind(hunk, touched, ids) {
			at, _ := slices.BinarySearch(ids, id)
			net.Changes = append(net.Changes, at)
		}
		hunks = append(hunks, net)
	}
	return hunks
}

// placeRef starts the references of a file's hunks.
func (f *NetFile) placeRef() string { return reference(f.net.Old.Path, f.net.New.Path, string(f.Kind)) }

// stretch is a run of lines of the new text that some changes have written, or the place where they removed some.
// It covers the lines from start up to end, counted from 0.
type stretch struct {
	start, end int
	by         map[history.ID]bool
}

// touchedLines follows the lines that each step wrote through the later steps. It is nil if there is only one change to name.
func (d *NetDiff) touchedLines(f *NetFile) (touched []stretch) {
	if len(f.threads) > 1 || len(f.changeIDs()) == 1 {
		return nil
	}
	t, contents := f.threads[0], d.selected.contents
	textOf := func(v lineage.Version) string {
		raw, _ := contents.Read(t, v) // a step that cannot be read is taken to have replaced everything
		if doc, err := text.Decode("", raw, ""); err == nil {
			return doc.Text
		}
		return ""
	}
	before := textOf(f.net.Old)
	t.Replay(contents, func(step lineage.Step, result lineage.Version) {
		after := textOf(result)
		touched = touch(touched, text.DiffBlocks(before, after), step.Change.ID)
		before = after
	})
	return touched
}

// touch returns the stretches as they lie after a change, with those of that change. Stretches that meet become one.
func touch(earlier []stretch, blocks []text.Block, id history.ID) (later []stretch) {
	drift := 0
	for len(earlier) > 0 || len(blocks) > 0 {
		var joined stretch
		if len(blocks) == 0 || len(earlier) > 0 && earlier[0].start <= blocks[0].OldStart {
			joined, earlier = earlier[0], earlier[1:]
		} else {
			joined = stretch{blocks[0].OldStart, blocks[0].OldStart, map[history.ID]bool{}}
		}
		joined.start += drift
		for growing := true; growing; {
			switch {
			case len(blocks) > 0 && blocks[0].OldStart <= joined.end:
				joined.end, joined.by[id] = max(joined.end, blocks[0].OldEnd), true
				drift, blocks = blocks[0].NewEnd-blocks[0].OldEnd, blocks[1:]
			case len(earlier) > 0 && earlier[0].start <= joined.end:
				joined.end = max(joined.end, earlier[0].end)
				maps.Copy(joined.by, earlier[0].by)
				earlier = earlier[1:]
			default:
				growing = false
			}
		}
		joined.end += drift
		later = append(later, joined)
	}
	return later
}

// behind returns the changes that wrote a hunk's lines, or all if that cannot be told. An undo of some lines
// has removed lines there and written none, so it is named only if nothing else is.
func (d *NetDiff) behind(hunk text.Hunk, touched []stretch, all []history.ID) []history.ID {
	last := hunk.Runs[len(hunk.Runs)-1]
	start, end := hunk.Runs[0].NewLine-1, last.NewLine-1+text.CountDiffLines(last.Added)
	first, _ := slices.BinarySearchFunc(touched, start, func(s stretch, line int) int { return cmp.Compare(s.end, line) })
	found := map[history.ID]bool{}
	for _, s := range touched[first:] {
		if s.start > end {
			break
		}
		maps.Copy(found, s.by)
	}
	for _, ids := range [...][]history.ID{slices.Sorted(maps.Keys(found)), slices.Clone(all)} {
		if ids = slices.DeleteFunc(ids, d.selected.counted.Cancels); len(ids) > 0 {
			return ids
		}
	}
	return all
}
