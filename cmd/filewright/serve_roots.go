package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/workspace"
)

// givenRoots returns the folders that the user named, if any.
func (a *app) givenRoots(dirs []string) []string {
	if len(dirs) > 0 {
		return dirs
	}
	if len(a.settings.roots) > 0 {
		return a.settings.roots
	}
	for _, name := range []string{"FILEWRIGHT_WORKSPACE", "PRAISONAI_WORKSPACE"} {
		if list := os.Getenv(name); list != "" {
			return splitRoots(list)
		}
	}
	return nil
}

// splitRoots cuts a list in the form of PATH. On Unix the suffix ":ro" looks like an item of its own.
func splitRoots(list string) []string {
	if _, err := os.Stat(list); err == nil {
		return []string{list}
	}
	var roots []string
	for _, item := range filepath.SplitList(list) {
		if item == "ro" && len(roots) > 0 {
			roots[len(roots)-1] += ":ro"
		} else if item != "" {
			roots = append(roots, item)
		}
	}
	return roots
}

// startingRoots returns the folders to serve until a client names its own.
func (a *app) startingRoots(profile tools.Profile, given []string) ([]string, error) {
	switch {
	case profile.PrefersClientRoots:
		return a.officialStartingRoots(given)
	case len(given) == 0:
		return currentDirectoryRoot(), nil
	}
	if roots := a.usableRoots(given); len(roots) > 0 {
		return roots, nil
	}
	return nil, errors.New("none of the folders can be used")
}

// spelledOut returns a root as an absolute path, with its links left as they are and without ":ro".
func spelledOut(spec string) string {
	dir, readOnly, err := workspace.ParseRoot(spec)
	if readOnly {
		spec = strings.TrimSuffix(spec, ":ro")
	}
	if expanded, err := workspace.ExpandHome(spec); err == nil {
		spec = expanded
	}
	abs, _ := filepath.Abs(spec) // without a current directory it is empty, and leads nowhere
	if same, _, _ := workspace.ParseRoot(workspace.RootSpec(abs, false)); err == nil && same != dir {
		return dir // a URL, or a quoted name
	}
	return abs
}

// spellings is the tools.Env.Spellings of the roots.
func spellings(specs []string) map[string]string {
	given := map[string]string{}
	for _, spec := range specs {
		dir, _, err := workspace.ParseRoot(spec)
		if abs := spelledOut(spec); err == nil && abs != dir {
			given[dir] = abs
		}
	}
	return given
}

// usableRoots warns of each root that is not a folder, and returns the others.
func (a *app) usableRoots(specs []string) []string {
	return slices.DeleteFunc(slices.Clone(specs), func(spec string) bool {
		_, _, err := workspace.ParseRoot(spec)
		if err != nil {
			a.stderr.plain("Warning: " + fault.From(err).Message())
		}
		return err != nil
	})
}

// currentDirectoryRoot is empty where clients start servers for want of a better place.
func currentDirectoryRoot() []string {
	dir, _, err := workspace.ParseRoot(".")
	home, _, _ := workspace.ParseRoot("~") // without a home, nothing equals it
	if err != nil || dir == home || filepath.Dir(dir) == dir {
		return nil
	}
	return []string{workspace.RootSpec(dir, false)}
}

// takeClientRoots serves the client's folders, or the fallback if it names none at all.
func (a *app) takeClientRoots(w *filewright.Workspace, uris, fallback []string) {
	roots := fallback
	if len(uris) > 0 {
		roots = a.usableRoots(uris)
	}
	if err := w.SetRoots(roots); err != nil {
		a.log.Warn("the client's roots cannot be used", "error", err)
	}
}
