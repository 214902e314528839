package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/filewright/filewright/internal/fixture"
)

func TestWhatAModelIsToldAtTheStart(t *testing.T) {
	dir := fixture.Dir(t, nil)
	for _, c := range []struct {
		flag, revision, firstLine, absent string
		loaded                            []string
	}{
		{"--no-index", handshakeRevision, "can be undone.", "official", []string{"edit_file", "grep", "read_file"}},
		{"--no-history", statelessRevision, "editing files", "undone", []string{"edit_file", "grep", "read_file"}},
		{"--read-only", handshakeRevision, "reading and searching", "edit", []string{"grep", "read_file"}},
		{"--compat=official", handshakeRevision, "", " ", nil},
	} {
		s := dial(t, sdkClient(mcp.ClientOptions{}), overStdio(t, c.flag, dir), c.revision)
		told := s.InitializeResult().Instructions
		firstLine, _, _ := strings.Cut(told, "\n")
		if !strings.Contains(firstLine, c.firstLine) || strings.Contains(told, c.absent) || len(told) > 600 {
			t.Errorf("%s: the instructions are %q", c.flag, told)
		}
		list, err := s.ListTools(t.Context(), nil)
		fixture.Must(t, err)
		var loaded []string
		for _, tool := range list.Tools {
			if tool.Meta["anthropic/alwaysLoad"] == true {
				loaded = append(loaded, tool.Name)
			}
		}
		if !slices.Equal(loaded, c.loaded) {
			t.Errorf("%s: loaded from the start: %q", c.flag, loaded)
		}
	}
}
