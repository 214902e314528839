package filewright_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

func TestRead(t *testing.T) {
	type req = filewright.ReadRequest
	var numbers strings.Builder
	for i := 1; i <= 200_000; i++ {
		fmt.Fprintln(&numbers, i)
	}
	for _, c := range []struct {
		name, content string
		req           req
		want          string
	}{
		{"empty", "", req{}, "of 0"},
		{"every ending", "a\r\nb\nc\rd", req{}, "1=a 2=b 3=c 4=d of 4"},
		{"a BOM is not shown", "\ufeffa\n\n", req{}, "1=a 2= of 2"},
		{"UTF-16", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00", req{}, "1=é 2=b of 2"},
		{"the tail of UTF-16", "\xff\xfea\x00\n\x00b\x00\n\x00", req{Tail: 1}, "2=b of 2"},
		{"a window", numbers.String(), req{Offset: 150_000, Limit: 2}, "150000=150000 150001=150001 more of 200000"},
		{"past the end", "a\n", req{Offset: 5}, "of 1"},
		{"a tail", numbers.String(), req{Tail: 2}, "199999=199999 200000=200000 of 200000"},
		{"a tail longer than the file", "a\nb", req{Tail: 9}, "1=a 2=b of 2"},
		{"the budget", "aaaa\nbbbb\ncccc\n", req{MaxBytes: 24}, "1=aaaa 2=bbbb more of 3"},
		{"the budget of a tail", "aaaa\nbbbb\ncccc\n", req{Tail: 3, MaxBytes: 24}, "2=bbbb 3=cccc of 3"},
		{"a cut falls between characters", "x\nééééé\n", req{Offset: 2, MaxBytes: 5}, "2=éé+6@6 of 2"},
		{"legacy with its label", "caf\xe9\n", req{Encoding: "latin1"}, "1=café of 1"},
		{"legacy without", "caf\xe9\n", req{}, "1=café of 1"},
		{"legacy far from the start", numbers.String() + "caf\xe9\n", req{Tail: 1}, "200001=café of 200001"},
		{"the ASCII lines of a legacy file", "a\ncaf\xe9\n", req{Limit: 1}, "1=a more of 2"},
		{"damaged UTF-8 on request", "a\xffb", req{Encoding: "utf-8"}, "1=a\ufffdb of 1"},
		{"one NUL", "a\x00b\nc\n", req{}, "1=a\x00b 2=c of 2"},
		{"a PDF", "%PDF-1.7\n", req{}, "not_text"},
		{"binary", "a\x00b", req{}, "not_text"},
		{"tail and offset", "a", req{Tail: 1, Offset: 2}, "invalid_argument"},
	} {
		c.req.Path = "f"
		page, err := open(t, fixture.Dir(t, fixture.Tree{"f": c.content}), filewright.Options{}).Read(t.Context(), c.req)
		got := string(filewright.CodeOf(err))
		if err == nil {
			got = summarize(page)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func summarize(page *filewright.Page) (summary string) {
	for _, line := range page.Lines {
		if summary += fmt.Sprintf("%d=%s", line.Number, line.Text); line.Cut > 0 {
			summary += fmt.Sprintf("+%d@%d", line.Cut, line.Rest)
		}
		summary += " "
	}
	if page.More {
		summary += "more "
	}
	return summary + fmt.Sprintf("of %d", page.TotalLines)
}

func TestEveryReadAndWriteGivesTheSameHash(t *testing.T) {
	w := open(t, fixture.Dir(t, nil), filewright.Options{})
	change, err := w.Write(t.Context(), filewright.WriteRequest{Path: "f", Content: "\ufeff" + strings.Repeat("line\n", 100_000)})
	fixture.Must(t, err)
	want := change.Files[0].Hash
	for _, req := range []filewright.ReadRequest{{Path: "f", Limit: 1}, {Path: "f", Offset: 70_000}, {Path: "f", Tail: 3}} {
		if page, err := w.Read(t.Context(), req); err != nil || page.Hash != want {
			t.Errorf("%+v: got the hash %s (%v), want %s", req, page.Hash, err, want)
		}
	}
	if stretch, err := w.ReadRange(t.Context(), filewright.RangeRequest{Path: "f", Offset: 9, MaxBytes: 9}); err != nil || stretch.Hash != want {
		t.Errorf("ReadRange: got the hash %s (%v), want %s", stretch.Hash, err, want)
	}
}

func TestRangesJoinToTheWholeText(t *testing.T) {
	for raw, want := range map[string]string{
		"\ufeffaé€😀\r\nz":                    "\ufeffaé€😀\r\nz",
		"caf\xe9 \xf0\x9fx\xe9":              "caf\ufffd \ufffdx\ufffd",
		"\xff\xfea\x00\x3d\xd8\x00\xdeb\x00": "\ufeffa😀b",
	} {
		w := open(t, fixture.Dir(t, fixture.Tree{"f": raw}), filewright.Options{})
		for size := 4; size < 9; size++ {
			got := ""
			for offset := 0; offset < len(raw); {
				stretch, err := w.ReadRange(t.Context(), filewright.RangeRequest{Path: "f", Offset: int64(offset), MaxBytes: size})
				fixture.Must(t, err)
				if stretch.Bytes == 0 || stretch.Bytes > size || !utf8.ValidString(stretch.Text) {
					t.Fatalf("%q at %d by %d: %+v", raw, offset, size, stretch)
				}
				got, offset = got+stretch.Text, offset+stretch.Bytes
			}
			if got != want {
				t.Errorf("%q by %d: got %q, want %q", raw, size, got, want)
			}
		}
	}
}
