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
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// pathGlob is a caller's glob, in each way that it may be meant: [id].tsx finds i.tsx, and itself.
type pathGlob struct {
	readings   []pathMatcher
	folderOnly bool
	// fromRoot marks a glob that was given as an absolute path.
	fromRoot bool
}

// pathMatcher matches a path whose last element is name.
type pathMatcher func(path, name string) bool

// matches tries the entry's path below the start and below the root, as callers write both.
func (g *pathGlob) matches(s *start, e walk.Entry) bool {
	if g.fromRoot || s.Rel == "." {
		return g.matchesPath(e.Rel, e)
	}
	return g.matchesPath(s.below(e), e) || g.matchesPath(e.Rel, e)
}

func (g *pathGlob) matchesPath(path string, e walk.Entry) bool {
	if g.folderOnly && e.Kind != walk.Directory {
		return false
	}
	name := e.Name
	if !text.IsASCII(path) {
		path, name = glob.Composed(path), glob.Composed(name)
	}
	for _, reading := range g.readings {
		if reading(path, name) {
			return true
		}
	}
	return false
}

// globReader compiles the globs of one argument, for one start.
//
// Brackets, braces, parentheses, commas and spaces are syntax, and also occur in names. A search
// takes such a glob in every way, since one file too many is soon seen. A replacement must not, so
// it sets oddEntries, and a glob that fits a real name as it stands then means nothing else.
type globReader struct {
	start    *start
	argument wording.Term
	// oddEntries returns the entries below the start whose paths have one of oddCharacters.
	oddEntries func() []walk.Entry
}

const oddCharacters = `[]{}()\, `

// namesOddEntry reports whether oddEntries is set, and one of them matches a glob in one of its spellings.
func (r *globReader) namesOddEntry(spellings []string) bool {
	if r.oddEntries == nil {
		return false
	}
	g := pathGlob{readings: plainReadings(spellings)}
	return slices.ContainsFunc(r.oddEntries(), func(e walk.Entry) bool { return g.matches(r.start, e) })
}

// compile reads one glob. One that ends in a slash matches folders.
func (r *globReader) compile(pattern string) (pathGlob, error) {
	source, fromRoot, err := r.anchor(pattern)
	if err != nil {
		return pathGlob{}, err
	}
	source, folderOnly := strings.CutSuffix(source, "/")
	if source == "" {
		return pathGlob{}, fault.New(fault.InvalidArgument, "%s is empty.", r.argument).Try("give a name or a glob, such as *.go")
	}
	// A short text without wildcards is a name, however odd.
	const longestName = 1024
	if _, err := glob.Compile(source); err != nil && (hasWildcard(source) || len(source) > longestName) {
		return pathGlob{}, r.invalid(pattern, err)
	}
	spellings := r.spellings(source)
	if tight := withTightBraces(source); tight != source && !r.namesOddEntry(spellings) {
		spellings = append(spellings, r.spellings(tight)...)
	}
	g := pathGlob{readings: plainReadings(spellings), folderOnly: folderOnly, fromRoot: fromRoot}
	if !glob.HasGroup(source) || r.namesOddEntry(spellings) {
		return g, nil
	}
	for _, spelling := range spellings {
		reading, err := extendedReading(spelling)
		if err != nil {
			return pathGlob{}, r.invalid(pattern, err)
		}
		g.readings = append(g.readings, reading)
	}
	return g, nil
}

// compileWithContents is compile for a glob that picks files. One that names a folder, as src and
// src/ do, picks all that is in it. *.js does not, even if a folder is called chart.js.
func (r *globReader) compileWithContents(pattern string) (pathGlob, error) {
	if strings.HasSuffix(pattern, "/") {
		return r.compile(pattern + "**")
	}
	g, err := r.compile(pattern)
	if err != nil || !mayNameFolder(pattern) {
		return g, err
	}
	contents := withSlashes(pattern) + "/**"
	if !strings.Contains(withSlashes(pattern), "/") && pattern != "~" && pattern != "." {
		contents = "**/" + contents
	}
	// A name that is no valid glob, such as odd[.txt, stands for a file alone.
	if inside, err := r.compile(contents); err == nil {
		g.readings = append(g.readings, inside.readings...)
	}
	return g, nil
}

func mayNameFolder(pattern string) bool {
	return !hasWildcard(pattern[strings.LastIndexByte(pattern, '/')+1:])
}

func hasWildcard(pattern string) bool { return strings.ContainsAny(pattern, "*?") }

func (r *globReader) invalid(pattern string, err error) error {
	return fault.New(fault.InvalidArgument, "%s %q is not a valid glob: %v.", r.argument, text.Clip(pattern, 200), err).Try(`write \[ or \{ for the character itself`)
}

// spellings returns a glob with each of its elements as written, and with its brackets or braces
// escaped. They are common in names, as in app/[id]/*.{ts,tsx}. Wildcards always stay wild.
func (r *globReader) spellings(source string) []string {
	const most = 64
	elements := strings.Split(source, "/")
	spellings := []string{""}
	for i, element := range elements {
		extend := func(with ...string) (longer []string) {
			for _, choice := range with {
				for _, spelling := range spellings {
					longer = append(longer, spelling+strings.Repeat("/", min(i, 1))+choice)
				}
			}
			return longer
		}
		choices := slices.Compact([]string{escape(element, `\[]{}`), escape(element, "[]"), element})
		if strings.Contains(element, "!(") {
			choices = []string{element} // !([ab]) would let a through, as it is not the text [ab]
		}
		for _, literal := range choices[:len(choices)-1] {
			if r.namesOddEntry(anchoredIf(len(elements) > 1, extend(literal))) {
				choices = []string{literal}
				break
			}
		}
		spellings = extend(choices...)
		if len(spellings) > most {
			// The first is all text and the last all syntax, which are the likeliest.
			spellings = slices.Delete(spellings, most-1, len(spellings)-1)
		}
	}
	return spellings
}

func anchoredIf(anchored bool, globs []string) []string {
	for i := range globs {
		if anchored && !strings.HasPrefix(globs[i], "/") {
			globs[i] = "/" + globs[i]
		}
	}
	return globs
}

// escape puts a backslash before each of the given characters.
func escape(pattern, characters string) string {
	var out strings.Builder
	for i := range len(pattern) {
		if strings.IndexByte(characters, pattern[i]) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(pattern[i])
	}
	return out.String()
}

// plainReadings compiles those spellings that are valid globs.
func plainReadings(spellings []string) (readings []pathMatcher) {
	for _, spelling := range spellings {
		if g, err := glob.Compile(spelling); err == nil {
			readings = append(readings, g.Match)
		}
	}
	return readings
}

// extendedReading compiles a glob with groups such as @(a|b).
func extendedReading(source string) (pathMatcher, error) {
	extended, err := glob.CompileExtended(strings.TrimPrefix(source, "/"))
	if strings.Contains(source, "/") {
		return func(path, _ string) bool { return extended.Match(path) }, err
	}
	return func(_, name string) bool { return extended.Match(name) }, err
}

// anchor returns a glob in composed form, with a slash in the place of a leading "./", or of the root's own path.
func (r *globReader) anchor(pattern string) (source string, fromRoot bool, err error) {
	source, err = r.expandHome(withSlashes(pattern))
	if err != nil {
		return "", false, err
	}
	source = glob.Composed(source)
	root := strings.TrimSuffix(glob.Composed(filepath.ToSlash(r.start.Root.Dir)), "/") + "/"
	if head := source[:min(len(root), len(source))]; head == root || runtime.GOOS == "windows" && strings.EqualFold(head, root) {
		return "/" + source[len(root):], true, nil
	}
	if rest, ok := strings.CutPrefix(source, "./"); ok {
		return "/" + rest, false, nil
	}
	return source, source+"/" == root, nil
}

// expandHome treats the start of a glob as that of a path: ~ is the home folder, and $HOME is refused.
func (r *globReader) expandHome(source string) (string, error) {
	elements := strings.Split(source, "/")
	isHome := elements[0] == "~"
	if !isHome && (len(elements) == 1 || !workspace.NeedsShell(source)) {
		return source, nil
	}
	fixed := slices.IndexFunc(elements, func(element string) bool { return strings.ContainsAny(element, "*?[{(") })
	if fixed < 0 {
		fixed = len(elements)
	}
	fixed = max(fixed, 1)
	base, err := r.start.Root.Workspace().Resolve(strings.Join(elements[:fixed], "/") + "/")
	if err != nil || !isHome {
		return source, err
	}
	return strings.Join(slices.Replace(elements, 0, fixed, filepath.ToSlash(base.Abs())), "/"), nil
}

// withSlashes takes a glob's backslashes for separators on Windows, unless it escapes a closing
// bracket or brace: no name starts with one, while app\[id]\*.tsx is a likely path.
func withSlashes(pattern string) string {
	if strings.Contains(pattern, `\]`) || strings.Contains(pattern, `\}`) {
		return pattern
	}
	return filepath.ToSlash(pattern)
}
