package snapshot

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/workspace"
)

// Look says how a refresh goes about it.
type Look struct {
	Root *workspace.Root
	// Hint, if not nil, spares the folders that it does not name.
	Hint *Hint
	// KeepCovering has what was covered stay so, whatever the ignore files say now. Otherwise
	// "echo src >> .gitignore; rm src/a" would lose src/a.
	KeepCovering bool
	// KeepIgnoring has an ignored folder stay so until a later refresh. Otherwise "rm -r .gitignore src" could
	// take the tree past the limits with all of node_modules, and so lose src.
	KeepIgnoring bool
	// WithoutNew excludes each entry that the snapshot does not have yet, as too large.
	WithoutNew bool
	// Progress, if not nil, is told how many entries have been looked at, from any goroutine.
	Progress func(entries int)
}

// Refresh makes Now what the disk holds, and returns the folders that it has listed. It may be called again.
// A tree past the limits gives a TooLarge error. After an error, nothing but a rolled back snapshot may be committed.
func (s *Snapshot) Refresh(ctx context.Context, look Look) (listed []string, _ error) {
	if len(s.routeFor(look.Hint).visited) == 0 {
		return nil, nil
	}
	if err := s.load(); err != nil {
		return nil, err
	}
	sc := &scan{Look: look, snapshot: s, route: s.routeFor(look.Hint), started: time.Now(), found: map[string]*listing{}}
	if err := sc.run(ctx); err != nil {
		return nil, err
	}
	maps.Copy(s.changed, sc.found)
	if sc.metNewHardLink && !sc.route.whole["."] {
		// The file's other name may be anywhere, and a write under the new one raises no event there.
		look.Hint = nil
		return s.Refresh(ctx, look)
	}
	u := s.usageNow()
	return sc.listed, cmp.Or(s.limits.check(u.entries, u.bytes()), s.packs.flush())
}

// scan is one walk of the root. Each folder is taken by one goroutine, which hands a subfolder to
// another whenever one is free.
type scan struct {
	Look
	snapshot *Snapshot
	route    route
	started  time.Time

	ctx     context.Context
	fail    context.CancelCauseFunc
	idle    chan *worker
	running sync.WaitGroup

	mu             sync.Mutex
	found          map[string]*listing // those that differ, with nil for a folder that has gone
	listed         []string
	entries        int
	metNewHardLink bool
}

// worker is the buffers of one goroutine.
type worker struct {
	*scan
	reader
	oldRoom, newRoom []Entry
}

// subfolder is a folder that is still to be scanned. If whole is set, so is all inside it.
type subfolder struct {
	scope walk.Scope
	whole bool
}

func (sc *scan) run(ctx context.Context) error {
	sc.ctx, sc.fail = context.WithCancelCause(ctx)
	defer sc.fail(nil)
	// A worker that has finished a folder waits until another comes to a subfolder. With more workers
	// than processors, none of those stands idle meanwhile.
	workers := min(4*walk.Workers(), 24)
	sc.idle = make(chan *worker, workers)
	for range workers {
		sc.idle <- &worker{scan: sc}
	}
	var cursor walk.Cursor
	top, err := cursor.Reopen(sc.Root, ".")
	first := <-sc.idle
	switch {
	case walk.Gone(err): // a command may delete the root itself
		first.keep(".", sc.snapshot.listingNow(".", nil), &listing{restless: true})
	case err != nil:
		return err
	default:
		first.scanFolder(top, subfolder{walk.TopForGit(sc.Root), sc.route.whole["."]})
	}
	sc.idle <- first
	sc.running.Wait()
	return context.Cause(sc.ctx)
}

// scanFolder takes over dir.
func (w *worker) scanFolder(dir walk.Dir, folder subfolder) {
	defer dir.Close()
	for _, inner := range w.list(dir, folder) {
		if w.ctx.Err() != nil {
			return
		}
		_, name := walk.Split(inner.scope.Rel)
		opened, err := dir.OpenDir(name)
		if err != nil {
			w.keepUnlisted(inner.scope.Rel, err)
			continue
		}
		select {
		case other := <-w.idle:
			w.running.Go(func() {
				other.scanFolder(opened, inner)
				w.idle <- other
			})
		default:
			w.scanFolder(opened, inner)
		}
	}
}

// list brings the listing of one folder up to date, and returns the subfolders that must be scanned too.
func (w *worker) list(dir walk.Dir, folder subfolder) (next []subfolder) {
	rel := folder.scope.Rel
	content, err := folder.scope.Read(dir)
	if err != nil {
		w.keepUnlisted(rel, err)
		return nil
	}
	old := w.snapshot.listingNow(rel, w.oldRoom)
	if _, shared := w.snapshot.changed[rel]; old != nil && !shared {
		w.oldRoom = old.entries
	}
	if content.IsOtherWorktree() {
		w.keep(rel, old, &listing{excluded: history.OtherWorktree})
		return nil
	}
	fresh, err := w.describe(dir, &content, old)
	if err != nil {
		w.keepUnlisted(rel, err)
		return nil
	}
	rulesChanged := old.find(walk.GitIgnore).digest != fresh.find(walk.GitIgnore).digest
	for _, e := range fresh.entries {
		if !e.isEntered() {
			continue
		}
		path, before := walk.Join(rel, e.Name), old.find(e.Name)
		isAnother := !before.isEntered() || before.Inode != e.Inode
		whole := folder.whole || rulesChanged || isAnother || w.route.whole[path]
		if whole || w.route.visited[path] {
			// Whether it is secret is left out: the ignore files of a secret folder count here too.
			next = append(next, subfolder{content.Enter(walk.Entry{Rel: path}), whole})
		}
	}
	w.keep(rel, old, fresh)
	return next
}

// name is an entry of a folder before it has been looked at.
type name struct {
	text string
	// ignored is worked out only for what is then not covered: a folder, or a large file.
	ignored  bool
	excluded history.Exclusion
}

func namesIn(content *walk.Folder) []name {
	names := make([]name, 0, len(content.Entries)+len(content.Stores)+len(content.Hidden))
	for _, e := range content.Entries {
		names = append(names, name{text: e.Name})
	}
	for _, store := range content.Stores {
		names = append(names, name{text: store, excluded: history.VersionStore})
	}
	for _, hidden := range content.Hidden {
		if !strings.HasPrefix(strings.ToLower(hidden), workspace.TempPrefix) {
			names = append(names, name{text: hidden, excluded: history.Denied})
		}
	}
	slices.SortFunc(names, func(a, b name) int { return strings.Compare(a.text, b.text) })
	return names
}

// describe looks at each entry of a folder. The result is valid until this worker's next call.
func (w *worker) describe(dir walk.Dir, content *walk.Folder, old *listing) (*listing, error) {
	names := namesIn(content)
	texts := make([]string, len(names))
	for i, n := range names {
		texts[i] = n.text
	}
	infos, err := disk.LstatIn(content.Abs(), texts)
	if err != nil {
		return nil, err
	}
	fresh := &listing{entries: w.newRoom[:0]}
	for i, n := range names {
		if infos[i].Kind == disk.Absent || w.ctx.Err() != nil {
			continue
		}
		before := old.findNear(n.text, len(fresh.entries))
		if isFolder := infos[i].Kind == disk.Dir; isFolder || infos[i].Size > maxIgnoredFile {
			n.ignored = content.Ignores(n.text, isFolder)
		}
		e := w.classify(n, &infos[i], before)
		err := w.complete(dir, &e, before)
		if walk.Gone(err) {
			// It is being replaced just now, as by an editor's save. The next scan sees the outcome.
			e, fresh.restless = *before, true
		} else if err != nil {
			e.Excluded = history.Unreadable
		}
		if e.Kind != disk.Absent {
			fresh.entries = append(fresh.entries, e)
		}
		awaitsCovering := e.Excluded == history.IgnoredFolder && !n.ignored
		fresh.restless = fresh.restless || awaitsCovering || e.hardLinked || e.Excluded == history.Unreadable
	}
	w.newRoom = fresh.entries
	return fresh, nil
}

// classify returns the metadata of an entry, and decides whether it is covered.
func (sc *scan) classify(n name, info *disk.Info, before *Entry) Entry {
	e := Entry{Name: n.text, Kind: info.Kind, Excluded: n.excluded, Mode: info.Mode, Owner: info.Owner, Inode: info.ID.Inode}
	stillCovered := sc.KeepCovering && before.Kind == e.Kind && before.Excluded == ""
	stillIgnored := sc.KeepIgnoring && e.Kind == disk.Dir && before.Excluded == history.IgnoredFolder && before.Inode == e.Inode
	ignored := n.ignored && !stillCovered || stillIgnored
	switch {
	case e.Excluded != "":
	case sc.WithoutNew && before.Kind != e.Kind:
		e.Excluded = history.TooLarge
	case e.Kind == disk.Special:
		e.Excluded = history.SpecialFile
	case e.Kind == disk.Dir && ignored:
		e.Excluded = history.IgnoredFolder
	case e.Kind == disk.File && ignored && info.Size > maxIgnoredFile:
		e.Excluded = history.IgnoredFile
	case e.Kind == disk.File && info.Size > sc.snapshot.limits.file():
		e.Excluded = history.TooLarge
	}
	if e.Kind == disk.Dir {
		return e // its times move with every entry, and tell nothing that the entries do not
	}
	e.Size, e.Modified = info.Size, info.ModTime.UnixNano()
	if !info.ChangeTime.IsZero() {
		e.changed = info.ChangeTime.UnixNano()
	}
	e.racy = e.Excluded == "" && !info.AtRestBy(sc.started)
	e.hardLinked = e.hasContent() && info.Links > 1
	return e
}

// complete adds a link's target or a file's content to its entry. It reads them only if they may have changed.
func (w *worker) complete(dir walk.Dir, e, before *Entry) (err error) {
	switch {
	case e.Excluded != "" || e.Kind == disk.Dir:
	case before.vouchesFor(e):
		e.Target, e.digest, e.at, e.racy = before.Target, before.digest, before.at, false
	case e.Kind == disk.Link:
		e.Target, err = dir.Readlink(e.Name)
	default:
		err = w.storeFile(dir, e, before)
	}
	return err
}

// keepUnlisted notes a folder that could not be listed.
func (sc *scan) keepUnlisted(folder string, cause error) {
	old := sc.snapshot.listingNow(folder, nil)
	switch {
	case folder == ".":
		sc.fail(cause)
	case walk.Gone(cause): // its parent still has it, until the next scan
		sc.keep(folder, old, &listing{restless: true})
	default:
		sc.keep(folder, old, &listing{excluded: history.Unreadable, restless: true})
	}
}

// keep takes a copy of a folder's listing if that has changed, and drops those of the subfolders that have gone.
func (sc *scan) keep(folder string, old, fresh *listing) {
	same := old.equal(fresh)
	sc.mu.Lock()
	defer sc.mu.Unlock()
	sc.listed, sc.entries = append(sc.listed, folder), sc.entries+len(fresh.entries)
	if sc.Progress != nil {
		sc.Progress(sc.entries)
	}
	if err := sc.snapshot.limits.check(sc.entries, 0); err != nil {
		sc.fail(err)
	}
	if same {
		return
	}
	sc.found[folder] = &listing{entries: slices.Clone(fresh.entries), excluded: fresh.excluded, restless: fresh.restless}
	for _, e := range old.all() {
		if e.isEntered() && !fresh.find(e.Name).isEntered() {
			sc.dropTree(walk.Join(folder, e.Name))
		}
	}
	isNewHardLink := func(e Entry) bool { return e.hardLinked && old.find(e.Name).Inode != e.Inode }
	sc.metNewHardLink = sc.metNewHardLink || slices.ContainsFunc(fresh.entries, isNewHardLink)
}

func (sc *scan) dropTree(folder string) {
	for _, e := range sc.snapshot.listingNow(folder, nil).all() {
		if e.isEntered() {
			sc.dropTree(walk.Join(folder, e.Name))
		}
	}
	sc.found[folder] = nil
}
