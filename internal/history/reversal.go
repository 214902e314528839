package history

import "slices"

// Reversal says what an undo of several changes, or of a part, took back.
type Reversal struct {
	// Changes are those that it took something from, oldest first.
	Changes []ID `json:"changes,omitempty"`
	// Void are the others that it was asked to take back, which had come to nothing: a change and its undo, say.
	Void []ID `json:"void,omitempty"`
	// Undone are the changes that count as undone while it stands.
	Undone []Undone `json:"undone,omitempty"`
	// Parts, if any, are the only entries that it concerns.
	Parts []Part `json:"parts,omitempty"`
	// Lines is set if it took back only some lines of a file.
	Lines bool `json:"lines,omitempty"`
}

// Part names a file, link or folder by the latest change to it. A path would not do, since an entry that was
// deleted shares its path with the one that took its place.
type Part struct {
	Change ID `json:"change"`
	// From and To are its paths before and after that change, where it had any.
	From Path `json:"from,omitempty"`
	To   Path `json:"to,omitempty"`
}

// Undone is a change that an undo has left nothing of.
type Undone struct {
	ID ID `json:"id"`
	// Needs are the earlier undos that took back its other parts. If one of them is undone, the change stands again.
	Needs []ID `json:"needs,omitempty"`
}

// Partial reports whether the undo was limited to some entries or lines. It is false for nil.
func (r *Reversal) Partial() bool { return r != nil && (r.Lines || len(r.Parts) > 0) }

func (r *Reversal) wellFormed() bool {
	if r == nil {
		return true
	}
	ids := slices.Concat(r.Changes, r.Void)
	for _, undone := range r.Undone {
		ids = append(append(ids, undone.ID), undone.Needs...)
	}
	return !slices.ContainsFunc(ids, func(id ID) bool { return !id.Valid() })
}

// TakesBack returns the changes that a record reverts, wholly or in part, oldest first. The caller may change the list.
func (r *Record) TakesBack() []ID {
	switch {
	case r.Reverts != nil:
		return slices.Sorted(slices.Values(slices.Concat(r.Reverts.Changes, r.Reverts.Void)))
	case r.Undoes != "":
		return []ID{r.Undoes}
	}
	return nil
}
