//go:build interop && cgo

package symbols

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/text"
)

// listed is a function or a type that an independent tool found.
type listed struct {
	Path, Name, Kind string
	Line             int
}

type oracle func(t *testing.T, paths []string) []listed

func listedBy(program string, args ...string) oracle {
	return func(t *testing.T, paths []string) []listed {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Stdin, command.Stderr = strings.NewReader(strings.Join(paths, "\n")+"\n"), os.Stderr
		output, err := command.Output()
		if err != nil {
			t.Fatalf("%s: %v", program, err)
		}
		var all []listed
		for line := range bytes.Lines(output) {
			var row listed
			if err := json.Unmarshal(line, &row); err != nil {
				t.Fatal(err)
			}
			all = append(all, row)
		}
		return all
	}
}

func ctags(kinds ...string) oracle {
	return func(t *testing.T, paths []string) []listed {
		all := listedBy("ctags", "--quiet", "--options=NONE", "--output-format=json", "--fields=NFnK", "--extras=-{anonymous}", "--sort=no", "-L", "-", "-f", "-")(t, paths)
		return slices.DeleteFunc(all, func(l listed) bool { return !slices.Contains(kinds, l.Kind) })
	}
}

// kotlinTags leaves out what ctags lists as a method although it has no name or no `fun`:
// lambdas, their parameters, and the variables of loops.
func kotlinTags(t *testing.T, paths []string) []listed {
	all := ctags("class", "interface", "object", "typealias", "method")(t, paths)
	return slices.DeleteFunc(all, func(l listed) bool {
		line := text.SplitLines(readSource(t, l.Path))[l.Line-1]
		return strings.HasPrefix(l.Name, "<") || l.Kind == "method" && !strings.Contains(line, "fun ")
	})
}

func readSource(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func (o *Outline) has(l listed) bool {
	want := strings.ReplaceAll(strings.Trim(l.Name, "`"), " ", "")
	for s := range o.All() {
		own, _, _ := strings.Cut(s.name.own, "(") // ctags calls TEST(Kiln, Heats) "TEST"
		named := slices.Contains([]string{strings.ReplaceAll(s.name.own, " ", ""), own, s.alias}, want)
		if named && s.distanceTo(l.Line) == 0 {
			return true
		}
	}
	return false
}

func TestOutlinesOfRealFiles(t *testing.T) {
	tsc, err := exec.LookPath("tsc")
	if err != nil {
		t.Fatal(err)
	}
	typescript := filepath.Join(filepath.Dir(tsc), "..", "typescript")
	scripts := listedBy("node", "testdata/oracles/declarations.cjs", typescript)
	for _, c := range []struct {
		language lang.Name
		oracle   oracle
		least    float64
	}{
		{lang.Python, listedBy("python3", "testdata/oracles/declarations.py"), 99},
		{lang.JavaScript, scripts, 99},
		{lang.TypeScript, scripts, 99},
		{lang.TSX, scripts, 99},
		{lang.Rust, ctags("function", "method", "struct", "enum", "interface", "typedef"), 99},
		{lang.Java, ctags("class", "interface", "enum", "annotation", "method"), 99},
		{lang.CSharp, ctags("class", "struct", "interface", "enum", "method"), 99},
		{lang.Kotlin, kotlinTags, 99},
		{lang.Ruby, ctags("class", "module", "method", "singletonMethod"), 99},
		{lang.PHP, ctags("class", "interface", "trait", "function"), 99},
		// Macros hide some declarations from any parser that does not expand them.
		{lang.C, ctags("function", "struct", "union", "enum", "typedef"), 90},
		{lang.CPP, ctags("function", "class", "struct", "union", "enum", "typedef"), 90},
	} {
		t.Run(string(c.language), func(t *testing.T) {
			paths := fixture.Sources(t, c.language)
			outlines := map[string]*Outline{}
			broken, count, inDoubt := 0, 0, 0
			for _, path := range paths {
				source := readSource(t, path)
				outline := mustParse(t, path, source)
				checkShape(t, source, outline)
				outlines[path] = outline
				broken += min(len(outline.Errors), 1)
				count += len(slices.Collect(outline.All()))
				inDoubt += len(outline.filter(func(s *Symbol) bool { return s.InDoubt }))
			}
			all := c.oracle(t, paths)
			missed := slices.DeleteFunc(slices.Clone(all), func(l listed) bool { return outlines[l.Path].has(l) })
			share := 100 - 100*float64(len(missed))/float64(len(all))
			t.Logf("%.2f%% of %d in %d files; %d files with errors, %d of %d symbols in doubt", share, len(all), len(paths), broken, inDoubt, count)
			for _, l := range missed[:min(len(missed), 12)] {
				t.Logf("missed %s:%d: %s", l.Path, l.Line, l.Name)
			}
			if len(all) < len(paths) || share < c.least {
				t.Errorf("want at least %v%%", c.least)
			}
		})
	}
}

// bracesIn returns the offsets of the braces in a source's code.
func bracesIn(source string, language lang.Name) (offsets []int) {
	for offset, bracket := range lang.NewLexer(source, lang.Named(language)).Brackets(0, len(source)) {
		if bracket == '{' || bracket == '}' {
			offsets = append(offsets, offset)
		}
	}
	return offsets
}

// After a brace is lost, a symbol that is not in doubt should be one of the sound file, with the same bounds.
// Layout is evidence and no proof, so one in 500 may be wrong.
func TestBoundsAfterALostBrace(t *testing.T) {
	for _, language := range []lang.Name{lang.JavaScript, lang.TypeScript, lang.TSX, lang.Rust, lang.Java, lang.CSharp, lang.Kotlin, lang.PHP, lang.C, lang.CPP} {
		random := rand.New(rand.NewPCG(1, 2))
		trusted, wrong := 0, 0
		for _, path := range fixture.Sources(t, language) {
			source := readSource(t, path)
			braces := bracesIn(source, language)
			if len(braces) == 0 {
				continue
			}
			lost := braces[random.IntN(len(braces))]
			sound := map[Span]bool{}
			for s := range mustParse(t, path, source).All() {
				sound[s.Whole] = true
			}
			damaged := mustParse(t, path, source[:lost]+" "+source[lost+1:])
			for s := range damaged.All() {
				// A local variable can come to look like a global one. Its bounds are right all the same.
				if damaged.CheckEditable(s) != nil || s.Kind == Value {
					continue
				}
				trusted++
				if !sound[s.Whole] {
					wrong++
					t.Logf("%s without the brace in line %d: %s at %d-%d", path, text.CountEndings(source[:lost]).Total()+1, s.Name(), s.FirstLine, s.LastLine)
				}
			}
		}
		t.Logf("%s: %d of %d wrong", language, wrong, trusted)
		if trusted < 100 || wrong > trusted/500 {
			t.Fail()
		}
	}
}
