package check

import (
	"sort"
	"strings"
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
	// Zeros come and go as numbers are normalized.
	separates := func(r rune) bool { return r == '0' || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	balance, total, last := map[string]int{}, 0, ""
	for word := range strings.FieldsFuncSeq(strings.ToLower(src), separates) {
		balance[word] += len(word)
		total, last = total+len(word), word
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(formatted), separates) {
		balance[word] -= len(word)
	}
	lost, added := 0, 0
	for _, letters := range balance {
		lost += max(letters, 0)
		added += max(-letters, 0)
	}
	cutShort := balance[last] > 0
	return !cutShort && lost <= min(total/8, 24+total/1000) && added <= min(total*3/4, 48+total/100)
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
