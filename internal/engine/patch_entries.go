package engine

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/patch"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// This file finds the files that a patch names, and makes room for those that it adds, copies and moves.

// look returns the node of the entry itself, never of a link's target.
func (p *patcher) look(name string) (*txn.Node, error) {
	path, err := p.paths.ResolveEntry(name)
	if err != nil {
		return nil, err
	}
	return p.tx.Look(path)
}

// kindOf returns what stands at a path that is only one reading of a name. One that cannot be used counts as absent.
func (p *patcher) kindOf(name string) disk.Kind {
	n, err := p.look(name)
	if name == "" || err != nil {
		return disk.Absent
	}
	return n.After.Kind
}

// source returns the entry that a section starts from, choosing among its readings as [patch.Section] says.
func (p *patcher) source(section patch.Section) (*txn.Node, error) {
	topFolder, _, hasFolder := strings.Cut(filepath.ToSlash(section.LiteralPath), "/")
	if section.Op == patch.Add && hasFolder && p.kindOf(topFolder) == disk.Dir {
		return p.look(section.LiteralPath)
	}
	for _, name := range append([]string{section.LiteralPath, section.Path}, section.OtherPaths...) {
		if p.kindOf(name) != disk.Absent {
			return p.look(name)
		}
	}
	return p.look(section.Path)
}

// follow returns the node that holds an entry's content.
func (p *patcher) follow(entry *txn.Node) (*txn.Node, error) {
	if entry.After.Kind != disk.Link {
		return entry, nil
	}
	path, err := p.paths.Resolve(entry.Path.Abs())
	if err != nil {
		return nil, err
	}
	return p.tx.Existing(path)
}

func (p *patcher) add(section patch.Section, target *txn.Node) (err error) {
	if target.After.Kind == disk.Link && p.request.Overwrite {
		target, err = p.follow(target)
		if err != nil {
			return err
		}
	}
	old := p.replacedText(target)
	return p.into(target, func() error {
		if err := p.write(section, target, ""); err != nil {
			return err
		}
		return p.warnOfPlaceholder(target, old)
	})
}

func (p *patcher) copyTo(section patch.Section, source, target *txn.Node) error {
	if source == target {
		return fault.New(fault.InvalidPatch, "the patch copies %s onto itself.", source.Path).Try("name another destination")
	}
	return p.into(target, func() error {
		if err := p.tx.Copy(source, target.Path); err != nil {
			return err
		}
		return p.update(section, target)
	})
}

func (p *patcher) move(source, target *txn.Node) error {
	// A file may move into a folder of its own name, or take the place of one. It waits under a name
	// that never reaches the disk.
	_, intoOwnName := workspace.Below(source.Path.Abs(), target.Path.Abs())
	if intoOwnName || target.After.Kind == disk.Dir {
		aside := workspace.Path{Root: source.Path.Root, Rel: fmt.Sprintf("%s-aside-%d", workspace.TempPrefix, len(p.last))}
		if err := p.tx.Relocate(source, aside); err != nil {
			return err
		}
		var err error
		source, err = p.tx.Look(aside)
		if err != nil {
			return err
		}
	}
	return p.into(target, func() error { return p.tx.Relocate(source, target.Path) })
}

// into clears the way for a file at target, and runs put.
func (p *patcher) into(target *txn.Node, put func() error) error {
	replace := func() error {
		if err := target.CheckWritable(); err != nil {
			return err
		}
		if err := p.tx.Remove(target); err != nil {
			return err
		}
		return put()
	}
	switch {
	case target.After.Kind == disk.Absent:
		return put()
	case target.After.Kind == disk.Dir:
		p.last = append(p.last, func() error {
			emptied, err := p.emptied(target)
			if err != nil {
				return err
			}
			if !emptied {
				return fault.New(fault.Exists, "%s is a folder.", target.Path).
					Try("give the file another name").Try("delete all that is in the folder")
			}
			return replace()
		})
		return nil
	case !p.request.Overwrite:
		return fault.New(fault.Exists, "%s exists.", target.Path).
			Try("update it instead").Try("delete it earlier in the patch").Try("set %s", wording.Overwrite)
	}
	return replace()
}

// emptied reports whether a folder on disk holds nothing but folders now.
func (p *patcher) emptied(folder *txn.Node) (bool, error) {
	children, err := p.tx.Children(folder)
	if err != nil || folder.Before.Kind != disk.Dir {
		return false, err
	}
	for _, child := range children {
		if child.After.Kind != disk.Dir {
			return false, nil
		}
		if emptied, err := p.emptied(child); !emptied {
			return false, err
		}
	}
	return true, nil
}
