//go:build interop

package main

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
)

// runNode runs a program of interop/package.json, and returns what it printed.
func runNode(t *testing.T, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Env = t.TempDir(), fixture.Environ(fixture.Dir(t, nil))
	command.Env = append(command.Env, "MCP_INSPECTOR_SECRET_STORE=memory") // or the Inspector opens the user's keychain
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

func TestInspectorListsAndCallsTools(t *testing.T) {
	for _, way := range []string{"stdio", "http", "official"} {
		t.Run(way, func(t *testing.T) {
			dir := fixture.Dir(t, fixture.Tree{"f": "old\n", "p.png": fixture.PNG(2, 2)})
			target, imageTool := []string{"filewright", "serve", dir}, "read_file"
			switch way {
			case "http":
				target = []string{serveHTTP(t, dir)}
			case "official":
				target, imageTool = append(target, "--compat=official"), "read_media_file"
			}
			inspect := func(args ...string) string {
				return runNode(t, "mcp-inspector", slices.Concat([]string{"--cli"}, target, []string{"--"}, args)...)
			}
			expectContains(t, inspect("--method", "tools/list", "--strict"), `"name": "edit_file"`, `"name": "`+imageTool+`"`)
			expectContains(t, inspect("--method", "tools/call", "--tool-name", "edit_file", "--tool-arg", "path=f", `edits=[{"oldText":"old","newText":"new"}]`), `-old\n+new\n`)
			expectContains(t, inspect("--method", "tools/call", "--tool-name", imageTool, "--tool-arg", "path="+filepath.Join(dir, "p.png")), `"mimeType": "image/png"`)
			if got := fixture.Read(t, dir)["f"]; got != "new\n" {
				t.Errorf("the file holds %q", got)
			}
		})
	}
}

// The suite's other scenarios need resources, prompts, completion, sessions, or tools of its own invention.
func TestConformanceScenarios(t *testing.T) {
	url := serveHTTP(t, fixture.Dir(t, nil))
	for _, scenario := range []string{"server-initialize", "ping", "logging-set-level", "tools-list", "dns-rebinding-protection"} {
		t.Run(scenario, func(t *testing.T) {
			expectContains(t, runNode(t, "conformance", "server", "--url", url, "--scenario", scenario), "SUCCESS", " 0 failed, 0 warnings")
		})
	}
}
