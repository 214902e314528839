package check

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/child"
	"github.com/filewright/filewright/internal/text"
)

const (
	maxFormatBytes = 4 << 20
	// formatTimeout covers all runs of the formatter for one change.
	formatTimeout = 10 * time.Second
	// filePlaceholder stands for the file's absolute path, which cannot be taken for an option.
	filePlaceholder = "{file}"
)

// FormatterConfig names a program that reads a file's text from standard input and prints it formatted.
type FormatterConfig struct {
	Name string `toml:"name"`
	// Command is the program, as a name on PATH or an absolute path, and its arguments.
	// In the arguments, "{file}" becomes the absolute path of the file.
	Command    []string `toml:"command"`
	Extensions []string `toml:"extensions"`
}

// Formatter formats changes. It is safe for concurrent use.
type Formatter struct {
	roots   []string
	checker *Checker
	custom  []FormatterConfig
	timeout time.Duration
}

// NewFormatter returns a formatter that prefers the custom programs to the known ones. It works in
// the checker's roots, and has that judge what a program prints.
func NewFormatter(checker *Checker, custom []FormatterConfig) *Formatter {
	return &Formatter{roots: checker.roots, checker: checker, custom: custom, timeout: formatTimeout}
}

// Programs returns the custom and known formatters, in order of preference.
func (f *Formatter) Programs() []child.Program {
	var programs []child.Program
	for i, config := range slices.Concat(f.custom, knownFormatters()) {
		program := child.Locate(f.roots, config.Name, config.Command, config.Extensions)
		if i >= len(f.custom) && config.Command == nil {
			program.Path, program.Err = "built in", nil
		}
		programs = append(programs, program)
	}
	return programs
}

// A formatFunc formats a text with LF endings.
type formatFunc func(ctx context.Context, src string) (string, error)

// Format returns the text to write in place of change.After, with the same line endings, and a note
// for the caller if a formatter changed it or could not. If the file was not formatted before, only
// the changed lines are. Whatever goes wrong, the result is After.
func (f *Formatter) Format(ctx context.Context, change Change) (result, note string) {
	if change.Before == change.After || strings.TrimSpace(change.After) == "" || !filepath.IsAbs(change.Path) {
		return change.After, ""
	}
	name, run := f.choose(change.Path)
	if run == nil {
		return change.After, ""
	}
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	result, scope, err := f.format(ctx, change, run)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return change.After, fmt.Sprintf("Not formatted: %s did not finish in time.", name)
	case err != nil:
		return change.After, fmt.Sprintf("Not formatted: %s: %s.", name, strings.TrimSuffix(text.Summary(err.Error(), 300), "."))
	case result == change.After:
		return result, ""
	}
	return result, fmt.Sprintf("Formatted %s with %s.", scope, name)
}

func (f *Formatter) format(ctx context.Context, change Change, run formatFunc) (result, scope string, err error) {
	endings := text.CountEndings(change.After)
	switch {
	case max(len(change.Before), len(change.After)) > maxFormatBytes:
		return "", "", fmt.Errorf("the file is larger than %s", text.Size(maxFormatBytes))
	case !utf8.ValidString(change.After):
		return "", "", errors.New("the file has bytes that are not valid text")
	case endings.CR > 0 && endings.Mixed():
		return "", "", errors.New("the file has a carriage return inside a line")
	}
	view, before := text.NewLFView(change.After), text.ToLF(change.Before)
	formatted, err := run(ctx, view.Text)
	if err != nil || formatted == view.Text {
		return change.After, "", err
	}
	how, known := f.checker.methodFor(change)
	if isData := known && !how.isCode; isData && strings.Count(formatted, "{{") < strings.Count(view.Text, "{{") {
		return "", "", errors.New("it would break up the {{ }} of a template")
	}
	if !sameWords(view.Text, formatted) || f.breaksSyntax(ctx, change.Path, view.Text, formatted) {
		return "", "", errors.New("what it printed is not this file")
	}
	edits := lineEdits(view.Text, formatted)
	near := nearChange(before, view.Text, edits)
	if len(near) == len(edits) || wasFormatted(ctx, run, before) {
		return text.Apply(change.After, view.Lift(lineTexts(edits))), "the file", nil
	}
	if len(near) == 0 {
		return change.After, "", ctx.Err()
	}
	if clashesInDepth(view.Text, edits, near) {
		return "", "", errors.New("it indents in another way than the lines around the change")
	}
	// Part of a formatter's work can break a file: one end of a moved import, or one line of a block
	// indented anew. The part is sound if the formatter makes the same of it as of the whole.
	again, err := run(ctx, text.Apply(view.Text, lineTexts(near)))
	if ctx.Err() != nil {
		return "", "", ctx.Err()
	}
	if err != nil || again != formatted {
		return "", "", errors.New("the file was not formatted before, and the changed lines cannot be formatted alone")
	}
	return text.Apply(change.After, view.Lift(lineTexts(near))), "the changed lines", nil
}

func wasFormatted(ctx context.Context, run formatFunc, before string) bool {
	if strings.TrimSpace(before) == "" {
		return true
	}
	formatted, err := run(ctx, before)
	return err == nil && formatted == before
}

func (f *Formatter) breaksSyntax(ctx context.Context, path, src, formatted string) bool {
	return len(f.checker.Syntax(ctx, Change{Path: path, Before: src, After: formatted}).Problems) > 0
}
