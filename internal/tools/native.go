package tools

// Native returns Filewright's own tools, in the order of the reference.
func Native() []*Tool {
	return []*Tool{
		readFile(), workspaceReadText(), findFilesByExtension(),
		editFile(), multiEdit(), writeFile(),
		moveFile(), copyFile(), deleteFile(), createDirectory(), historyTool(), undoTool(),
	}
}
