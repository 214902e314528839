package observe

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/snapshot"
	"github.com/filewright/filewright/internal/watch"
	"github.com/filewright/filewright/internal/workspace"
)

const (
	// idLead is how long before it shows in the journal a change may have been given its ID.
	idLead = time.Minute
	// maxRounds bounds how often a scan is repeated because Filewright was changing the root meanwhile,
	// and writerPatience how long such a change is waited for each time.
	maxRounds      = 4
	writerPatience = time.Second
)

// ownChange is a change in the root that the history has already, and the last snapshot has not.
type ownChange struct {
	*history.Change
	// unsure is set if the scan may have seen its files before it, after it, or some of each.
	unsure bool
}

// lookAround refreshes the snapshot. If a call is under way, it returns the changes since the last cut
// that are in the history already, oldest first.
func (c *cut) lookAround() (own []ownChange, _ error) {
	since := history.FirstIDAt(time.Now().Add(-idLead))
	if len(c.ledger.Calls) == 0 {
		c.forgetBefore(min(since, c.oldestInJournal(since)))
		if _, err := c.takeUnseen(false); err != nil {
			return nil, err
		}
		return nil, c.refresh()
	}
	for round := 1; ; round++ {
		c.awaitWriters()
		earlier, err := c.takeUnseen(true)
		if err != nil {
			return nil, err
		}
		for _, change := range earlier {
			own = append(own, ownChange{Change: change})
		}
		if err := c.refresh(); err != nil {
			return nil, err
		}
		// A change is in the journal before it touches a file, and in the history when it leaves the journal.
		meanwhile := c.beingWritten()
		published, err := c.takeUnseen(true)
		if err != nil {
			return nil, err
		}
		isLast := round == maxRounds || len(meanwhile)+len(published) == 0
		if !isLast {
			meanwhile = nil // the next round finds them in the history
		}
		for _, change := range slices.Concat(published, meanwhile) {
			own = append(own, ownChange{Change: change, unsure: isLast})
		}
		if isLast {
			slices.SortStableFunc(own, func(a, b ownChange) int { return cmp.Compare(a.ID, b.ID) })
			c.forgetBefore(min(since, c.oldestInJournal(since)))
			return own, nil
		}
	}
}

func (c *cut) forgetBefore(since history.ID) {
	c.ledger.Since = since
	c.ledger.Seen = slices.DeleteFunc(c.ledger.Seen, func(id history.ID) bool { return id < since })
}

// takeUnseen marks the changes in the history as seen. If load is set, it returns those that had not been
// and concern the root.
func (c *cut) takeUnseen(load bool) (changes []*history.Change, _ error) {
	seen := make(map[history.ID]bool, len(c.ledger.Seen))
	for _, id := range c.ledger.Seen {
		seen[id] = true
	}
	for listed, err := range c.History.Changes(c.ledger.Since) {
		if err != nil {
			return nil, err
		}
		if seen[listed.ID] {
			continue
		}
		c.ledger.Seen = append(c.ledger.Seen, listed.ID)
		if !load {
			continue
		}
		change, err := c.History.Load(listed)
		if err != nil && !errors.Is(err, history.ErrDamaged) {
			return nil, err
		}
		if err == nil && c.concernsRoot(change) {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

func (c *cut) concernsRoot(change *history.Change) bool {
	isInside := func(path history.Path) bool {
		_, inside := c.relative(path)
		return inside
	}
	if move := change.Move; move != nil && (isInside(move.From) || isInside(move.To)) {
		return true
	}
	return slices.ContainsFunc(change.Entries, func(e history.Entry) bool { return isInside(e.Path) })
}

// writers returns the changes in the journal that hold a folder of the root.
func (c *cut) writers() []*history.Outline {
	outlines, _ := c.History.Journal() // one that cannot be read is recorded twice at worst
	holdsFolder := func(lock history.Path) bool {
		_, inside := workspace.Below(c.root.Dir, string(lock))
		return inside
	}
	return slices.DeleteFunc(outlines, func(o *history.Outline) bool { return !slices.ContainsFunc(o.Locks, holdsFolder) })
}

func (c *cut) oldestInJournal(otherwise history.ID) history.ID {
	if writers := c.writers(); len(writers) > 0 {
		return writers[0].ID
	}
	return otherwise
}

func (c *cut) awaitWriters() {
	for start := time.Now(); len(c.writers()) > 0 && time.Since(start) < writerPatience && c.ctx.Err() == nil; {
		time.Sleep(5 * time.Millisecond)
	}
}

func (c *cut) beingWritten() (changes []*history.Change) {
	for _, writer := range c.writers() {
		if pending, _ := c.History.Pending(writer.ID); pending != nil { // or else it is in the history by now
			changes = append(changes, &pending.Change)
		}
	}
	return changes
}

// refresh scans the root: only the folders with news, if a server watches it.
func (c *cut) refresh() error {
	server := watch.Address{StateDir: c.StateDir, Root: c.root.Dir}
	news, serverErr := server.Ask(c.ledger.Mark, nil)
	underWay := len(c.ledger.Calls) > 0
	look := snapshot.Look{Root: c.root, KeepCovering: underWay, KeepIgnoring: underWay && c.beginning == nil, WithoutNew: c.withoutNew, Progress: c.Progress}
	switch {
	case serverErr != nil:
		look.Hint = c.editedFolders()
	case news.Void:
		// Watches that are set before the scan need no second one.
		news, serverErr = server.Ask(watch.Mark{}, c.snapshot.Folders())
		c.watchesBegan = !c.snapshot.HasPast()
	default:
		look.Hint = &snapshot.Hint{Folders: asStrings(news.Folders), Trees: asStrings(news.Trees)}
	}
	// No event tells of these rules, and they bear on every folder.
	if rules := history.HashOf(walk.OuterRules(c.root.Dir)); rules != c.ledger.OuterRules {
		look.Hint, c.ledger.OuterRules = nil, rules
	}
	listed, err := c.snapshot.Refresh(c.ctx, look)
	if serverErr == nil && len(listed) > 0 {
		_, serverErr = server.Ask(watch.Mark{}, listed)
	}
	c.ledger.Mark = news.Mark
	if serverErr != nil {
		c.ledger.Mark = watch.Mark{}
	}
	return err
}

// editedFolders returns the only folders that matter to this cut, if it is an edit's and nothing but edits is
// under way. Otherwise it returns nil. What changes elsewhere is nobody's, so it can wait for a later cut.
func (c *cut) editedFolders() *snapshot.Hint {
	subject := cmp.Or(c.beginning, c.ending)
	if subject == nil {
		return nil
	}
	hint := &snapshot.Hint{}
	for _, open := range append([]*call{subject}, c.ledger.Calls...) {
		if !open.Confined {
			return nil
		}
		for _, path := range open.Paths {
			folder, _ := walk.Split(string(path))
			hint.Folders = append(hint.Folders, folder)
		}
	}
	return hint
}

func asStrings(paths []history.Path) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = string(path)
	}
	return names
}
