package lsp

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/child"
)

// maxScanEntries bounds the walk of a root, which is breadth first.
const maxScanEntries = 100_000

// stamp tells two versions of a file apart. It is zero for a file that the server had no interest in.
type stamp struct {
	size     int64
	modified time.Time
}

// scan returns the types of the events since the scan before, by path, for the server's own files and for
// those that it watches. Servers leave watching to the client, and otherwise go on believing what they once read.
func (p *project) scan(ctx context.Context, server profile, watchers []watcher) map[string]int {
	wants := func(path string, eventType int) bool {
		isOwn := child.Handles(server.Extensions, path) || slices.Contains(server.manifests, filepath.Base(path))
		return isOwn || slices.ContainsFunc(watchers, func(w watcher) bool { return w.wants(eventType) && w.GlobPattern.matches(p.root, path) })
	}
	began, stamps := time.Now(), make(map[string]stamp, len(p.stamps))
	p.walk(ctx, func(path string, entry fs.DirEntry) {
		stamps[path] = stamp{}
		if !wants(path, fileChanged) {
			return
		}
		if info, err := entry.Info(); err == nil {
			stamps[path] = stamp{info.Size(), info.ModTime()}
		}
	})
	if ctx.Err() != nil {
		return nil
	}
	events := p.eventsUpTo(stamps)
	for path, eventType := range events {
		if !wants(path, eventType) {
			delete(events, path)
		}
	}
	p.stamps, p.scanned = stamps, began
	return events
}

// walk visits the regular files of the project. What cannot be read counts as absent.
func (p *project) walk(ctx context.Context, visit func(path string, entry fs.DirEntry)) {
	entries := 0
	for queue := []string{p.root}; len(queue) > 0 && entries < maxScanEntries && ctx.Err() == nil; queue = queue[1:] {
		list, _ := os.ReadDir(queue[0])
		entries += len(list)
		for _, entry := range list {
			path := filepath.Join(queue[0], entry.Name())
			if entry.IsDir() && !isForeign(entry.Name()) {
				queue = append(queue, path)
			} else if entry.Type().IsRegular() {
				visit(path, entry)
			}
		}
	}
}

// isForeign reports whether a folder of this name holds tools' or other people's files.
func isForeign(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains([]string{"node_modules", "target", "venv", "site-packages", "__pycache__"}, name)
}

// eventsUpTo compares the scan before, if there was one, with a new one.
func (p *project) eventsUpTo(now map[string]stamp) map[string]int {
	if p.stamps == nil {
		return nil
	}
	events := map[string]int{}
	for path, current := range now {
		if old, existed := p.stamps[path]; !existed {
			events[path] = fileCreated
		} else if p.hasChanged(old, current) {
			events[path] = fileChanged
		}
	}
	for path := range p.stamps {
		if _, exists := now[path]; !exists {
			events[path] = fileDeleted
		}
	}
	return events
}

// hasChanged compares two stamps of a file. A server registers its watchers after the first scan, so
// there may be no old stamp. Then the file's own time must tell, which some file systems round down.
func (p *project) hasChanged(old, current stamp) bool {
	const coarsestClock = 2 * time.Second
	if old.modified.IsZero() {
		return current.modified.After(p.scanned.Add(-coarsestClock))
	}
	return old.size != current.size || !old.modified.Equal(current.modified)
}

// sources returns the files of the latest scan that are in the server's languages.
func (p *project) sources(server profile) map[string]stamp {
	sources := map[string]stamp{}
	for path, current := range p.stamps {
		if child.Handles(server.Extensions, path) {
			sources[path] = current
		}
	}
	return sources
}
