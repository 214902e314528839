package notebook

import "github.com/filewright/filewright/internal/text"

// JSON returns the text that the notebook was parsed from.
func (n *Notebook) JSON() string { return n.json }

// Remove returns the edits of the JSON that take out the chosen cells, outputs and all.
func (n *Notebook) Remove(chosen func(*Cell) bool) []text.Edit {
	var edits []text.Edit
	keptOne := false
	for i := range n.Cells {
		whole := n.Cells[i].whole
		switch {
		case !chosen(&n.Cells[i]):
			keptOne = true
		case keptOne: // with the comma before it
			edits = append(edits, text.Edit{Start: n.Cells[i-1].whole.end, End: whole.end})
		case i+1 < len(n.Cells): // with the comma after it
			edits = append(edits, text.Edit{Start: whole.start, End: n.Cells[i+1].whole.start})
		default:
			edits = append(edits, text.Edit{Start: whole.start, End: whole.end})
		}
	}
	return edits
}
