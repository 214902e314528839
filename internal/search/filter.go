package search

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/search/glob"
	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/text"
)

// maxGlobs bounds a list of globs.
const maxGlobs = 1000

// pathGlob is a caller's glob. It also matches its own text, so that [id].tsx finds itself.
type pathGlob struct {
	readings   []glob.Glob
	folderOnly bool
}

// compileGlob names the argument in its errors.
func compileGlob(argument, pattern string) (pathGlob, error) {
	var g pathGlob
	source := withSlashes(pattern)
	if rest, ok := strings.CutPrefix(source, "./"); ok {
		source = "/" + rest
	}
	if source, g.folderOnly = strings.CutSuffix(source, "/"); source == "" {
		return g, fault.New(fault.InvalidArgument, "%s is empty. Give a name or a glob, such as *.go.", argument)
	}
	asGlob, err := glob.Compile(source)
	if err == nil {
		g.readings = append(g.readings, asGlob)
	} else if strings.ContainsAny(source, "*?") || len(source) > 1024 {
		return g, fault.New(fault.InvalidArgument, `%s %q is not a valid glob: %v. Write \[ or \{ for the character itself.`, argument, text.Clip(pattern, 200), err)
	}
	if !strings.ContainsAny(source, `[{\`) {
		return g, nil
	}
	// Brackets are common in folder names, as in app/[id]/*.tsx, so wildcards stay wild in this reading.
	asText, err := glob.Compile(escapeBrackets(source))
	if err == nil {
		g.readings = append(g.readings, asText)
	}
	return g, nil
}

func escapeBrackets(pattern string) string {
	return strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(pattern)
}

// matches tries the entry's path below the start and below the root, as callers write both.
func (g *pathGlob) matches(s *start, e walk.Entry) bool {
	return g.matchesPath(s.below(e), e) || s.Rel != "." && g.matchesPath(e.Rel, e)
}

func (g *pathGlob) matchesPath(path string, e walk.Entry) bool {
	if g.folderOnly && e.Kind != walk.Directory {
		return false
	}
	for i := range g.readings {
		if g.readings[i].Match(path, e.Name) {
			return true
		}
	}
	return false
}

// withinRoot turns an absolute glob that starts with the root into one that is anchored at the root.
func withinRoot(s *start, pattern string) string {
	root, slashed := filepath.ToSlash(s.Root.Dir)+"/", withSlashes(pattern)
	if head := slashed[:min(len(root), len(slashed))]; head == root || runtime.GOOS == "windows" && strings.EqualFold(head, root) {
		return "/" + slashed[len(root):]
	}
	return pattern
}

// withSlashes takes a glob's backslashes for separators on Windows, unless it escapes a closing
// bracket or brace: no name starts with one, while app\[id]\*.tsx is a likely path.
func withSlashes(pattern string) string {
	if strings.Contains(pattern, `\]`) || strings.Contains(pattern, `\}`) {
		return pattern
	}
	return filepath.ToSlash(pattern)
}

// filter picks entries by a list of globs, of which the last that matches decides.
type filter struct {
	rules []filterRule
	// narrow says that a file must match an including rule.
	narrow bool
}

type filterRule struct {
	pathGlob
	exclude bool
}

// newFilter reads globs that include files or, after a !, exclude files and folders.
func newFilter(s *start, argument string, globs []string) (*filter, error) {
	if err := checkGlobCount(argument, globs); err != nil {
		return nil, err
	}
	f := &filter{}
	for _, pattern := range globs {
		pattern, exclude := strings.CutPrefix(pattern, "!")
		if pattern == "" {
			continue
		}
		if !exclude && strings.HasSuffix(pattern, "/") {
			pattern += "**"
		}
		g, err := compileGlob(argument, withinRoot(s, pattern))
		if err != nil {
			return nil, err
		}
		f.rules, f.narrow = append(f.rules, filterRule{g, exclude}), f.narrow || !exclude
	}
	return f, nil
}

func checkGlobCount(argument string, globs []string) error {
	if len(globs) > maxGlobs {
		return fault.New(fault.InvalidArgument, "%s has %d globs, but at most %d are allowed. Combine them with {a,b}.", argument, len(globs), maxGlobs)
	}
	return nil
}

// excluding turns patterns into globs that exclude them. One may have its ! already.
func excluding(patterns []string) []string {
	globs := make([]string, len(patterns))
	for i, pattern := range patterns {
		globs[i] = "!" + strings.TrimPrefix(pattern, "!")
	}
	return globs
}

// wants reports whether a file is picked, or a folder is to be entered.
func (f *filter) wants(s *start, e walk.Entry) bool {
	if slices.Contains(s.others, e.Rel) {
		return false
	}
	for i := len(f.rules) - 1; i >= 0; i-- {
		if f.rules[i].matches(s, e) {
			return !f.rules[i].exclude
		}
	}
	return !f.narrow || e.Kind == walk.Directory
}
