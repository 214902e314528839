package place

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/symbols"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// Each file of testdata starts with a source file. Then come pairs: a request, whose name gives its purpose,
// and what it should give. That is the rows of a diff without context and then the notes, or else a part of the refusal.
// A request is a list of edits, or a move.
func TestMarkers(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	fixture.Must(t, err)
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		fixture.Must(t, err)
		source, pairs := archive.Files[0], archive.Files[1:]
		needsGrammar := !symbols.Covers(lang.Of(source.Name, "").Name)
		for ; len(pairs) > 0; pairs = pairs[2:] {
			request, want := string(pairs[0].Data), string(pairs[1].Data)
			if needsGrammar && strings.Contains(request, `ymbol"`) {
				want = "invalid_argument: " // which names the cure
			}
			t.Run(source.Name+"/"+pairs[0].Name, func(t *testing.T) {
				for _, ending := range []string{text.LF, text.CRLF, text.CR} {
					file := File{Options: match.Options{Name: source.Name}, Text: text.WithEnding(string(source.Data), ending)}
					got, refused := outcome(t, file, request, ending)
					if refused && !strings.Contains(got, strings.TrimSpace(want)) || !refused && got != want {
						t.Fatalf("with %q got:\n%s\nwant:\n%s", ending, got, want)
					}
				}
			})
		}
	}
}

func outcome(t *testing.T, file File, request, ending string) (report string, refused bool) {
	var result Result
	var refusal *fault.Refusal
	if strings.HasPrefix(request, "[") {
		var edits []Edit
		fixture.Must(t, json.Unmarshal([]byte(request), &edits))
		for _, edit := range edits {
			if refusal := edit.Check(); refusal != nil {
				return refusal.Error(), true
			}
		}
		var failures []Failure
		result, failures = Apply(t.Context(), file, edits)
		if len(failures) > 0 {
			refusal = failures[0].Err
		}
	} else {
		var move Move
		fixture.Must(t, json.Unmarshal([]byte(request), &move))
		result, refusal = move.Within(t.Context(), file)
	}
	if refusal != nil {
		return refusal.Error(), true
	}
	if text.Apply(file.Text, result.Edits) != result.Text || text.WithEnding(text.ToLF(result.Text), ending) != result.Text {
		t.Fatalf("the edits do not give the text, or its endings are mixed: %q", result.Text)
	}
	before := text.ToLF(file.Text)
	for _, hunk := range text.Hunks(before, text.Diff(before, text.ToLF(result.Text)), 0) {
		report += hunk.Text
	}
	for _, note := range wording.All(result.Notes, nil) {
		report += "note: " + note + "\n"
	}
	return report, false
}

func TestNoFinalEndingIsAdded(t *testing.T) {
	file := File{Options: match.Options{Name: "a.txt"}, Text: "a\r\nb"}
	result, _ := Apply(t.Context(), file, []Edit{{Edit: match.Edit{Old: "b"}, After: "c\n"}})
	if result.Text != "a\r\nb\r\nc" {
		t.Errorf("got %q", result.Text)
	}
}

func TestUnquotedLinesCountInTheOriginal(t *testing.T) {
	file := File{Options: match.Options{Name: "a.txt"}, Text: "a\nb\nc\nd\ne\n"}
	result, failures := Apply(t.Context(), file, []Edit{
		{Edit: match.Edit{Old: "a"}, After: "1\n2\n3"},
		{Edit: match.Edit{Old: "c", New: "x"}, Through: "d"},
	})
	if len(failures) > 0 || len(result.Unquoted) != 1 || result.Unquoted[0] != (Lines{Index: 1, First: 3, Last: 4}) {
		t.Errorf("got %v, %v", result.Unquoted, failures)
	}
}

func TestOfferedSpanReplacesTheLines(t *testing.T) {
	const body = "\tif a {\n\t\tone()\n\t}\n\ttwo()\n\tthree()\n"
	const source = "package p\n\nfunc f() {\n" + body + "}\n\nfunc g() {\n}\n"
	miss := Edit{Edit: match.Edit{Old: "func f() {\n" + strings.Replace(body, "two", "too", 1) + "}\n"}}
	want := "\n" + `To replace lines 3-9 as they are now, send only their ends: oldText: "func f() {", through: "}\n", throughLine: 9.`
	if got := OfferSpan(source, miss, nil).String(); got != want {
		t.Errorf("got %q", got)
	}
	span := Edit{Edit: match.Edit{Old: "func f() {", New: "var f int\n"}, Through: "}\n", ThroughLine: 9}
	result, failures := Apply(t.Context(), File{Options: match.Options{Name: "p.go"}, Text: source}, []Edit{span})
	if result.Text != "package p\n\nvar f int\n\nfunc g() {\n}\n" {
		t.Errorf("got %q, %v", result.Text, failures)
	}
}
