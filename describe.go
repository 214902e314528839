package filewright

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

const (
	diffContext = 3
	// diffBudget bounds the diffs of one change, and the size of a file that is read only to be diffed.
	diffBudget = 16 << 20
)

// textChange is the decoded text of a file before and after a change, without a BOM.
type textChange struct {
	before, after string
	// edits turn before into after. They are nil if they have yet to be worked out.
	edits []text.Edit
	// The encodings are UTF-8 for a side that does not exist.
	from, to text.Encoding
}

// decodeChange returns nil unless both sides are text and at hand.
func decodeChange(before, after *txn.Version) *textChange {
	var docs [2]*text.Document
	for i, v := range [...]*txn.Version{before, after} {
		raw, ok := v.Text(diffBudget)
		if v.Kind == disk.Link {
			raw, ok = string(v.Target), true
		}
		var err error
		if docs[i], err = text.Decode("", raw, ""); err != nil || !ok && v.Kind != disk.Absent {
			return nil
		}
	}
	return &textChange{before: docs[0].Text, after: docs[1].Text, from: docs[0].Encoding, to: docs[1].Encoding}
}

// hunks are of the real bytes for UTF-8, so they include its BOM.
func (t *textChange) hunks() []text.Hunk {
	bom := func(e text.Encoding) string {
		if e.IsUTF8() {
			return e.Mark()
		}
		return ""
	}
	if t.edits == nil {
		t.edits = text.Diff(t.before, t.after)
	}
	oldBOM, newBOM := bom(t.from), bom(t.to)
	if oldBOM == "" && newBOM == "" {
		return text.Hunks(t.before, t.edits, diffContext)
	}
	edits := []text.Edit{{Start: 0, End: len(oldBOM), New: newBOM}}
	for _, e := range t.edits {
		edits = append(edits, text.Edit{Start: e.Start + len(oldBOM), End: e.End + len(oldBOM), New: e.New})
	}
	return text.Hunks(oldBOM+t.before, edits, diffContext)
}

// delta is one row of a change: an entry that came, went, changed or moved.
type delta struct {
	from, to      workspace.Path
	before, after *txn.Version
	node          *txn.Node // nil for a rename that did not look at the content
}

func deltas(result *txn.Result) []delta {
	var all []delta
	absent := &txn.Version{}
	origins := map[*txn.Node]bool{}
	for _, n := range result.Nodes {
		origins[n.From] = n.After.Kind != disk.Absent && n.From != n
	}
	for _, n := range result.Nodes {
		moved := n.From != nil && origins[n.From]
		before := n.Before
		if origins[n] {
			before = absent
		}
		if before.Kind != disk.Absent && (moved || n.After.Kind != before.Kind) {
			all = append(all, delta{n.Path, n.Path, before, absent, n})
			before = absent
		}
		switch {
		case moved && n.Carried:
		case moved:
			all = append(all, delta{n.From.Path, n.Path, n.From.Before, n.After, n})
		case n.After.Kind != disk.Absent && (before == absent || !n.Equal()):
			all = append(all, delta{n.Path, n.Path, before, n.After, n})
		}
	}
	if move := result.Move; move != nil { // after the removal of what it replaces
		same := &txn.Version{}
		same.Kind = move.Kind
		all = append(all, delta{move.From, move.To, same, same, nil})
	}
	slices.SortStableFunc(all, func(a, b delta) int { return cmp.Compare(a.to.Name(), b.to.Name()) })
	return all
}

func (d delta) action() Action {
	switch {
	case d.before.Kind == disk.Absent:
		return ActionAdded
	case d.after.Kind == disk.Absent:
		return ActionDeleted
	case d.from != d.to:
		return ActionRenamed
	}
	return ActionModified
}

func (d delta) kind() disk.Kind { return cmp.Or(d.after.Kind, d.before.Kind) }

func (d delta) secret() bool {
	return d.from.CheckRead(d.kind() == disk.Dir) != nil || d.to.CheckRead(d.kind() == disk.Dir) != nil
}

// describe turns the pipeline's result into the public one. texts has the edits that are already known.
func describe(result *txn.Result, texts map[*txn.Node]*textChange, withDiffs bool) *Change {
	change := &Change{ID: string(result.ID), Notes: wording.All(result.Notes, nil)}
	all := deltas(result)
	// Git reads a plain header that follows one of its own as a part of that one, so all or none have them.
	gitHeaders := slices.ContainsFunc(all, func(d delta) bool { return d.kind() != disk.Dir && d.extendedHeader() != "" })
	room := diffBudget
	for _, d := range all {
		file := FileChange{Action: d.action(), Type: EntryType(d.kind()), Path: d.to.Name(), Size: d.after.Size}
		if file.Action == ActionRenamed {
			file.From = d.from.Name()
		}
		if !d.secret() {
			file.Hash = d.after.KnownHash().Short()
			if withDiffs && (d.kind() == disk.File || d.kind() == disk.Link) {
				d.renderDiff(&file, texts[d.node], gitHeaders, room > 0)
				room -= len(file.Diff)
			}
		}
		change.Files = append(change.Files, file)
	}
	return change
}

func (d delta) renderDiff(file *FileChange, known *textChange, gitHeader, withHunks bool) {
	var diff strings.Builder
	if gitHeader {
		fmt.Fprintf(&diff, "diff --git %s %s\n%s", diffName("a/", d.from), diffName("b/", d.to), d.extendedHeader())
	}
	oldName, newName := diffName("a/", d.from), diffName("b/", d.to)
	switch file.Action {
	case ActionAdded:
		oldName = "/dev/null"
	case ActionDeleted:
		newName = "/dev/null"
	}
	same := d.before.Kind == d.after.Kind && d.before.Target == d.after.Target && d.before.KnownHash() == d.after.KnownHash()
	if known == nil && withHunks && !same {
		known = decodeChange(d.before, d.after)
	}
	switch {
	case same:
	case known == nil || !withHunks:
		fmt.Fprintf(&diff, "Files %s and %s differ\n", oldName, newName)
	default:
		for i, hunk := range known.hunks() {
			if i == 0 {
				fmt.Fprintf(&diff, "--- %s\n+++ %s\n", tabIfSpaced(oldName), tabIfSpaced(newName))
			}
			diff.WriteString(hunk.Text)
			file.Added, file.Removed = file.Added+hunk.Added, file.Removed+hunk.Removed
		}
	}
	file.Diff = diff.String()
}

// extendedHeader returns the lines by which git tells what hunks cannot.
func (d delta) extendedHeader() string {
	oldMode, newMode := gitMode(d.before), gitMode(d.after)
	header := ""
	switch d.action() {
	case ActionAdded:
		return "new file mode " + newMode + "\n"
	case ActionDeleted:
		return "deleted file mode " + oldMode + "\n"
	case ActionRenamed:
		header = fmt.Sprintf("rename from %s\nrename to %s\n", diffName("", d.from), diffName("", d.to))
	}
	if oldMode != newMode {
		header = fmt.Sprintf("old mode %s\nnew mode %s\n%s", oldMode, newMode, header)
	}
	return header
}

func gitMode(v *txn.Version) string {
	switch {
	case v.Kind == disk.Link:
		return "120000"
	case v.Meta.Mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

// diffName leaves an absolute path without a prefix.
func diffName(prefix string, p workspace.Path) string {
	name := p.Name()
	if filepath.IsAbs(name) {
		return text.QuoteName(filepath.ToSlash(name))
	}
	return text.QuoteName(prefix + strings.TrimPrefix(name, "./"))
}

// tabIfSpaced ends a name that has a space with a tab, so that its rest is not taken for a timestamp.
func tabIfSpaced(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}
