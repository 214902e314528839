package params

import (
	"slices"
	"strconv"
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// synonyms are the names that other tools give to the same argument, as keys. Only names with one
// meaning in every tool belong here; for the others there is [Param.Also].
var synonyms = [...]string{
	"path filepath relativepath file filename targetfile absolutepath pathname dir directory dirpath folder " +
		"notebookpath targetdirectory relativeworkspacepath",
	"oldtext old oldstring oldstr oldcontent search searchtext find",
	"newtext new newstring newstr newcontent replace replacetext replacement replacewith",
	"edits changes replacements",
	"replaceall all global alloccurrences allowmultiple",
	"line linenumber startline",
	"symbol symbolname",
	"dryrun preview",
	"expectedhash hash",
	"content contents text filetext filecontent data",
	"patch input diff patchtext",
	"source src from sourcepath oldpath",
	"destination dest dst to destinationpath newpath",
	"pattern query regex regexp",
	"ignorecase caseinsensitive i",
	"literal fixedstrings",
	"word wholeword wordregexp",
	"glob globs include filepattern includepattern",
	"includeignored noignore includeignoredfiles",
	"context contextlines",
	"output outputmode",
	"excludepatterns exclude excludes",
	"maxresults limit headlimit maxlines head totalmaxmatches",
	"maxdepth depth",
	"extension ext",
	"id changeid change",
	"lineendings lineending eol",
	"encoding charset",
}

// nameKey is the same for camelCase, snake_case and kebab-case. A switch keeps its case, so -I is not -i.
func nameKey(name string) string {
	if letter, isSwitch := strings.CutPrefix(name, "-"); isSwitch && len(letter) == 1 {
		return letter
	}
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// SameName reports whether sent is name in some spelling. The name of a command-line switch has only
// one, since -c and -C mean different things.
func SameName(name, sent string) bool {
	if strings.HasPrefix(name, "-") {
		return name == sent
	}
	return nameKey(name) == nameKey(sent)
}

// answersTo reports whether sent is p's own name or one of its aliases.
func (p Param) answersTo(sent string) bool {
	return SameName(p.Name, sent) || slices.ContainsFunc(p.aliases, func(alias string) bool { return SameName(alias, sent) })
}

// Find returns the param that a caller means by a name. A param's own names beat a synonym.
func (l List) Find(sent string) (Param, bool) {
	if p, ok := l.first(func(p Param) bool { return p.Name == sent }); ok {
		return p, true
	}
	if p, ok := l.first(func(p Param) bool { return p.answersTo(sent) }); ok {
		return p, true
	}
	key := nameKey(sent)
	for _, group := range synonyms {
		if keys := strings.Fields(group); slices.Contains(keys, key) {
			return l.first(func(p Param) bool { return slices.Contains(keys, nameKey(p.Name)) })
		}
	}
	return Param{}, false
}

// Nearest returns the name that sent is most likely a slip for. It returns false if none is near: a model
// acts on a suggestion, so a far-fetched one is worse than none.
func Nearest(names []string, sent string) (nearest string, ok bool) {
	key := nameKey(text.Clip(sent, 100))
	least := 0
	for _, name := range names {
		distance := text.NameDistance(key, nameKey(name))
		if isNear(key, nameKey(name), distance) && (!ok || distance < least) {
			nearest, least, ok = name, distance, true
		}
	}
	return nearest, ok
}

// isNear compares two keys, which are the given edit distance apart.
func isNear(sent, name string, distance int) bool {
	const shortestStem = 4
	shorter, longer := min(len(sent), len(name)), max(len(sent), len(name))
	switch {
	case distance <= 2 && 4*distance <= longer: // "pth" for path, but not "mode" for word
		return true
	case distance == 2 && sameLetters(sent, name): // "paht"
		return true
	case shorter < shortestStem || 2*shorter < longer: // "a" is in path, and says nothing
		return false
	}
	isShortened := strings.HasPrefix(name, sent) || strings.HasSuffix(name, sent) // "patch" for apply_patch
	isLengthened := strings.HasPrefix(sent, name)                                 // "dryrun_mode"; "exclude_pattern" is no pattern
	return isShortened || isLengthened
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}

// QuoteSent returns a word that a caller sent, short enough for an error.
func QuoteSent(s string) string { return strconv.Quote(text.Clip(s, 60)) }
