package profiles_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
	"github.com/filewright/filewright/internal/tools/profiles"
)

var (
	fullProfile     = profiles.Native(profiles.Full)
	agentProfile    = profiles.Native(profiles.Agent)
	officialProfile = profiles.Official(profiles.Full)
)

func TestEachSchemaAgreesWithItsStruct(t *testing.T) {
	for _, tool := range slices.Concat(fullProfile.Tools, officialProfile.Tools) {
		if err := tool.Params.Check(tool.Run.Arguments); err != nil {
			t.Errorf("%s: %v", tool.Name, err)
		}
		for _, habit := range tool.Habits {
			if own, ok := tool.Params.Find(habit.Name); ok && params.SameName(own.Name, habit.Name) {
				t.Errorf("%s: a habit hides the argument %s", tool.Name, own.Name)
			}
			for _, name := range habit.Sets {
				if p, _ := tool.Params.Find(name); p.Name != name {
					t.Errorf("%s: the habit %s sets %s, which is no argument", tool.Name, habit.Name, name)
				}
			}
		}
		if err := tool.SharedParams.Check(tool.Run.Arguments); err != nil && tool.SharedParams != nil {
			t.Errorf("%s on a shared server: %v", tool.Name, err)
		}
	}
}

func TestAgentProfileLeavesOutFourTools(t *testing.T) {
	listed := tools.Names(agentProfile.Tools)
	lacking := slices.DeleteFunc(tools.Names(fullProfile.Tools), func(name string) bool { return slices.Contains(listed, name) })
	if got := strings.Join(lacking, " "); got != "workspace_read_text find_files_by_extension multiedit create_directory" {
		t.Errorf("it lacks %s", got)
	}
	set, err := tools.Choose(agentProfile, tools.Choice{Enable: lacking})
	fixture.Must(t, err)
	if _, err := set.Find("multiedit"); err != nil {
		t.Error(err)
	}
}

func TestRenameSymbolIsOfferedOnlyWithLanguageServers(t *testing.T) {
	for _, withLSP := range []bool{false, true} {
		set, err := tools.Choose(agentProfile, tools.Choice{LSP: withLSP})
		fixture.Must(t, err)
		if _, err := set.Find("rename_symbol"); (err == nil) != withLSP || err != nil && !strings.Contains(err.Error(), "--lsp") {
			t.Errorf("with --lsp=%t: %v", withLSP, err)
		}
	}
}
