package txn

import (
	"hash/maphash"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/wording"
)

// parallelSyncs lets the device merge the syncs of files that are synced one by one.
const parallelSyncs = 8

// staged is a new entry under its temporary name.
type staged struct {
	step *step
	node *Node
	path string
	lost []string // metadata that could not be set
	err  error
}

// stage puts all that is new under temporary names. It is durable at once, or else after c.sync.
func (c *commit) stage() error {
	var all, files []*staged
	swept := map[history.Path]bool{}
	for _, s := range c.steps {
		// A writer that was killed without a journal may have left this name.
		if litter := soleTemp(s.Path); !swept[litter] {
			if err := disk.RemoveAll(string(litter)); err != nil {
				return c.stepError(s, err)
			}
			swept[litter] = true
		}
		if s.Action == history.Replace && s.node.info.Links > 1 {
			c.note("%s had %d hard links; only this name has the new content (%s keeps them together).", s.node.Path, s.node.info.Links, wording.InPlace)
		}
		if s.Action == history.Create || s.Action == history.Replace {
			for n, path := range s.nodes(s.Temp) {
				all = append(all, &staged{step: s, node: n, path: path})
			}
		}
	}
	progress := c.tx.engine.startStage("Writing", len(all))
	write := func(e *staged) error {
		defer progress.advance()
		e.err = c.make(e)
		return e.err
	}
	for _, e := range all {
		if e.node.After.Kind == disk.File {
			files = append(files, e)
		} else if write(e) != nil {
			return c.stepError(e.step, e.err)
		}
	}
	workers := parallelSyncs
	if c.volumes != nil {
		workers = runtime.GOMAXPROCS(0)
	}
	if withWorkers(min(workers, len(files)), files, write) != nil {
		failed := files[slices.IndexFunc(files, func(e *staged) bool { return e.err != nil })]
		return c.stepError(failed.step, failed.err)
	}
	// A folder gets its mode last, and from the inside out, since that may close it.
	for _, e := range slices.Backward(all) {
		if err := c.finish(e); err != nil {
			return c.stepError(e.step, err)
		}
		if len(e.lost) > 0 {
			c.note("%s could not keep its %s, for lack of privilege or support.", e.node.Path, strings.Join(e.lost, ", "))
		}
	}
	return nil
}

func (c *commit) make(e *staged) error {
	if err := c.tx.ctx.Err(); err != nil {
		return fault.From(err)
	}
	switch v := e.node.After; {
	case v.Kind == disk.File:
		return c.makeFile(e)
	case v.Kind == disk.Link:
		return disk.Symlink(string(v.Target), e.path, v.Meta.Owner)
	case v.Meta.Masked:
		return disk.Mkdir(e.path, v.Meta.Mode)
	}
	return disk.Mkdir(e.path, 0o700)
}

func (c *commit) makeFile(e *staged) error {
	if err := setAside(e.step); err != nil {
		return err
	}
	v := e.node.After
	content, err := v.reader()
	if err != nil {
		return err
	}
	defer content.Close()
	saveFile := disk.Save
	if c.volumes != nil {
		saveFile = disk.SaveUnsynced
	}
	var source io.Reader = content
	if !v.loaded {
		e.node.written = &maphash.Hash{}
		source = io.TeeReader(content, e.node.written)
	}
	e.lost, err = saveFile(e.path, source, v.Meta)
	return err
}

// setAside gives a file that is to be replaced a second name, by which a rollback brings it back.
func setAside(s *step) error {
	if s.Backup == "" || disk.HardLink(s.node.abs, string(s.Backup)) == nil {
		return nil
	}
	return save(string(s.Backup), s.node.Before) // not every file system has hard links
}

func (c *commit) finish(e *staged) (err error) {
	v := e.node.After
	if v.Kind != disk.Dir {
		return nil
	}
	if c.volumes == nil {
		err = disk.SyncDir(e.path)
	}
	if err != nil || v.Meta.Masked {
		return err
	}
	e.lost, err = disk.SetDirMeta(e.path, v.Meta)
	return err
}

// save writes a synced copy of an old file. What it cannot keep of the metadata is no reason to fail.
func save(path string, v *Version) error {
	content, err := v.reader()
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = disk.Save(path, content, v.Meta)
	return err
}
