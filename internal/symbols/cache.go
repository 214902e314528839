package symbols

import (
	"container/list"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/filewright/filewright/internal/lang"
)

// recent holds the results for the texts that were last asked about.
var recent = cache{limit: 32 << 20}

// key is the whole text rather than a digest of it: that is quicker to look up, and cannot collide.
// The symbols' names point into the text in any case.
type key struct {
	language lang.Name
	source   string
}

// cache keeps results up to a limit in bytes, and drops those that were used longest ago.
type cache struct {
	limit int

	mu      sync.Mutex
	entries map[key]*list.Element
	byUse   list.List // of *entry, the latest first
	size    int
}

type entry struct {
	key
	result
	made time.Time
}

// size estimates the memory that an entry holds.
func (e *entry) size() int {
	const perEntry, perSymbol, perError = 256, 320, 48
	return perEntry + 2*len(e.source) + e.count*perSymbol + len(e.errors)*perError
}

// outdated reports whether a parse that ran out of time deserves another try: the machine may have been busy.
func (e *entry) outdated() bool {
	return errors.Is(e.err, context.DeadlineExceeded) && time.Since(e.made) > time.Minute
}

func (c *cache) get(k key) (result, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.entries[k]
	if element == nil {
		return result{}, false
	}
	found := element.Value.(*entry)
	if found.outdated() {
		c.remove(element)
		return result{}, false
	}
	c.byUse.MoveToFront(element)
	return found.result, true
}

func (c *cache) put(k key, r result) {
	added := &entry{k, r, time.Now()}
	c.mu.Lock()
	defer c.mu.Unlock()
	if added.size() > c.limit || c.entries[k] != nil {
		return
	}
	if c.entries == nil {
		c.entries = map[key]*list.Element{}
	}
	c.entries[k] = c.byUse.PushFront(added)
	c.size += added.size()
	for c.size > c.limit {
		c.remove(c.byUse.Back())
	}
}

func (c *cache) remove(element *list.Element) {
	removed := c.byUse.Remove(element).(*entry)
	delete(c.entries, removed.key)
	c.size -= removed.size()
}
