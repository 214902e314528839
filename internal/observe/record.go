package observe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/search/walk"
)

// maxLosses bounds the losses that a record names.
const maxLosses = 20

// newRecord describes a call's differences, which are sorted. The record has no ID yet.
func (c *cut) newRecord(owner *call, differences []difference) (*history.Record, []history.Content) {
	record := &history.Record{Label: history.CommandLabel, Origin: owner.Origin, Observed: &history.Observation{Root: history.Path(c.root.Dir), WithoutNew: c.withoutNew}}
	for _, other := range c.ledger.Calls {
		mayHaveWritten := func(d difference) bool { return other.mayWrite(d.path) }
		if other != owner && slices.ContainsFunc(differences, mayHaveWritten) {
			record.Observed.Alongside++
		}
	}
	if from, to, found := soleFolderMove(differences); found {
		record.Move = &history.Move{From: c.absolute(from), To: c.absolute(to), Kind: disk.Dir}
		hasUnknownEntries := func(d difference) bool { return d.after.Kind == disk.Dir && d.after.excluded != "" }
		listsAll := len(differences) <= 2*history.MaxCarried && !slices.ContainsFunc(differences, hasUnknownEntries)
		for _, d := range differences {
			if !within(from, d.path) && !within(to, d.path) {
				record.Entries = append(record.Entries, history.Entry{Path: c.absolute(d.path), After: d.after.State, Moved: true})
			} else if name, carried := strings.CutPrefix(d.path, to+"/"); carried && listsAll {
				record.Move.Carries = append(record.Move.Carries, history.Carried{Name: history.Path(name), Kind: d.after.Kind})
			}
		}
		return record, nil
	}
	covered := c.setLossesAside(withoutUncovered(differences, owner.Serial.Time()), record.Observed)
	return record, c.addEntries(record, covered)
}

func isEmpty(record *history.Record) bool {
	seen := record.Observed
	return len(record.Entries) == 0 && record.Move == nil && len(seen.Losses) == 0 && seen.HeadBefore == seen.HeadAfter
}

// setLossesAside notes what cannot be brought back, and returns the differences with every excluded
// version taken for absent. So a file that has grown too large is recorded as deleted: its old content
// comes back once the new one is out of the way.
func (c *cut) setLossesAside(differences []difference, seen *history.Observation) (covered []difference) {
	for _, d := range differences {
		reason, stays := cmp.Or(d.before.excluded, d.after.excluded), d.before.Kind == d.after.Kind
		if lost := d.before.excluded != "" || reason != "" && stays; lost {
			seen.Losses = append(seen.Losses, history.Loss{Path: c.absolute(d.path), Reason: reason, Changed: stays})
		}
		if d.closesFolder() {
			d.after.excluded = "" // its mode is known, though not what became of the entries
		} else if reason != "" && stays && (d.before.excluded != "" || d.before.Kind == disk.Dir) {
			continue
		}
		for _, v := range [...]*version{&d.before, &d.after} {
			if v.excluded != "" {
				*v = version{}
			}
		}
		if d.before.Kind != disk.Absent || d.after.Kind != disk.Absent {
			covered = append(covered, d)
		}
	}
	if len(seen.Losses) > maxLosses {
		// The loss of a .git or of a denied path must not hide behind twenty __pycache__.
		isRoutine := func(loss history.Loss) int {
			if loss.Reason == history.IgnoredFolder || loss.Reason == history.IgnoredFile {
				return 1
			}
			return 0
		}
		slices.SortStableFunc(seen.Losses, func(a, b history.Loss) int { return isRoutine(a) - isRoutine(b) })
		seen.Losses, seen.MoreLosses = seen.Losses[:maxLosses], len(seen.Losses)-maxLosses
	}
	return covered
}

// closesFolder reports whether a new mode keeps the user out of a folder, as after "chmod -R 644 src", and
// an undo can set it back. For that it must still be able to open the folder.
func (d difference) closesFolder() bool {
	staysAFolder := d.before.Kind == disk.Dir && d.after.Kind == disk.Dir
	closed := d.before.excluded == "" && d.after.excluded == history.Unreadable && d.before.Meta.Mode != d.after.Meta.Mode
	const ownerMayRead = 0o400
	return staysAFolder && closed && d.after.Meta.Mode&ownerMayRead != 0
}

// addEntries gives the record an entry for each difference, and returns the contents to store with it.
func (c *cut) addEntries(record *history.Record, differences []difference) (contents []history.Content) {
	origins := renamedFrom(differences)
	swappedFolders, renamedAway := map[string]bool{}, map[string]bool{}
	for _, from := range origins {
		renamedAway[from] = true
	}
	for _, d := range differences {
		entry := history.Entry{Path: c.absolute(d.path), Before: d.before.State, After: d.after.State}
		if from, renamed := origins[d.path]; renamed {
			entry.From = c.absolute(from)
		} else if !renamedAway[d.path] { // neither end of a rename goes with its folder, so an undo lists it too
			folder, _ := walk.Split(d.path)
			entry.Carried = swappedFolders[folder]
		}
		swappedFolders[d.path] = (d.before.Kind == disk.Dir) != (d.after.Kind == disk.Dir)
		record.Entries = append(record.Entries, entry)
		for _, content := range [...]*history.Content{d.before.content, d.after.content} {
			if content != nil {
				contents = append(contents, *content)
			}
		}
	}
	return contents
}
