package tools

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// synonyms are the names that other tools give to the same argument, as keys. Only names with one
// meaning belong here: a wrong guess would change a file.
var synonyms = [...]string{
	"path filepath relativepath file filename targetfile absolutepath pathname dir directory dirpath folder",
	"oldtext old oldstring oldstr oldcontent search searchtext find",
	"newtext new newstring newstr newcontent replace replacetext replacement replacewith",
	"edits changes replacements",
	"replaceall all global alloccurrences",
	"line linenumber startline",
	"dryrun preview",
	"expectedhash hash",
	"content contents text filetext filecontent data",
	"patch input diff patchtext",
	"source src from sourcepath oldpath",
	"destination dest dst to destinationpath newpath",
	"pattern query regex regexp",
	"ignorecase caseinsensitive i",
	"literal fixedstrings",
	"glob include filepattern",
	"context contextlines",
	"output outputmode",
	"excludepatterns exclude excludes",
	"maxresults limit headlimit maxlines head",
	"maxdepth depth",
	"extension ext",
	"id changeid change",
	"lineendings lineending eol",
	"encoding charset",
}

// nameKey is the same for camelCase, snake_case and kebab-case.
func nameKey(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// findParam returns the param that a caller means by name.
func findParam(params []param, name string) (param, bool) {
	if i := slices.IndexFunc(params, func(p param) bool { return p.name == name }); i >= 0 {
		return params[i], true
	}
	key := nameKey(name)
	if i := slices.IndexFunc(params, func(p param) bool { return nameKey(p.name) == key }); i >= 0 {
		return params[i], true
	}
	for _, group := range synonyms {
		if keys := strings.Fields(group); slices.Contains(keys, key) {
			if i := slices.IndexFunc(params, func(p param) bool { return slices.Contains(keys, nameKey(p.name)) }); i >= 0 {
				return params[i], true
			}
		}
	}
	return param{}, false
}

func suggestParam(params []param, name string) string {
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.name
	}
	return suggest(names, name)
}

// suggest names the nearest known name: one that contains, or is contained in, the given one, or else
// the least distant. It does not offer an unrelated one as what was meant.
func suggest(names []string, given string) string {
	const unrelated = 1000
	key := nameKey(text.Clip(given, 100))
	best, bestScore := "none", 2*unrelated
	for _, name := range names {
		other := nameKey(name)
		score := text.NameDistance(key, other)
		if !strings.Contains(key, other) && !strings.Contains(other, key) && score > 2 {
			score += unrelated
		}
		if score < bestScore {
			best, bestScore = name, score
		}
	}
	if bestScore >= unrelated {
		return "Nothing here is like it; the nearest name is " + best + "."
	}
	return "Did you mean " + best + "?"
}
