// Package fault defines the coded errors that every Filewright operation returns. Inside, such an error is
// a [Refusal], which is data. The library puts it into words, as an [Error], when it hands it to its caller.
package fault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/filewright/filewright/internal/wording"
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

// Refusal is why a call was refused or failed, as data. [Refusal.Phrase] makes its message.
type Refusal struct {
	Code Code
	// Cause says what is wrong, in whole sentences.
	Cause wording.Phrase
	// Remedies are the things that the caller could do instead, as [wording.Advice] takes them.
	Remedies []wording.Phrase
	// Detail is what follows the remedies, such as the lines of the nearest text.
	Detail wording.Phrase
	// Places are where an ambiguous request fits, or where an applied one stands.
	Places []Place
	// Nearest is the text that is most like one that was not found, if any is.
	Nearest *Place

	wrapped error
}

// Place is a run of lines in a file.
type Place struct {
	// FirstLine and LastLine count from 1.
	FirstLine, LastLine int
	// Text is what stands there, or its start if that is long.
	Text string
}

// Clash is a place where later edits of the same lines stand in the way of an undo. A Refusal wraps it.
type Clash struct {
	Path string
	// Line is where the place starts in the file as it is now.
	Line int
	// Now, After and Before are the place's lines: as they are, as the change left them, and as they were before it.
	Now, After, Before string
}

func (c *Clash) Error() string { return fmt.Sprintf("%q has been changed at line %d", c.Path, c.Line) }

// The refusals of a change that a person was asked about.
var (
	ErrDeclined           = New(Denied, "the user declined this change, so nothing was written. Ask what they want before you try again.")
	ErrChangedWhileAsking = New(Stale, "the files changed while the user was asked, so nothing was written. Read them again, then send a new call.")
)

// New returns an error whose cause is formatted as by [wording.Say].
func New(code Code, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Cause: wording.Say(format, args...)}
}

// Wrap is New for an error that errors.Is and errors.As should see through to wrapped.
func Wrap(wrapped error, code Code, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Cause: wording.Say(format, args...), wrapped: wrapped}
}

// Try returns e with one more remedy: a clause with no full stop, such as "set %s". The message
// leaves it out for a caller who lacks one of its terms.
func (e *Refusal) Try(format string, args ...any) *Refusal {
	with := *e
	with.Remedies = append(slices.Clip(e.Remedies), wording.Say(format, args...))
	return &with
}

// Showing returns e with a detail. That follows the remedies as it is, so it starts with a space or a line break.
func (e *Refusal) Showing(detail wording.Phrase) *Refusal {
	with := *e
	with.Detail = wording.Join("", e.Detail, detail)
	return &with
}

// About returns e with words before its cause that say what it concerns, such as "edit 2: ".
func (e *Refusal) About(subject string) *Refusal {
	with := *e
	with.Cause = wording.Say("%s%s", subject, e.Cause)
	return &with
}

// Phrase returns the message: the cause, the remedies and the detail, without the code.
func (e *Refusal) Phrase() wording.Phrase {
	return wording.Join("", wording.Join(" ", e.Cause, wording.Advice(e.Remedies...)), e.Detail)
}

// Message returns the message in the words of the native tools.
func (e *Refusal) Message() string { return e.Phrase().String() }

// In returns the code, a colon and the message, in the words of one kind of caller.
func (e *Refusal) In(v wording.Vocabulary) string { return string(e.Code) + ": " + e.Phrase().In(v) }

// Error is In for the native tools.
func (e *Refusal) Error() string { return e.In(nil) }

// Unwrap returns the error behind e, if there is one.
func (e *Refusal) Unwrap() error { return e.wrapped }

// Is lets the two codes that package fs has errors for match those.
func (e *Refusal) Is(target error) bool { return target != nil && target == e.Code.standard() }

// standard returns the error of package fs that means the same as the code, or nil.
func (c Code) standard() error {
	switch c {
	case NotFound:
		return fs.ErrNotExist
	case Exists:
		return fs.ErrExist
	}
	return nil
}

// From returns the coded error in err's chain. Any other error becomes an IO error.
func From(err error) *Refusal {
	if coded, ok := errors.AsType[*Refusal](err); ok {
		return coded
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return Wrap(err, IO, "the call was cancelled before it finished; nothing was changed.")
	}
	return Wrap(err, IO, "%v", err)
}

// Is reports whether err carries the given code.
func Is(err error, code Code) bool {
	coded, ok := errors.AsType[*Refusal](err)
	return ok && coded.Code == code
}

// System explains a failed system call. verb says what was being done to name, as in "read".
// An error that is already coded is returned as it is.
func System(err error, verb, name string) *Refusal {
	if coded, ok := errors.AsType[*Refusal](err); ok {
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
