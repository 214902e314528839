package engine

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/patch"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// PatchRequest asks for a patch to be applied.
type PatchRequest struct {
	// Patch is a V4A patch, a unified diff, or SEARCH/REPLACE blocks.
	Patch  string
	DryRun bool
	// Overwrite lets an added or moved file replace one that exists.
	Overwrite bool
}

// Patch applies a patch as one change. Its hunks are placed as edits are.
func (e *Engine) Patch(ctx context.Context, req PatchRequest) (*Change, error) {
	paths, err := e.writable(ctx)
	if err != nil {
		return nil, err
	}
	files, err := patch.Parse(req.Patch)
	if err != nil {
		return nil, err
	}
	op := operation{label: "patch", dryRun: req.DryRun, diffs: true, authored: true}
	for _, file := range files {
		for _, name := range [...]string{file.Path, file.NewPath} {
			if p, err := paths.Resolve(name); err == nil { // the plan reports what is wrong, in its turn
				op.paths = append(op.paths, p)
			}
		}
	}
	op.plan = func(d *draft) error {
		p := &patcher{draft: d, ctx: ctx, paths: paths, overwrite: req.Overwrite, firstMatch: e.config.FirstMatch, severalFiles: len(files) > 1}
		return p.applyAll(files)
	}
	return e.apply(ctx, op)
}

// patcher plans the sections of a patch, each on the result of those before.
type patcher struct {
	*draft
	ctx                                 context.Context
	paths                               *workspace.Workspace
	overwrite, firstMatch, severalFiles bool
	// last puts files in the place of folders, which later sections may yet empty.
	last []func() error
	// vacated are the entries whose folders go if they are empty in the end.
	vacated []*txn.Node
}

// applyAll goes on after a failure, so that one reply names all that is wrong.
func (p *patcher) applyAll(files []patch.File) error {
	const maxReported = 20
	var failures []*fault.Error
	spoiled := map[string]bool{}
	for _, file := range files {
		if spoiled[file.Path] { // its failure would only follow from the earlier one
			spoiled[file.NewPath] = true
			continue
		}
		if err := p.applyOne(file); err != nil {
			failures, spoiled[file.Path], spoiled[file.NewPath] = append(failures, fault.From(err)), true, true
		}
		if err := p.ctx.Err(); err != nil {
			return fault.From(err)
		}
		if len(failures) == maxReported {
			break
		}
	}
	if len(failures) > 0 {
		all := joinRefusals(failures)
		if p.severalFiles {
			all = all.Showing(wording.Plain("\nNo file was changed. Send the whole patch again, corrected."))
		}
		return all
	}
	for _, finish := range p.last {
		if err := finish(); err != nil {
			return err
		}
	}
	return p.tx.Prune(p.vacated)
}

func (p *patcher) applyOne(file patch.File) error {
	entry, err := p.source(file)
	switch {
	case err != nil:
		return err
	case file.MayFill && p.isEmptyFile(entry):
		return p.update(file, entry)
	case file.Op == patch.Add || file.MayCreate && entry.After.Kind == disk.Absent:
		return p.add(file, entry)
	}
	if _, err := p.tx.Existing(entry.Path); err != nil {
		return err
	}
	if entry.After.Kind == disk.Dir {
		return fault.New(fault.InvalidPatch, "%s is a folder, and a patch works on files.", entry.Path).
			Try("name each file").Try("use %s or %s", wording.DeleteFile, wording.MoveFile)
	}
	// A folder that was named through a link stays, or that would dangle.
	if file.Prunes && strings.HasSuffix(entry.Path.Abs(), filepath.Clean(file.Path)) {
		p.vacated = append(p.vacated, entry)
	}
	if file.Op == patch.Delete {
		return p.remove(file, entry)
	}
	target := entry
	if file.NewPath != "" {
		if target, err = p.look(file.NewPath); err != nil {
			return err
		}
	}
	if respelled := entry.Path.SpelledAs(file.NewPath); target == entry && respelled != entry.Path {
		return fault.New(fault.InvalidPatch, "%s and %s name one file here. Change the spelling with %s, and leave that out of the patch.", entry.Path, respelled, wording.MoveFile)
	}
	content, err := p.follow(entry)
	if err != nil && (file.Op == patch.Copy || target == entry || !p.changesNothing(file)) {
		return err
	}
	if file.Op == patch.Copy {
		return p.copyTo(file, content, target)
	}
	if err == nil {
		if err := p.update(file, content); err != nil {
			return err
		}
	}
	if target == entry {
		return nil
	}
	return p.move(entry, target)
}

func (p *patcher) isEmptyFile(entry *txn.Node) bool {
	if entry.After.Kind != disk.File {
		return false
	}
	raw, err := p.tx.Read(entry.Path)
	return err == nil && raw == ""
}

// look returns the node of the entry itself, never of a link's target.
func (p *patcher) look(name string) (*txn.Node, error) {
	path, err := p.paths.ResolveEntry(name)
	if err != nil {
		return nil, err
	}
	return p.tx.Look(path)
}

// source returns the first reading of a section's path that exists, or else the likeliest.
func (p *patcher) source(file patch.File) (*txn.Node, error) {
	entry, err := p.look(file.Path)
	if err == nil && entry.After.Kind != disk.Absent {
		return entry, nil
	}
	for _, name := range file.OtherPaths {
		if other, err := p.look(name); err == nil && other.After.Kind != disk.Absent {
			return other, nil
		}
	}
	return entry, err
}

// follow returns the node that holds an entry's content.
func (p *patcher) follow(entry *txn.Node) (*txn.Node, error) {
	if entry.After.Kind != disk.Link {
		return entry, nil
	}
	path, err := p.paths.Resolve(entry.Path.Abs())
	if err != nil {
		return nil, err
	}
	return p.tx.Existing(path)
}

// changesNothing reports whether a section leaves the content and the mode alone, so that the file need not be read.
func (p *patcher) changesNothing(file patch.File) bool {
	return !p.hasHunks(file) && file.Executable == nil
}

// hasHunks reports whether a section says anything about the content. If not, the file need not be text.
func (p *patcher) hasHunks(file patch.File) bool {
	result, failures := file.Apply(p.ctx, "", match.Options{})
	return len(failures) > 0 || result.Text != ""
}

// place finds where a section's hunks go in a file.
func (p *patcher) place(section patch.File, file *textFile) (revision, error) {
	// A diff of UTF-8 is of the real bytes, and may add or remove the BOM.
	content := file.Text
	if file.Encoding.IsUTF8() {
		content = file.raw
	}
	result, failures := section.Apply(p.ctx, content, match.Options{Name: file.path.String(), FirstOfSeveral: p.firstMatch})
	if len(failures) > 0 {
		refusals := make([]*fault.Error, len(failures))
		for i, failure := range failures {
			refusals[i] = refusalOf(failure)
		}
		return revision{}, joinRefusals(refusals)
	}
	p.keepMatch(file.path, result, p.severalFiles)
	after, hasBOM := strings.CutPrefix(result.Text, text.BOM)
	if file.Encoding.IsUTF8() && (file.Encoding.BOM || hasBOM) {
		encoding := text.UTF8()
		encoding.BOM = hasBOM
		return revision{after: after, recode: &encoding}, nil
	}
	return revision{edits: result.Edits, after: result.Text}, nil
}

// write plans a section's hunks and mode for a file that holds raw.
func (p *patcher) write(section patch.File, n *txn.Node, raw string) error {
	if err := p.writeContent(section, n.Path, raw); err != nil {
		return err
	}
	if section.Executable != nil {
		n.SetExecutable(*section.Executable)
	}
	return nil
}

func (p *patcher) writeContent(section patch.File, path workspace.Path, raw string) error {
	if !p.hasHunks(section) {
		_, err := p.tx.Write(path, raw)
		return err
	}
	file, err := p.decodeRaw(path, raw, "")
	if err != nil {
		return err
	}
	found, err := p.place(section, file)
	if err != nil {
		return err
	}
	return p.save(file, found)
}

func (p *patcher) update(file patch.File, n *txn.Node) error {
	if p.changesNothing(file) {
		return nil
	}
	raw, err := p.tx.Read(n.Path)
	if err != nil {
		return err
	}
	if err := n.CheckWritable(); err != nil {
		return err
	}
	return p.write(file, n, raw)
}

// remove deletes a file, if the section's hunks fit it.
func (p *patcher) remove(section patch.File, entry *txn.Node) error {
	if p.hasHunks(section) {
		file, err := p.decode(entry.Path, "")
		if err != nil {
			return err
		}
		if _, err := p.place(section, file); err != nil {
			return err
		}
	}
	return p.tx.Remove(entry)
}

func (p *patcher) add(file patch.File, target *txn.Node) (err error) {
	if target.After.Kind == disk.Link && p.overwrite {
		if target, err = p.follow(target); err != nil {
			return err
		}
	}
	return p.into(target, func() error { return p.write(file, target, "") })
}

func (p *patcher) copyTo(file patch.File, source, target *txn.Node) error {
	if source == target {
		return fault.New(fault.InvalidPatch, "the patch copies %s onto itself. Name another destination.", source.Path)
	}
	return p.into(target, func() error {
		if err := p.tx.Copy(source, target.Path); err != nil {
			return err
		}
		return p.update(file, target)
	})
}

func (p *patcher) move(source, target *txn.Node) error {
	// A file may move into a folder of its own name, or take the place of one. It waits under a name
	// that never reaches the disk.
	_, intoOwnName := workspace.Below(source.Path.Abs(), target.Path.Abs())
	if intoOwnName || target.After.Kind == disk.Dir {
		aside := workspace.Path{Root: source.Path.Root, Rel: fmt.Sprintf("%s-aside-%d", workspace.TempPrefix, len(p.last))}
		if err := p.tx.Relocate(source, aside); err != nil {
			return err
		}
		var err error
		if source, err = p.tx.Look(aside); err != nil {
			return err
		}
	}
	return p.into(target, func() error { return p.tx.Relocate(source, target.Path) })
}

// into clears the way for a file at target, and runs put.
func (p *patcher) into(target *txn.Node, put func() error) error {
	replace := func() error {
		if err := target.CheckWritable(); err != nil {
			return err
		}
		if err := p.tx.Remove(target); err != nil {
			return err
		}
		return put()
	}
	switch {
	case target.After.Kind == disk.Absent:
		return put()
	case target.After.Kind == disk.Dir:
		p.last = append(p.last, func() error {
			if emptied, err := p.emptied(target); err != nil {
				return err
			} else if !emptied {
				return fault.New(fault.Exists, "%s is a folder. Give the file another name, or delete all that is in the folder.", target.Path)
			}
			return replace()
		})
		return nil
	case !p.overwrite:
		return fault.New(fault.Exists, "%s exists.", target.Path).
			Try("update it instead").Try("delete it earlier in the patch").Try("set %s", wording.Overwrite)
	}
	return replace()
}

// emptied reports whether a folder on disk holds nothing but folders now.
func (p *patcher) emptied(folder *txn.Node) (bool, error) {
	children, err := p.tx.Children(folder)
	if err != nil || folder.Before.Kind != disk.Dir {
		return false, err
	}
	for _, child := range children {
		if child.After.Kind != disk.Dir {
			return false, nil
		}
		if emptied, err := p.emptied(child); !emptied {
			return false, err
		}
	}
	return true, nil
}
