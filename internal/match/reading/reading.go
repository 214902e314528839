// Package reading is the first stage of a loose match. It lists the ways to take an edit's texts:
// as they were sent, and with each slip of copying undone. It does not look at the file.
//
// A slip belongs here if it changes the text as a whole, and the new text is likely to have it too.
package reading

import (
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/match/slip"
)

// Side is the old or the new text of an edit, cut into lines.
type Side struct {
	*skeleton.Text
	// Lines is empty for a new text that removes whole lines, which Text cannot tell from one empty line.
	Lines []string
}

// Reading is one way to take an edit.
type Reading struct {
	Old, New Side
	// OldText and NewText are the texts in full, with the line breaks at their ends.
	OldText, NewText string
	// Slips are those that were undone to get this reading.
	Slips slip.Set
	// StartsLine and EndsLine say that the old text came with a line break on that side.
	StartsLine, EndsLine bool
	// CopiedLine is the line number that was copied with the first line, or 0.
	CopiedLine int
	// InString says that the texts were escaped here, to be looked for inside a string.
	InString bool
	// IsHunk says that the texts are whole lines of a patch.
	IsHunk bool
	// Flaw is why the new text cannot be written in this reading, wherever the old one stands.
	Flaw Flaw
}

// Flaw is a reason that a reading can find a place but not change it.
type Flaw int

const (
	// Flawless is a reading whose new text can be written.
	Flawless Flaw = iota
	// UnclearEscapes is a "\n" in the new text that may be a line break or may belong to a string.
	UnclearEscapes
	// ExtendsLineAbove is "\nb" to ",\nb", which adds to a line that the old text does not show.
	ExtendsLineAbove
)

// texts is an edit on its way to becoming a Reading.
type texts struct {
	old, new   string
	slips      slip.Set
	copiedLine int
	startsLine bool
	inString   bool
	flaw       Flaw
}

// Of returns the readings of an edit with LF endings, the plainest first. It returns none if the old text is blank.
func Of(old, replacement string, language *lang.Language) []*Reading {
	sent := texts{old: old, new: replacement}
	var all []texts
	// Line numbers show only once "\n" is a line break, so each unescaping is tried without them too.
	for _, t := range append([]texts{sent}, unescaped(sent, language)...) {
		all = append(all, t)
		if plain, numbered := withoutNumbers(t); numbered {
			all = append(all, plain)
		}
	}
	all = append(all, escaped(sent, language)...)

	var readings []*Reading
	for _, t := range all {
		if r := t.cut(language); r.Old.Whole.Text != "" {
			readings = append(readings, r)
		}
	}
	return readings
}

// OfHunk is Of for the whole lines of a patch.
func OfHunk(old, replacement string, language *lang.Language) []*Reading {
	if strings.HasPrefix(old, "\n") && !strings.HasPrefix(replacement, "\n") {
		// cut takes the first line break for the start of a line, and this one is a blank line to remove.
		old, replacement = "\n"+old, "\n"+replacement
	}
	var readings []*Reading
	for _, r := range Of(old, replacement, language) {
		if !r.InString {
			r.IsHunk, r.StartsLine = true, true
			readings = append(readings, r)
		}
	}
	return readings
}

// cut makes lines of the texts. A line break at either end of the old text is a claim about its
// place rather than a line, and is taken off both.
func (t texts) cut(language *lang.Language) *Reading {
	r := &Reading{
		OldText: t.old, NewText: t.new, Slips: t.slips,
		StartsLine: t.startsLine, CopiedLine: t.copiedLine, InString: t.inString, Flaw: t.flaw,
	}
	old, replacement := strings.Split(t.old, "\n"), strings.Split(t.new, "\n")
	if len(old) > 1 && chars.IsBlank(old[len(old)-1]) {
		old, r.EndsLine = old[:len(old)-1], true
		if last := len(replacement) - 1; chars.IsBlank(replacement[last]) {
			replacement = replacement[:last]
		}
	}
	if len(old) > 1 && chars.IsBlank(old[0]) {
		old, r.StartsLine = old[1:], true
		if len(replacement) > 0 && chars.IsBlank(replacement[0]) {
			replacement = replacement[1:]
		} else if len(replacement) > 1 && !strings.ContainsFunc(replacement[0], chars.IsWord) {
			r.Flaw = ExtendsLineAbove
		}
	}
	r.Old = Side{skeleton.New(strings.Join(old, "\n"), language), old}
	r.New = Side{skeleton.New(strings.Join(replacement, "\n"), language), replacement}
	return r
}

// Reversed returns the reading that looks for the new text, to learn whether the edit has been
// made. It returns nil if the new text is blank.
func (r *Reading) Reversed() *Reading {
	if r.New.Whole.Text == "" {
		return nil
	}
	back := *r
	back.Old, back.New, back.OldText, back.NewText, back.Flaw = r.New, r.Old, r.NewText, r.OldText, Flawless
	return &back
}

// OnlyFormats reports whether the edit changes nothing but formatting.
func (r *Reading) OnlyFormats() bool { return r.Old.Whole.Text == r.New.Whole.Text }

// ChangesCode reports whether the edit changes more than formatting and comment lines.
func (r *Reading) ChangesCode() bool { return r.Old.Code().Text != r.New.Code().Text }
