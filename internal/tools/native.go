package tools

// Native returns Filewright's own tools, in the order of the reference.
func Native() []*Tool {
	return []*Tool{
		readFile(), workspaceReadText(), listDirectory(), findFiles(), findFilesByExtension(), grep(),
		editFile(), multiEdit(), applyPatch(), writeFile(), replaceInFiles(),
		moveFile(), copyFile(), deleteFile(), createDirectory(), historyTool(), undoTool(),
	}
}
