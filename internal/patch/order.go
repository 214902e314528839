package patch

import "path"

// inWorkingOrder sorts the sections of each git diff so that they can be applied one after another.
// Git's own all refer to the tree before the patch: a file may be renamed to a name that a later section frees.
func inWorkingOrder(files []File) []File {
	var out []File
	for len(files) > 0 {
		n := 1
		for n < len(files) && files[n].commit == files[0].commit {
			n++
		}
		if files[0].commit == 0 {
			out = append(out, files[:n]...)
		} else {
			out = append(out, orderCommit(files[:n])...)
		}
		files = files[n:]
	}
	return out
}

type progress int

const (
	waiting progress = iota
	started
	finished
)

type sorter struct {
	files    []File
	state    []progress
	freedBy  map[string]int   // the move or deletion that takes a file away
	copiesOf map[string][]int // the copies that need a file as it was
	out      []File
}

func orderCommit(files []File) []File {
	s := sorter{files: files, state: make([]progress, len(files)), freedBy: map[string]int{}, copiesOf: map[string][]int{}}
	for i, f := range files {
		if _, freed := s.freedBy[f.Path]; f.Op == Copy {
			s.copiesOf[f.Path] = append(s.copiesOf[f.Path], i)
		} else if !freed && (f.Op == Delete || f.NewPath != "") {
			s.freedBy[f.Path] = i
		}
	}
	for i := range files {
		s.emit(i)
	}
	return s.out
}

// emit puts out a section after those that must come before it.
func (s *sorter) emit(i int) {
	f := &s.files[i]
	switch s.state[i] {
	case finished:
		return
	case started:
		// The names go round in a circle. This file steps aside, and goes on to its place later.
		if f.NewPath != "" {
			aside := path.Join(path.Dir(f.Path), ".filewright-aside-"+path.Base(f.Path))
			first := *f // it takes the hunks, so that a failure names the file as the patch does
			first.NewPath = aside
			s.out = append(s.out, first)
			*f, s.state[i] = File{Op: Update, Path: aside, NewPath: f.NewPath}, finished
		}
		return
	}
	s.state[i] = started
	if f.Op != Copy && f.Op != Add {
		copies := s.copiesOf[f.Path]
		delete(s.copiesOf, f.Path)
		for _, j := range copies {
			s.emit(j)
		}
	}
	target := f.NewPath
	if f.Op == Add {
		target = f.Path
	}
	// A file that is added and then deleted comes from two diffs in a row, and is in order.
	if j, freed := s.freedBy[target]; freed && j != i && (f.Op != Add || s.files[j].Op != Delete) {
		s.emit(j)
	}
	// A file may stand where the new one needs a folder.
	for folder := path.Dir(target); len(folder) > 1 && len(folder) < maxPath; folder = path.Dir(folder) {
		if j, freed := s.freedBy[folder]; freed && j != i {
			s.emit(j)
		}
	}
	s.state[i], s.out = finished, append(s.out, *f)
}

// maxPath is a length in bytes that no real path reaches.
const maxPath = 4096
