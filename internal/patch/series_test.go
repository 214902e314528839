package patch

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/text"
)

// randomSeries returns a file, and blocks that mostly fit it in turn. They repeat lines, build on one
// another, come with line numbers, and lose their indentation.
func randomSeries(r *rand.Rand) (content, patch string) {
	line := func() string { return fmt.Sprintf("%sv%d()\n", strings.Repeat("\t", r.IntN(2)), r.IntN(400)) }
	var lines []string
	for range 150 {
		lines = append(lines, line())
	}
	content, patch = strings.Join(lines, ""), "f.txt\n"
	for range 30 {
		at := r.IntN(len(lines) - 3)
		old := strings.Join(lines[at:at+2+r.IntN(2)], "")
		fresh := fmt.Sprintf("w%d()\n", r.Int())
		replacement := []string{"", fresh, old + line(), line() + old, fresh + lines[r.IntN(len(lines))]}[r.IntN(5)]
		lines = text.SplitLines(strings.Replace(strings.Join(lines, ""), old, replacement, 1))
		switch r.IntN(8) {
		case 0:
			old = strings.ReplaceAll(old, "\n", " \n")
		case 1:
			old = fmt.Sprintf(":start_line:%d\n-------\n%s", at+1, old)
		}
		patch += block(old, replacement)
	}
	if r.IntN(2) == 0 {
		content = text.WithEnding(strings.TrimSuffix(content, "\n"), text.CRLF)
	}
	return content, patch
}

func TestASeriesGivesWhatItsSectionsGiveOneByOne(t *testing.T) {
	r, applied := rand.New(rand.NewPCG(*seed, 1)), 0
	opts := match.Options{Name: "f.txt"}
	for range 200 {
		content, patch := randomSeries(r)
		parsed, err := Parse(patch)
		if err != nil || len(parsed.Sections) != 1 {
			t.Fatalf("%v\n%s", err, patch)
		}
		want, wantFailures := match.Result{Text: content}, []match.Failure(nil)
		for _, s := range parsed.Sections[0].series {
			want, wantFailures = s.Apply(t.Context(), want.Text, opts)
			if wantFailures != nil {
				break
			}
		}
		got, failures := parsed.Sections[0].Apply(t.Context(), content, opts)
		if got.Text != want.Text || fmt.Sprint(failures) != fmt.Sprint(wantFailures) {
			t.Fatalf("got %q, %v\nwant %q, %v\nfrom %q\n%s", got.Text, failures, want.Text, wantFailures, content, patch)
		}
		if failures == nil && text.Apply(content, got.Edits) == got.Text {
			applied++
		}
	}
	if applied < 150 {
		t.Errorf("only %d patches applied", applied)
	}
}

func TestUnrelatedSectionsAreOneBatch(t *testing.T) {
	const n = 100
	var content strings.Builder
	for i := range n {
		fmt.Fprintf(&content, "func f%d() {\n\treturn %d\n}\n", i, i)
	}
	for name, part := range map[string]func(i int) string{
		"blocks":     func(i int) string { return "f.go\n" + block(fmt.Sprintf("\treturn %d\n", i), "\treturn -1\n") },
		"in reverse": func(i int) string { return "f.go\n" + block(fmt.Sprintf("\treturn %d\n}\n", n-1-i), "}\n") },
		"loose":      func(i int) string { return "f.go\n" + block(fmt.Sprintf("  return %d\n", i), "  return -1\n") },
		"by number":  func(i int) string { return "f.go\n" + block(fmt.Sprintf(":start_line:%d\n}\n", 3*i+3), "}\n\n") },
		"V4A":        func(i int) string { return fmt.Sprintf("*** Update File: f.go\n-\treturn %d\n", i) },
	} {
		var patch strings.Builder
		for i := range n {
			patch.WriteString(part(i))
		}
		parsed, err := Parse(patch.String())
		if err != nil {
			t.Fatal(err)
		}
		if _, size := applyBatch(t.Context(), parsed.Sections[0].series, content.String(), match.Options{Name: "f.go"}); size != n {
			t.Errorf("%s: the first batch has %d of %d sections", name, size, n)
		}
	}
}
