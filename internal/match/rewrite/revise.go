package rewrite

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/match/candidate"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/judge"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/match/slip"
	"github.com/filewright/filewright/internal/text"
)

// revised returns the file's text of a pair with the edit's revision made in it. What the edit
// leaves alone keeps the file's spacing, wrapping and typography: "x = a + b" to "x = a + c" turns
// "x=a+b" into "x=a+c". The result starts and ends as replacement does.
func (w *writer) revised(c change, p candidate.Pair, replacement string) string {
	file, language := w.place.File, w.place.File.Language
	have, old, want := chars.Trim(file.In(w.place.Part(p.File, p.FileEnd))), chars.Trim(w.oldTextOf(c)), chars.Trim(replacement)
	if have == old || want == "" {
		return w.plain.Replace(replacement)
	}
	merged, clean := merge(old, have, want, w.plain)
	if w.place.IsSimilar() && skeleton.Of(have, language) != skeleton.Of(old, language) {
		if !clean {
			merged, w.overwritten = want, append(w.overwritten, p.File)
		}
	} else {
		// The file's spacing may not suit the new words: "a+b" with "and" for "+" would be "aandb".
		meansTheSame := merged == chars.Trim(merged) && judge.Equivalent(merged, want, language)
		if !meansTheSame || p.IsWrapped() && !w.keepsWrapping(c, have, old, want) {
			merged = w.plain.Replace(want)
		}
	}
	return chars.Indent(replacement) + merged + chars.Trailing(replacement)
}

// oldTextOf returns the old lines of a change, indented as the new lines that were sent at the
// same depth now are. A line break that the edit leaves alone is then the same in both.
func (w *writer) oldTextOf(c change) string {
	r := w.place.Reading
	indents := map[string]string{}
	for line := c.NewStart + 1; line < c.NewEnd; line++ {
		indents[r.New.Indent(line)] = chars.Indent(w.lines[line])
	}
	lines := slices.Clone(r.Old.Lines[c.OldStart:c.OldEnd])
	for i, line := range lines {
		if indent, found := indents[chars.Indent(line)]; found {
			lines[i] = indent + chars.TrimLeft(line)
		}
	}
	return strings.Join(lines, "\n")
}

// keepsWrapping reports whether a statement that the file wraps differently can stay so under a change.
func (w *writer) keepsWrapping(c change, have, old, want string) bool {
	wrapsAnew := w.place.File.Language.Program && c.NewEnd-c.NewStart != c.OldEnd-c.OldStart
	if !c.keepsDepth || wrapsAnew {
		return false
	}
	// A last comma may not follow everything, as in "[a for a in b,]". So it stays only if words alone change.
	sameCommas := strings.Count(have, ",") == strings.Count(old, ",")
	return sameCommas || slices.EqualFunc(chars.Tokens(old), chars.Tokens(want), func(a, b string) bool {
		return a == b || chars.IsWord(chars.First(a)) && chars.IsWord(chars.First(b))
	})
}

// merger makes two sets of changes to one text, token by token.
type merger struct {
	base, file, edited []string
	plain              *strings.Replacer
	out                strings.Builder
	at                 int  // the first token of base that is not yet written
	wroteEdit          bool // the last change written was the edit's
}

// merge makes both the file's and the edit's changes to base. Where they collide it takes the
// edit's, and clean is false. What the edit writes passes through plain.
func merge(base, file, edited string, plain *strings.Replacer) (merged string, clean bool) {
	const longest = 256 << 10
	if len(base) > longest {
		return plain.Replace(edited), false
	}
	m := merger{base: chars.Tokens(base), file: chars.Tokens(file), edited: chars.Tokens(edited), plain: plain}
	ofFile := text.DiffLines(m.base, m.file)
	clean = true
	for _, edit := range text.DiffLines(m.base, m.edited) {
		for ; len(ofFile) > 0 && !m.goesAfter(ofFile[0], edit); ofFile = ofFile[1:] {
			switch own := ofFile[0]; {
			case m.removesSpaceInsideEdit(own, edit):
			case own.OldStart < m.at, collide(own, edit):
				clean = false
			default:
				m.write(own, m.file, false)
			}
		}
		m.write(edit, m.edited, true)
	}
	for _, own := range ofFile {
		if own.OldStart < m.at {
			clean = false
		} else {
			m.write(own, m.file, false)
		}
	}
	m.out.WriteString(strings.Join(m.base[m.at:], ""))
	return m.out.String(), clean
}

func (m *merger) write(b text.Block, from []string, isEdit bool) {
	replacement := strings.Join(from[b.NewStart:b.NewEnd], "")
	if isEdit {
		replacement = m.plain.Replace(replacement)
	}
	m.out.WriteString(strings.Join(m.base[m.at:b.OldStart], ""))
	m.out.WriteString(replacement)
	m.at, m.wroteEdit = b.OldEnd, isEdit
}

// goesAfter reports whether a change of the file's is to be written after one of the edit's.
func (m *merger) goesAfter(own, edit text.Block) bool {
	// An argument added to "f(a)" goes before the line break that the file has in "f(\n  a\n)".
	bothInsertHere := own.OldStart == own.OldEnd && edit.OldStart == edit.OldEnd && own.OldStart == edit.OldStart
	beforeCloser := own.OldStart < len(m.base) && chars.IsCloser(chars.First(m.base[own.OldStart]))
	if bothInsertHere && beforeCloser && chars.IsBlank(strings.Join(m.file[own.NewStart:own.NewEnd], "")) {
		return true
	}
	return own.OldEnd > edit.OldStart && own.OldStart >= m.at && !collide(own, edit)
}

// removesSpaceInsideEdit reports whether the file lacks a space that stands between two things
// which the edit writes. That space is the edit's.
func (m *merger) removesSpaceInsideEdit(own, edit text.Block) bool {
	fillsTheGap := m.wroteEdit && own.OldStart == m.at && own.OldEnd == edit.OldStart
	return fillsTheGap && own.NewStart == own.NewEnd && chars.IsBlank(strings.Join(m.base[own.OldStart:own.OldEnd], ""))
}

func collide(a, b text.Block) bool {
	overlap := a.OldStart < b.OldEnd && b.OldStart < a.OldEnd
	return overlap || a.OldStart == b.OldStart && a.OldEnd == b.OldEnd
}

// typographyUndone returns a replacer for the typographic characters that the old text has where
// the file has plain ones. The new text has them by the same slip.
func typographyUndone(v *judge.Verdict) *strings.Replacer {
	if !v.Slips.Has(slip.Typography) {
		return strings.NewReplacer()
	}
	var swaps []string
	seen := map[rune]bool{}
	for _, r := range v.Reading.Old.Source {
		if r < utf8.RuneSelf || seen[r] {
			continue
		}
		seen[r] = true
		plain := chars.Squeeze(string(r))
		if chars.IsSpace(r) {
			plain = chars.PlainSpace(string(r))
		}
		if text.IsASCII(plain) && !strings.ContainsRune(v.File.In(v.Span), r) {
			swaps = append(swaps, string(r), plain)
		}
	}
	return strings.NewReplacer(swaps...)
}
