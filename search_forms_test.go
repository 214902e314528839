package filewright_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/text"
)

// storedForm is a way to store a text.
type storedForm struct {
	encoding, ending string
	decomposed       bool
}

func (f storedForm) store(t *testing.T, clean string) string {
	if f.decomposed {
		clean = norm.NFD.String(clean)
	}
	encoding, err := text.LookupEncoding(f.encoding)
	fixture.Must(t, err)
	raw, err := encoding.Encode("f", strings.ReplaceAll(clean, "\n", f.ending))
	fixture.Must(t, err)
	return encoding.Mark() + raw
}

// searchOutcome is what Grep shows of a file, and what a Replace leaves in it.
type searchOutcome struct {
	rows, notes []string
	after       string
	refusal     filewright.Code
}

func searchAndReplace(t *testing.T, w *filewright.Workspace, dir, content string, query filewright.Query) (outcome searchOutcome) {
	fixture.Tree{"f.txt": content}.Write(t, dir)
	matches, err := w.Grep(t.Context(), filewright.GrepRequest{Query: query})
	fixture.Must(t, err)
	outcome.notes = matches.Notes
	for _, file := range matches.Files {
		for _, line := range file.Lines {
			outcome.rows = append(outcome.rows, fmt.Sprint(line.Number, ":", norm.NFC.String(line.Text)))
		}
	}
	_, err = w.Replace(t.Context(), filewright.ReplaceRequest{Query: query, Replacement: "<$0>\n"})
	if refusal, ok := errors.AsType[*filewright.Error](err); ok {
		outcome.refusal = refusal.Code
	}
	outcome.after = fixture.Read(t, dir)["f.txt"]
	return outcome
}

// However a text is stored, a search gives what it gives for the clean file, or says that the
// encoding is in the way. Once it is told the encoding, it has no such excuse.
func TestSearchesAgreeOnEveryStoredForm(t *testing.T) {
	unicodeForms := []string{"utf-8", "utf-8-bom", "utf-16", "utf-16be-bom", "utf-16le", "utf-16be", "utf-32"}
	languages := []struct{ words, legacy []string }{
		{[]string{"crème", "brûlée", "über", "©"}, []string{"windows-1252"}},
		{[]string{"ネット", "表示名", "データ"}, []string{"shift_jis", "euc-jp"}},
		{[]string{"файл", "новый"}, []string{"windows-1251", "koi8-r"}},
		{[]string{"파일", "열기"}, []string{"euc-kr"}},
	}
	dir := fixture.Dir(t, nil)
	w := open(t, dir, filewright.Options{NoHistory: true})
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 120 {
		language := languages[random.IntN(len(languages))]
		words := append([]string{"g", "ber", "me", "int"}, language.words...)
		clean := "a line of plain text\n" + pick(language.words...) + "\n"
		for range 8 {
			clean += pick(words...) + pick(" ", " = ", "\n")
		}
		form := storedForm{pick(unicodeForms...), pick("\n", "\r\n", "\r"), random.IntN(2) == 0}
		isLegacy := random.IntN(2) == 0
		if isLegacy {
			form.encoding, form.decomposed = pick(language.legacy...), false
		}
		query := filewright.Query{Pattern: pick(pick(words...), pick(words...), "^"+pick(words...), `\b`+pick(words...)+`\b`, "g.*", ".$"), Word: random.IntN(3) == 0}
		want := searchAndReplace(t, w, dir, clean, query)
		if isLegacy && random.IntN(2) == 0 {
			query.Encoding = form.encoding
		}
		stored := form.store(t, clean)
		got := searchAndReplace(t, w, dir, stored, query)

		excused := isLegacy && query.Encoding == ""
		namesFile := slices.ContainsFunc(got.notes, func(note string) bool { return strings.Contains(note, "Not UTF-8") && strings.Contains(note, "f.txt") })
		if !slices.Equal(got.rows, want.rows) && (!excused || !namesFile) {
			t.Errorf("%+v in %q as %+v:\n got %q, %q\nwant %q", query, clean, form, got.rows, got.notes, want.rows)
		}
		refusedForCause := excused && got.refusal == filewright.CodeEncoding && got.after == stored
		if (got.refusal != want.refusal || got.after != form.store(t, want.after)) && !refusedForCause {
			t.Errorf("%+v in %q as %+v:\n got %q, %q\nwant %q, %q", query, clean, form, got.after, got.refusal, form.store(t, want.after), want.refusal)
		}
	}
}
