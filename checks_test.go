package filewright_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

const soundGo = "package p\n\nfunc f() int {\n\treturn 1\n}\n"

func TestSyntaxModes(t *testing.T) {
	for mode, want := range map[filewright.SyntaxMode]struct {
		code     filewright.Code
		problems bool
	}{"": {"", true}, filewright.SyntaxOff: {"", false}, filewright.SyntaxRefuse: {filewright.CodeSyntax, false}} {
		dir := fixture.Dir(t, fixture.Tree{"p.go": soundGo})
		change, err := open(t, dir, filewright.Options{Syntax: mode}).Edit(t.Context(), replacing("p.go", "return 1", "return (1"))
		if expectCode(t, err, want.code); err != nil {
			expectCode(t, err, want.code, "p.go:4:", "return (1")
			fixture.Expect(t, dir, fixture.Tree{"p.go": soundGo})
		} else if found := len(change.Problems) > 0 && change.Problems[0].Line == 4; found != want.problems {
			t.Errorf("%q: the problems are %v", mode, change.Problems)
		}
	}
}

func TestEveryWayOfWritingIsChecked(t *testing.T) {
	tree := fixture.Tree{"a.json": "[1]\n", "broken.json": "[1,\n2\n"}
	dir := fixture.Dir(t, tree)
	w := open(t, dir, filewright.Options{Syntax: filewright.SyntaxRefuse})
	_, err := w.Write(t.Context(), filewright.WriteRequest{Path: "new.toml", Content: "a = \n"})
	expectCode(t, err, filewright.CodeSyntax)
	_, err = w.Patch(t.Context(), filewright.PatchRequest{Patch: v4a("*** Update File: a.json", "*** Move to: b.json", "-[1]", "+[1")})
	expectCode(t, err, filewright.CodeSyntax, "b.json")
	_, err = w.Replace(t.Context(), filewright.ReplaceRequest{Query: filewright.Query{Pattern: "]"}})
	expectCode(t, err, filewright.CodeSyntax)
	fixture.Expect(t, dir, tree)
	_, err = w.Edit(t.Context(), replacing("broken.json", "2", "3"))
	fixture.Must(t, err)
}

func TestFormattingIsPartOfTheChange(t *testing.T) {
	stored := func(source string) fixture.Tree {
		return fixture.Tree{"p.go": "\ufeff" + strings.ReplaceAll(source, "\n", "\r\n")}
	}
	dir, twin := fixture.Dir(t, stored(soundGo)), fixture.Dir(t, stored(soundGo))
	w := open(t, dir, filewright.Options{Autoformat: true})
	change, err := w.Edit(t.Context(), replacing("p.go", "return 1", "x:=2\nreturn x"))
	fixture.Must(t, err)
	fixture.Expect(t, dir, stored(strings.Replace(soundGo, "return 1", "x := 2\n\treturn x", 1)))
	fixture.Git(t, twin, change.Diff(), "apply")
	fixture.Expect(t, twin, fixture.Read(t, dir))
	_, err = w.Undo(t.Context(), filewright.UndoRequest{})
	fixture.Must(t, err)
	fixture.Expect(t, dir, stored(soundGo))
}

func TestMissingProgramsAreNotes(t *testing.T) {
	absent := []filewright.Program{{Name: "absent", Command: []string{"no-such-program-anywhere"}, Extensions: []string{".x"}}}
	dir := fixture.Dir(t, fixture.Tree{"f.x": "old\n"})
	change, err := open(t, dir, filewright.Options{Autoformat: true, LSP: true, Formatters: absent, LanguageServers: absent}).Edit(t.Context(), replacing("f.x", "old", "new"))
	fixture.Must(t, err)
	fixture.Expect(t, dir, fixture.Tree{"f.x": "new\n"})
	if len(change.Notes) != 2 {
		t.Errorf("the notes are %q", change.Notes)
	}
}

func TestConfirm(t *testing.T) {
	declined := errors.New("no")
	for name, c := range map[string]struct {
		meanwhile filewright.EditRequest
		answer    error
		code      filewright.Code
		want      string
	}{
		"approved":               {want: "ONE two"},
		"declined":               {answer: declined, want: "one two"},
		"changed elsewhere":      {meanwhile: replacing("f", "two", "2"), code: filewright.CodeStale, want: "one 2"},
		"changed at that place":  {meanwhile: replacing("f", "one", "1"), code: filewright.CodeStale, want: "1 two"},
		"another file is edited": {meanwhile: replacing("g", "x", "y"), want: "ONE two"},
	} {
		dir := fixture.Dir(t, fixture.Tree{"f": "one two", "g": "x"})
		other, asked := open(t, dir, filewright.Options{}), 0
		w := open(t, dir, filewright.Options{Confirm: func(ctx context.Context, change *filewright.Change) error {
			if asked++; !strings.Contains(change.Diff(), "+ONE two") {
				t.Errorf("%s: the diff is %q", name, change.Diff())
			}
			if c.meanwhile.Path != "" {
				_, err := other.Edit(ctx, c.meanwhile) // it needs the folder's lock
				fixture.Must(t, err)
			}
			return c.answer
		}})
		_, err := w.Edit(t.Context(), replacing("f", "one", "ONE"))
		if c.answer == nil {
			expectCode(t, err, c.code)
		}
		if got := fixture.Read(t, dir)["f"]; got != c.want || asked != 1 || c.answer != nil && !errors.Is(err, declined) {
			t.Errorf("%s: the file holds %q after %d questions and the error %v", name, got, asked, err)
		}
	}
}
