package glob

import (
	"path"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

func TestRules(t *testing.T) {
	for _, c := range []struct {
		rules, path string
		want        Verdict
	}{
		{"*.o", "a/b.o", Ignore},
		{"*.o\n!b.*", "a/b.o", Keep},
		{"!b.*\n*.o", "a/b.o", Ignore},
		{"/b", "a/b", Unmentioned},
		{"a/b", "x/a/b", Unmentioned},
		{"**/a/b", "x/a/b", Ignore},
		{"a/**/b", "a/b", Ignore},
		{"a/**", "a/", Unmentioned},
		{"a/**", "a/b/c", Ignore},
		{"a/", "a", Unmentioned},
		{"a/", "x/a/", Ignore},
		{`\#a`, "#a", Ignore},
		{"#a", "#a", Unmentioned},
		{`\!a`, "!a", Ignore},
		{`a\ `, "a ", Ignore},
		{"a  \r\n", "a", Ignore},
		{"[\nb", "b", Ignore},
		{"??", "é", Ignore},
		{"*.{c,h}", "x.h", Ignore},
		{"log.[[:digit:]]*", "a/log.1", Ignore},
		{"log.[[:digit:]]*", "log.d]", Unmentioned},
		{"[![:upper:][:digit:]_]x", "ax", Ignore},
		{"[![:upper:][:digit:]_]x", "_x", Unmentioned},
		{"x[[:punct:]]", "a/x~", Ignore},
		{"x[[:punct:]]", "xa", Unmentioned},
		{"[]a]", "]", Ignore},
		{`\[[:digit:]]`, "[1", Unmentioned},
	} {
		got := Unmentioned
		if rules := ParseRules(c.rules); rules != nil {
			name, isFolder := strings.CutSuffix(c.path, "/")
			got = rules.Match(name, path.Base(name), isFolder)
		}
		if got != c.want {
			t.Errorf("%q on %s: got %d, want %d", c.rules, c.path, got, c.want)
		}
	}
}

// FuzzRules checks that the shortcuts never change what the glob itself says.
func FuzzRules(f *testing.F) {
	for _, rule := range []string{"*.c", "a/**/b.c", "**/b.[ch]", "{a,b}/*", `*\.c`, "*b*"} {
		f.Add(rule, "a/b.c")
	}
	f.Fuzz(func(t *testing.T, line, name string) {
		r, ok := parseRule(line)
		if !ok || len(line) > 40 || strings.Contains(line, "\n") ||
			strings.HasPrefix(line, "\uFEFF") || path.Clean("/"+name) != "/"+name || name == "" {
			return
		}
		subject := path.Base(name)
		if r.anchored {
			subject = name
		}
		want := doublestar.MatchUnvalidated(widen(r.pattern), widen(subject))
		if got := ParseRules(line).Match(name, path.Base(name), true) != Unmentioned; got != want {
			t.Errorf("%q on %q: got %v", line, name, got)
		}
	})
}
