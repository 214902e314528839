// Package fault defines the coded errors that every Filewright operation returns.
package fault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"
)

// Code names a kind of failure. The codes are part of the public contract.
type Code string

// The codes, as docs/tools.md lists them.
const (
	NoMatch          Code = "no_match"
	Ambiguous        Code = "ambiguous"
	AlreadyApplied   Code = "already_applied"
	Stale            Code = "stale"
	NotFound         Code = "not_found"
	Exists           Code = "exists"
	OutsideWorkspace Code = "outside_workspace"
	Protected        Code = "protected"
	Denied           Code = "denied"
	NotText          Code = "not_text"
	Encoding         Code = "encoding"
	TooLarge         Code = "too_large"
	InvalidArgument  Code = "invalid_argument"
	InvalidPatch     Code = "invalid_patch"
	Syntax           Code = "syntax"
	Busy             Code = "busy"
	IO               Code = "io"
)

// Error is a refusal or failure. Its message names the cause and says what to do next.
type Error struct {
	Code    Code
	Message string
	cause   error
}

// The refusals of a change that a person was asked about.
var (
	ErrDeclined           = &Error{Code: Denied, Message: "the user declined this change, so nothing was written. Ask what they want before you try again."}
	ErrChangedWhileAsking = &Error{Code: Stale, Message: "the files changed while the user was asked, so nothing was written. Read them again, then send a new call."}
)

// New returns an error with a formatted message.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Wrap is New for an error that errors.Is and errors.As should see through to cause.
func Wrap(cause error, code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), cause: cause}
}

// Error returns the code, a colon and the message.
func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// Unwrap returns the error behind e, if there is one.
func (e *Error) Unwrap() error { return e.cause }

// Is lets the two codes that package fs has errors for match those.
func (e *Error) Is(target error) bool {
	return e.Code == NotFound && target == fs.ErrNotExist || e.Code == Exists && target == fs.ErrExist
}

// From returns the coded error in err's chain. Any other error becomes an IO error.
func From(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return Wrap(err, IO, "the call was cancelled before it finished; nothing was changed.")
	}
	return Wrap(err, IO, "%v", err)
}

// Is reports whether err carries the given code.
func Is(err error, code Code) bool {
	coded, ok := errors.AsType[*Error](err)
	return ok && coded.Code == code
}

// System explains a failed system call. verb says what was being done to name, as in "read".
// An error that is already coded is returned as it is.
func System(err error, verb, name string) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	code, advice := IO, ""
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return From(err)
	case errors.Is(err, fs.ErrNotExist):
		code, advice = NotFound, " Check the path."
	case errors.Is(err, syscall.ENOTDIR):
		code, advice = NotFound, " A part of the path is a file, not a folder."
	case errors.Is(err, fs.ErrExist):
		code, advice = Exists, " Choose another name."
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		code, advice = Denied, " The operating system refuses it; ask the user to change the permissions."
	case errors.Is(err, syscall.ENAMETOOLONG):
		code, advice = InvalidArgument, " Use a shorter name."
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		advice = " Free some disk space, then send the call again."
	}
	return Wrap(err, code, "cannot %s %s: %s.%s", verb, name, strings.TrimSuffix(bare(err).Error(), "."), advice)
}

// bare strips the operation and paths that package os adds; they name temp files and descriptors.
func bare(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
