package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/filewright/filewright/internal/fixture"
)

// changes shows how the cost of a change grows with its size and with the length of the history,
// and what large changes cost beside the plain commands.
func (b *bench) changes() error {
	header("Large", "Small")
	if err := b.manyFiles(); err != nil {
		return err
	}
	if err := errors.Join(b.manyBlocks(), b.longHistory()); err != nil {
		return err
	}
	fmt.Println()
	header("Filewright", "Peer")
	return errors.Join(b.replaceInTree(), b.deleteTree(), b.mergingUndo())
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

// manyBlocks sends SEARCH/REPLACE blocks for one file that has twelve lines to a block. Linear is 4 times.
func (b *bench) manyBlocks() error {
	var jobs []job
	for _, count := range []int{3000, 750} {
		var source strings.Builder
		for i := range 3 * count {
			fmt.Fprintf(&source, "func f%d() int {\n\treturn %s + %d\n}\n\n", i, marker(0), i)
		}
		s, err := b.serve(map[string]string{"a.go": "package p\n" + source.String()})
		if err != nil {
			return err
		}
		defer s.Kill()
		jobs = append(jobs, func(round int) error {
			var patch strings.Builder
			for i := 0; i < 3*count; i += 3 {
				fmt.Fprintf(&patch, "<<<<<<< SEARCH\n\treturn %s + %d\n=======\n\treturn %s + %d\n>>>>>>> REPLACE\n", marker(round), i, marker(round+1), i)
			}
			return s.call("apply_patch", fixture.Object{"patch": "a.go\n" + patch.String()})
		})
	}
	return b.compare("3,000 SEARCH/REPLACE blocks, against 750", 5, 5, jobs[0], jobs[1])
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
