package patch

import (
	"slices"
	"strings"
)

// The markers of V4A, which follow "***".
const (
	beginPatch = "Begin Patch"
	endPatch   = "End Patch"
	endOfFile  = "End of File"
	addFile    = "Add File:"
	updateFile = "Update File:"
	deleteFile = "Delete File:"
	moveFile   = "Move File:"
	moveTo     = "Move to:"
)

// cutMarker returns the marker on a line, whatever its padding and letter case, and what follows it.
func cutMarker(line string) (marker, rest string) {
	line, found := strings.CutPrefix(strings.TrimSpace(line), "***")
	if !found {
		return "", ""
	}
	line = strings.TrimSpace(line)
	for _, marker := range []string{beginPatch, endPatch, endOfFile, addFile, updateFile, deleteFile, moveFile, moveTo} {
		if len(line) >= len(marker) && strings.EqualFold(line[:len(marker)], marker) {
			rest = strings.TrimSpace(strings.TrimSuffix(line[len(marker):], " ***"))
			if len(rest) > 2 && rest[0] == '`' && strings.IndexByte(rest[1:], '`') == len(rest)-2 {
				rest = rest[1 : len(rest)-1]
			}
			return marker, rest
		}
	}
	return "", ""
}

func isMarker(line, marker string) bool {
	found, _ := cutMarker(line)
	return found == marker
}

func startsV4A(line string) bool {
	marker, _ := cutMarker(line)
	return marker == beginPatch || strings.HasSuffix(marker, "File:")
}

type v4aParser struct {
	*reader
	at      int
	lastEnd int // the line of the last End Patch
	files   []File
}

func parseV4A(r *reader, start int) ([]File, error) {
	p := &v4aParser{reader: r, at: start, lastEnd: -1}
	for i, line := range r.lines {
		if isMarker(line, endPatch) {
			p.lastEnd = i
		}
	}
	for i := range start {
		if err := r.checkTalk(i); err != nil {
			return nil, err
		}
	}
	opened, closed := -1, false
	filesBefore := 0 // the present envelope
	for p.at < len(r.lines) {
		line := r.line(p.at)
		marker, rest := cutMarker(line)
		switch {
		case marker == beginPatch && opened >= 0 && len(p.files) > filesBefore:
			return nil, r.unclosedAt(p.at - 1)
		case marker == beginPatch:
			opened, closed, filesBefore = p.at, false, len(p.files)
		case marker == endPatch:
			opened, closed = -1, true
		case strings.HasSuffix(marker, "File:"):
			if err := p.section(marker, rest); err != nil {
				return nil, err
			}
			closed = false
			continue
		case closed && (strings.HasPrefix(line, "@@") || marker == moveTo || isChange(line)) && !r.startsSection(p.at):
			return nil, r.errorAt(p.at, "this line comes after `*** End Patch`. Move that marker to the end")
		case closed && r.startsAnyPart(p.at):
			return nil, r.strayAt(p.at)
		case !closed && strings.TrimSpace(line) != "" && !isFence(line):
			return nil, r.errorAt(p.at, "expected `*** Add File: path`, `*** Update File: path`, `*** Delete File: path` or `*** End Patch`")
		}
		p.at++
	}
	switch {
	case opened >= 0:
		return nil, r.unclosedAt(len(r.lines) - 1)
	case len(p.files) == 0:
		return nil, r.errorAt(start, "the patch names no file. Add a section such as `*** Update File: path`")
	}
	renumber(p.files, false)
	return p.files, nil
}

func (r *reader) unclosedAt(i int) error {
	return r.errorAt(i, "the patch stops here without `*** End Patch`, so it may have been cut off. Send all of it")
}

func (r *reader) unknownMarkerAt(i int) error {
	return r.errorAt(i, "this is no marker. The sections are `*** Add File:`, `*** Update File:` and `*** Delete File:`; a line of the file needs a space, - or + before it")
}

// markerHere returns the marker on the present line of a section. One that starts with a space
// could be context in a file about patches, and counts only where it cannot be.
func (p *v4aParser) markerHere(inHunk bool) (marker, rest string) {
	line := p.line(p.at)
	marker, rest = cutMarker(line)
	if !inHunk || !strings.HasPrefix(line, " ") {
		return marker, rest
	}
	below := p.line(p.at + 1)
	next, _ := cutMarker(below)
	allPadded := p.lastEnd >= 0 && strings.HasPrefix(p.line(p.lastEnd), " ")
	switch {
	case marker == endPatch && p.at == p.lastEnd,
		marker != endPatch && allPadded,
		marker == updateFile && (strings.HasPrefix(below, "@@") || next == moveTo && below[0] == '*'),
		marker == endOfFile && next != "" && below[0] == '*':
		return marker, rest
	}
	return "", ""
}

func (p *v4aParser) section(marker, path string) error {
	header := p.at
	f := File{Op: Update, Path: path}
	p.at++
	var err error
	switch marker {
	case addFile:
		f.Op = Add
		err = p.addedLines(&f)
	case deleteFile:
		f.Op = Delete
		err = p.hunks(&f)
	case moveFile:
		from, to, _ := strings.Cut(path, " -> ")
		if f.Path, f.NewPath = strings.TrimSpace(from), strings.TrimSpace(to); f.NewPath == "" {
			return p.errorAt(header, "write a move as `*** Move File: old -> new`")
		}
		fallthrough
	default:
		err = p.hunks(&f)
	}
	changes := slices.ContainsFunc(f.hunks, func(h hunk) bool { return h.Old != h.New })
	switch {
	case f.Path == "":
		return p.errorAt(header, "the path is missing after the colon")
	case err != nil:
		return err
	case f.Op == Update && f.NewPath == "" && !changes:
		return p.errorAt(header, "this section changes nothing. Start each removed line with - and each added line with +")
	case f.Op == Delete && (f.NewPath != "" || slices.ContainsFunc(f.hunks, func(h hunk) bool { return h.New != "" })):
		return p.errorAt(header, "a deleted file takes no other lines. To change it, use `*** Update File:`")
	}
	f.label()
	p.files = append(p.files, f)
	return nil
}

// endsBare reports whether the present line closes the fence or here-document around a patch without an envelope.
func (p *v4aParser) endsBare() bool {
	line := p.line(p.at)
	return p.at > p.lastEnd && (isFence(line) || line == "EOF" && p.at == len(p.lines)-1)
}

func (p *v4aParser) addedLines(f *File) error {
	var b body
	for ; p.at < len(p.lines); p.at++ {
		line := p.line(p.at)
		marker, _ := p.markerHere(false)
		switch {
		case marker == endOfFile, b.empty() && strings.HasPrefix(line, "@@"):
		case marker != "" || p.endsBare():
			f.hunks = []hunk{b.hunk(false)}
			return nil
		case strings.HasPrefix(line, `\ No newline`):
			b.newUnended = true
		case strings.TrimSpace(line) == "":
			b.add("")
		case line[0] == '+':
			b.add(line)
		default:
			return p.errorAt(p.at, "every line of an added file must start with +")
		}
	}
	f.hunks = []hunk{b.hunk(false)}
	return nil
}

// isNamedBy reports whether a diff's headers could be the section's file, or are mere labels such as "before".
func (f *File) isNamedBy(before, after string) bool {
	names := func(name string) bool {
		return strings.HasSuffix("/"+f.Path, "/"+name) || strings.HasSuffix("/"+name, "/"+f.Path) || isBackupOf(name, f.Path)
	}
	labels := !looksLikePath(before) && !looksLikePath(after) && before != after
	return before != devNull && (labels || slices.ContainsFunc([]string{before, after, belowTop(before), belowTop(after)}, names))
}

func (p *v4aParser) hunks(f *File) error {
	var head hunkHeader
	b, opened := &body{}, false
	finish := func(atEnd bool) {
		if !b.empty() {
			h := b.hunk(false)
			head.place(&h, head.anchors)
			h.AtEnd = atEnd
			f.hunks, head = append(f.hunks, h), hunkHeader{}
		}
		b = &body{}
	}
	for ; p.at < len(p.lines) && !p.endsBare(); p.at++ {
		line := p.line(p.at)
		fresh := !opened && len(f.hunks) == 0 && b.empty()
		switch marker, rest := p.markerHere(!fresh); {
		case marker == moveTo && (rest == "" || f.NewPath != ""):
			return p.errorAt(p.at, "a file has one `*** Move to:`, with the new path after the colon")
		case marker == moveTo:
			f.NewPath = rest
		case marker == endOfFile:
			finish(true)
		case marker != "":
			finish(false)
			return nil
		case strings.HasPrefix(line, "@@"):
			finish(false)
			next := parseHunkHeader(line)
			next.anchors = append(head.anchors, next.anchors...)
			head, opened = next, true
		case strings.HasPrefix(line, "*** "):
			return p.unknownMarkerAt(p.at)
		case fresh && p.startsSection(p.at) && f.isNamedBy(headerName(line), headerName(p.line(p.at+1))):
			p.at++ // the headers of a unified diff, which repeat the path
		case fresh && p.startsSection(p.at), p.headsOneFile(p.at) && p.startsPart(p.at):
			return p.strayAt(p.at)
		case strings.HasPrefix(line, `\ No newline`), b.empty() && isEmpty(line):
		default:
			b.add(line)
		}
	}
	finish(false)
	return nil
}
