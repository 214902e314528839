package match

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/indent"
)

// realFile is a file that people wrote.
type realFile struct {
	path  string
	lines []string
	unit  string
	// inside tells what each line starts in. No slip changes what is content there.
	inside []lang.Kind
}

// realFiles returns, for each language of the trial, up to most files under the roots.
func realFiles(t *testing.T, rng *rand.Rand, most int, roots ...string) map[lang.Name][]realFile {
	t.Helper()
	paths := map[lang.Name][]string{}
	for _, root := range roots {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if language := lang.Of(path, ""); err == nil && entry.Type().IsRegular() && language.Is(trialLanguages()...) {
				paths[language.Name] = append(paths[language.Name], path)
			}
			if err == nil && entry.Name() == "testdata" {
				return fs.SkipDir // it holds code that is broken on purpose
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	files := map[lang.Name][]realFile{}
	for _, name := range trialLanguages() {
		for _, i := range rng.Perm(len(paths[name])) {
			if file, usable := readRealFile(t, paths[name][i]); usable {
				files[name] = append(files[name], file)
			}
			if len(files[name]) == most {
				break
			}
		}
	}
	return files
}

var languages = flag.String("languages", "go python javascript yaml", "the languages of the real source to cut edits from")

func trialLanguages() (names []lang.Name) {
	for name := range strings.FieldsSeq(*languages) {
		names = append(names, lang.Name(name))
	}
	return names
}

func readRealFile(t *testing.T, path string) (_ realFile, usable bool) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	content, language := string(data), lang.Of(path, "")
	file := realFile{path: path, lines: strings.Split(content, "\n")}
	isMinified := len(content) > 100*len(file.lines)
	if len(file.lines) < 20 || len(content) > 40_000 || isMinified || strings.Contains(content, "\r") {
		return file, false
	}
	file.unit = indent.Unit(content, len(content)/2, language)
	lexer, at := lang.NewLexer(content, language), 0
	for _, line := range file.lines {
		file.inside, at = append(file.inside, lexer.Around(at).Kind), at+len(line)+1
	}
	return file, true
}

// sentLine is a line of an edit.
type sentLine struct {
	text   string
	inside lang.Kind
}

// cut is an edit that restores a real file: new is a few of its lines, and old is those with some
// taken out or a word changed.
type cut struct {
	file     realFile
	before   string // the file with old in place of new
	old, new []sentLine
}

func joinSent(lines []sentLine) string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text
	}
	return strings.Join(texts, "\n")
}

// newCut makes an edit with one to three old lines. It returns nil if the lines do not lend themselves.
func newCut(rng *rand.Rand, file realFile) *cut {
	kept, taken := 1+rng.IntN(3), rng.IntN(4)
	start := rng.IntN(len(file.lines) - kept - taken)
	c := &cut{file: file}
	for i := start; i < start+kept+taken; i++ {
		c.new = append(c.new, sentLine{file.lines[i], file.inside[i]})
	}
	at := rng.IntN(kept + 1)
	c.old = slices.Concat(c.new[:at], c.new[at+taken:])
	if taken == 0 || rng.IntN(4) == 0 {
		line := &c.old[rng.IntN(kept)]
		word := chars.FirstWord(strings.TrimLeftFunc(line.text, func(r rune) bool { return !chars.IsWord(r) }))
		if word == "" {
			return nil
		}
		line.text = strings.Replace(line.text, word, word+"Was", 1)
	}
	// Both texts must start at one depth: sent bare, a first line cannot say that it moves.
	isBlank := func(l sentLine) bool { return chars.IsBlank(l.text) }
	if isBlank(c.old[0]) || isBlank(c.old[kept-1]) || isBlank(c.new[len(c.new)-1]) || chars.Indent(c.old[0].text) != chars.Indent(c.new[0].text) {
		return nil
	}
	c.before = strings.Join(slices.Concat(file.lines[:start], []string{joinSent(c.old)}, file.lines[start+kept+taken:]), "\n")
	if len(occurrences(chars.Squeeze(c.before), chars.Squeeze(joinSent(c.old)))) > 1 {
		return nil // it has no one right place
	}
	return c
}

func (c *cut) eachLine(change func(line string) string) {
	for _, lines := range [][]sentLine{c.old, c.new} {
		for i, l := range lines {
			if l.inside != lang.String && !chars.IsBlank(l.text) {
				lines[i].text = change(l.text)
			}
		}
	}
}

func (c *cut) dedent() {
	margin := chars.Indent(c.old[0].text)
	c.eachLine(func(line string) string {
		margin = margin[:chars.CommonPrefix(margin, line)]
		return line
	})
	c.eachLine(func(line string) string { return line[len(margin):] })
}

func (c *cut) overIndent() { c.eachLine(func(line string) string { return c.file.unit + line }) }

func (c *cut) reindent(unit string) {
	c.eachLine(func(line string) string {
		return strings.ReplaceAll(chars.Indent(line), c.file.unit, unit) + chars.TrimLeft(line)
	})
}

func (c *cut) otherWidth() {
	if c.file.unit == "    " {
		c.reindent("  ")
	} else {
		c.reindent("    ")
	}
}

func (c *cut) otherKind() {
	if c.file.unit == "\t" {
		c.reindent("  ")
	} else {
		c.reindent("\t")
	}
}

func (c *cut) bareFirstLine() {
	c.old[0].text, c.new[0].text = chars.TrimLeft(c.old[0].text), chars.TrimLeft(c.new[0].text)
}

// innerSpace doubles the first space of a line that the edit keeps, in both texts.
func (c *cut) innerSpace() {
	for i, l := range c.old {
		code, _, found := strings.Cut(chars.Trim(l.text), " ")
		kept := slices.Index(c.new, l)
		isOnlyCopy := kept >= 0 && !slices.Contains(c.new[kept+1:], l) && !slices.Contains(c.old[i+1:], l) && !slices.Contains(c.old[:i], l)
		if found && isOnlyCopy && !l.inside.IsContent() && !strings.ContainsAny(code, "\"'`") {
			c.old[i].text = strings.Replace(l.text, code+" ", code+"  ", 1)
			c.new[kept] = c.old[i]
			return
		}
	}
}

func (c *cut) blankLine() {
	if len(c.old) > 1 && len(c.new) > 1 && c.old[1] == c.new[1] && c.old[0] == c.new[0] && !c.old[1].inside.IsContent() {
		c.old, c.new = slices.Insert(c.old, 1, sentLine{}), slices.Insert(c.new, 1, sentLine{})
	}
}

var realSlips = []struct {
	name  string
	slips []func(*cut)
}{
	{"dedented", []func(*cut){(*cut).dedent}},
	{"over-indented", []func(*cut){(*cut).overIndent}},
	{"other width", []func(*cut){(*cut).otherWidth}},
	{"tabs for spaces, or the reverse", []func(*cut){(*cut).otherKind}},
	{"inner space", []func(*cut){(*cut).innerSpace}},
	{"blank line", []func(*cut){(*cut).blankLine}},
	{"dedented, other width", []func(*cut){(*cut).dedent, (*cut).otherWidth}},
	{"dedented, inner space", []func(*cut){(*cut).dedent, (*cut).innerSpace}},
	{"bare, inner space", []func(*cut){(*cut).innerSpace, (*cut).bareFirstLine}},
	{"bare, blank line", []func(*cut){(*cut).blankLine, (*cut).bareFirstLine}},
	{"bare, other width", []func(*cut){(*cut).otherWidth, (*cut).bareFirstLine}},
	{"bare, other width, inner space", []func(*cut){(*cut).innerSpace, (*cut).otherWidth, (*cut).bareFirstLine}},
}

type tally struct{ sent, right, wrong int }

func (t *tally) add(right, wrong bool) {
	t.sent++
	if right {
		t.right++
	} else if wrong {
		t.wrong++
	}
}

func (t tally) String() string {
	percent := func(n int) float64 { return 100 * float64(n) / float64(t.sent) }
	return fmt.Sprintf("%d sent, %.1f%% restored the file, %d (%.3f%%) gave other bytes", t.sent, percent(t.right), t.wrong, percent(t.wrong))
}

// tryRealEdits sends each slip so many times in each language that there are files of. At most one
// edit in 1,000 may give other bytes than the original, and at least 90% must restore it.
// With -v it prints the figures, and with -show each edit that does not restore its file.
func tryRealEdits(t *testing.T, each int, roots ...string) {
	rng := rand.New(rand.NewPCG(*seed, 7))
	files := realFiles(t, rng, each, roots...)
	var total tally
	bySlip := make([]tally, len(realSlips))
	for _, name := range trialLanguages() {
		var ofLanguage tally
		for i := 0; len(files[name]) > 0 && i < each*len(realSlips); {
			kind := i % len(realSlips)
			c := newCut(rng, files[name][rng.IntN(len(files[name]))])
			if c == nil {
				continue
			}
			for _, slip := range realSlips[kind].slips {
				slip(c)
			}
			edit := one(joinSent(c.old), joinSent(c.new))
			if strings.Contains(c.before, edit[0].Old) && !strings.HasPrefix(edit[0].Old, " ") || strings.Contains(c.before, "\n"+edit[0].Old) {
				continue // an exact match is written as it is sent
			}
			i++
			result, failures := Apply(t.Context(), c.before, edit, Options{Name: c.file.path})
			right := result.Text == strings.Join(c.file.lines, "\n")
			for _, sum := range []*tally{&total, &ofLanguage, &bySlip[kind]} {
				sum.add(right, len(failures) == 0)
			}
			if !right && *show {
				t.Logf("%s, in %s:\n%s", realSlips[kind].name, c.file.path, describeMiss(c, result, failures))
			}
		}
		if ofLanguage.sent > 0 {
			t.Logf("%s, %d files: %s", name, len(files[name]), ofLanguage)
		}
	}
	for kind, sum := range bySlip {
		t.Logf("%s: %s", realSlips[kind].name, sum)
	}
	t.Logf("in all: %s", total)
	if total.sent == 0 || total.wrong*1000 > total.sent || total.right*10 < total.sent*9 {
		t.Errorf("%s; -show lists them", total)
	}
}

func describeMiss(c *cut, result Result, failures []Failure) string {
	sent := fmt.Sprintf("old %q\nnew %q\n", joinSent(c.old), joinSent(c.new))
	if len(failures) > 0 {
		return sent + "REFUSED " + failures[0].Err.Error()
	}
	got, at := strings.Split(result.Text, "\n"), 0
	for at < min(len(got), len(c.file.lines))-1 && got[at] == c.file.lines[at] {
		at++
	}
	around := func(lines []string) string { return strings.Join(lines[max(0, at-2):min(len(lines), at+3)], "\n") }
	return sent + fmt.Sprintf("WRONG at line %d\nwant %q\ngot  %q", at+1, around(c.file.lines), around(got))
}

func TestRealEditsInTheToolchain(t *testing.T) {
	tryRealEdits(t, *editsEach/2, filepath.Join(goRoot(t), "src"))
}
