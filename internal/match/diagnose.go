package match

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// Bounds of the lines that a refusal shows.
const (
	rowsShown    = 24
	rowsBytes    = 2200
	longestRow   = 400
	longestQuote = 60
)

// noMatch refuses the edit, with the nearest text as it is now.
func (s *search) noMatch() *refusal {
	terms := s.doc.terms
	r := refuse(fault.NoMatch, "%s is not in %s.", terms.old, s.doc.name())
	if s.doc.movedOn(s.edit.Old, span{}) {
		r.summary = fmt.Sprintf("%s is no longer in %s: an earlier edit of this call changes that text. Make the two one edit.", terms.old, s.doc.name())
	}
	if isBlank(s.edit.New) && s.closest == nil {
		r.summary += " If you deleted it before, there is nothing left to do."
	}
	r.details = func() string {
		if part := trim(s.edit.Old); s.hunk && s.closest == nil && part != "" {
			if hits := firstOccurrences(s.file.text, part, 2); len(hits) == 1 && s.isPartOfLine(span{hits[0], hits[0] + len(part)}) {
				first, last := s.file.lineAt(hits[0]), s.file.lineAt(hits[0]+len(part)-1)
				return " A patch matches whole lines, and this is only a part of:\n" + s.rows(first, last, first, hits[0]-s.file.starts[first])
			}
		}
		n := s.nearest()
		switch {
		case s.file.text == "":
			return " The file is empty."
		case n == nil:
			return " Nothing there is close to it. Check the path, then read the file and copy the text from it."
		}
		line, at, difference := n.firstDifference(terms.old, s.edit.Tolerance == Exact || s.closest != nil)
		if s.closest != nil && s.closest.objection != "" {
			difference += " (" + s.closest.objection + ")"
		}
		first, last := n.shown()
		state := ""
		if s.doc.edited() {
			state = ", with the earlier edits made"
		}
		return fmt.Sprintf(" The nearest text is at %s. At line %d, %s. Copy from the file as it is%s:\n%s",
			s.doc.linesOf(span{s.file.starts[first], s.file.end(last)}), s.doc.lineAt(s.file.starts[line]), difference, state,
			s.rows(min(first, line), max(last, line), line, at))
	}
	return r
}

func (s *search) isPartOfLine(at span) bool {
	source := s.file.text
	return !isBlank(source[lineStart(source, at.start):at.start]) || !isBlank(source[at.end:lineEnd(source, at.end)])
}

// extent returns the first and last line of the file that the old text would lie over.
func (n *near) extent() (first, last int) {
	head, tail := n.pairs[0], n.pairs[len(n.pairs)-1]
	first, last = max(0, head.file-head.old), min(n.file.count()-1, tail.fileEnd-1+len(n.old)-tail.oldEnd)
	if last > first && !n.file.isLine(last) {
		last--
	}
	return first, last
}

// shown returns the extent, widened at an end at which the file's lines hold less than the old
// text's that have no partner: the file may have wrapped those.
func (n *near) shown() (first, last int) {
	const most = 8
	first, last = n.extent()
	head, tail := n.pairs[0], n.pairs[len(n.pairs)-1]
	for added := 0; added < most && first > 0 && n.file.at[head.file]-n.file.at[first] < n.index.at[head.old]; added++ {
		first--
	}
	missing := len(n.index.skeleton.text) - n.index.at[tail.oldEnd]
	for added := 0; added < most && n.file.isLine(last+1) && n.file.at[last+1]-n.file.at[tail.fileEnd] < missing; added++ {
		last++
	}
	return first, last
}

// firstDifference describes where the old text, called by the given name, first leaves the file's.
// It looks for a difference in code, and unless there is none or formatting counts, no other.
func (n *near) firstDifference(name string, formatting bool) (line, offset int, description string) {
	if p := n.blamed; p != nil {
		return n.contrastPair(*p, name)
	}
	passes := []func(old, file int) bool{
		func(old, file int) bool { return n.index.line(old) != n.file.line(file) },
		func(old, file int) bool { return trim(n.old[old]) != trim(n.file.raw(file)) },
		func(old, file int) bool { return n.old[old] != n.file.raw(file) },
	}
	for pass, differ := range passes {
		counts := func(x *index, i int) bool {
			return pass == 2 || !x.blank(i) && (formatting || pass > 0 || !x.comments[i])
		}
		if line, offset, description = n.firstWhere(name, differ, counts, pass > 0); description != "" {
			return line, offset, description
		}
	}
	return n.pairs[0].file, 0, "the text is the same but for the line breaks around it"
}

// firstWhere describes the first pair that differs, or the first line that counts and has no partner.
func (n *near) firstWhere(name string, differ func(old, file int) bool, counts func(*index, int) bool, formatting bool) (line, offset int, description string) {
	old, file := 0, max(0, n.pairs[0].file-n.pairs[0].old)
	_, last := n.extent()
	for _, p := range append(n.pairs[:len(n.pairs):len(n.pairs)], linePair(len(n.old), last+1)) {
		for old < p.old && !counts(n.index, old) {
			old++
		}
		for file < p.file && !counts(n.file, file) {
			file++
		}
		switch {
		case old < p.old && file < p.file:
			offset, description = contrast(n.file.raw(file), n.old[old], name, false)
			return file, offset, description
		case old < p.old:
			return min(p.file, last), 0, fmt.Sprintf("%s has %s that the file lacks", name, describeLine(n.old[old]))
		case file < p.file && old > 0 && old < len(n.old):
			return file, 0, fmt.Sprintf("the file has %s that %s lacks", describeLine(n.file.raw(file)), name)
		case p.old == len(n.old):
		case p.wrapped() && !formatting && n.sameCode(p):
		case (p.wrapped() || differ(p.old, p.file)) && !n.onlyCutShort(p):
			return n.contrastPair(p, name)
		}
		old, file = p.oldEnd, p.fileEnd
	}
	return 0, 0, ""
}

// contrastPair names the first difference within a pair. Where its lines break differently, that is
// the first one of code, if there is any.
func (n *near) contrastPair(p pair, name string) (line, offset int, description string) {
	partial := p.old == 0 && !n.startsLine
	have, sent := n.codeOf(p)
	skip := 0
	if partial {
		skip = max(0, strings.Index(have, text.Clip(sent, 4)))
	}
	same := commonPrefix(have[skip:], sent)
	if !p.wrapped() || same == len(sent) || skip+same == len(have) {
		offset, description = contrast(n.file.raw(p.file), n.old[p.old], name, partial)
		return p.file, offset, description
	}
	line, ours := n.file.fromWord(p.file, skip+same)
	_, theirs := n.index.fromWord(p.old, same)
	_, description = contrast(ours, theirs, name, false)
	return line, len(n.file.raw(line)) - len(ours), description
}

// codeOf returns the two sides of a pair without their formatting and wrapping.
func (n *near) codeOf(p pair) (have, sent string) {
	return n.file.unwrapped().run(p.file, p.fileEnd), n.index.unwrapped().run(p.old, p.oldEnd)
}

func (n *near) sameCode(p pair) bool {
	have, sent := n.codeOf(p)
	return have == sent
}

// fromWord goes some bytes of code on from the start of a line. It returns the line reached, and its text from that word on.
func (x *index) fromWord(from, bytes int) (line int, rest string) {
	code := x.unwrapped()
	line = code.lineOf(code.at[from] + bytes)
	offset, _ := x.offsetOf(line, code.at[from]+bytes-code.at[line])
	offset = len(strings.TrimRightFunc(x.text[:offset], isWord))
	return line, trimLeft(x.text[offset:x.end(line)])
}

// onlyCutShort reports whether a pair is the first line of several, and differs only by starting inside the file's.
func (n *near) onlyCutShort(p pair) bool {
	return p.old == 0 && len(n.old) > 1 && !n.startsLine && indentOf(n.old[0]) == "" && strings.HasSuffix(n.file.raw(p.file), n.old[0]) &&
		n.index.line(0) != n.file.line(p.file)
}

func describeLine(line string) string {
	if isBlank(line) {
		return "a blank line"
	}
	return "a line " + quote(trim(line))
}

// contrast names the first difference of two lines, and returns its offset in the file's.
// If partial, the line that was sent may start anywhere in the file's.
func contrast(have, sent, name string, partial bool) (offset int, description string) {
	const probe = 6
	if trim(have) == trim(sent) && indentOf(have) != indentOf(sent) {
		return 0, fmt.Sprintf("the file indents by %s and %s by %s", describeSpace(indentOf(have)), name, describeSpace(indentOf(sent)))
	}
	offset, sent = len(indentOf(have)), trimLeft(sent)
	if at := strings.Index(have, text.Clip(sent, probe)); partial && at > offset {
		offset = at
	} else if at := strings.LastIndex(have, sent[max(0, len(sent)-probe):]); partial && at > 2*len(sent) {
		offset = len(text.Clip(have, at-len(sent)))
	}
	same := commonPrefix(have[offset:], sent)
	for same > 0 && isWord(lastRune(sent[:same])) && (isWord(firstRune(sent[same:])) || isWord(firstRune(have[offset+same:]))) ||
		same > 0 && isSpace(lastRune(sent[:same])) && (isSpace(firstRune(sent[same:])) || isSpace(firstRune(have[offset+same:]))) {
		_, size := utf8.DecodeLastRuneInString(sent[:same])
		same -= size
	}
	offset += same
	ours, theirs := tokens(text.Clip(have[offset:], longestRow)), tokens(text.Clip(sent[same:], longestRow))
	ours, theirs = untilAgreed(ours, theirs)
	return offset, fmt.Sprintf("the file has %s where %s has %s", describe(strings.Join(ours, "")), name, describe(strings.Join(theirs, "")))
}

// untilAgreed cuts two runs of tokens where they soonest agree again, and leaves each at least one.
func untilAgreed(a, b []string) (_, _ []string) {
	const reach = 24
	for sum := 1; sum < reach; sum++ {
		for i := max(0, sum-len(b)+1); i <= sum && i < len(a); i++ {
			if j := sum - i; a[i] == b[j] && (!isBlank(a[i]) || i == j) {
				if i == 0 || j == 0 {
					return a[:i+1], b[:j+1]
				}
				return a[:i], b[:j]
			}
		}
	}
	return a, b
}

func describe(s string) string {
	switch {
	case s == "":
		return "the end of the line"
	case isBlank(s):
		return describeSpace(s)
	}
	return quote(s)
}

func describeSpace(s string) string {
	switch {
	case strings.Trim(s, " ") == "":
		return text.Count(len(s), "space")
	case strings.Trim(s, "\t") == "":
		return text.Count(len(s), "tab")
	}
	return quote(s)
}

// quote returns the start of s in backticks, with invisible characters spelled out, and the code
// of its first character if that could be taken for another.
func quote(s string) string {
	clipped := text.Clip(s, longestQuote)
	out := "`" + strings.ReplaceAll(visible(clipped), "\t", "<tab>")
	if len(clipped) < len(s) {
		out += "…"
	}
	out += "`"
	if at := strings.IndexFunc(clipped, func(r rune) bool { return r >= utf8.RuneSelf }); at >= 0 && utf8.RuneCountInString(clipped) <= 16 {
		if r := firstRune(clipped[at:]); !isInvisible(r) && r != utf8.RuneError {
			out += fmt.Sprintf(" (%U)", r)
		}
	}
	return out
}

func isInvisible(r rune) bool {
	return r != '\t' && r != ' ' && (isSpace(r) || !unicode.IsGraphic(r))
}

// visible spells out the characters of s that cannot be seen, and the bytes that are not UTF-8.
func visible(s string) string {
	var out strings.Builder
	for i, r := range s {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(s[i:], "\uFFFD"):
			fmt.Fprintf(&out, "<0x%02X>", s[i])
		case isInvisible(r):
			fmt.Fprintf(&out, "<%U>", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// row returns a numbered line. A long one is cut to the part around the offset.
func row(number int, line string, offset, limit int) string {
	if len(line) > limit {
		if skip := len(text.Clip(line, min(offset-limit/3, len(line)-limit))); skip > 0 {
			line = "…" + line[skip:]
		}
		if clipped := text.Clip(line, limit+len("…")); len(clipped) < len(line) {
			line = clipped + "…"
		}
	}
	return strconv.Itoa(number) + "\t" + text.Clip(visible(line), 2*limit)
}

// rows returns the lines [first, last] numbered, or as many as fit around the offset in the line focus.
func (s *search) rows(first, last, focus, offset int) string {
	origin := s.doc.origins(false)
	render := func(line, offset int) string {
		return row(s.doc.originalLine(origin(s.file.starts[line])), s.file.raw(line), offset, longestRow)
	}
	rows := []string{render(focus, offset)}
	from, to, size := focus, focus, len(rows[0])
	for len(rows) < rowsShown && size < rowsBytes-longestRow && (from > first || to < last) {
		if from > first && (focus-from <= to-focus || to == last) {
			from--
			rows = append([]string{render(from, 0)}, rows...)
			size += len(rows[0])
		} else {
			to++
			rows = append(rows, render(to, 0))
			size += len(rows[len(rows)-1])
		}
	}
	if left := from - first + last - to; left > 0 {
		rows = append(rows, fmt.Sprintf("(%s left out; read the file for the rest)", text.Count(left, "line")))
	}
	return strings.Join(rows, "\n")
}
