package match

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// numberedCode returns lines of code that all differ.
func numberedCode(from, to int) string {
	var out strings.Builder
	for i := from; i < to; i++ {
		switch i % 10 {
		case 0:
			fmt.Fprintf(&out, "func handler%d(ctx Context) error {\n", i)
		case 4:
			fmt.Fprintf(&out, "\t// Step %d must follow the one before.\n", i)
		case 9:
			out.WriteString("}\n")
		default:
			fmt.Fprintf(&out, "\tvalue%d := compute(ctx, \"key\", %d)\n", i, i*7)
		}
	}
	return out.String()
}

// scene is a file with an edit that matches exactly and one that misses narrowly.
type scene struct {
	content     string
	exact, miss Edit
}

func codeScene(oldLines int) func(int) scene {
	return func(lines int) scene {
		old := numberedCode(lines/2, lines/2+oldLines)
		at := strings.LastIndex(old, "compute")
		stale := old[:at] + "lookup" + old[at+len("compute"):]
		return scene{numberedCode(0, lines), Edit{Old: old, New: old + "done()\n"}, Edit{Old: stale, New: stale + "done()\n"}}
	}
}

func identicalScene(oldLines int) func(int) scene {
	return func(lines int) scene {
		const line = "\ttotal = append(total, measure(item))\n"
		half, run := strings.Repeat(line, lines/2), strings.Repeat(line, oldLines-1)
		return scene{half + "\tflush()\n" + half, Edit{Old: run + "\tflush()\n", New: run + "\tsync()\n"}, Edit{Old: run + "\tclose()\n", New: run + "\tsync()\n"}}
	}
}

func timed(b *testing.B, content string, edits []Edit, lands bool) time.Duration {
	b.Helper()
	start := time.Now()
	if _, failures := Apply(b.Context(), content, edits, Options{Name: "a.go"}); (len(failures) == 0) != lands {
		b.Fatalf("failures: %v", failures)
	}
	return time.Since(start)
}

// commonWordsScene has a miss whose words are all over the file.
func commonWordsScene(lines int) scene {
	s := codeScene(6)(lines)
	s.miss = Edit{Old: "compute(\"key\", ctx)", New: "compute(ctx)"}
	return s
}

// commonLinesScene has a miss whose first and last lines are all over the file, which must then be indexed whole.
func commonLinesScene(lines int) scene {
	s := codeScene(6)(lines)
	s.miss = Edit{Old: "error {\n}", New: "error {\nreturn\n}"}
	return s
}

// BenchmarkMiss reports the cost of a miss with its diagnosis: against an exact edit at 100,000
// lines, and at 1,000,000 lines against 100,000. Each round visits ten copies of the smaller file,
// so that it gains nothing from the processor's cache. The best round counts, to shed noise.
func BenchmarkMiss(b *testing.B) {
	for _, shape := range []struct {
		name string
		make func(lines int) scene
	}{
		{"code", codeScene(6)}, {"code-5000-line-oldText", codeScene(5000)},
		{"identical-lines", identicalScene(6)}, {"identical-lines-5000-line-oldText", identicalScene(5000)},
		{"only-common-words", commonWordsScene}, {"only-common-lines", commonLinesScene},
	} {
		b.Run(shape.name, func(b *testing.B) {
			small, large := shape.make(100_000), shape.make(1_000_000)
			copies := make([]string, 10)
			for i := range copies {
				copies[i] = strings.Clone(small.content)
			}
			mean := func(edit Edit, lands bool) (sum time.Duration) {
				for _, content := range copies {
					sum += timed(b, content, []Edit{edit}, lands)
				}
				return sum / time.Duration(len(copies))
			}
			exact, miss, largeMiss := time.Hour, time.Hour, time.Hour
			for b.Loop() {
				exact, miss = min(exact, mean(small.exact, true)), min(miss, mean(small.miss, false))
				largeMiss = min(largeMiss, timed(b, large.content, []Edit{large.miss}, false))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(exact.Seconds()*1000, "exact-ms")
			b.ReportMetric(float64(miss)/float64(exact), "miss/exact")
			b.ReportMetric(float64(largeMiss)/float64(miss), "1M/100k")
		})
	}
}

// BenchmarkEdits reports calls on a 100,000-line file against the plainest code for the job, strings.ReplaceAll.
func BenchmarkEdits(b *testing.B) {
	content := numberedCode(0, 100_000)
	var many []Edit
	for i := range 1000 {
		many = append(many, Edit{Old: fmt.Sprintf("func handler%d(", i*100), New: fmt.Sprintf("func serve%d(", i*100)})
	}
	for _, call := range []struct {
		name  string
		edits []Edit
	}{
		{"one", many[500:501]}, {"1000-edits", many},
		{"replaceAll-100000-hits", []Edit{{Old: "\n", New: ";\n", ReplaceAll: true}}},
		{"forgiven", one(strings.ReplaceAll(numberedCode(50_000, 50_006), "\t", "  "), "")},
	} {
		b.Run(call.name, func(b *testing.B) {
			ours, plain := time.Hour, time.Hour
			for b.Loop() {
				ours = min(ours, timed(b, content, call.edits, true))
				start, result := time.Now(), content
				for _, edit := range call.edits {
					result = strings.ReplaceAll(result, edit.Old, edit.New)
				}
				plain = min(plain, time.Since(start))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours.Seconds()*1000, "ms")
			b.ReportMetric(float64(ours)/float64(plain), "ours/ReplaceAll")
		})
	}
}
