package check

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/text"
)

// sameWords reports whether formatted can be src laid out anew, rather than a message, a part of it
// or noise. Formatters move space and punctuation freely, but add or drop few words: a duplicate
// import, a string prefix, a comment that closes a namespace.
func sameWords(src, formatted string) bool {
	isControl := func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }
	if !utf8.ValidString(formatted) || strings.TrimSpace(formatted) == "" ||
		strings.ContainsFunc(formatted, isControl) && !strings.ContainsFunc(src, isControl) {
		return false
	}
	for _, pair := range [...]string{"{}", "[]"} {
		open := func(s string) int { return strings.Count(s, pair[:1]) - strings.Count(s, pair[1:]) }
		if open(src) != open(formatted) {
			return false
		}
	}
	before, total, last := letters(src)
	after, _, _ := letters(formatted)
	lost, lostAll := surplus(before, after)
	added, addedNew := surplus(after, before)
	cutShort := before[last] > after[last]
	return !cutShort && !lostAll && !addedNew && lost <= min(total/8, 24+total/1000) && added <= min(total*3/4, 48+total/100)
}

var ordinal = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ \t>]*\d+[.)] `) })

// letters returns how many letters each word of a text comes to, their sum, and the last word.
func letters(src string) (byWord map[string]int, total int, last string) {
	// Zeros come and go as numbers are normalized, and lists are numbered anew.
	separates := func(r rune) bool { return r == '0' || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	byWord = map[string]int{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(ordinal().ReplaceAllString(src, "")), separates) {
		byWord[word] += len(word)
		total, last = total+len(word), word
	}
	return byWord, total, last
}

// surplus counts the letters that a has more of than b, and tells whether b wholly lacks a word that no formatter makes or drops.
func surplus(a, b map[string]int) (count int, foreign bool) {
	const longestPrefix = 2 // of a string
	for word, n := range a {
		count += max(n-b[word], 0)
		isNumber := '0' <= word[0] && word[0] <= '9' || strings.Trim(word, "e123456789") == ""
		foreign = foreign || b[word] == 0 && len(word) > longestPrefix && !isNumber && word != "namespace" && word != "end" && word != "self"
	}
	return count, foreign
}

// lineEdit is an edit of the lines [first, end).
type lineEdit struct {
	text.Edit
	first, end int
}

func lineTexts(edits []lineEdit) []text.Edit {
	plain := make([]text.Edit, len(edits))
	for i, e := range edits {
		plain[i] = e.Edit
	}
	return plain
}

// lineEdits returns the edits that turn src into formatted, a line at a time where lines correspond.
// A plain diff would join the lines of the change with unformatted neighbours into one block.
func lineEdits(src, formatted string) []lineEdit {
	oldLines, newLines := text.SplitLines(src), text.SplitLines(formatted)
	var edits []lineEdit
	from, to, offset := 0, 0, 0
	take := func(oldCount, newCount int) {
		old, replacement := strings.Join(oldLines[from:from+oldCount], ""), strings.Join(newLines[to:to+newCount], "")
		if old != replacement {
			edits = append(edits, lineEdit{text.Edit{Start: offset, End: offset + len(old), New: replacement}, from, from + oldCount})
		}
		from, to, offset = from+oldCount, to+newCount, offset+len(old)
	}
	for _, b := range text.DiffLines(withoutLayout(oldLines), withoutLayout(newLines)) {
		for from < b.OldStart {
			take(1, 1)
		}
		if b.OldEnd-b.OldStart != b.NewEnd-b.NewStart {
			take(b.OldEnd-b.OldStart, b.NewEnd-b.NewStart)
		}
	}
	for from < len(oldLines) {
		take(1, 1)
	}
	return edits
}

func withoutLayout(lines []string) []string {
	keys := make([]string, len(lines))
	for i, line := range lines {
		keys[i] = strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) || strings.ContainsRune(`'";,`, r) {
				return -1
			}
			return r
		}, line)
	}
	return keys
}

// nearChange returns the edits of after that stay within the lines in which it differs from before.
func nearChange(before, after string, edits []lineEdit) []lineEdit {
	changed := text.DiffLines(text.SplitLines(before), text.SplitLines(after))
	var near []lineEdit
	for _, e := range edits {
		i := sort.Search(len(changed), func(i int) bool { return changed[i].NewEnd >= e.end })
		if i < len(changed) && changed[i].NewStart <= e.first {
			near = append(near, e)
		}
	}
	return near
}

// clashesInDepth reports whether a near edit indents a line anew beside a line that the formatter would
// indent anew too, but which stays. The two would no longer line up.
func clashesInDepth(src string, edits, near []lineEdit) bool {
	const reach = 3
	margin := func(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
	shifts := func(e lineEdit) bool {
		return e.first < e.end && e.New != "" && margin(src[e.Start:e.End]) != margin(e.New)
	}
	var shifted, staying []lineEdit
	for _, e := range edits {
		isNear := len(near) > 0 && near[0] == e
		if isNear {
			near = near[1:]
		}
		if shifts(e) && isNear {
			shifted = append(shifted, e)
		} else if shifts(e) {
			staying = append(staying, e)
		}
	}
	return slices.ContainsFunc(shifted, func(e lineEdit) bool {
		i := sort.Search(len(staying), func(i int) bool { return staying[i].end+reach > e.first })
		return i < len(staying) && staying[i].first < e.end+reach
	})
}
