//go:build !cgo

package grammar

import "context"

// Built reports whether this build has the grammars.
const Built = false

// Parse returns ErrNotBuilt.
func Parse(context.Context, Name, string) (*Tree, error) { return nil, ErrNotBuilt }
