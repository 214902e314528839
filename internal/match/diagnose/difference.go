package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/match/candidate"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/judge"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// Difference is where an old text first leaves the file's.
type Difference struct {
	// Line is the file's, and Column the offset in it.
	Line, Column int
	// The words that describe it, before and after the name of the old text.
	before, after string
}

// Describe returns a clause such as "the file has `45` where oldText has `40`".
func (d Difference) Describe(oldText wording.Phrase) wording.Phrase {
	return wording.Say("%s%s%s", d.before, oldText, d.after)
}

// strictness is what counts as a difference. A weightier kind is named even if a lighter one comes first.
type strictness int

const (
	ofCode strictness = iota
	ofSpacing
	ofEveryByte
)

// FirstDifference returns the difference that matters most. Comment lines count as much as code
// only if strict is set.
func (n *Near) FirstDifference(strict bool) Difference {
	if v := n.verdict; v != nil && v.Blamed != nil {
		have, sent := n.file.Raw(v.Blamed.File), n.reading.Old.Lines[v.Blamed.Old]
		if v.Objection == judge.OtherNesting {
			return contrastIndents(have, sent).at(v.Blamed.File)
		}
		if v.MidStart && v.Blamed.Old == 0 && !v.Blamed.IsWrapped() { // where it starts is known, and need not be guessed
			start := v.Span.Start - n.file.Start(v.Blamed.File)
			d := contrast(chars.TrimLeft(have[start:]), chars.TrimLeft(sent), false).at(v.Blamed.File)
			d.Column += start
			return d
		}
		return n.contrastPair(*v.Blamed)
	}
	for _, level := range []strictness{ofCode, ofSpacing, ofEveryByte} {
		if d, found := n.firstOf(level, strict); found {
			return d
		}
	}
	return Difference{Line: n.pairs[0].File, before: "the text is the same, but for the line breaks around "}
}

func (d Difference) at(line int) Difference {
	d.Line = line
	return d
}

// firstOf finds the first pair that differs, or the first line that counts and has no partner.
func (n *Near) firstOf(level strictness, strict bool) (_ Difference, found bool) {
	sent, lines := n.reading.Old, n.Lines()
	// skip returns the first line of [from, to) that counts, or else to.
	skip := func(t *skeleton.Text, from, to int) int {
		for ; from < to && level != ofEveryByte; from++ {
			ignoredComment := t.IsComment(from) && level == ofCode && !strict
			if !t.IsBlank(from) && !ignoredComment {
				break
			}
		}
		return from
	}
	old, file := 0, lines.Start
	for _, p := range append(slices.Clip(n.pairs), candidate.LinePair(len(sent.Lines), lines.End)) {
		old, file = skip(sent.Text, old, p.Old), skip(n.file, file, p.File)
		insideOldText := old > 0 && old < len(sent.Lines)
		switch {
		case old < p.Old && file < p.File:
			return contrast(n.file.Raw(file), sent.Lines[old], false).at(file), true
		case old < p.Old:
			return Difference{Line: min(p.File, lines.End-1), after: " has " + describeLine(sent.Lines[old]) + " that the file lacks"}, true
		case file < p.File && insideOldText:
			return Difference{Line: file, before: "the file has " + describeLine(n.file.Raw(file)) + " that ", after: " lacks"}, true
		case p.Old < len(sent.Lines) && n.differs(p, level):
			return n.contrastPair(p), true
		}
		old, file = p.OldEnd, p.FileEnd
	}
	return Difference{}, false
}

func (n *Near) differs(p candidate.Pair, level strictness) bool {
	r := n.reading
	have, sent := n.file.Raw(p.File), r.Old.Lines[p.Old]
	// A text of several lines may start anywhere in its first, so a bare one is no difference.
	startsInside := p.Old == 0 && len(r.Old.Lines) > 1 && !r.StartsLine && strings.HasSuffix(have, sent)
	switch {
	case startsInside && !p.IsWrapped():
		return false
	case p.IsWrapped():
		haveCode, sentCode := n.codeOf(p)
		return level != ofCode || haveCode != sentCode
	case level == ofCode:
		return r.Old.Key(p.Old) != n.file.Key(p.File)
	case level == ofSpacing:
		return chars.Trim(sent) != chars.Trim(have)
	}
	return sent != have
}

// codeOf returns the two sides of a pair without their formatting and wrapping.
func (n *Near) codeOf(p candidate.Pair) (have, sent string) {
	return n.file.Unwrapped().Run(p.File, p.FileEnd), n.reading.Old.Unwrapped().Run(p.Old, p.OldEnd)
}

// contrastPair names the first difference within a pair. Where its lines break differently, that is
// the first one of code, if there is any.
func (n *Near) contrastPair(p candidate.Pair) Difference {
	const probe = 4
	mayStartInside := p.Old == 0 && !n.reading.StartsLine
	have, sent := n.codeOf(p)
	skipped := 0
	if mayStartInside {
		skipped = max(0, strings.Index(have, text.Clip(sent, probe)))
	}
	same := chars.CommonPrefix(have[skipped:], sent)
	if !p.IsWrapped() || same == len(sent) || skipped+same == len(have) {
		return contrast(n.file.Raw(p.File), n.reading.Old.Lines[p.Old], mayStartInside).at(p.File)
	}
	line, ours := fromWordAt(n.file, p.File, skipped+same)
	_, theirs := fromWordAt(n.reading.Old.Text, p.Old, same)
	d := contrast(ours, theirs, false)
	d.Line, d.Column = line, len(n.file.Raw(line))-len(ours)
	return d
}

// fromWordAt goes some bytes of code on from the start of a line. It returns the line reached, and its text from that word on.
func fromWordAt(t *skeleton.Text, from, bytes int) (line int, rest string) {
	code := t.Unwrapped()
	at := code.Start(from) + bytes
	line = code.LineOf(at)
	offset, _ := t.OffsetOf(line, at-code.Start(line))
	offset = len(strings.TrimRightFunc(t.Source[:offset], chars.IsWord))
	return line, chars.TrimLeft(t.Source[offset:t.End(line)])
}

func contrastIndents(have, sent string) Difference {
	return Difference{before: "the file indents by " + describeSpace(chars.Indent(have)) + " and ", after: " by " + describeSpace(chars.Indent(sent))}
}

// contrast names the first difference of two lines. If mayStartInside, the one that was sent may
// start anywhere in the file's.
func contrast(have, sent string, mayStartInside bool) Difference {
	if chars.Trim(have) == chars.Trim(sent) && chars.Indent(have) != chars.Indent(sent) {
		return contrastIndents(have, sent)
	}
	start, sent := len(chars.Indent(have)), chars.TrimLeft(sent)
	if mayStartInside {
		start = max(start, likelyStart(have, sent))
	}
	same := chars.CommonPrefix(have[start:], sent)
	for same > 0 && (splitsToken(sent, same) || splitsToken(have[start:], same)) {
		_, size := utf8.DecodeLastRuneInString(sent[:same])
		same -= size
	}
	ours, theirs := untilAgreed(chars.Tokens(text.Clip(have[start+same:], longestRow)), chars.Tokens(text.Clip(sent[same:], longestRow)))
	return Difference{Column: start + same, before: "the file has " + describe(ours) + " where ", after: " has " + describe(theirs)}
}

// likelyStart returns where in a line the text that was sent starts, going by its first or else its last bytes.
func likelyStart(line, sent string) int {
	const probe = 6
	if at := strings.Index(line, text.Clip(sent, probe)); at > len(chars.Indent(line)) {
		return at
	}
	if at := strings.LastIndex(line, sent[max(0, len(sent)-probe):]); at > 2*len(sent) {
		return len(text.Clip(line, at-len(sent)))
	}
	return 0
}

// splitsToken reports whether an offset lies inside a word or a run of spaces, or before an accent.
func splitsToken(s string, offset int) bool {
	a, b := chars.Last(s[:offset]), chars.First(s[offset:])
	return chars.IsWord(a) && chars.IsWord(b) || chars.IsSpace(a) && chars.IsSpace(b) || chars.IsCombining(b)
}

// untilAgreed joins the tokens of a and of b up to where they soonest agree again, and at least one of each.
func untilAgreed(a, b []string) (ours, theirs string) {
	const reach = 24
	for sum := 1; sum < reach; sum++ {
		for i := max(0, sum-len(b)+1); i <= sum && i < len(a); i++ {
			j := sum - i
			if a[i] != b[j] || chars.IsBlank(a[i]) && i != j { // spaces agree too easily
				continue
			}
			if i == 0 || j == 0 {
				i, j = i+1, j+1
			}
			return strings.Join(a[:i], ""), strings.Join(b[:j], "")
		}
	}
	return strings.Join(a, ""), strings.Join(b, "")
}

func describe(s string) string {
	switch {
	case s == "":
		return "the end of the line"
	case chars.IsBlank(s):
		return describeSpace(s)
	}
	return Quote(s)
}

func describeLine(line string) string {
	if chars.IsBlank(line) {
		return "a blank line"
	}
	return fmt.Sprintf("a line %s", Quote(chars.Trim(line)))
}

func describeSpace(s string) string {
	switch {
	case strings.Trim(s, " ") == "":
		return text.Count(len(s), "space")
	case strings.Trim(s, "\t") == "":
		return text.Count(len(s), "tab")
	}
	return Quote(s)
}
