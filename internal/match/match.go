// Package match decides where an edit belongs in a text and what it changes there. It does no I/O.
//
// An edit is looked for exactly, then with its formatting forgiven, and by similarity only on
// request. It has one place or it fails, and a failure says what to send instead.
package match

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// Tolerance says what may differ between an edit's old text and the file.
type Tolerance int

const (
	// Formatting forgives whitespace, typography, escaping, line numbers and comment lines, but never code.
	Formatting Tolerance = iota
	// Exact forgives line endings and a BOM only.
	Exact
	// Similar also forgives code lines that the edit leaves alone.
	Similar
)

// Edit replaces Old with New.
type Edit struct {
	Old, New string
	// ReplaceAll changes every exact copy of Old, left to right.
	ReplaceAll bool
	// Line chooses among several places. It counts from 1 in the text before the first edit; 0 is none.
	Line      int
	Tolerance Tolerance
	// Number is how messages refer to this edit; 0 means that it is the call's only one.
	Number int
}

// Options apply to all edits of a call.
type Options struct {
	// Name is the file's display path. It appears in messages and tells the language.
	Name string
	// FirstOfSeveral takes the first of several exact places instead of failing.
	FirstOfSeveral bool
}

// Result is the text after all edits.
type Result struct {
	Text string
	// Edits are the minimal changes, against the content that was passed in.
	Edits []text.Edit
	// Replaced counts the places changed.
	Replaced int
	// Tier is the loosest tier used: one of Tiers.
	Tier string
	// Notes are whole sentences for the caller.
	Notes []string
}

// Failure says why one edit has no place.
type Failure struct {
	// Index is the edit's position in the list.
	Index int
	Code  fault.Code
	// Message has no code prefix, and starts with "edit N: " for a numbered edit.
	Message string
}

// Apply makes the edits in order, each on the result of the one before. If that fails but each has
// a separate place in content, those places are used. Otherwise it reports every failing edit.
//
// content has its real line endings and no BOM, and need not be valid UTF-8.
func Apply(ctx context.Context, content string, edits []Edit, opts Options) (Result, []Failure) {
	original := newDocument(content, opts)
	result, misses := inSequence(ctx, original.fork(), edits)
	if len(misses) > 0 && len(edits) > 1 && ctx.Err() == nil {
		separate, own, disjoint := inOriginal(ctx, original, edits)
		switch {
		case disjoint && len(own) == 0:
			return separate, nil
		case disjoint && isSubset(own, misses):
			misses = own // the other misses go away once these are mended
		}
	}
	if len(misses) == 0 {
		return result, nil
	}
	return Result{}, explain(ctx, misses, func(i int) string { return label("edit", edits[i].Number) })
}

// Locate reports the first line at which content holds the edit's old text, exactly or but for formatting.
func Locate(content string, edit Edit, name string) (line int, found bool) {
	doc := newDocument(content, Options{Name: name})
	old := text.ToLF(withoutBOM(edit.Old))
	if old == "" {
		return 0, false
	}
	if hits := occurrences(doc.text(), old); len(hits) > 0 {
		return doc.lineAt(hits[0]), true
	}
	s := newSearch(context.Background(), doc, Edit{Old: old, New: old})
	for _, r := range s.readings {
		if fits, _ := s.accepted(r, s.within); len(fits) > 0 {
			return doc.lineAt(fits[0].core().start), true
		}
	}
	return 0, false
}

func inSequence(ctx context.Context, doc *document, edits []Edit) (Result, []miss) {
	var sum summary
	var misses []miss
	for i, edit := range edits {
		if ctx.Err() != nil {
			return Result{}, []miss{{index: i, refusal: cancelled(ctx)}}
		}
		p, refused := place(ctx, doc, edit)
		if refused != nil {
			misses = append(misses, miss{i, refused.settled(len(misses))})
			continue
		}
		sum.add(p, label("edit", edit.Number))
		doc.apply(p)
	}
	if len(misses) > 0 {
		return Result{}, misses
	}
	doc.flush()
	undone := func(e text.Edit) bool { return doc.original[e.Start:e.End] == e.New }
	return sum.result(doc.source, slices.DeleteFunc(doc.done, undone)), nil
}

// inOriginal places every edit in the unchanged document. disjoint tells whether the places found are separate.
func inOriginal(ctx context.Context, doc *document, edits []Edit) (result Result, misses []miss, disjoint bool) {
	var sum summary
	var spans []span
	var changes []text.Edit
	for i, edit := range edits {
		if ctx.Err() != nil {
			return Result{}, nil, false
		}
		p, refused := place(ctx, doc, edit)
		if refused != nil {
			misses = append(misses, miss{i, refused.settled(len(misses))})
			continue
		}
		sum.add(p, label("edit", edit.Number))
		p = doc.lift(p)
		spans, changes = append(spans, p.spans...), append(changes, p.edits...)
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	for i := 1; i < len(spans); i++ {
		if spans[i].start < spans[i-1].end || spans[i].start == spans[i-1].start {
			return Result{}, misses, false
		}
	}
	if len(misses) > 0 {
		return Result{}, misses, true
	}
	sortEdits(changes)
	return sum.result(text.Apply(doc.source, changes), changes), nil, true
}

func sortEdits(edits []text.Edit) {
	slices.SortStableFunc(edits, func(a, b text.Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
}

func isSubset(some, all []miss) bool {
	for _, m := range some {
		if _, found := slices.BinarySearchFunc(all, m.index, func(a miss, i int) int { return cmp.Compare(a.index, i) }); !found {
			return false
		}
	}
	return true
}

// label returns the words with which a message about a numbered edit or hunk starts.
func label(noun string, number int) string {
	if number <= 0 {
		return ""
	}
	return fmt.Sprintf("%s %d: ", noun, number)
}
