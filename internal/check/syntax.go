// Package check finds the syntax errors that a change introduces, and runs formatters on it.
// It works on texts: it writes no file and never runs the one it is given.
package check

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/text"
)

const (
	maxSyntaxBytes = 8 << 20
	syntaxTimeout  = 3 * time.Second
	// maxProblems is small because later errors mostly follow from the first.
	maxProblems = 3
	maxShown    = 200
	// maxOverdue bounds the parses that have passed the time limit and still run. Beyond it, the
	// languages whose parsers cannot be interrupted are skipped.
	maxOverdue = 2
)

// Change is a new version of a file. The texts are decoded, have no BOM, keep their line endings
// and may hold invalid UTF-8.
type Change struct {
	// Path is absolute.
	Path          string
	Before, After string
	Created       bool
	// Edits turn Before into After. They may be left out, which makes the check of a large file slower.
	Edits []text.Edit
}

// Problem is a syntax error. Line and Column count from 1, the column in characters.
type Problem struct {
	Line, Column int
	// Message and Text are bounded and printable. Text is the line, or the part near the column.
	Message, Text string
}

// Report is the outcome of a syntax check. It is empty when there is nothing to say.
type Report struct {
	// Problems are the errors that the change introduced.
	Problems []Problem
	// WasBroken says that the file had other errors before, so the change should not be refused.
	// It is set only along with Problems.
	WasBroken bool
	// Uncertain says that the language has no exact parser here, so the change should not be refused either.
	Uncertain bool
	// Note says why the check was skipped.
	Note string
}

// Checker checks syntax. It is safe for concurrent use, and starts nothing until it is needed.
type Checker struct {
	roots     []string
	timeout   time.Duration
	python    pythonWorker
	hasPython func() bool
	overdue   atomic.Int32
}

// NewChecker returns a checker that takes no program from the given roots.
func NewChecker(roots []string) *Checker {
	hasPython := sync.OnceValue(func() bool {
		_, err := findPython(roots)
		return err == nil
	})
	return &Checker{roots: roots, timeout: syntaxTimeout, python: newPythonWorker(roots), hasPython: hasPython}
}

// Close ends the Python worker, if one is running.
func (c *Checker) Close() { c.python.close() }

// flaw is a parser's complaint at a byte offset.
type flaw struct {
	offset  int
	message string
}

// A parseFunc returns the errors of a text in order. Its own error says why it cannot tell.
type parseFunc func(ctx context.Context, src string) ([]flaw, error)

var errTooDeep = errors.New("the file is nested too deeply")

// Syntax reports the errors that a change introduces. Files of unknown kinds have none.
func (c *Checker) Syntax(ctx context.Context, change Change) Report {
	language := languageOf(change)
	how, isExact := c.methodIn(language, change)
	if !isExact && !language.Is(looselyChecked...) || change.Before == change.After {
		return Report{}
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	var report Report
	var err error
	if isExact {
		report, err = c.introduced(ctx, how, change)
	} else {
		report, err = likelyAdded(ctx, language, change)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return Report{Note: "Syntax was not checked: the time limit passed."}
	case err != nil:
		return Report{Note: fmt.Sprintf("Syntax was not checked: %v.", err)}
	}
	return report
}

func (c *Checker) introduced(ctx context.Context, how method, change Change) (Report, error) {
	if c.soundExcerpt(ctx, how, change) {
		return Report{}, nil
	}
	after := parseable(change.After)
	flaws, err := c.parse(ctx, how, after)
	if len(flaws) == 0 {
		return Report{}, err
	}
	before := parseable(change.Before)
	template := how.isTemplate(after, flaws[0].offset)
	if template && (how.isCode || !marksAreText(before, after, flaws[0].offset)) {
		return Report{}, nil
	}
	old, err := c.parse(ctx, how, before)
	if err != nil || template && len(old) > 0 {
		return Report{}, err
	}
	if len(old) > 0 {
		flaws = certainlyNew(before, after, old, flaws)
	}
	var report Report
	for _, f := range flaws[:min(len(flaws), maxProblems)] {
		report.Problems = append(report.Problems, describe(after, f))
		report.WasBroken = len(old) > 0
	}
	return report, nil
}

// parse runs a parser under the limits. A parser that panics or overruns costs only the check.
func (c *Checker) parse(ctx context.Context, how method, src string) ([]flaw, error) {
	switch {
	case len(src) > maxSyntaxBytes:
		return nil, fmt.Errorf("the file is larger than %s", text.Size(maxSyntaxBytes))
	case strings.TrimSpace(src) == "":
		return nil, nil
	case how.mayRunOn && c.overdue.Load() >= maxOverdue:
		return nil, errors.New("earlier checks are still running")
	}
	var flaws []flaw
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if recover() != nil {
				flaws, err = nil, errors.New("the parser failed")
			}
		}()
		flaws, err = how.parse(ctx, src)
	}()
	select {
	case <-done:
	case <-ctx.Done():
		c.overdue.Add(1)
		go func() {
			<-done
			c.overdue.Add(-1)
		}()
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return flaws, err
}

// parseable returns src with the same offsets, but without what parsers reject although the file's
// own tools may not: bytes of another encoding become letters, and old Mac endings become LF.
func parseable(src string) string {
	if !strings.Contains(src, text.LF) {
		src = strings.ReplaceAll(src, text.CR, text.LF)
	}
	if utf8.ValidString(src) {
		return src
	}
	out := []byte(src)
	for i, r := range src {
		if r == utf8.RuneError && !strings.HasPrefix(src[i:], "\uFFFD") {
			out[i] = 'x'
		}
	}
	return string(out)
}

// certainlyNew picks the errors that a change added to a file that had some already. Most parsers
// stop at the first error, so a repair uncovers old ones, and those must not count. What counts is
// an error on a changed line, if the change left the first old error alone.
func certainlyNew(before, after string, old, flaws []flaw) []flaw {
	var changed []text.Edit // the changed lines, as offsets in after
	firstOld, growth := old[0].offset, 0
	for _, e := range text.Diff(before, after) {
		if e.Start <= old[0].offset && old[0].offset <= e.End {
			return nil
		}
		changed = append(changed, text.Edit{Start: e.Start + growth, End: e.Start + growth + len(e.New)})
		growth += len(e.New) - (e.End - e.Start)
		if e.End < old[0].offset {
			firstOld = old[0].offset + growth
		}
	}
	if flaws[0].offset > firstOld {
		return nil
	}
	seen := map[string]bool{}
	for _, f := range old {
		seen[withoutDigits(f.message)] = true
	}
	var added []flaw
	for _, f := range flaws {
		for _, e := range changed {
			if e.Start <= f.offset && f.offset < e.End && !seen[withoutDigits(f.message)] {
				added = append(added, f)
			}
		}
	}
	return added
}

// withoutDigits makes messages comparable that name a line, which an edit may have moved.
func withoutDigits(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return '0' <= r && r <= '9' }), "")
}

func describe(src string, f flaw) Problem {
	start, line := lineAround(src, f.offset)
	at := min(max(f.offset-start, 0), len(line))
	shown := line
	if len(line) > maxShown && at > maxShown/2 {
		shown = "…" + line[len(text.Clip(line, at-maxShown/2)):]
	}
	return Problem{
		Line:    strings.Count(src[:start], text.LF) + 1,
		Column:  utf8.RuneCountInString(line[:at]) + 1,
		Message: text.Summary(f.message, maxShown),
		Text:    text.Excerpt(shown, maxShown),
	}
}

// lineAround returns the line that holds offset, without its ending, and where it starts.
// The end of the text belongs to the last line.
func lineAround(src string, offset int) (start int, line string) {
	offset = max(min(offset, len(src)-1), 0)
	start = strings.LastIndexByte(src[:offset], '\n') + 1
	line, _, _ = strings.Cut(src[start:], text.LF)
	return start, strings.TrimSuffix(line, text.CR)
}

// lineStart returns the offset of a line, counted from 1, or the end of the text.
func lineStart(src string, line int) int {
	offset := 0
	for ; line > 1; line-- {
		next := strings.IndexByte(src[offset:], '\n')
		if next < 0 {
			return len(src)
		}
		offset += next + 1
	}
	return offset
}

// offsetOf returns the offset of a line and a column in characters, both counted from 1.
func offsetOf(src string, line, column int) int {
	start := lineStart(src, line)
	for i, r := range src[start:] {
		column--
		if column <= 0 || r == '\n' {
			return start + i
		}
	}
	return len(src)
}
