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
	// inDiffFence says that the fence names no other language.
	inDiffFence bool
	lastFence   int
	// inProse says that a line which starts with - or + is no part of the patch here, and inMessage that
	// no line is: it is a commit's message.
	inProse, inMessage bool
	files              []File
}

func parseUnified(r *reader) ([]File, error) {
	p := &unifiedParser{reader: r, commit: 1, inProse: true}
	for i, line := range r.lines {
		if isFence(line) {
			p.lastFence = i
		}
	}
	for p.at < len(r.lines) {
		if isGitHeader(r.line(p.at)) || r.startsSection(p.at) {
			if err := p.section(); err != nil {
				return nil, err
			}
			p.inProse, p.inMessage = false, false
		} else if err := p.passOver(); err != nil {
			return nil, err
		}
	}
	renumber(p.files, false)
	return inWorkingOrder(p.files), nil
}

// passOver takes a line between the sections, unless it looks like a part of one.
func (p *unifiedParser) passOver() error {
	line := p.line(p.at)
	changes := strings.HasPrefix(line, "-") || strings.HasPrefix(line, "+")
	switch {
	case isBinaryNotice(line):
		return p.binary()
	case isCombinedHeader(line):
		return p.errorAt(p.at, "the diff of a merge cannot be applied. Make a diff against one parent")
	case startsCommit(line):
		p.commit, p.inProse, p.inMessage = p.commit+1, true, true
	case isFence(line):
		p.fenced = !p.fenced
		p.inDiffFence = p.fenced && slices.Contains([]string{"", "diff", "patch"}, strings.Trim(line, "`~ \r"))
		p.inProse = p.inProse || !isHunkLine(p.line(p.at+1)) || !p.fenced && p.at == p.lastFence && !isChange(p.line(p.at+1))
	case line == "-- ":
		p.inProse = true
	case strings.HasPrefix(line, "@@"):
		return p.errorAt(p.at, "this hunk is cut off from its file. Put `--- a/path` and `+++ b/path` above it")
	case p.inMessage:
	case p.startsAnyPart(p.at):
		return p.strayAt(p.at)
	case changes && !p.inProse, p.inDiffFence && isChange(line) && len(p.files) > 0:
		return p.errorAt(p.at, "this line is in no hunk. Put it below the file's headers and `@@`, and start every line of a hunk with a space, - or +")
	}
	p.at++
	return nil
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
	hasNames := p.startsSection(p.at)
	if hasNames {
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
	if next := p.nextText(p.at); f.Op == Add && hasNames && len(f.hunks) == 0 && next < len(p.lines) && !p.endsHunk(next) && !p.startsPart(next) && !isFence(p.line(next)) {
		return p.errorAt(next, "every line of an added file must start with +")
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
