package lsp

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/filewright/filewright/internal/text"
)

const (
	maxMessage = 300
	maxShown   = 200
)

// comparison tells the errors that changes caused from those that were there before.
type comparison struct {
	project *project
	changes []Change
	// before and after are the open documents at the two times.
	before, after map[string]string
	// tainted is set if the old errors may include new ones, because a server that had only just
	// started read the new texts from disk.
	tainted bool
}

// located is an error with the text of its line.
type located struct {
	diagnostic
	line string
}

func (c comparison) newErrors(old, found map[string][]diagnostic, server string) []Diagnostic {
	touched := map[string]bool{}
	if c.tainted {
		for _, change := range c.changes {
			maps.Copy(touched, lostWords(change.Before, change.After))
			maps.Copy(touched, lostWords(change.After, change.Before))
		}
	}
	var all []Diagnostic
	for path, current := range found {
		origin := c.origin(path)
		after, isOpen := c.after[path]
		if len(current) == 0 || !isOpen && !c.tainted && slices.Equal(current, old[path]) {
			continue
		}
		if !isOpen {
			onDisk, readable := c.project.read(path)
			if !readable {
				continue
			}
			after = onDisk
		}
		before, wasOpen := c.before[origin]
		if !wasOpen {
			before = after
		}
		// An error that names a word which the change brought or took away is taken to be its doing.
		earlier := slices.DeleteFunc(locate(old[origin], before), func(e located) bool { return mentions(e.Message, nil, touched) > 0 })
		for _, e := range subtract(locate(current, after), earlier) {
			all = append(all, Diagnostic{
				Path:    path,
				Line:    max(e.Range.Start.Line, 0) + 1,
				Column:  column(e.line, e.Range.Start.Character),
				Message: text.Summary(e.Message, maxMessage),
				Text:    text.Excerpt(e.line, maxShown),
				Server:  server,
			})
		}
	}
	return all
}

// origin returns the path that a file had before the changes, if it was moved as it is.
func (c comparison) origin(path string) string {
	created := slices.IndexFunc(c.changes, func(change Change) bool { return change.Created && change.Path == path })
	for _, change := range c.changes {
		if created >= 0 && change.Deleted && change.Before == c.changes[created].After {
			return change.Path
		}
	}
	return path
}

func locate(errors []diagnostic, src string) []located {
	lines := strings.Split(text.ToLF(src), text.LF)
	out := make([]located, len(errors))
	for i, d := range errors {
		out[i].diagnostic = d
		if line := d.Range.Start.Line; 0 <= line && line < len(lines) {
			out[i].line = lines[line]
		}
	}
	return out
}

// subtract pairs off errors that are the same, wherever they have moved, and returns the rest of
// current. Those on an identical line go first, so that of two alike the right one is left. There
// numbers do not count, since a message may name another line.
func subtract(current, earlier []located) []located {
	for _, key := range []func(located) string{
		func(e located) string {
			return strings.Join(strings.FieldsFunc(e.Message, unicode.IsDigit), "") + "\n" + strings.TrimSpace(e.line)
		},
		func(e located) string { return e.Message },
	} {
		inCurrent, inEarlier := tally(current, key), tally(earlier, key)
		current, earlier = without(current, inEarlier, key), without(earlier, inCurrent, key)
	}
	return current
}

func tally(errors []located, key func(located) string) map[string]int {
	counts := map[string]int{}
	for _, e := range errors {
		counts[key(e)]++
	}
	return counts
}

// without drops as many errors of each key as counts has, and uses counts up.
func without(errors []located, counts map[string]int, key func(located) string) []located {
	return slices.DeleteFunc(errors, func(e located) bool {
		k := key(e)
		counts[k]--
		return counts[k] >= 0
	})
}

// column turns an offset in UTF-16 code units into a column in characters, counted from 1.
func column(line string, units int) int {
	at := 1
	for _, r := range line {
		units -= utf16.RuneLen(r)
		if units < 0 {
			break
		}
		at++
	}
	return at
}
