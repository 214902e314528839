package match

import (
	"slices"
	"strings"
	"unicode"

	"github.com/filewright/filewright/internal/text"
)

// pair says that the old lines [old, oldEnd) are the file's lines [file, fileEnd).
// Each side is one line, unless a statement is wrapped differently.
type pair struct{ old, oldEnd, file, fileEnd int }

func linePair(old, file int) pair { return pair{old, old + 1, file, file + 1} }

func (p pair) wrapped() bool { return p.oldEnd-p.old > 1 || p.fileEnd-p.file > 1 }

// fit is the old text of a reading laid over one place in the file.
type fit struct {
	*reading
	file  *index
	pairs []pair
	// span is the text that the edit may change. It takes in the indentation of a first line,
	// and trailing whitespace only if the old text claims the end of the line.
	span
	midStart, midEnd bool // the line has other text before or after span
	used             tolerances
	strayBlanks      int // lines that only one side has
	strayLines       int
	indents          indentation
	objection        string
	blamed           *pair   // the lines that the objection is to, if it is to one pair
	score            float64 // of a fit by similarity
}

func (f *fit) firstLine() int { return f.pairs[0].file }
func (f *fit) lastLine() int  { return f.pairs[len(f.pairs)-1].fileEnd - 1 }

func (f *fit) object(objection string) {
	if f.objection == "" {
		f.objection = objection
	}
}

// lines returns the part of the file's lines [from, to) that lies in the fit.
func (f *fit) lines(from, to int) span {
	return span{max(f.start, f.file.starts[from]), min(f.end, f.file.end(to-1))}
}

func (f *fit) textOf(from, to int) string {
	s := f.lines(from, to)
	return f.file.text[s.start:s.end]
}

// core returns the fit's span without the whitespace around it.
func (f *fit) core() span { return f.file.trimmed(f.span) }

func (x *index) trimmed(s span) span {
	s.end = s.start + len(trimRight(x.text[s.start:s.end]))
	s.start += len(indentOf(x.text[s.start:s.end]))
	return s
}

// newFit lays a reading over the place where the skeleton have holds want, at hit.
// It returns nil if the place starts or ends where the old text cannot.
func newFit(r *reading, file *index, have, want *skeleton, hit int) *fit {
	first, last := have.lineOf(hit), have.lineOf(hit+len(want.text)-1)
	start, startOK := file.offsetOf(first, hit-have.at[first])
	end, endOK := file.offsetOf(last, hit+len(want.text)-have.at[last])
	if !startOK || !endOK {
		return nil
	}
	f := &fit{reading: r, file: file, used: r.used, span: file.trimmed(span{start, end})}
	f.midStart, f.midEnd = hit > have.at[first], hit+len(want.text) < have.at[last+1]
	if !f.boundariesHold(want) {
		return nil
	}
	f.pairLines(have, want, hit)
	f.widen()
	f.judge()
	if f.isCommentedOut() {
		f.object(commentedOut)
	}
	return f
}

// isCommentedOut reports whether the old text looks like a statement, and the place is inside a comment.
func (f *fit) isCommentedOut() bool {
	code := f.index.skeleton.text
	statement := strings.ContainsRune(";{}", lastRune(code)) || strings.Contains(code, "=") ||
		lastRune(code) == ')' && strings.Contains(f.index.text, "(") && !strings.Contains(f.index.text, " (")
	if before := trim(f.file.text[f.file.starts[f.firstLine()]:f.start]); len(f.old) > 1 && slices.Contains(f.file.lang.lineComments, before) {
		statement = true // the old text has the line without its marker
	}
	return statement && f.file.lang.program && isWord(firstRune(code)) && f.file.settingAt(f.core().start).isComment()
}

func (f *fit) boundariesHold(want *skeleton) bool {
	before, inside, after := f.file.text[:f.start], f.file.text[f.start:f.end], f.file.text[f.end:]
	if f.quoted {
		return f.file.settingAt(f.start) == inString && f.file.settingAt(f.end) == inString && !glued(before, inside) && !glued(inside, after)
	}
	indent := indentOf(f.old[0])
	padded := len(f.old) == 1 && !f.endsLine && isSpace(lastRune(f.old[0]))
	startsLine := f.startsLine || want.lineOf(0) > 0 || indent != "" && indent != " " && !padded
	endsLine := f.endsLine || want.lineOf(len(want.text)-1) < len(f.old)-1
	return (!f.midStart || !startsLine && !glued(before, inside)) && (!f.midEnd || !endsLine && !glued(inside, after))
}

// glued reports whether one token or one qualified name runs from a into b.
func glued(a, b string) bool {
	x, y := lastRune(a), firstRune(b)
	switch {
	case isWord(x) && isWord(y), isOperator(x) && isOperator(y) && x != '>', x == '\\', unicode.IsMark(y):
		return true
	case isWord(y):
		return strings.ContainsRune(".-$@", x)
	case isWord(x):
		return (y == '.' || y == '-') && isWord(firstRune(b[1:]))
	}
	return false
}

// pairLines pairs the lines that are in the skeleton, and then the blank and comment lines around them.
func (f *fit) pairLines(have, want *skeleton, hit int) {
	size := len(want.text)
	var old, file int
	for done := 0; done < size; done = want.at[old] {
		nextOld, nextFile := want.lineOf(done), have.lineOf(hit+done)
		if done == 0 {
			f.pairEdge(have, nextOld-1, nextFile-1, -1)
		} else {
			f.pairEqual(old, nextOld, file, nextFile)
		}
		p := linePair(nextOld, nextFile)
		for want.at[p.oldEnd] != min(have.at[p.fileEnd]-hit, size) {
			if want.at[p.oldEnd] < have.at[p.fileEnd]-hit {
				p.oldEnd++
			} else {
				p.fileEnd++
			}
			if want.line(p.oldEnd-1) == "" || have.line(p.fileEnd-1) == "" {
				f.object(breakInCode)
			}
		}
		f.pairs = append(f.pairs, p)
		old, file = p.oldEnd, p.fileEnd
	}
	f.pairEdge(have, old, file, +1)
}

// pairEqual pairs the equal lines of two ranges.
func (f *fit) pairEqual(old, oldEnd, file, fileEnd int) {
	if old == oldEnd || file == fileEnd {
		return
	}
	for i, j := range equalLines(f.index.keys(old, oldEnd), f.file.keys(file, fileEnd)) {
		f.pairs = append(f.pairs, linePair(old+i, file+j))
	}
}

// pairEdge pairs the blank and comment lines at one end of the old text, going outward by step.
func (f *fit) pairEdge(have *skeleton, old, file, step int) {
	const slack = 8 // lines that the old text may have left out
	var want, found []string
	for i := old; i >= 0 && i < len(f.old); i += step {
		want = append(want, f.index.line(i))
	}
	for i := file; i >= 0 && f.file.isLine(i) && have.line(i) == "" && len(found) < len(want)+slack; i += step {
		found = append(found, f.file.line(i))
	}
	first := len(f.pairs)
	for i, j := range equalLines(want, found) {
		f.pairs = append(f.pairs, linePair(old+i*step, file+j*step))
	}
	if step < 0 {
		slices.Reverse(f.pairs[first:])
	}
}

// isLine reports whether i is a line of the text, rather than the nothing after its last LF.
func (x *index) isLine(i int) bool { return i < x.count() && x.starts[i] < len(x.text) }

// equalLines yields the positions of the items that a diff of a and b leaves alone.
func equalLines(a, b []string) func(yield func(i, j int) bool) {
	return func(yield func(i, j int) bool) {
		i, j := 0, 0
		for _, block := range append(text.DiffLines(a, b), text.Block{OldStart: len(a)}) {
			for ; i < block.OldStart; i, j = i+1, j+1 {
				if !yield(i, j) {
					return
				}
			}
			i, j = block.OldEnd, block.NewEnd
		}
	}
}

// widen extends the span over the whitespace that the old text stands for.
func (f *fit) widen() {
	if !f.midStart {
		f.start = f.file.starts[f.firstLine()]
	}
	last := f.pairs[len(f.pairs)-1]
	switch {
	case f.midEnd:
	case f.endsLine || last.oldEnd < len(f.old) || f.index.blank(last.oldEnd-1) || isSpace(lastRune(f.old[last.oldEnd-1])):
		f.end = f.file.end(f.lastLine())
	default:
		f.end = f.file.starts[f.lastLine()] + len(trimRight(f.file.raw(f.lastLine())))
	}
}

// judge names every difference between the old text and the file, or objects to one.
func (f *fit) judge() {
	old, file := 0, f.firstLine()
	for _, p := range f.pairs {
		f.judgeStrays(old, p.old, file, p.file)
		unblamed := f.objection == ""
		if f.judgePair(p); unblamed && f.objection != "" {
			f.blamed = &p
		}
		old, file = p.oldEnd, p.fileEnd
	}
	f.judgeStrays(old, len(f.old), file, file)
	if f.objection == "" {
		f.learnIndentation()
	}
}

func (f *fit) judgePair(p pair) {
	whole := f.lines(p.file, p.fileEnd)
	have, sent := f.file.text[whole.start:whole.end], f.index.text[f.index.starts[p.old]:f.index.end(p.oldEnd-1)]
	if have == sent {
		return
	}
	if have[len(trimRight(have)):] != sent[len(trimRight(sent)):] || f.midStart && p.old == 0 && indentOf(sent) != "" {
		f.used.add(tierWhitespace)
		if f.file.lang.layout == tabular || !isBlank(have) && f.file.settingAt(whole.end) == inString {
			f.object(spaceInString)
		}
	}
	if f.used.has(tierSimilar) && f.index.line(p.old) != f.file.line(p.file) {
		return
	}
	used, objection := compare(f.file, f.file.trimmed(whole), trim(sent))
	f.used |= used
	if !f.used.has(tierSimilar) {
		f.object(objection)
	}
}

// judgeStrays judges a run of lines that only the old text has, and one that only the file has.
func (f *fit) judgeStrays(old, oldEnd, file, fileEnd int) {
	for i := file; i < fileEnd; i++ {
		start := f.file.trimmed(f.lines(i, i+1)).start
		if strings.HasPrefix(f.file.line(i), "{/*") {
			start++
		}
		f.judgeStray(f.file.blank(i), f.file.settingAt(start+1).isComment(), f.file.settingAt(start))
	}
	for i := old; i < oldEnd; i++ {
		around := f.file.settingAt(min(f.file.starts[file], len(f.file.text)))
		f.judgeStray(f.index.blank(i), around == inCode || around == inBlockComment, around)
	}
}

func (f *fit) judgeStray(blank, comment bool, around setting) {
	switch {
	case blank:
		f.strayBlanks++
		f.used.add(tierBlankLines)
		if around.isContent() && !f.used.has(tierSimilar) {
			f.object(spaceInString)
		}
	case f.used.has(tierSimilar):
		f.strayLines++
	default:
		f.strayLines++
		f.used.add(tierComments)
		if !comment {
			f.object(commentInText)
		}
	}
}
