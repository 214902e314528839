package observe

import (
	"maps"
	"path"
	"slices"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
)

func (d difference) goes() bool  { return d.before.Kind != disk.Absent && d.after.Kind == disk.Absent }
func (d difference) comes() bool { return d.before.Kind == disk.Absent && d.after.Kind != disk.Absent }

// renamedFrom returns the old path of each file that has come with the very content of one that has gone.
// A file that was also edited is a deletion and a creation, unless it went along with its neighbours: an inode
// alone proves nothing, since a new file often gets that of one just deleted.
func renamedFrom(differences []difference) map[string]string {
	// likeness is what two files share. Each way of pairing sets other fields.
	type likeness struct {
		hash  history.Hash
		inode uint64
		name  string
	}
	ways := [...]func(name string, v version) likeness{
		func(_ string, v version) likeness { return likeness{hash: v.Hash, inode: v.inode} },
		func(name string, v version) likeness { return likeness{hash: v.Hash, name: path.Base(name)} },
		func(_ string, v version) likeness { return likeness{hash: v.Hash} },
	}
	origins, taken := map[string]string{}, map[string]bool{}
	for _, likenessOf := range ways {
		gone := map[likeness][]string{}
		for _, d := range differences {
			if d.goes() && d.before.Kind == disk.File && d.before.Size > 0 && !taken[d.path] { // all empty files are alike
				key := likenessOf(d.path, d.before)
				gone[key] = append(gone[key], d.path)
			}
		}
		for _, d := range differences {
			key := likenessOf(d.path, d.after)
			if d.comes() && origins[d.path] == "" && len(gone[key]) > 0 {
				origins[d.path], taken[gone[key][0]], gone[key] = gone[key][0], true, gone[key][1:]
			}
		}
	}
	addEditedNeighbours(origins, taken, differences)
	return origins
}

// addEditedNeighbours pairs the files that have kept their name in a folder whose other files were renamed.
// After "mv old new; sed -i … new/b", that old/a is now new/a shows that new/b was old/b.
func addEditedNeighbours(origins map[string]string, taken map[string]bool, differences []difference) {
	formerFolders, gone := map[string]string{}, map[string]bool{}
	for _, d := range differences {
		if from, renamed := origins[d.path]; renamed && path.Base(from) == path.Base(d.path) {
			formerFolders[path.Dir(d.path)] = path.Dir(from)
		}
		gone[d.path] = d.goes() && d.before.Kind == disk.File
	}
	for _, d := range differences {
		folder, known := formerFolders[path.Dir(d.path)]
		from := path.Join(folder, path.Base(d.path))
		isUnpairedFile := d.comes() && d.after.Kind == disk.File && origins[d.path] == ""
		if known && isUnpairedFile && gone[from] && !taken[from] {
			origins[d.path], taken[from] = from, true
		}
	}
}

// clockSlack is how far a file system's times may lag behind the clock.
const clockSlack = 100 * time.Millisecond

// withoutUncovered leaves out the entries that are excluded ones under a new name, as after "mv .git old".
// An undo cannot put them back, and if they counted as new it would delete the only copy.
func withoutUncovered(differences []difference, commandBegan time.Time) []difference {
	gone := map[uint64]version{}
	for _, d := range differences {
		if d.goes() && d.before.excluded != "" && d.before.inode != 0 {
			gone[d.before.inode] = d.before
		}
	}
	var uncovered []string
	for _, d := range differences {
		old, found := gone[d.after.inode]
		if !found || !d.comes() || old.Kind != d.after.Kind {
			continue
		}
		// A new entry often gets the inode of one just deleted, so it takes a second sign.
		isOlderFileInside := func(inner difference) bool {
			changed := inner.after.changed
			return within(d.path, inner.path) && !changed.IsZero() && changed.Before(commandBegan.Add(-clockSlack))
		}
		sameFile := old.Kind == disk.File && old.Size == d.after.Size && old.Meta.ModTime.Equal(d.after.Meta.ModTime)
		if sameFile || old.Kind == disk.Dir && slices.ContainsFunc(differences, isOlderFileInside) {
			uncovered = append(uncovered, d.path)
		}
	}
	return slices.DeleteFunc(differences, func(d difference) bool {
		return slices.ContainsFunc(uncovered, func(top string) bool { return within(top, d.path) })
	})
}

// soleFolderMove reports whether the differences are one folder's rename and nothing else, but for the
// folders made to hold it. Its undo is then a rename too, which takes along the ignored folders inside.
func soleFolderMove(differences []difference) (from, to string, found bool) {
	source := slices.IndexFunc(differences, difference.goes)
	if source < 0 || differences[source].before.Kind != disk.Dir {
		return "", "", false
	}
	folder := differences[source]
	target := slices.IndexFunc(differences, func(d difference) bool {
		return d.comes() && d.after.Kind == disk.Dir && d.after.inode == folder.before.inode && d.after.inode != 0
	})
	if target < 0 {
		return "", "", false
	}
	from, to = folder.path, differences[target].path
	left, arrived := map[string]version{}, map[string]version{}
	for _, d := range differences {
		switch {
		case d.goes() && within(from, d.path):
			left[d.path[len(from):]] = d.before
		case d.comes() && within(to, d.path):
			arrived[d.path[len(to):]] = d.after
		case !d.comes() || !within(d.path, to):
			return "", "", false
		}
	}
	// An empty folder is too weak a sign: "rmdir a; mkdir b" may well give b the inode of a.
	return from, to, len(left) > 1 && maps.EqualFunc(left, arrived, isCarriedAlong)
}

// isCarriedAlong reports whether an entry is the same in both places, and an undo may move it back.
func isCarriedAlong(before, after version) bool {
	mayMove := before.excluded != history.VersionStore && before.excluded != history.Denied && before.excluded != history.Unreadable
	return mayMove && before.excluded == after.excluded && before.inode == after.inode && before.sameAs(after)
}
