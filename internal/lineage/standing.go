package lineage

import (
	"cmp"
	"maps"
	"slices"

	"github.com/filewright/filewright/internal/history"
)

// Counted is the set of changes that count: the selected ones, and the undos of those. The zero value is empty.
type Counted struct {
	roles map[history.ID]*role
	// undoneBy has the counted undos of each change, oldest first.
	undoneBy map[history.ID][]*role
}

// role says how a change counts.
type role struct {
	record    *history.Record
	takesBack []history.ID
	// inward is set on an undo that takes back nothing but changes that count in full.
	inward bool
	// mixed is set on an undo that is not selected, and also takes back changes that do not count. Its steps
	// hold the reverse of those too, so it counts only by taking steps off. When a conversation is undone, the
	// diff of its second turn must be empty, and not show the first turn's work as removed.
	mixed bool
	// strays is set on an undo that has a step which is not the plain reverse of what it takes back in that thread.
	// Then a thread in which it has none may yet be undone by its step in another.
	strays bool
	parts  map[history.Part]bool // of an undo that is limited to some
}

// Add offers a change, after all that are older, and reports whether it counts.
func (c *Counted) Add(record *history.Record, selected bool) bool {
	r := &role{record: record, takesBack: record.TakesBack()}
	counting, inFull := 0, 0
	for _, id := range r.takesBack {
		if undone := c.roles[id]; undone != nil {
			counting++
			if !undone.mixed {
				inFull++
			}
		}
	}
	if !selected && counting == 0 {
		return false
	}
	r.inward = counting > 0 && inFull == len(r.takesBack)
	r.mixed = !selected && !r.inward
	if record.Reverts.Partial() {
		r.parts = map[history.Part]bool{}
		for _, part := range record.Reverts.Parts {
			r.parts[part] = true
		}
	}
	if c.roles == nil {
		c.roles, c.undoneBy = map[history.ID]*role{}, map[history.ID][]*role{}
	}
	c.roles[record.ID] = r
	for _, id := range r.takesBack {
		c.undoneBy[id] = append(c.undoneBy[id], r)
	}
	return true
}

// Has reports whether a change counts.
func (c *Counted) Has(id history.ID) bool { return c.roles[id] != nil }

// Cancels reports whether a change is an undo that only cancels others that count, and so is no work of its own.
func (c *Counted) Cancels(id history.ID) bool {
	r := c.roles[id]
	return r != nil && (r.inward || r.mixed)
}

// All returns all the changes that [Counted.InFull] keeps.
func (c *Counted) All() []history.ID { return c.InFull(slices.Collect(maps.Keys(c.roles))) }

// In is All for the changes that have a step in one of some threads.
func (c *Counted) In(threads []*Thread) []history.ID {
	var ids []history.ID
	for _, t := range threads {
		for _, s := range t.steps {
			ids = append(ids, s.Change.ID)
		}
	}
	return c.InFull(ids)
}

// InFull sorts some changes in place, and drops those that do not count or are undos of others too. An undo must not
// name those: for a selection in which they count in full, it would then seem to have taken back all that they did.
func (c *Counted) InFull(ids []history.ID) []history.ID {
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id history.ID) bool { return c.roles[id] == nil || c.roles[id].mixed })
}

// PartialUndos returns the counted undos that took back a part of a change.
func (c *Counted) PartialUndos(id history.ID) (undos []history.ID) {
	for _, r := range c.undoneBy[id] {
		if r.record.Reverts.Partial() {
			undos = append(undos, r.record.ID)
		}
	}
	return undos
}

func (r *role) names(id history.ID) bool {
	_, found := slices.BinarySearch(r.takesBack, id)
	return found
}

// undoes reports whether the change takes back a step that stands.
func (r *role) undoes(s Step) bool { return r.names(s.Change.ID) || r.turns(s) }

// redoes reports whether the change brings back a step that has been taken off.
func (r *role) redoes(s Step) bool { return !r.names(s.Change.ID) && r.turns(s) }

// turns reports whether the change takes back an odd number of a step's undos and redos. To take back both an
// undo and its redo leaves the step as it is.
func (r *role) turns(s Step) (odd bool) {
	for _, id := range s.turnedBy {
		odd = odd != r.names(id)
	}
	return odd
}

func (r *role) onlyLines() bool { return r.record.Reverts != nil && r.record.Reverts.Lines }

// Makers returns the changes to which a step owes its place among the standing ones.
func (s Step) Makers() []history.ID {
	return append([]history.ID{s.Change.ID}, s.turnedBy[max(len(s.turnedBy)-1, 0):]...)
}

func (c *Counted) findStanding(threads []*Thread) {
	c.findStrays(threads)
	for _, t := range threads {
		t.Standing = c.standingIn(t)
	}
}

// findStrays finds the undos that have done one thread's part in another.
func (c *Counted) findStrays(threads []*Thread) {
	// An undo that is to remove a folder, and to bring back an earlier one at its path, just leaves the folder.
	type duty struct {
		undo *role
		path string
	}
	notRemoved, notRestored := map[duty]bool{}, map[duty]bool{}
	for _, t := range threads {
		met := map[*role]bool{}
		for first, s := range t.steps {
			if r := c.roles[s.Change.ID]; r != nil && r.inward && !met[r] {
				r.strays = true
			}
			for _, r := range c.undoneBy[s.Change.ID] {
				if met[r] {
					continue
				}
				met[r] = true
				next, hasStep := slices.BinarySearchFunc(t.steps, r.record.ID, func(s Step, id history.ID) int { return cmp.Compare(s.Change.ID, id) })
				home := s.Before
				if hasStep {
					r.strays = r.strays || !home.samePlace(t.steps[next].After)
				} else if now := t.steps[max(next-1, first)].After; !home.samePlace(now) {
					notRemoved[duty{r, now.Path}], notRestored[duty{r, home.Path}] = now.Exists(), home.Exists()
				}
			}
		}
	}
	for d, exists := range notRemoved {
		d.undo.strays = d.undo.strays || exists && notRestored[d]
	}
}

// standingIn goes through a thread's steps, and through the undos that concern it and have no step in it.
func (c *Counted) standingIn(t *Thread) []Step {
	p := &pile{}
	var due []*role // undos of changes that have been met, sorted
	meet := func(r *role) {
		for _, undo := range c.undoneBy[r.record.ID] {
			at, found := slices.BinarySearchFunc(due, undo.record.ID, compareID)
			if !found {
				due = slices.Insert(due, at, undo)
			}
		}
	}
	var latest Step
	for steps := t.steps; len(steps) > 0 || len(due) > 0; {
		if len(due) > 0 && (len(steps) == 0 || due[0].record.ID < steps[0].Change.ID) {
			r := due[0]
			due = due[1:]
			if r.parts == nil || r.parts[latest.part()] {
				p.take(r, nil, latest.After)
				meet(r)
			}
			continue
		}
		step := steps[0]
		steps = steps[1:]
		latest = step
		if r := c.roles[step.Change.ID]; r != nil {
			if len(due) > 0 && due[0] == r {
				due = due[1:]
			}
			p.take(r, &step, step.After)
			meet(r)
		}
	}
	return p.steps
}

func compareID(r *role, id history.ID) int { return cmp.Compare(r.record.ID, id) }

// Part names the thread in the record of an undo.
func (t *Thread) Part() history.Part { return t.steps[len(t.steps)-1].part() }

func (s Step) part() history.Part {
	return history.Part{Change: s.Change.ID, From: history.Path(s.Before.Path), To: history.Path(s.After.Path)}
}

// pile holds the standing steps of one thread.
type pile struct {
	steps []Step
	// off are the steps that undos have taken off, in the order in which they would come back.
	off []Step
}

// take takes a counted change. own is its step in this thread, or nil if it has none, and now is the entry as the
// records have it after that.
func (p *pile) take(r *role, own *Step, now Side) {
	_, onTop := p.undoneBy(r)
	switch {
	case r.onlyLines():
		if own != nil {
			own.Cut = r.mixed
			p.steps = append(p.steps, *own)
		}
	case r.mixed:
		if own != nil || onTop {
			p.cancel(r)
		}
	case r.inward && (own != nil || !r.strays) && p.cancelsExactly(r, own, now):
		p.cancel(r)
	case own != nil:
		p.steps = append(p.steps, *own)
	}
}

// cancelsExactly reports whether taking off and putting back the steps that an undo reverts has just the effect of
// its own step. Only the edits of others may make a difference. An undo with no step of its own found nothing to
// do here: somebody had done it by hand, or its changes came to nothing.
func (p *pile) cancelsExactly(r *role, own *Step, now Side) bool {
	first, onTop := p.undoneBy(r)
	back := p.redoneBy(r)
	switch {
	case !onTop:
		return false
	case len(back) == 0:
		return first < len(p.steps) && (own == nil || p.steps[first].Before.samePlace(now))
	case !agree(back[len(back)-1].After, now):
		return false
	// The steps that come back must go on from where the pile is then.
	case first < len(p.steps):
		return agree(p.steps[first].Before, back[0].Before)
	case own != nil:
		return agree(own.Before, back[0].Before)
	}
	return agree(now, back[0].Before)
}

// agree reports whether two sides are the same, as far as both are known. That of a blind step has only its place.
func agree(a, b Side) bool {
	isBlind := func(s Side) bool { return s.Hash == "" && s.Target == "" && s.Meta.Mode == 0 }
	return a.samePlace(b) && (isBlind(a) || isBlind(b) || a.SameContent(b) && a.SameMode(b))
}

// cancel takes off the steps that an undo reverts, and puts back those that it redoes.
func (p *pile) cancel(r *role) {
	back := p.redoneBy(r)
	p.off = slices.DeleteFunc(p.off, r.redoes)
	p.takeOff(r)
	p.steps = append(p.steps, turned(back, r)...)
}

// turned returns copies of some steps that know that a change has taken them off, or put them back.
func turned(steps []Step, r *role) []Step {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].turnedBy = append(slices.Clip(steps[i].turnedBy), r.record.ID)
	}
	return steps
}

// undoneBy returns the index of the first step that an undo reverts, or the number of steps, and whether it
// reverts all after that one too.
func (p *pile) undoneBy(r *role) (first int, onTop bool) {
	first = slices.IndexFunc(p.steps, r.undoes)
	if first < 0 {
		return len(p.steps), true
	}
	return first, !slices.ContainsFunc(p.steps[first:], func(s Step) bool { return !r.undoes(s) })
}

// redoneBy returns the steps that come back when the undos that r names are taken back.
func (p *pile) redoneBy(r *role) (back []Step) {
	for _, s := range p.off {
		if r.redoes(s) {
			back = append(back, s)
		}
	}
	return back
}

// takeOff removes the steps that an undo reverts. If later ones rest on them, their reverse goes on top instead.
func (p *pile) takeOff(r *role) {
	first, onTop := p.undoneBy(r)
	if first == len(p.steps) {
		return
	}
	if onTop {
		p.off = append(turned(p.steps[first:], r), p.off...)
		p.steps = p.steps[:first]
		return
	}
	for _, s := range slices.Backward(slices.Clone(p.steps[first:])) {
		if r.undoes(s) && !s.Cut {
			p.steps = append(p.steps, Step{
				Change: &history.Change{Record: *r.record}, Before: s.After, After: s.Before,
				Blind: s.Blind, Carried: s.Carried, ForMove: s.ForMove, MaySecret: s.MaySecret,
			})
		}
	}
	p.steps = slices.DeleteFunc(p.steps, func(s Step) bool { return s.Cut && r.undoes(s) })
}
