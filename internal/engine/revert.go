package engine

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/lineage"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// RevertRequest says what to take back.
type RevertRequest struct {
	Selection
	Ref    string
	DryRun bool
}

// Revert takes back what the selected changes did, as one change.
func (e *Engine) Revert(ctx context.Context, req RevertRequest) (*Change, error) {
	paths, err := e.writable(ctx)
	if err != nil {
		return nil, err
	}
	e.undoing.Lock()
	defer e.undoing.Unlock()
	req.AsMade = false
	s, err := e.selectChanges(ctx, paths, req.Selection)
	if err != nil {
		return nil, err
	}
	if len(s.damaged) > 0 { // passing over it would report as taken back what still stands
		return nil, damagedRecord(s.damaged[0])
	}
	op, err := s.reverting(ctx, req.Ref)
	if err != nil {
		return nil, err
	}
	if lone := s.loneMove(op.reverts); lone != nil {
		op, err = e.undoOperation(lone, paths)
		if err != nil {
			return nil, err
		}
	}
	op.dryRun = req.DryRun
	change, err := e.apply(ctx, op)
	if err != nil {
		return nil, err
	}
	if req.Ref == "" || !op.reverts.Partial() {
		change.Notes = append(change.Notes, s.notes()...)
	}
	for _, l := range s.members {
		if len(req.IDs) > 0 && l.UndoneBy != "" {
			change.Notes = append(change.Notes, wording.Say("%s had been undone already, by %s.", l.ID, l.UndoneBy))
		}
	}
	return change, nil
}

// loneMove returns the change that a reversal is all about, if that is a rename. Its own undo is one rename too,
// where that of several changes writes the files anew.
func (s *selected) loneMove(r *history.Reversal) *history.Change {
	if r.Partial() || len(r.Changes) != 1 || len(r.Undone) != 1 || s.changes[r.Changes[0]].Move == nil || len(s.counted.PartialUndos(r.Changes[0])) > 0 {
		return nil
	}
	return s.changes[r.Changes[0]]
}

// reverting returns the operation that takes back the part of the selection that ref stands for, or all of it.
func (s *selected) reverting(ctx context.Context, ref string) (operation, error) {
	if ref == "" {
		return s.revertingAll(ctx)
	}
	d, err := s.netDiff(ctx)
	if err != nil {
		return operation{}, err
	}
	if ref == d.Ref {
		return s.revertingAll(ctx)
	}
	for _, f := range d.Files {
		if ref == f.Ref {
			return s.revertingThreads(f.threads, true), nil
		}
		if !strings.HasPrefix(ref, f.placeRef()) || !f.hasContent() {
			continue
		}
		if sides, ok := d.read(f); ok && sides.isText() {
			hunks := d.hunks(f, sides)
			if at := slices.IndexFunc(hunks, func(h NetHunk) bool { return h.Ref == ref }); at >= 0 {
				return d.revertingHunk(f, sides, hunks[at])
			}
		}
	}
	return operation{}, fault.New(fault.Stale, "the diff has moved on, and no longer has that part as it was shown, so nothing was undone. Look at it again.")
}

func (s *selected) revertingAll(ctx context.Context) (operation, error) {
	if s.withheld != "" {
		return operation{}, withheldError(s.withheld, s.withheldBy)
	}
	op := s.revertingThreads(s.threads, s.narrowed)
	if len(op.reverts.Undone) > 0 {
		return op, nil
	}
	// Changes that have been undone may still have steps, which their undos' steps then cancel.
	d, err := s.netDiff(ctx)
	if err != nil || len(d.Files) > 0 {
		return op, err
	}
	if only := s.members; len(only) == 1 && only[0].UndoneBy != "" {
		return operation{}, alreadyUndone(only[0].Listed)
	}
	nothing := fault.New(fault.NotFound, "nothing is left to undo in those changes.")
	switch {
	case len(s.members) == 0:
		nothing = fault.New(fault.NotFound, "there is no such change to undo.")
	case s.narrowed:
		nothing = fault.New(fault.NotFound, "those changes did nothing at that path that is left to undo.")
	}
	return operation{}, showingNotes(nothing, s.notes())
}

func showingNotes(refusal *fault.Refusal, notes []wording.Phrase) error {
	for _, note := range notes {
		refusal = refusal.Showing(wording.Say("\n%s", note))
	}
	return refusal
}

// revertingThreads returns the operation that takes back all standing steps of some threads. If part is set, the
// selection has others, which stay.
func (s *selected) revertingThreads(threads []*lineage.Thread, part bool) operation {
	all := txn.Unwinding{Workspace: s.paths, Contents: s.contents, Threads: threads}
	reverts := &history.Reversal{Changes: s.counted.InFull(makersOf(threads))}
	op := operation{label: txn.UndoLabel, diffs: true, reverts: reverts, plan: func(d *draft) error { return d.tx.Unwind(all) }}
	asked := s.counted.All()
	if part {
		all.Folders, asked = s.foldersAbove(threads), s.counted.In(threads)
	}
	reverts.Void = slices.DeleteFunc(asked, func(id history.ID) bool {
		_, found := slices.BinarySearch(reverts.Changes, id)
		return found
	})
	for _, t := range threads {
		op.paths = append(op.paths, s.locate(t.Path))
		if part {
			reverts.Parts = append(reverts.Parts, t.Part())
		}
	}
	reverts.Undone = s.finishedBy(reverts, slices.Concat(threads, all.Folders))
	if len(reverts.Undone) > 0 {
		op.undoes = reverts.Undone[len(reverts.Undone)-1].ID
	}
	return op
}

// makersOf returns the changes behind the standing steps of some threads, sorted.
func makersOf(threads []*lineage.Thread) (ids []history.ID) {
	for _, t := range threads {
		for _, step := range t.Standing {
			ids = append(ids, step.Makers()...)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// foldersAbove returns the other threads that are folders in which some threads are, or have been.
func (s *selected) foldersAbove(threads []*lineage.Thread) (folders []*lineage.Thread) {
	above, given := map[string]bool{}, map[*lineage.Thread]bool{}
	for _, t := range threads {
		given[t] = true
		for _, path := range pathsOf(t) {
			for dir := filepath.Dir(path); !above[dir]; dir = filepath.Dir(dir) {
				above[dir] = true
			}
		}
	}
	for _, t := range s.all {
		if t.Kind == disk.Dir && !given[t] && slices.ContainsFunc(pathsOf(t), func(path string) bool { return above[path] }) && s.hides(t) == "" {
			folders = append(folders, t)
		}
	}
	return folders
}

// finishedBy returns the changes of which a reversal leaves nothing, oldest first. handled are its threads.
func (s *selected) finishedBy(r *history.Reversal, handled []*lineage.Thread) (finished []history.Undone) {
	isHandled := map[*lineage.Thread]bool{}
	for _, t := range handled {
		isHandled[t] = true
	}
	// A folder that was made for files which have gone again says nothing of whether their change stands.
	others := slices.DeleteFunc(slices.Clone(s.all), func(t *lineage.Thread) bool { return isHandled[t] || t.Kind == disk.Dir && t.Gone && !endsDeleted(t) })
	remaining := makersOf(others)
	isFinished := map[history.ID]bool{}
	for _, id := range slices.Backward(r.Changes) {
		_, remains := slices.BinarySearch(remaining, id)
		undoneBy := s.find(id).UndoneBy
		// A change whose undo is taken back here stands again, unless it is marked once more.
		stands := undoneBy == "" || isFinished[undoneBy]
		if remains || !stands || s.counted.Cancels(id) {
			continue
		}
		isFinished[id] = true
		needs := slices.DeleteFunc(s.counted.PartialUndos(id), func(undo history.ID) bool { return s.find(undo).UndoneBy != "" || !r.Partial() })
		finished = append(finished, history.Undone{ID: id, Needs: needs})
	}
	slices.Reverse(finished)
	return finished
}

// endsDeleted reports whether a thread's last standing step deleted its entry.
func endsDeleted(t *lineage.Thread) bool { return !t.Standing[len(t.Standing)-1].After.Exists() }

// revertingHunk returns the operation that takes back one hunk of a file.
func (d *NetDiff) revertingHunk(f *NetFile, sides netSides, hunk NetHunk) (operation, error) {
	s, t := d.selected, f.threads[len(f.threads)-1]
	if f.Action == Added || f.Action == Deleted || f.Kind == disk.Link {
		return s.revertingThreads(f.threads, true), nil
	}
	p := s.locate(t.Path)
	want, err := withoutHunk(p, sides, hunk.Hunk)
	if err != nil {
		return operation{}, err
	}
	if isAllThereIs := want == sides.old && f.Action == Modified && f.OldMode == f.Mode; isAllThereIs && !f.net.Overlaps && len(f.threads) == 1 {
		return s.revertingThreads(f.threads, true), nil
	}
	all, reverts := f.changeIDs(), &history.Reversal{Lines: true}
	for _, at := range hunk.Changes {
		reverts.Changes = append(reverts.Changes, all[at])
	}
	for _, step := range t.Standing {
		if slices.Contains(reverts.Changes, step.Change.ID) {
			reverts.Changes = append(reverts.Changes, step.Makers()[1:]...)
		}
	}
	latest := all[hunk.Changes[len(hunk.Changes)-1]]
	reverts.Changes = s.counted.InFull(reverts.Changes)
	if len(reverts.Changes) == 0 {
		reverts.Changes = s.counted.In(f.threads)
	}
	if t.Displaced {
		return operation{}, fault.New(fault.Stale, "%s has been deleted or replaced since change %s, so nothing was undone. Undo the later change first.", p, latest)
	}
	plan := func(d *draft) error { return d.tx.RevertLines(p, latest, sides.new, want) }
	return operation{label: txn.UndoLabel, diffs: true, reverts: reverts, paths: []workspace.Path{p}, plan: plan}, nil
}

// withoutHunk returns the new bytes of a file with the old lines in place of a hunk's.
func withoutHunk(p workspace.Path, sides netSides, hunk text.Hunk) (string, error) {
	old, now := text.ByLines(sides.old), text.ByLines(sides.new)
	if sides.old != "" && sides.new != "" && sides.oldDoc.Encoding.Unit() != sides.newDoc.Encoding.Unit() {
		return "", fault.New(fault.Encoding, "%s has another encoding than before, so its old lines do not fit into it. Revert the whole file.", p)
	}
	oldLines, newLines := text.SplitLines(old.Text), text.SplitLines(now.Text)
	var edits []text.Edit
	line, offset := 0, 0
	advance := func(to int) int {
		for ; line < to; line++ {
			offset += len(newLines[line])
		}
		return offset
	}
	for _, run := range hunk.Runs {
		removed := oldLines[run.OldLine-1:][:text.CountDiffLines(run.Removed)]
		start := advance(run.NewLine - 1)
		edits = append(edits, text.Edit{Start: start, End: advance(line + text.CountDiffLines(run.Added)), New: strings.Join(removed, "")})
	}
	if text.Apply(now.Text, edits) == old.Text && (sides.old == "" || sides.new == "") {
		return sides.old, nil // an empty file has no encoding to keep
	}
	return now.Apply(edits)
}
