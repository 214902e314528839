// Package snapshot keeps the last seen state of a root in the state folder: the metadata of each entry,
// and the content of each file. Comparing it with the disk tells what other programs have changed, and
// it then still has the old content. docs/recording.md gives the format, and says what is covered.
//
// One use of a snapshot, under its lock:
//
//  1. [Open] reads the small state file.
//  2. [Snapshot.Refresh] walks the root (scan.go). It reads a file only if its metadata has moved on,
//     and appends new content to a pack (packs.go).
//  3. The caller compares [Snapshot.Then] with [Snapshot.Now] (view.go).
//  4. [Snapshot.Commit] appends the folders that changed to the index (index.go), and replaces the state file.
//
// The state file says how many bytes of the index and of each pack count. So its rename is the one commit
// point, and whatever a killed process had appended is overwritten by the next.
//
// A snapshot is a cache of the disk. One that is damaged is thrown away and made anew.
package snapshot
