// Package slip names the ways in which the text that a caller sent may differ from the file's.
package slip

import (
	"slices"
	"strings"
)

// Kind is one such way. The kinds are ordered from strict to loose.
type Kind int

// The kinds. docs/matching.md has an example of each.
const (
	None Kind = iota
	Whitespace
	Indentation
	BlankLines
	Typography
	Quotes
	Escapes
	LineNumbers
	Comments
	Wrapping
	Code // forgiven only on request, by similarity
)

// names gives each kind its tier, which is a public label of the metrics, and its words in a note.
var names = [...]struct{ tier, words string }{
	None:        {"exact", ""},
	Whitespace:  {"whitespace", "whitespace"},
	Indentation: {"indentation", "indentation"},
	BlankLines:  {"blank_lines", "blank lines"},
	Typography:  {"typography", "typography"},
	Quotes:      {"typography", "quote marks"},
	Escapes:     {"escapes", "escaping"},
	LineNumbers: {"line_numbers", "copied line numbers"},
	Comments:    {"comments", "comment lines"},
	Wrapping:    {"wrapping", "line wrapping"},
	Code:        {"similar", "code"},
}

// Tier returns the label under which the metrics count a match whose loosest slip is k.
func (k Kind) Tier() string { return names[k].tier }

// Tiers returns every label, from strict to loose.
func Tiers() []string {
	var tiers []string
	for _, name := range names {
		tiers = append(tiers, name.tier)
	}
	return slices.Compact(tiers)
}

// Set is the kinds of slip that one match needs. The zero Set is empty.
type Set uint16

// Add puts a kind in the set. Adding None changes nothing.
func (s *Set) Add(k Kind) {
	if k != None {
		*s |= 1 << k
	}
}

// Has reports whether the set holds a kind.
func (s Set) Has(k Kind) bool { return s&(1<<k) != 0 }

// Within reports whether other holds every kind of s.
func (s Set) Within(other Set) bool { return s&^other == 0 }

// Loosest returns the loosest kind in the set, or None.
func (s Set) Loosest() Kind {
	for k := Code; k > None; k-- {
		if s.Has(k) {
			return k
		}
	}
	return None
}

// Beats reports whether a place that needs s is clearly closer than one that needs other: the other
// needs all that it needs, and something looser too. So a place with other indentation beats one
// with other indentation and an extra comment, but not one with only the extra comment.
func (s Set) Beats(other Set) bool {
	const ofTheEdit = 1<<Escapes | 1<<LineNumbers // these are the same at every place
	const negligible = 1 << Whitespace
	return (s&^ofTheEdit).Loosest() < (other&^ofTheEdit).Loosest() && s.Within(other|negligible)
}

// String lists the kinds for a note: "indentation, blank lines and comment lines".
func (s Set) String() string {
	var words []string
	for k, name := range names {
		if s.Has(Kind(k)) {
			words = append(words, name.words)
		}
	}
	last := len(words) - 1
	switch {
	case last < 0: // only the line breaks around the text differ
		return names[Whitespace].words
	case last == 0:
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}
