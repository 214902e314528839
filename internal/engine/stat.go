package engine

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/workspace"
)

// Entry describes a file, folder or link.
type Entry struct {
	disk.Info
	Abs string
}

// Stat describes what a path leads to. It describes a secret too, but nothing inside a secret folder.
func (e *Engine) Stat(ctx context.Context, path string) (Entry, error) {
	p, info, err := e.look(ctx, path)
	if err != nil {
		return Entry{}, err
	}
	return Entry{info, p.Abs()}, nil
}

func (e *Engine) look(ctx context.Context, path string) (p workspace.Path, info disk.Info, err error) {
	p, err = e.Settled(ctx).Resolve(path)
	if err != nil {
		return p, info, err
	}
	if err := p.Parent().CheckRead(true); err != nil {
		return p, info, err
	}
	info, err = disk.Lstat(p.Abs())
	if err == nil && info.Kind == disk.Absent {
		err = fs.ErrNotExist
	}
	if err != nil {
		return p, info, p.Explain(err, "look at")
	}
	return p, info, nil
}

// ReadDir describes a folder's own entries, sorted by name. Ignore files do not apply, links are not
// followed, and denied paths are left out.
func (e *Engine) ReadDir(ctx context.Context, path string) ([]Entry, error) {
	p, info, err := e.look(ctx, path)
	if err != nil {
		return nil, err
	}
	if info.Kind != disk.Dir {
		return nil, fault.New(fault.InvalidArgument, "%s is not a folder. Name the folder that holds it.", p)
	}
	if err := p.CheckRead(true); err != nil {
		return nil, err
	}
	dir := p.Abs()
	names, err := disk.ReadDir(dir)
	if err != nil {
		return nil, p.Explain(err, "list")
	}
	entries := make([]Entry, 0, len(names))
	for _, name := range names {
		abs := filepath.Join(dir, name)
		info, err := disk.Lstat(abs)
		err = errors.Join(ctx.Err(), err)
		if err != nil {
			return nil, fault.System(err, "list", p.String())
		}
		if info.Kind != disk.Absent && p.Root.Classify(p.Join(name).Rel, info.Kind == disk.Dir) != workspace.Hidden {
			entries = append(entries, Entry{info, abs})
		}
	}
	return entries, nil
}
