package search

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// Examples counts some files, and keeps the first few.
type Examples struct {
	Count int
	// First has those with a Detail before the others, and is otherwise sorted by path.
	First []Example
}

// Example is a file, and a word or two about it.
type Example struct {
	Path   workspace.Path
	Detail string
}

// Add counts a file.
func (e *Examples) Add(path workspace.Path, detail string) {
	e.merge(Examples{1, []Example{{path, detail}}})
}

func (e *Examples) merge(other Examples) {
	e.Count += other.Count
	e.First = append(e.First, other.First...)
	slices.SortFunc(e.First, func(a, b Example) int {
		return cmp.Or(cmp.Compare(min(len(b.Detail), 1), min(len(a.Detail), 1)), comparePaths(a.Path, b.Path))
	})
	e.First = e.First[:min(len(e.First), maxExamples)]
}

// List names the files, as in "a.txt (as gbk), b.txt and 3 more". lead stands before each Detail.
func (e Examples) List(lead string) string {
	var names []string
	for _, example := range e.First {
		name := example.Path.String()
		if example.Detail != "" {
			name += " (" + lead + example.Detail + ")"
		}
		names = append(names, name)
	}
	if more := e.Count - len(e.First); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}

// Notes returns all that a caller should know beside the matches and Skipped.
func (m *Matches) Notes() []wording.Phrase {
	var notes []wording.Phrase
	if m.Guessed.Count > 0 {
		notes = append(notes, wording.Say("Not UTF-8, and read by a guess: %s.%s", m.Guessed.List("as "), tryEncoding("if that reads wrong")))
	}
	return append(notes, m.Caveats()...)
}

// Caveats returns those of the Notes that tell of matches which may be missing or unmeant.
func (m *Matches) Caveats() []wording.Phrase {
	var notes []wording.Phrase
	if m.Doubtful.Count > 0 {
		notes = append(notes, wording.Say("Not UTF-8, so a match may be missed: %s.%s", m.Doubtful.List("it matches as "), tryEncoding("to be sure")))
	}
	var counts []string
	for _, part := range allParts {
		if count := m.KeptOut[part]; count > 0 {
			counts = append(counts, fmt.Sprintf("%d in %s", count, part))
		}
	}
	if counts != nil {
		notes = append(notes, wording.Say("Other matches, left out: %s.", strings.Join(counts, ", ")))
	}
	if m.Partless.Count > 0 {
		notes = append(notes, wording.Say("Left out, with matches but no known syntax for %s: %s.", wording.In, m.Partless.List("")))
	}
	if m.BesideCells.Count > 0 && m.TotalLines == 0 {
		notes = append(notes, wording.Say("Only the sources of a notebook's cells are searched. There is a match in the outputs or metadata of %s.", m.BesideCells.List("")))
	}
	return append(notes, m.Hints...)
}

func tryEncoding(when string) wording.Phrase {
	return wording.Optional(wording.Say(" Pass %s %s.", wording.Encoding, when))
}

// hints looks for a slip behind a result that is empty, or holds every line.
func (j *grepJob) hints(result *Matches) []wording.Phrase {
	slips := j.pattern.Slips()
	picked := slices.ContainsFunc(j.counters, func(c *counter) bool { return c.picked })
	setLiteral := wording.Advice(wording.Say("set %s", wording.Literal))
	switch {
	case !picked && len(j.Types) > 0 && len(j.Globs) > 0:
		return []wording.Phrase{wording.Say("%s and %s together matched no file.", wording.Glob, wording.Type)}
	case !picked && len(j.Types) > 0:
		return []wording.Phrase{wording.Say("%s matched no file. It takes a language or an extension, such as python or ts.", wording.Type)}
	case !picked && len(j.Globs) > 0:
		return []wording.Phrase{wording.Say("%s matched no file. %s", wording.Glob, globRule(j.Globs[0]))}
	case slips.EmptyAlternative:
		return []wording.Phrase{wording.Say("The pattern has an empty alternative, so it matches every line. %s", setLiteral)}
	case result.TotalLines > 0 || len(result.KeptOut) > 0 || result.Partless.Count > 0:
		return nil
	}
	var hints []wording.Phrase
	if slips.EscapedBar {
		hints = append(hints, wording.Plain(`\| is a plain bar here. Write a|b for "a or b".`))
	}
	// A second search is worth a hint only while it is quick.
	const mostBytesSearchedAgain = 128 << 20
	switch {
	case !j.mayBePlainText():
	case j.bytes.Load() > mostBytesSearchedAgain:
		hints = append(hints, wording.Optional(wording.Say("The pattern was read as a regexp. For plain text set %s.", wording.Literal)))
	default:
		if path, found := j.findAsPlainText(); found {
			hints = append(hints, wording.Say("The pattern was read as a regexp, but stands in %s as plain text. %s", path, setLiteral))
		}
	}
	return hints
}

// mayBePlainText reports whether a file could hold the pattern's own text and still not match.
// That is so for glaze(pot) and a[0], and not for os.Exit.
func (j *grepJob) mayBePlainText() bool {
	source := j.Pattern.Text
	if j.Pattern.Literal || regexp.QuoteMeta(source) == source {
		return false
	}
	matcher := j.pattern.Matcher(j.ctx)
	for range matcher.Lines([]byte(" " + source + " ")) {
		return false
	}
	return true
}

// findAsPlainText returns the first file that holds the pattern's own text.
func (j *grepJob) findAsPlainText() (workspace.Path, bool) {
	q := j.GrepQuery
	q.Pattern.Literal, q.FilesOnly, q.Offset, q.MaxResults = true, true, 0, 1
	again, err := newGrepJob(j.ctx, q)
	if err != nil {
		return workspace.Path{}, false
	}
	found, err := again.run()
	if err != nil || len(found.Files) == 0 {
		return workspace.Path{}, false
	}
	return found.Files[0].Path, true
}

// globRule states the rule that a glob which matched no file is most likely to have missed.
func globRule(pattern string) string {
	switch {
	case strings.Contains(strings.TrimSuffix(pattern, "/"), "/"):
		return "A glob with a slash counts from the folder searched or from the root, and only ** crosses folders."
	case hasWildcard(pattern) || strings.ContainsAny(pattern, oddCharacters+"!/"):
		return "A glob matches whole names, in their letter case."
	}
	return fmt.Sprintf("A glob matches whole names, in their letter case: try %s.", text.QuoteName("*"+text.Clip(pattern, 80)+"*"))
}
