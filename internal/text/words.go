package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Span is the bytes [Start, End) of a text.
type Span struct{ Start, End int }

// maxComparedWordBytes bounds the work of [ChangedWords].
const maxComparedWordBytes = 20 << 10

// ChangedWords returns the parts in which two texts differ, word by word and in order. No part holds an LF.
// It returns none if a text is empty, or the two are too long for such marks to help.
func ChangedWords(before, after string) (removed, added []Span) {
	if before == "" || after == "" || len(before)+len(after) > maxComparedWordBytes {
		return nil, nil
	}
	oldWords, newWords := SplitWords(before), SplitWords(after)
	oldAt, newAt := offsets(oldWords), offsets(newWords)
	for _, block := range DiffLines(oldWords, newWords) {
		for i := block.OldStart; i < block.OldEnd; i++ {
			removed = withWord(removed, before, Span{oldAt[i], oldAt[i+1]})
		}
		for i := block.NewStart; i < block.NewEnd; i++ {
			added = withWord(added, after, Span{newAt[i], newAt[i+1]})
		}
	}
	return removed, added
}

// withWord adds a word of s to the spans. It joins the last one if only spaces part them, so that
// "red fox" for "old dog" is one mark and not two.
func withWord(spans []Span, s string, word Span) []Span {
	if s[word.Start] == '\n' {
		return spans
	}
	if last := len(spans) - 1; last >= 0 && strings.Trim(s[spans[last].End:word.Start], " ") == "" {
		spans[last].End = word.End
		return spans
	}
	return append(spans, word)
}

// SplitWords cuts a text into words, runs of blanks, and single other characters. Joined, they are the text.
func SplitWords(s string) []string {
	var words []string
	for s != "" {
		first, size := utf8.DecodeRuneInString(s)
		rest := s[size:]
		switch {
		case IsWordRune(first):
			rest = strings.TrimLeftFunc(rest, IsWordRune)
		case first == ' ' || first == '\t':
			rest = strings.TrimLeft(rest, " \t")
		}
		words, s = append(words, s[:len(s)-len(rest)]), rest
	}
	return words
}

// IsWordRune reports whether r is a letter, an accent, a digit or an underscore.
func IsWordRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}
