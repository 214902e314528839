// Package judge is the third stage of a loose match. It names each difference between the old text
// and a candidate as a kind of slip, or objects that the difference has a meaning.
//
// A slip belongs here if whether it is harmless depends on where it stands: a space means nothing
// in "a + b", and something in "a - -b" or inside a string.
package judge

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/candidate"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/indent"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/match/slip"
)

// Objection says why text with the right characters is not what the edit names. It is worded to
// stand in brackets in a refusal. The empty Objection is none.
type Objection string

// The objections of this stage.
const (
	OtherCode      Objection = "the code differs"
	SpaceInString  Objection = "whitespace inside a string is content"
	SpaceInToken   Objection = "that space changes the meaning"
	BreakInCode    Objection = "that line break changes the meaning"
	CommentInText  Objection = "a line of a string is no comment"
	CommentChanged Objection = "the edit changes a line that the file does not have in that form"
	OtherNesting   Objection = "the lines are nested differently"
	WeakEvidence   Objection = "the comments differ and too little code agrees"
	CommentedOut   Objection = "that text is in a comment"
)

// Verdict is a candidate with its judgement.
type Verdict struct {
	*candidate.Candidate
	// Slips are the ways in which the old text differs from the place, the reading's own included.
	Slips slip.Set
	// Objection is the first one found.
	Objection Objection
	// Blamed is the lines that the objection concerns, if it concerns one pair.
	Blamed *candidate.Pair
	// Depths is what the paired lines show of the edit's indentation. It is nil after an earlier objection.
	Depths *indent.Evidence
}

// Differences judges how the old text differs from a candidate.
func Differences(c *candidate.Candidate) *Verdict {
	v := &Verdict{Candidate: c, Slips: c.Reading.Slips}
	if c.IsSimilar() {
		v.Slips.Add(slip.Code)
	}
	for i := range c.Pairs {
		v.object(v.judgePair(c.Pairs[i]), &c.Pairs[i])
	}
	for stray := range c.Strays() {
		v.object(v.judgeStray(stray), nil)
	}
	if v.Objection == "" {
		v.judgeDepths()
	}
	if isCommentedOut(c) {
		v.object(CommentedOut, nil)
	}
	return v
}

// Place is Differences for a place that is about to be changed. It also asks whether what agrees
// is enough to name that place.
func Place(c *candidate.Candidate) *Verdict {
	v := Differences(c)
	if v.Objection == "" && v.Slips.Has(slip.Comments) {
		v.object(weighComments(c), nil)
	}
	return v
}

func (v *Verdict) object(objection Objection, blamed *candidate.Pair) {
	if v.Objection == "" && objection != "" {
		v.Objection, v.Blamed = objection, blamed
	}
}

// judgePair judges the lines of a pair, but for their indentation.
func (v *Verdict) judgePair(p candidate.Pair) Objection {
	old, part := v.Reading.Old, v.Part(p.File, p.FileEnd)
	have, sent := v.File.In(part), old.In(old.Bytes(p.Old, p.OldEnd))
	if p.Interrupted {
		return BreakInCode
	}
	if have == sent {
		return ""
	}
	spaceBefore := v.MidStart && p.Old == 0 && chars.Indent(sent) != ""
	if spaceBefore || chars.Trailing(have) != chars.Trailing(sent) {
		v.Slips.Add(slip.Whitespace)
		endsInString := !chars.IsBlank(have) && v.File.Around(part.End).Kind == lang.String
		if endsInString || v.File.Language.Layout == lang.Tabular {
			return SpaceInString
		}
	}
	if v.IsSimilar() && old.Key(p.Old) != v.File.Key(p.File) {
		return ""
	}
	slips, objection := compare(v.File, v.File.Trimmed(part), chars.Trim(sent))
	v.Slips |= slips
	if v.IsSimilar() {
		return ""
	}
	return objection
}

// judgeStray judges a line that only one side has. That may be a blank line or a comment, outside strings.
func (v *Verdict) judgeStray(stray candidate.Stray) Objection {
	if stray.Blank {
		v.Slips.Add(slip.BlankLines)
	}
	if v.IsSimilar() {
		return ""
	}
	var around lang.Kind
	var isComment bool
	if stray.InFile {
		start := v.File.Trimmed(v.Part(stray.Line, stray.Line+1)).Start
		if strings.HasPrefix(v.File.Key(stray.Line), "{/*") { // in JSX
			start++
		}
		around, isComment = v.File.Around(start).Kind, v.File.Around(start+1).Kind.IsComment()
	} else {
		around = v.File.Around(min(v.File.Start(stray.Above), len(v.File.Source))).Kind
		isComment = around == lang.Code || around == lang.BlockComment
	}
	switch {
	case stray.Blank && around.IsContent():
		return SpaceInString
	case stray.Blank:
		return ""
	}
	v.Slips.Add(slip.Comments)
	if !isComment {
		return CommentInText
	}
	return ""
}

func (v *Verdict) judgeDepths() {
	v.Depths = indent.Observe(v.Candidate)
	if v.Depths.Differs() {
		v.Slips.Add(slip.Indentation)
	}
	misfit, found := v.Depths.Misfit()
	if !found {
		return
	}
	pair, _ := v.PairOf(misfit.OldLine)
	if misfit.IsContent {
		v.object(SpaceInString, &pair)
	} else {
		v.object(OtherNesting, &pair)
	}
}

// isCommentedOut reports whether the old text looks like a statement, and the place is inside a
// comment: "run(1);" does not name "// run( 1 );". Words of a comment can be named without its marker.
func isCommentedOut(c *candidate.Candidate) bool {
	old, language := c.Reading.Old, c.File.Language
	code := old.Whole.Text
	if !language.Program || !chars.IsWord(chars.First(code)) {
		return false
	}
	isCall := chars.Last(code) == ')' && strings.Contains(old.Source, "(") && !strings.Contains(old.Source, " (")
	isStatement := isCall || strings.ContainsRune(";{}", chars.Last(code)) || strings.Contains(code, "=")
	// "import re\nimport os" over "# import re\nimport os" takes the first line for code.
	before := chars.Trim(c.File.Source[c.File.Start(c.FirstLine()):c.Span.Start])
	lacksMarker := len(old.Lines) > 1 && slices.Contains(language.LineComments, before)
	return (isStatement || lacksMarker) && c.File.Around(c.Core().Start).Kind.IsComment()
}

// weighComments objects to a place that lacks a comment of the old text, if that comment may be
// what tells the place: "# on error\nreturn" does not name "# on success\nreturn".
func weighComments(c *candidate.Candidate) Objection {
	const (
		enoughCode     = 24 // bytes of skeleton that name a place without their comments
		tellingComment = 8  // bytes of a comment that is unlikely to recur by chance
		mostLookups    = 4
	)
	if c.LacksChangedLine() {
		return CommentChanged
	}
	old, file, lookups := c.Reading.Old, c.File, 0
	for line := range old.Lines {
		if !c.Lacks(line) {
			continue
		}
		next, _ := c.PairOf(line)
		above := max(0, next.File-1)
		reworded := file.IsComment(above) && skeleton.Similarity(file.Key(above), old.Key(line)) >= skeleton.AlikeEnough
		if !reworded && len(old.Code().Text) < enoughCode {
			return WeakEvidence
		}
		if len(old.Key(line)) < tellingComment || lookups == mostLookups {
			continue
		}
		lookups++
		comment := chars.Trim(old.Lines[line]) + "\n"
		if strings.Contains(file.Source[:c.Span.Start], comment) || strings.Contains(file.Source[c.Span.End:], comment) {
			return WeakEvidence // it stands elsewhere, and that may be the place that was meant
		}
	}
	return ""
}
