package engine

import (
	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
)

const diffContext = 3

// textChange is the decoded text of a file before and after a change, without a BOM.
type textChange struct {
	// base is the version that before was decoded from.
	base          *txn.Version
	before, after string
	// edits turn before into after. They are nil if they have yet to be worked out.
	edits []text.Edit
	// The encodings are UTF-8 for a side that does not exist.
	from, to text.Encoding
}

// textChanges has the texts that a plan has decoded, by the version that each change led to. It saves
// decoding and comparing them again, and knows the encodings that only the caller could name.
type textChanges map[*txn.Version]*textChange

// add records a change. One that follows another of the same file is joined to it.
func (known textChanges) add(result *txn.Version, change *textChange) {
	if earlier := known[change.base]; earlier != nil {
		delete(known, change.base)
		change.base, change.before, change.from, change.edits = earlier.base, earlier.before, earlier.from, nil
	}
	known[result] = change
}

// recorded returns the change from one version to another, or nil if none was recorded.
func (known textChanges) recorded(before, after *txn.Version) *textChange {
	change := known[after]
	if change == nil || change.base == nil {
		return nil
	}
	bothAbsent := change.base.Kind == disk.Absent && before.Kind == disk.Absent
	if change.base != before && !bothAbsent {
		return nil
	}
	return change
}

// decodeChange returns nil unless both sides are text and at hand.
func decodeChange(before, after *txn.Version) *textChange {
	old := decodeVersion(before)
	if old == nil {
		return nil
	}
	changed := decodeVersion(after)
	if changed == nil {
		return nil
	}
	return &textChange{base: before, before: old.Text, after: changed.Text, from: old.Encoding, to: changed.Encoding}
}

// decodeVersion returns the text of a file, the target of a link, or an empty text for what does
// not exist. It returns nil for anything else.
func decodeVersion(v *txn.Version) *text.Document {
	raw, atHand := v.Text(diffBudget)
	if v.Kind == disk.Link {
		raw, atHand = string(v.Target), true
	}
	if !atHand && v.Kind != disk.Absent {
		return nil
	}
	doc, err := text.Decode("", raw, "")
	if err != nil {
		return nil
	}
	return doc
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
