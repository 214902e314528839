package patch

import (
	"cmp"
	"slices"
	"strings"
)

func isGitHeader(line string) bool { return strings.HasPrefix(line, "diff --git ") }

func isCombinedHeader(line string) bool {
	return strings.HasPrefix(line, "diff --cc ") || strings.HasPrefix(line, "diff --combined ")
}

func isBinaryNotice(line string) bool {
	return line == "GIT binary patch" || strings.HasPrefix(line, "Binary files ") && strings.HasSuffix(line, " differ")
}

// startsCommit reports whether a line heads a commit in the output of git log or git format-patch.
func startsCommit(line string) bool {
	word, rest, _ := strings.Cut(line, " ")
	const hashLength = 40
	return (word == "From" || word == "commit") && len(rest) >= hashLength && strings.Trim(rest[:hashLength], "0123456789abcdef") == ""
}

// startsSection reports whether the "---" and "+++" of a file stand at a line.
func (r *reader) startsSection(i int) bool {
	return strings.HasPrefix(r.line(i), "--- ") && strings.HasPrefix(r.line(i+1), "+++ ")
}

// startsPart reports whether a line starts a hunk, a file or a commit.
func (r *reader) startsPart(i int) bool {
	line := r.line(i)
	return strings.HasPrefix(line, "@@") || isGitHeader(line) || isCombinedHeader(line) || startsCommit(line) || isBinaryNotice(line) ||
		r.startsSection(i) && strings.HasPrefix(r.line(i+2), "@@")
}

type unifiedParser struct {
	*reader
	at     int
	commit int
	fenced bool // the diff stands in a Markdown fence
	files  []File
}

func parseUnified(r *reader) ([]File, error) {
	p := &unifiedParser{reader: r, commit: 1}
	inProse := true // where a line that starts with - or + is no part of the patch
	for p.at < len(r.lines) {
		line := r.line(p.at)
		switch {
		case isGitHeader(line), r.startsSection(p.at):
			if err := p.section(); err != nil {
				return nil, err
			}
			inProse = false
			continue
		case isBinaryNotice(line):
			return nil, p.binary()
		case isCombinedHeader(line):
			return nil, r.errorAt(p.at, "the diff of a merge cannot be applied. Make a diff against one parent")
		case startsCommit(line):
			p.commit, inProse = p.commit+1, true
		case isFence(line):
			p.fenced = !p.fenced
			inProse = inProse || !isHunkLine(r.line(p.at+1))
		case line == "-- ":
			inProse = true
		case strings.HasPrefix(line, "@@"):
			return nil, r.errorAt(p.at, "this hunk is cut off from its file. Put `--- a/path` and `+++ b/path` above it")
		case !inProse && (strings.HasPrefix(line, "-") || strings.HasPrefix(line, "+")):
			return nil, r.errorAt(p.at, "this line is in no hunk. Put `@@` above it, and start every line of a hunk with a space, - or +")
		}
		p.at++
	}
	return inWorkingOrder(p.files), nil
}

func (p *unifiedParser) binary() error {
	return p.errorAt(p.at, "a binary file cannot be patched. Take its section out of the patch")
}

func (p *unifiedParser) section() error {
	header, f := p.at, File{Op: Update}
	var git gitHeaders
	if isGitHeader(p.line(p.at)) {
		if err := p.gitHeaders(&f, &git); err != nil {
			return err
		}
	}
	if p.startsSection(p.at) {
		before, after := headerName(p.line(p.at)), headerName(p.line(p.at+1))
		if acts := f.Op != Update || f.Executable != nil || git.to != ""; acts && !git.owns(before, after) {
			return p.errorAt(p.at, "this header and the `diff --git` above it name different files. Make the names agree, or give this file a `diff --git` line of its own")
		}
		git.name(&f, before, after)
		p.at += 2
	} else {
		git.name(&f, git.before, git.after)
	}
	if err := p.hunks(&f); err != nil {
		return err
	}
	if len(f.hunks) == 1 && f.Op == Update && f.NewPath == "" && !isGitHeader(p.line(header)) {
		if f.hunks[0].Old == "" && hasTimeZero(p.line(header)) {
			f.Op, f.OtherPaths = Add, nil
		} else if f.hunks[0].New == "" && hasTimeZero(p.line(header+1)) {
			f.Op = Delete
		}
	}
	changes := slices.ContainsFunc(f.hunks, func(h hunk) bool { return h.Old != h.New })
	switch {
	case f.Path == "" || f.Path == devNull || f.Op == Copy && f.NewPath == "":
		return p.errorAt(header, "the file has no name. Write `--- a/path` and `+++ b/path`")
	case f.Op == Update && f.NewPath == "" && f.Executable == nil && !changes:
		return p.errorAt(header, "this section changes nothing. Start each removed line with - and each added line with +")
	case f.Op == Add && slices.ContainsFunc(f.hunks, func(h hunk) bool { return strings.TrimSpace(h.Old) != "" }):
		return p.errorAt(header, "every line of an added file must start with +")
	}
	f.MayCreate = f.Op == Update && f.NewPath == "" && len(f.hunks) == 1 && f.hunks[0].Old == "" && f.hunks[0].Line == 1
	f.Prunes = f.Op == Delete || f.Op == Update && f.NewPath != ""
	f.OtherPaths = slices.DeleteFunc(f.OtherPaths, func(other string) bool { return other == f.Path || other == "" })
	f.label()
	p.files = append(p.files, f)
	return nil
}

// gitHeaders is what the lines from "diff --git" on say of a file's names.
type gitHeaders struct {
	before, after string // with their prefixes
	from, to      string // of a rename or copy
}

func (p *unifiedParser) gitHeaders(f *File, git *gitHeaders) error {
	git.before, git.after = gitNames(p.line(p.at)[len("diff --git "):])
	f.commit = p.commit
	for p.at++; p.at < len(p.lines); p.at++ {
		line := strings.TrimSuffix(p.line(p.at), "\r")
		value := ""
		is := func(keys ...string) bool {
			return slices.ContainsFunc(keys, func(key string) (found bool) {
				value, found = strings.CutPrefix(line, key+" ")
				return found
			})
		}
		mode := ""
		switch {
		case is("rename from"):
			git.from = unquoted(value)
		case is("copy from"):
			f.Op, git.from = Copy, unquoted(value)
		case is("rename to", "copy to"):
			git.to = unquoted(value)
		case is("new file mode"):
			f.Op, mode, f.Executable = Add, value, new(isExecutable(value))
		case is("new mode"):
			mode, f.Executable = value, new(isExecutable(value))
		case is("deleted file mode"):
			f.Op, mode = Delete, value
		case is("old mode"):
			mode = value
		case is("index"):
			f.blob, _, _ = strings.Cut(value, "..")
			_, mode, _ = strings.Cut(value, " ")
		case is("similarity index", "dissimilarity index"):
		case isBinaryNotice(line):
			return p.binary()
		default:
			return nil
		}
		if kind := map[string]string{"120000": "symbolic link", "160000": "submodule"}[mode]; kind != "" {
			return p.errorAt(p.at, "a %s cannot be patched. Take its section out of the patch", kind)
		}
	}
	return nil
}

func isExecutable(mode string) bool {
	return len(mode) >= 3 && strings.ContainsAny(mode[len(mode)-3:len(mode)-2], "1357")
}

// owns reports whether the names after "---" and "+++" are of git's file, with any prefix. A rename, a
// change of mode and an empty file need no such lines, so the ones that follow may be another file's.
func (git gitHeaders) owns(before, after string) bool {
	is := func(name, prefixed, plain string) bool {
		plain = cmp.Or(plain, belowTop(prefixed))
		return name == prefixed || name == plain || belowTop(name) == plain || belowTop(name) == prefixed
	}
	switch {
	case after == devNull:
		return git.to == "" && is(before, git.before, "")
	case before == devNull:
		return git.to == "" && is(after, git.after, "")
	}
	return is(after, git.after, git.to)
}

// name sets the paths of a section, from git's own headers as far as they go.
func (git gitHeaders) name(f *File, before, after string) {
	same := git.before != "" && (git.before == git.after || hasPrefixes(git.before, git.after) && git.before[2:] == git.after[2:])
	agree := (before == git.before || before == devNull) && (after == git.after || after == devNull)
	switch {
	case git.from != "" && git.to != "":
		f.Path, f.NewPath = git.from, git.to
	case same && agree:
		if f.Path = git.after; git.before != git.after {
			f.Path = git.after[2:]
		}
		if before == devNull {
			f.Op = Add
		} else if after == devNull {
			f.Op = Delete
		}
	case f.Op == Add:
		f.name(devNull, after)
	case f.Op == Delete:
		f.name(before, devNull)
	default:
		f.name(before, after)
	}
}

func (p *unifiedParser) hunks(f *File) error {
	var anchors []string
	for {
		next := p.at
		for next < len(p.lines) && isEmpty(p.line(next)) {
			next++
		}
		var head hunkHeader
		switch line := p.line(next); {
		case strings.HasPrefix(line, "@@"):
			head, p.at = parseHunkHeader(line), next+1
		case len(f.hunks) > 0 || !isHunkLine(line) || p.startsSection(next) || line == "-- ":
			return nil
		default:
			p.at = next // the first "@@" was left out
		}
		end, counted := p.endByCounts(head, f.commit > 0)
		if !counted {
			end = p.endByLines()
		}
		anchors = append(anchors, head.anchors...)
		if end == p.at {
			continue
		}
		h, err := p.hunk(end, counted)
		if err != nil {
			return err
		}
		h.Anchors, h.Heading, h.Line, h.numbered = anchors, head.heading, head.line(h.Old == ""), head.numbered
		if h.Old+h.New != "" {
			f.hunks, anchors = append(f.hunks, h), nil
		}
	}
}

func isHunkLine(line string) bool { return line != "" && strings.IndexByte(` -+\`, line[0]) >= 0 }

// endByCounts returns where the hunk ends, if its counts are borne out by the lines. They alone
// can tell a removed "-- a" and an added "++ b" from the headers of the next file.
func (p *unifiedParser) endByCounts(head hunkHeader, inGit bool) (end int, ok bool) {
	old, added := head.oldCount, head.newCount
	for end = p.at; head.numbered && (old > 0 || added > 0 || strings.HasPrefix(p.line(end), `\`)); end++ {
		line := p.line(end)
		if end == len(p.lines) || !isHunkLine(line) && !isEmpty(line) {
			return 0, false
		}
		if !inGit && p.startsSection(end) && p.startsPart(end) && namesOneFile(headerName(line), headerName(p.line(end+1))) {
			return 0, false
		}
		if !strings.HasPrefix(line, "+") && !strings.HasPrefix(line, `\`) {
			old--
		}
		if !strings.HasPrefix(line, "-") && !strings.HasPrefix(line, `\`) {
			added--
		}
	}
	next := end
	for next < len(p.lines) && isEmpty(p.line(next)) {
		next++
	}
	signature := p.line(next) == "-- " && inGit && !isHunkLine(p.line(next+1)) && !isEmpty(p.line(next+1)) && !p.startsPart(next+1)
	return end, head.numbered && old == 0 && added == 0 && (!isHunkLine(p.line(next)) || p.startsSection(next) || signature)
}

func namesOneFile(before, after string) bool {
	return before == devNull || after == devNull || belowTop(before) == belowTop(after) || hasPrefixes(before, after)
}

// endByLines returns where a hunk with wrong counts or none ends: at the next part, at a fence, or
// at text after an empty line that no further change follows.
func (p *unifiedParser) endByLines() int {
	end, prose := p.at, -1
	for ; end < len(p.lines) && !p.startsPart(end); end++ {
		line := p.line(end)
		closes := isFence(line) && (p.fenced || end == len(p.lines)-1) || line == "EOF" && end == len(p.lines)-1 || strings.HasPrefix(line, "diff -") ||
			strings.HasPrefix(line, "Index: ") || strings.HasPrefix(line, "*** End Patch")
		if closes || p.startsSection(end) && namesOneFile(headerName(line), headerName(p.line(end+1))) {
			break
		}
		if strings.HasPrefix(line, "-") || strings.HasPrefix(line, "+") {
			prose = -1
		} else if prose < 0 && !isHunkLine(line) && !isEmpty(line) && end > p.at && isEmpty(p.line(end-1)) {
			prose = end
		}
	}
	if prose >= 0 {
		return prose
	}
	return end
}

// hunk reads the lines up to end. If they were counted, the empty ones at the end are context too.
func (p *unifiedParser) hunk(end int, counted bool) (hunk, error) {
	var b body
	previous := ""
	for ; p.at < end; p.at++ {
		line := p.line(p.at)
		inOld, inNew := !strings.HasPrefix(line, "+"), !strings.HasPrefix(line, "-")
		switch {
		case strings.HasPrefix(line, `\ `):
			b.oldUnended = b.oldUnended || !strings.HasPrefix(previous, "+")
			b.newUnended = b.newUnended || !strings.HasPrefix(previous, "-")
		case !isEmpty(line) && (inOld && b.oldUnended || inNew && b.newUnended):
			return hunk{}, p.errorAt(p.at, "this line comes after the end of the file. Take out the `\\ No newline at end of file` above it")
		default:
			b.add(line)
			previous = line
		}
	}
	return b.hunk(counted), nil
}
