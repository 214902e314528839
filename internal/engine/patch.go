package engine

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/patch"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// PatchRequest asks for a patch to be applied.
type PatchRequest struct {
	Patch             string
	DryRun, Overwrite bool
	Encoding          string
}

// Patch applies a patch as one change. Its hunks are placed as edits are.
func (e *Engine) Patch(ctx context.Context, req PatchRequest) (*Change, error) {
	paths, err := e.writable(ctx)
	if err != nil {
		return nil, err
	}
	parsed, err := patch.Parse(req.Patch)
	if err != nil {
		return nil, err
	}
	op := operation{label: "patch", dryRun: req.DryRun, diffs: true, authored: true}
	for _, section := range parsed.Sections {
		for _, name := range [...]string{section.Path, section.NewPath} {
			if p, err := paths.Resolve(name); err == nil { // the plan reports what is wrong, in its turn
				op.paths = append(op.paths, p)
			}
		}
	}
	op.plan = func(d *draft) error {
		p := &patcher{draft: d, ctx: ctx, paths: paths, request: req, patch: parsed, engine: e}
		return p.applyAll()
	}
	return e.apply(ctx, op)
}

// patcher plans the sections of a patch, each on the result of those before.
type patcher struct {
	*draft
	ctx     context.Context
	paths   *workspace.Workspace
	request PatchRequest
	patch   patch.Patch
	engine  *Engine
	// last puts files in the place of folders, which later sections may yet empty.
	last []func() error
	// vacated are the entries whose folders go if they are empty in the end.
	vacated []*txn.Node
}

func (p *patcher) applyAll() error {
	failures := p.applySections()
	if err := p.ctx.Err(); err != nil {
		return fault.From(err)
	}
	if len(failures) > 0 {
		all := joinRefusals(failures)
		if p.patch.HasSeveralParts() {
			all = all.Showing(wording.Plain("\nNo file was changed. Send the whole patch again, corrected."))
		}
		return all
	}
	for _, finish := range p.last {
		if err := finish(); err != nil {
			return err
		}
	}
	for _, note := range p.patch.Notes {
		p.tx.Note("%s", note)
	}
	return p.tx.Prune(p.vacated)
}

// applySections goes on after a failure, so that one reply names all that is wrong.
func (p *patcher) applySections() (failures []*fault.Refusal) {
	const maxReported = 20
	// A later section for a path whose section failed would only fail because of that.
	spoiled := map[string]bool{}
	for _, section := range p.patch.Sections {
		if p.ctx.Err() != nil || len(failures) == maxReported {
			break
		}
		if !spoiled[section.Path] {
			err := p.applySection(section)
			if err == nil {
				continue
			}
			failures = append(failures, fault.From(err))
		}
		spoiled[section.Path], spoiled[section.NewPath] = true, true
	}
	return failures
}

func (p *patcher) applySection(section patch.Section) error {
	entry, err := p.source(section)
	if err != nil {
		return err
	}
	if section.MayFill && p.isEmptyFile(entry) {
		return p.update(section, entry)
	}
	createsMissingFile := section.MayCreate && entry.After.Kind == disk.Absent
	if section.Op == patch.Add || createsMissingFile {
		return p.add(section, entry)
	}
	if _, err := p.tx.Existing(entry.Path); err != nil {
		return err
	}
	if entry.After.Kind == disk.Dir {
		return fault.New(fault.InvalidPatch, "%s is a folder, and a patch works on files.", entry.Path).
			Try("name each file").Try("use %s or %s", wording.DeleteFile, wording.MoveFile)
	}
	// A folder that was named through a link stays, or that would dangle.
	if section.Prunes && strings.HasSuffix(entry.Path.Abs(), filepath.Clean(section.Path)) {
		p.vacated = append(p.vacated, entry)
	}
	if section.Op == patch.Delete {
		return p.remove(section, entry)
	}
	return p.updateAndRelocate(section, entry)
}

// updateAndRelocate plans an update, a move or a copy of an entry that exists.
func (p *patcher) updateAndRelocate(section patch.Section, entry *txn.Node) error {
	target, err := p.destination(section, entry)
	if err != nil {
		return err
	}
	moves := section.Op == patch.Update && target != entry
	if moves && leavesContentAndMode(section) {
		return p.move(entry, target) // which a link that dangles can do too
	}
	content, err := p.follow(entry)
	if err != nil {
		return err
	}
	if section.Op == patch.Copy {
		return p.copyTo(section, content, target)
	}
	if err := p.update(section, content); err != nil || !moves {
		return err
	}
	return p.move(entry, target)
}

// destination returns where a section puts its entry, which is the entry itself unless it moves or copies it.
func (p *patcher) destination(section patch.Section, entry *txn.Node) (*txn.Node, error) {
	if section.NewPath == "" {
		return entry, nil
	}
	target, err := p.look(section.NewPath)
	if err != nil {
		return nil, err
	}
	// A file system may ignore case, or the form of an accent.
	if respelled := entry.Path.SpelledAs(section.NewPath); target == entry && respelled != entry.Path {
		return nil, fault.New(fault.InvalidPatch, "%s and %s name one file here.", entry.Path, respelled).
			Try("change the spelling with %s, and leave that out of the patch", wording.MoveFile)
	}
	return target, nil
}

func (p *patcher) isEmptyFile(entry *txn.Node) bool {
	if entry.After.Kind != disk.File {
		return false
	}
	raw, err := p.tx.Read(entry.Path)
	return err == nil && raw == ""
}

// leavesContentAndMode reports whether a section has no need to read its file.
func leavesContentAndMode(section patch.Section) bool {
	return !section.HasHunks() && section.Executable == nil
}
