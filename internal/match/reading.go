package match

import (
	"slices"
	"strings"
)

// reading is one way to take an edit's texts: as sent, or with a slip of copying undone.
type reading struct {
	old, new []string // lines
	index    *index   // of the old lines
	newIndex *index
	// startsLine and endsLine say that the old text shows a line break on that side.
	startsLine, endsLine bool
	used                 tolerances
	copiedLine           int    // the line number that was copied with the first line
	quoted               bool   // the texts were escaped to stand inside a string
	objection            string // why new cannot be written, wherever old is
	hunk                 bool
	sentOld, sentNew     string
}

// readings returns the ways to take an edit, the plainest first.
func readings(old, replacement string, lang *language) []*reading {
	var all []*reading
	add := func(old, replacement string, used tolerances) *reading {
		r := newReading(old, replacement, lang)
		r.used = used
		if r.index.skeleton.text != "" {
			all = append(all, r)
		}
		return r
	}
	addNumbered := func(old, replacement string, used tolerances) {
		if n, ok := numberingOf(old); ok {
			used.add(tierLineNumbers)
			r := add(n.strip(old), n.stripIfNumbered(replacement), used)
			r.startsLine, r.copiedLine = r.startsLine || !n.firstBare, n.first
		}
	}
	add(old, replacement, 0)
	addNumbered(old, replacement, 0)
	escapes := tolerances(0)
	escapes.add(tierEscapes)
	for _, u := range unescapings(old, replacement, lang) {
		first := len(all)
		add(u.old, u.new, escapes)
		addNumbered(u.old, u.new, escapes)
		for _, r := range all[first:] {
			r.objection = u.objection
		}
	}
	if escaped := escapeInStrings(old, lang); escaped != old {
		add(escaped, escapeInStrings(replacement, lang), escapes)
	}
	if escaped := escape(old); lang.codeInStrings && escaped != old && len(old) <= maxQuoted {
		add(escaped, escape(replacement), escapes).quoted = true
	}
	return all
}

// maxQuoted is the longest old text that is looked for inside a string, in bytes.
const maxQuoted = 4096

// newReading cuts the texts into lines. A line break at either end of old is a claim about its
// place rather than a line, and is taken off both texts.
func newReading(old, replacement string, lang *language) *reading {
	r := &reading{old: strings.Split(old, "\n"), new: strings.Split(replacement, "\n"), sentOld: old, sentNew: replacement}
	if last := len(r.old) - 1; last > 0 && isBlank(r.old[last]) {
		r.old, r.endsLine = r.old[:last], true
		if last := len(r.new) - 1; isBlank(r.new[last]) {
			r.new = r.new[:last]
		}
	}
	if len(r.old) > 1 && isBlank(r.old[0]) {
		r.old, r.startsLine = r.old[1:], true
		if len(r.new) > 0 && isBlank(r.new[0]) {
			r.new = r.new[1:]
		} else if len(r.new) > 1 && !strings.ContainsFunc(r.new[0], isWord) {
			r.objection = partOfLine // it adds punctuation to the line above
		}
	}
	r.index, r.newIndex = newIndex(strings.Join(r.old, "\n"), lang), newIndex(strings.Join(r.new, "\n"), lang)
	return r
}

// reversed returns the reading that looks for the new text, or nil if there is none to look for.
func (r *reading) reversed() *reading {
	if r.newIndex.skeleton.text == "" {
		return nil
	}
	back := *r
	back.old, back.new, back.index, back.newIndex, back.objection = r.new, r.old, r.newIndex, r.index, ""
	return &back
}

// tolerances is a set of tiers.
type tolerances uint16

func (t *tolerances) add(tier tier) { *t |= 1 << tier }

func (t tolerances) has(tier tier) bool { return t&(1<<tier) != 0 }

func (t tolerances) loosest() tier {
	for tier := tierSimilar; tier > tierExact; tier-- {
		if t.has(tier) {
			return tier
		}
	}
	return tierExact
}

// beats reports whether a place that needs t is clearly closer than one that needs other.
// Places that are each off in a way of their own are not ranked.
func (t tolerances) beats(other tolerances) bool {
	const minor = 1<<tierExact | 1<<tierWhitespace
	const shared = 1<<tierEscapes | 1<<tierLineNumbers
	return (t&^shared).loosest() < (other&^shared).loosest() && t&^other&^minor == 0
}

func (t tolerances) String() string {
	var names []string
	for tier, name := range []string{
		tierWhitespace: "whitespace", tierIndentation: "indentation", tierBlankLines: "blank lines",
		tierTypography: "typography", tierEscapes: "escaping", tierLineNumbers: "copied line numbers",
		tierComments: "comment lines", tierWrapping: "line wrapping", tierSimilar: "code",
	} {
		if name != "" && t&(1<<tier) != 0 {
			names = append(names, name)
		}
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return slices.Concat(names, []string{"whitespace"})[0]
}
