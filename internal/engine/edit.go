package engine

import (
	"cmp"
	"context"
	"errors"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/place"
	"github.com/filewright/filewright/internal/workspace"
)

// maxEdits bounds the edits of one request.
const maxEdits = 1000

// Edit is one edit of a request.
type Edit struct {
	place.Edit
	// Path, if set, takes the place of the request's.
	Path string
}

// EditRequest asks for edits of one or more files.
type EditRequest struct {
	Path                           string
	Edits                          []Edit
	DryRun                         bool
	ExpectedHash, Encoding, Within string
}

// Edit makes edits. If any finds no place, the error is an [*EditError].
func (e *Engine) Edit(ctx context.Context, req EditRequest) (*Change, error) {
	paths, err := e.writable(ctx)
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
	op.plan = func(d *draft) error {
		editor := &editor{draft: d, ctx: ctx, stale: staleCheck{engine: e}, firstMatch: e.config.FirstMatch, encoding: req.Encoding, severalFiles: len(files) > 1}
		return editor.editAll(files)
	}
	change, err := e.apply(ctx, op)
	if failed, ok := errors.AsType[unplaced](err); ok {
		return nil, e.explainFailures(paths, failed, len(req.Edits))
	}
	return change, err
}

// fileEdits are the edits of a request that go to one file.
type fileEdits struct {
	path         workspace.Path
	expectedHash string
	edits        []Edit
	indexes      []int // of the edits in the request
}

// groupEdits checks a request, and sorts its edits by file.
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
		if len(req.Edits) > 1 {
			edit.Number = i + 1
		}
		if refusal := edit.Check(); refusal != nil {
			return nil, refusal.About(edit.Subject())
		}
		name := cmp.Or(edit.Path, req.Path)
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
		file.edits, file.indexes = append(file.edits, edit), append(file.indexes, i)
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

// editor plans the edits of one request.
type editor struct {
	*draft
	ctx          context.Context
	stale        staleCheck
	firstMatch   bool
	encoding     string
	severalFiles bool
}

// editAll goes on after a file that fails, so that one reply names all that is wrong.
func (ed *editor) editAll(files []*fileEdits) error {
	var failures unplaced
	for _, file := range files {
		err := ed.editFile(file)
		if failed, ok := errors.AsType[unplaced](err); ok {
			failures = append(failures, failed...)
			continue
		}
		if err == nil {
			continue
		}
		if !ed.severalFiles || ed.ctx.Err() != nil {
			return err
		}
		failures = append(failures, file.failAll(fault.From(err))...)
	}
	if len(failures) > 0 {
		return failures
	}
	if !ed.severalFiles {
		ed.subject, _ = ed.tx.Look(files[0].path) // the edits have looked at it
	}
	return nil
}

func (ed *editor) editFile(edits *fileEdits) error {
	raw, err := ed.contentToEdit(edits)
	if err != nil {
		return err
	}
	// A stale hash is the better news: the content may have stopped being text, too.
	if err := ed.checkHash(edits.path, edits.expectedHash); err != nil {
		return err
	}
	file, err := ed.decodeRaw(edits.path, raw, ed.encoding)
	if err != nil {
		return err
	}
	found, err := ed.placeInAny(file, edits)
	if err != nil {
		return err
	}
	return ed.save(file, found)
}

// contentToEdit returns a file's bytes. An empty old text fills an empty file, and so makes one that is missing.
func (ed *editor) contentToEdit(edits *fileEdits) (string, error) {
	n, err := ed.tx.Look(edits.path)
	if err != nil {
		return "", err
	}
	first := edits.edits[0]
	if makesFile := first.Plain() && first.Old == ""; makesFile && n.After.Kind == disk.Absent {
		return "", nil
	}
	return ed.tx.Read(edits.path)
}

// place finds where a file's edits go. If some have no place, the error is [unplaced].
func (ed *editor) place(file *textFile, edits *fileEdits) (revision, error) {
	target, err := ed.asTarget(file, edits.edits)
	if err != nil {
		return revision{}, err
	}
	list := make([]place.Edit, len(edits.edits))
	for i, edit := range edits.edits {
		list[i] = edit.Edit
		if refusal := checkUnquoted(file.Text, edit.Edit); refusal != nil {
			return revision{}, refusal.About(edit.Subject())
		}
	}
	result, misses := place.Apply(ed.ctx, target, list)
	if err := ed.ctx.Err(); err != nil {
		return revision{}, fault.From(err)
	}
	for _, miss := range misses {
		if err := cmp.Or(file.CheckMiss(list[miss.Index].Old), file.CheckMiss(list[miss.Index].Through)); err != nil {
			return revision{}, err
		}
	}
	original := cmp.Or(file.original, file)
	for _, lines := range result.Unquoted {
		if refusal := ed.stale.check(original, lines); refusal != nil {
			misses = append(misses, place.Failure{Index: lines.Index, Err: refusal.About(list[lines.Index].Subject())})
		}
	}
	if len(misses) > 0 {
		return revision{}, edits.failures(original, misses)
	}
	for _, edit := range list {
		if err := cmp.Or(file.CheckHit(edit.Old, result.Edits), file.CheckHit(edit.Through, result.Edits)); err != nil {
			return revision{}, err
		}
	}
	ed.keepMatch(file.path, result.Tier, result.Notes, ed.severalFiles)
	return revision{edits: result.Edits, after: result.Text}, nil
}

// asTarget describes a file to package place, with what some edits need to know of it.
func (ed *editor) asTarget(file *textFile, edits []Edit) (target place.File, err error) {
	target = asPlaceFile(file)
	target.Options.FirstOfSeveral = ed.firstMatch
	target.Cells, err = ed.cellOutline(file, edits)
	if err != nil || file.original == nil {
		return target, err
	}
	original, err := ed.asTarget(file.original, edits)
	target.Original = &original
	return target, err
}
