package txn

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/workspace"
)

// removeAll removes temporary entries with all that is in them. It goes on after a failure, and
// returns the first.
func (e *Engine) removeAll(names []history.Path) error {
	var mu sync.Mutex
	var failure error
	progress := e.startStage("Tidying up", len(names))
	_ = inParallel(names, func(name history.Path) error {
		if err := disk.RemoveAll(string(name)); err != nil && !errors.Is(err, disk.ErrLink) {
			mu.Lock()
			defer mu.Unlock()
			failure = cmp.Or(failure, err)
		}
		progress.advance()
		return nil
	})
	return failure
}

// changeOfTemp returns the change that a temporary name belongs to, or "".
func changeOfTemp(name string) history.ID {
	rest, isTemp := strings.CutPrefix(name, workspace.TempPrefix+"-")
	id, _, _ := strings.Cut(rest, "-")
	if !isTemp || !history.ID(id).Valid() {
		return ""
	}
	return history.ID(id)
}

// A folder with more than crowdedFolder names takes as long to list as an edit does, so it is searched
// for strays only once in crowdedPause.
const (
	crowdedFolder = 1000
	crowdedPause  = time.Minute
)

// removeStrays removes from locked folders the temporary names of changes that have ended. Such names
// come back with "git stash pop" or after a power cut, and no tool may touch them. Those of a change
// that this store does not know stay: they may be the only copy of something.
func (e *Engine) removeStrays(folders []string) {
	var strays []history.Path
	settled := map[history.ID]bool{"": false}
	for _, dir := range folders {
		if listed, crowded := e.crowdedAt.Load(dir); crowded && time.Since(listed.(time.Time)) < crowdedPause {
			continue
		}
		names, _ := disk.ReadDir(dir) // this is a courtesy, and must not fail the change
		found := len(strays)
		for _, name := range names {
			id := changeOfTemp(name)
			if _, asked := settled[id]; !asked {
				settled[id] = e.Store.IsSettled(id)
			}
			if settled[id] {
				strays = append(strays, history.Path(filepath.Join(dir, name)))
			}
		}
		if len(names)-(len(strays)-found) > crowdedFolder {
			e.crowdedAt.Store(dir, time.Now())
		}
	}
	if len(strays) == 0 {
		return
	}
	if err := e.removeAll(strays); err != nil {
		e.Log.Warn("temporary files of an earlier change are left", "error", err)
	}
}
