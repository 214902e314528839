package search

import (
	"fmt"
	"strings"
	"testing"
)

func TestHintsAtAPatternThatWasMeantOtherwise(t *testing.T) {
	tr := newTree(t, map[string]string{
		"a": "user.name = arr[0] + os.Exit + v(\\d+)\n", "b": "\nuser_name, arr0, OS.EXIT, v12\n", "hindi": "किताबें\n",
	})
	for _, c := range []struct {
		query GrepQuery
		hint  string // empty for none
	}{
		{GrepQuery{Pattern: Pattern{Text: "user.name"}, Replacing: true}, `stands in a as plain text, but was read as a regexp, which matches "user_name" at b:2`},
		{GrepQuery{Pattern: Pattern{Text: "arr[0]"}, Replacing: true}, `matches "arr0" at b:2`},
		{GrepQuery{Pattern: Pattern{Text: "user.name"}}, ""},
		{GrepQuery{Pattern: Pattern{Text: "user.name", Literal: true}, Replacing: true}, ""},
		{GrepQuery{Pattern: Pattern{Text: "os.Exit", IgnoreCase: true}, Replacing: true}, ""},
		{GrepQuery{Pattern: Pattern{Text: "user[._]name"}, Replacing: true}, ""},
		{GrepQuery{Pattern: Pattern{Text: `v(\d+)`}, Replacing: true}, ""},
		{GrepQuery{Pattern: Pattern{Text: `\<arr\>`}}, `Write \b`},
		{GrepQuery{Pattern: Pattern{Text: `v[0-9]\+`}}, "for a repeat"},
		{GrepQuery{Pattern: Pattern{Text: `ar\{2\}`}}, "for a repeat"},
		{GrepQuery{Pattern: Pattern{Text: `a\+b|\{name\}`}}, ""},
		{GrepQuery{Pattern: Pattern{Text: "किताब", Literal: true}}, "In hindi the text goes on with a combining mark"},
		{GrepQuery{Pattern: Pattern{Text: "कलम"}}, ""},
	} {
		hints := tr.grep(c.query).Hints
		if (len(hints) > 0) != (c.hint != "") || !strings.Contains(fmt.Sprint(hints), c.hint) {
			t.Errorf("%+v: got %s", c.query.Pattern, hints)
		}
	}
	equal(t, "the advice for marks", tr.grep(GrepQuery{Pattern: Pattern{Text: `किताब\pM*`}}).TotalLines, 1)
}
