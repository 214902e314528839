//go:build interop && cgo

package symbols_test

import (
	"bytes"
	"encoding/json"
	"go/parser"
	"go/printer"
	"go/token"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/place"
	"github.com/filewright/filewright/internal/symbols"
	"github.com/filewright/filewright/internal/text"
)

// deletion is a real file without one of its functions or types.
type deletion struct {
	Path   string `json:"path"`
	Line   int    `json:"line"` // of the bare declaration
	After  string `json:"after"`
	before string
	symbol *symbols.Symbol
}

func edited(t *testing.T, path, source string, edit place.Edit) place.Result {
	t.Helper()
	result, failures := place.Apply(t.Context(), place.File{Options: match.Options{Name: path}, Text: source}, []place.Edit{edit})
	if len(failures) > 0 {
		t.Fatalf("%s: %s: %v", path, edit.Symbol, failures[0].Err)
	}
	return result
}

// deletions deletes a symbol of each file by name, and checks that its text is all that went.
func deletions(t *testing.T, paths []string) []deletion {
	random := rand.New(rand.NewPCG(1, 2))
	var all []deletion
	for _, path := range paths {
		content, err := os.ReadFile(path)
		fixture.Must(t, err)
		source := strings.TrimPrefix(string(content), text.BOM)
		outline, err := symbols.Parse(t.Context(), path, source)
		fixture.Must(t, err)
		candidates := slices.DeleteFunc(slices.Collect(outline.All()), func(s *symbols.Symbol) bool {
			isCode := s.Kind == symbols.Function || s.Kind == symbols.Type
			return !isCode || s.SharesLine || outline.CheckEditable(s) != nil || strings.Contains(s.Signature, " = lambda")
		})
		if len(candidates) == 0 {
			continue
		}
		s := candidates[random.IntN(len(candidates))]
		line := text.CountEndings(source[:s.Bare.Start]).Total() + 1
		deleted := edited(t, path, source, place.Edit{Symbol: s.Name(), Edit: match.Edit{Line: line}})

		own := source[s.Whole.Start:s.Whole.End]
		cut := deleted.Edits[0]
		gone := source[cut.Start:cut.End]
		restored := deleted.Text[:cut.Start] + gone + deleted.Text[cut.Start:]
		if restored != source || strings.TrimSpace(gone) != own {
			t.Errorf("%s: deleting %s took:\n%s", path, s.Name(), gone)
		}
		all = append(all, deletion{path, line, deleted.Text, source, s})

		// Its lines as a read shows them, sent back in its place, change nothing.
		lines := strings.Join(text.SplitLines(text.ToLF(source))[s.FirstLine-1:s.LastLine], "")
		if same := edited(t, path, source, place.Edit{Symbol: s.Name(), Edit: match.Edit{Line: line, New: lines}}); same.Text != source {
			t.Errorf("%s: %s in its own place changes:\n%s", path, s.Name(), text.Hunks(source, same.Edits, 0)[0].Text)
		}
	}
	if len(all) < len(paths)/2 {
		t.Fatalf("only %d of %d files have a symbol to delete", len(all), len(paths))
	}
	return all
}

func TestDeleteAndPutBack(t *testing.T) {
	for _, language := range lang.Names() {
		if symbols.HasGrammar(language) {
			t.Run(string(language), func(t *testing.T) { deletions(t, fixture.Sources(t, language)) })
		}
	}
}

func TestPythonAgreesThatNothingElseWent(t *testing.T) {
	var cases bytes.Buffer
	for _, d := range deletions(t, fixture.Sources(t, lang.Python)) {
		fixture.Must(t, json.NewEncoder(&cases).Encode(d))
	}
	python := exec.CommandContext(t.Context(), "python3", "testdata/oracles/without.py")
	python.Stdin = &cases
	if output, err := python.CombinedOutput(); err != nil || len(output) > 0 {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestGoAgreesThatNothingElseWent(t *testing.T) {
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	fixture.Must(t, err)
	paths, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), "src", "encoding", "*", "*.go"))
	if len(paths) < 100 {
		t.Fatalf("%d files", len(paths))
	}
	for _, d := range deletions(t, paths) {
		if d.symbol.Depth > 0 {
			continue // a piece of a declaration
		}
		want, removed := goDeclarations(t, d.before, d.Line)
		if got, _ := goDeclarations(t, d.After, 0); removed != 1 || !slices.Equal(got, want) {
			t.Errorf("%s: deleting %s changed other declarations", d.Path, d.symbol.Name())
		}
	}
}

// goDeclarations prints each declaration with its comments, but for those that start at a line, which it counts.
func goDeclarations(t *testing.T, source string, except int) (printed []string, left int) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", source, parser.ParseComments|parser.SkipObjectResolution)
	fixture.Must(t, err)
	for _, declaration := range file.Decls {
		if files.PositionFor(declaration.Pos(), false).Line == except {
			left++
			continue
		}
		var out strings.Builder
		fixture.Must(t, printer.Fprint(&out, files, &printer.CommentedNode{Node: declaration, Comments: file.Comments}))
		printed = append(printed, out.String())
	}
	return printed, left
}
