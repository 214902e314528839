package search

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/notebook"
	"github.com/filewright/filewright/internal/search/index"
	"github.com/filewright/filewright/internal/search/pattern"
	"github.com/filewright/filewright/internal/search/scan"
	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/workspace"
)

// counter is one goroutine's share of a Grep.
type counter struct {
	Totals
	job     *grepJob
	matcher *pattern.Matcher
	reader  scan.Reader

	best ranking
	// picked says that some file passed the globs and types.
	picked bool
	// refusal is why a file that the caller named cannot be read as the caller said.
	refusal error
}

func newCounter(job *grepJob, wantedRows int) *counter {
	return &counter{Totals: Totals{KeptOut: PartCounts{}}, job: job, matcher: job.pattern.Matcher(job.ctx), best: ranking{wanted: wantedRows}}
}

// Wants reports whether to search a file or enter a folder, and counts it if it is skipped.
func (c *counter) Wants(e walk.Entry) bool {
	isFile := e.Kind != walk.Directory
	if !c.job.filter.wants(e) || isFile && !c.job.types.has(e.Name) {
		return false
	}
	c.picked = c.picked || isFile
	return c.Skipped.admit(e)
}

func (c *counter) Visit(dir walk.Dir, e walk.Entry) bool {
	wanted := c.Wants(e)
	if wanted && e.Kind == walk.Regular {
		c.count(dir, index.Candidate{Rel: e.Rel})
	}
	return wanted
}

func (c *counter) Unreadable(rel string) { c.Skipped.unreadable(c.job.start.path(rel)) }

func (c *counter) OtherWorktree() { c.Skipped.Worktrees++ }

// subject is an open file, and the way in which it is read.
type subject struct {
	file walk.File
	path workspace.Path
	form scan.Form
}

// count searches a file of dir.
func (c *counter) count(dir walk.Dir, candidate index.Candidate) {
	c.job.seen.Add(1)
	_, name := walk.Split(candidate.Rel)
	file, err := dir.Open(name)
	if err != nil {
		c.skip(candidate.Rel, err)
		return
	}
	defer file.Close()
	c.job.bytes.Add(file.Size)
	s := subject{file, c.job.start.path(candidate.Rel), scan.Form{Whole: c.job.pattern.SpansLines(), Named: c.job.start.entry.Kind != walk.Directory}}
	if s.form.Named {
		s.form.Encoding = c.job.Encoding
	}
	lines, err := c.countDecoded(&s, candidate)
	// JSON's escapes can hide a match in a notebook's cells.
	if err == nil && (lines > 0 && c.job.In != "" || notebook.HasExtension(name)) {
		lines, err = c.countInSource(&s, lines > 0)
	}
	if err != nil {
		c.skip(candidate.Rel, err)
		return
	}
	c.Searched++
	if lines == 0 {
		return
	}
	c.TotalFiles++
	c.TotalLines += lines
	found := hit{path: s.path, rows: lines, lines: lines, form: s.form}
	if c.job.FilesOnly {
		found.rows = 1
	}
	c.best.add(found)
}

// countDecoded counts the matching lines of a file, and settles its encoding. Most files are read
// once, as UTF-8. One that turns out not to be is read again, in the caller's encoding or the likeliest.
func (c *counter) countDecoded(s *subject, candidate index.Candidate) (lines int, err error) {
	lines, odd, err := c.countLines(s, candidate)
	mayBeWide := errors.Is(err, scan.ErrBinary) && c.job.wideEncoding
	if !mayBeWide {
		if err != nil || odd == "" {
			return lines, err
		}
		if _, err := text.Sniff("", odd, ""); err != nil {
			return 0, scan.ErrBinary
		}
		odd = c.wholeText(*s, odd)
		if text.FromContent(odd).Known() { // UTF-8 with a damaged byte or two
			c.checkDamagedLines(s.path, odd)
			return lines, nil
		}
	}
	if c.job.Encoding != "" {
		return c.countAs(s, c.job.Encoding)
	}
	readings := text.Readings(odd)
	lines, err = c.countAs(s, readings[0].Name)
	switch {
	case err != nil:
	case lines > 0:
		c.Guessed.Add(s.path, readings[0].Name)
	default:
		c.doubt(*s, readings)
	}
	return lines, err
}

// wholeText returns all of the file that has the block, since reads and edits judge an encoding by
// all of it. The block stands for a file that is too large.
func (c *counter) wholeText(s subject, block string) string {
	if int64(len(block)) >= s.file.Size {
		return block
	}
	s.form.Whole = true
	_ = c.reader.Read(c.job.ctx, s.file, scan.All(), s.form, func(whole scan.Block) bool {
		block = string(whole.Text)
		return false
	})
	return block
}

// checkDamagedLines notes a UTF-8 file with a match in lines that were written in another encoding.
func (c *counter) checkDamagedLines(path workspace.Path, content string) {
	if !c.job.pattern.NeedsEncoding() {
		return
	}
	var damaged strings.Builder
	for line := range strings.Lines(content) {
		if !utf8.ValidString(line) {
			damaged.WriteString(line)
		}
	}
	likely := text.Likely(damaged.String())
	if likely.IsUTF8() {
		return
	}
	for range c.matcher.Lines([]byte(likely.Decode(damaged.String()))) {
		c.Doubtful.Add(path, likely.Name+", in lines that are not UTF-8 like the rest")
		return
	}
}

// doubt notes a file that has no match in the likeliest of its readings.
func (c *counter) doubt(s subject, readings []text.Encoding) {
	detail := c.firstThatMatches(s, readings[1:])
	// A match of ASCII says nothing for a reading: it is half of a character in the likeliest, as "\" is of "表".
	if detail != "" && !c.job.pattern.NeedsEncoding() {
		detail += ", but reads best as " + readings[0].Name
	}
	c.Doubtful.Add(s.path, detail)
}

// firstThatMatches returns the name of the first of the encodings in which a file has a match, or "".
func (c *counter) firstThatMatches(s subject, encodings []text.Encoding) string {
	const largestTried = 1 << 20
	for _, encoding := range encodings {
		if s.file.Size > largestTried {
			break
		}
		if lines, _ := c.countAs(&s, encoding.Name); lines > 0 {
			return encoding.Name
		}
	}
	return ""
}

func (c *counter) countAs(s *subject, encoding string) (lines int, err error) {
	s.form.Encoding = encoding
	lines, _, err = c.countLines(s, index.Candidate{})
	return lines, err
}

// countLines counts the matching lines in the candidate's parts of a file. If that was taken for UTF-8,
// and a block is not, and that matters to the search, odd is the first such block.
func (c *counter) countLines(s *subject, candidate index.Candidate) (lines int, odd string, err error) {
	c.matcher.Setting = wordSetting(c.job.pattern, s.path.Rel)
	// A pattern of ASCII finds its text in any encoding, so most files need not be examined.
	everyBlockMatters := c.job.pattern.NeedsEncoding() || c.job.Encoding != ""
	for part := range candidate.Parts(s.file.Info) {
		err := c.reader.Read(c.job.ctx, s.file, part, s.form, func(block scan.Block) bool {
			earlier := lines
			for range c.matcher.Lines(block.Text) {
				lines++
			}
			if (everyBlockMatters || lines > earlier) && block.Assumed && odd == "" && !utf8.Valid(block.Text) {
				odd = string(block.Text)
			}
			return true
		})
		if err != nil {
			return 0, "", err
		}
	}
	return lines, odd, nil
}

// wordSetting returns the setting for a file's matches in all its parts.
func wordSetting(p *pattern.Pattern, name string) pattern.Setting {
	return pattern.Setting{DollarInWords: p.NeedsWords() && dollarJoinsNames(name)}
}

// dollarJoinsNames is true of JavaScript and its kin, where source$ has nothing to do with source.
// Other languages allow a "$" in names too, but mostly put it before the very name that a search is
// for: $total in PHP, "$total" in Dart, Outer$Inner in Java.
func dollarJoinsNames(file string) bool {
	return lang.Of(file, "").Is(lang.JavaScript, lang.TypeScript, lang.TSX, lang.Vue, "svelte")
}

// countInSource counts the matching lines of a file that must be seen whole: see [source].
// matchesAsItIs says whether the file's own text has a match anywhere.
func (c *counter) countInSource(s *subject, matchesAsItIs bool) (lines int, err error) {
	s.form.Whole = true
	err = c.reader.Read(c.job.ctx, s.file, scan.All(), s.form, func(block scan.Block) bool {
		seen := newSource(s.path.Rel, block.Text, c.job.In)
		countWithin := func(fence pattern.Fence) (count int) {
			c.matcher.Setting.Fence = fence
			for range c.matcher.Lines(seen.text) {
				count++
			}
			return count
		}
		switch {
		case countWithin(seen.bounds) == 0:
			if matchesAsItIs {
				c.BesideCells.Add(s.path, "")
			}
		case c.job.In == "":
			lines = countWithin(seen.bounds)
		case seen.part != nil:
			seen.countKeptOut(c.KeptOut, c.matcher)
			lines = countWithin(seen.fence())
		default:
			c.Partless.Add(s.path, "")
		}
		return false
	})
	return lines, err
}

func (c *counter) skip(rel string, err error) {
	switch {
	case errors.Is(err, scan.ErrBinary):
		c.Skipped.Binary++
	case errors.Is(err, scan.ErrTooLarge):
		c.Skipped.TooLarge++
		c.Skipped.name(c.job.start.path(rel))
	case fault.Is(err, fault.Encoding):
		c.refusal = fault.From(err).About(c.job.start.path(rel).String())
	case !walk.Gone(err):
		c.Unreadable(rel)
	}
}
