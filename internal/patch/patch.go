// Package patch reads V4A patches, unified diffs and SEARCH/REPLACE blocks, and applies their hunks
// to a file's content. It does no I/O.
package patch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/text"
)

// Op is what a section does to its file.
type Op int

const (
	// Add creates Path.
	Add Op = iota
	// Update changes Path, and moves it if NewPath is set.
	Update
	// Delete removes Path.
	Delete
	// Copy creates NewPath from Path.
	Copy
)

// File is one section of a patch.
type File struct {
	Op Op
	// Path is the file that the section starts from, and NewPath the destination of a move or copy.
	Path, NewPath string
	// OtherPaths are what the headers of a diff may mean instead of Path. If Path does not exist,
	// the first of them that does is the file.
	OtherPaths []string
	// MayCreate says that an Update starts from an empty file, so a missing one is to be added.
	MayCreate bool
	// MayFill says that an Add may find its file there, if it is empty.
	MayFill bool
	// Prunes says that the folders which a Delete or a move leaves empty go too, as with git apply and GNU patch.
	Prunes bool
	// Executable is set if the patch gives the file a mode.
	Executable *bool

	hunks []hunk
	// blob is the abbreviated hash that git gave the content before the change.
	blob string
	// doubt is a warning for the caller, if the section is applied.
	doubt string
	// commit is the same for the sections of one git diff, and 0 for all others.
	commit int
}

// hunk is a match.Hunk whose last lines may lack an ending, as a unified diff can say.
type hunk struct {
	match.Hunk
	// numbered says that it comes from a diff that gives its line.
	numbered bool
	// newLine is the line at which its header says that New starts, or 0.
	newLine int
}

const bom = "\uFEFF"

// Parse returns the sections of a patch in any of the formats. They are to be applied in order,
// each to the result of those before, and one path may occur several times.
// An error is a *fault.Error with the code invalid_patch.
func Parse(patch string) ([]File, error) {
	files, err := parseAny(patch)
	for _, f := range files {
		for _, name := range [...]string{f.Path, f.NewPath} {
			if strings.HasSuffix(name, "/") {
				return nil, fault.New(fault.InvalidPatch, "%s ends in a slash, and a patch works on files. Give the file's whole path.", text.QuoteName(text.Clip(name, 200)))
			}
		}
	}
	return files, err
}

func parseAny(patch string) ([]File, error) {
	r := newReader(patch)
	if len(r.lines) == 1 && strings.Count(patch, `\n`) > 1 {
		return nil, fault.New(fault.InvalidPatch, "the patch is one line, with \\n where its line breaks belong. Send it again, escaped once less.")
	}
	r.unindentFirstPart()
	for i := range r.lines {
		switch {
		case isMarker(r.line(i), beginPatch) && (isGitHeader(r.line(i+1)) || r.startsSection(i+1)):
			if !slices.ContainsFunc(r.lines, func(line string) bool { return isMarker(line, endPatch) }) {
				return nil, r.unclosedAt(len(r.lines) - 1)
			}
			return parseUnified(r)
		case startsV4A(r.line(i)):
			return parseV4A(r, i)
		case r.startsSection(i), isGitHeader(r.line(i)), isCombinedHeader(r.line(i)), isBinaryNotice(r.line(i)):
			return parseUnified(r)
		case searchMarker(r.line(i)) > 0:
			return parseBlocks(r)
		case strings.HasPrefix(r.line(i), "@@ -"):
			return nil, r.errorAt(i, "this hunk names no file. Put `--- a/path` and `+++ b/path` above it")
		case unknownMarker().MatchString(r.line(i)):
			return nil, r.unknownMarkerAt(i)
		}
	}
	problem := "the text is in none of the patch formats"
	if strings.TrimSpace(patch) == "" {
		problem = "the patch is empty"
	}
	return nil, fault.New(fault.InvalidPatch, "%s. Send `*** Begin Patch`, `*** Update File: path`, `@@`, lines that start with a space, - or +, "+
		"and `*** End Patch`; or a unified diff; or SEARCH/REPLACE blocks.", problem)
}

// reader holds the lines of a patch, without their LF.
type reader struct{ lines []string }

func newReader(patch string) *reader {
	patch = strings.TrimPrefix(patch, bom)
	// A patch that travelled as CRLF has it on every line. In any other, a CR belongs to the file.
	if endings := text.CountEndings(strings.TrimSuffix(patch, text.LF)); endings.LF == 0 {
		if patch = strings.ReplaceAll(patch, text.CRLF, text.LF); endings.CRLF > 0 {
			patch = strings.TrimSuffix(patch, text.CR)
		}
	}
	return &reader{strings.Split(strings.TrimSuffix(patch, text.LF), text.LF)}
}

// line returns a line, counted from 0, or "" beyond the end.
func (r *reader) line(i int) string {
	if i >= len(r.lines) {
		return ""
	}
	return r.lines[i]
}

// unindentFirstPart unindents a patch of any format from its first header or marker on.
func (r *reader) unindentFirstPart() {
	for i, line := range r.lines {
		line = strings.TrimLeft(line, " \t")
		if startsV4A(line) || isGitHeader(line) || searchMarker(line) > 0 ||
			strings.HasPrefix(line, "--- ") && strings.HasPrefix(strings.TrimSpace(r.line(i+1)), "+++ ") {
			r.unindent(i)
			return
		}
	}
}

// unindent takes off the margin of a patch that is indented as a whole, from the given line on.
func (r *reader) unindent(start int) {
	first := r.lines[start]
	margin := first[:len(first)-len(strings.TrimLeft(first, " \t"))]
	end := len(r.lines)
	if last := slices.IndexFunc(r.lines, func(line string) bool { return strings.TrimRight(line, " \r") == margin+"*** "+endPatch }); last > start {
		end = last + 1
	}
	if margin == "" || slices.ContainsFunc(r.lines[start:end], func(line string) bool { return !isEmpty(line) && !strings.HasPrefix(line, margin) }) {
		return
	}
	for i := start; i < end; i++ {
		r.lines[i] = strings.TrimPrefix(r.lines[i], margin)
	}
}

func (r *reader) errorAt(i int, format string, args ...any) error {
	const shown = 80
	return fault.New(fault.InvalidPatch, "line %d of the patch, %q: %s.", i+1, text.Clip(r.line(i), shown), fmt.Sprintf(format, args...))
}

func isEmpty(line string) bool { return line == "" || line == text.CR }

func isFence(line string) bool {
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

// body gathers the lines of a hunk.
type body struct {
	old, new strings.Builder
	// blanks counts the empty lines since the last other one. They are context only if more follows.
	blanks int
	// otherOld is old without the empty lines that stand between added ones, which may have lost their +.
	otherOld strings.Builder
	adding   bool
	// oldUnended and newUnended say that the last line of that side has no LF.
	oldUnended, newUnended bool
}

// add takes a line that starts with a space, - or +. Any other is context that lost its space.
func (b *body) add(line string) {
	if isEmpty(line) {
		b.blanks++
		return
	}
	b.adding = b.adding && line[0] == '+'
	b.keepBlanks()
	switch b.adding = line[0] == '+'; line[0] {
	case '-':
		b.old.WriteString(line[1:] + text.LF)
		b.otherOld.WriteString(line[1:] + text.LF)
	case '+':
		b.new.WriteString(line[1:] + text.LF)
	default:
		line = strings.TrimPrefix(line, " ") + text.LF
		b.old.WriteString(line)
		b.otherOld.WriteString(line)
		b.new.WriteString(line)
	}
}

func (b *body) keepBlanks() {
	b.old.WriteString(strings.Repeat(text.LF, b.blanks))
	b.new.WriteString(strings.Repeat(text.LF, b.blanks))
	if !b.adding {
		b.otherOld.WriteString(strings.Repeat(text.LF, b.blanks))
	}
	b.blanks = 0
}

// hunk returns the lines gathered. counted says that a header's counts bear them out, so every empty line is context.
func (b *body) hunk(counted bool) hunk {
	if counted {
		b.keepBlanks()
	}
	h := hunk{Hunk: match.Hunk{Old: b.old.String(), New: b.new.String()}}
	switch other := b.otherOld.String(); {
	case counted || other == h.Old:
	case other == "": // empty lines alone name no place
		h.Old = ""
	default:
		h.OtherOld = other
	}
	if b.oldUnended {
		h.Old = strings.TrimSuffix(h.Old, text.LF)
	}
	if b.newUnended {
		h.New = strings.TrimSuffix(h.New, text.LF)
	}
	return h
}

func (b *body) empty() bool { return b.old.Len()+b.new.Len() == 0 }

// label numbers the hunks of a file, if it has several.
func (f *File) label() {
	for i := range f.hunks {
		if len(f.hunks) > 1 {
			f.hunks[i].Label = fmt.Sprintf("hunk %d", i+1)
		}
	}
}
