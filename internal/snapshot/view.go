package snapshot

import (
	"iter"
	"maps"
	"slices"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/search/walk"
)

// View is a snapshot at one time. Its paths are slash-separated, and count from the root.
type View struct {
	listing func(folder string) *listing
}

// Then returns the snapshot as it was last committed.
func (s *Snapshot) Then() View { return View{s.listingThen} }

// Now returns the snapshot as [Snapshot.Refresh] has found the disk.
func (s *Snapshot) Now() View {
	return View{func(folder string) *listing {
		if l, changed := s.changed[folder]; changed {
			return l
		}
		return s.listingThen(folder)
	}}
}

func (s *Snapshot) listingThen(folder string) *listing {
	l, decoded := s.decoded[folder]
	if !decoded && s.load() == nil {
		l = s.index.listing(folder, nil)
		s.decoded[folder] = l
	}
	return l
}

// listingNow changes nothing, so the goroutines of a scan may share it. It may decode into room.
func (s *Snapshot) listingNow(folder string, room []Entry) *listing {
	if l, changed := s.changed[folder]; changed {
		return l
	}
	return s.index.listing(folder, room)
}

// At returns the entry at a path. known is false if the path lies in an excluded folder.
func (v View) At(path string) (entry Entry, known bool) {
	folder, name := walk.Split(path)
	l := v.listing(folder)
	switch {
	case l != nil && l.excluded != "", l == nil && folder == ".":
		return Entry{}, false
	case l == nil:
		above, known := v.At(folder)
		return Entry{}, known && above.Kind != disk.Dir
	}
	entry = *l.find(name)
	if entry.isEntered() {
		if own := v.listing(path); own != nil {
			entry.Excluded = own.excluded
		}
	}
	return entry, true
}

// Inside yields the paths of all that is known to be inside a folder, parents first.
func (v View) Inside(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for queue := []string{folder}; len(queue) > 0; queue = queue[1:] {
			for _, e := range v.listing(queue[0]).all() {
				path := walk.Join(queue[0], e.Name)
				if !yield(path) {
					return
				}
				if e.isEntered() {
					queue = append(queue, path)
				}
			}
		}
	}
}

// Touched returns the sorted paths at which Then and Now may differ. That includes files that were only
// read again, or written with the same content.
func (s *Snapshot) Touched() []string {
	touched := map[string]bool{}
	for folder, now := range s.changed {
		then := s.listingThen(folder)
		if then != nil && now != nil && then.excluded != now.excluded {
			touched[folder] = true
		}
		for _, e := range slices.Concat(then.all(), now.all()) {
			if *then.find(e.Name) != *now.find(e.Name) {
				touched[walk.Join(folder, e.Name)] = true
			}
		}
	}
	delete(touched, ".")
	return slices.Sorted(maps.Keys(touched))
}
