package place

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/text"
)

// fragment is lines of code that are about to be put on a page.
type fragment struct {
	text     string
	language *lang.Language
	lexer    *lang.Lexer
	lines    []fragmentLine
}

type fragmentLine struct {
	start int
	// text has the line's indentation and its ending.
	text string
	// fixed marks a line that keeps its indentation at any depth: a blank one, one inside a string,
	// or "#ifdef" at the margin.
	fixed bool
	// code marks a line whose depth tells of the structure: it is neither fixed nor a comment.
	code bool
}

func newFragment(lines string, language *lang.Language) fragment {
	f := fragment{text: lines, language: language, lexer: lang.NewLexer(lines, language)}
	start := 0
	for line := range strings.Lines(lines) {
		directive := language.Preprocessor && strings.HasPrefix(line, "#")
		fixed := isBlank(line) || directive || f.lexer.Around(start).Kind == lang.String
		inProse := !fixed && (f.lexer.Around(start).Kind != lang.Code || f.lexer.KindAt(start+len(indentation(line))).IsComment())
		f.lines = append(f.lines, fragmentLine{start: start, text: line, fixed: fixed, code: !fixed && !inProse})
		start += len(line)
	}
	return f
}

// rebased returns the lines with the indentation from replaced by to. What each has beyond from goes
// through convert. A line that does not start with from gets to alone, or stays if nothing moves.
func (f fragment) rebased(from, to string, convert func(extra string) string) string {
	var out strings.Builder
	for _, line := range f.lines {
		own := indentation(line.text)
		extra, deepEnough := strings.CutPrefix(own, from)
		if line.fixed || !deepEnough && from == to {
			out.WriteString(line.text)
			continue
		}
		if !deepEnough {
			extra = ""
		}
		out.WriteString(to + convert(extra) + line.text[len(own):])
	}
	return out.String()
}

// laterLinesStandAt tells apart the two ways in which a text is sent whose first line is less deep than
// its place. Here the place is a method, at a depth of 4:
//
//	the first line was trimmed: true        all lines are relative: false
//	def heat(self):                         def heat(self):
//	        return 1                            return 1
//
// floor is the least depth that a line could have there.
func (f fragment) laterLinesStandAt(depth, floor string) bool {
	if len(f.lines) < 2 {
		return true
	}
	if hasCode := slices.ContainsFunc(f.lines[1:], func(line fragmentLine) bool { return line.code }); !hasCode {
		// Only comments are left to go by, such as the " * " lines below a "/**".
		return !slices.ContainsFunc(f.lines[1:], func(line fragmentLine) bool { return !line.fixed && !strings.HasPrefix(line.text, floor) })
	}
	for _, line := range f.lines[1:] {
		// A closing "}" or "end" at the margin, say.
		if line.code && len(indentation(line.text)) < len(floor) {
			return false
		}
	}
	// With no closer to go by, a block's body must be deeper than its head.
	if body, found := f.firstBody(); found {
		return len(indentation(body.text)) > len(depth)
	}
	// So must the rest of a statement that breaks off, as "fun heat() =" does.
	first, second := f.lines[0], f.lines[1]
	breaksOff := endsWithAny(first.text[:codeEnd(f.lexer, 0, first.text)], "=", "=>", "(", "[")
	if breaksOff && second.code && !strings.ContainsAny(strings.TrimSpace(second.text)[:1], ")]{") {
		return len(indentation(second.text)) > len(depth)
	}
	return true
}

func endsWithAny(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// standsOn reports whether every line of code starts with base, and the least step beyond it could be a
// level. A step of 1 or 3 spaces rather shows that base has a stray space.
func (f fragment) standsOn(base string) bool {
	leastStep := 0
	for _, line := range f.lines {
		extra, hasBase := strings.CutPrefix(indentation(line.text), base)
		if line.code && !hasBase {
			return false
		}
		if step := strings.Count(extra, " "); line.code && step > 0 && (leastStep == 0 || step < leastStep) {
			leastStep = step
		}
	}
	return leastStep%2 == 0
}

// firstBody returns the first line of the block that the first statement opens with a colon, if it does.
func (f fragment) firstBody() (body fragmentLine, found bool) {
	if !f.language.DepthIsStructure() {
		return body, false
	}
	var previous fragmentLine
	for _, line := range f.lines {
		if !line.code {
			continue
		}
		if _, open := f.lexer.Unmatched(0, line.start); previous.code && open == "" {
			return line, lastCode(f.lexer, previous.start, previous.text) == ':'
		}
		previous = line
	}
	return body, false
}

// lastCode returns the last character of a line that is neither white space nor in a comment, or 0.
// The line starts at the given offset of the lexer's text.
func lastCode(lexer *lang.Lexer, start int, line string) byte {
	if end := codeEnd(lexer, start, line); end > 0 {
		return line[end-1]
	}
	return 0
}

// codeEnd returns the length of a line up to and with its lastCode.
func codeEnd(lexer *lang.Lexer, start int, line string) int {
	for i := len(line) - 1; i >= 0; i-- {
		if !isBlank(line[i:i+1]) && !lexer.KindAt(start+i).IsComment() {
			return i + 1
		}
	}
	return 0
}

// spaceUnit returns the least number of spaces by which a code line is deeper than base, or 0 if none is by 2 or more.
func (f fragment) spaceUnit(base string) int {
	least := 0
	for _, line := range f.lines {
		extra := strings.TrimPrefix(indentation(line.text), base)
		if strings.Contains(extra, "\t") && line.code {
			return 0 // its spaces only align
		}
		if line.code && len(extra) >= 2 && (least == 0 || len(extra) < least) {
			least = len(extra)
		}
	}
	return least
}

// inOwnKind returns a function that turns a fragment's tabs into the page's spaces, or its spaces into
// the page's tabs, since few languages let the two mix. near is where the fragment goes.
func (p *page) inOwnKind(f fragment, base string, near int) func(string) string {
	isIndented := p.language.Tabs || strings.Contains(p.text, "\n\t") || strings.Contains(p.text, "\n  ")
	if isIndented && !p.hasEveryIndentationOf(f) {
		if unit := p.unit(near); unit != "\t" {
			return strings.NewReplacer("\t", unit).Replace
		}
		if width := f.spaceUnit(base); width > 0 {
			return strings.NewReplacer(strings.Repeat(" ", width), "\t").Replace
		}
	}
	return func(extra string) string { return extra }
}

// hasEveryIndentationOf reports whether each line of a fragment's code is indented as some line of the
// page's is. The fragment then follows the page, even one that mixes tabs and spaces.
func (p *page) hasEveryIndentationOf(f fragment) bool {
	used := map[string]bool{"": true}
	for _, line := range newFragment(p.text, p.language).lines {
		if line.code {
			used[indentation(line.text)] = true
		}
	}
	return !slices.ContainsFunc(f.lines, func(line fragmentLine) bool { return line.code && !used[indentation(line.text)] })
}

// moveToDepth returns lines whose first one stands at the given depth, and the others as they stood to
// it. near is where they go.
func (p *page) moveToDepth(lines, depth string, near int) string {
	if p.language.Layout == lang.Prose {
		return lines
	}
	f, base := newFragment(lines, p.language), firstIndentation(lines)
	return f.rebased(base, depth, p.inOwnKind(f, base, near))
}

// sentToDepth is moveToDepth for a declaration that a caller wrote, whose first line may have been trimmed.
// The result has no blank lines at its start, and no ending.
func (p *page) sentToDepth(sent, depth string, near int) string {
	lines := withoutBlankEdges(text.ToLF(sent))
	if indentation(lines) == "" && newFragment(lines, p.language).laterLinesStandAt(depth, depth) {
		lines = depth + lines
	}
	return p.moveToDepth(lines, depth, near)
}

// shallowest returns the least indentation among the lines of code in a span.
func (p *page) shallowest(lines span) string {
	least := firstIndentation(p.at(lines))
	for _, line := range newFragment(p.at(lines), p.language).lines {
		if own := indentation(line.text); line.code && len(own) < len(least) {
			least = own
		}
	}
	return least
}
