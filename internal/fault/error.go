package fault

import "github.com/filewright/filewright/internal/wording"

// Error is a refusal that has been put into words. It is the library's public Error, whose comment lists
// these fields, so it gains no exported name lightly. It is declared here because the first release had it
// here, and apidiff takes a type of another package for another type.
type Error struct {
	Code    Code
	Message string

	refusal *Refusal
}

// Worded returns the refusal in the words of one kind of caller.
func (e *Refusal) Worded(v wording.Vocabulary) *Error {
	return &Error{Code: e.Code, Message: e.Phrase().In(v), refusal: e}
}

// Error returns the code, a colon and the message.
func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// Unwrap returns the error behind e, if there is one.
func (e *Error) Unwrap() error {
	if e.refusal == nil {
		return nil
	}
	return e.refusal
}

// Is lets the two codes that package fs has errors for match those.
func (e *Error) Is(target error) bool { return target != nil && target == e.Code.standard() }
