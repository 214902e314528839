package engine

import (
	"errors"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/notebook"
	"github.com/filewright/filewright/internal/patch"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// A notebook has two texts: its JSON, and the sources of its cells. A caller may have read either, so
// this file decides which one a change is written for. The usual code then finds its place in that one.

// cells returns a stand-in for the file whose text is the sources of its cells, or nil if it is no notebook.
// It is for finding places only: fromCells turns a revision of it into one that can be saved.
func (f *textFile) cells() *textFile {
	if !notebook.HasExtension(f.path.Name()) || !f.Encoding.Known() {
		return nil
	}
	book, ok := notebook.Parse(f.Text)
	if !ok {
		return nil
	}
	view := f.withText(book.Text)
	view.book = book
	return view
}

// language returns that of a notebook's code for the stand-in that shows its cells. For any other file it is nil: the name tells.
func (f *textFile) language() *lang.Language {
	if f.book == nil {
		return nil
	}
	if language, found := lang.Called(f.book.Language); found {
		return language
	}
	return lang.Named(lang.Unknown)
}

// withText returns a stand-in for the file that has another text.
func (f *textFile) withText(content string) *textFile {
	return &textFile{Document: text.Bytes(content, text.UTF8()), path: f.path, raw: content, version: f.version}
}

// fromCells returns the revision of the file's JSON that has the effect of edits of its cells.
func (f *textFile) fromCells(cells *textFile, edits []text.Edit) (revision, error) {
	lifted, err := cells.book.Lift(edits)
	if err != nil {
		return revision{}, fault.From(err).About(f.path.String() + ": ")
	}
	return f.revise(lifted...), nil
}

// checkNotebook refuses a revision after which a sound notebook would not open.
func (d *draft) checkNotebook(f *textFile, r revision) error {
	if !notebook.HasExtension(f.path.Name()) {
		return nil
	}
	line, reason := notebook.CheckJSON(r.after)
	if reason == nil {
		return nil
	}
	if _, before := notebook.CheckJSON(f.Text); before != nil {
		d.tx.Note("%s is changed as plain text, and is not valid JSON before or after (line %d: %v).", f.path, line, reason)
		return nil
	}
	return fault.New(fault.Syntax, "the notebook %s would no longer be valid JSON (line %d: %v), so nothing was changed.", f.path, line, reason).
		Try("edit a cell with both the old and the new text as they stand in it, with no JSON quoting").Try("give both as JSON")
}

// placeInAny is place for a file that may be a notebook. Some edits of one request may be written for
// its cells and others for its JSON, so it places them a run at a time.
func (ed *editor) placeInAny(file *textFile, all *fileEdits) (revision, error) {
	cells := file.cells()
	if cells == nil {
		return ed.place(file, all)
	}
	done, originalCells := revision{after: file.Text}, cells
	for start := 0; start < len(all.edits); {
		now := file.withText(done.after)
		if start > 0 {
			now.original, cells = file, now.cells()
		}
		if start > 0 && cells != nil {
			cells.original = originalCells
		}
		run, inCells := nextRun(all, start, now, cells)
		found, err := ed.placeRun(now, cells, run, inCells)
		if err != nil {
			return revision{}, err
		}
		done = revision{edits: text.Compose(done.edits, found.edits, found.after), after: found.after}
		start += len(run.edits)
	}
	return ed.withoutDeletedCells(file, done, all.edits), nil
}

// nextRun returns the edits from start on that are written for one text, and whether that is the cells.
func nextRun(all *fileEdits, start int, file, cells *textFile) (run *fileEdits, inCells bool) {
	end := len(all.edits)
	if cells != nil {
		inCells = subjectOf(all.edits[start], file, cells) != forJSON
		// An edit whose text is in neither may be for what an earlier one brings, so it starts a run of its own.
		sameSubject := func(edit Edit) bool {
			subject := subjectOf(edit, file, cells)
			return subject != unclear && (subject == forCells) == inCells
		}
		end = start + 1
		for end < len(all.edits) && sameSubject(all.edits[end]) {
			end++
		}
	}
	return &fileEdits{path: all.path, edits: all.edits[start:end], indexes: all.indexes[start:end]}, inCells
}

// placeRun finds the places of edits in a notebook's cells, or in its JSON. cells is nil if earlier edits have left the JSON invalid.
func (ed *editor) placeRun(file, cells *textFile, run *fileEdits, inCells bool) (revision, error) {
	if !inCells {
		return ed.placeInJSON(file, cells, run)
	}
	found, err := ed.place(cells, run)
	if failed, ok := errors.AsType[unplaced](err); ok && failed[0].Err.Code == fault.NoMatch && failed[0].edit.Plain() {
		// Lines of JSON with a slip in their indentation are in neither text exactly.
		inJSON, jsonErr := ed.placeInJSON(file, cells, run)
		nearerToJSON := hasJSONKey(run.edits[0].Old) && !hasJSONKey(cells.Text)
		if jsonErr == nil || nearerToJSON {
			return inJSON, jsonErr
		}
	}
	if err != nil {
		return revision{}, err
	}
	edits, err := ed.sparingImages(run, found.edits, cells.book.ImagesInText())
	if err != nil {
		return revision{}, err
	}
	return file.fromCells(cells, edits)
}

func hasJSONKey(s string) bool { return strings.Contains(s, `": `) }

func (ed *editor) placeInJSON(file, cells *textFile, run *fileEdits) (revision, error) {
	found, err := ed.place(file, run)
	if err != nil || cells == nil {
		return found, err
	}
	edits, err := ed.sparingImages(run, found.edits, cells.book.ImagesInJSON())
	if err != nil {
		return revision{}, err
	}
	// Text with the JSON's own quotes speaks for itself. With any other, the caller may have meant a cell.
	escapesGuessed := func(edit Edit) bool { return strings.Contains(cells.Text, edit.Old) && strings.Contains(edit.New, `\`) }
	if slices.ContainsFunc(run.edits, escapesGuessed) {
		ed.tx.Note(`The backslashes in %s are taken as the escapes of the notebook's JSON, so \\ is one backslash in the cell.`, wording.NewText)
	}
	missesCells := func(edit Edit) bool {
		return !strings.Contains(cells.Text, edit.Old) && !strings.ContainsAny(edit.Old, `"\`)
	}
	if slices.ContainsFunc(run.edits, missesCells) {
		ed.tx.Note("%s is in no cell's source, so the edit goes to the rest of the notebook's JSON.", wording.OldText)
	}
	return file.revise(edits...), nil
}

// sparingImages drops the changes that lie inside image data, where a short word stands by chance.
// A run with a long old text, as one that replaces an image has, is taken as it is.
func (ed *editor) sparingImages(run *fileEdits, changes []text.Edit, images []notebook.Span) ([]text.Edit, error) {
	const longestByChance = 8
	isShort := func(edit Edit) bool { return edit.Old != "" && len(edit.Old) <= longestByChance }
	if !slices.ContainsFunc(run.edits, isShort) {
		return changes, nil
	}
	kept := slices.DeleteFunc(slices.Clone(changes), func(e text.Edit) bool {
		inside := func(data notebook.Span) bool { return data.Start <= e.Start && e.End <= data.End }
		return e.End-e.Start <= longestByChance && slices.ContainsFunc(images, inside)
	})
	switch len(kept) {
	case len(changes):
	case 0:
		return nil, fault.New(fault.NoMatch, "in %s, %s stands only inside the data of an image, by chance. No cell has it.", run.path, wording.OldText)
	default:
		ed.tx.Note("Matches inside image data are left alone.")
	}
	return kept, nil
}

// subject is the text of a notebook that an edit is written for.
type subject int

const (
	unclear subject = iota
	forCells
	forJSON
)

func subjectOf(edit Edit, file, cells *textFile) subject {
	old := text.ToLF(edit.Old)
	has := func(content string) bool { return old != "" && strings.Contains(text.ToLF(content), old) }
	inCells := has(cells.Text)
	switch {
	case edit.Symbol != "", inCells && (!edit.Plain() || !has(file.Text)):
		return forCells
	case !has(file.Text):
		return unclear
	case !inCells:
		return forJSON
	}
	// Both have it, as they do most short texts: `r = 2` needs no escapes.
	linePicksJSON := edit.Line > 0 && cells.book.CellOnLine(edit.Line) == nil && strings.Contains(lineAt(file.Text, edit.Line), old)
	before, _, _ := strings.Cut(cells.Text, old)
	if linePicksJSON || !strings.Contains(old, `\`) && notebook.LooksEscaped(before, edit.New) {
		return forJSON
	}
	return forCells
}

func lineAt(content string, number int) string {
	for line := range strings.Lines(text.ToLF(content)) {
		number--
		if number == 0 {
			return line
		}
	}
	return ""
}

// placeInAny is place for a file that may be a notebook.
func (p *patcher) placeInAny(section patch.Section, file *textFile) (revision, error) {
	cells := file.cells()
	if cells == nil || p.isForJSON(section, file, cells) {
		found, err := p.place(section, file)
		if err == nil && found.recode != nil { // which save takes for a whole new text
			err = p.checkNotebook(file, found)
		}
		return found, err
	}
	found, err := p.place(section, cells)
	if err != nil {
		return revision{}, err
	}
	return file.fromCells(cells, found.edits)
}

// isForJSON reports whether a section is written for a notebook's JSON, as a diff from git is.
func (p *patcher) isForJSON(section patch.Section, file, cells *textFile) bool {
	const linesLookedAt = 200
	sought := text.SplitLines(section.Sought())
	onlyInJSON, onlyInCells := 0, 0
	for _, line := range sought[:min(len(sought), linesLookedAt)] {
		line = strings.TrimSpace(line)
		switch inJSON, inCells := strings.Contains(file.Text, line), strings.Contains(cells.Text, line); {
		case inJSON && !inCells:
			onlyInJSON++
		case inCells && !inJSON:
			onlyInCells++
		}
	}
	if onlyInJSON != onlyInCells {
		return onlyInJSON > onlyInCells
	}
	// The old lines do not tell, so the new ones must.
	result, failures := section.Apply(p.ctx, file.Text, match.Options{Name: file.path.String()})
	if _, err := notebook.CheckJSON(result.Text); len(failures) > 0 || err != nil {
		return section.Op == patch.Add
	}
	return len(sought) == 0 || slices.ContainsFunc(result.Edits, func(e text.Edit) bool { return notebook.LooksEscaped("", e.New) })
}
