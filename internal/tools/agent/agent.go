// Package agent is the profile for coding agents, which pay for every token and whose clients cut long replies.
// It has the tools of package full, without those that repeat another's job, and shows their results briefly.
package agent

import (
	"cmp"
	"slices"

	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/full"
)

// limit is below what the clients pass on whole. Codex cuts the middle out of a reply of 48 KiB, and
// opencode the end off one of 2,000 lines.
var limit = tools.Size{Bytes: 30 << 10, Lines: 1900}

// brief spends bytes only on what the caller does not know already, or needs for its next call.
var brief = full.Style{
	Change: changeInRows, HashedFiles: 2, ComparesWrites: true,
	MatchRows: groupedMatchRows, EnclosingSymbols: true,
	Cells: true, OutlineOfRest: true,
}

// unlisted are the tools whose job edit_file, read_file, find_files and write_file do too.
var unlisted = []string{"multiedit", "workspace_read_text", "find_files_by_extension", "create_directory"}

// descriptions replace those that speak of the default profile's replies, or that can be shorter.
var descriptions = map[string]string{
	"grep":             "Search file contents. Returns line:text rows under each path and [enclosing symbol].",
	"history":          "List changes, or show a diff.",
	"replace_in_files": "Replace all that grep finds, as one change. To rename, set word and in: code.",
	"write_file":       "Create (with folders), overwrite or append to a file, keeping its encoding and endings. For a part use edit_file.",
}

// selfExplaining are the arguments that go without a description here, to keep the list under 10,000 bytes.
// Their names say enough, or the reply that calls for one explains it.
var selfExplaining = map[string][]string{
	"edit_file":     {"encoding", "expectedHash"},
	"grep":          {"path", "output", "literal"},
	"history":       {"path", "maxResults", "offset"},
	"read_file":     {"encoding", "line"},
	"rename_symbol": {"line"},
	"undo":          {"path"},
	"write_file":    {"encoding"},
}

// Profile returns the profile of --profile agent.
func Profile() tools.Profile {
	profile := tools.Profile{Name: "agent", Limit: limit, LimitsWhole: true, GuardsOverwrites: true}
	for _, tool := range full.Tools(brief) {
		shortenDescriptions(tool)
		if slices.Contains(unlisted, tool.Name) {
			profile.Extras = append(profile.Extras, tool)
		} else {
			profile.Tools = append(profile.Tools, tool)
		}
	}
	return profile
}

func shortenDescriptions(tool *tools.Tool) {
	tool.Description = cmp.Or(descriptions[tool.Name], tool.Description)
	for i, p := range tool.Params {
		if slices.Contains(selfExplaining[tool.Name], p.Name) {
			tool.Params[i].Doc = ""
		}
	}
}
