package engine

import (
	"context"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/search"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// maxReplaceFiles bounds the files that one Replace changes.
const maxReplaceFiles = 50_000

// ReplaceRequest asks for every match of a query to be replaced.
type ReplaceRequest struct {
	// Paths and Query are as Grep takes them.
	Paths []string
	Query search.GrepQuery
	// Replacement may name groups as ${1} or ${name}, and a dollar sign as $$, unless the query is Literal.
	Replacement string
	// ExpectedCount, if not 0, must be the number of matches.
	ExpectedCount int
	DryRun        bool
}

// Replace replaces what Grep finds, in one change. It fails if that is nothing.
func (e *Engine) Replace(ctx context.Context, req ReplaceRequest) (*Change, error) {
	paths, err := e.writable(ctx)
	if err != nil {
		return nil, err
	}
	replacer, err := search.NewReplacer(req.Query, req.Replacement)
	if err != nil {
		return nil, err
	}
	req.Query.FilesOnly, req.Query.Replacing, req.Query.MaxResults = true, true, maxReplaceFiles
	found, err := e.grep(ctx, paths, req.Paths, req.Query)
	if err != nil {
		return nil, err
	}
	if found.TotalFiles > len(found.Files) {
		return nil, fault.New(fault.TooLarge, "%d files match, and the limit is %d.", found.TotalFiles, maxReplaceFiles).
			Try("narrow %s or %s", wording.Path, wording.Glob)
	}
	op := operation{label: "replace", dryRun: req.DryRun, diffs: true, authored: true}
	for _, file := range found.Files {
		op.paths = append(op.paths, file.Path)
	}
	var planned *replacement
	op.plan = func(d *draft) error {
		planned = &replacement{request: req, replacer: replacer, found: found, counts: map[string]int{}}
		return planned.plan(ctx, d)
	}
	change, err := e.apply(ctx, op)
	if err != nil {
		return nil, err
	}
	for i := range change.Files {
		change.Files[i].Replaced = planned.counts[change.Files[i].Path]
	}
	return change, nil
}

// replacement is one planning of a Replace.
type replacement struct {
	request  ReplaceRequest
	replacer *search.Replacer
	found    search.Matches

	// counts has the number of replacements by file name, and total their sum.
	counts map[string]int
	total  int
	// undecoded are the files that match only by a guess at their encoding, and so are left alone.
	undecoded search.Examples
}

func (r *replacement) plan(ctx context.Context, d *draft) error {
	idle := 0
	for _, file := range r.found.Files {
		count, err := r.planFile(ctx, d, file)
		if err != nil {
			return err
		}
		if count == 0 {
			continue
		}
		r.counts[file.Path.Name()], r.total = count, r.total+count
		if n, err := d.tx.Look(file.Path); err == nil && !n.Changed() {
			idle += count
		}
	}
	if idle > 0 {
		d.tx.Note("%s in files that come out the same.", text.Count(idle, "more replacement"))
	}
	for _, note := range append(r.omissions(), r.replacer.Note()) {
		if !note.IsZero() {
			d.tx.Note("%s", note)
		}
	}
	return r.checkCount()
}

// planFile plans the replacements in one file, and counts them.
func (r *replacement) planFile(ctx context.Context, d *draft, match search.FileMatches) (count int, err error) {
	raw, err := d.tx.Read(match.Path)
	if err != nil {
		return 0, err
	}
	file, err := d.decodeRaw(match.Path, raw, r.replacer.EncodingOf(match, raw))
	if fault.Is(err, fault.NotText) {
		return 0, fault.New(fault.NotText, "%s has a match, but is a binary file.", match.Path).Try("leave it out with a ! %s", wording.Glob)
	} else if err != nil {
		return 0, err
	}
	edits, count, err := r.replacer.Edits(ctx, match.Path.Rel, file.Text)
	if err == nil && !file.Encoding.Known() {
		err = r.checkAgainstGuess(ctx, file, edits)
	}
	if err == nil && len(edits) > 0 {
		err = d.save(file, file.revise(edits...))
	}
	if fault.Is(err, fault.Encoding) {
		return 0, fault.From(err).Try("leave that file out with a ! %s", wording.Glob)
	}
	return count, err
}

// checkAgainstGuess is for a file of unknown encoding, whose edits were found in its bytes. They
// must come to the same as in its likeliest reading. They do not if "ber" was taken for a word in
// "über", or the last byte of a Shift-JIS character for a "g". Nothing is ever written by that reading.
func (r *replacement) checkAgainstGuess(ctx context.Context, file *textFile, edits []text.Edit) error {
	guess := text.Likely(file.raw)
	read := guess.Decode(file.Text)
	editsAsRead, _, err := r.replacer.Edits(ctx, file.path.Rel, read)
	switch {
	case err != nil:
		return err
	case len(edits) == 0 && len(editsAsRead) > 0:
		r.undecoded.Add(file.path, guess.Name)
	case len(edits) != len(editsAsRead), guess.Decode(text.Apply(file.Text, edits)) != text.Apply(read, editsAsRead):
		return text.AskEncoding(file.path.String(), file.raw)
	}
	return nil
}

// omissions returns a sentence for each kind of match that is, or may be, left as it was.
func (r *replacement) omissions() []wording.Phrase {
	var notes []wording.Phrase
	if r.undecoded.Count > 0 {
		notes = append(notes, wording.Say("Not changed, as the encoding is only a guess: %s.%s",
			r.undecoded.List("it matches as "), wording.Optional(wording.Say(" Repeat the call with that %s.", wording.Encoding))))
	}
	skipped := r.found.Skipped
	var leftOut []wording.Phrase
	for _, reason := range []struct {
		count int
		what  wording.Phrase
	}{
		{skipped.Ignored, wording.Say("%d ignored (name one as %s to include it)", skipped.Ignored, wording.Path)},
		{skipped.Worktrees, wording.Say("%s (name one as %s to include it)", text.Count(skipped.Worktrees, "linked worktree"), wording.Path)},
		{skipped.Binary, wording.Say("%d binary", skipped.Binary)},
		{skipped.Secret, wording.Say("%d secret", skipped.Secret)},
	} {
		if reason.count > 0 {
			leftOut = append(leftOut, reason.what)
		}
	}
	if leftOut != nil {
		notes = append(notes, wording.Say("Left out: %s.", wording.Join(", ", leftOut...)))
	}
	if n := skipped.Unreadable + skipped.TooLarge; n > 0 && len(skipped.Examples) > 0 {
		notes = append(notes, wording.Say("Not searched, as unreadable or too large: %s, such as %s.", text.Count(n, "path"), skipped.Examples[0]))
	}
	return append(notes, r.found.Caveats()...)
}

func (r *replacement) checkCount() error {
	omissions := wording.Join(" ", r.omissions()...)
	if r.total == 0 {
		// One stray file of unknown encoding is not to blame for every pattern that matches nothing.
		matchesByGuess := r.found.Doubtful.Count > 0 && r.found.Doubtful.First[0].Detail != ""
		if r.undecoded.Count > 0 || matchesByGuess {
			return fault.New(fault.Encoding, "%s", wording.Join(" ", wording.Plain("the pattern matches only by a guess at an encoding."), omissions))
		}
		cause := wording.Say("the pattern matches nothing in the %s searched.", text.Count(r.found.Searched, "file"))
		return fault.New(fault.NoMatch, "%s", wording.Join(" ", cause, omissions)).Try("try it with %s first", wording.Grep)
	}
	expected, code := r.request.ExpectedCount, fault.NoMatch
	if expected == 0 || expected == r.total {
		return nil
	}
	if r.total > expected {
		code = fault.Ambiguous
	}
	cause := wording.Say("the pattern matches %s in %s, and %s is %d, so nothing was changed.",
		text.Count(r.total, "time"), text.Count(len(r.counts), "file"), wording.ExpectedCount, expected)
	return fault.New(code, "%s", wording.Join(" ", cause, omissions)).Try("see them with %s", wording.Grep).Try("set %s", wording.DryRun)
}
