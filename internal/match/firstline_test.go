package match

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// shortTrial picks one to three lines, and adds a statement or a block among or after them, at a depth
// that the code allows. It returns nil if the lines do not lend themselves.
func shortTrial(rng *rand.Rand, src source) *trial {
	size, s := 1+rng.IntN(3), src.style
	start := rng.IntN(len(src.lines) - size - 1)
	before, at := src.lines[start:start+size], 1+rng.IntN(size)
	if slices.ContainsFunc(src.lines[start:start+size+1], func(l string) bool { return wordsOnly([]string{l}, s.comment) == "" }) ||
		indentOf(before[0]) == "" || len(occurrences(wordsOnly(src.lines, s.comment), wordsOnly(before, s.comment))) > 1 {
		return nil
	}
	above, below := indentOf(before[at-1]), src.lines[start+at]
	margin := indentOf(below)
	if s.close != "" && trim(below) == s.close {
		margin += s.unit
	} else if s.close == "" && len(above) > len(margin) {
		margin += strings.Repeat(s.unit, rng.IntN((len(above)-len(margin))/len(s.unit)+1))
	}
	if margin == "" {
		return nil // that reads as the depth of a bare first line
	}
	added := []string{margin + s.line(rng)}
	if rng.IntN(2) == 0 {
		added = s.block(rng, margin, added)
	}
	after := slices.Concat(before[:at], added, before[at:])
	return &trial{source: src, head: src.lines[:start], tail: src.lines[start+size:], ending: "\n", before: before, after: after, old: before, new: after}
}

// standsAsSent reports whether one line was added below the first, at the depth that it was sent with, and
// is in a block there. Nothing tells such an edit from one that meant that block.
func (c *trial) standsAsSent(result string) bool {
	return c.style.close == "" && len(c.new) == len(c.old)+1 && len(indentOf(c.new[1])) <= len(indentOf(c.before[0])) &&
		result == c.file(slices.Insert(slices.Clone(c.before), 1, c.new[1]))
}

// A short edit shows little of how it is indented. With -v this prints the figures of docs/matching.md.
func TestShortEditsWithABareFirstLine(t *testing.T) {
	rng := rand.New(rand.NewPCG(*seed, 5))
	sources := slices.DeleteFunc(corpus(t, rng, 28), func(s source) bool { return !strings.HasPrefix(s.name, "made.") })
	for _, kind := range []struct {
		name                string
		otherWidth, dedents bool
	}{{"true depth", false, false}, {"true depth in another width", true, false}, {"dedented", false, true}, {"dedented in another width", true, true}} {
		sent, right, asSent := 0, 0, 0
		for sent < 20**editsEach {
			c := shortTrial(rng, sources[rng.IntN(len(sources))])
			if c == nil {
				continue
			}
			margin, unit := indentOf(c.old[0]), c.style.unit
			if kind.dedents && slices.ContainsFunc(c.new, func(l string) bool { return !strings.HasPrefix(l, margin) }) {
				continue
			} else if !kind.dedents {
				margin = ""
			}
			if kind.otherWidth {
				unit = map[string]string{"\t": "    ", "    ": "  ", "  ": "    "}[unit]
			}
			c.send(func(lines []string) []string {
				lines = mapLines(lines, func(l string) string {
					return strings.ReplaceAll(indentOf(l)[len(margin):], c.style.unit, unit) + trimLeft(l)
				})
				lines[0] = strings.Replace(trimLeft(lines[0]), " ", "  ", 1)
				return lines
			})
			if strings.Contains(c.file(c.before), c.edit()[0].Old) {
				continue // an exact match is written as sent
			}
			sent++
			result, failures := Apply(t.Context(), c.file(c.before), c.edit(), Options{Name: c.name})
			switch {
			case len(failures) > 0:
			case result.Text == c.file(c.after):
				right++
			case c.standsAsSent(result.Text):
				asSent++
			default:
				t.Fatalf("%s in %s is WRONG:\n%#v\nfile %q\n%+v", kind.name, c.name, c.edit()[0], c.before, result.Edits)
			}
		}
		t.Logf("%s: %d sent, %d right, %d written as sent, the rest refused", kind.name, sent, right, asSent)
		if want := sent * 98 / 100; right < want && (kind.dedents || !kind.otherWidth) {
			t.Errorf("%s: only %d of %d were applied", kind.name, right, sent)
		}
	}
}
