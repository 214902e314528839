package engine

import (
	"context"
	"path/filepath"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// TransferRequest asks for a file or folder to be moved or copied.
type TransferRequest struct {
	// Destination is the whole new path, not the folder to put Source in. Its parents are made.
	Source, Destination string
	// Overwrite replaces a destination that exists, wholly. A folder replaces only a folder.
	Overwrite bool
}

// Move moves a file, link or folder, also to another root or device.
func (e *Engine) Move(ctx context.Context, req TransferRequest) (*Change, error) {
	return e.transfer(ctx, "move", req, namedEntry, (*txn.Tx).Move)
}

// Copy copies a file or folder with its permissions; a file that it overwrites keeps its own.
// Links inside a folder are copied as links.
func (e *Engine) Copy(ctx context.Context, req TransferRequest) (*Change, error) {
	return e.transfer(ctx, "copy", req, (*workspace.Workspace).Resolve, (*txn.Tx).Copy)
}

// namedEntry resolves what is to be moved or deleted. It must be named outright: "link/." is the link's target.
func namedEntry(paths *workspace.Workspace, name string) (workspace.Path, error) {
	p, err := paths.ResolveEntry(name)
	if last := filepath.Base(name); err == nil && !p.IsRoot() && (last == "." || last == "..") {
		return p, fault.New(fault.InvalidArgument, "%s ends in %q, and means the folder %s. If that is what you mean, send that path.", text.QuoteName(name), last, p)
	}
	return p, err
}

// destination resolves where a move or copy goes. A link to a folder counts as that folder for the
// error that says to put things inside it, and a copy goes through a link to a file, as a write does.
func destination(paths *workspace.Workspace, verb string, from workspace.Path, name string) (workspace.Path, error) {
	entry, err := paths.ResolveEntry(name)
	if err != nil || entry == from {
		return entry, err
	}
	end, err := paths.Resolve(name)
	if err != nil || end == entry {
		return entry, nil // the link itself is in the way
	}
	switch info, _ := disk.Lstat(end.Abs()); { // what cannot be looked at is not followed
	case info.Kind == disk.Dir:
		return entry, fault.New(fault.Exists, "%s is a link to a folder, and the destination is the whole new path. To put it inside, use %s; to replace the link, delete it first.", entry, entry.Join(from.Base()))
	case info.Kind == disk.File && verb == "copy":
		return end, nil
	}
	return entry, nil
}

func (e *Engine) transfer(ctx context.Context, verb string, req TransferRequest,
	resolveSource func(*workspace.Workspace, string) (workspace.Path, error), carry func(*txn.Tx, *txn.Node, workspace.Path) error,
) (*Change, error) {
	paths, err := e.writable(ctx)
	if err != nil {
		return nil, err
	}
	from, err := resolveSource(paths, req.Source)
	if err != nil {
		return nil, err
	}
	to, err := destination(paths, verb, from, req.Destination)
	if err != nil {
		return nil, err
	}
	if verb == "move" && to == from {
		to = to.SpelledAs(req.Destination)
	}
	op := operation{label: verb, paths: []workspace.Path{to}}
	if verb == "move" {
		if end, err := paths.Resolve(req.Source); err == nil && end == to && end != from {
			return nil, fault.New(fault.InvalidArgument, "%s is a link to %s, and cannot take the place of its own target. Name another destination, or delete the link.", from, to)
		}
		op.paths = append(op.paths, from)
	}
	op.plan = func(d *draft) error {
		source, err := d.tx.Existing(from)
		if err != nil {
			return err
		}
		target, err := d.tx.Look(to)
		if err != nil {
			return err
		}
		// Where letter case does not count, a new spelling finds the source itself.
		if respelled := verb == "move" && target == source && from != to; !respelled {
			if err := clearTarget(d.tx, verb, source, target, req); err != nil {
				return err
			}
		}
		if from.Root != to.Root && !filepath.IsAbs(req.Destination) {
			d.tx.Note("The destination is in another root than the source: %s.", to)
		}
		return carry(d.tx, source, to)
	}
	return e.apply(ctx, op)
}

// clearTarget makes the destination of a move or copy free, or says why it cannot be.
func clearTarget(tx *txn.Tx, verb string, source, target *txn.Node, req TransferRequest) error {
	from, to := source.Path, target.Path
	_, intoItself := workspace.Below(from.Abs(), to.Abs())
	_, overParent := workspace.Below(to.Abs(), from.Abs())
	fromDir, toDir := source.Before.Kind == disk.Dir, target.Before.Kind == disk.Dir
	switch {
	case from.IsRoot() && verb == "move":
		return from.CheckWrite(workspace.Alter, true)
	case source == target:
		return fault.New(fault.InvalidArgument, "the source and the destination are both %s. Name another destination.", from)
	case intoItself:
		return fault.New(fault.InvalidArgument, "cannot %s %s into itself. Name a destination outside it.", verb, from)
	case target.Before.Kind == disk.Absent && !fromDir && endsInSlash(req.Destination):
		return fault.New(fault.InvalidArgument, "the destination is the whole new path, not a folder. Use %s.", to.Join(from.Base()))
	case target.Before.Kind == disk.Absent:
		return nil
	case toDir && (!fromDir || overParent):
		return fault.New(fault.Exists, "%s is a folder, and the destination is the whole new path. To put it inside, use %s.", to, to.Join(from.Base()))
	case toDir && meansInside(req.Destination):
		// To mv and cp, "src/" means "into src". With overwrite, all of src would go.
		return fault.New(fault.Exists, "%s is a folder, and the destination is the whole new path. To put it inside, use %s%s.", to, to.Join(from.Base()),
			wording.Optional(wording.Say("; to replace that folder and all in it, send %s with no slash and set %s", to, wording.Overwrite)))
	case toDir && !req.Overwrite:
		return fault.New(fault.Exists, "%s exists. To put it inside, use %s%s.", to, to.Join(from.Base()),
			wording.Optional(wording.Say("; to replace that folder and all in it, set %s", wording.Overwrite)))
	case fromDir && !toDir:
		return fault.New(fault.Exists, "%s exists and is not a folder. Choose another destination, or delete it first.", to)
	case meansInside(req.Destination):
		return fault.New(fault.Exists, "%s exists and is not a folder. Choose another destination, or leave out the slash to replace it.", to)
	case !req.Overwrite:
		return fault.New(fault.Exists, "%s exists.", to).Try("choose another destination").Try("set %s", wording.Overwrite)
	}
	if err := target.CheckWritable(); err != nil {
		return err
	}
	if err := tx.Remove(target); err != nil {
		return err
	}
	noteOverwritten(tx, source, target)
	return nil
}

// meansInside reports whether a destination is written as a folder to put things in, as "src/" or "src/.".
func meansInside(destination string) bool {
	return endsInSlash(destination) || filepath.Base(destination) == "." || filepath.Base(destination) == ".."
}

// DeleteRequest asks for a file, link or folder to be deleted.
type DeleteRequest struct {
	Path string
	// Recursive allows a folder that is not empty.
	Recursive bool
}

// Delete deletes a file, a folder, or a link and never its target.
func (e *Engine) Delete(ctx context.Context, req DeleteRequest) (*Change, error) {
	paths, err := e.writable(ctx)
	if err != nil {
		return nil, err
	}
	p, err := namedEntry(paths, req.Path)
	if err != nil {
		return nil, err
	}
	return e.apply(ctx, operation{label: "delete", paths: []workspace.Path{p}, plan: func(d *draft) error {
		n, err := d.tx.Existing(p)
		if err != nil {
			return err
		}
		if n.Before.Kind == disk.Dir && !req.Recursive {
			if err := p.CheckWrite(workspace.Alter, true); err != nil {
				return err
			}
			children, err := d.tx.Children(n)
			if err != nil {
				return err
			}
			if len(children) > 0 {
				return fault.New(fault.InvalidArgument, "%s is a folder with %s in it.", p, text.Count(len(children), "item")).
					Try("set %s to delete it with all that it holds", wording.Recursive)
			}
		}
		return d.tx.Remove(n)
	}})
}

// MakeDir makes a folder and those above it. It is no error if the folder exists.
func (e *Engine) MakeDir(ctx context.Context, path string) (*Change, error) {
	paths, err := e.writable(ctx)
	if err != nil {
		return nil, err
	}
	p, err := paths.Resolve(path)
	if err != nil {
		return nil, err
	}
	return e.apply(ctx, operation{label: "mkdir", paths: []workspace.Path{p}, plan: func(d *draft) error { return d.tx.MakeFolders(p) }})
}
