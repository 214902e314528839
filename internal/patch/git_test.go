package patch

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/text"
)

var (
	seed    = flag.Uint64("seed", 1, "seed of the generated history")
	commits = flag.Int("commits", 300, "length of the generated history")
)

// historian makes random changes to a tree, of all the kinds that a diff can express.
type historian struct{ *rand.Rand }

func (h historian) pick(from ...string) string { return from[h.IntN(len(from))] }

func (h historian) path() string {
	return h.pick("", "a/", "b/", "src/", "my dir/", "a/b/") + h.pick("f", "g.py", "x y.txt", "é.md", "q\"t", "tab\there", "back\\slash", "a b/c", "end ", "-dash", "f.orig")
}

func (h historian) lines(n int, ending string) (lines []string) {
	for range n {
		line := h.pick("", "}", "x", "-- a/f", "++ b/f", "@@ -1 +1 @@", "\\ No newline at end of file", "diff --git a/f b/f", "- ", "```",
			"*** Begin Patch", "*** End Patch", "<<<<<<< SEARCH", "  a\rb", "\tcaf\xe9", bom)
		if h.IntN(2) == 0 {
			line = fmt.Sprint("line number ", h.IntN(1e6))
		}
		if ending == "" {
			lines = append(lines, line+h.pick(text.LF, text.CRLF))
		} else {
			lines = append(lines, line+ending)
		}
	}
	return lines
}

func (h historian) content() string {
	return h.pick("", "", "", bom) + strings.Join(h.lines(h.IntN(3)*h.IntN(25), h.pick(text.LF, text.LF, text.CRLF, "")), "") + h.pick("", "", "last")
}

func toggled(s string, cut func(s, part string) (string, bool), part, with string) string {
	if without, found := cut(s, part); found {
		return without
	}
	return with
}

func (h historian) edited(file string) string {
	content, executable := strings.CutPrefix(file, executableMark)
	switch h.IntN(10) {
	case 0:
		executable = !executable
	case 1:
		content = toggled(content, strings.CutPrefix, bom, bom+content)
	case 2:
		content = toggled(content, strings.CutSuffix, text.LF, content+text.LF)
	case 3:
		content = text.WithEnding(content, h.pick(text.LF, text.CRLF))
	case 4:
		content = h.pick("", h.content())
	default:
		for range 1 + h.IntN(3) {
			lines := text.SplitLines(content)
			at := h.IntN(len(lines) + 1)
			content = strings.Join(slices.Replace(lines, at, min(len(lines), at+h.IntN(3)), h.lines(h.IntN(3), h.pick(text.LF, text.CRLF))...), "")
		}
	}
	if executable {
		return executableMark + content
	}
	return content
}

func (h historian) next(before tree) tree {
	after := maps.Clone(before)
	for range 1 + h.IntN(4) {
		paths := slices.Sorted(maps.Keys(after))
		if len(paths) < 4 {
			after[h.path()] = h.content()
			continue
		}
		a, b, fresh := h.pick(paths...), h.pick(paths...), h.path()
		if _, taken := after[fresh]; taken {
			fresh = a
		}
		switch content := after[a]; h.IntN(9) {
		case 0:
			after[fresh] = h.pick(h.content(), content, h.edited(content))
		case 1:
			delete(after, a)
		case 2:
			delete(after, a)
			after[fresh] = h.pick(content, h.edited(content))
		case 3:
			after[a], after[b] = after[b], content
		default:
			after[a] = h.edited(content)
		}
	}
	return after
}

func git(t *testing.T, dir, input string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", args...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_DIR="+dir)
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, &complaints)
	}
	return string(out)
}

// commitAll returns a repository with one commit for each tree.
func commitAll(t *testing.T, trees []tree) (dir string) {
	t.Helper()
	var script strings.Builder
	for _, files := range trees {
		const message = "A change\n\n- with a list\n+ in its message\n"
		fmt.Fprintf(&script, "commit refs/heads/main\ncommitter A <a@example.com> 0 +0000\ndata %d\n%s\ndeleteall\n", len(message), message)
		for path, file := range files {
			content, executable := strings.CutPrefix(file, executableMark)
			fmt.Fprintf(&script, "M %s inline %s\ndata %d\n%s\n", map[bool]string{false: "644", true: "755"}[executable], text.QuoteName(path), len(content), content)
		}
	}
	dir = t.TempDir()
	git(t, dir, "", "init", "--quiet", "--bare")
	git(t, dir, script.String(), "fast-import", "--quiet")
	return dir
}

// TestGitDiffs applies what git writes for each commit of a random history, and expects that commit's tree.
func TestGitDiffs(t *testing.T) {
	h := historian{rand.New(rand.NewPCG(*seed, 0))}
	trees := []tree{{}}
	for len(trees) <= *commits {
		if next := h.next(trees[len(trees)-1]); !maps.Equal(next, trees[len(trees)-1]) {
			trees = append(trees, next)
		}
	}
	dir := commitAll(t, trees[1:])
	for _, options := range []string{"-M", "-M -U0", "-M -U1 --no-prefix", "--no-renames -U9", "-C --find-copies-harder"} {
		t.Run(options, func(t *testing.T) {
			log := git(t, dir, "", append([]string{"log", "--reverse", "--patch", "--format=%x00", "main"}, strings.Fields(options)...)...)
			patches := strings.Split(log, "\x00")[1:]
			if len(patches) != *commits {
				t.Fatalf("git wrote %d patches", len(patches))
			}
			for i, patch := range patches {
				if got, err := applyTo(t, trees[i], patch); err != nil || !maps.Equal(got, trees[i+1]) {
					maps.DeleteFunc(got, func(path, content string) bool { return trees[i+1][path] == content })
					t.Fatalf("commit %d: %v\nwrong: %q\n%s", i+1, err, got, patch)
				}
			}
		})
	}
	t.Run("format-patch", func(t *testing.T) {
		got, err := applyTo(t, tree{}, git(t, dir, "", "format-patch", "--stdout", "--root", "-M", "main"))
		if err != nil || !maps.Equal(got, trees[*commits]) {
			t.Fatalf("the series gave another tree: %v", err)
		}
	})
}

// TestGitRenamesInCircles covers what git writes with -B: renames onto names that other renames free.
func TestGitRenamesInCircles(t *testing.T) {
	big := func(word string) string { return strings.Repeat("many lines about "+word+" "+word+"\n", 100) }
	one, two, three := big("one"), big("two"), big("three")
	trees := []tree{{"a": one, "b": two, "c": three}, {"a": two, "b": one + "more\n", "c": three}, {"a": three, "b": two, "c": one}, {"b": three, "c": two, "d": one}}
	dir := commitAll(t, trees)
	for i := 1; i < len(trees); i++ {
		patch := git(t, dir, "", "show", "-B", "-M", fmt.Sprint("main~", len(trees)-1-i))
		if got, err := applyTo(t, trees[i-1], patch); err != nil || !maps.Equal(got, trees[i]) || !strings.Contains(patch, "rename from") {
			t.Errorf("%v\n%s", err, patch)
		}
	}
}
