package filewright_test

import (
	"strings"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

// open returns a workspace of one root, with a state folder of its own unless the options name one.
func open(t testing.TB, dir string, options filewright.Options) *filewright.Workspace {
	t.Helper()
	return openAll(t, []string{dir}, options)
}

func openAll(t testing.TB, roots []string, options filewright.Options) *filewright.Workspace {
	t.Helper()
	if options.StateDir == "" {
		options.StateDir = fixture.Dir(t, nil)
	}
	w, err := filewright.Open(roots, options)
	fixture.Must(t, err)
	t.Cleanup(func() { w.Close() })
	return w
}

func replacing(path, oldText, newText string) filewright.EditRequest {
	return filewright.EditRequest{Path: path, Edits: []filewright.Edit{{Old: oldText, New: newText}}}
}

// expectCode fails the test unless err has the code, and a message with all the parts.
func expectCode(t testing.TB, err error, code filewright.Code, parts ...string) {
	t.Helper()
	if filewright.CodeOf(err) != code || code == "" && err != nil {
		t.Fatalf("got the error %v, want the code %q", err, code)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Fatalf("%q is missing from the error: %v", part, err)
		}
	}
}
