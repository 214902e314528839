package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/filewright/filewright/internal/fixture"
)

// missing returns the job of sending an edit that has no place, and getting its diagnosis.
func (s *served) missing(name, oldText string) job {
	return func(int) error {
		reply, err := s.Call("edit_file", fixture.Object{"path": name, "edits": []fixture.Object{{"oldText": oldText, "newText": "rewritten\n"}}})
		if err == nil && !strings.HasPrefix(reply.Text, "no_match: ") {
			return fmt.Errorf("the miss in %s gives %.200s", name, reply.Text)
		}
		return err
	}
}

// nearMiss returns lines from the middle of a text, with one word in their middle changed.
func nearMiss(content string, lines int) string {
	all := strings.SplitAfter(content, "\n")
	taken := all[len(all)/3 : len(all)/3+lines]
	taken[lines/2] = strings.Replace(taken[lines/2], "plain", "plane", 1)
	return strings.Join(taken, "")
}

// misses compares a refused edit, with its diagnosis, to an exact edit and to a file of ten times the size.
func (b *bench) misses() error {
	const sameLine = "The same line of a plain text file.\n"
	identical := func(lines int) string {
		return strings.Repeat(sameLine, lines/2) + marker(0) + "\n" + strings.Repeat(sameLine, lines/2)
	}
	header("A miss", "Against")
	for _, c := range []struct {
		name     string
		generate func(lines int) string
		oldLines int
	}{
		{"Distinct lines", plainText, 8},
		{"Distinct lines, `oldText` of 5,000", plainText, 5000},
		{"Identical lines", identical, 8},
		{"Identical lines, `oldText` of 5,000", identical, 5000},
	} {
		small, large := c.generate(100_000), c.generate(1_000_000)
		s, err := b.serve(map[string]string{"small.txt": small, "large.txt": large})
		if err != nil {
			return err
		}
		miss := s.missing("small.txt", nearMiss(small, c.oldLines))
		err = errors.Join(
			b.compare(c.name+": against an exact edit, at 100,000 lines", 15, 10, miss, s.editing("small.txt")),
			b.compare(c.name+": 1,000,000 lines against 100,000", 9, noTarget, s.missing("large.txt", nearMiss(large, c.oldLines)), miss),
		)
		s.Kill()
		if err != nil {
			return err
		}
	}
	return nil
}
