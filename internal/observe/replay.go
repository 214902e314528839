package observe

import (
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/search/walk"
)

// stretch is what other programs did between two changes of Filewright's own. Mostly there is none of
// those, and so one stretch from the last cut to this one.
//
//	sed -i … a.go && filewright edit a.go … && gofmt -w a.go
//	└─ a stretch ─┘  └─── in the history ──┘   └ a stretch ─┘
type stretch struct {
	// until is the change that ends it, or "" for the last.
	until history.ID
	// differences are sorted by path.
	differences []difference
}

// newID returns an ID that puts the stretch in its place in the history, so that undos come in the right order.
func (s stretch) newID() history.ID {
	if s.until == "" {
		return history.NewID()
	}
	return history.NewIDAt(s.until.Time().Add(-time.Microsecond))
}

// replay is the old snapshot with the history's changes played onto it.
type replay struct {
	*cut
	// played has the paths that those changes have touched.
	played map[string]version
}

// replay returns the stretches between the last cut and this one, oldest first.
func (c *cut) replay(own []ownChange) (stretches []stretch) {
	r := &replay{cut: c, played: map[string]version{}}
	for _, change := range own {
		if gaps := r.play(change); len(gaps) > 0 {
			stretches = append(stretches, stretch{change.ID, sortedByPath(gaps)})
		}
	}
	rest := map[string]difference{}
	for _, path := range slices.Concat(c.snapshot.Touched(), slices.Collect(maps.Keys(r.played))) {
		if now, known := r.now(path); known {
			r.compare(rest, path, now)
		}
	}
	return append(stretches, stretch{differences: sortedByPath(rest)})
}

func sortedByPath(differences map[string]difference) (sorted []difference) {
	for _, path := range slices.Sorted(maps.Keys(differences)) {
		sorted = append(sorted, differences[path])
	}
	return sorted
}

func (r *replay) now(path string) (_ version, known bool) { return r.versionIn(r.snapshot.Now(), path) }

// expected returns what would stand at a path if no other program had been at work.
func (r *replay) expected(path string) (_ version, known bool) {
	if v, played := r.played[path]; played {
		return v, true
	}
	for folder, _ := walk.Split(path); folder != "." && len(r.played) > 0; folder, _ = walk.Split(folder) {
		if above := r.played[folder]; above.Kind == disk.Dir && above.excluded != "" {
			return version{}, false // it was moved here, with all that it holds
		}
	}
	return r.versionIn(r.snapshot.Then(), path)
}

// compare adds a difference if a path was found to hold something else than was expected.
func (r *replay) compare(differences map[string]difference, path string, found version) {
	expected, known := r.expected(path)
	if !known || expected.sameAs(found) {
		return
	}
	if expected.Kind == disk.File && expected.excluded == "" && expected.content == nil {
		// The record of a copy does not hold what it wrote. So the difference must reach back past it.
		expected, known = r.versionIn(r.snapshot.Then(), path)
		if !known || expected.sameAs(found) {
			return
		}
	}
	if expected.Meta.Masked {
		expected.Meta.Masked, expected.Meta.Mode = false, likelyMode(expected, found)
	}
	differences[path] = difference{path, expected, found}
}

// likelyMode guesses what the umask made of a new entry's mode.
func likelyMode(made, later version) fs.FileMode {
	if later.Kind == made.Kind && later.Meta.Mode&^made.Meta.Mode == 0 {
		return later.Meta.Mode
	}
	return made.Meta.LikelyMode()
}

// expectedTree returns a path, and all that may be expected inside it.
func (r *replay) expectedTree(top string) []string {
	paths := slices.AppendSeq([]string{top}, r.snapshot.Then().Inside(top))
	for path := range r.played {
		if within(top, path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// acceptAll takes the paths of a change for accounted for, whatever they hold now.
func (r *replay) acceptAll(change *history.Change) {
	for _, entry := range change.Entries {
		if path, inside := r.relative(entry.Path); inside {
			r.accept(path)
		}
	}
	if change.Move == nil {
		return
	}
	for _, end := range [...]history.Path{change.Move.From, change.Move.To} {
		if top, inside := r.relative(end); inside {
			for _, path := range r.expectedTree(top) {
				r.accept(path)
			}
			r.acceptTree(top)
		}
	}
}

func (r *replay) acceptTree(top string) {
	r.accept(top)
	for path := range r.snapshot.Now().Inside(top) {
		r.accept(path)
	}
}

func (r *replay) accept(path string) { r.played[path], _ = r.now(path) }
