package check

import (
	"context"
	"strings"
)

// outline describes a language whose top-level declarations parse independently.
type outline struct {
	// header makes a run of declarations a whole file.
	header string
	// starts are the ways in which a line begins a declaration, each after its LF.
	starts []string
	// quotes open or close what can span lines, and so hide a line that looks like a declaration.
	quotes []string
}

func goOutline() *outline {
	return &outline{header: "package p\n", starts: []string{"\nfunc ", "\ntype ", "\nvar "}, quotes: []string{"`", "/*", "*/"}}
}

func pythonOutline() *outline {
	// The header is a statement so that "from __future__" stays an error after it.
	return &outline{header: "pass\n", starts: []string{"\ndef ", "\nasync def ", "\nclass ", "\n@"}, quotes: []string{`"""`, `'''`}}
}

// minExcerptFile is the size below which parsing the whole file costs no more than two excerpts.
const minExcerptFile = 4 << 10

// soundExcerpt reports whether the declarations around the edits parse both before and after them,
// so that the rest of the file need not be read. False decides nothing.
func (c *Checker) soundExcerpt(ctx context.Context, how method, change Change) bool {
	if how.outline == nil || len(change.Edits) == 0 || len(change.After) < minExcerptFile {
		return false
	}
	start, end := how.outline.around(change.Before, change.Edits[0].Start, change.Edits[len(change.Edits)-1].End)
	if start == 0 || end-start > len(change.Before)/2 {
		return false
	}
	before, after := change.Before[start:end], change.After[start:end+len(change.After)-len(change.Before)]
	for _, quote := range how.outline.quotes {
		if strings.Count(before, quote) != strings.Count(after, quote) {
			return false
		}
	}
	for _, excerpt := range []string{after, before} {
		if flaws, err := c.parse(ctx, how, how.outline.header+excerpt); len(flaws) > 0 || err != nil {
			return false
		}
	}
	return true
}

// around widens a range to whole declarations, whose opening words lie outside the range.
func (o *outline) around(src string, from, to int) (start, end int) {
	opens := func(s string) bool {
		for _, prefix := range o.starts {
			if strings.HasPrefix(s, prefix) {
				return true
			}
		}
		return false
	}
	for start = from; start >= 0 && !opens(src[start:from]); {
		start = strings.LastIndexByte(src[:start], '\n')
	}
	for end = to; end < len(src) && !opens(src[end:]); {
		end++
	}
	return start + 1, min(end+1, len(src))
}
