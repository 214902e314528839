// Package agent is the profile for coding agents, which pay for every token and whose clients cut long replies.
// It has the tools of package full, without those that repeat another's job, and shows their results briefly.
package agent

import (
	"slices"

	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/full"
)

// limit is below what the clients pass on whole. Codex cuts the middle out of a reply of 48 KiB, and
// opencode the end off one of 2,000 lines.
var limit = tools.Size{Bytes: 30 << 10, Lines: 1900}

// brief spends bytes only on what the caller does not know already, or needs for its next call.
var brief = full.Style{
	Change: changeInRows, HashedFiles: 2,
	MatchRows: groupedMatchRows, EnclosingSymbols: true,
	Cells: true, OutlineOfRest: true,
}

// unlisted are the tools whose job edit_file, read_file, find_files and write_file do too.
var unlisted = []string{"multiedit", "workspace_read_text", "find_files_by_extension", "create_directory"}

// descriptions replace those that speak of the default profile's replies.
var descriptions = map[string]string{
	"grep": "Search file contents. Returns each path, then line:text rows under their enclosing symbols.",
}

// Profile returns the profile of --profile agent.
func Profile() tools.Profile {
	profile := tools.Profile{Name: "agent", Limit: limit, LimitsWhole: true, GuardsOverwrites: true}
	for _, tool := range full.Tools(brief) {
		if description, ok := descriptions[tool.Name]; ok {
			tool.Description = description
		}
		if slices.Contains(unlisted, tool.Name) {
			profile.Extras = append(profile.Extras, tool)
		} else {
			profile.Tools = append(profile.Tools, tool)
		}
	}
	return profile
}

