package patch

import (
	"cmp"
	"strconv"
	"strings"
)

const gitHeaderPrefix = "diff --git "

func isGitHeader(line string) bool { return strings.HasPrefix(line, gitHeaderPrefix) }

// isMergeHeader reports whether a line starts the diff of a file against several parents.
func isMergeHeader(line string) bool {
	return strings.HasPrefix(line, "diff --cc ") || strings.HasPrefix(line, "diff --combined ")
}

func isBinaryNotice(line string) bool {
	saysTheyDiffer := strings.HasPrefix(line, "Binary files ") && strings.HasSuffix(line, " differ")
	return line == "GIT binary patch" || saysTheyDiffer
}

// isCommitHeader reports whether a line heads a commit: "commit HASH" in git log, "From HASH" in git format-patch.
func isCommitHeader(line string) bool {
	const hashLength = 40
	word, rest, _ := strings.Cut(line, " ")
	if word != "commit" && word != "From" {
		return false
	}
	return len(rest) >= hashLength && strings.Trim(rest[:hashLength], "0123456789abcdef") == ""
}

// gitHeaders is what the lines from "diff --git" on say of a file's names. It is zero for a section without them.
type gitHeaders struct {
	// names are those on the first line, with their prefixes.
	names namePair
	// from and to are those of a rename or a copy, which have no prefixes.
	from, to string
}

// readGitHeaders reads the "diff --git" line and the lines below it that git-diff(1) calls extended
// headers. It sets the section's operation and mode.
func (p *unifiedParser) readGitHeaders(s *Section) (gitHeaders, error) {
	git := gitHeaders{names: splitGitNames(p.line(p.at)[len(gitHeaderPrefix):])}
	s.commit = p.commit
	for p.at++; p.at < len(p.lines); p.at++ {
		line := strings.TrimSuffix(p.line(p.at), "\r")
		if isBinaryNotice(line) {
			return git, p.refuseKindOfFile("binary file")
		}
		key, value := cutGitHeader(line)
		if key == "" {
			break
		}
		switch git.take(s, key, value) {
		case "120000":
			return git, p.refuseKindOfFile("symbolic link")
		case "160000":
			return git, p.refuseKindOfFile("submodule")
		}
	}
	return git, nil
}

// cutGitHeader splits an extended header such as "new mode 100755". The key of any other line is "".
func cutGitHeader(line string) (key, value string) {
	for _, key := range [...]string{
		"rename from", "rename to", "copy from", "copy to", "new file mode", "deleted file mode", "old mode", "new mode",
		"index", "similarity index", "dissimilarity index",
	} {
		if value, found := strings.CutPrefix(line, key+" "); found {
			return key, value
		}
	}
	return "", ""
}

// take records one extended header, and returns the mode that it names, if any.
func (git *gitHeaders) take(s *Section, key, value string) (mode string) {
	switch key {
	case "rename from":
		git.from = unquoted(value)
	case "copy from":
		s.Op, git.from = Copy, unquoted(value)
	case "rename to", "copy to":
		git.to = unquoted(value)
	case "new file mode":
		s.Op, s.Executable, mode = Add, new(isExecutable(value)), value
	case "new mode":
		s.Executable, mode = new(isExecutable(value)), value
	case "deleted file mode":
		s.Op, mode = Delete, value
	case "old mode":
		mode = value
	case "index": // "1a2b3c4..5d6e7f8 100644"
		s.blobHash, _, _ = strings.Cut(value, "..")
		_, mode, _ = strings.Cut(value, " ")
	}
	return mode
}

// isExecutable reports whether a mode such as "100755" lets the owner run the file.
func isExecutable(mode string) bool {
	const ownerMayExecute = 0o100
	bits, err := strconv.ParseUint(strings.TrimSpace(mode), 8, 32)
	return err == nil && bits&ownerMayExecute != 0
}

// splitGitNames splits what follows "diff --git ". Git does not quote a name for its spaces, so where the
// two differ, the split is a guess. But then git gives them again, on lines of their own.
func splitGitNames(both string) namePair {
	both = strings.TrimSuffix(both, "\r")
	if before, rest, quoted := cutQuoted(both); quoted {
		return namePair{before, unquoted(strings.TrimPrefix(rest, " "))}
	}
	splitAt := func(space int) namePair { return namePair{both[:space], both[space+1:]} }
	if space := strings.Index(both, ` "`); space >= 0 {
		return namePair{both[:space], unquoted(both[space+1:])}
	}
	// "a/my b/f a/my b/f" names one file, so it splits in the middle.
	if middle := len(both) / 2; strings.HasPrefix(both[middle:], " ") && splitAt(middle).agreeBelowTop() {
		return splitAt(middle)
	}
	if space := strings.Index(both, " b/"); space >= 0 {
		return splitAt(space)
	}
	before, after, _ := strings.Cut(both, " ")
	return namePair{before, after}
}

// isAbout reports whether name lines are of the file that git's headers name, with any prefix or none.
func (git gitHeaders) isAbout(names namePair) bool {
	isSame := func(name, prefixed, plain string) bool {
		plain = cmp.Or(plain, withoutTopFolder(prefixed))
		isEither := func(name string) bool { return name == prefixed || name == plain }
		return isEither(name) || isEither(withoutTopFolder(name))
	}
	hasDestination := git.to != ""
	switch {
	case names.after == devNull:
		return !hasDestination && isSame(names.before, git.names.before, "")
	case names.before == devNull:
		return !hasDestination && isSame(names.after, git.names.after, "")
	}
	return isSame(names.after, git.names.after, git.to)
}

// setPaths sets the paths of a section. Git's headers leave no doubt about prefixes, so they count as
// far as they go; the rest is read from the names.
func (git gitHeaders) setPaths(s *Section, names namePair) {
	path, namesOneFile := git.onePath()
	switch {
	case git.from != "" && git.to != "":
		s.Path, s.NewPath = git.from, git.to
	case namesOneFile && git.isRepeatedBy(names):
		s.Path = path
		if names.before == devNull {
			s.Op = Add
		} else if names.after == devNull {
			s.Op = Delete
		}
	case s.Op == Add:
		namePair{devNull, names.after}.setPaths(s)
	case s.Op == Delete:
		namePair{names.before, devNull}.setPaths(s)
	default:
		names.setPaths(s)
	}
}

// onePath returns the file of "diff --git a/x b/x", or of "diff --git x x" as --no-prefix writes it.
func (git gitHeaders) onePath() (path string, found bool) {
	if git.names.before == git.names.after {
		return git.names.after, git.names.after != ""
	}
	return withoutTopFolder(git.names.after), git.names.havePrefixes() && git.names.agreeBelowTop()
}

// isRepeatedBy reports whether each name is just as on git's first line, or else is /dev/null.
func (git gitHeaders) isRepeatedBy(names namePair) bool {
	repeats := func(name, original string) bool { return name == original || name == devNull }
	return repeats(names.before, git.names.before) && repeats(names.after, git.names.after)
}
