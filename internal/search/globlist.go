package search

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// items returns the globs that one string may stand for: itself, and those of the list that it may be.
func (r *globReader) items(list string) []string {
	items := splitList(list)
	if items == nil {
		return []string{list}
	}
	whole, _ := cutNegation(list)
	if _, err := r.compile(whole); err != nil {
		return items // it is too long for one glob, say
	}
	source, _, _ := r.anchor(whole) // compile has done the same
	if r.namesOddEntry(r.spellings(strings.TrimSuffix(source, "/"))) {
		return []string{list}
	}
	return append([]string{list}, items...)
}

// splitList returns the globs of "*.ts,*.tsx" or "*.ini *.txt", and nil for what is no list.
func splitList(list string) []string {
	var items []string
	for _, piece := range splitOutsideBrackets(list, ',') {
		if words := splitOutsideBrackets(piece, ' '); areWholeGlobs(words) {
			items = append(items, words...)
		} else {
			items = append(items, strings.TrimSpace(piece))
		}
	}
	if len(items) == 0 || len(items) == 1 && items[0] == list {
		return nil
	}
	return spreadNegation(items)
}

// areWholeGlobs tells "*.go src/ !vendor" from "*team notes*" and "!My Docs/*.md". Spaces are common
// in names, so each word must have a dot in its last element, stand for a folder's contents, or be one more exclusion.
func areWholeGlobs(words []string) bool {
	for i, word := range words {
		last := word[strings.LastIndexByte(word, '/')+1:]
		namesContents := last != word && strings.Trim(last, "*") == ""
		isFurtherExclusion := word[0] == '!' && (i > 0 || len(words) > 1 && words[1][0] == '!')
		if !strings.Contains(last, ".") && !namesContents && !isFurtherExclusion {
			return false
		}
	}
	return true
}

// spreadNegation reads a list whose only ! is at its start. "!*.log,*.tmp" leaves out both. But where
// a later glob covers the first, as in "!*_test.go,*.go", the first is an exception to it.
func spreadNegation(items []string) []string {
	first, negated := cutNegation(items[0])
	rest := items[1:]
	if !negated || slices.ContainsFunc(rest, func(item string) bool { return item[0] == '!' }) {
		return items
	}
	coversFirst := func(item string) bool {
		covers, _ := path.Match(path.Base(item), path.Base(first)) // a glob that it cannot read covers nothing
		return covers && path.Base(item) != path.Base(first) && path.Base(item) != "**"
	}
	if slices.ContainsFunc(rest, coversFirst) {
		return append(rest, items[0])
	}
	for i := range rest {
		rest[i] = "!" + rest[i]
	}
	return items
}

var braceList = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^{}]*,[^{}]*\}`) })

// withTightBraces returns *.{ts,py} for *.{ts, py}, which as it stands would miss every .py file.
func withTightBraces(glob string) string {
	if !strings.Contains(glob, " ") {
		return glob
	}
	return braceList().ReplaceAllStringFunc(glob, func(list string) string {
		choices := strings.Split(list[1:len(list)-1], ",")
		for i, choice := range choices {
			choices[i] = strings.Trim(choice, " ")
		}
		return "{" + strings.Join(choices, ",") + "}"
	})
}

// splitOutsideBrackets leaves out the pieces that are empty or blank.
func splitOutsideBrackets(list string, separator byte) []string {
	var pieces []string
	depth, start := 0, 0
	for i := 0; i < len(list); i++ {
		switch c := list[i]; {
		case c == '\\':
			i++
		case c == '{' || c == '[' || c == '(':
			depth++
		case c == '}' || c == ']' || c == ')':
			depth--
		case c == separator && depth <= 0:
			pieces, start = append(pieces, list[start:i]), i+1
		}
	}
	return slices.DeleteFunc(append(pieces, list[start:]), func(piece string) bool { return strings.TrimSpace(piece) == "" })
}
