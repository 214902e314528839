package engine

import (
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/workspace"
)

// noteOverwritten says what goes when source takes the place of target, which the plan has just removed.
func noteOverwritten(tx *txn.Tx, source, target *txn.Node) {
	if target.Before.Kind != disk.Dir {
		tx.Note("This replaces the old %s (%s).", target.Path, extentOf(target))
		return
	}
	var lost, replaced []workspace.Path
	for _, n := range tx.Result().Nodes {
		rel, inside := workspace.Below(target.Path.Abs(), n.Path.Abs())
		if !inside || n.Before.Kind == disk.Dir {
			continue
		}
		successor, _ := disk.Lstat(source.Path.Join(rel).Abs()) // what cannot be looked at counts as missing
		if successor.Kind == disk.Absent || successor.Kind == disk.Dir {
			lost = append(lost, n.Path)
		} else {
			replaced = append(replaced, n.Path)
		}
	}
	if len(lost)+len(replaced) == 0 {
		tx.Note("This replaces the old folder %s, which had no files.", target.Path)
	}
	if len(lost) > 0 {
		tx.Note("This deletes %s of the old folder %s: %s.", text.Count(len(lost), "file"), target.Path, firstNames(lost))
	}
	if len(replaced) > 0 {
		tx.Note("This replaces %s of the old folder %s: %s.", text.Count(len(replaced), "file"), target.Path, firstNames(replaced))
	}
}

// extentOf says how much an old entry held: "12 lines", "3 MiB" or "a link".
func extentOf(n *txn.Node) string {
	switch n.Before.Kind {
	case disk.Link:
		return "a link"
	case disk.Special:
		return "a FIFO, socket or device"
	}
	if n.Path.CheckRead(false) == nil {
		raw, atHand := n.Before.Text(diffBudget)
		if doc, err := text.Decode(n.Path.String(), raw, ""); atHand && err == nil {
			return text.Count(text.CountLines(doc.Text), "line")
		}
	}
	return text.Size(n.Before.Size)
}

func firstNames(paths []workspace.Path) string {
	const named = 10
	var names []string
	for _, p := range paths[:min(len(paths), named)] {
		names = append(names, p.String())
	}
	if len(paths) > named {
		names = append(names, "and "+text.Count(len(paths)-named, "other"))
	}
	return strings.Join(names, ", ")
}
