//go:build interop

package search

import (
	"errors"
	"fmt"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// ripgrep returns the sorted rows that rg prints in a tree. It makes that a repository, since only
// when ripgrep requires git does it stop a parent's rules at a nested one.
func (tr *tree) ripgrep(args ...string) []string {
	tr.t.Helper()
	tr.write(".git/", "")
	always := []string{"--no-config", "--hidden", "--no-ignore-global", "--no-context-separator", "-n", "-H"}
	command := exec.Command("rg", slices.Concat(always, args, []string{"-g", "!.git"})...)
	command.Dir = tr.dir
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
		must(tr.t, err)
	}
	var lines []string
	for line := range strings.Lines(string(output)) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(line, "./"), "\n"), "\r"))
	}
	return sorted(lines)
}

func sorted(lines []string) []string { return slices.Sorted(slices.Values(lines)) }

func ripgrepFlags(q GrepQuery) []string {
	args := []string{"-e", q.Pattern.Text, "-C", strconv.Itoa(q.Context)}
	for flag, set := range map[string]bool{
		"-F": q.Pattern.Literal, "-i": q.Pattern.IgnoreCase, "-w": q.Pattern.Word, "-U": q.Pattern.Multiline, "--no-ignore": q.IncludeIgnored,
	} {
		if set {
			args = append(args, flag)
		}
	}
	for _, glob := range q.Globs {
		args = append(args, "-g", glob)
	}
	return args
}

func TestSameFilesAsRipgrep(t *testing.T) {
	for seed := range 300 {
		g := newGenerator(seed)
		files := g.tree()
		files["src/f"] = ""
		tr := newTree(t, files)
		for _, start := range []string{".", "src"} {
			found, err := Find(t.Context(), FindQuery{Starts: tr.starts(start), Pattern: "*", MaxResults: maxPage})
			must(t, err)
			var got []string
			for _, path := range found.Paths {
				got = append(got, path.Rel)
			}
			equal(t, fmt.Sprint("seed ", seed, " in ", start), got, tr.ripgrep("--files", start))
		}
	}
}

func TestSameLinesAsRipgrep(t *testing.T) {
	for seed := range 40 {
		g := newGenerator(seed)
		tr := newTree(t, g.tree())
		for range 25 {
			q := GrepQuery{Pattern: g.pattern(), Context: g.IntN(3), IncludeIgnored: g.IntN(2) == 0, MaxResults: maxPage}
			if g.IntN(3) == 0 {
				q.Globs = []string{"!" + g.glob()}
			}
			// An including glob makes ripgrep search ignored files too, and never stands for a folder's contents.
			if glob := g.glob(); q.IncludeIgnored && g.IntN(3) == 0 && strings.Contains(path.Base(glob), "*") {
				q.Globs = append(q.Globs, glob)
			}
			// Its ? is one byte, where ours is one character.
			for i, glob := range q.Globs {
				q.Globs[i] = strings.ReplaceAll(glob, "?", "[a-z]")
			}
			equal(t, fmt.Sprintf("seed %d, %+v", seed, q), sorted(rows(tr.grep(q))), tr.ripgrep(append(ripgrepFlags(q), ".")...))
		}
	}
}

func TestSameLinesAsRipgrepWithCRLF(t *testing.T) {
	g := newGenerator(1)
	tr := newTree(t, map[string]string{"f": strings.ReplaceAll(g.text(300), "\n", "\r\n")})
	for range 200 {
		q := GrepQuery{Pattern: g.pattern(), MaxResults: maxPage}
		equal(t, fmt.Sprintf("%+v", q.Pattern), sorted(rows(tr.grep(q))), tr.ripgrep(append(ripgrepFlags(q), "--crlf", ".")...))
	}
}
