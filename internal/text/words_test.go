package text

import (
	"slices"
	"strings"
	"testing"
)

func TestChangedWords(t *testing.T) {
	marked := func(s string, spans []Span) string {
		for _, span := range slices.Backward(spans) {
			s = s[:span.Start] + "[" + s[span.Start:span.End] + "]" + s[span.End:]
		}
		return s
	}
	unmarked := strings.NewReplacer("[", "", "]", "").Replace
	long := strings.Repeat("word ", maxComparedWordBytes)
	for _, want := range [][2]string{
		{"port = [80]", "port = [443]"},
		{"the [old dog] ran", "the [red fox] ran"},
		{"f(a)", "f(a[, größe])"},
		{"[a]\n[b]\n", "[c]\n[d]\n"},
		{"[\t]x [\xff]", "[    ]x [\xfe]"},
		{"", "all new"},
		{long + "a", long + "b"},
	} {
		before, after := unmarked(want[0]), unmarked(want[1])
		removed, added := ChangedWords(before, after)
		if got := [2]string{marked(before, removed), marked(after, added)}; got != want {
			t.Errorf("got %.80q, want %.80q", got, want)
		}
	}
}
