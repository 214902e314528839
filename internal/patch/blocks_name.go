package patch

import (
	"path"
	"regexp"
	"strings"
	"sync"
)

// nameAbove returns the path that stands above a block, among the lines [from, to). If there is
// only talk that names no other file, the block is for the same file as the one before.
func (r *reader) nameAbove(from, to int, previous string) string {
	for i := to - 1; i >= from; i-- {
		line := strings.TrimSpace(r.line(i))
		if isFence(line) {
			// The path may stand after the fence's language, or in its place.
			if line = fenceLanguage().ReplaceAllString(strings.TrimLeft(line, "`~"), ""); !strings.ContainsAny(line, "./") {
				if looksLikePath(line) && !strings.Contains(strings.ToLower(previous), strings.ToLower(line)) && path.Ext(previous) != ".mk" {
					previous = ""
				}
				continue
			}
		}
		if strings.Trim(line, "-=_* ") == "" {
			continue
		}
		if name, alone := nameOn(line); alone {
			// The language of a fence that was left out may stand below the path.
			if above, alone := nameOn(strings.TrimSpace(r.line(max(from, i-1)))); alone && looksLikePath(above) && languageName().MatchString(name) {
				return above
			}
			return name
		}
		for word := range strings.FieldsSeq(line) {
			if word = strings.Trim(word, "`*\"'(),:."); looksLikePath(word) && word != previous {
				return ""
			}
		}
	}
	return previous
}

// nameOn returns a line without the marks around a name, and whether that can be a name and nothing else.
func nameOn(line string) (name string, alone bool) {
	bare := func(s string) string {
		return strings.TrimSuffix(strings.Trim(strings.TrimSuffix(s, ":"), "`*\""), ":")
	}
	name = bare(nameDressing().ReplaceAllString(line, ""))
	if object := bare(command().ReplaceAllString(name, "")); looksLikePath(object) && !strings.Contains(object, " ") {
		return object, true
	}
	sentence := strings.TrimRight(line, ":.!?,") != line
	if strings.Contains(name, " ") {
		return name, !sentence && looksLikePath(name) && !strings.Contains(name, "`")
	}
	return name, name != "" && !sentence
}

// command matches the words before a path in a line such as "Create src/app.py".
var command = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(Create|Add|Update|Edit|Modify)( (a )?(new )?file)?:? +`)
})

var languageName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(python|py|javascript|js|typescript|ts|tsx|jsx|go|rust|java|c|cpp|ruby|php|bash|sh|make|json|yaml|toml|html|css|sql|markdown|text|diff)$`)
})

// fenceLanguage matches what stands before a path on a fence's line, as in "python title=app.py".
var fenceLanguage = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^ *[a-z][a-z0-9+#]+(: *| +)((title|file|filename|path)=)?`)
})

// nameDressing matches the heading, list or comment marks, the label and the remark around a path on a line of its own.
var nameDressing = sync.OnceValue(func() *regexp.Regexp {
	const label = `\**(?i:((new|create|add|update|edit|modify) )?(file|filename|file ?path|path))\**:\** +|</?(path|file)>`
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
