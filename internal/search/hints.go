package search

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// hints looks for a slip behind a result that is empty, holds every line, or is about to be replaced.
func (j *grepJob) hints(result *Matches) []wording.Phrase {
	slips := j.pattern.Slips()
	picked := slices.ContainsFunc(j.counters, func(c *counter) bool { return c.picked })
	switch {
	case !picked && len(j.Types) > 0 && len(j.Globs) > 0:
		return []wording.Phrase{wording.Say("%s and %s together matched no file.", wording.Glob, wording.Type)}
	case !picked && len(j.Types) > 0:
		return []wording.Phrase{wording.Say("%s matched no file. It takes a language or an extension, such as python or ts.", wording.Type)}
	case !picked && len(j.Globs) > 0:
		return []wording.Phrase{wording.Say("%s matched no file. %s", wording.Glob, globRule(j.Globs[0]))}
	case slips.EmptyAlternative:
		return []wording.Phrase{wording.Say("The pattern has an empty alternative, so it matches every line. %s", setLiteral())}
	case result.TotalLines > 0 && j.Replacing:
		return j.hintAtUnmeantMatch()
	case result.TotalLines > 0 || len(result.KeptOut) > 0 || result.Partless.Count > 0:
		return nil
	}
	var hints []wording.Phrase
	if slips.EscapedBar {
		hints = append(hints, wording.Plain(`\| is a plain bar here. Write a|b for "a or b".`))
	}
	if slips.EscapedAngles {
		hints = append(hints, wording.Plain(`\< and \> are plain brackets here. Write \b for the edge of a word.`))
	}
	if slips.EscapedRepeat {
		hints = append(hints, wording.Plain(`\+ and \{2\} are plain text here. Write + and {2} for a repeat.`))
	}
	return slices.Concat(hints, j.hintAtPlainText(), j.hintAtCombiningMark())
}

func setLiteral() wording.Phrase { return wording.Advice(wording.Say("set %s", wording.Literal)) }

// isQuickToRepeat reports whether a second search is worth a hint.
func (j *grepJob) isQuickToRepeat() bool {
	const mostBytesSearchedAgain = 128 << 20
	return j.bytes.Load() <= mostBytesSearchedAgain
}

// hintAtPlainText is for glaze(pot), which finds nothing although a file has that very text.
func (j *grepJob) hintAtPlainText() []wording.Phrase {
	if !j.mayBePlainText() {
		return nil
	}
	if !j.isQuickToRepeat() {
		return []wording.Phrase{wording.Optional(wording.Say("The pattern was read as a regexp. For plain text set %s.", wording.Literal))}
	}
	path, found := j.findAsPlainText()
	if !found {
		return nil
	}
	return []wording.Phrase{wording.Say("The pattern was read as a regexp, but stands in %s as plain text. %s", path, setLiteral())}
}

// hintAtUnmeantMatch is for code that is also a valid regexp: user.name matches user_name, and arr[0]
// only arr0. The sign of it is that a file has the pattern's own text, while a match has another.
func (j *grepJob) hintAtUnmeantMatch() []wording.Phrase {
	const linesLookedAt = 10_000
	source := j.Pattern.Text
	writtenAsRegexp := strings.Contains(source, `\`)
	if j.Pattern.Literal || regexp.QuoteMeta(source) == source || writtenAsRegexp || !j.isQuickToRepeat() {
		return nil
	}
	path, found := j.findAsPlainText()
	if !found {
		return nil
	}
	q := j.GrepQuery
	q.FilesOnly, q.OnlyMatching, q.Offset, q.MaxResults = false, true, 0, linesLookedAt
	for _, file := range j.searchAgain(q) {
		for _, match := range file.Lines {
			isOwnText := match.Text == source || j.Pattern.IgnoreCase && strings.EqualFold(match.Text, source)
			if !isOwnText {
				return []wording.Phrase{wording.Say("The pattern stands in %s as plain text, but was read as a regexp, which matches %q at %s:%d. If that is not meant, the call needs %s.",
					path, text.Clip(match.Text, 80), file.Path, match.Number, wording.Literal)}
			}
		}
	}
	return nil
}

// hintAtCombiningMark is for scripts whose vowel signs are marks: the stem किताब does not match in किताबें.
func (j *grepJob) hintAtCombiningMark() []wording.Phrase {
	if text.IsASCII(j.Pattern.Text) || j.Pattern.Word || !j.isQuickToRepeat() {
		return nil
	}
	q := j.GrepQuery
	if q.Pattern.Literal {
		q.Pattern.Text, q.Pattern.Literal = regexp.QuoteMeta(q.Pattern.Text), false
	}
	q.Pattern.Text = "(?:" + q.Pattern.Text + `)\pM`
	path, found := j.firstFileOf(q)
	if !found {
		return nil
	}
	return []wording.Phrase{wording.Say(`In %s the text goes on with a combining mark, such as a vowel sign, and no match ends before one. End a regexp in \pM* to take those too.`, path)}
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
	q.Pattern.Literal = true
	return j.firstFileOf(q)
}

func (j *grepJob) firstFileOf(q GrepQuery) (workspace.Path, bool) {
	q.FilesOnly, q.Offset, q.MaxResults = true, 0, 1
	files := j.searchAgain(q)
	if len(files) == 0 {
		return workspace.Path{}, false
	}
	return files[0].Path, true
}

// searchAgain runs a query for the sake of a hint, so one that fails has found nothing.
func (j *grepJob) searchAgain(q GrepQuery) []FileMatches {
	again, err := newGrepJob(j.ctx, q)
	if err != nil {
		return nil
	}
	found, err := again.run()
	if err != nil {
		return nil
	}
	return found.Files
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
