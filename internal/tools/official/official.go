// Package official holds the tools of @modelcontextprotocol/server-filesystem, with its names, arguments
// and texts. They are adapters over the library; docs/migration.md lists where they differ from it.
package official

import (
	"errors"
	"fmt"

	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/wording"

	"github.com/filewright/filewright/internal/fault"
)

// Profile returns the profile of --compat official.
func Profile() tools.Profile {
	return tools.Profile{
		Name:               "official",
		Tools:              Tools(),
		ToolNames:          map[wording.Tool]string{wording.ReadFile: "read_text_file"},
		Limit:              tools.Size{Bytes: tools.DefaultMaxOutput, Lines: tools.AnyLines},
		FirstMatch:         true,
		PrefersClientRoots: true,
	}
}

// Tools returns the official server's tools. As there, each ignores unknown arguments, has a structured
// result, and gives all of its answer in one reply.
func Tools() []*tools.Tool {
	all := []*tools.Tool{
		readText("read_file", "The older name of read_text_file."),
		readText("read_text_file", "Read a whole file as text, or its first or last lines."),
		readMediaFile(), readMultipleFiles(), writeFile(), editFile(), createDirectory(),
		listDirectory(), listDirectoryWithSizes(), directoryTree(), moveFile(), searchFiles(), getFileInfo(), listAllowedDirectories(),
	}
	for _, tool := range all {
		tool.Lenient, tool.ResultKey, tool.Whole, tool.ErrorText = true, "content", true, errorText
	}
	return all
}

// ownError is a failure for which the official server has words of its own.
type ownError struct {
	message string
	cause   error // gives the code
}

func (e *ownError) Error() string { return e.message }
func (e *ownError) Unwrap() error { return e.cause }

func worded(code fault.Code, format string, args ...any) error {
	return &ownError{fmt.Sprintf(format, args...), &fault.Refusal{Code: code}}
}

func errorText(c *tools.Call, err error) string {
	if own, ok := errors.AsType[*ownError](err); ok {
		return own.message
	}
	return c.Word(err)
}
