package glob

import (
	"strings"
	"testing"
)

func TestExtended(t *testing.T) {
	for _, c := range []struct{ pattern, matches, misses string }{
		{"**/!(*.test).js", "a.js d/b.js", "a.test.js d/b.test.js a.ts"},
		{"+(ab|c).*(x)", "abcab. c.xx", "a. .x"},
		{"log{08..12..2}", "log08 log12", "log8 log09"},
		{"{a,b/{c..e}}/**", "a/x b/d/x/y", "a b/d b/f/x"},
		{"[[:upper:]_][![:digit:]]", "Éa _-", "aa A1"},
		{"{a}[b+(c", "{a}[b+(c", "ab"},
	} {
		e, err := CompileExtended(c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		for want, paths := range map[bool]string{true: c.matches, false: c.misses} {
			for path := range strings.FieldsSeq(paths) {
				if e.Match(path) != want {
					t.Errorf("%s on %s is not %t", c.pattern, path, want)
				}
			}
		}
	}
}

func TestExtendedRefusesWhatItWouldMisreadOrNeverFinish(t *testing.T) {
	for _, pattern := range []string{"+(a|!(b))", "{1..999999999}", strings.Repeat("{a,b}", 11), "!(a)!(b)!(c)!(d)", "[z-a]"} {
		if _, err := CompileExtended(pattern); err == nil {
			t.Errorf("%s is accepted", pattern)
		}
	}
}

// A name with each of its characters escaped matches itself, and no pattern is a problem.
func FuzzExtended(f *testing.F) {
	for _, seed := range []string{"**/*.@(go|ts)", "!(a)/[b", "{a}?(x){1..3}", `a\`, `[\]]`, "[[:alpha:]-]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		if e, err := CompileExtended(pattern); err == nil {
			e.Match("a/b.go")
		}
		name := strings.ReplaceAll(pattern, "/", "")
		if e, err := CompileExtended(`\` + strings.Join(strings.Split(name, ""), `\`)); err == nil && name != "" && !e.Match(name) {
			t.Fatalf("%q does not match itself", name)
		}
	})
}
