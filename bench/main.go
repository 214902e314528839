// Bench measures the built filewright binary beside its peers, in one run, and prints a Markdown table
// for each group of measurements. It needs Linux; docs/benchmarks.md says what else.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	only := flag.String("only", "server,outlines,checks,misses,changes,search,recording,tokens", "the groups to run; also review, in a build with -tags interop")
	tree := flag.String("tree", "", "the unpacked Linux source, for the groups search and recording")
	released := flag.String("released", "", "a binary of the first release, for the group tokens; by default this build with --profile full")
	flag.Parse()
	missed, err := run(strings.Split(*only, ","), *tree, *released)
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	if missed > 0 {
		fmt.Printf("Targets missed: %d\n", missed)
		os.Exit(1)
	}
}

// bench is one run.
type bench struct {
	scratch, binary, tree string
	missed                int
}

func run(only []string, tree, released string) (missed int, err error) {
	b := &bench{tree: tree}
	b.scratch, err = os.MkdirTemp("", "filewright-bench")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(b.scratch)
	b.binary = filepath.Join(b.scratch, "filewright")
	build := exec.Command("go", "build", "-o", b.binary, "./cmd/filewright")
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return 0, errors.New("cannot build filewright; run this from the top of the repository")
	}
	groups := []struct {
		name string
		run  func() error
	}{
		{"server", b.server}, {"outlines", b.outlines}, {"checks", b.checks}, {"misses", b.misses}, {"changes", b.changes}, {"search", b.search},
		{"recording", b.recording}, {"review", b.review}, {"tokens", func() error { return b.tokens(released) }},
	}
	for _, group := range groups {
		if slices.Contains(only, group.name) {
			if err := group.run(); err != nil {
				return 0, fmt.Errorf("%s: %w", group.name, err)
			}
			fmt.Println()
		}
	}
	return b.missed, nil
}
