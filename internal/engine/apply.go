package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lsp"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/workspace"
)

// apply sends an operation through the write pipeline. Outside programs and people are never waited
// for under a lock: they see the plan before the locks are taken, or the change after they are gone.
func (e *Engine) apply(ctx context.Context, op operation) (*Change, error) {
	a := &application{config: &e.config, checks: e.checks.Load(), ctx: ctx, op: op}
	req := txn.Request{
		Label: op.label, Undoes: op.undoes, Reverts: op.reverts, Origin: originOf(ctx), Workspace: e.paths.Load(), Paths: onePerFolder(op.paths), DryRun: op.dryRun,
		Plan: a.plan, Committed: e.committed, Kept: e.memory.kept,
	}
	if a.reviewed() {
		req.Review = a.review
	}
	result, err := e.pipeline.Run(ctx, req)
	if err != nil {
		return nil, err
	}
	change := a.change
	change.ID, change.Notes, change.Digest = result.ID, result.Notes, ""
	if a.checksSyntax() && !a.reviewed() {
		report := a.checks.syntax(ctx, a.draft, result, syntaxTime)
		change.Problems, change.Notes = report.problems, append(change.Notes, report.notes...)
	}
	if a.diagnosed() {
		a.checks.diagnose(ctx, append(a.forServers, movedText(result.Move)...), change)
	}
	return change, nil
}

// onePerFolder thins out paths that would take the same lock.
func onePerFolder(paths []workspace.Path) []workspace.Path {
	paths = slices.Clone(paths)
	byFolder := func(a, b workspace.Path) int { return strings.Compare(a.Parent().Abs(), b.Parent().Abs()) }
	slices.SortFunc(paths, byFolder)
	return slices.CompactFunc(paths, func(a, b workspace.Path) bool { return byFolder(a, b) == 0 })
}

// application is an operation on its way through the pipeline.
type application struct {
	config *Config
	checks *checks
	ctx    context.Context
	op     operation

	// These belong to the latest plan.
	draft      *draft
	change     *Change
	forServers []lsp.Change

	approved string // the digest of what Confirm accepted
}

func (a *application) confirmed() bool    { return a.config.Confirm != nil && !a.op.dryRun }
func (a *application) diagnosed() bool    { return a.config.LSP && !a.op.dryRun }
func (a *application) checksSyntax() bool { return a.op.authored && a.config.CheckSyntax }

// reviewed reports whether something slow has a say in the plan.
func (a *application) reviewed() bool {
	checkedFirst := a.config.Autoformat || a.config.RefuseBroken
	return a.confirmed() || a.op.authored && checkedFirst
}

func (a *application) plan(tx *txn.Tx) error {
	a.draft = &draft{tx: tx, texts: textChanges{}}
	err := a.op.plan(a.draft)
	switch {
	case err != nil && a.approved != "" && a.ctx.Err() == nil:
		return fault.ErrChangedWhileAsking
	case err == nil && !a.reviewed():
		a.describe(tx.Result())
	}
	return err
}

// describe runs before the commit, while the old content is still on disk.
func (a *application) describe(result *txn.Result) {
	a.change = describe(result, a.draft.texts, a.op.diffs || a.confirmed())
	a.change.Tier = a.draft.tier
	a.change.tellReverted(a.op.undoes, a.op.reverts)
	if n := a.draft.subject; n != nil && n.Path.CheckRead(false) == nil {
		onDisk := n.After
		if a.op.dryRun {
			onDisk = n.Before
		}
		a.change.Hash = onDisk.KnownHash().Short()
	}
	if a.diagnosed() {
		a.forServers = a.draft.serverChanges(result)
	}
}

// review runs on each plan, with no lock held: it formats, checks and asks.
func (a *application) review(tx *txn.Tx) error {
	if a.op.authored && a.config.Autoformat {
		if err := a.checks.format(a.ctx, a.draft); err != nil {
			return err
		}
	}
	var report syntaxReport
	if a.checksSyntax() {
		report = a.checks.syntax(a.ctx, a.draft, tx.Result(), syntaxTime)
	}
	if a.config.RefuseBroken && len(report.breaking) > 0 {
		return refuseBroken(report.breaking)
	}
	for _, note := range report.notes {
		tx.Note("%s", note)
	}
	result := tx.Result()
	a.describe(result)
	a.change.Problems = report.problems
	nothingToAsk := result.Empty() && a.approved == ""
	if !a.confirmed() || nothingToAsk {
		return nil
	}
	return a.confirm(result.Digest())
}

// confirm asks once. A later plan passes only if it is the very change that was approved.
func (a *application) confirm(digest string) error {
	if a.approved == "" {
		a.change.Digest = digest
		if err := a.config.Confirm(a.ctx, a.change); err != nil {
			return err
		}
		a.approved = digest
	}
	if a.approved != digest {
		return fault.ErrChangedWhileAsking
	}
	return nil
}
