//go:build !portable

package index

import "github.com/filewright/filewright/internal/search/scan"

// selector gathers the Selection of one search.
type selector struct {
	Selection
	query
	visitor Visitor
}

func (s *selector) folder(f *folder) {
	if f.watch == 0 {
		s.Unwatched = append(s.Unwatched, f.scope)
		return
	}
	if f.otherWorktree {
		s.visitor.OtherWorktree()
	}
	for _, rel := range f.unreadable {
		s.visitor.Unreadable(rel)
	}
	for i := range f.entries {
		switch e := &f.entries[i]; {
		case !s.visitor.Wants(e.Entry):
		case e.child != nil:
			s.folder(e.child)
		default:
			s.file(e.Rel, e.content)
		}
	}
}

func (s *selector) file(rel string, c *content) {
	var parts []scan.Range
	switch {
	case s.spansLines && c.info.Size > scan.MaxText: // the scan says why it is skipped
	case c.state == binaryFile:
		s.Binary++
		return
	case c.state != filtered, c.irregular && s.needsEncoding:
	case s.spansLines, c.irregular: // these are read whole
		if !s.allowsAcross(c.blocks) {
			s.Cleared++
			return
		}
	default:
		parts = s.parts(c.blocks)
		if parts == nil {
			s.Cleared++
			return
		}
	}
	s.Candidates = append(s.Candidates, Candidate{rel, parts, c.info})
}

// parts returns the blocks that can hold a match, with neighbours joined.
func (s *selector) parts(blocks []block) (parts []scan.Range) {
	start := int64(0)
	for _, b := range blocks {
		if s.allows(b.filter) {
			if n := len(parts); n > 0 && parts[n-1].End == start {
				parts[n-1].End = b.end
			} else {
				parts = append(parts, scan.Range{Start: start, End: b.end})
			}
		}
		start = b.end
	}
	return parts
}
