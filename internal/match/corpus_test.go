package match

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/match/substring"
)

// source is a file to make edits in.
type source struct {
	name  string
	lines []string
	style style
}

// style is how a language writes what the generated edits need.
type style struct {
	extension, unit, comment string
	statement                string // with a verb for a name and one for a number
	open, close              string // a block; open has a verb for a name
}

var styles = []style{
	{"go", "\t", "//", "%s := fetch(ctx, %d)", "if %s != nil {", "}"},
	{"py", "    ", "#", "%s = fetch(self, %d)", "if %s:", ""},
	{"js", "  ", "//", "const %s = fetch(ctx, %d);", "if (%s) {", "}"},
	{"rs", "    ", "//", "let %s = fetch(&ctx, %d);", "if %s.is_some() {", "}"},
	{"rb", "  ", "#", "%s = fetch(ctx, %d)", "loop(%s) do", "end"},
	{"sh", "\t", "#", "export %s --jobs %d", "if test -n $%s; then", "fi"},
	{"yaml", "  ", "#", "%s: [main, %d]", "%s:", ""},
}

func name(rng *rand.Rand) string {
	words := strings.Fields("river stone cloud ember maple otter delta quartz harbor lantern")
	return fmt.Sprintf("%s_%s%d", words[rng.IntN(len(words))], words[rng.IntN(len(words))], rng.IntN(1000))
}

func (s style) line(rng *rand.Rand) string { return fmt.Sprintf(s.statement, name(rng), rng.IntN(100)) }

// block puts body, which has the given margin, into a new block.
func (s style) block(rng *rand.Rand, margin string, body []string) []string {
	lines := append([]string{margin + fmt.Sprintf(s.open, name(rng))}, mapLines(body, func(l string) string { return s.unit + l })...)
	if s.close != "" {
		lines = append(lines, margin+s.close)
	}
	return lines
}

// mapLines changes the lines that are not empty.
func mapLines(lines []string, change func(string) string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		if line != "" {
			out[i] = change(line)
		}
	}
	return out
}

func (s style) body(rng *rand.Rand, depth int) []string {
	lines := []string{s.line(rng)}
	for range 2 + rng.IntN(4) {
		switch n := rng.IntN(10); {
		case n < 4 && depth > 0:
			lines = append(lines, s.block(rng, "", s.body(rng, depth-1))...)
		case n == 4:
			lines = append(lines, "", s.line(rng))
		case n == 5:
			lines = append(lines, s.comment+" see "+name(rng), s.line(rng))
		default:
			lines = append(lines, s.line(rng))
		}
	}
	return lines
}

// corpus returns files of Go's own source tree, and as many generated ones in other languages.
func corpus(t testing.TB, rng *rand.Rand, each int) []source {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(goRoot(t), "src", "[d-z]*", "*", "*.go"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no Go source under %q: %v", goRoot(t), err)
	}
	var sources []source
	for len(sources) < 2*each {
		path := paths[rng.IntN(len(paths))]
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		// Within raw strings and block comments, the right answer to a slip is a matter of opinion.
		if content := string(data); len(data) > 2000 && len(data) < 30_000 && !strings.ContainsAny(content, "`\r") && !strings.Contains(content, "/*") {
			s := styles[len(sources)/2%len(styles)]
			var lines []string
			for range 4 {
				lines = append(lines, s.block(rng, "", s.body(rng, 3))...)
			}
			sources = append(sources, source{filepath.Base(path), strings.Split(content, "\n"), styles[0]}, source{"made." + s.extension, append(lines, ""), s})
		}
	}
	return sources
}

func goRoot(t testing.TB) string {
	t.Helper()
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(root))
}

func occurrences(s, part string) []int { return substring.Find(s, part, len(s)) }

// escape returns s as it stands inside a double-quoted string.
func escape(s string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`).Replace(s)
}
