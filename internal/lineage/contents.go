package lineage

import (
	"crypto/sha256"
	"errors"
	"io"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
)

// ErrMissing means that neither the history nor the disk has some content any more.
var ErrMissing = errors.New("the content is no longer kept")

// Contents finds content by its hash. A record does not store all that it names: the file that an undo brings
// back is in the record of its deletion, and a large copy is only on disk. It is safe for concurrent use.
type Contents struct {
	holders map[history.Hash]*history.Change
	// limit is the size up to which a file is read into memory.
	limit int64
}

// NewContents returns the contents of some changes.
func NewContents(changes []*history.Change, limit int64) *Contents {
	c := &Contents{holders: map[history.Hash]*history.Change{}, limit: limit}
	for _, change := range changes {
		for hash := range change.Hashes() {
			c.holders[hash] = change // the latest is the last to be pruned
		}
	}
	return c
}

// Holder returns a change that has the content with a hash, or nil.
func (c *Contents) Holder(hash history.Hash) *history.Change { return c.holders[hash] }

// Version is a side of a thread, with its content if that is in no record.
type Version struct {
	Side
	merged *string
}

// Open returns the content of a version of t: a file's bytes, a link's target, and otherwise nothing.
func (c *Contents) Open(t *Thread, v Version) (io.ReadCloser, error) {
	switch holder := c.holders[v.Hash]; {
	case v.merged != nil:
		return io.NopCloser(strings.NewReader(*v.merged)), nil
	case v.Kind != disk.File || v.Size == 0:
		return io.NopCloser(strings.NewReader(string(v.Target))), nil
	case holder != nil:
		return holder.Open(v.Hash)
	}
	return openIfSame(t.Path, v.State)
}

func openIfSame(path string, want history.State) (io.ReadCloser, error) {
	f, info, err := disk.Open(path)
	if err != nil {
		return nil, ErrMissing
	}
	if info.Size == want.Size {
		sum := sha256.New()
		_, readErr := disk.Copy(sum, f)
		_, seekErr := f.Seek(0, io.SeekStart)
		if readErr == nil && seekErr == nil && history.HashFromSum(sum.Sum(nil)) == want.Hash {
			return f, nil
		}
	}
	f.Close()
	return nil, ErrMissing
}

// Read returns all that Open gives, and false if that cannot be had or is over the limit.
func (c *Contents) Read(t *Thread, v Version) (string, bool) {
	if v.merged != nil {
		return *v.merged, true
	}
	if v.Size > c.limit {
		return "", false
	}
	content, err := c.Open(t, v)
	if err != nil {
		return "", false
	}
	defer content.Close()
	var all strings.Builder
	all.Grow(int(v.Size))
	_, err = disk.Copy(&all, content)
	return all.String(), err == nil
}
