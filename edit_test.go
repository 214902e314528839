package filewright_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

// storage is a way in which a file keeps its text.
type storage struct {
	label    string // to pass, if the encoding cannot be detected
	bom      string
	codec    encoding.Encoding
	alphabet string
}

func (s storage) encode(t *testing.T, text string) string {
	raw, err := s.codec.NewEncoder().String(text)
	fixture.Must(t, err)
	return raw
}

func (s storage) word(r *rand.Rand, asciiOnly bool) string {
	letters := []rune("ab \t\\$\"" + s.alphabet)
	if asciiOnly {
		letters = letters[:7]
	}
	word := make([]rune, r.IntN(6))
	for i := range word {
		word[i] = letters[r.IntN(len(letters))]
	}
	return string(word)
}

// TestEditChangesOnlyTheBytesItNames builds each file from parts that it encodes itself, so the
// expected bytes owe nothing to the code under test.
func TestEditChangesOnlyTheBytesItNames(t *testing.T) {
	storages := []storage{
		{"", "", unicode.UTF8, "é€😀"},
		{"", "\xef\xbb\xbf", unicode.UTF8, "é€😀"},
		{"", "\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "é😀上਍"},
		{"", "\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "é😀上਍"},
		{"windows-1252", "", charmap.Windows1252, "é€œ"},
		{"koi8-r", "", charmap.KOI8R, "жук"},
		{"shift_jis", "", japanese.ShiftJIS, "表ソｱ"},
		{"gbk", "", simplifiedchinese.GBK, "风扇丂"},
		{"big5", "", traditionalchinese.Big5, "許功蓋"},
		{"euc-kr", "", korean.EUCKR, "한글"},
	}
	r := rand.New(rand.NewPCG(2, 26))
	dir := fixture.Dir(t, nil)
	w := open(t, dir, filewright.Options{NoHistory: true})
	for round := range 800 {
		s := storages[round%len(storages)]
		endings := [][]string{{"\n"}, {"\r\n"}, {"\r"}, {"\n", "\r\n", "\r"}}[r.IntN(4)]
		// A legacy file is also edited without its label, in ASCII.
		blind := s.label != "" && r.IntN(2) == 0
		filler := func() (raw string) {
			for range r.IntN(5) {
				raw += s.encode(t, s.word(r, false)+"."+endings[r.IntN(len(endings))])
			}
			return raw
		}
		local := endings[r.IntN(len(endings))]
		head, tail := s.bom+filler()+s.encode(t, "above"+local+s.word(r, false)+" "), s.encode(t, s.word(r, false))
		if r.IntN(4) > 0 {
			tail += s.encode(t, local) + filler() + s.encode(t, s.word(r, false))
		}
		oldText, newText := "<1"+s.word(r, blind)+"1>", "<2"+s.word(r, blind)+"2>"
		if r.IntN(2) == 0 {
			oldText += "\n<3" + s.word(r, blind) + "3>"
		}
		newText += strings.Repeat("\n<4"+s.word(r, blind)+"4>", r.IntN(3))
		stored := func(text string) string { return head + s.encode(t, strings.ReplaceAll(text, "\n", local)) + tail }

		fixture.Tree{"f": stored(oldText)}.Write(t, dir)
		req := replacing("f", oldText, newText)
		if !blind {
			req.Encoding = s.label
		}
		if _, err := w.Edit(t.Context(), req); err != nil {
			t.Fatalf("round %d, %q: %v", round, stored(oldText), err)
		}
		fixture.Expect(t, dir, fixture.Tree{"f": stored(newText)})
	}
}

func TestGitAppliesTheDiff(t *testing.T) {
	before := fixture.Tree{
		"lf": "a\nold\nb\n", "crlf": "a\r\nold\r\nb\r\n", "cr": "a\rold\rb\r", "mixed": "a\r\nold\nb\r", "bom": "\ufeffold\n", "bom later": "\ufeffa\nold\n",
		"no final newline": "a\nold", "sub/é ü.txt": "old\n", "far": strings.Repeat("x\n", 50) + "old\n" + strings.Repeat("y\n", 50),
	}
	if filepath.Separator == '/' {
		before["odd\n\"name\"\t"] = "old\n"
	}
	dir, twin := fixture.Dir(t, before), fixture.Dir(t, before)
	w := open(t, dir, filewright.Options{})
	for name := range before {
		change, err := w.Edit(t.Context(), replacing(name, "old", "new\nlines"))
		fixture.Must(t, err)
		fixture.Git(t, twin, change.Diff(), "apply")
	}
	fixture.Expect(t, twin, fixture.Read(t, dir))
}

func TestEditRefusals(t *testing.T) {
	tree := fixture.Tree{"a.txt": "one\ntwo\n", "b.bin": "one\x00", "latin": "caf\xe9 one\n", ".env": "one\n", "sub/": "", "big": strings.Repeat("one ", 300)}
	dir := fixture.Dir(t, tree)
	w := open(t, dir, filewright.Options{MaxFileSize: 1000})
	withHash, tooMany := replacing("a.txt", "one", "1"), filewright.EditRequest{Path: "a.txt", Edits: make([]filewright.Edit, 1001)}
	withHash.ExpectedHash = "0123456789ab"
	respelled := withHash
	respelled.Edits = []filewright.Edit{{Path: "./a.txt", Old: "one", New: "1"}}
	for _, c := range []struct {
		req  filewright.EditRequest
		code filewright.Code
		part string
	}{
		{replacing("a.text", "one", "1"), filewright.CodeNotFound, "Did you mean a.txt?"},
		{replacing("b.bin", "one", "1"), filewright.CodeNotText, "binary"},
		{replacing("latin", "one", "üne"), filewright.CodeEncoding, "windows-1252: café"},
		{replacing("latin", "café", "tea"), filewright.CodeEncoding, "windows-1252: café"},
		{replacing(".env", "missing", "1"), filewright.CodeProtected, "--unprotect"},
		{replacing("sub", "one", "1"), filewright.CodeInvalidArgument, "folder"},
		{replacing("big", "one", "1"), filewright.CodeTooLarge, "--max-file-size"},
		{replacing("a.txt", "one", strings.Repeat("1", 2000)), filewright.CodeTooLarge, "--max-file-size"},
		{withHash, filewright.CodeStale, "Read it again"},
		{respelled, filewright.CodeStale, "Read it again"},
		{tooMany, filewright.CodeTooLarge, "1000"},
		{filewright.EditRequest{Path: "a.txt"}, filewright.CodeInvalidArgument, "no edits"},
	} {
		_, err := w.Edit(t.Context(), c.req)
		expectCode(t, err, c.code, c.part)
	}
	fixture.Expect(t, dir, tree)
}

func TestEditAcrossFilesReportsEveryFailure(t *testing.T) {
	tree := fixture.Tree{"a": "one\n", "b": "two two\n"}
	dir := fixture.Dir(t, tree)
	_, err := open(t, dir, filewright.Options{}).Edit(t.Context(), filewright.EditRequest{Path: "a", Edits: []filewright.Edit{
		{Old: "one", New: "1"}, {Path: "b", Old: "two", New: "2"}, {Old: "three", New: "3"}, {Path: "gone", Old: "x", New: "y"},
	}})
	expectCode(t, err, filewright.CodeAmbiguous, "edit 2: ", "no_match: edit 3: ", "not_found: edit 4: ")
	if failed, ok := errors.AsType[*filewright.EditError](err); !ok || !slices.Equal(failed.Failed, []int{1, 2, 3}) {
		t.Errorf("got %#v", err)
	}
	fixture.Expect(t, dir, tree)
}

func TestMissesDrawOnEarlierCalls(t *testing.T) {
	w := open(t, fixture.Dir(t, fixture.Tree{"a.py": "alpha = 1\n", "b.py": "\n\nbeta_total = compute(2)\n"}), filewright.Options{})
	miss := func() string {
		_, err := w.Edit(t.Context(), replacing("a.py", "beta_total = compute(2)", "beta_total = 0"))
		expectCode(t, err, filewright.CodeNoMatch)
		return err.Error()
	}
	if first := miss(); strings.Contains(first, "b.py") || strings.Contains(first, "in a row") {
		t.Errorf("the first miss knows too much: %s", first)
	}
	_, err := w.Read(t.Context(), filewright.ReadRequest{Path: "b.py"})
	fixture.Must(t, err)
	if second := miss(); !strings.Contains(second, "b.py, at line 3") {
		t.Errorf("the file that has the text is not named: %s", second)
	}
	if third := miss(); !strings.Contains(third, "3 misses in a row") {
		t.Errorf("no stronger advice: %s", third)
	}
	_, err = w.Edit(t.Context(), replacing("a.py", "1", "2"))
	fixture.Must(t, err)
	if again := miss(); strings.Contains(again, "in a row") {
		t.Errorf("a success did not end the run of misses: %s", again)
	}
}

func TestParallelEditsAreAllKept(t *testing.T) {
	var before, after strings.Builder
	for i := range 100 {
		fmt.Fprintf(&before, "[%d old]\n", i)
		fmt.Fprintf(&after, "[%d new]\n", i)
	}
	// Refusing syntax errors makes each edit plan before it takes the lock.
	for _, options := range []filewright.Options{{GuardOverwrites: true}, {GuardOverwrites: true, Syntax: filewright.SyntaxRefuse}} {
		dir := fixture.Dir(t, fixture.Tree{"f": before.String()})
		w := open(t, dir, options)
		var edits sync.WaitGroup
		for i := range 100 {
			edits.Go(func() {
				if _, err := w.Edit(t.Context(), replacing("f", fmt.Sprintf("[%d old]", i), fmt.Sprintf("[%d new]", i))); err != nil {
					t.Error(err)
				}
			})
		}
		edits.Wait()
		fixture.Expect(t, dir, fixture.Tree{"f": after.String()})
		_, err := w.Write(t.Context(), filewright.WriteRequest{Path: "f", Content: "all were its own"})
		fixture.Must(t, err)
	}
}

func TestSwappedLinkLeadsNowhere(t *testing.T) {
	fixture.NeedLinks(t)
	top := fixture.Dir(t, fixture.Tree{"root/real/f": "inside\n", "root/link": "-> ../outside", "outside/f": "outside\n"})
	root := filepath.Join(top, "root")
	w := open(t, root, filewright.Options{NoHistory: true})
	var done atomic.Bool
	var swapper sync.WaitGroup
	swapper.Go(func() {
		for !done.Load() {
			for _, name := range []string{"real", "link"} {
				if os.Rename(filepath.Join(root, name), filepath.Join(root, "dir")) == nil {
					_ = os.Rename(filepath.Join(root, "dir"), filepath.Join(root, name))
				}
			}
		}
	})
	for range 3000 {
		if page, err := w.Read(t.Context(), filewright.ReadRequest{Path: "dir/f"}); err == nil && page.Lines[0].Text == "outside" {
			t.Error("read a file outside the root")
		}
		_, _ = w.Edit(t.Context(), replacing("dir/f", "outside", "changed"))
	}
	done.Store(true)
	swapper.Wait()
	fixture.Expect(t, filepath.Join(top, "outside"), fixture.Tree{"f": "outside\n"})
}
