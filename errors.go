package filewright

import (
	"errors"

	"github.com/filewright/filewright/internal/fault"
)

// Error is a refusal or failure, with two fields: Code, of type [Code], and Message, a string that
// names the cause and says what to do next. Its text is the code, a colon and the message.
// For errors.Is, a missing or taken path is fs.ErrNotExist or fs.ErrExist.
type Error = fault.Error

// Code names a kind of failure. Later versions may add codes.
type Code = fault.Code

// The codes.
const (
	CodeNoMatch          Code = fault.NoMatch          // the old text is not in the file
	CodeAmbiguous        Code = fault.Ambiguous        // the old text, or a path, fits several places
	CodeAlreadyApplied   Code = fault.AlreadyApplied   // the file already has the change
	CodeStale            Code = fault.Stale            // the file is not what the caller last saw
	CodeNotFound         Code = fault.NotFound         // a path or change does not exist
	CodeExists           Code = fault.Exists           // a path is taken
	CodeOutsideWorkspace Code = fault.OutsideWorkspace // a path is in no root
	CodeProtected        Code = fault.Protected        // a built-in protection covers the path
	CodeDenied           Code = fault.Denied           // the options, the system or the user forbid it
	CodeNotText          Code = fault.NotText          // the file is binary, or no regular file
	CodeEncoding         Code = fault.Encoding         // the encoding is unknown, or lacks a character
	CodeTooLarge         Code = fault.TooLarge         // a limit was exceeded
	CodeInvalidArgument  Code = fault.InvalidArgument  // the request makes no sense
	CodeInvalidPatch     Code = fault.InvalidPatch     // the patch cannot be parsed
	CodeSyntax           Code = fault.Syntax           // the change would break the file's syntax
	CodeBusy             Code = fault.Busy             // a lock could not be had in time
	CodeIO               Code = fault.IO               // the system failed, or the context ended
)

// CodeOf returns the code of an error from this package, and "" for any other error and for nil.
func CodeOf(err error) Code {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	return ""
}

// EditError is the error of an [EditRequest] in which some edits found no place.
type EditError struct {
	// Err has the code of the first failure, and describes them all.
	Err *Error
	// Failed holds the indexes of those edits in the request.
	Failed []int
}

func (e *EditError) Error() string { return e.Err.Error() }

// Unwrap returns Err.
func (e *EditError) Unwrap() error { return e.Err }
