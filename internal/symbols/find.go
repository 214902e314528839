package symbols

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// How many symbols a refusal lists.
const (
	mostPlaces  = 8
	mostNearest = 4
)

// nearLines is how far from a symbol a line may be and still pick it.
const nearLines = 3

// Find returns the symbol with a name. Any end of a dotted name will do, and a whole name beats an end.
// If several fit, line picks the one that covers it, or else the only one within three lines; 0 is no line.
//
// The error is Ambiguous, with Places, or NoMatch, with the nearest names.
func (o *Outline) Find(name string, line int) (*Symbol, error) {
	name = strings.TrimSpace(name)
	whole, ends := o.named(name)
	if len(whole)+len(ends) == 0 {
		whole = o.filter(func(s *Symbol) bool { return s.Signature == name })
	}
	if len(whole)+len(ends) == 0 {
		name = dotted(name)
		whole, ends = o.named(name)
	}
	// A line in or beside Kiln.heat says more than that "heat" is also the whole name of something else.
	for _, distance := range []int{0, nearLines} {
		if nearby := near(slices.Concat(whole, ends), line, distance); len(nearby) == 1 {
			return nearby[0], nil
		}
	}
	fitting := whole
	if len(whole) == 0 {
		fitting = ends
	}
	switch nearby := near(fitting, line, nearLines); {
	case len(fitting) == 0:
		return nil, o.noMatch(name)
	case len(fitting) == 1:
		return fitting[0], nil
	case len(nearby) == 1:
		return nearby[0], nil
	}
	return nil, o.ambiguous(name, fitting)
}

// named returns the symbols whose whole name is the given one, and those of whose name it is an end.
// Aliases count only if no name fits.
func (o *Outline) named(query string) (whole, ends []*Symbol) {
	var aliased []*Symbol
	for s := range o.All() {
		fits, isWhole := s.name.endsWith(query)
		switch {
		case isWhole:
			whole = append(whole, s)
		case fits:
			ends = append(ends, s)
		case s.alias != "":
			if fits, _ := (&name{s.alias, s.name.outer}).endsWith(query); fits {
				aliased = append(aliased, s)
			}
		}
	}
	if len(whole)+len(ends) == 0 {
		return nil, aliased
	}
	// "Kiln" means the class Pots.Kiln, although it is also an end of the constructor Pots.Kiln.Kiln.
	if slices.ContainsFunc(slices.Concat(whole, ends), func(s *Symbol) bool { return s.Kind == Type }) {
		ends = slices.DeleteFunc(ends, (*Symbol).isConstructor)
	}
	return whole, ends
}

func (s *Symbol) isConstructor() bool {
	return s.Kind == Function && s.name.outer != nil && s.name.outer.own == s.name.own
}

// endsWith reports whether query is the last parts of a name, and whether it is all of them.
// A dot inside a part, as in the heading "Node.js", divides nothing.
func (n *name) endsWith(query string) (fits, whole bool) {
	for ; n != nil; n = n.outer {
		rest, found := strings.CutSuffix(query, n.own)
		if found && rest == "" {
			return true, n.outer == nil
		}
		if !found || !strings.HasSuffix(rest, ".") {
			break
		}
		query = rest[:len(rest)-1]
	}
	return false, false
}

// dotted rewrites the ways in which languages write a name: Kiln::heat, Kiln#heat, (*Kiln).heat, Kiln.heat(),
// Kiln.prototype.heat and `def heat`.
func dotted(name string) string {
	for _, keyword := range []string{"class ", "def ", "fn ", "fun ", "func ", "function ", "struct ", "type "} {
		name = strings.TrimPrefix(name, keyword)
	}
	return strings.NewReplacer("::", ".", ".#", ".#", "#", ".", "->", ".", `\`, ".", ".prototype.", ".",
		"()", "", "(*", "", ").", ".", "[", ".", "]", "").Replace(name)
}

func (o *Outline) filter(keep func(*Symbol) bool) []*Symbol {
	var kept []*Symbol
	for s := range o.All() {
		if keep(s) {
			kept = append(kept, s)
		}
	}
	return kept
}

// near returns the symbols within a distance of a line, less those that enclose another of them.
func near(symbols []*Symbol, line, distance int) []*Symbol {
	if line <= 0 {
		return nil
	}
	nearby := slices.DeleteFunc(slices.Clone(symbols), func(s *Symbol) bool { return s.distanceTo(line) > distance })
	enclosing := map[*Symbol]bool{}
	for _, s := range nearby {
		for outer := s.Parent; outer != nil && s.distanceTo(line) == 0; outer = outer.Parent {
			enclosing[outer] = true
		}
	}
	return slices.DeleteFunc(nearby, func(s *Symbol) bool { return enclosing[s] })
}

func (s *Symbol) place() fault.Place {
	return fault.Place{FirstLine: s.FirstLine, LastLine: s.LastLine, Text: s.Signature}
}

func (o *Outline) ambiguous(name string, fitting []*Symbol) error {
	refusal := fault.New(fault.Ambiguous, "%d symbols of %s are named %s.", len(fitting), o.File, quoted(name))
	var rows strings.Builder
	shown := fitting[:min(len(fitting), mostPlaces)]
	for _, s := range shown {
		refusal.Places = append(refusal.Places, s.place())
		fmt.Fprintf(&rows, "\n%d-%d\t%s: %s", s.FirstLine, s.LastLine, s.Name(), s.Signature)
	}
	if left := len(fitting) - len(shown); left > 0 {
		fmt.Fprintf(&rows, "\n[and %d more]", left)
	}
	if slices.ContainsFunc(shown, func(s *Symbol) bool { return s.Name() != shown[0].Name() }) {
		refusal = refusal.Try("give more of the name")
	}
	return refusal.Try("pass one's %s", wording.Line).Showing(wording.Plain(rows.String()))
}

func (o *Outline) noMatch(name string) error {
	refusal := fault.New(fault.NoMatch, "%s has no symbol %s.", o.File, quoted(name))
	var details []wording.Phrase
	if nearest := o.nearest(name); len(nearest) > 0 {
		var names []string
		for _, s := range nearest {
			names = append(names, fmt.Sprintf("%s (line %d)", s.Name(), s.FirstLine))
		}
		refusal.Nearest = new(nearest[0].place())
		details = append(details, wording.Say(" Nearest: %s.", strings.Join(names, ", ")))
	}
	if len(o.Errors) > 0 {
		details = append(details, wording.Say(" The parser cannot read line %d, which may hide symbols.", o.Errors[0].Line))
	}
	return refusal.Try("list them with %s's %s", wording.ReadFile, wording.Outline).Showing(wording.Join("", details...))
}

// nearest returns the symbols whose names are most like the given one, the likeliest first.
func (o *Outline) nearest(query string) []*Symbol {
	const compared = 48 // bytes at the end of each name, which bounds the time in a file with many
	tail := func(s string) string { return s[max(len(s)-compared, 0):] }
	parts := strings.Split(tail(query), ".")
	type ranked struct {
		*Symbol
		distance int
	}
	var best []ranked
	for s := range o.All() {
		// The last part counts twice, so that for "Oven.heat" the nearest is Kiln.heat rather than Oven.cool.
		distance := 2 * text.NameDistance(parts[len(parts)-1], tail(s.name.own))
		if len(best) == mostNearest && distance >= best[mostNearest-1].distance {
			continue
		}
		distance += text.NameDistance(tail(query), tail(s.name.last(len(parts))))
		best = append(best, ranked{s, distance})
		slices.SortStableFunc(best, func(a, b ranked) int { return a.distance - b.distance })
		best = best[:min(len(best), mostNearest)]
	}
	var symbols []*Symbol
	for _, r := range best {
		if r.distance <= 2*best[0].distance+2 { // or else it only distracts from a near one
			symbols = append(symbols, r.Symbol)
		}
	}
	return symbols
}

func quoted(name string) string { return `"` + text.Excerpt(name, longestSignature) + `"` }
