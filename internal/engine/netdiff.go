package engine

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lineage"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
)

// NetDiff is what some changes did, taken together.
type NetDiff struct {
	Files []*NetFile
	Notes []wording.Phrase
	Ref   string

	selected *selected
}

// NetFile is one file of a NetDiff.
type NetFile struct {
	FileChange
	OldMode, Mode           fs.FileMode
	Binary, Secret, Missing bool
	Notes                   []wording.Phrase
	Ref                     string

	net lineage.Net
	// threads are mostly one. A file that takes the place of a deleted one is shown as a change of that, and has two.
	threads []*lineage.Thread
}

// NetDiff works out what the selected changes did.
func (e *Engine) NetDiff(ctx context.Context, sel Selection) (*NetDiff, error) {
	s, err := e.selectChanges(ctx, e.Settled(ctx), sel)
	if err != nil {
		return nil, err
	}
	d, err := s.netDiff(ctx)
	if err != nil {
		return nil, err
	}
	if err := forEach(ctx, len(d.Files), func(i int) error { d.measure(d.Files[i]); return nil }); err != nil {
		return nil, fault.From(err)
	}
	d.Notes = append(d.Notes, s.notes()...)
	if len(s.damaged) > 0 {
		d.Notes = append(d.Notes, wording.Say("Left out, since their records are damaged: %s.", listIDs(s.damaged)))
	}
	if s.withheld != "" {
		d.Notes = append(d.Notes, wording.Plain("The changes also touched paths that this workspace may not use. Those are left out."))
	}
	return d, nil
}

// netDiff returns the files of the net diff, without what only their content tells.
func (s *selected) netDiff(ctx context.Context) (*NetDiff, error) {
	files := make([]*NetFile, len(s.threads))
	err := forEach(ctx, len(files), func(i int) error {
		files[i] = &NetFile{net: s.threads[i].Net(s.contents), threads: s.threads[i : i+1 : i+1]}
		return nil
	})
	if err != nil {
		return nil, fault.From(err)
	}
	isEmpty := func(f *NetFile) bool { return f.net.Empty() }
	d := &NetDiff{Notes: s.sweptNotes(files), selected: s}
	d.Files = withoutFullFolders(slices.DeleteFunc(pairUp(withoutDetours(files)), isEmpty))
	var refs []string
	for _, f := range d.Files {
		s.describeNet(f)
	}
	// At one path, what goes comes before what arrives.
	slices.SortStableFunc(d.Files, func(a, b *NetFile) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.net.New.Kind, b.net.New.Kind))
	})
	for _, f := range d.Files {
		refs = append(refs, f.Ref)
	}
	d.Ref = reference(refs...)
	return d, nil
}

// sweptNotes name the files that were deleted with others' edits in them. They are the diff's notes and not the
// files', since a file that the changes also made is not listed.
func (s *selected) sweptNotes(files []*NetFile) (notes []wording.Phrase) {
	const most = 10
	swept := slices.DeleteFunc(slices.Clone(files), func(f *NetFile) bool { return !f.net.Swept })
	for _, f := range swept[:min(len(swept), most)] {
		notes = append(notes, wording.Say("%s was deleted with edits by others in it. They are not in this diff, but in the file's history.", s.locate(f.threads[0].Path)))
	}
	if len(swept) > most {
		notes = append(notes, wording.Say("The same goes for %s.", text.Count(len(swept)-most, "other file")))
	}
	return notes
}

// spot is a path with the kind of entry there.
type spot struct {
	path string
	kind disk.Kind
}

func spotOf(v lineage.Version) spot { return spot{v.Path, v.Kind} }

// deletedAndMade returns the files that only go, and those that only come, by their places.
func deletedAndMade(files []*NetFile) (deleted, made map[spot]*NetFile) {
	deleted, made = map[spot]*NetFile{}, map[spot]*NetFile{}
	for _, f := range files {
		switch old, now := f.net.Old, f.net.New; {
		case old.Exists() && !now.Exists():
			deleted[spotOf(old)] = f
		case now.Exists() && !old.Exists():
			made[spotOf(now)] = f
		}
	}
	return deleted, made
}

// withoutDetours drops what leaves two paths as they were by a roundabout way: b is deleted, a is renamed to b and
// given b's old content, and a is made again with its own.
func withoutDetours(files []*NetFile) []*NetFile {
	deleted, made := deletedAndMade(files)
	void := map[*NetFile]bool{}
	for _, f := range files {
		replaced, successor := deleted[spotOf(f.net.New)], made[spotOf(f.net.Old)]
		if replaced == nil || successor == nil {
			continue
		}
		atNewPath, atOldPath := lineage.Net{Old: replaced.net.Old, New: f.net.New}, lineage.Net{Old: f.net.Old, New: successor.net.New}
		if atNewPath.Empty() && atOldPath.Empty() {
			void[f], void[replaced], void[successor] = true, true, true
		}
	}
	return slices.DeleteFunc(files, func(f *NetFile) bool { return void[f] })
}

// pairUp joins each entry that was made to one that was deleted at the same path.
func pairUp(files []*NetFile) []*NetFile {
	deleted, _ := deletedAndMade(files)
	return slices.DeleteFunc(files, func(made *NetFile) bool {
		at := spotOf(made.net.New)
		f := deleted[at]
		if f == nil || made.net.Old.Exists() {
			return false
		}
		delete(deleted, at)
		f.net.New, f.threads = made.net.New, append(f.threads, made.threads...)
		f.net.Overlaps, f.net.Interleaved = made.net.Overlaps, made.net.Interleaved
		return true
	})
}

// withoutFullFolders drops the folders that come, go or move with something in them that is listed.
func withoutFullFolders(files []*NetFile) []*NetFile {
	above := map[string]bool{}
	for _, f := range files {
		for _, path := range [...]string{f.net.Old.Path, f.net.New.Path} {
			for dir := filepath.Dir(path); path != "" && !above[dir]; dir = filepath.Dir(dir) {
				above[dir] = true
			}
		}
	}
	return slices.DeleteFunc(files, func(f *NetFile) bool {
		old, now := f.net.Old.Path, f.net.New.Path
		return f.threads[0].Kind == disk.Dir && old != now && (above[old] || above[now])
	})
}

// delta returns a file's row, for its names and its header.
func (s *selected) delta(f *NetFile) delta {
	old, now := f.net.Old, f.net.New
	return delta{
		from: s.locate(cmp.Or(old.Path, now.Path)), to: s.locate(cmp.Or(now.Path, old.Path)),
		before: &txn.Version{State: old.State}, after: &txn.Version{State: now.State},
	}
}

// describeNet fills in what is known of a file without its content.
func (s *selected) describeNet(f *NetFile) {
	row := s.delta(f)
	f.FileChange = FileChange{Action: row.action(), Kind: row.kind(), Path: row.to.Name(), Size: f.net.New.Size, OldSize: f.net.Old.Size}
	if f.Action == Renamed {
		f.From = row.from.Name()
	}
	f.OldMode, f.Mode = f.net.Old.Meta.LikelyMode().Perm(), f.net.New.Meta.LikelyMode().Perm()
	if f.net.Old.Exists() && f.net.New.Exists() && f.net.Old.SameMode(f.net.New.Side) {
		f.Mode = f.OldMode
	}
	f.Secret = slices.ContainsFunc(f.threads, s.isSecret)
	switch {
	case f.net.Overlaps:
		f.Notes = append(f.Notes, wording.Say("%s: edits by others overlap with these changes, so its diff holds some of them.", row.to))
	case f.net.Interleaved:
		f.Notes = append(f.Notes, wording.Say("%s: edits by others in between are left out, so its line numbers may differ from the file's.", row.to))
	}
	// No hash of the content goes in, since that would let a secret be guessed.
	parts := []string{f.net.Old.Path, f.net.New.Path, string(f.Kind)}
	for _, t := range f.threads {
		for _, step := range t.Standing {
			parts = append(parts, string(step.Change.ID))
		}
	}
	f.Ref = reference(parts...)
}

// hasContent reports whether the records know content of the file that may be shown.
func (f *NetFile) hasContent() bool { return f.Kind != disk.Dir && !f.net.Blind && !f.Secret }

func (f *NetFile) sameContent() bool { return f.net.Old.SameContent(f.net.New.Side) }

// measure counts a file's lines, and finds out whether it has any.
func (d *NetDiff) measure(f *NetFile) {
	if f.net.Blind && f.Kind == disk.File {
		if info, err := disk.Lstat(f.threads[0].Path); err == nil && info.Kind == disk.File {
			f.Size, f.OldSize, f.Mode, f.OldMode = info.Size, info.Size, info.Mode.Perm(), info.Mode.Perm()
		}
	}
	if !f.hasContent() || f.sameContent() {
		return
	}
	sides, ok := d.read(f)
	f.Missing, f.Binary = !ok, ok && !sides.isText()
	if f.Missing || f.Binary {
		return
	}
	old, now := sides.oldDoc, sides.newDoc
	for _, edit := range text.Diff(old.Text, now.Text) {
		f.Added += text.CountDiffLines(edit.New)
		f.Removed += text.CountDiffLines(old.Text[edit.Start:edit.End])
	}
	if sides.old != "" && sides.new != "" && recoded(old.Encoding, now.Encoding) {
		f.Notes = append(f.Notes, wording.Say("%s: its encoding changed from %s to %s.", d.selected.delta(f).to, encodingName(old.Encoding), encodingName(now.Encoding)))
	}
}

// recoded reports whether two versions of a file differ in BOM or width, which their lines do not show.
func recoded(a, b text.Encoding) bool { return a.Mark() != b.Mark() || a.Unit() != b.Unit() }

// netSides is the content of a file before and after. A document is nil where that is not text.
type netSides struct {
	old, new       string
	oldDoc, newDoc *text.Document
}

func (s netSides) isText() bool { return s.oldDoc != nil && s.newDoc != nil }

// read returns false if either side is too large or no longer kept.
func (d *NetDiff) read(f *NetFile) (sides netSides, ok bool) {
	old, hasOld := d.selected.contents.Read(f.threads[0], f.net.Old)
	now, hasNew := d.selected.contents.Read(f.threads[len(f.threads)-1], f.net.New)
	if !hasOld || !hasNew {
		return netSides{}, false
	}
	sides = netSides{old: old, new: now}
	sides.oldDoc, _ = text.Decode("", old, "") // nil says that it is binary
	sides.newDoc, _ = text.Decode("", now, "")
	return sides, true
}
