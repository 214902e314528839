package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
)

const (
	// commandCheckTime bounds the checks of a command. The agent waits for them, and has not asked for any.
	commandCheckTime = 2 * time.Second
	// manyDeleted is how many files a command must delete for a warning.
	manyDeleted = 10
	// maxWarningsOfKind bounds the syntax errors that are named, and the files whose form has changed.
	maxWarningsOfKind = 5
)

// checkCommand returns what a model should be told of the changes that one command made.
func (e *Engine) checkCommand(ctx context.Context, ids []history.ID) (warnings []wording.Phrase) {
	result := e.overall(ids)
	if len(result.Nodes) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, commandCheckTime)
	defer cancel()
	d := &draft{texts: textChanges{}}
	if e.config.CheckSyntax {
		var errors []wording.Phrase
		for _, problem := range e.checks.Load().syntax(ctx, d, result, commandCheckTime/2).problems {
			errors = append(errors, wording.Plain(problem.String()))
		}
		warnings = firstOf(errors, "more syntax error")
	}
	var reformed []wording.Phrase
	deleted := 0
	for _, row := range deltas(result) {
		if row.action() == Deleted && row.kind() != disk.Dir {
			deleted++
		}
	}
	for _, n := range result.Nodes {
		if n.Before.Kind != disk.File || n.After.Kind != disk.File || ctx.Err() != nil {
			continue
		}
		if t := d.textOf(n); t != nil {
			reformed = append(reformed, changesOfForm(n, t)...)
		}
	}
	warnings = append(warnings, firstOf(reformed, "more change of line endings or encoding")...)
	if deleted >= manyDeleted {
		warnings = append(warnings, wording.Say("The command deleted %s.", text.Count(deleted, "file")))
	}
	return warnings
}

func firstOf(warnings []wording.Phrase, noun string) []wording.Phrase {
	if more := len(warnings) - maxWarningsOfKind; more > 0 {
		return append(warnings[:maxWarningsOfKind], wording.Say("Not listed: %s.", text.Count(more, noun)))
	}
	return warnings
}

// overall joins a command's changes, so that an error which it made and mended is none.
func (e *Engine) overall(ids []history.ID) *txn.Result {
	result, byPath := &txn.Result{}, map[string]*txn.Node{}
	for _, id := range ids {
		change := e.pipeline.Store.Find(id)
		if change == nil {
			continue
		}
		part, _ := txn.Recall(change, e.paths.Load())
		for _, n := range part.Nodes {
			if earlier := byPath[n.Path.Abs()]; earlier != nil {
				earlier.After = n.After
			} else {
				byPath[n.Path.Abs()], result.Nodes = n, append(result.Nodes, n)
			}
		}
	}
	result.Nodes = slices.DeleteFunc(result.Nodes, func(n *txn.Node) bool { return !n.Changed() })
	slices.SortFunc(result.Nodes, func(a, b *txn.Node) int { return cmp.Compare(a.Path.Abs(), b.Path.Abs()) })
	return result
}

// changesOfForm tells how a file's line endings or encoding differ, which a diff on a screen hardly shows.
func changesOfForm(n *txn.Node, t *textChange) (changes []wording.Phrase) {
	before, after := endingsName(t.before), endingsName(t.after)
	if before != after && before != "" && after != "" {
		changes = append(changes, wording.Say("%s: the line endings changed from %s to %s.", n.Path, before, after))
	}
	// Plain ASCII is UTF-8 and most legacy encodings at once, so its going to or from one of those is no change.
	isPlain := func(content string, e text.Encoding) bool { return !e.BOM && !e.Wide() && text.IsASCII(content) }
	fitsBoth := isPlain(t.after, t.to) && !t.from.BOM && !t.from.Wide() || isPlain(t.before, t.from) && t.to.Known() && !t.to.BOM && !t.to.Wide()
	if before, after := encodingName(t.from), encodingName(t.to); before != after && !fitsBoth && t.after != "" {
		changes = append(changes, wording.Say("%s: the encoding changed from %s to %s.", n.Path, before, after))
	}
	return changes
}

// endingsName is "" for a text with no line ending.
func endingsName(content string) string {
	switch endings := text.CountEndings(content); {
	case endings.Total() == 0:
		return ""
	case endings.Mixed():
		return "mixed ones"
	default:
		return map[string]string{text.LF: "LF", text.CRLF: "CRLF", text.CR: "CR"}[endings.Usual()]
	}
}

func encodingName(e text.Encoding) string {
	switch {
	case !e.Known():
		return "one that is not UTF-8"
	case e.BOM:
		return e.Name + " with a BOM"
	}
	return e.Name
}
