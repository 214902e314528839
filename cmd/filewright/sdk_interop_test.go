//go:build interop

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
)

func TestTypeScriptClientEditsTheNetPackage(t *testing.T) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	fixture.Must(t, err)
	source, err := filepath.EvalSymlinks(filepath.Join(strings.TrimSpace(string(goroot)), "src", "net"))
	fixture.Must(t, err)
	net := fixture.Read(t, source)
	for _, flags := range [][]string{nil, {"--structured"}} {
		dir, twin := fixture.Dir(t, net), fixture.Dir(t, net)
		client := exec.Command("node", append([]string{"../../interop/edit-net.mjs", dir}, flags...)...)
		client.Env, client.Stderr = fixture.Environ(fixture.Dir(t, nil)), os.Stderr
		diffs, err := client.Output()
		fixture.Must(t, err)
		if edited := strings.Count(string(diffs), "\n+// Édité: "); edited != 60 {
			t.Fatalf("%d files were edited", edited)
		}
		fixture.Git(t, twin, string(diffs), "apply")
		fixture.Expect(t, twin, fixture.Read(t, dir))
	}
}
