package engine

import (
	"cmp"
	"context"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/notebook"
	"github.com/filewright/filewright/internal/place"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// MoveTextRequest asks for lines of one file to go elsewhere in it, or to another.
type MoveTextRequest struct {
	Path, Destination string
	place.Move
	DryRun bool
}

// MoveText moves or copies a place, as one change.
func (e *Engine) MoveText(ctx context.Context, req MoveTextRequest) (*Change, error) {
	paths, err := e.writable(ctx)
	if err != nil {
		return nil, err
	}
	if refusal := req.Check(); refusal != nil {
		return nil, refusal
	}
	if endsInSlash(req.Destination) {
		return nil, fault.New(fault.InvalidArgument, "%s ends in a slash, so it names a folder. Add a file name.", text.QuoteName(req.Destination))
	}
	from, err := paths.Resolve(req.Path)
	if err != nil {
		return nil, err
	}
	to, err := paths.Resolve(cmp.Or(req.Destination, req.Path))
	if err != nil {
		return nil, err
	}
	op := operation{label: "edit", paths: []workspace.Path{to}, dryRun: req.DryRun, diffs: true, authored: true}
	if !req.Copy {
		op.paths = append(op.paths, from)
	}
	op.plan = func(d *draft) error {
		mover := &textMover{draft: d, ctx: ctx, stale: staleCheck{engine: e}, Move: req.Move}
		return mover.plan(from, to)
	}
	return e.apply(ctx, op)
}

// textMover plans one move of text.
type textMover struct {
	*draft
	place.Move
	ctx   context.Context
	stale staleCheck
}

func (m *textMover) plan(from, to workspace.Path) error {
	giver, err := m.tx.Existing(from)
	if err != nil {
		return err
	}
	taker, err := m.tx.Look(to)
	if err != nil {
		return err
	}
	source, err := m.open(from, m.Copy && giver != taker)
	if err != nil {
		return err
	}
	if giver == taker {
		m.subject = giver
		result, refusal := m.Within(m.ctx, asPlaceFile(source))
		if refusal != nil {
			return cmp.Or(source.CheckMiss(m.Text+m.Through+m.AfterText), error(refusal))
		}
		return m.keep(source, result, false)
	}

	destination, err := m.open(to, false)
	if err != nil {
		return err
	}
	left, received, refusal := m.Across(m.ctx, asPlaceFile(source), asPlaceFile(destination))
	if refusal != nil {
		return cmp.Or(source.CheckMiss(m.Text+m.Through), destination.CheckMiss(m.AfterText), error(refusal))
	}
	// Bytes in an encoding that is not known cannot be given the destination's.
	if !source.Encoding.Known() && !text.IsASCII(received.Edits[0].New) {
		return fault.New(fault.Encoding, "the text has characters outside ASCII, and %s does not say what encoding they are in.", from).
			Try("read it with its encoding named, and move the text with %s", wording.EditFile)
	}
	if err := m.keep(source, left, true); err != nil {
		return err
	}
	return m.keep(destination, received, true)
}

// open decodes one end of the move. A missing file is empty. One that is only read may be in a read-only root.
func (m *textMover) open(p workspace.Path, onlyRead bool) (*textFile, error) {
	if notebook.HasExtension(p.Name()) {
		return nil, fault.New(fault.InvalidArgument, "%s is a notebook, whose lines are stored as JSON and cannot be moved as they are.", p).
			Try("delete the text and add it elsewhere with %s", wording.EditFile)
	}
	n, err := m.tx.Look(p)
	switch {
	case err != nil:
		return nil, err
	case n.After.Kind == disk.Absent:
		return m.decodeRaw(p, "", "")
	case !onlyRead || n.After.Kind != disk.File:
		return m.decode(p, "")
	}
	if err := p.CheckRead(false); err != nil {
		return nil, err
	}
	raw, err := m.tx.Content(n)
	if err != nil {
		return nil, err
	}
	return m.decodeRaw(p, raw, "")
}

// keep puts one file's part of the move into the plan.
func (m *textMover) keep(file *textFile, result place.Result, named bool) error {
	for _, lines := range result.Unquoted {
		if refusal := m.stale.check(file, lines); refusal != nil {
			return refusal
		}
	}
	m.keepMatch(file.path, result.Tier, result.Notes, named)
	if len(result.Edits) == 0 {
		return nil // the source of a copy
	}
	return m.save(file, revision{edits: result.Edits, after: result.Text})
}

func asPlaceFile(file *textFile) place.File {
	return place.File{Options: match.Options{Name: file.path.String(), Language: file.language()}, Text: file.Text}
}
