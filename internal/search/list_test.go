package search

import (
	"fmt"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
)

func outline(entries []Entry) string {
	var parts []string
	for _, e := range entries {
		part := e.Path.Base()
		if e.Secret {
			part += "!"
		}
		switch {
		case e.Kind == Link:
			part += "->" + e.Target
		case e.Kind != Directory:
			part += fmt.Sprint("=", e.Size)
		case e.Children != nil:
			part += "[" + outline(e.Children) + "]"
		case e.Collapsed:
			part += fmt.Sprintf("(%d+%d collapsed)", e.Files, e.Folders)
		default:
			part += fmt.Sprintf("(%d+%d)", e.Files, e.Folders)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestList(t *testing.T) {
	tr := newTree(t, map[string]string{
		".ignore": "*.o\n", ".git/HEAD": "", ".ssh/id": "k", "a.o": "", "big/1": "", "big/2": "", "big/3": "", "big/x.o": "",
		"link": "-> big", "private/a": "", "src/deep/f": "abc",
	}, "private")
	for _, c := range []struct {
		start         string
		query         ListQuery
		want          string
		next, ignored int
	}{
		{".", ListQuery{}, ".ignore=4 .ssh!(1+0) big(3+0) link->big src(0+1)", 0, 1},
		{".", ListQuery{Depth: 9}, ".ignore=4 .ssh![id!=1] big[1=0 2=0 3=0] link->big src[deep[f=3]]", 0, 2},
		{".", ListQuery{Depth: 2, MaxEntries: 7}, ".ignore=4 .ssh![id!=1] big(3+0 collapsed) link->big src[deep(1+0)]", 0, 1},
		{".", ListQuery{Offset: 2, MaxEntries: 2}, "big(3+0) link->big", 4, 1},
		{".", ListQuery{Offset: 99}, "", 0, 1},
		{"big", ListQuery{}, "1=0 2=0 3=0", 0, 1},
		{"big", ListQuery{IncludeIgnored: true}, "1=0 2=0 3=0 x.o=0", 0, 0},
		{".ssh", ListQuery{}, "id!=1", 0, 0},
		{"src/deep/f", ListQuery{}, "f=3", 0, 0},
	} {
		c.query.Start = tr.path(c.start)
		listing, err := List(t.Context(), c.query)
		must(t, err)
		equal(t, fmt.Sprintf("%+v", c.query), fmt.Sprint(outline(listing.Entries), listing.Next, listing.Skipped.Ignored), fmt.Sprint(c.want, c.next, c.ignored))
	}
	_, err := List(t.Context(), ListQuery{Start: tr.path("private")})
	refused(t, err, fault.Denied, "--deny")
}
