package filewright

import (
	"context"
	"fmt"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/workspace"
)

// maxEdits bounds the edits of one request.
const maxEdits = 1000

// Tolerance says what may differ between an edit's old text and the file.
type Tolerance int

// The tolerances. Line endings and a BOM may always differ.
const (
	// ToleranceFormatting, the zero value, forgives whitespace, indentation, typography, escaping, copied line numbers, and
	// comment lines that the edit leaves alone. It never forgives code.
	ToleranceFormatting = Tolerance(match.Formatting)
	// ToleranceExact forgives only line endings and a BOM.
	ToleranceExact = Tolerance(match.Exact)
	// ToleranceFuzzy forgives formatting, and code that is only similar, and merges the edit with what the file has.
	ToleranceFuzzy = Tolerance(match.Similar)
)

// Edit replaces Old with New at the one place where Old fits.
type Edit struct {
	// Path, if set, takes the place of the request's.
	Path     string
	Old, New string
	// ReplaceAll changes every exact copy of Old.
	ReplaceAll bool
	// Line chooses among several places. It counts from 1, in the file as it was before the request.
	Line      int
	Tolerance Tolerance
}

// EditRequest asks for edits of one or more files.
type EditRequest struct {
	Path string
	// Edits, at most 1,000, run in order, each on the result of the one before, all or nothing.
	Edits  []Edit
	DryRun bool
	// ExpectedHash, if set, must be the hash of the file at Path.
	ExpectedHash string
	// Encoding names the files' encoding, where that cannot be detected.
	Encoding string
	// Within, if set, narrows the workspace to this folder for the request.
	Within string
}

// Edit makes edits. If any finds no place, the error is an [*EditError].
func (w *Workspace) Edit(ctx context.Context, req EditRequest) (*Change, error) {
	paths, err := w.writable(ctx)
	if err == nil && req.Within != "" {
		paths, err = paths.Narrow(req.Within)
	}
	if err != nil {
		return nil, err
	}
	files, err := groupEdits(paths, req)
	if err != nil {
		return nil, err
	}
	op := operation{label: "edit", dryRun: req.DryRun, diffs: true, authored: true}
	for _, file := range files {
		op.paths = append(op.paths, file.path)
	}
	var failures []editFailure
	op.plan = func(d *draft) error {
		failures = nil
		for _, file := range files {
			file.options = match.Options{Name: file.path.String(), FirstOfSeveral: w.options.FirstMatch}
			failed, err := d.edit(ctx, file, req.Encoding, len(files) > 1)
			if err != nil && (len(files) == 1 || ctx.Err() != nil) {
				return err
			} else if err != nil {
				failed = file.failAll(fault.From(err))
			}
			failures = append(failures, failed...)
		}
		if len(failures) > 0 {
			return errUnplaced
		}
		if len(files) == 1 {
			d.subject, _ = d.tx.Look(files[0].path) // the edits have looked at it
		}
		return nil
	}
	change, err := w.apply(ctx, op)
	if err == errUnplaced { //nolint:errorlint // the pipeline returns a plan's error as it is
		return nil, w.explainFailures(paths, failures, len(req.Edits))
	}
	return change, err
}

// errUnplaced ends a plan whose failures are explained once the locks are released.
var errUnplaced = &fault.Error{Code: fault.NoMatch}

// fileEdits are the edits of a request that go to one file.
type fileEdits struct {
	path         workspace.Path
	expectedHash string
	edits        []match.Edit
	indexes      []int // of the edits in the request
	options      match.Options
}

// editFailure is a match.Failure whose Index counts in the request. It has no message if an earlier one covers it.
type editFailure struct {
	match.Failure
	path workspace.Path
	edit match.Edit
}

func groupEdits(paths *workspace.Workspace, req EditRequest) ([]*fileEdits, error) {
	switch n := len(req.Edits); {
	case n == 0:
		return nil, fault.New(fault.InvalidArgument, "there are no edits. Send at least one.")
	case n > maxEdits:
		return nil, fault.New(fault.TooLarge, "there are %d edits, and the limit is %d. Send them in several calls.", n, maxEdits)
	}
	var files []*fileEdits
	byName, byPath := map[string]*fileEdits{}, map[workspace.Path]*fileEdits{}
	for i, edit := range req.Edits {
		name := edit.Path
		if name == "" {
			name = req.Path
		}
		if edit.Line < 0 || edit.Tolerance < ToleranceFormatting || edit.Tolerance > ToleranceFuzzy {
			return nil, fault.New(fault.InvalidArgument, "edit %d has a negative line or an unknown tolerance. Lines count from 1.", i+1)
		}
		if byName[name] == nil {
			p, err := paths.Resolve(name)
			if err != nil {
				return nil, err
			}
			if byPath[p] == nil {
				byPath[p] = &fileEdits{path: p}
				files = append(files, byPath[p])
			}
			byName[name] = byPath[p]
		}
		file := byName[name]
		placed := match.Edit{Old: edit.Old, New: edit.New, ReplaceAll: edit.ReplaceAll, Line: edit.Line, Tolerance: match.Tolerance(edit.Tolerance)}
		if len(req.Edits) > 1 {
			placed.Number = i + 1
		}
		file.edits, file.indexes = append(file.edits, placed), append(file.indexes, i)
	}
	if req.ExpectedHash != "" {
		p, err := paths.Resolve(req.Path)
		if err != nil || byPath[p] == nil {
			return nil, fault.New(fault.InvalidArgument, "the expected hash is that of the request's path, and no edit goes to that file. Name the file there.")
		}
		byPath[p].expectedHash = req.ExpectedHash
	}
	return files, nil
}

// failAll makes an error about the file a failure of each of its edits.
func (f *fileEdits) failAll(err *fault.Error) []editFailure {
	var failures []editFailure
	for _, index := range f.indexes {
		failures = append(failures, editFailure{Failure: match.Failure{Index: index, Code: err.Code}, path: f.path})
	}
	failures[0].Message = fmt.Sprintf("edit %d: %s", f.indexes[0]+1, err.Message())
	return failures
}

func (d *draft) edit(ctx context.Context, file *fileEdits, encoding string, nameNotes bool) ([]editFailure, error) {
	raw, err := d.tx.Read(file.path)
	if err != nil {
		return nil, err
	}
	if err := d.checkHash(file.path, file.expectedHash); err != nil {
		return nil, err
	}
	doc, err := text.Decode(file.path.String(), raw, encoding)
	if err != nil {
		return nil, err
	}
	result, unplaced := match.Apply(ctx, doc.Text, file.edits, file.options)
	if err := ctx.Err(); err != nil {
		return nil, fault.From(err)
	}
	var failures []editFailure
	for _, failure := range unplaced {
		edit := file.edits[failure.Index]
		if !doc.Encoding.Known() && !text.IsASCII(edit.Old) {
			return nil, text.AskEncoding(file.path.String(), raw)
		}
		failure.Index = file.indexes[failure.Index]
		failures = append(failures, editFailure{failure, file.path, edit})
	}
	if len(failures) > 0 {
		return failures, nil
	}
	d.keepNotes(file.path, result, nameNotes)
	return nil, d.rewrite(file.path, doc, result.Edits, result.Text)
}

func (d *draft) keepNotes(p workspace.Path, result match.Result, named bool) {
	d.useTier(result.Tier)
	for _, note := range result.Notes {
		if named {
			note = p.String() + ": " + note
		}
		d.tx.Note("%s", note)
	}
}

// rewrite makes edits of a document's text, which give after, to the file's own bytes.
func (d *draft) rewrite(p workspace.Path, doc *text.Document, edits []text.Edit, after string) (err error) {
	raw := after
	if !doc.Encoding.IsUTF8() || doc.Encoding.BOM {
		if raw, err = doc.Apply(edits); err != nil {
			return err
		}
	}
	n, err := d.tx.Write(p, raw)
	if err != nil {
		return err
	}
	change := &textChange{before: doc.Text, after: after, edits: edits, from: doc.Encoding, to: doc.Encoding}
	if earlier := d.texts[n]; earlier != nil {
		change.before, change.from, change.edits = earlier.before, earlier.from, nil
	}
	d.texts[n] = change
	return nil
}

// checkHash compares a file that the plan has read with the hash that the caller expects, if any.
func (d *draft) checkHash(p workspace.Path, expected string) error {
	const fewestDigits = 8
	if expected == "" {
		return nil
	}
	n, err := d.tx.Look(p)
	if err != nil {
		return err
	}
	digits := strings.ToLower(strings.TrimSpace(strings.TrimPrefix(expected, "hash:")))
	if len(digits) >= fewestDigits && strings.HasPrefix(string(n.Before.KnownHash()), digits) {
		return nil
	}
	return fault.New(fault.Stale, "%s does not have the hash %q: it has changed since, or is gone. Read it again, and redo the change on what it holds now.", p, text.Clip(expected, 2*history.ShortHashDigits))
}
