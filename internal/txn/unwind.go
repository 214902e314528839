package txn

import (
	"cmp"
	"maps"
	"slices"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/lineage"
	"github.com/filewright/filewright/internal/workspace"
)

// Unwinding is what an undo of several changes takes back.
type Unwinding struct {
	Workspace *workspace.Workspace
	Contents  *lineage.Contents
	// Threads lose all their standing steps. The caller has checked that their paths are visible in Workspace.
	Threads []*lineage.Thread
	// Folders are the threads of folders above those, which go or come back only as far as those need it.
	Folders []*lineage.Thread
}

// Unwind plans an undo of several changes. Like Revert, it keeps whatever else has been done to the files, or
// fails with a Stale error. It first works out, for each entry on its own, where it belongs and what it is to hold.
// Then all entries that go or move leave their places, before any takes its old one.
func (tx *Tx) Unwind(all Unwinding) error {
	u := &unwinder{undo: undo{tx: tx, kept: map[*Node]bool{}}, Unwinding: all, spared: map[*Node]bool{}}
	var returns []*homecoming
	for i, t := range slices.Concat(all.Threads, all.Folders) {
		h := &homecoming{thread: t, optional: i >= len(all.Threads)}
		if err := u.trace(h); err != nil {
			return err
		}
		returns = append(returns, h)
	}
	slices.SortStableFunc(returns, func(a, b *homecoming) int { return cmp.Compare(a.home.Abs(), b.home.Abs()) })
	u.findNeededFolders(returns)
	if err := u.vacate(returns); err != nil {
		return err
	}
	for _, h := range returns {
		if err := u.settle(h); err != nil {
			return err
		}
	}
	return nil
}

// RevertLines plans to take back a part of what a change did to a file: it turns base into want, in the file as it is now.
func (tx *Tx) RevertLines(p workspace.Path, id history.ID, base, want string) error {
	u := &undo{tx: tx, id: id, kept: map[*Node]bool{}}
	n, err := tx.Look(p)
	if err != nil {
		return err
	}
	if n.After.Kind != disk.File {
		return u.stale(p, isGone, undoLaterFirst)
	}
	now, err := tx.Read(p)
	if err != nil {
		return err
	}
	if now != base {
		merged, err := u.merge(n, n.After, textVersion(base, disk.Meta{}), textVersion(want, disk.Meta{}))
		if err != nil {
			return err
		}
		want = merged.text
	}
	_, err = tx.Write(p, want)
	return err
}

const isGone = "has been moved, deleted or replaced"

type unwinder struct {
	undo
	Unwinding
	// needed are the folders that must exist afterwards, by their absolute paths.
	needed map[string]bool
	// spared are the folders that were to go and could not. One that comes back to such a path takes it over.
	spared map[*Node]bool
}

// homecoming is the way back of one entry.
type homecoming struct {
	thread   *lineage.Thread
	optional bool
	// now is where the entry stands, or nil if it is gone.
	now *Node
	// home is where it is to be, and want what it is to be. That is Absent if it is to go.
	home workspace.Path
	want *Version
	// maySecret is set if it may be written even if it is a secret, and forMove if it is a folder that only serves a move.
	maySecret, forMove bool
}

func (h *homecoming) moves() bool {
	return h.now != nil && h.want.Kind != disk.Absent && h.now.abs != h.home.Abs()
}

func (h *homecoming) leaves() bool { return h.now != nil && (h.want.Kind == disk.Absent || h.moves()) }

// look is Look that first looks at the folders above, so that it never asks the disk for a path through a link.
func (u *unwinder) look(p workspace.Path) (*Node, error) {
	if p.Rel != "." && u.tx.nodes[p.Abs()] == nil {
		if _, err := u.look(p.Parent()); err != nil {
			return nil, err
		}
	}
	return u.tx.Look(p)
}

func (u *unwinder) locate(abs string) workspace.Path {
	p, _ := u.Workspace.Locate(abs)
	return p
}

// trace finds where an entry is, where it belongs, and what it is to hold.
func (u *unwinder) trace(h *homecoming) error {
	t := h.thread
	last := t.Standing[len(t.Standing)-1]
	u.id, h.home, h.want = last.Change.ID, u.locate(t.Path), &Version{}
	n, err := u.look(h.home)
	if err != nil {
		return err
	}
	// What stands where the steps deleted the entry is another's. One that others deleted may have been put back.
	if n.Before.Kind == t.Kind && !t.Displaced && (!t.Gone || last.After.Exists()) {
		h.now, h.want = n, n.Before
	}
	for _, s := range slices.Backward(t.Standing) {
		h.maySecret, h.forMove = h.maySecret || s.MaySecret, h.forMove || s.ForMove || s.Moves()
		movedOn := s.Moves() && h.home.Abs() != s.After.Path
		switch {
		case movedOn && s.Carried: // it has left the folder, and stays where it was put
		case movedOn:
			u.id = s.Change.ID
			return u.stale(u.locate(s.After.Path), isGone, undoLaterFirst)
		case s.Moves() || !s.After.Exists():
			h.home = u.locate(s.Before.Path)
		}
	}
	if _, err := u.look(h.home); err != nil {
		return err
	}
	stretches := t.Stretches()
	if len(stretches) == 0 {
		return u.traceRenamed(h, n)
	}
	if h.now == nil && h.home != n.Path && last.After.Exists() {
		// Somebody may have moved it back by hand.
		if there := u.tx.nodes[h.home.Abs()]; there != nil && there.Before.Kind == t.Kind && holds(there.Before, stretches[0].Before.State) {
			return nil
		}
	}
	if t.Kind == disk.Dir {
		h.want = folderBefore(h.want, stretches)
		return nil
	}
	if h.now != nil {
		n.reverts = holds(n.Before, stretches[len(stretches)-1].After.State) && !modeSetSince(n.Before, stretches[len(stretches)-1].After)
		if err := n.loadMeta(); err != nil {
			return err
		}
	}
	h.want, err = u.contentBefore(n, h.want, t, stretches)
	return err
}

// traceRenamed is the rest of trace for an entry that was only renamed. It goes back as it is now.
func (u *unwinder) traceRenamed(h *homecoming, n *Node) error {
	onlyCarried := !slices.ContainsFunc(h.thread.Standing, func(s lineage.Step) bool { return !s.Carried })
	if h.now != nil || onlyCarried || h.home == n.Path {
		return nil
	}
	home, err := u.look(h.home)
	if err != nil || home.Before.Kind == h.thread.Kind {
		return err
	}
	return u.stale(n.Path, isGone, undoLaterFirst)
}

// holds reports whether a version has the content of a state. It reads a file only if the sizes agree.
func holds(v *Version, state history.State) bool {
	if v.Kind == disk.File && v.Size == state.Size {
		_ = v.fillHash() // one that cannot be read differs, and the merge then says why
	}
	return v.same(&Version{State: state})
}

func modeSetSince(now *Version, then lineage.Side) bool {
	return !then.Meta.Masked && now.Meta.Mode != then.Meta.Mode
}

// folderBefore takes back the steps of a folder. Nothing clashes there: a folder that is gone stays gone.
func folderBefore(now *Version, stretches []lineage.Step) *Version {
	for _, s := range slices.Backward(stretches) {
		switch {
		case !s.Before.Exists():
			now = &Version{}
		case !s.After.Exists():
			now = &Version{State: s.Before.State, recalled: true}
		case now.Kind == disk.Dir && !modeSetSince(now, s.After) && !s.Before.SameMode(s.After):
			now = &Version{State: now.State, recalled: true}
			now.Meta.Mode = s.Before.Meta.Mode
		}
	}
	return now
}

// contentBefore takes back the steps of a file or link, from what it holds now.
func (u *unwinder) contentBefore(n *Node, now *Version, t *lineage.Thread, stretches []lineage.Step) (*Version, error) {
	u.wasSecret = slices.ContainsFunc(t.Standing, func(s lineage.Step) bool {
		return s.Before.Exists() && u.locate(s.Before.Path).CheckRead(false) != nil
	})
	var stepwise error
	if !slices.ContainsFunc(stretches, func(s lineage.Step) bool { return s.Cut }) {
		before := now
		for _, s := range slices.Backward(stretches) {
			u.id, u.interrupted = s.Change.ID, s.Change.Interrupted
			before, stepwise = u.takeBack(n, before, u.recall(s.Change, s.After), u.recall(s.Change, s.Before))
			if stepwise != nil {
				break
			}
		}
		if stepwise == nil || len(stretches) == 1 || !fault.Is(stepwise, fault.Stale) {
			return before, stepwise
		}
	}
	// Later edits may clash with a step that has been undone since, and yet not with what all steps come to.
	net := t.Net(u.Contents)
	oldText, hasOld := u.Contents.Read(t, net.Old)
	newText, hasNew := u.Contents.Read(t, net.New)
	allFiles := net.Old.Kind == disk.File && net.New.Kind == disk.File && now.Kind == disk.File
	if net.Overlaps || !hasOld || !hasNew || !allFiles {
		return nil, cmp.Or(stepwise, u.stale(n.Path, "has been changed", undoLaterFirst))
	}
	before, err := u.takeBack(n, now, textVersion(newText, net.New.Meta), textVersion(oldText, net.Old.Meta))
	if err != nil {
		return nil, cmp.Or(stepwise, err)
	}
	return before, nil
}

func (u *unwinder) recall(change *history.Change, side lineage.Side) *Version {
	return stored(cmp.Or(u.Contents.Holder(side.Hash), change), side.State)
}

// takeBack returns what now becomes when a step from before to after is reverted.
func (u *unwinder) takeBack(n *Node, now, after, before *Version) (*Version, error) {
	isAfter, isBefore := holds(now, stateOf(after)), holds(now, stateOf(before))
	restored := *before
	switch {
	case after.Kind == disk.Absent && before.Kind == disk.Absent:
		return now, nil
	case isAfter || isBefore:
	case now.Kind == disk.Absent && u.interrupted:
	case now.Kind == disk.Absent:
		return nil, u.stale(n.Path, isGone, undoLaterFirst)
	case after.Kind == disk.Absent:
		return nil, u.stale(n.Path, "has been made again", "Move or delete it first.")
	case before.Kind != disk.File:
		return nil, u.stale(n.Path, "has been changed", "Undo the later change first, or delete it yourself.")
	case after.same(before): // only its name or mode was changed
		if err := now.fillHash(); err != nil {
			return nil, explain(err, "read", n.Path)
		}
		restored = *now
	default:
		merged, err := u.merge(n, now, after, before)
		if err != nil {
			return nil, err
		}
		restored = *merged
	}
	if now.Kind == disk.File && before.Kind == disk.File {
		restored.Meta = revertMeta(now.Meta, after.Meta, before.Meta)
		if restored.same(now) {
			restored.Meta.ModTime = now.Meta.ModTime
		}
	}
	return &restored, nil
}

func stateOf(v *Version) history.State {
	v.KnownHash()
	return v.State
}

// findNeededFolders finds those that come back, and those above whatever does.
func (u *unwinder) findNeededFolders(returns []*homecoming) {
	u.needed = map[string]bool{}
	for _, h := range returns {
		if h.want.Kind == disk.Absent || h.optional {
			continue
		}
		dir := h.home
		if h.want.Kind != disk.Dir {
			dir = dir.Parent()
		}
		for ; !u.needed[dir.Abs()]; dir = dir.Parent() {
			u.needed[dir.Abs()] = true
		}
	}
}

// vacate takes away the entries that go or move, from the inside out.
func (u *unwinder) vacate(returns []*homecoming) error {
	leaving := map[string]*homecoming{}
	for _, h := range returns {
		if h.leaves() {
			leaving[h.now.abs] = h
		}
	}
	for _, abs := range slices.Backward(slices.Sorted(maps.Keys(leaving))) {
		h := leaving[abs]
		n := h.now
		if h.thread.Kind == disk.Dir {
			emptied, err := u.tx.emptied(n)
			if err != nil {
				return err
			}
			if !emptied && !u.needed[abs] && !h.optional {
				u.tx.Note("The folder %s stays, since it holds newer entries.", n.Path)
			}
			if !emptied || u.needed[abs] {
				u.spared[n] = true
				continue
			}
		} else if h.moves() {
			if err := u.prepareMove(h); err != nil {
				return err
			}
		}
		n.observed, n.forMove = h.maySecret, h.forMove && h.thread.Kind == disk.Dir
		if err := u.tx.drop(n); err != nil {
			return err
		}
	}
	return nil
}

// prepareMove reads the hash of a file that moves. A secret may go back to an open name only if it is as it was left.
func (u *unwinder) prepareMove(h *homecoming) error {
	if !h.now.reverts {
		if err := checkStillSecret(h.now.Path, h.home, false); err != nil {
			return err
		}
	}
	if err := h.want.fillHash(); err != nil {
		return explain(err, "read", h.now.Path)
	}
	return nil
}

// settle puts an entry in its old place.
func (u *unwinder) settle(h *homecoming) error {
	if h.want.Kind == disk.Absent || h.optional && !u.needed[h.home.Abs()] {
		return nil
	}
	n, err := u.look(h.home)
	if err != nil {
		return err
	}
	n.observed = n.observed || h.maySecret
	want := *h.want
	switch {
	case n.After.Kind == disk.Dir && want.Kind == disk.Dir:
		if u.spared[n] || n == h.now && !h.optional && h.want != n.Before {
			restored := *n.After
			restored.Meta.Mode, restored.recalled = want.Meta.Mode, true
			n.After = &restored
		}
		return nil
	case n == h.now:
		if h.want != n.Before {
			n.After = &want
		}
		return nil
	case n.After.Kind == disk.Absent:
		return u.arrive(h, n, &want)
	case holds(n.After, stateOf(&want)):
		return nil
	}
	u.id = h.thread.Standing[0].Change.ID
	return u.stale(n.Path, "has been made again", "Move or delete it first.")
}

// arrive puts a version at a free path.
func (u *unwinder) arrive(h *homecoming, n *Node, want *Version) error {
	n.forMove = h.forMove && want.Kind == disk.Dir
	if source := h.now; source != nil {
		if err := source.loadMeta(); err != nil {
			return err
		}
		if h.want == source.Before {
			want.Meta = source.Before.Meta
		}
		// A folder that had to stay has not moved: another is made.
		if want.Kind != disk.Dir || source.After.Kind != disk.Dir {
			n.From = source
			parent := u.tx.nodes[n.Path.Parent().Abs()]
			n.Carried = parent != nil && parent.From != nil && parent.From.Path.Join(n.Path.Base()) == source.Path
			source.Carried = n.Carried
		}
	}
	return u.tx.put(n, want)
}
