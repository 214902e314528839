package engine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/text"
)

// FuzzReplyChecks takes any text for a file: the text itself is no reply, and its numbered rows are one.
func FuzzReplyChecks(f *testing.F) {
	f.Add("a\n\nb [… 3 more bytes]\n", "a [... 99999999999999999999 bytes]")
	f.Fuzz(func(t *testing.T, old, other string) {
		if mark, _ := findCutMark(old, old); mark != "" {
			t.Fatalf("%q is new in the same text", mark)
		}
		if mark, _ := findCutMark(old, other); !strings.Contains(other, mark) {
			t.Fatalf("%q is not in the content", mark)
		}
		var reply strings.Builder
		for i, line := range text.SplitLines(text.ToLF(old)) {
			fmt.Fprintf(&reply, "%d\t%s", i+1, line)
		}
		if rows := numberedRows(reply.String()); !showRowsOf(old, rows) {
			t.Fatalf("the rows %q are not known as those of %q", rows, old)
		}
	})
}
