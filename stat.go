package filewright

import (
	"context"
	"io/fs"
	"time"

	"github.com/filewright/filewright/internal/engine"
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

func newInfo(entry engine.Entry) Info {
	return Info{Path: entry.Abs, Type: EntryType(entry.Kind), Size: entry.Size, Mode: entry.Mode, ModTime: entry.ModTime}
}

// Stat describes what a path leads to. It describes a secret too, but nothing inside a secret folder.
func (w *Workspace) Stat(ctx context.Context, path string) (Info, error) {
	entry, err := w.engine.Stat(ctx, path)
	return newInfo(entry), newError(ctx, err)
}

// ReadDir describes a folder's own entries, sorted by name. Ignore files do not apply, links are not
// followed, and denied paths are left out.
func (w *Workspace) ReadDir(ctx context.Context, path string) ([]Info, error) {
	entries, err := w.engine.ReadDir(ctx, path)
	return convertAll(entries, newInfo), newError(ctx, err)
}
