package main

import (
	"fmt"
	"strings"

	"github.com/filewright/filewright/internal/fixture"
)

// changes shows how the cost of a change grows with its size and with the length of the history.
func (b *bench) changes() error {
	header("Large", "Small")
	if err := b.manyFiles(); err != nil {
		return err
	}
	return b.longHistory()
}

// manyFiles patches every file of a tree with ten files to a folder.
func (b *bench) manyFiles() error {
	var jobs []job
	for _, count := range []int{1000, 100} {
		files := map[string]string{}
		for i := range count {
			files[fmt.Sprintf("dir%d/file%d.txt", i/10, i)] = fmt.Sprintln(i) + plainText(100)
		}
		s, err := b.serve(files)
		if err != nil {
			return err
		}
		defer s.Kill()
		jobs = append(jobs, func(round int) error {
			var patch strings.Builder
			for name := range files {
				fmt.Fprintf(&patch, "*** Update File: %s\n-Line 50 of a plain text file has %s in it.\n+Line 50 of a plain text file has %s in it.\n", name, marker(round), marker(round+1))
			}
			return s.call("apply_patch", fixture.Object{"patch": "*** Begin Patch\n" + patch.String() + "*** End Patch\n"})
		})
	}
	return b.compare("Patch 1,000 files, against 100", 11, 12, jobs[0], jobs[1])
}

func (b *bench) longHistory() error {
	const recorded = 10_000
	files := map[string]string{"small.txt": plainText(500), "earlier.txt": plainText(50)}
	old, err := b.serve(files)
	if err != nil {
		return err
	}
	defer old.Kill()
	for round := range recorded {
		if err := old.editing("earlier.txt")(round); err != nil {
			return err
		}
	}
	fresh, err := b.serve(files)
	if err != nil {
		return err
	}
	defer fresh.Kill()
	return b.compare("Edit after 10,000 changes, against the first ones", 200, 1.2, old.editing("small.txt"), fresh.editing("small.txt"))
}
