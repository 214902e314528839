package patch

import (
	"path"
	"strings"

	"github.com/filewright/filewright/internal/wording"
)

// blockPath is the file of a SEARCH/REPLACE block. The zero blockPath names none.
type blockPath struct {
	name string
	// number is what stood right before the name, as "1. " does in "1. intro.md". It may be the mark of a
	// list, or a part of the name.
	number string
}

// pathAbove returns the path that stands above a block, among the lines [from, to). If there is only
// talk that names no other file, the block is for the same file as the one before.
func (r *reader) pathAbove(from, to int, previous blockPath) blockPath {
	for i := to - 1; i >= from; i-- {
		line := strings.TrimSpace(r.line(i))
		if isFence(line) {
			line = fenceLanguagePattern().ReplaceAllString(strings.TrimLeft(line, "`~"), "")
			if !strings.ContainsAny(line, "./") {
				if fenceSuggestsOtherFile(line, previous.name) {
					previous = blockPath{}
				}
				continue
			}
		}
		if isRuleOrEmpty(line) {
			continue
		}
		if found, alone := pathAloneOn(line); alone {
			return r.pastLostFence(found, max(from, i-1))
		}
		if mentionsOtherFile(line, previous.name) {
			return blockPath{}
		}
	}
	return previous
}

// fenceLanguagePattern matches what stands before a path on the line of a fence: the start of
// "python app.py", "python:app.py" or "python title=app.py".
var fenceLanguagePattern = lazyPattern(`^ *[a-z][a-z0-9+#]+(: *| +)((title|file|filename|path)=)?`)

// fenceSuggestsOtherFile reports whether a fence's language is also a file's name, and not that of the
// file before: "```Dockerfile" after a block for app.py.
func fenceSuggestsOtherFile(language, previous string) bool {
	fitsPrevious := strings.Contains(strings.ToLower(previous), strings.ToLower(language)) || path.Ext(previous) == ".mk"
	return looksLikePath(language) && !fitsPrevious
}

func isRuleOrEmpty(line string) bool { return strings.Trim(line, "-=_* ") == "" }

// mentionsOtherFile reports whether talk names a file other than the one before, as "Now in b.py:" does.
// That is too loose to be taken for the path, and too telling to be ignored.
func mentionsOtherFile(line, previous string) bool {
	for word := range strings.FieldsSeq(line) {
		isPrevious := withoutPathMarkup(strings.TrimRight(word, ",:.")) == previous
		word = strings.Trim(word, "`*\"'(),:.")
		if looksLikePath(word) && word != previous && !isPrevious {
			return true
		}
	}
	return false
}

var languageNamePattern = lazyPattern(`^(python|py|javascript|js|typescript|ts|tsx|jsx|go|rust|java|c|cpp|ruby|php|bash|sh|make|json|yaml|toml|html|css|sql|markdown|text|diff)$`)

// pastLostFence returns the path on the line above, if found is only the language of a fence whose
// backticks were lost: "python" below "app.py".
func (r *reader) pastLostFence(found blockPath, above int) blockPath {
	if !languageNamePattern().MatchString(found.name) {
		return found
	}
	if other, alone := pathAloneOn(strings.TrimSpace(r.line(above))); alone && looksLikePath(other.name) {
		return other
	}
	return found
}

var (
	// leadPattern matches the marks of a heading, a comment or a list. Its group is a number that comes last.
	leadPattern = lazyPattern(`^(?:#+ *|(?://|/\*|<!--|--|[-*]) +|(\d+[.)] +))*`)
	// labelPattern matches "File: ", "**New file:** " or a tag.
	labelPattern = lazyPattern(`^(\**(?i:((new|create|add|update|edit|modify) )?(file|filename|file ?path|path))\**:\** +|</?(path|file)>)`)
	// trailPattern matches the end of a comment, a remark such as "(new file)", or a tag.
	trailPattern = lazyPattern(`( +(\*/|-->|\((?i:new|new file|modified)\))|</(path|file)>)$`)
	// commandPattern matches the words before the path in "Create a new file src/app.py".
	commandPattern = lazyPattern(`^(Create|Add|Update|Edit|Modify)( (a )?(new )?file)?:? +`)
)

// pathAloneOn returns the path on a line, and whether the line can be that path and nothing else.
func pathAloneOn(line string) (found blockPath, alone bool) {
	lead := leadPattern().FindStringSubmatch(line)
	rest := trailPattern().ReplaceAllString(line[len(lead[0]):], "")
	found.name = bareName(labelPattern().ReplaceAllString(rest, ""))

	if object := bareName(commandPattern().ReplaceAllString(found.name, "")); object != found.name {
		if looksLikePath(object) && !strings.Contains(object, " ") {
			return blockPath{name: object}, true
		}
	}
	// In "1. `intro.md`" and "1. File: intro.md", the number is clearly not a part of the name.
	if strings.HasSuffix(lead[0], lead[1]) && strings.HasPrefix(rest, found.name) {
		found.number = lead[1]
	}
	endsAsSentence := strings.TrimRight(line, ":.!?,") != line
	if strings.Contains(found.name, " ") { // "my notes.txt", but not "Now change `a.py`" or "Then in a.py:"
		return found, looksLikePath(found.name) && !endsAsSentence && !strings.Contains(found.name, "`")
	}
	// "a.py:" and "Makefile", but not "Next:"
	return found, found.name != "" && (looksLikePath(found.name) || !endsAsSentence)
}

// bareName takes the marks and a colon off a name, even marks that lack their other half: "**`a.py`:**".
func bareName(name string) string {
	name = strings.Trim(strings.TrimSuffix(name, ":"), "`*\"")
	return withoutPathMarkup(strings.Trim(strings.TrimSuffix(name, ":"), "`"))
}

// setPaths sets the path of a block's section. A file that exists decides whether a number is a part of
// its name. For a new file, that takes a guess, and a note says so.
func (b blockPath) setPaths(s *Section) {
	s.Path = b.name
	if b.number == "" {
		return
	}
	numbered := b.number + b.name
	s.LiteralPath = numbered
	// No list counts "01.", and no source file is called "1. app.py".
	isPadded := strings.HasPrefix(b.number, "0")
	isChapter := isDocumentName(b.name) && !strings.Contains(b.name, "/") && !strings.HasPrefix(b.name, "README")
	if s.Op == Add && (isPadded || isChapter) {
		s.Path = numbered
	}
	if s.Op == Add && !isPadded {
		s.notes = append(s.notes, wording.Say("In %s, the number may be a part of the name or the mark of a list. Put a path in backticks to leave no doubt.", shownPath(numbered)))
	}
}
