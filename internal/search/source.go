package search

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/notebook"
	"github.com/filewright/filewright/internal/search/pattern"
)

// source is a file's whole text as a search sees it. Most files need none, and are streamed. A
// notebook does, and so does any file in which only one Part is searched.
type source struct {
	// text is the file's, or for a notebook that of its cells, with each line at its own number.
	text []byte
	// notebook is nil for any other file.
	notebook *notebook.Notebook
	// bounds says where any match may lie, and is nil if that is anywhere.
	bounds pattern.Fence
	// part is nil if all parts are searched, or if they cannot be told apart.
	part *partFence
}

func newSource(name string, content []byte, in Part) source {
	if notebook.HasExtension(name) {
		if parsed, ok := notebook.Parse(string(content)); ok {
			return notebookSource(parsed, in)
		}
	}
	s := source{text: content}
	if in == "" {
		return s
	}
	const longestShebang = 256
	if language := lang.Of(name, string(content[:min(len(content), longestShebang)])); hasParts(language) {
		text := string(pattern.LoneCRsAsLFs(content))
		s.part = &partFence{in, text, partsOf(text, language)}
	}
	return s
}

// fence returns all that limits a match, or nil if nothing does.
func (s source) fence() pattern.Fence {
	switch {
	case s.part == nil:
		return s.bounds
	case s.bounds == nil:
		return s.part
	}
	return bothFences{s.bounds, s.part}
}

type bothFences struct{ a, b pattern.Fence }

func (f bothFences) MayStart(at int) bool { return f.a.MayStart(at) && f.b.MayStart(at) }
func (f bothFences) MayCover(at int) bool { return f.a.MayCover(at) && f.b.MayCover(at) }
func (f bothFences) MayEnd(at int) bool   { return f.a.MayEnd(at) && f.b.MayEnd(at) }

// countKeptOut adds to counts the matches that have none in the wanted part to stand for them.
func (s source) countKeptOut(counts PartCounts, matcher *pattern.Matcher) {
	var kept [][2]int
	matcher.Setting.Fence = s.fence()
	for match := range matcher.Matches(s.text) {
		kept = append(kept, [2]int{match[0], max(match[1], match[0]+1)})
	}
	matcher.Setting.Fence = s.bounds
	for match := range matcher.Matches(s.text) {
		for len(kept) > 0 && kept[0][1] <= match[0] {
			kept = kept[1:]
		}
		if len(kept) == 0 || kept[0][0] >= max(match[1], match[0]+1) {
			counts[s.part.partOf(match)]++
		}
	}
}

// notebookSource takes the cells that are not code for comments.
func notebookSource(parsed *notebook.Notebook, in Part) source {
	s := source{text: []byte(parsed.Text), notebook: parsed, bounds: newCellFence(parsed)}
	language, known := lang.Called(parsed.Language)
	if in == "" || !known || !hasParts(language) {
		return s
	}
	// Each cell is lexed by itself, so that a quote left open in one does not spoil the next.
	parts := make([]func(int) Part, len(parsed.Cells))
	s.part = &partFence{in, parsed.Text, func(at int) Part {
		cell := parsed.CellAt(at)
		switch {
		case cell == nil:
			return Code
		case cell.Kind != "code":
			return Comments
		case parts[cell.Number-1] == nil:
			parts[cell.Number-1] = partsOf(cell.Source, language)
		}
		return parts[cell.Number-1](at - cell.Start)
	}}
	return s
}

// cellFence keeps matches to the sources of a notebook's cells, and out of the images embedded there.
// It holds those runs in order.
type cellFence []sourceRun

type sourceRun struct {
	notebook.Span
	// endsLine says that the run ends in a line break, so that its end is already in the next line.
	endsLine bool
}

func newCellFence(parsed *notebook.Notebook) cellFence {
	var runs cellFence
	for i := range parsed.Cells {
		cell, from := &parsed.Cells[i], 0
		for _, image := range cell.ImageData() {
			runs, from = append(runs, sourceRun{Span: notebook.Span{Start: cell.Start + from, End: cell.Start + image.Start}}), image.End
		}
		last := notebook.Span{Start: cell.Start + from, End: cell.Start + len(cell.Source)}
		runs = append(runs, sourceRun{last, strings.HasSuffix(cell.Source, "\n")})
	}
	return runs
}

// reaching returns the run that holds an offset or ends there.
func (f cellFence) reaching(at int) (run sourceRun, found bool) {
	i, _ := slices.BinarySearchFunc(f, at, func(run sourceRun, at int) int { return run.End - at })
	if i == len(f) || f[i].Start > at {
		return sourceRun{}, false
	}
	return f[i], true
}

func (f cellFence) MayStart(at int) bool {
	run, found := f.reaching(at)
	return found && run.Start < run.End && (at < run.End || !run.endsLine)
}

func (f cellFence) MayCover(at int) bool {
	run, found := f.reaching(at)
	return found && at < run.End
}

func (cellFence) MayEnd(int) bool { return true }
