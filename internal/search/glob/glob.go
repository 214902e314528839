// Package glob matches slash-separated paths against globs and gitignore rules.
package glob

import (
	"errors"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

const (
	// maxLength bounds one pattern.
	maxLength = 4096
	// maxAlternatives bounds the strings that a pattern's braces spell, since each is tried in turn.
	maxAlternatives = 4096

	special = `*?[]{}\`
)

var errTooLong = errors.New("it is longer than 4096 bytes")

// Glob is a compiled pattern. One without a slash matches a name at any depth.
type Glob struct {
	pattern  string
	anchored bool
	// bytewise makes ? and a class stand for one byte, as in git, and not for one character.
	bytewise bool
	// Text that every match starts with, ends with and holds. It rejects most names cheaply.
	prefix, suffix, inner string
}

// Compile parses a pattern made of *, **, ?, [classes], {alternatives} and \ escapes.
// A leading slash only anchors it.
func Compile(pattern string) (Glob, error) {
	if len(pattern) > maxLength {
		return Glob{}, errTooLong
	}
	pattern = withPlainClasses(pattern)
	switch {
	case !doublestar.ValidatePattern(pattern):
		return Glob{}, errors.New(`a [ or { is not closed, or a \ escapes nothing`)
	case alternatives(pattern) > maxAlternatives:
		return Glob{}, errors.New("its braces spell more than 4096 alternatives")
	}
	g := Glob{anchored: strings.Contains(pattern, "/"), pattern: strings.TrimPrefix(pattern, "/")}
	if name, ok := strings.CutPrefix(g.pattern, "**/"); ok && !strings.Contains(name, "/") {
		g.anchored, g.pattern = false, name
	}
	if strings.HasSuffix(g.pattern, "/**") {
		g.pattern += "/*" // what is inside the folder, not the folder itself
	}
	first := strings.IndexAny(g.pattern, special)
	if first < 0 {
		g.prefix, g.suffix = g.pattern, g.pattern
		return g, nil
	}
	g.prefix = strings.TrimSuffix(g.pattern[:first], "/")
	g.suffix = strings.TrimPrefix(g.pattern[strings.LastIndexAny(g.pattern, special)+1:], "/")
	if rest, ok := strings.CutPrefix(g.pattern, "*"); ok {
		if end := strings.IndexAny(rest, special+"/"); end > 0 {
			g.inner = rest[:end]
		}
	}
	return g, nil
}

// alternatives returns an upper bound on the strings that the braces spell, or any number above the limit.
func alternatives(pattern string) int {
	product := 1
	for _, group := range strings.Split(pattern, "{")[1:] {
		product *= strings.Count(group, ",") + 1
		if product > maxAlternatives {
			break
		}
	}
	return product
}

// Match reports whether the glob matches a path whose last element is name.
func (g *Glob) Match(path, name string) bool {
	if g.anchored {
		name = path
	}
	if !strings.HasPrefix(name, g.prefix) || !strings.HasSuffix(name, g.suffix) || !strings.Contains(name, g.inner) {
		return false
	}
	if g.bytewise {
		return doublestar.MatchUnvalidated(widen(g.pattern), widen(name))
	}
	return doublestar.MatchUnvalidated(g.pattern, name)
}

// Composed returns a name or a glob in Unicode's form NFC. Names from macOS often have an accent
// apart from its letter, and a glob typed for them does not.
func Composed(s string) string { return norm.NFC.String(s) }

// widen makes each byte a character.
func widen(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII }) {
		return s
	}
	wide := make([]rune, len(s))
	for i := range wide {
		wide[i] = rune(s[i])
	}
	return string(wide)
}
