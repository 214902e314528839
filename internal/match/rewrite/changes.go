package rewrite

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/candidate"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/indent"
	"github.com/filewright/filewright/internal/match/judge"
	"github.com/filewright/filewright/internal/match/reading"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/text"
)

// change says that a run of old lines becomes a run of new lines.
type change struct {
	text.Block
	// inPlace says that the new lines are a revision of the old ones, which are one pair.
	inPlace bool
	// keepsDepth says that they are a revision, and stand as deep as the old ones.
	keepsDepth bool
}

func (c change) isOneForOne() bool { return c.OldEnd-c.OldStart == 1 && c.NewEnd-c.NewStart == 1 }
func (c change) onlyAdds() bool    { return c.OldStart == c.OldEnd }
func (c change) onlyRemoves() bool { return c.NewStart == c.NewEnd }

// changesOf returns what the edit does, with the lines that it only revises singled out.
func changesOf(place *candidate.Candidate) []change {
	old, replacement := slices.Clone(place.Reading.Old.Lines), slices.Clone(place.Reading.New.Lines)
	if place.MidStart && len(replacement) > 0 {
		old[0], replacement[0] = chars.TrimLeft(old[0]), chars.TrimLeft(replacement[0]) // a space there is no indentation
	}
	var changes []change
	for _, b := range overWholePairs(place, overMissingBlanks(place, text.DiffLines(old, replacement))) {
		pairs, _ := place.PairsIn(b.OldStart, b.OldEnd)
		if !slices.ContainsFunc(pairs, candidate.Pair.IsWrapped) {
			changes = append(changes, splitAtRevisions(place.Reading, b)...)
			continue
		}
		isOnePair := len(pairs) == 1 && pairs[0].Old == b.OldStart && pairs[0].OldEnd == b.OldEnd
		changes = append(changes, change{Block: b, inPlace: isOnePair && b.NewEnd > b.NewStart})
	}
	for i, c := range changes {
		changes[i].keepsDepth = c.inPlace && sentAtOneDepth(place, c.OldStart, c.NewStart)
	}
	return changes
}

// sentAtOneDepth reports whether an old and a new line were sent at the same depth. A first line
// may be bare, so its indentation can be compared only with that of another first line, or its own copy.
func sentAtOneDepth(place *candidate.Candidate, old, replacement int) bool {
	r := place.Reading
	if (old == 0) != (replacement == 0) && (place.MidStart || r.Old.Key(old) != r.New.Key(replacement)) {
		return false
	}
	return r.Old.Indent(old) == r.New.Indent(replacement) || place.MidStart && old == 0
}

// splitAtRevisions makes a change of each pair of lines in a block that are alike, and of each run between those.
func splitAtRevisions(r *reading.Reading, b text.Block) []change {
	var changes []change
	rest := b
	addRestUpTo := func(oldEnd, newEnd int) {
		if rest.OldStart < oldEnd || rest.NewStart < newEnd {
			changes = append(changes, change{Block: text.Block{OldStart: rest.OldStart, OldEnd: oldEnd, NewStart: rest.NewStart, NewEnd: newEnd}})
		}
	}
	for _, link := range skeleton.AlikeItems(r.Old.Keys(b.OldStart, b.OldEnd), r.New.Keys(b.NewStart, b.NewEnd)) {
		old, replacement := b.OldStart+link.A, b.NewStart+link.B
		addRestUpTo(old, replacement)
		rest.OldStart, rest.NewStart = old+1, replacement+1
		changes = append(changes, change{Block: text.Block{OldStart: old, OldEnd: old + 1, NewStart: replacement, NewEnd: replacement + 1}, inPlace: true})
	}
	addRestUpTo(b.OldEnd, b.NewEnd)
	return changes
}

// overMissingBlanks joins two insertions that are divided only by blank lines which the file lacks.
// Those then stand inside the new text, and are written with it.
func overMissingBlanks(place *candidate.Candidate, blocks []text.Block) []text.Block {
	joins := func(a, b text.Block) bool {
		pairs, _ := place.PairsIn(a.OldStart, b.OldEnd)
		bothInsert := a.NewStart < a.NewEnd && b.OldStart == b.OldEnd
		return bothInsert && len(pairs) == 0 && place.Reading.Old.Whole.Run(a.OldStart, b.OldEnd) == ""
	}
	return joined(blocks, joins)
}

// overWholePairs extends the blocks so that none starts or ends inside a wrapped statement.
func overWholePairs(place *candidate.Candidate, blocks []text.Block) []text.Block {
	for i, b := range blocks {
		if p, found := place.PairOf(b.OldStart); found {
			blocks[i].OldStart, blocks[i].NewStart = p.Old, b.NewStart-(b.OldStart-p.Old)
		}
		if p, found := place.PairOf(b.OldEnd - 1); found {
			blocks[i].OldEnd, blocks[i].NewEnd = p.OldEnd, b.NewEnd+(p.OldEnd-b.OldEnd)
		}
	}
	return joined(blocks, func(a, b text.Block) bool { return b.OldStart < a.OldEnd })
}

func joined(blocks []text.Block, joins func(a, b text.Block) bool) []text.Block {
	var out []text.Block
	for _, b := range blocks {
		if last := len(out) - 1; last >= 0 && joins(out[last], b) {
			out[last].OldEnd, out[last].NewEnd = b.OldEnd, b.NewEnd
		} else {
			out = append(out, b)
		}
	}
	return out
}

// originsOf tells for each new line which old line it keeps or revises.
func originsOf(place *candidate.Candidate, changes []change) []indent.Origin {
	origins := make([]indent.Origin, 0, len(place.Reading.New.Lines))
	old := 0
	keepUpTo := func(line int) {
		for ; len(origins) < line; old++ {
			origins = append(origins, indent.Origin{Old: old, Untouched: true})
		}
	}
	for _, c := range changes {
		keepUpTo(c.NewStart)
		for range c.NewEnd - c.NewStart {
			origins = append(origins, indent.Origin{Old: -1})
		}
		if c.keepsDepth || c.isOneForOne() && sentAtOneDepth(place, c.OldStart, c.NewStart) {
			origins[c.NewStart].Old = c.OldStart
		}
		old = c.OldEnd
	}
	keepUpTo(len(place.Reading.New.Lines))
	return origins
}

// objectionTo refuses changes that would damage something that the old text does not show.
func objectionTo(place *candidate.Candidate, changes []change) judge.Objection {
	switch {
	case place.Reading.Flaw == reading.UnclearEscapes:
		return UnclearEscapes
	case place.Reading.Flaw == reading.ExtendsLineAbove, splitsLine(place, changes):
		return PartOfLine
	}
	for i, c := range changes {
		if touchesLackingLine(place, c) {
			return judge.CommentChanged
		}
		if strandsUnseenLine(place, c, changes[:i]) {
			return UnseenLine
		}
	}
	return ""
}

// splitsLine reports whether the edit treats a part of a line as a whole one. If "a()\nreturn x"
// matches "a()\nreturn x + 1" and adds a line, the "+ 1" would end up on that.
func splitsLine(place *candidate.Candidate, changes []change) bool {
	r := place.Reading
	withinOneLine := len(r.Old.Lines) == 1 && len(r.New.Lines) == 1
	if len(changes) == 0 || withinOneLine || place.File.Language.Layout == lang.Prose {
		return false
	}
	first, last := changes[0], changes[len(changes)-1]
	if place.MidStart && first.OldStart == 0 && (first.onlyAdds() || first.onlyRemoves()) {
		return true
	}
	if !place.MidEnd || last.OldEnd < len(r.Old.Lines) {
		return false
	}
	rest, isComment := restOfLine(place)
	switch {
	case last.onlyAdds():
		return !isComment
	case last.onlyRemoves():
		return true
	}
	endsBeforePunctuation := strings.ContainsRune(";,:(){}]\"'", chars.First(rest))
	return len(r.Old.Lines) > 1 && !isComment && !endsBeforePunctuation
}

// restOfLine returns what follows the match on its last line, and whether that is a comment.
func restOfLine(place *candidate.Candidate) (rest string, isComment bool) {
	file := place.File
	span := file.Trimmed(skeleton.Span{Start: place.Span.End, End: file.End(place.LastLine())})
	return file.In(span), file.Around(span.Start).Kind == lang.Code && file.Around(span.Start+1).Kind.IsComment()
}

// reachingLineEnd extends a place over the comment or the spaces at the end of its last line, if
// the edit keeps that line and adds others below. They then stay where they are.
func reachingLineEnd(place *candidate.Candidate, changes []change) *candidate.Candidate {
	if len(changes) == 0 {
		return place
	}
	last := changes[len(changes)-1]
	addsBelow := last.onlyAdds() && last.OldEnd == len(place.Reading.Old.Lines)
	if rest, isComment := restOfLine(place); !addsBelow || rest != "" && !isComment {
		return place
	}
	whole := *place
	whole.Span.End, whole.MidEnd = place.File.End(place.LastLine()), false
	return &whole
}

// touchesLackingLine reports whether a change is to a comment that the file does not have, or adds
// lines whose place is given by such comments.
func touchesLackingLine(place *candidate.Candidate, c change) bool {
	for line := c.OldStart; line < c.OldEnd; line++ {
		if place.Lacks(line) {
			return true
		}
	}
	above, below := place.Lacks(c.OldStart-1), place.Lacks(c.OldEnd)
	if c.inPlace || !above && !below {
		return false
	}
	for line := c.NewStart; line < c.NewEnd; line++ {
		if above && below || place.Reading.New.IsComment(line) {
			return true
		}
	}
	return false
}

// strandsUnseenLine reports whether the file has a line that the old text does not show among those
// that a change replaces. Between two changed lines one may stay, if both stay where they are.
func strandsUnseenLine(place *candidate.Candidate, c change, earlier []change) bool {
	pairs, at := place.PairsIn(c.OldStart, c.OldEnd)
	if len(earlier) > 0 && len(pairs) > 0 && at > 0 {
		previous := earlier[len(earlier)-1]
		adjoins := previous.OldEnd == c.OldStart && !previous.onlyAdds()
		if adjoins && (!previous.keepsDepth || !c.keepsDepth) {
			pairs = place.Pairs[at-1 : at+len(pairs)]
		}
	}
	for i := 1; i < len(pairs); i++ {
		if place.File.Whole.Run(pairs[i-1].FileEnd, pairs[i].File) != "" {
			return true
		}
	}
	return false
}
