package lineage

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/workspace"
)

// Side is an entry before or after a step. It is the zero value where there is none.
type Side struct {
	Path string
	history.State
}

// Exists reports whether there is an entry.
func (s Side) Exists() bool { return s.Kind != disk.Absent }

// SameContent compares kind and content, and not names or modes.
func (s Side) SameContent(other Side) bool {
	return s.Kind == other.Kind && s.Hash == other.Hash && s.Target == other.Target
}

// SameMode compares the modes of two entries. Of one that was left to the umask, only the execute bit is known.
func (s Side) SameMode(other Side) bool {
	switch {
	case s.Kind == disk.Link:
		return true
	case s.Meta.Masked || other.Meta.Masked:
		return s.Meta.Mode&0o100 == other.Meta.Mode&0o100
	}
	return s.Meta.Mode == other.Meta.Mode
}

func (s Side) samePlace(other Side) bool { return s.Kind == other.Kind && s.Path == other.Path }

// Step is what one change did to one entry.
type Step struct {
	Change        *history.Change
	Before, After Side
	// Blind is set for a rename whose record says nothing of content or modes.
	Blind bool
	// Carried is set if the entry changed along with a folder above it, and ForMove on a folder that only served a move.
	Carried, ForMove bool
	// MaySecret is set if taking the step back may write a secret: another program did so, or it travelled with its folder.
	MaySecret bool
	// Cut marks an undo of some lines that also held the work of changes that do not count. It is not to be
	// made as it is: it takes out what the earlier steps did to those lines.
	Cut bool
	// turnedBy are the undos that have taken the step off and the redos that have put it back, in turn.
	turnedBy []history.ID
}

// Moves reports whether the step gave the entry another path.
func (s Step) Moves() bool {
	return s.Before.Exists() && s.After.Exists() && s.Before.Path != s.After.Path
}

// Thread is one file, link or folder through time. One that is made where another was deleted goes on with its thread.
type Thread struct {
	Kind disk.Kind
	// Path is where the records last had it.
	Path string
	// Gone is set if they say that it was deleted, and Displaced if another entry has taken its path since.
	Gone, Displaced bool
	// Standing are the steps that count and have not been undone, oldest first.
	Standing []Step

	steps []Step
}

// Follow returns the threads that have standing steps, sorted by path. changes are all those of some time,
// oldest first, and counted tells which of them count.
func Follow(ctx context.Context, changes []*history.Change, counted *Counted) ([]*Thread, error) {
	f := &follower{at: map[string]*Thread{}, earlier: map[string][]*Thread{}}
	for _, change := range changes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		f.take(change)
	}
	if err := f.findCarried(ctx, counted); err != nil {
		return nil, err
	}
	counted.findStanding(f.all)
	threads := slices.DeleteFunc(f.all, func(t *Thread) bool { return len(t.Standing) == 0 })
	for _, t := range threads {
		t.Displaced = t.Gone && f.at[t.Path] != nil
	}
	slices.SortStableFunc(threads, func(a, b *Thread) int { return cmp.Compare(a.Path, b.Path) })
	return threads, nil
}

// follower knows where each thread is, as of the latest change that it has taken.
type follower struct {
	all []*Thread
	at  map[string]*Thread
	// earlier has the threads that have left each path, in that order.
	earlier map[string][]*Thread
}

// take adds a change's steps. All that leaves a path does so before anything arrives, as in a swap.
func (f *follower) take(change *history.Change) {
	entries := slices.DeleteFunc(slices.Clone(change.Entries), func(e history.Entry) bool { return e.Unreached })
	before, movedTo := movesAmong(entries)
	movedIn := func(e history.Entry) bool { return e.From != "" && movedTo[e.From] == e.Path }
	stays := func(e history.Entry) bool {
		return e.Before.Kind == e.After.Kind && movedTo[e.Path] == "" && !movedIn(e)
	}
	stepOf := func(e history.Entry, before, after Side) Step {
		maySecret := change.Observed != nil || e.Secret || e.Carried
		return Step{Change: change, Before: before, After: after, Carried: e.Carried, ForMove: e.Moved, MaySecret: maySecret}
	}

	leaving := map[history.Path]*Thread{}
	for _, e := range entries {
		if tracked(e.Before) && !stays(e) {
			leaving[e.Path] = f.find(string(e.Path), e.Before.Kind)
		}
	}
	moved := f.findMoved(change.Move)
	for _, e := range entries {
		if t := leaving[e.Path]; t != nil {
			f.lift(t)
			if movedTo[e.Path] == "" {
				t.add(stepOf(e, Side{string(e.Path), e.Before}, Side{}))
			}
		}
	}
	if moved != nil {
		f.move(change, moved)
	}
	for _, e := range entries {
		if movedIn(e) {
			leaving[e.From].add(stepOf(e, Side{string(e.From), before[e.From]}, Side{string(e.Path), e.After}))
			f.place(leaving[e.From], string(e.Path))
		}
	}
	for _, e := range entries {
		path := string(e.Path)
		switch {
		case !tracked(e.After) || movedIn(e):
		case stays(e):
			f.find(path, e.After.Kind).add(stepOf(e, Side{path, e.Before}, Side{path, e.After}))
		default:
			f.make(change, path, e.After.Kind).add(stepOf(e, Side{}, Side{path, e.After}))
		}
	}
}

// movesAmong returns what stood at each path of a change, and where the entries went that it moved by writing them anew.
func movesAmong(entries []history.Entry) (before map[history.Path]history.State, movedTo map[history.Path]history.Path) {
	before, movedTo = map[history.Path]history.State{}, map[history.Path]history.Path{}
	for _, e := range entries {
		before[e.Path] = e.Before
	}
	for _, e := range entries {
		if e.From != "" && e.From != e.Path && tracked(e.After) && before[e.From].Kind == e.After.Kind {
			movedTo[e.From] = e.Path
		}
	}
	return before, movedTo
}

// findMoved returns the thread that a rename takes, or nil if there is no rename. It gives one to all that the rename lists.
func (f *follower) findMoved(move *history.Move) *Thread {
	if move == nil {
		return nil
	}
	top := f.find(string(move.From), move.Kind)
	for _, carried := range move.Carries {
		if tracked(history.State{Kind: carried.Kind}) {
			f.find(filepath.Join(top.Path, filepath.FromSlash(string(carried.Name))), carried.Kind)
		}
	}
	return top
}

// tracked is false for what no undo can bring back.
func tracked(state history.State) bool {
	return state.Kind != disk.Absent && state.Kind != disk.Special
}

// add appends a step. An entry that one change deletes and makes again has one step for both.
func (t *Thread) add(step Step) {
	if last := len(t.steps) - 1; last >= 0 && t.steps[last].Change == step.Change && !t.steps[last].After.Exists() {
		step.Before = t.steps[last].Before
		t.steps = t.steps[:last]
	}
	t.steps = append(t.steps, step)
}

func (f *follower) lift(t *Thread) {
	delete(f.at, t.Path)
	t.Gone = true
	f.earlier[t.Path] = append(f.earlier[t.Path], t)
}

func (f *follower) place(t *Thread, path string) {
	if other := f.at[path]; other != nil && other != t {
		f.lift(other) // somebody has removed it, and no record says so
	}
	t.Path, t.Gone = path, false
	f.at[path] = t
}

// move takes a change's rename, for the entry and all that is known to be in it.
func (f *follower) move(change *history.Change, top *Thread) {
	from, to := string(change.Move.From), string(change.Move.To)
	threads := []*Thread{top}
	if top.Kind == disk.Dir {
		inside := from + string(filepath.Separator)
		for path, t := range f.at {
			if strings.HasPrefix(path, inside) {
				threads = append(threads, t)
			}
		}
	}
	for _, t := range threads {
		f.lift(t)
	}
	for _, t := range threads {
		path := to + t.Path[len(from):]
		t.add(renaming(change, t.Kind, t.Path, path, t != top))
		f.place(t, path)
	}
}

func renaming(change *history.Change, kind disk.Kind, from, to string, carried bool) Step {
	state := history.State{Kind: kind}
	return Step{Change: change, Before: Side{from, state}, After: Side{to, state}, Blind: true, Carried: carried, MaySecret: carried || change.Observed != nil}
}

// find returns the thread of an entry that is at path. If none is known there, the entry was there before the
// first change, or came with its folder, or was made by somebody whose work is not recorded.
func (f *follower) find(path string, kind disk.Kind) *Thread {
	if t := f.at[path]; t != nil && t.Kind == kind {
		return t
	}
	t := &Thread{Kind: kind}
	if parent := filepath.Dir(path); parent != path {
		t.steps = f.find(parent, disk.Dir).carrying(filepath.Base(path), kind)
	}
	// An entry that has left this path after the folder came cannot have come with it a second time.
	for _, left := range slices.Backward(f.earlier[path]) {
		if len(left.steps) == 0 || len(t.steps) > 0 && left.lastID() < t.lastID() {
			continue
		}
		if left.Gone && left.Path == path && left.Kind == kind {
			f.place(left, path)
			return left
		}
		t.steps = nil
	}
	f.all = append(f.all, t)
	f.place(t, path)
	return t
}

func (t *Thread) lastID() history.ID { return t.steps[len(t.steps)-1].Change.ID }

// carrying returns the steps of an entry that has been in a folder through its renames, as far as their records do
// not list what they carried. Any other change of the folder's place names its entries, so one that is new to us came after it.
func (t *Thread) carrying(name string, kind disk.Kind) (steps []Step) {
	for _, s := range t.steps {
		if s.Blind && s.Change.Move.Carries == nil {
			steps = append(steps, renaming(s.Change, kind, filepath.Join(s.Before.Path, name), filepath.Join(s.After.Path, name), true))
		} else if !s.Before.samePlace(s.After) {
			steps = nil
		}
	}
	return steps
}

// make returns the thread for an entry that a change makes at path. That is one which has been there and is
// deleted, if there is any. An undo prefers the one that it is meant to bring back.
func (f *follower) make(change *history.Change, path string, kind disk.Kind) *Thread {
	if t := f.at[path]; t != nil && t.Kind == kind {
		return t
	}
	var chosen *Thread
	undone := change.TakesBack()
	isUndone := func(s Step) bool {
		_, found := slices.BinarySearch(undone, s.Change.ID)
		return found
	}
	for _, t := range slices.Backward(f.earlier[path]) {
		if !t.Gone || t.Kind != kind {
			continue
		}
		chosen = cmp.Or(chosen, t)
		first := slices.IndexFunc(t.steps, isUndone)
		if len(undone) == 0 || first >= 0 && t.steps[first].Before.Path == path {
			chosen = t
			break
		}
	}
	if chosen == nil {
		chosen = &Thread{Kind: kind}
		f.all = append(f.all, chosen)
	}
	f.place(chosen, path)
	return chosen
}

// findCarried adds the threads of what stands, unnamed by any record, in the folders that counted changes have renamed.
func (f *follower) findCarried(ctx context.Context, counted *Counted) error {
	wasRenamed := func(t *Thread) bool {
		return t.Kind == disk.Dir && slices.ContainsFunc(t.carrying("", disk.File), func(s Step) bool { return counted.Has(s.Change.ID) })
	}
	folders := slices.DeleteFunc(slices.Collect(maps.Values(f.at)), func(t *Thread) bool { return !wasRenamed(t) })
	for ; len(folders) > 0; folders = folders[1:] {
		if err := ctx.Err(); err != nil {
			return err
		}
		dir := folders[0].Path
		// A folder that cannot be listed has nothing to show. An undo finds it in its way, and says so.
		names, _ := disk.ReadDir(dir)
		infos, _ := disk.LstatIn(dir, names)
		for i, info := range infos {
			path := filepath.Join(dir, names[i])
			if f.at[path] != nil || !tracked(history.State{Kind: info.Kind}) || strings.HasPrefix(names[i], workspace.TempPrefix) {
				continue
			}
			if t := f.find(path, info.Kind); wasRenamed(t) {
				folders = append(folders, t)
			}
		}
	}
	return nil
}
