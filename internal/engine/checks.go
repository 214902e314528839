package engine

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/filewright/filewright/internal/check"
	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lsp"
	"github.com/filewright/filewright/internal/read"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

const (
	// Once a change of many files has used up its time, the rest are not checked or formatted.
	syntaxTime = 5 * time.Second
	formatTime = 30 * time.Second
	// maxProblems bounds the syntax errors of one change.
	maxProblems = 20
	// maxServerFiles bounds the texts that are held for language servers.
	maxServerFiles = 200
)

// checks are the syntax checker, formatters and language servers for one set of roots.
// None starts anything before its first use.
type checks struct {
	paths     *workspace.Workspace
	checker   *check.Checker
	formatter *check.Formatter
	servers   *lsp.Pool
}

func newChecks(paths *workspace.Workspace, config Config) *checks {
	var roots []string
	for _, root := range paths.Roots() {
		roots = append(roots, root.Dir)
	}
	visible := func(abs string) bool {
		p, ok := paths.Locate(abs)
		return ok && p.CheckVisible() == nil && p.CheckRead(false) == nil
	}
	checker := check.NewChecker(roots)
	return &checks{
		paths:     paths,
		checker:   checker,
		formatter: check.NewFormatter(checker, config.Formatters),
		servers:   lsp.NewPool(roots, config.LanguageServers, visible),
	}
}

func (c *checks) close() {
	if c != nil {
		c.checker.Close()
		c.servers.Close()
	}
}

// textOf returns a node's text before and after, or nil if it is not text that the caller may read.
func (d *draft) textOf(n *txn.Node) *textChange {
	if cmp.Or(n.After.Kind, n.Before.Kind) != disk.File || n.Path.CheckRead(false) != nil {
		return nil
	}
	before := cmp.Or(n.From, n).Before
	change := d.texts.recorded(before, n.After)
	if change == nil {
		change = decodeChange(before, n.After)
		d.texts[n.After] = change
	}
	return change
}

// eachWritten visits the files whose text the plan wrote, until the time is up, and counts the rest.
func (d *draft) eachWritten(result *txn.Result, limit time.Duration, visit func(*txn.Node, check.Change)) (left int) {
	start := time.Now()
	for _, n := range result.Nodes {
		if n.After.Kind != disk.File {
			continue
		}
		if time.Since(start) > limit {
			left++
		} else if t := d.textOf(n); t != nil && t.before != t.after {
			visit(n, check.Change{Path: n.Path.Abs(), Before: t.before, After: t.after, Edits: t.edits, Created: cmp.Or(n.From, n).Before.Kind == disk.Absent})
		}
	}
	return left
}

type syntaxReport struct {
	problems []Problem
	breaking []Problem // those that are certain, in files that were sound before
	notes    []wording.Phrase
}

func (c *checks) syntax(ctx context.Context, d *draft, result *txn.Result, limit time.Duration) (report syntaxReport) {
	// Parsing is the largest part of a change to many files, so they are checked side by side.
	var nodes []*txn.Node
	var findings []*check.Report
	var checking errgroup.Group
	checking.SetLimit(runtime.GOMAXPROCS(0))
	left := d.eachWritten(result, limit, func(n *txn.Node, change check.Change) {
		found := new(check.Report)
		nodes, findings = append(nodes, n), append(findings, found)
		checking.Go(func() (bug error) {
			defer func() {
				if cause := recover(); cause != nil {
					bug = fmt.Errorf("%v", cause)
				}
			}()
			*found = c.checker.Syntax(ctx, change)
			return nil
		})
	})
	if bug := checking.Wait(); bug != nil {
		panic(bug) // on the caller's goroutine, where a server can answer it
	}
	for i, found := range findings {
		n := nodes[i]
		if found.Note != "" {
			report.notes = append(report.notes, aboutFile(result, n, wording.Plain(found.Note)))
		}
		for _, p := range found.Problems {
			problem := Problem{Path: n.Path.Name(), Line: p.Line, Column: p.Column, Source: "syntax", Message: p.Message, Text: p.Text}
			report.problems = append(report.problems, problem)
			if !found.WasBroken && !found.Uncertain {
				report.breaking = append(report.breaking, problem)
			}
		}
	}
	if left > 0 {
		report.notes = append(report.notes, wording.Say("The syntax of %s was not checked, for lack of time.", text.Count(left, "file")))
	}
	if more := len(report.problems) - maxProblems; more > 0 {
		report.problems = report.problems[:maxProblems]
		report.notes = append(report.notes, wording.Say("Not listed: %s.", text.Count(more, "more syntax error")))
	}
	return report
}

// aboutFile names the file of a note, unless the change has no other.
func aboutFile(result *txn.Result, n *txn.Node, note wording.Phrase) wording.Phrase {
	if slices.ContainsFunc(result.Nodes, func(other *txn.Node) bool { return other != n && other.After.Kind == disk.File }) {
		return wording.Say("%s: %s", n.Path, note)
	}
	return note
}

func refuseBroken(problems []Problem) error {
	var list strings.Builder
	for _, problem := range problems[:min(len(problems), maxProblems)] {
		list.WriteString("\n" + problem.String())
	}
	return fault.New(fault.Syntax, "the change would break the code, so nothing was written. Correct it and send it again. The lines are those of the new text.%s", &list)
}

// format puts the formatted text into the plan.
func (c *checks) format(ctx context.Context, d *draft) error {
	result := d.tx.Result()
	left := d.eachWritten(result, formatTime, func(n *txn.Node, change check.Change) {
		formatted, note := c.formatter.Format(ctx, change)
		if formatted != change.After {
			if err := d.reformat(n, formatted); err != nil {
				d.tx.Note("%s", aboutFile(result, n, wording.Say("Not formatted: %s", fault.From(err).Phrase())))
				return
			}
		}
		if note != "" {
			d.tx.Note("%s", aboutFile(result, n, wording.Plain(note)))
		}
	})
	if left > 0 {
		d.tx.Note("Not formatted, for lack of time: %s.", text.Count(left, "file"))
	}
	if err := ctx.Err(); err != nil {
		return fault.From(err)
	}
	return nil
}

func (d *draft) reformat(n *txn.Node, formatted string) error {
	raw, err := d.tx.Content(n)
	if err != nil {
		return err
	}
	file, err := d.decodeRaw(n.Path, raw, d.textOf(n).to.Name)
	if err != nil {
		return err
	}
	return d.save(file, revision{edits: text.Diff(file.Text, formatted), after: formatted})
}

func (d *draft) serverChanges(result *txn.Result) (changes []lsp.Change) {
	for _, n := range result.Nodes {
		if len(changes) == maxServerFiles {
			break
		}
		t := d.textOf(n)
		if t == nil {
			continue
		}
		change := lsp.Change{Path: n.Path.Abs(), Before: t.before, After: t.after, Created: n.Before.Kind != disk.File, Deleted: n.After.Kind != disk.File}
		if change.Created {
			change.Before = ""
		}
		changes = append(changes, change)
	}
	return changes
}

// movedText tells language servers of a file that has been renamed.
func movedText(move *txn.Move) []lsp.Change {
	if move == nil {
		return nil
	}
	content, ok := read.SmallText(move.To)
	if !ok {
		return nil
	}
	return []lsp.Change{{Path: move.From.Abs(), Before: content, Deleted: true}, {Path: move.To.Abs(), After: content, Created: true}}
}

// diagnose adds what language servers find in a change that is on disk.
func (c *checks) diagnose(ctx context.Context, changes []lsp.Change, change *Change) {
	if len(changes) == 0 {
		return
	}
	report := c.servers.Diagnose(ctx, changes)
	syntaxErrors := change.Problems
	for _, d := range report.Diagnostics {
		p, ok := c.paths.Locate(d.Path)
		if ok && !slices.ContainsFunc(syntaxErrors, func(known Problem) bool { return known.Path == p.Name() && known.Line == d.Line }) {
			change.Problems = append(change.Problems, Problem{Path: p.Name(), Line: d.Line, Column: d.Column, Source: d.Server, Message: d.Message, Text: d.Text})
		}
	}
	if report.Omitted > 0 {
		change.Notes = append(change.Notes, wording.Say("Not listed: %s.", text.Count(report.Omitted, "more new error")))
	}
	for _, note := range report.Notes {
		change.Notes = append(change.Notes, wording.Plain(note))
	}
}
