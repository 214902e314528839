package filewright

import (
	"context"
	"errors"

	"github.com/filewright/filewright/internal/engine"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/wording"
)

// Error is a refusal or failure. Its fields are:
//
//	type Error struct {
//		Code    Code   // the kind of failure
//		Message string // the cause, and what to do next
//	}
//
// Its text is the code, a colon and the message. The message is written for a model, and so calls
// arguments and operations what the MCP tools call them. For errors.Is, a missing or taken path is
// fs.ErrNotExist or fs.ErrExist.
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
	// Failures says why each of them failed, in the same order.
	Failures []EditFailure
}

func (e *EditError) Error() string { return e.Err.Error() }

// Unwrap returns Err.
func (e *EditError) Unwrap() error { return e.Err }

// EditFailure says why one edit found no place. Only the first few failures of a request have Places or Nearest.
type EditFailure struct {
	// Index is the edit's position in the request, and Path its file.
	Index int
	Path  string
	Code  Code
	// Places are the first few places that fit, for [CodeAmbiguous]. The FirstLine of one, sent as
	// the edit's Line, picks it.
	Places []Place
	// Nearest is the text that is most like the edit's, for [CodeNoMatch]. It is nil if nothing is like it.
	Nearest *Place
}

// Place is a run of lines in a file.
type Place struct {
	// FirstLine and LastLine count from 1.
	FirstLine, LastLine int
	// Text is what stands there, or its start if that is long.
	Text string
}

// callersError carries an error of [Options].Confirm through the engine, to be returned as it is.
type callersError struct{ error }

func (e callersError) Unwrap() error { return e.error }

// newError turns an error of the engine into the public one, in the words of the caller. Nil stays nil.
func newError(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if callers, ok := errors.AsType[callersError](err); ok {
		return callers.error
	}
	worded := fault.From(err).Worded(wording.Of(ctx))
	unplaced, ok := errors.AsType[*engine.EditError](err)
	if !ok {
		return worded
	}
	return &EditError{
		Err:      worded,
		Failed:   convertAll(unplaced.Failures, func(f engine.EditFailure) int { return f.Index }),
		Failures: convertAll(unplaced.Failures, newEditFailure),
	}
}

func newEditFailure(f engine.EditFailure) EditFailure {
	return EditFailure{
		Index:   f.Index,
		Path:    f.Path.Name(),
		Code:    f.Err.Code,
		Places:  convertAll(f.Err.Places, func(p fault.Place) Place { return Place(p) }),
		Nearest: (*Place)(f.Err.Nearest),
	}
}
