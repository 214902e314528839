package search

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/wording"
)

// maxGlobs bounds a list of globs.
const maxGlobs = 1000

// filter picks entries by a list of globs, of which the last that matches decides.
type filter struct {
	start *start
	rules []filterRule
	// narrow says that a file must match an including rule.
	narrow bool
}

type filterRule struct {
	pathGlob
	exclude bool
}

// filter reads globs that include files or, after a !, exclude files and folders.
// With excludeAll, each excludes, and the ! is optional.
func (r *globReader) filter(globs []string, excludeAll bool) (*filter, error) {
	f := &filter{start: r.start}
	for _, list := range globs {
		for _, pattern := range r.items(list) {
			pattern, exclude := cutNegation(pattern)
			if pattern == "" {
				continue
			}
			exclude = exclude || excludeAll
			compile := r.compileWithContents
			if exclude {
				compile = r.compile // an excluded folder is not entered
			}
			g, err := compile(pattern)
			if err != nil {
				return nil, err
			}
			f.rules, f.narrow = append(f.rules, filterRule{g, exclude}), f.narrow || !exclude
		}
	}
	return f, nil
}

// cutNegation takes the ! off a glob. That of !(a|b).ts is part of a group, and stays.
// Without a bar or a star it is not: !(auth)/** leaves out a folder named (auth).
func cutNegation(pattern string) (rest string, negated bool) {
	group, _, closed := strings.Cut(pattern, ")")
	if closed && strings.HasPrefix(group, "!(") && strings.ContainsAny(group, "|*") {
		return pattern, false
	}
	return strings.CutPrefix(pattern, "!")
}

func checkGlobCount(argument wording.Term, globs []string) error {
	count := 0
	for _, list := range globs {
		count += max(len(splitList(list)), 1)
	}
	if count > maxGlobs {
		return fault.New(fault.InvalidArgument, "%s has %d globs, but at most %d are allowed.", argument, count, maxGlobs).Try("combine them with {a,b}")
	}
	return nil
}

// wants reports whether a file is picked, or a folder is to be entered.
func (f *filter) wants(e walk.Entry) bool {
	if slices.Contains(f.start.others, e.Rel) {
		return false
	}
	for i := len(f.rules) - 1; i >= 0; i-- {
		if f.rules[i].matches(f.start, e) {
			return !f.rules[i].exclude
		}
	}
	return !f.narrow || e.Kind == walk.Directory
}
