package filewright

import (
	"context"

	"github.com/filewright/filewright/internal/engine"
)

// IfExists says what Write does to a file that exists.
type IfExists string

// The choices. The zero value is IfExistsOverwrite.
const (
	IfExistsOverwrite IfExists = "overwrite"
	IfExistsFail      IfExists = "fail"
	IfExistsAppend    IfExists = "append"
)

// WriteRequest asks for a whole file to be written.
type WriteRequest struct {
	Path, Content string
	IfExists      IfExists
	// ExpectedHash, if set, must be the hash of the existing file.
	ExpectedHash string
	// LineEndings is "lf" or "crlf". If it is empty, an existing file keeps its own, and a new one
	// gets those of Content.
	LineEndings string
	// Encoding is a label such as "utf-8", "utf-8-bom", "utf-16le" or "windows-1252". If it is empty,
	// an existing file keeps its encoding and BOM, and a new one is UTF-8. When appending, it names the
	// encoding that the file has.
	Encoding string
	// Raw writes the bytes of Content as they are, whatever the file had. It excludes the two fields above.
	Raw bool
	// Executable, if not nil, sets or clears the execute bits.
	Executable *bool
	// Diff asks for the diff of the change, which takes time for a large file.
	Diff bool
}

// Write writes a file, and makes the folders above it.
func (w *Workspace) Write(ctx context.Context, req WriteRequest) (*Change, error) {
	change, err := w.engine.Write(ctx, engine.WriteRequest{
		Path: req.Path, Content: req.Content, IfExists: engine.IfExists(req.IfExists), ExpectedHash: req.ExpectedHash,
		LineEndings: req.LineEndings, Encoding: req.Encoding, Raw: req.Raw, Diff: req.Diff, Executable: req.Executable,
	})
	return newChange(ctx, change), newError(ctx, err)
}
