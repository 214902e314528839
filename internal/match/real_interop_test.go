//go:build interop

package match

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestRealEditsInTheTools adds Python's standard library, the JavaScript and YAML of the npm
// packages, and the YAML in Rust's sources.
func TestRealEditsInTheTools(t *testing.T) {
	output := func(command ...string) string {
		out, err := exec.CommandContext(t.Context(), command[0], command[1:]...).Output()
		if err != nil {
			t.Fatalf("%s: %v", command[0], err)
		}
		return strings.TrimSpace(string(out))
	}
	prettier, err := exec.LookPath("prettier")
	if err != nil {
		t.Fatal(err)
	}
	tryRealEdits(t, 2**editsEach,
		filepath.Join(goRoot(t), "src"),
		output("python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"),
		filepath.Dir(filepath.Dir(prettier)), // node_modules/.bin/prettier
		filepath.Join(output("rustc", "--print", "sysroot"), "lib", "rustlib", "src"),
	)
}
