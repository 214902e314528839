package symbols

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/symbols/grammar"
)

func TestWhatIsNotCovered(t *testing.T) {
	_, err := Parse(t.Context(), "notes.txt", "text")
	if !fault.Is(err, fault.InvalidArgument) || !strings.Contains(err.Error(), "through") {
		t.Errorf("an unknown language: %v", err)
	}
	_, err = Parse(t.Context(), "a.py", "def heat(): pass")
	if grammar.Built != (err == nil) || grammar.Built != Covers(lang.Python) || grammar.Built != HasGrammar(lang.Python) {
		t.Fatalf("with grammars %v: %v", grammar.Built, err)
	}
	if err != nil && !strings.Contains(err.Error(), "CGO_ENABLED=1") {
		t.Errorf("no cure in: %v", err)
	}
}

func staircase(head string, steps int) string {
	var source strings.Builder
	for i := range steps {
		source.WriteString(strings.Repeat(" ", i) + head + "\n")
	}
	return source.String()
}

func TestLimits(t *testing.T) {
	for _, c := range []struct{ file, source, want string }{
		{"a.go", strings.Repeat("\n", MaxSize+1), "at most 4"},
		{"a.json", "[" + strings.Repeat("[],", MaxSymbols+1) + "]", "more than 200000"},
		{"a.json", strings.Repeat("[", 1e6), "too deeply"},
		{"a.yaml", staircase("a:", 600), "too deeply"},
		{"a.yaml", strings.Repeat("[", 1e5), "too deeply"},
		{"a.toml", "a = " + strings.Repeat("[", 1e6), "too deeply"},
		{"a.toml", "[" + strings.Repeat("a.", 1e5) + "a]", "too deeply"},
		{"a.md", strings.Repeat("> - ", 1e5), "too deeply"},
		{"a.go", "package p\nvar a = " + strings.Repeat("(", 2e5), "too deeply"},
		{"a.js", strings.Repeat("function a() {", 200) + strings.Repeat("}", 200), "too deeply"},
		{"a.rs", "const A: u8 = " + strings.Repeat("(", 1e4) + "1" + strings.Repeat(")", 1e4) + ";", "too deeply"},
		// Unguarded, this takes minutes and 11 GB in one step that cannot be interrupted.
		{"a.java", strings.Repeat("a<", 30_000), "too tangled"},
		// Unguarded, each of these trips an assertion in C, which ends the process.
		{"a.py", staircase("if 'a':", 600), "too deeply"},
		{"a.rb", "a = <<" + strings.Repeat("A", 300) + "\nb\n", "too deeply"},
		{"a.rb", "f(" + strings.Repeat("<<"+strings.Repeat("A", 27)+",", 40) + ")\n", "too deeply"},
	} {
		if !Covers(lang.Of(c.file, "").Name) {
			continue
		}
		_, err := Parse(t.Context(), c.file, c.source)
		if !fault.Is(err, fault.TooLarge) || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "offset") {
			t.Errorf("%s, %.30q: %v", c.file, c.source, err)
		}
	}
}

func TestDeepestValidPython(t *testing.T) {
	if Covers(lang.Python) {
		source := staircase("if a:", 98) + strings.Repeat(" ", 98) + "def heat(): pass\n"
		if got := mustParse(t, "a.py", source).Symbols; len(got) != 1 {
			t.Errorf("%d symbols", len(got))
		}
	}
}

func TestKotlinEndsInAnAnnotation(t *testing.T) {
	if Covers(lang.Kotlin) {
		if outline := mustParse(t, "a.kt", "class A {\n val a = 1\n @b("); len(outline.Errors) == 0 {
			t.Error("no error")
		}
	}
}

func TestCancelledParseIsNotKept(t *testing.T) {
	for file, line := range map[string]string{"a.yaml": "- a: 1\n", "a.py": "def heat(): pass\n"} {
		if !Covers(lang.Of(file, "").Name) {
			continue
		}
		source := strings.Repeat(line, 5000) + fmt.Sprintln("#", time.Now())
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := Parse(ctx, file, source); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", file, err)
		}
		if got := len(mustParse(t, file, source).Symbols); got != 5000 {
			t.Errorf("%s: %d symbols", file, got)
		}
	}
}

func TestCacheGoesByContentAndLanguage(t *testing.T) {
	const source = "# a: 1\nb: 2\n"
	first, again, other := mustParse(t, "a.md", source), mustParse(t, "b.md", source), mustParse(t, "a.yaml", source)
	if first.Symbols[0] != again.Symbols[0] || again.File != "b.md" || other.Symbols[0].Name() != "b" {
		t.Error(first, again, other)
	}
}

func TestCacheIsBounded(t *testing.T) {
	small := cache{limit: 10_000}
	keyOf := func(i int) key { return key{lang.Go, fmt.Sprintf("%1000d", i)} }
	for i := range 50 {
		small.put(keyOf(i), result{})
		if _, kept := small.get(keyOf(0)); !kept || small.size > small.limit {
			t.Fatalf("after %d: the one in use kept %v, size %d", i, kept, small.size)
		}
	}
	if _, kept := small.get(keyOf(1)); kept || len(small.entries) != small.byUse.Len() {
		t.Error("an old entry is kept")
	}

	small.put(keyOf(99), result{err: context.DeadlineExceeded})
	_, keptAtFirst := small.get(keyOf(99))
	small.entries[keyOf(99)].Value.(*entry).made = time.Now().Add(-time.Hour)
	if _, keptLater := small.get(keyOf(99)); !keptAtFirst || keptLater {
		t.Errorf("a parse that ran out of time: kept at first %v, later %v", keptAtFirst, keptLater)
	}
}

// Damaged samples are parsed side by side, as a search does it.
func TestDamagedSamples(t *testing.T) {
	var group sync.WaitGroup
	for i, sample := range samples(t) {
		random := rand.New(rand.NewPCG(1, uint64(i)))
		var sources []string
		for range 40 {
			from, to := random.IntN(len(sample.source)), random.IntN(len(sample.source))
			cut := min(from+random.IntN(9), len(sample.source))
			sources = append(sources, sample.source[:from], sample.source[:from]+sample.source[cut:], sample.source[:from]+sample.source[to:])
		}
		group.Go(func() {
			t.Run(sample.name, func(t *testing.T) {
				for _, source := range sources {
					checkShape(t, source, mustParse(t, sample.name, source))
				}
			})
		})
	}
	group.Wait()
}

func FuzzParse(f *testing.F) {
	all := samples(f)
	for i, sample := range all {
		f.Add(uint8(i), sample.source)
	}
	f.Fuzz(func(t *testing.T, which uint8, source string) {
		outline, err := Parse(t.Context(), all[int(which)%len(all)].name, source)
		if fault.Is(err, fault.TooLarge) {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		checkShape(t, source, outline)
	})
}

func TestGoFunctionWithManyErrors(t *testing.T) {
	source := "package p\n\nfunc heat() {\n" + strings.Repeat("\tif )\n", 30) + "}\n"
	if s, err := mustParse(t, "a.go", source).Find("heat", 0); err != nil || !s.InDoubt {
		t.Errorf("%+v, %v", s, err)
	}
}
