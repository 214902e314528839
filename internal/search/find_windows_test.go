package search

import (
	"strings"
	"testing"
)

func TestGlobsWithBackslashes(t *testing.T) {
	tr := newTree(t, empty(`a.go src/b.go src/deep/c.go app/[id]/page.tsx`))
	for pattern, want := range map[string]string{
		`src\*.go`: "src/b.go", `src\**\*.go`: "src/b.go src/deep/c.go", `.\*.go`: "a.go", `app\[id]\*.tsx`: "app/[id]/page.tsx",
		`app/\[id\]/*`: "app/[id]/page.tsx", strings.ToLower(tr.dir) + `\src\*.go`: "src/b.go",
	} {
		found, err := Find(t.Context(), FindQuery{Starts: tr.starts("."), Pattern: pattern})
		must(t, err)
		equal(t, pattern, joined(found.Paths), want)
	}
}
