package lsp

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/filewright/filewright/internal/lang"
)

// A running server can register more of what it offers and wants, and take that back.

type registration struct {
	ID, Method      string
	RegisterOptions struct {
		diagnosticOptions
		Watchers []watcher
	}
}

// register and unregister need c.mu to be held.
func (c *client) register(registrations []registration) {
	for _, r := range registrations {
		switch r.Method {
		case "textDocument/diagnostic":
			c.providers[r.ID] = r.RegisterOptions.diagnosticOptions
		case "workspace/didChangeWatchedFiles":
			c.watchers[r.ID] = r.RegisterOptions.Watchers
		}
	}
}

func (c *client) unregister(registrations []registration) {
	for _, r := range registrations {
		switch r.Method {
		case "textDocument/diagnostic":
			delete(c.providers, r.ID)
		case "workspace/didChangeWatchedFiles":
			delete(c.watchers, r.ID)
		}
	}
}

// diagnosticProviders returns the providers in a fixed order.
func (c *client) diagnosticProviders() []diagnosticOptions {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.SortedFunc(maps.Values(c.providers), func(a, b diagnosticOptions) int { return cmp.Compare(a.Identifier, b.Identifier) })
}

func (c *client) fileWatchers() []watcher {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Concat(slices.Collect(maps.Values(c.watchers))...)
}

// diagnosticOptions describe one provider of diagnostics.
type diagnosticOptions struct {
	// ID lets the server take back a provider that it named in the handshake.
	ID         string
	Identifier string
	// DocumentSelector lists the files that it is for. Without one, it is for all.
	DocumentSelector []documentFilter
}

// documentFilter selects the files that fit all of its fields that are set.
type documentFilter struct {
	Language, Scheme string
	Pattern          globPattern
}

func (o diagnosticOptions) covers(root, path string) bool {
	return o.DocumentSelector == nil || slices.ContainsFunc(o.DocumentSelector, func(f documentFilter) bool {
		fitsLanguage := f.Language == "" || f.Language == lang.LSPID(path)
		fitsScheme := f.Scheme == "" || f.Scheme == "file"
		return fitsLanguage && fitsScheme && (f.Pattern.glob == "" || f.Pattern.matches(root, path))
	})
}

// watcher names files whose changes a server wants to hear of.
type watcher struct {
	GlobPattern globPattern
	// Kind has a bit for each type of event that is wanted. 0 wants them all.
	Kind int
}

func (w watcher) wants(eventType int) bool { return w.Kind == 0 || w.Kind&(1<<(eventType-1)) != 0 }

// globPattern is a glob such as "**/*.{go,mod}", and the folder that it counts from, if the server gave one.
type globPattern struct{ base, glob string }

// UnmarshalJSON takes a string, or an object whose "baseUri" is a URI or a workspace folder.
func (g *globPattern) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &g.glob) == nil {
		return nil
	}
	var relative struct {
		BaseURI json.RawMessage
		Pattern string
	}
	var folder workspaceFolder
	_ = json.Unmarshal(data, &relative) // a pattern of another shape matches nothing
	if json.Unmarshal(relative.BaseURI, &folder.URI) != nil {
		_ = json.Unmarshal(relative.BaseURI, &folder) // likewise
	}
	if base := pathOf(folder.URI); base != "" {
		g.base, g.glob = base, relative.Pattern
	}
	return nil
}

// matches reports whether the pattern selects a file. Servers write one without a base for the absolute
// path, or for the path in the root.
func (g globPattern) matches(root, path string) bool {
	if g.base == "" && doublestar.MatchUnvalidated(g.glob, filepath.ToSlash(path)) {
		return true
	}
	base := strings.TrimSuffix(cmp.Or(g.base, root), string(filepath.Separator)) + string(filepath.Separator)
	below, isBelow := strings.CutPrefix(path, base)
	return isBelow && doublestar.MatchUnvalidated(g.glob, filepath.ToSlash(below))
}
