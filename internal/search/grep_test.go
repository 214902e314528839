package search

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf16"

	"github.com/filewright/filewright/internal/fault"
)

func (tr *tree) grep(q GrepQuery) Matches {
	tr.t.Helper()
	if q.Starts == nil {
		q.Starts = tr.starts(".")
	}
	matches, err := Grep(tr.t.Context(), q)
	must(tr.t, err)
	return matches
}

// rows renders a page as grep does.
func rows(matches Matches) []string {
	var out []string
	for _, file := range matches.Files {
		if file.Lines == nil {
			out = append(out, fmt.Sprintf("%s:%d", file.Path.Rel, file.Count))
		}
		for _, line := range file.Lines {
			mark := map[bool]string{false: ":", true: "-"}[line.Context]
			out = append(out, fmt.Sprint(file.Path.Rel, mark, line.Number, mark, line.Text))
		}
	}
	return out
}

func asUTF16(text string, bigEndian bool) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		if bigEndian {
			unit = unit<<8 | unit>>8
		}
		out = append(out, byte(unit), byte(unit>>8))
	}
	return string(out)
}

func TestGrep(t *testing.T) {
	tr := newTree(t, map[string]string{
		"a.go": "one\ntwo\nthree\ntwo\nfive\nsix\nseven two", "b/c.txt": "Two\r\ntwofold\r\n", "b/d.go": "two\n",
		"out/e.go": "two\n", ".gitignore": "out\n",
	})
	two := Pattern{Text: "two"}
	for _, c := range []struct {
		query GrepQuery
		want  string
		next  int
	}{
		{GrepQuery{Pattern: two}, "a.go:2:two a.go:4:two a.go:7:seven two b/c.txt:2:twofold b/d.go:1:two", 0},
		{GrepQuery{Pattern: two, Offset: 2, MaxResults: 2}, "a.go:7:seven two b/c.txt:2:twofold", 4},
		{GrepQuery{Pattern: two, Offset: 5}, "", 0},
		{GrepQuery{Pattern: two, FilesOnly: true, MaxResults: 2}, "a.go:3 b/c.txt:1", 2},
		{GrepQuery{Pattern: two, FilesOnly: true, Offset: 2, IncludeIgnored: true}, "b/d.go:1 out/e.go:1", 0},
		{GrepQuery{Pattern: two, Context: 1, MaxResults: 2}, "a.go-1-one a.go:2:two a.go-3-three a.go:4:two a.go-5-five", 2},
		{GrepQuery{Pattern: two, Context: 3, Offset: 1, MaxResults: 1}, "a.go-3-three a.go:4:two a.go-5-five a.go-6-six", 2},
		{GrepQuery{Pattern: two, FilesOnly: true, Globs: []string{"*.go"}}, "a.go:3 b/d.go:1", 0},
		{GrepQuery{Pattern: two, FilesOnly: true, Globs: []string{"!b"}}, "a.go:3", 0},
		{GrepQuery{Pattern: two, FilesOnly: true, Globs: []string{"b/", "!*.txt"}}, "b/d.go:1", 0},
		{GrepQuery{Pattern: two, Starts: tr.starts("out", "b/d.go")}, "b/d.go:1:two out/e.go:1:two", 0},
		{GrepQuery{Pattern: Pattern{Text: "two$", IgnoreCase: true}, Starts: tr.starts("b")}, "b/c.txt:1:Two b/d.go:1:two", 0},
		{GrepQuery{Pattern: Pattern{Text: "two", Word: true}, Starts: tr.starts("b")}, "b/d.go:1:two", 0},
		{GrepQuery{Pattern: Pattern{Text: `wo\ntw|e\nsix\n`, Multiline: true}}, "a.go:5:five a.go:6:six b/c.txt:1:Two b/c.txt:2:twofold", 0},
	} {
		matches := tr.grep(c.query)
		equal(t, fmt.Sprintf("%+v", c.query), fmt.Sprint(strings.Join(rows(matches), " "), matches.Next), fmt.Sprint(c.want, c.next))
	}
	matches := tr.grep(GrepQuery{Pattern: two, MaxResults: 1})
	equal(t, "totals", []int{matches.TotalFiles, matches.TotalLines, matches.Searched}, []int{3, 5, 4})
	_, err := Grep(t.Context(), GrepQuery{Pattern: two, Context: MaxContext + 1})
	refused(t, err, fault.InvalidArgument, "context")
}

func TestGrepEncodingsAndBinaries(t *testing.T) {
	filler := strings.Repeat("filler 😀\n", 30_000)
	tr := newTree(t, map[string]string{
		"bom": "\uFEFFhit é\n", "le": asUTF16(filler+"hit 😀\r\n", false), "be": asUTF16("hit é", true), "latin": "hit \xe9\n",
		"early": "\x00hit\nhit\n", "late": "hit\n" + filler + "\x00", "utf32": "\xff\xfe\x00\x00h\x00\x00\x00", "empty": "",
	})
	for _, p := range []Pattern{{Text: "^hit"}, {Text: `^hit\s`, Multiline: true}} {
		matches := tr.grep(GrepQuery{Pattern: p})
		equal(t, "rows", rows(matches), []string{"be:1:hit é", "bom:1:hit é", "latin:1:hit é", "le:30001:hit 😀"})
		equal(t, "skipped", matches.Skipped, Skipped{Binary: 2})
	}
}

func TestGrepReadsDeclaredEncodings(t *testing.T) {
	const declaration = "# -*- coding: latin-1 -*-\n"
	tr := newTree(t, map[string]string{
		"declared.py": declaration + strings.Repeat("pass\n", 40_000) + "caf\xe9\n", "wrong.py": declaration + "café\n", "silent.py": "caf\xe9\n",
	})
	equal(t, "rows", rows(tr.grep(GrepQuery{Pattern: Pattern{Text: "café"}})), []string{"declared.py:40002:café", "silent.py:1:café", "wrong.py:2:café"})
}

func TestGrepNeverReadsSecrets(t *testing.T) {
	tr := newTree(t, map[string]string{
		".env": "key", "a/k.PEM": "key", ".ssh/config": "key", "private/a": "key", ".git/config": "key", "link": "-> .env", "open": "key",
	}, "private")
	matches := tr.grep(GrepQuery{Pattern: Pattern{Text: "key"}, Globs: []string{"*"}, IncludeIgnored: true})
	equal(t, "rows", rows(matches), []string{"open:1:key"})
	equal(t, "skipped", matches.Skipped, Skipped{Secret: 3, Links: 1})
	_, err := Grep(t.Context(), GrepQuery{Starts: tr.starts(".env"), Pattern: Pattern{Text: "key"}})
	refused(t, err, fault.Protected, "--unprotect")
}

// The file is several blocks long, so matches and their context fall across the cuts.
func TestContextAcrossBlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	lines := make([]string, 4000)
	for i := range lines {
		lines[i] = strings.Repeat(".", random.IntN(MaxLine-3))
		if random.IntN(6) == 0 {
			lines[i] += "hit"
		}
	}
	tr := newTree(t, map[string]string{"f": strings.Join(lines, "\n") + "\n"})
	for _, context := range []int{0, 1, 4} {
		var want []string
		for i, line := range lines {
			if strings.HasSuffix(line, "hit") {
				want = append(want, fmt.Sprintf("f:%d:%s", i+1, line))
			} else if strings.Contains(strings.Join(lines[max(i-context, 0):min(i+context+1, len(lines))], ""), "hit") {
				want = append(want, fmt.Sprintf("f-%d-%s", i+1, line))
			}
		}
		equal(t, "rows", rows(tr.grep(GrepQuery{Pattern: Pattern{Text: "hit"}, Context: context, MaxResults: maxPage})), want)
	}
}

func TestReplacerMatchesWhatGrepDoes(t *testing.T) {
	const content = "a b\r\n\r\nab \nb a\r\n"
	tr := newTree(t, map[string]string{"f": content})
	for _, p := range []Pattern{{Text: "a$"}, {Text: "^$"}, {Text: `\s$`}, {Text: "b", Word: true}, {Text: `\r`}, {Text: `b\n`, Multiline: true}} {
		replacer, err := NewReplacer(GrepQuery{Pattern: p}, "")
		must(t, err)
		edits, _, err := replacer.Edits(t.Context(), "f", content)
		must(t, err)
		var edited, shown []int
		for _, edit := range edits {
			edited = append(edited, 1+strings.Count(content[:edit.Start], "\n"))
		}
		for _, line := range tr.grep(GrepQuery{Pattern: p}).Files[0].Lines {
			shown = append(shown, line.Number)
		}
		equal(t, p.Text, edited, shown)
	}
}

func TestProgressAndCancellation(t *testing.T) {
	// Nearly every byte needs a new state of this pattern, so the search would take minutes.
	random := rand.New(rand.NewPCG(9, 10))
	content := make([]byte, 8<<20)
	for i := range content {
		content[i] = "ab"[random.IntN(2)]
	}
	tr := newTree(t, map[string]string{"f": string(content)})
	ctx, cancel := context.WithCancel(t.Context())
	var seen atomic.Int64
	_, err := Grep(ctx, GrepQuery{Starts: tr.starts("."), Pattern: Pattern{Text: `a[ab]{900}\d`}, Progress: func(files int) {
		if seen.Store(int64(files)); files > 0 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || seen.Load() != 1 {
		t.Errorf("got %v after %d files", err, seen.Load())
	}
}

func TestSidesAndOnlyMatching(t *testing.T) {
	tr := newTree(t, map[string]string{"f": "1\n2\ra1 a2\r\n4\nb a3\n6\n"})
	for _, c := range []struct {
		query GrepQuery
		want  string
	}{
		{GrepQuery{Pattern: Pattern{Text: "a1"}, Before: 2}, "f-1-1 f-2-2 f:3:a1 a2"},
		{GrepQuery{Pattern: Pattern{Text: "a1"}, Context: 1, After: 2}, "f-2-2 f:3:a1 a2 f-4-4 f-5-b a3"},
		{GrepQuery{Pattern: Pattern{Text: `a\d`}, OnlyMatching: true, Context: 1}, "f:3:a1 f:3:a2 f:5:a3"},
		{GrepQuery{Pattern: Pattern{Text: `a\d`}, OnlyMatching: true, Offset: 1}, "f:5:a3"},
		{GrepQuery{Pattern: Pattern{Text: `a2\n4\nb|3`, Multiline: true}, OnlyMatching: true}, "f:3:a2 f:4:4 f:5:b f:5:3"},
		{GrepQuery{Pattern: Pattern{Text: `2?`}, OnlyMatching: true, MaxResults: 2}, "f:1: f:2:2"},
		{GrepQuery{Pattern: Pattern{Text: `\r`}}, "f:2:2 f:3:a1 a2"},
	} {
		equal(t, fmt.Sprintf("%+v", c.query), strings.Join(rows(tr.grep(c.query)), " "), c.want)
	}
}

// The files are several blocks long, and some cut falls between the halves of a CRLF.
func TestLineEndingsAcrossBlocks(t *testing.T) {
	const lines = 150_000
	tr := newTree(t, map[string]string{"cr": strings.Repeat("a\r", lines) + "hit", "mixed": "b" + strings.Repeat("\r\n", lines) + "hit"})
	equal(t, "rows", rows(tr.grep(GrepQuery{Pattern: Pattern{Text: "hit"}})), []string{"cr:150001:hit", "mixed:150001:hit"})
}

func TestWhatIsText(t *testing.T) {
	tr := newTree(t, map[string]string{
		"boot.log": "start\n\x00\x00\nhit\n", "terms.pdf": "%PDF-1.4\nhit\n", "wide": asUTF16("port = 80\r\nhit\r\n", false)[2:], "blob": "hit\x00\x01\x02\x00\x03",
	})
	hit := Pattern{Text: "hit"}
	matches := tr.grep(GrepQuery{Pattern: hit})
	equal(t, "in a folder", fmt.Sprint(rows(matches), matches.Skipped.Binary), "[wide:2:hit] 3")
	matches = tr.grep(GrepQuery{Pattern: hit, Starts: tr.starts("boot.log", "terms.pdf", "blob")})
	equal(t, "named", fmt.Sprint(rows(matches), matches.Skipped.Binary), "[boot.log:3:hit] 2")
}

func TestUnknownEncodings(t *testing.T) {
	const katakanaEndingInG = "s = \"\x83l\x83b\x83g\";\n"
	tr := newTree(t, map[string]string{"fr": "cr\xe8me br\xfbl\xe9e, \xfcber\n", "ja": katakanaEndingInG, "new": "crème ネット\n"})
	for _, c := range []struct {
		query       GrepQuery
		rows, notes string
	}{
		{GrepQuery{Pattern: Pattern{Text: "crème"}}, "[fr:1:crème brûlée, über new:1:crème ネット]", "a guess: fr (as windows-1252). Pass encoding if that reads wrong. Not UTF-8, so a match may be missed: ja."},
		{GrepQuery{Pattern: Pattern{Text: "ネット"}, Encoding: "shift_jis", Globs: []string{"!fr"}}, `[ja:1:s = "ネット"; new:1:crème ネット]`, "[]"},
		{GrepQuery{Pattern: Pattern{Text: "crиme"}}, "[]", "fr (it matches as windows-1251), ja."},
		{GrepQuery{Pattern: Pattern{Text: "g|ber", Word: true}}, "[]", ", but reads best as shift_jis)"},
		{GrepQuery{Pattern: Pattern{Text: "absent"}}, "[]", "[]"},
	} {
		matches := tr.grep(c.query)
		if notes := fmt.Sprint(matches.Notes()); fmt.Sprint(rows(matches)) != c.rows || !strings.Contains(notes, c.notes) {
			t.Errorf("%+v: got %s and %s", c.query, rows(matches), notes)
		}
	}
	tr.write("marked", asUTF16("x", false))
	_, err := Grep(t.Context(), GrepQuery{Starts: tr.starts("marked"), Pattern: Pattern{Text: "x"}, Encoding: "gbk"})
	refused(t, err, fault.Encoding, "marked starts with the byte order mark")
	_, err = Grep(t.Context(), GrepQuery{Starts: tr.starts("."), Pattern: Pattern{Text: "x"}, Encoding: "klingon"})
	refused(t, err, fault.InvalidArgument, "not a supported encoding")
}

func TestAnEncodingIsJudgedByTheWholeFile(t *testing.T) {
	filler := strings.Repeat("x\n", 100_000) // more than a block
	tr := newTree(t, map[string]string{"log": strings.Repeat("é\n", 9) + filler + "cr\xe8me\n"})
	if matches := tr.grep(GrepQuery{Pattern: Pattern{Text: "é"}}); matches.TotalLines != 9 || matches.Notes() != nil {
		t.Errorf("got %d lines and %s", matches.TotalLines, matches.Notes())
	}
	matches := tr.grep(GrepQuery{Pattern: Pattern{Text: "crème"}})
	if notes := fmt.Sprint(matches.Notes()); !strings.Contains(notes, "log (it matches as windows-1252, in lines that are not UTF-8") {
		t.Errorf("got %s and %s", rows(matches), notes)
	}
}
