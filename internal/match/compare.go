package match

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Objections: why text with the right characters is not what the edit names.
const (
	otherCode      = "the code differs"
	spaceInString  = "whitespace inside a string is content"
	spaceInToken   = "that space changes the meaning"
	breakInCode    = "that line break changes the meaning"
	commentInText  = "a line of a string is no comment"
	commentChanged = "the edit changes a line that the file does not have in that form"
	unseenLine     = "the edit would remove or strand a line that oldText does not show"
	otherStructure = "the lines are nested differently"
	unknownDepth   = "the indentation that newText should get there is unclear"
	partOfLine     = "oldText has only a part of that line, and the edit would damage the rest"
	weakEvidence   = "the comments differ and too little code agrees"
	commentedOut   = "that text is in a comment"
	repeatedLines  = "the lines repeat there, so only an exact copy shows that this was not done already"
	unclearEscapes = "oldText is escaped once too often, and it is unclear which escapes newText means"
)

// letters steps through the characters of a text's skeleton and the gaps between them.
type letters struct {
	text    string
	at      int
	pending []byte // the rest of a character that stands for several
	buffer  [16]byte
	// char is the present character, or endOfText. gap is the whitespace before it, which starts at gapAt.
	char  rune
	gap   string
	gapAt int
}

const endOfText = -1

func (l *letters) next() {
	l.gap, l.gapAt = "", l.at
	if len(l.pending) == 0 {
		gap := indentOf(l.text[l.at:])
		if l.gap, l.at = plainSpace(gap), l.at+len(gap); l.at == len(l.text) {
			l.char = endOfText
			return
		}
		var size int
		l.pending, size = appendPlain(l.buffer[:0], l.text[l.at:])
		l.at += size
	}
	char, size := utf8.DecodeRune(l.pending)
	l.char, l.pending = char, l.pending[size:]
}

// skipMark steps over the present character if it is there only because the line breaks after it.
func (l *letters) skipMark(at *junction) bool {
	mark, gap, rest := l.char, l.gap, l.text[l.at:]
	switch {
	case mark == '\\' && strings.HasPrefix(rest, "\n"):
		l.next()
		l.gap = gap + l.gap[1:]
	case mark == ',' && strings.Contains(indentOf(rest), "\n") && at.mayEndInComma(firstRune(trimLeft(rest))):
		l.next()
	default:
		return false
	}
	return true
}

// compare judges the differences between the file's text in s and sent. Neither starts or ends with whitespace.
func compare(file *index, s span, sent string) (used tolerances, objection string) {
	have := file.text[s.start:s.end]
	if have == sent {
		return 0, ""
	}
	if withoutLayout(have) != withoutLayout(sent) {
		used.add(tierTypography)
	}
	line := file.lineAt(s.start)
	ours, theirs := letters{text: have}, letters{text: sent}
	at := junction{lang: file.lang, macro: isMacro(file.line(line)) || isMacro(sent)}
	at.assigns = file.lang.recipes && s.start == file.starts[line]
	for {
		ours.next()
		theirs.next()
		for ours.char != theirs.char {
			if !file.lang.program || file.settingAt(s.start+ours.gapAt) != inCode || !ours.skipMark(&at) && !theirs.skipMark(&at) {
				return used, otherCode
			}
			used.add(tierWrapping)
		}
		if ours.char == endOfText {
			return used, ""
		}
		if at.after = ours.char; ours.gap != theirs.gap {
			at.setting = file.settingAt(s.start + ours.gapAt)
			tier, objection := at.judge(ours.gap, theirs.gap)
			if objection != "" {
				return used, objection
			}
			used.add(tier)
		}
		at.pass(ours.gap+theirs.gap != "")
	}
}

// isMacro reports whether a line is one of C's preprocessor.
func isMacro(line string) bool {
	return len(line) > 1 && line[0] == '#' && slices.ContainsFunc([]string{"define", "if", "elif", "include", "pragma", "undef", "endif", "else"},
		func(word string) bool { return strings.HasPrefix(line[1:], word) })
}

// withoutLayout returns s without its plain whitespace and the marks of wrapping.
func withoutLayout(s string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && isSpace(r) || r == ',' || r == '\\' {
			return -1
		}
		return r
	}, s)
}

// plainSpace returns whitespace without its typography.
func plainSpace(gap string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case hasNoWidth(r):
			return -1
		case r >= utf8.RuneSelf:
			return ' '
		}
		return r
	}, gap)
}
