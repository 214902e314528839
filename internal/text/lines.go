package text

import (
	"slices"
	"sort"
	"strings"
)

// The line endings. Each of them ends a line, for every operation; only diffs count by LF alone, as git does.
const (
	LF   = "\n"
	CRLF = "\r\n"
	CR   = "\r"
)

// SplitLines cuts s after each LF, as diffs do. The pieces join to s.
func SplitLines(s string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(s, LF)+1), strings.Lines(s))
}

// ToLF returns s with every CRLF and every lone CR made an LF.
func ToLF(s string) string {
	if !strings.Contains(s, CR) {
		return s
	}
	return strings.ReplaceAll(strings.ReplaceAll(s, CRLF, LF), CR, LF)
}

// CountLines returns the number of lines in s. The last need not have an ending.
func CountLines(s string) int {
	lines := CountEndings(s).Total()
	if s != "" && !strings.HasSuffix(s, LF) && !strings.HasSuffix(s, CR) {
		lines++
	}
	return lines
}

// CountDiffLines returns the number of pieces that [SplitLines] gives, for which a lone CR ends no line.
func CountDiffLines(s string) int {
	lines := strings.Count(s, LF)
	if s != "" && !strings.HasSuffix(s, LF) {
		lines++
	}
	return lines
}

// WithEnding returns s with every LF and CRLF made the given ending. A lone CR stays.
func WithEnding(s, ending string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, CRLF, LF), LF, ending)
}

// WithEndingsOf returns s, a new version of old, with old's line endings. Where those are mixed,
// each line that stays keeps its own. If old has none, s comes back as it is.
func WithEndingsOf(old, s string) string {
	endings := CountEndings(old)
	switch {
	case endings.Total() == 0:
		return s
	case !endings.Mixed():
		return WithEnding(s, endings.Usual())
	}
	view := NewLFView(old)
	return Apply(old, view.Lift(Diff(view.Text, ToLF(s))))
}

// EndingAt returns the ending of the line that holds the given offset. A last line without one
// takes that of the line before, and a text without any gives LF.
func EndingAt(s string, offset int) string {
	at := strings.IndexAny(s[offset:], CRLF)
	if at >= 0 {
		at += offset
	} else {
		at = strings.LastIndexAny(s[:offset], CRLF)
	}
	switch {
	case at < 0:
		return LF
	case strings.HasPrefix(s[at:], CRLF), s[at] == '\n' && at > 0 && s[at-1] == '\r':
		return CRLF
	case s[at] == '\r':
		return CR
	}
	return LF
}

// Endings counts the line endings of a text by kind.
type Endings struct{ LF, CRLF, CR int }

// CountEndings counts the line endings in s.
func CountEndings(s string) Endings {
	lf, cr := strings.Count(s, LF), strings.Count(s, CR)
	if cr == 0 {
		return Endings{LF: lf}
	}
	pairs := strings.Count(s, CRLF)
	return Endings{LF: lf - pairs, CRLF: pairs, CR: cr - pairs}
}

// Total returns the number of line endings.
func (e Endings) Total() int { return e.LF + e.CRLF + e.CR }

// Usual returns the commonest ending, and LF on a tie.
func (e Endings) Usual() string {
	switch {
	case e.CRLF > e.LF && e.CRLF >= e.CR:
		return CRLF
	case e.CR > e.LF && e.CR > e.CRLF:
		return CR
	}
	return LF
}

// Mixed reports whether more than one kind occurs.
func (e Endings) Mixed() bool { return max(e.LF, e.CRLF, e.CR) < e.Total() }

// LFView shows a text with all its line endings as LF, and carries edits of that view back.
type LFView struct {
	// Text is the source with LF endings.
	Text   string
	source string
	pairs  []int // offsets in Text of the LFs that are CRLF in source
}

// NewLFView returns the view of source. It copies nothing if source has no CR.
func NewLFView(source string) *LFView {
	view := &LFView{Text: source, source: source}
	if !strings.Contains(source, CR) {
		return view
	}
	var out strings.Builder
	out.Grow(len(source))
	for rest := source; ; {
		line, after, found := strings.Cut(rest, CR)
		out.WriteString(line)
		if !found {
			break
		}
		if strings.HasPrefix(after, LF) {
			view.pairs = append(view.pairs, out.Len())
			after = after[1:]
		}
		out.WriteByte('\n')
		rest = after
	}
	view.Text = out.String()
	return view
}

// SourceOffset maps an offset in Text to the source. It never falls inside a CRLF.
func (v *LFView) SourceOffset(offset int) int { return offset + sort.SearchInts(v.pairs, offset) }

// Lift turns edits of Text into edits of the source. The n-th LF of a replacement takes the n-th
// ending that the edit removes; further ones take the ending used at that place.
func (v *LFView) Lift(edits []Edit) []Edit {
	if v.Text == v.source {
		return edits
	}
	lifted := make([]Edit, len(edits))
	for i, e := range edits {
		start, end := v.SourceOffset(e.Start), v.SourceOffset(e.End)
		var out strings.Builder
		at, last := e.Start, byte(0)
		if start > 0 {
			last = v.source[start-1]
		}
		for line := range strings.Lines(e.New) {
			body, ended := strings.CutSuffix(line, LF)
			out.WriteString(body)
			if !ended {
				break
			}
			ending := EndingAt(v.source, v.SourceOffset(at))
			if body == "" && last == '\r' && ending == LF {
				ending = CR // an LF would fuse with the CR before it into one ending
			}
			out.WriteString(ending)
			last = ending[len(ending)-1]
			if next := strings.IndexByte(v.Text[at:e.End], '\n'); next >= 0 && at+next+1 < e.End {
				at += next + 1
			}
		}
		lifted[i] = Edit{start, end, out.String()}
	}
	return lifted
}
