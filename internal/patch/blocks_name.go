package patch

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"
)

// nameAbove returns the path that stands above a block, among the lines [from, to). If there is
// only talk that names no other file, the block is for the same file as the one before.
func (r *reader) nameAbove(from, to int, previous string) string {
	word := "" // one that is the name unless a path stands right above it
	for i := to - 1; i >= from; i-- {
		line := strings.TrimSpace(r.line(i))
		if isFence(line) {
			// The path may stand after the fence's language, or in its place.
			if line = fenceLanguage().ReplaceAllString(strings.TrimLeft(line, "`~"), ""); !strings.ContainsAny(line, "./") {
				if looksLikePath(line) && !strings.Contains(previous, line) {
					previous = ""
				}
				continue
			}
		}
		if strings.Trim(line, "-=_* ") == "" {
			continue
		}
		name, alone := nameOn(line)
		switch {
		case alone && looksLikePath(name):
			return name
		case word != "":
			return word
		case alone:
			word = name
			continue
		}
		for word := range strings.FieldsSeq(line) {
			if word = strings.Trim(word, "`*\"'(),:."); looksLikePath(word) && word != previous {
				return ""
			}
		}
	}
	return cmp.Or(word, previous)
}

// nameOn returns a line without the marks around a name, and whether that can be a name and nothing else.
func nameOn(line string) (name string, alone bool) {
	name = strings.TrimSuffix(nameDressing().ReplaceAllString(line, ""), ":")
	inCode := strings.HasPrefix(strings.TrimLeft(name, "*"), "`")
	name = strings.TrimSuffix(strings.Trim(name, "`*\""), ":")
	sentence := strings.ContainsAny(line[len(line)-1:], ":.!?,")
	if strings.Contains(name, " ") {
		return name, !sentence && looksLikePath(name) && !strings.Contains(name, "`")
	}
	return name, name != "" && (!sentence || inCode || looksLikePath(name))
}

// fenceLanguage matches what stands before a path on a fence's line, as in "python title=app.py".
var fenceLanguage = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^ *[a-z][a-z0-9+#]+(: *| +)((title|file|filename|path)=)?`)
})

// nameDressing matches the heading, list or comment marks, the label and the remark around a path on a line of its own.
var nameDressing = sync.OnceValue(func() *regexp.Regexp {
	const label = `\**(?i:((new|create|add|update|edit|modify) )?(file|filename|file ?path|path))\**:\** +|(Create|Add|Update|Edit|Modify)( (a )?(new )?file)?:? +|</?(path|file)>`
	return regexp.MustCompile(`^(#+ *|(//|/\*|<!--|--|[-*]|\d+[.)]) +)*(` + label + `)?|( +(\*/|-->|\((?i:new|new file|modified)\))|</(path|file)>)$`)
})

// bareName matches the usual names of files that have no extension.
var bareName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([A-Z][A-Za-z]+file|README|LICEN[CS]E|COPYING|CHANGELOG|CODEOWNERS|BUILD|WORKSPACE)$`)
})

func looksLikePath(name string) bool {
	extension := path.Ext(name)
	return len(extension) > 1 && !strings.Contains(extension, " ") || strings.Contains(name, "/") || bareName().MatchString(name)
}
