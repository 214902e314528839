package txn

import (
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
)

// parallelSaves lets the device merge the syncs of a large change.
const parallelSaves = 8

// staged is a new entry under its temporary name.
type staged struct {
	step *step
	node *Node
	path string
	lost []string // metadata that could not be set
	err  error
}

// stage puts all that is new under temporary names, synced.
func (c *commit) stage() error {
	var entries []*staged
	swept := map[history.Path]bool{}
	for _, s := range c.steps {
		// A writer that was killed without a journal may have left this name.
		if litter := soleTemp(s.Path); !swept[litter] {
			if err := disk.RemoveAll(string(litter)); err != nil {
				return c.stepError(s, err)
			}
			swept[litter] = true
		}
		if err := c.setAside(s); err != nil {
			return c.stepError(s, err)
		}
		if s.Action == history.Create || s.Action == history.Replace {
			for n, path := range s.nodes(s.Temp) {
				entries = append(entries, &staged{step: s, node: n, path: path})
			}
		}
	}
	saves, ctx := errgroup.WithContext(c.tx.ctx)
	saves.SetLimit(parallelSaves)
	for _, e := range entries {
		if ctx.Err() != nil {
			break
		}
		if e.node.After.Kind == disk.File && len(entries) > 1 {
			saves.Go(e.make)
		} else if e.make() != nil {
			break
		}
	}
	_ = saves.Wait() // each entry holds its own error
	if i := slices.IndexFunc(entries, func(e *staged) bool { return e.err != nil }); i >= 0 {
		return c.stepError(entries[i].step, entries[i].err)
	}
	if err := c.tx.ctx.Err(); err != nil {
		return fault.From(err)
	}
	// A folder gets its mode last, and from the inside out, since that may close it.
	for _, e := range slices.Backward(entries) {
		if err := e.finish(); err != nil {
			return c.stepError(e.step, err)
		}
		if len(e.lost) > 0 {
			c.note("%s could not keep its %s, for lack of privilege or support.", e.node.Path, strings.Join(e.lost, ", "))
		}
	}
	return nil
}

// setAside gives a file that is to be replaced a second name, by which a rollback brings it back.
func (c *commit) setAside(s *step) error {
	if s.Action == history.Replace && s.node.info.Links > 1 {
		c.note("%s had %d hard links; only this name has the new content (--in-place keeps them together).", s.node.Path, s.node.info.Links)
	}
	if s.Backup == "" || disk.HardLink(s.node.abs, string(s.Backup)) == nil {
		return nil
	}
	_, err := save(string(s.Backup), s.node.Before) // not every file system has hard links
	return err
}

func (e *staged) make() error {
	switch v := e.node.After; {
	case v.Kind == disk.File:
		e.lost, e.err = save(e.path, v)
	case v.Kind == disk.Link:
		e.err = disk.Symlink(string(v.Target), e.path, v.Meta.Owner)
	case v.Meta.Masked:
		e.err = disk.Mkdir(e.path, v.Meta.Mode)
	default:
		e.err = disk.Mkdir(e.path, 0o700)
	}
	return e.err
}

func (e *staged) finish() (err error) {
	v := e.node.After
	if v.Kind != disk.Dir {
		return nil
	}
	if err := disk.SyncDir(e.path); err != nil || v.Meta.Masked {
		return err
	}
	e.lost, err = disk.SetDirMeta(e.path, v.Meta)
	return err
}

func save(path string, v *Version) (lost []string, err error) {
	content, err := v.reader()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return disk.Save(path, content, v.Meta)
}
