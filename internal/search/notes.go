package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// Examples counts some files, and keeps the first few.
type Examples struct {
	Count int
	// First has those with a Detail before the others, and is otherwise sorted by path.
	First []Example
}

// Example is a file, and a word or two about it.
type Example struct {
	Path   workspace.Path
	Detail string
}

// Add counts a file.
func (e *Examples) Add(path workspace.Path, detail string) {
	e.merge(Examples{1, []Example{{path, detail}}})
}

func (e *Examples) merge(other Examples) {
	e.Count += other.Count
	e.First = append(e.First, other.First...)
	slices.SortFunc(e.First, func(a, b Example) int {
		return cmp.Or(cmp.Compare(min(len(b.Detail), 1), min(len(a.Detail), 1)), comparePaths(a.Path, b.Path))
	})
	e.First = e.First[:min(len(e.First), maxExamples)]
}

// List names the files, as in "a.txt (as gbk), b.txt and 3 more". lead stands before each Detail.
func (e Examples) List(lead string) string {
	var names []string
	for _, example := range e.First {
		name := example.Path.String()
		if example.Detail != "" {
			name += " (" + lead + example.Detail + ")"
		}
		names = append(names, name)
	}
	if more := e.Count - len(e.First); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}

// Notes returns all that a caller should know beside the matches and Skipped.
func (m *Matches) Notes() []wording.Phrase {
	var notes []wording.Phrase
	if m.Guessed.Count > 0 {
		notes = append(notes, wording.Say("Not UTF-8, and read by a guess: %s.%s", m.Guessed.List("as "), tryEncoding("if that reads wrong")))
	}
	return append(notes, m.Caveats()...)
}

// Caveats returns those of the Notes that tell of matches which may be missing or unmeant.
func (m *Matches) Caveats() []wording.Phrase {
	var notes []wording.Phrase
	if m.Doubtful.Count > 0 {
		notes = append(notes, wording.Say("Not UTF-8, so a match may be missed: %s.%s", m.Doubtful.List("it matches as "), tryEncoding("to be sure")))
	}
	var counts []string
	for _, part := range allParts {
		if count := m.KeptOut[part]; count > 0 {
			counts = append(counts, fmt.Sprintf("%d in %s", count, part))
		}
	}
	if counts != nil {
		notes = append(notes, wording.Say("Other matches, left out: %s.", strings.Join(counts, ", ")))
	}
	if m.Partless.Count > 0 {
		notes = append(notes, wording.Say("Left out, with matches but no known syntax for %s: %s.", wording.In, m.Partless.List("")))
	}
	if m.BesideCells.Count > 0 && m.TotalLines == 0 {
		notes = append(notes, wording.Say("Only the sources of a notebook's cells are searched. There is a match in the outputs or metadata of %s.", m.BesideCells.List("")))
	}
	return append(notes, m.Hints...)
}

func tryEncoding(when string) wording.Phrase {
	return wording.Optional(wording.Say(" Pass %s %s.", wording.Encoding, when))
}
