//go:build !portable

package index

import (
	"os"
	"strings"

	"github.com/filewright/filewright/internal/inotify"
	"github.com/filewright/filewright/internal/workspace"
)

// mountsBelow returns the mount table's line for each mount point inside a folder, by relative path.
func mountsBelow(dir string) (map[string]string, error) {
	table, err := os.ReadFile(inotify.MountTable)
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	mounts := map[string]string{}
	for line := range strings.Lines(string(table)) {
		if fields := strings.Split(line, " "); len(fields) > 4 {
			if rel, inside := workspace.Below(dir, unescape.Replace(fields[4])); inside {
				mounts[rel] += line
			}
		}
	}
	return mounts, err
}
