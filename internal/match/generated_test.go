package match

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match/candidate"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/text"
)

var (
	seed      = flag.Uint64("seed", 1, "seed of the generated edits")
	editsEach = flag.Int("each", 100, "generated edits of each kind")
	show      = flag.Bool("show", false, "print each edit of real source that does not restore its file")
)

// trial is a known change to a file, and the edit that was sent for it.
type trial struct {
	source
	rng           *rand.Rand
	head, tail    []string
	before, after []string // the file's lines between head and tail
	old, new      []string // as sent
	at            int      // the changed line; lines 0 to 2 and the last are context
	ending        string
	tolerance     Tolerance
	shows         string // what a refusal must show
}

func wordsOnly(lines []string, comment string) string {
	return chars.Squeeze(strings.Join(slices.DeleteFunc(slices.Clone(lines), func(l string) bool { return strings.HasPrefix(chars.Trim(l), comment) }), ""))
}

// newTrial picks a run of lines that occurs once, and a change to one of them.
func newTrial(rng *rand.Rand, sources []source) *trial {
	for {
		src := sources[rng.IntN(len(sources))]
		size, s := 5+rng.IntN(6), src.style
		if len(src.lines) < size+3 {
			continue
		}
		start, at := rng.IntN(len(src.lines)-size-1), 3+rng.IntN(size-4)
		before := src.lines[start : start+size]
		code := func(i int) bool { return wordsOnly(before[i:i+1], s.comment) != "" }
		if !code(0) || !code(1) || !code(at) || !code(size-1) || !chars.IsWord(chars.First(chars.Trim(before[at]))) {
			continue
		}
		margin := chars.Indent(before[at])
		changed := [][]string{
			{margin + "next_" + chars.Trim(before[at])},
			{before[at], margin + s.line(rng)},
			append(s.block(rng, margin, []string{margin + s.line(rng)}), before[at]),
			{},
		}[rng.IntN(4)]
		after := slices.Concat(before[:at], changed, before[at+1:])
		all := wordsOnly(src.lines, s.comment)
		if len(occurrences(all, wordsOnly(before, s.comment))) == 1 && !strings.Contains(all, wordsOnly(after, s.comment)) {
			return &trial{
				source: src, rng: rng, head: src.lines[:start], tail: src.lines[start+size:], at: at, ending: "\n",
				before: slices.Clone(before), after: after, old: slices.Clone(before), new: slices.Clone(after),
			}
		}
	}
}

func (c *trial) file(middle []string) string {
	return strings.Join(slices.Concat(c.head, middle, c.tail), c.ending)
}

func (c *trial) edit() []Edit {
	return []Edit{{Old: strings.Join(c.old, "\n"), New: strings.Join(c.new, "\n"), Tolerance: c.tolerance}}
}

// send changes both texts of the edit, and hold both states of the file.
func (c *trial) send(change func([]string) []string) bool {
	c.old, c.new = change(c.old), change(c.new)
	return true
}

func (c *trial) hold(change func([]string) []string) bool {
	c.before, c.after = change(c.before), change(c.after)
	return true
}

func eachLine(change func(string) string) func([]string) []string {
	return func(lines []string) []string { return mapLines(lines, change) }
}

func secondLine(change func(string) []string) func([]string) []string {
	return func(lines []string) []string { return slices.Concat(lines[:1], change(lines[1]), lines[2:]) }
}

func above(extra string) func([]string) []string {
	return secondLine(func(l string) []string { return []string{strings.TrimRight(chars.Indent(l)+extra, " \t"), l} })
}

func (c *trial) reindent(unit string) bool {
	levels := map[string]bool{}
	for _, line := range c.old {
		levels[chars.Indent(line)] = levels[chars.Indent(line)] || line != ""
	}
	return len(levels) > 2 && c.send(eachLine(func(l string) string {
		return strings.ReplaceAll(chars.Indent(l), c.style.unit, unit) + chars.TrimLeft(l)
	}))
}

func (c *trial) dedent() bool {
	margin := chars.Indent(c.old[0])
	for _, line := range c.old {
		if line != "" && len(chars.Indent(line)) < len(margin) {
			margin = chars.Indent(line)
		}
	}
	return margin != "" && c.send(eachLine(func(l string) string { return l[len(margin):] }))
}

func (c *trial) plainSecondLine(holds string) bool {
	return strings.Contains(chars.Trim(c.before[1]), holds) && !strings.ContainsAny(c.before[1], `"'/#`)
}

type mistake struct {
	name string
	make func(*trial) bool // false if the trial does not lend itself
	code fault.Code        // of the refusal; none if the edit must land
}

var slips = []mistake{
	{name: "exact, CRLF file", make: func(c *trial) bool { c.ending = "\r\n"; return true }},
	{name: "dedented", make: (*trial).dedent},
	{name: "over-indented", make: func(c *trial) bool { return c.send(eachLine(func(l string) string { return c.style.unit + l })) }},
	{name: "other unit", make: func(c *trial) bool {
		return c.reindent(map[string]string{"\t": "    ", "    ": "  ", "  ": "\t"}[c.style.unit])
	}},
	{name: "bare first line", make: func(c *trial) bool {
		return c.hold(above("")) && c.send(func(l []string) []string { return append([]string{chars.TrimLeft(l[0])}, l[1:]...) })
	}},
	{name: "trailing spaces", make: func(c *trial) bool { return c.hold(secondLine(func(l string) []string { return []string{l + " \t"} })) }},
	{name: "inner spaces", make: func(c *trial) bool {
		return c.plainSecondLine(" ") && c.hold(secondLine(func(l string) []string {
			return []string{chars.Indent(l) + strings.ReplaceAll(chars.Trim(l), " ", "  ")}
		}))
	}},
	{name: "blank line dropped", make: func(c *trial) bool { return c.hold(above("")) }},
	{name: "blank line added", make: func(c *trial) bool { return c.send(above("")) }},
	{name: "comment dropped", make: func(c *trial) bool { return c.hold(above(c.style.comment + " order matters")) }},
	{name: "comment reworded", make: func(c *trial) bool {
		return c.hold(above(c.style.comment+" the order matters")) && c.send(above(c.style.comment+" this order matters"))
	}},
	{name: "typography", make: func(c *trial) bool {
		return c.hold(above(c.style.comment+" don’t — it’s “slow”")) && c.send(above(c.style.comment+` don't - it's "slow"`))
	}},
	{name: "escaped", make: func(c *trial) bool {
		return c.send(func(l []string) []string { return []string{escape(strings.Join(l, "\n"))} })
	}},
	{name: "line numbers", make: func(c *trial) bool {
		format := []string{"%d\t%s", "%6d→%s", "%d | %s"}[c.rng.IntN(3)]
		return c.send(func(lines []string) (out []string) {
			for i, line := range lines {
				out = append(out, fmt.Sprintf(format, len(c.head)+i+1, line))
			}
			return out
		})
	}},
	{name: "wrapped", make: func(c *trial) bool {
		open, comma := strings.IndexAny(c.before[1], "(["), strings.Index(c.before[1], ", ")
		return c.plainSecondLine(", ") && open > 0 && open < comma && !strings.ContainsAny(c.before[1][:comma], ")]") &&
			c.hold(secondLine(func(l string) []string { return []string{l[:comma+1], chars.Indent(l) + c.style.unit + l[comma+2:]} }))
	}},
	{name: "several at once", make: func(c *trial) bool {
		c.ending = "\r\n"
		return c.dedent() && c.reindent("   ") && c.hold(above("")) && c.hold(above(c.style.comment+" order matters"))
	}},
	{name: "slipped context, fuzzy", make: func(c *trial) bool {
		c.tolerance = Similar
		return len(c.old) > 6 && c.hold(secondLine(func(l string) []string { return []string{chars.Indent(l) + "my" + chars.Trim(l)} }))
	}},

	{"sent again", func(c *trial) bool { c.before = c.after; return !strings.Contains(c.file(c.after), c.edit()[0].Old) }, fault.AlreadyApplied},
	{"wrap sent again", func(c *trial) bool {
		c.new = c.style.block(c.rng, chars.Indent(c.old[0]), c.old)
		c.before = c.new
		return true
	}, fault.AlreadyApplied},
	{"stale line", func(c *trial) bool {
		c.before[c.at] = chars.Indent(c.before[c.at]) + "old_" + chars.Trim(c.before[c.at])
		c.shows = c.before[c.at]
		return true
	}, fault.NoMatch},
	{"unseen line", func(c *trial) bool {
		c.shows = chars.Indent(c.before[c.at]) + c.style.line(c.rng)
		c.before = slices.Insert(c.before, 2, c.shows)
		return true
	}, fault.NoMatch},
	{"unseen comment in a rewrite", func(c *trial) bool {
		c.shows, c.new = "order matters", []string{chars.Indent(c.old[0]) + "rewritten(all)"}
		return c.hold(above(c.style.comment + " order matters"))
	}, fault.NoMatch},
	{"invented body", func(c *trial) bool {
		c.tolerance, c.new = Similar, []string{c.old[0], "rewritten(all)", c.old[len(c.old)-1]}
		for i := 1; i < len(c.old)-1; i++ {
			c.old[i] = chars.Indent(c.old[i]) + fmt.Sprintf("Log.Write(%q)", name(c.rng))
		}
		return true
	}, fault.NoMatch},
	{"twins at other depths", func(c *trial) bool {
		deeper := eachLine(func(l string) string { return c.style.unit + l })
		c.before = slices.Concat(deeper(c.before), []string{c.style.line(c.rng)}, deeper(deeper(c.before)))
		return true
	}, fault.Ambiguous},
}

// TestGeneratedEdits sends known changes with the slips that models make. With -v it prints how they fare.
func TestGeneratedEdits(t *testing.T) {
	rng := rand.New(rand.NewPCG(*seed, 0))
	sources := corpus(t, rng, 40)
	right, total := map[bool]int{}, map[bool]int{} // by whether the edit must land
	for _, slip := range slips {
		lands := slip.code == ""
		for made := 0; made < *editsEach; {
			c := newTrial(rng, sources)
			if !slip.make(c) {
				continue
			}
			made++
			total[lands]++
			result, failures := Apply(t.Context(), c.file(c.before), c.edit(), Options{Name: c.name})
			switch {
			case len(failures) == 0 && (!lands || result.Text != c.file(c.after)):
				t.Errorf("%s in %s is WRONG:\n%#v\nfile %q\n%+v", slip.name, c.name, c.edit()[0], c.before, result.Edits)
			case len(failures) == 0:
				right[lands]++
				checkSentTwice(t, c.name, c.edit(), result)
			case failures[0].Err.Code == slip.code && strings.Contains(failures[0].Err.Message(), c.shows):
				right[lands]++
			default:
				t.Logf("%s in %s:\n%#v\n%s: %s", slip.name, c.name, c.edit()[0], failures[0].Err.Code, failures[0].Err.Message())
			}
		}
	}
	t.Logf("applied %d of %d, refusals explained %d of %d", right[true], total[true], right[false], total[false])
	if right[true]*100 < total[true]*98 || right[false]*100 < total[false]*95 {
		t.Error("fewer than 98% were applied, or fewer than 95% of the refusals explained")
	}
}

// checkSentTwice fails if an edit that needed tolerance changes the file again without matching exactly.
func checkSentTwice(t *testing.T, name string, edits []Edit, first Result) {
	t.Helper()
	if first.Tier == "exact" {
		return
	}
	if second, failures := Apply(t.Context(), first.Text, edits, Options{Name: name}); len(failures) == 0 && second.Tier != "exact" && second.Text != first.Text {
		t.Errorf("%s changed twice by %#v: %+v", name, edits[0], second.Edits)
	}
}

// TestLargeFilesAnswerAlike checks that indexing only parts of a file changes no answer.
func TestLargeFilesAnswerAlike(t *testing.T) {
	rng := rand.New(rand.NewPCG(*seed, 4))
	sources := corpus(t, rng, 20)
	padding := strings.Repeat("@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@\n", candidate.ScoutFrom/64)
	for _, slip := range slips {
		for made := 0; made < *editsEach/10; {
			c := newTrial(rng, sources)
			if !slip.make(c) {
				continue
			}
			made++
			content, opts := text.ToLF(c.file(c.before)), Options{Name: c.name}
			small, want := Apply(t.Context(), content, c.edit(), opts)
			large, got := Apply(t.Context(), padding+content+padding, c.edit(), opts)
			if len(want) == 0 && large.Text != padding+small.Text+padding || len(want) > 0 && (len(got) == 0 || got[0].Err.Code != want[0].Err.Code) {
				t.Errorf("%s: %#v gave %v in the large file and %v in the small", slip.name, c.edit()[0], got, want)
			} else if len(want) > 0 && strings.Contains(want[0].Err.Message(), c.shows) && !strings.Contains(got[0].Err.Message(), c.shows) {
				t.Errorf("%s: %s\nlacks %q", slip.name, got[0].Err.Message(), c.shows)
			}
		}
	}
}
