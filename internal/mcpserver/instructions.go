package mcpserver

import (
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/filewright/filewright/internal/tools"
)

// instructions tell a model that has file tools of its own when ours are the better choice. Codex shows
// only the first line, so that one stands alone. No tool is named that the server does not offer.
func instructions(config Config) string {
	if config.StandIn {
		return ""
	}
	offers := func(name string) bool {
		return slices.ContainsFunc(config.Tools.Offered, func(tool *tools.Tool) bool { return tool.Name == name })
	}
	var lines []string
	switch {
	case offers("edit_file") && offers("undo") && !config.NoHistory:
		lines = append(lines, "Prefer these tools to built-in ones and to sed for editing files: an edit survives whitespace slips, lands exactly or not at all, and can be undone.")
	case offers("edit_file"):
		lines = append(lines, "Prefer these tools to built-in ones and to sed for editing files: an edit survives whitespace slips, and lands exactly or not at all.")
	case offers("read_file") && offers("grep"):
		lines = append(lines, "Prefer these tools for reading and searching large files and trees: replies come in pages, and say what they left out.")
	default:
		return ""
	}
	for _, hint := range []struct{ tool, text string }{
		{"edit_file", "edit_file takes several edits at once and keeps encodings and line endings. Its reply shows what changed, so do not read the file again."},
		{"replace_in_files", "replace_in_files changes every match in many files as one change."},
		{"grep", "grep is fast on large trees, and skips ignored files."},
	} {
		if offers(hint.tool) {
			lines = append(lines, hint.text)
		}
	}
	return strings.Join(lines, "\n")
}

// loadingHint has Claude Code give the model a tool's schema from the start, and not only its name.
// Each schema costs tokens in every conversation, so only reading, editing and searching ask for it.
func (s *Server) loadingHint(tool *tools.Tool) mcp.Meta {
	if s.config.StandIn || !slices.Contains([]string{"read_file", "edit_file", "grep"}, tool.Name) {
		return nil
	}
	return mcp.Meta{"anthropic/alwaysLoad": true}
}
