package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/mcpserver"
	"github.com/filewright/filewright/internal/workspace"
)

// The messages in this file are those of the official filesystem server, which scripts and people look for.

// officialStartingRoots never falls back on the current directory.
func (a *app) officialStartingRoots(given []string) ([]string, error) {
	if len(given) == 0 {
		a.stderr.plain("Usage: filewright serve --compat official [allowed-directory] [additional-directories...]\nWithout one, the client must name its roots.")
		return nil, nil
	}
	roots := slices.DeleteFunc(slices.Clone(given), func(spec string) bool {
		_, _, err := workspace.ParseRoot(spec)
		if fault.Is(err, fault.InvalidArgument) {
			a.stderr.plain("Warning: " + spelledOut(spec) + " is not a directory, skipping")
		} else if err != nil {
			a.stderr.plain("Warning: Cannot access directory " + spelledOut(spec) + ", skipping")
		}
		return err != nil
	})
	if len(roots) == 0 {
		a.stderr.plain("Error: None of the specified directories are accessible")
		return nil, exitError(exitRefused)
	}
	return roots, nil
}

// followOfficialRoots lets the client's roots replace the folders given.
func (a *app) followOfficialRoots(config *mcpserver.Config, w *filewright.Workspace) {
	given := w.Roots()
	a.stderr.plain("Secure MCP Filesystem Server running on stdio")
	if len(given) == 0 {
		a.stderr.plain("Started without allowed directories - waiting for client to provide roots via MCP protocol")
	}
	config.NoClientRoots = func() {
		var dirs []string
		for _, root := range given {
			dirs = append(dirs, "'"+root.Dir+"'")
		}
		if len(dirs) > 0 {
			a.stderr.plain("Client does not support MCP Roots, using allowed directories set from server args: [ " + strings.Join(dirs, ", ") + " ]")
		}
	}
	config.ClientRoots = func(uris []string) {
		dirs := a.officialClientRoots(uris)
		if len(dirs) == 0 {
			a.stderr.plain("No valid root directories provided by client")
		} else if err := w.SetRoots(keepReadOnly(dirs, given)); err != nil {
			a.log.Warn("the client's roots cannot be used", "error", err)
		} else {
			a.stderr.plain(fmt.Sprintf("Updated allowed directories from MCP roots: %d valid directories", len(dirs)))
		}
	}
}

func (a *app) officialClientRoots(uris []string) (dirs []string) {
	for _, uri := range uris {
		switch dir, _, err := workspace.ParseRoot(uri); {
		case err == nil:
			dirs = append(dirs, dir)
		case fault.Is(err, fault.InvalidArgument):
			a.stderr.plain("Skipping non-directory root: " + uri)
		default:
			a.stderr.plain("Skipping invalid path or inaccessible: " + uri)
		}
	}
	return dirs
}

// keepReadOnly returns the client's folders as roots in which what the user made read-only stays so.
func keepReadOnly(dirs []string, given []filewright.Root) []string {
	var specs []string
	for _, dir := range dirs {
		specs = append(specs, workspace.RootSpec(dir, false))
	}
	for _, root := range given {
		for _, dir := range dirs {
			if _, inside := workspace.Below(root.Dir, dir); inside && root.ReadOnly {
				specs = append(specs, workspace.RootSpec(dir, true))
			} else if _, holds := workspace.Below(dir, root.Dir); holds && root.ReadOnly {
				specs = append(specs, root.String())
			}
		}
	}
	return specs
}
