package filewright

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/workspace"
)

// Info describes a file, folder or link.
type Info struct {
	// Path is absolute, with the links above the entry resolved.
	Path string
	Type EntryType
	Size int64
	// Mode holds the permission, setuid, setgid and sticky bits.
	Mode    fs.FileMode
	ModTime time.Time
}

func newInfo(abs string, info disk.Info) Info {
	return Info{Path: abs, Type: EntryType(info.Kind), Size: info.Size, Mode: info.Mode, ModTime: info.ModTime}
}

// Stat describes what a path leads to. It describes a secret too, but nothing inside a secret folder.
func (w *Workspace) Stat(ctx context.Context, path string) (Info, error) {
	p, info, err := w.look(ctx, path)
	if err != nil {
		return Info{}, err
	}
	return newInfo(p.Abs(), info), nil
}

func (w *Workspace) look(ctx context.Context, path string) (p workspace.Path, info disk.Info, err error) {
	if p, err = w.settled(ctx).Resolve(path); err != nil {
		return p, info, err
	}
	if err := p.Parent().CheckRead(true); err != nil {
		return p, info, err
	}
	if info, err = disk.Lstat(p.Abs()); err == nil && info.Kind == disk.Absent {
		err = fs.ErrNotExist
	}
	if err != nil {
		return p, info, p.Explain(err, "look at")
	}
	return p, info, nil
}

// ReadDir describes a folder's own entries, sorted by name. Ignore files do not apply, links are not
// followed, and denied paths are left out.
func (w *Workspace) ReadDir(ctx context.Context, path string) ([]Info, error) {
	p, info, err := w.look(ctx, path)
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
	entries := make([]Info, 0, len(names))
	for _, name := range names {
		abs := filepath.Join(dir, name)
		info, err := disk.Lstat(abs)
		if err = errors.Join(ctx.Err(), err); err != nil {
			return nil, fault.System(err, "list", p.String())
		}
		if info.Kind != disk.Absent && p.Root.Classify(p.Join(name).Rel, info.Kind == disk.Dir) != workspace.Hidden {
			entries = append(entries, newInfo(abs, info))
		}
	}
	return entries, nil
}

// ReadBytes returns a file's bytes as they are stored, from an offset on, and at most limit of them
// unless that is 0. More than MaxFileSize of them are [CodeTooLarge].
func (w *Workspace) ReadBytes(ctx context.Context, path string, offset, limit int64) ([]byte, error) {
	if offset < 0 || limit < 0 {
		return nil, fault.New(fault.InvalidArgument, "the offset and the limit cannot be negative. Use 0 and 0 for the whole file.")
	}
	file, err := w.openForReading(ctx, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	size := max(file.size-offset, 0)
	if limit > 0 {
		size = min(size, limit)
	}
	if size > w.options.MaxFileSize {
		return nil, fault.New(fault.TooLarge, "%s has %s, and the limit for one read is %s. Read a part of it, or ask the user to raise --max-file-size.", file.path, text.Size(file.size), text.Size(w.options.MaxFileSize))
	}
	data := make([]byte, size)
	n, err := file.ReadAt(data, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fault.System(err, "read", file.path.String())
	}
	if size == file.size {
		var sum history.Hash
		if w.options.GuardOverwrites {
			sum = history.HashOf(string(data[:n]))
		}
		w.memory.showed(file.path.Abs(), sum)
	}
	return data[:n], nil
}
