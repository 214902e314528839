// Package full holds Filewright's own tools, one to a file, and the default profile, which offers them all.
package full

import "github.com/filewright/filewright/internal/tools"

// Profile returns the default profile.
func Profile() tools.Profile {
	return tools.Profile{
		Name:             "full",
		Tools:            Tools(detailed),
		Limit:            tools.Size{Bytes: tools.DefaultMaxOutput, Lines: tools.AnyLines},
		GuardsOverwrites: true,
	}
}

// Tools returns the tools in the order of the reference. They show their results in the given style.
func Tools(style Style) []*tools.Tool {
	t := toolbox{style}
	all := []*tools.Tool{
		t.readFile(),
		t.workspaceReadText(),
		t.listDirectory(),
		t.findFiles(),
		t.findFilesByExtension(),
		t.grep(),
		t.editFile(),
		t.multiEdit(),
		t.moveText(),
		t.applyPatch(),
		t.writeFile(),
		t.replaceInFiles(),
		t.renameSymbol(),
		t.moveFile(),
		t.copyFile(),
		t.deleteFile(),
		t.createDirectory(),
		t.history(),
		t.undo(),
	}
	for _, tool := range all {
		tool.Habits = habitsOf(tool.Name)
	}
	return all
}

// toolbox has two methods for each tool: one describes it, and one runs it.
type toolbox struct{ style Style }
