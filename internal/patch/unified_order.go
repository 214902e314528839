package patch

import "path"

// inWorkingOrder sorts the sections of each git diff so that they can be applied one after another.
//
// Git's sections all start from the tree as it was before the diff, and are sorted by name. So "rename a
// to b" may come before "rename b to c", which has to be done first.
func inWorkingOrder(sections []Section) (ordered []Section) {
	for len(sections) > 0 {
		commit, size := sections[0].commit, 1
		for size < len(sections) && sections[size].commit == commit {
			size++
		}
		if commit == 0 {
			ordered = append(ordered, sections[:size]...)
		} else {
			ordered = append(ordered, orderCommit(sections[:size])...)
		}
		sections = sections[size:]
	}
	return ordered
}

// commitSorter sorts the sections of one git diff, depth first. A section is known by its index.
type commitSorter struct {
	sections []Section
	states   []sortState
	// freedBy has, for a path, the move or deletion that takes its file away.
	freedBy map[string]int
	// copiesOf has, for a path, the copies that need its file as it was.
	copiesOf map[string][]int
	ordered  []Section
}

type sortState int

const (
	unvisited sortState = iota
	waitingForOthers
	emitted
)

func orderCommit(sections []Section) []Section {
	c := commitSorter{sections: sections, states: make([]sortState, len(sections)), freedBy: map[string]int{}, copiesOf: map[string][]int{}}
	for i, s := range sections {
		_, alreadyFreed := c.freedBy[s.Path]
		takesFileAway := s.Op == Delete || s.NewPath != ""
		if s.Op == Copy {
			c.copiesOf[s.Path] = append(c.copiesOf[s.Path], i)
		} else if takesFileAway && !alreadyFreed {
			c.freedBy[s.Path] = i
		}
	}
	for i := range sections {
		c.emit(i)
	}
	return c.ordered
}

// emit puts out a section, after those that must come before it.
func (c *commitSorter) emit(i int) {
	switch c.states[i] {
	case unvisited:
		c.states[i] = waitingForOthers
		c.emitCopiesOfSource(i)
		c.emitWhatFreesTarget(i)
		c.states[i] = emitted
		c.ordered = append(c.ordered, c.sections[i])
	case waitingForOthers:
		c.stepAside(i)
	}
}

func (c *commitSorter) emitCopiesOfSource(i int) {
	s := c.sections[i]
	if s.Op == Copy || s.Op == Add {
		return
	}
	copies := c.copiesOf[s.Path]
	delete(c.copiesOf, s.Path)
	for _, other := range copies {
		c.emit(other)
	}
}

func (c *commitSorter) emitWhatFreesTarget(i int) {
	adds, target := c.sections[i].Op == Add, c.sections[i].NewPath
	if adds {
		target = c.sections[i].Path
	}
	if other, freed := c.freedBy[target]; freed && other != i {
		// A file that is added and then deleted comes from two diffs in a row, which are in order.
		deletedLater := adds && c.sections[other].Op == Delete
		if !deletedLater {
			c.emit(other)
		}
	}
	// A file "a" may stand where the new "a/b" needs a folder. No real path is longer than this.
	const longestPath = 4096
	for folder := path.Dir(target); folder != "." && folder != "/" && len(folder) < longestPath; folder = path.Dir(folder) {
		if other, freed := c.freedBy[folder]; freed && other != i {
			c.emit(other)
		}
	}
}

// stepAside breaks a circle of renames, such as a to b and b to a. The file of a section that is
// waiting moves to a spare name now, and from there to its destination when its turn comes.
func (c *commitSorter) stepAside(i int) {
	s := c.sections[i]
	if s.NewPath == "" {
		return
	}
	spare := path.Join(path.Dir(s.Path), ".filewright-aside-"+path.Base(s.Path))
	c.sections[i], c.states[i] = Section{Op: Update, Path: spare, NewPath: s.NewPath}, emitted
	// The first move takes the hunks, so that a failure names the file as the patch does.
	s.NewPath = spare
	c.ordered = append(c.ordered, s)
}
