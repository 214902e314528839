package patch

import (
	"slices"
	"strings"
)

// Words that several refusals share.
const (
	putNamesAbove      = "Put `--- a/path` and `+++ b/path` above it"
	addedLinesNeedPlus = "every line of an added file must start with +"
)

// unifiedParser reads what git and diff -u write, and what models write in their likeness:
//
//	diff --git a/app.py b/app.py    git's headers, which may be left out (unified_git.go)
//	index 1a2b3c4..5d6e7f8 100644
//	--- a/app.py                    the name lines (unified_names.go)
//	+++ b/app.py
//	@@ -1,2 +1,2 @@                 the hunks (unified_hunks.go)
//	 import os
//	-retries = 3
//	+retries = 5
//
// Nothing marks the end of a diff, so most of the work is to tell its lines from the talk, the fences
// and the commit messages between its sections.
type unifiedParser struct {
	*reader
	// at is the next line to read.
	at       int
	sections []Section
	// commit counts from 1, and rises at each commit of a log or a series of mails.
	commit int
	gap    gapKind
	// inFence says that the present line stands in a code block, and inDiffFence that the block names no
	// other language than a diff's.
	inFence, inDiffFence bool
	lastFence            int
}

// gapKind says what kind of text the parser is skipping between two sections.
type gapKind int

const (
	// amidTalk is where a line that starts with - or + is the item of a list.
	amidTalk gapKind = iota
	// belowSection is where such a line has been cut off from its hunk.
	belowSection
	// inCommitMessage is where any line is talk, even a quoted diff.
	inCommitMessage
)

// mailSignature is the line with which git format-patch ends a mail, above its version.
const mailSignature = "-- "

func parseUnified(r *reader) ([]Section, error) {
	p := &unifiedParser{reader: r, commit: 1}
	for i, line := range r.lines {
		if isFence(line) {
			p.lastFence = i
		}
	}
	for p.at < len(p.lines) {
		read := p.skipLine
		if p.startsFileOfDiff(p.at) {
			read = p.readSection
		}
		if err := read(); err != nil {
			return nil, err
		}
	}
	renumberDiffs(p.sections)
	return inWorkingOrder(p.sections), nil
}

// startsFileOfDiff reports whether a section of a diff starts at a line.
func (r *reader) startsFileOfDiff(i int) bool { return isGitHeader(r.line(i)) || r.hasNameLines(i) }

// startsPartOfDiff reports whether a line starts a hunk, a file or a commit, even if it stands in a hunk.
// There, name lines need an "@@" below them: alone, they may be a removed "-- a" and an added "++ b".
func (r *reader) startsPartOfDiff(i int) bool {
	line := r.line(i)
	isFromGit := isGitHeader(line) || isMergeHeader(line) || isBinaryNotice(line) || isCommitHeader(line)
	startsFile := r.hasNameLines(i) && isHunkHeader(r.line(i+2))
	return isHunkHeader(line) || isFromGit || startsFile
}

// skipLine passes a line between two sections, unless it was meant as a part of one.
func (p *unifiedParser) skipLine() error {
	switch line := p.line(p.at); {
	case isBinaryNotice(line):
		return p.refuseKindOfFile("binary file")
	case isMergeHeader(line):
		return p.refuse(p.at, "the diff of a merge cannot be applied").Try("Make a diff against one parent")
	case isCommitHeader(line):
		p.commit++
		p.gap = inCommitMessage
	case isFence(line):
		p.passFence()
	case line == mailSignature:
		p.startTalk()
	case isHunkHeader(line):
		return p.refuse(p.at, "this hunk is cut off from its file").Try(putNamesAbove)
	case p.gap == inCommitMessage:
	case p.startsPartOfAnyFormat(p.at):
		return p.refuseStrayPart(p.at)
	case p.isStrayChange(line):
		return p.refuse(p.at, "this line is in no hunk").
			Try("Put it below the file's headers and `@@`, and start every line of a hunk with a space, - or +")
	}
	p.at++
	return nil
}

func (p *unifiedParser) startTalk() {
	if p.gap == belowSection {
		p.gap = amidTalk
	}
}

// passFence notes that a code block opens or closes. Talk follows, unless the line below could go on
// with a hunk: the fence may then be a line of a Markdown file that lost its space.
func (p *unifiedParser) passFence() {
	p.inFence = !p.inFence
	language := strings.Trim(p.line(p.at), "`~ \r")
	p.inDiffFence = p.inFence && slices.Contains([]string{"", "diff", "patch"}, language)

	below := p.line(p.at + 1)
	// "- changed it", right below the fence that closes the patch.
	listFollowsPatch := !p.inFence && p.at == p.lastFence && !readsAsChange(below)
	if !hasHunkPrefix(below) || listFollowsPatch {
		p.startTalk()
	}
}

// isStrayChange reports whether a line between the sections is a removed or an added one: it stands
// right below a section, or in a later block of diff that has no headers.
func (p *unifiedParser) isStrayChange(line string) bool {
	if p.gap == belowSection && isChange(line) {
		return true
	}
	return p.inDiffFence && len(p.sections) > 0 && readsAsChange(line)
}

// refuseKindOfFile refuses a section for something that is not a text file.
func (p *unifiedParser) refuseKindOfFile(kind string) error {
	return p.refuse(p.at, "a "+kind+" cannot be patched").Try("Take its section out of the patch")
}

func (p *unifiedParser) readSection() error {
	s := Section{Op: Update, firstLine: p.at}
	hasNameLines, err := p.readHeaders(&s)
	if err != nil {
		return err
	}
	if err := p.readHunks(&s); err != nil {
		return err
	}
	if s.Op == Add && hasNameLines && len(s.hunks) == 0 {
		if err := p.checkNoContentFollows(); err != nil {
			return err
		}
	}
	p.takeAbsenceFromTimes(&s)
	if err := p.checkSection(s); err != nil {
		return err
	}
	// "@@ -0,0 +1,3 @@" below "--- a/new.py" is how models add a file, and how git fills an empty one.
	startsFromNothing := len(s.hunks) == 1 && s.hunks[0].Old == "" && s.hunks[0].Line == 1
	moves := s.Op == Update && s.NewPath != ""
	s.MayCreate = s.Op == Update && !moves && startsFromNothing
	s.Prunes = s.Op == Delete || moves
	s.OtherPaths = slices.DeleteFunc(s.OtherPaths, func(other string) bool { return other == s.Path || other == "" })
	s.labelHunks()
	p.sections, p.gap = append(p.sections, s), belowSection
	return nil
}

// readHeaders reads git's headers and the name lines, of which a section has one or both.
func (p *unifiedParser) readHeaders(s *Section) (hasNameLines bool, err error) {
	var git gitHeaders
	if isGitHeader(p.line(p.at)) {
		git, err = p.readGitHeaders(s)
		if err != nil {
			return false, err
		}
	}
	if !p.hasNameLines(p.at) {
		git.setPaths(s, git.names)
		return false, nil
	}
	names := p.namesAt(p.at)
	if !git.isRepeatedBy(names) { // a name that git gives twice is a file's, however odd
		names = names.withoutMarkup()
	}
	// A rename, a change of mode and an empty file need no name lines, so these may be the next file's.
	isCompleteWithoutNames := s.Op != Update || s.Executable != nil || git.to != ""
	if isCompleteWithoutNames && !git.isAbout(names) {
		return false, p.refuse(p.at, "this header and the `diff --git` above it name different files").
			Try("Make the names agree").Try("give this file a `diff --git` line of its own")
	}
	git.setPaths(s, names)
	p.at += 2
	return true, nil
}

// checkNoContentFollows makes sure that a new file without a hunk is meant to be empty. Any text
// right below its headers would be its content, sent without the +.
func (p *unifiedParser) checkNoContentFollows() error {
	next := p.nextText(p.at)
	startsSomethingElse := p.endsHunk(next) || p.startsPartOfDiff(next) || isFence(p.line(next))
	if next < len(p.lines) && !startsSomethingElse {
		return p.refuse(next, addedLinesNeedPlus)
	}
	return nil
}

// takeAbsenceFromTimes makes an update an addition or a deletion where diff -N says so. That names the
// absent file as if it were there, and gives it the time 0.
func (p *unifiedParser) takeAbsenceFromTimes(s *Section) {
	isPlainUpdate := s.Op == Update && s.NewPath == "" && !isGitHeader(p.line(s.firstLine))
	if !isPlainUpdate || len(s.hunks) != 1 {
		return
	}
	if s.hunks[0].Old == "" && hasTimeZero(p.line(s.firstLine)) {
		s.Op, s.OtherPaths = Add, nil
	} else if s.hunks[0].New == "" && hasTimeZero(p.line(s.firstLine+1)) {
		s.Op = Delete
	}
}

func (p *unifiedParser) checkSection(s Section) error {
	lacksDestination := s.Op == Copy && s.NewPath == ""
	if s.Path == "" || s.Path == devNull || lacksDestination {
		return p.refuse(s.firstLine, "the file has no name").Try("Write `--- a/path` and `+++ b/path`")
	}
	hasOldLines := slices.ContainsFunc(s.hunks, func(h hunk) bool { return !isBlank(h.Old) })
	if s.Op == Add && hasOldLines {
		return p.refuse(s.firstLine, addedLinesNeedPlus)
	}
	return nil
}
