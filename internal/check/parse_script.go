package check

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/filewright/filewright/internal/child"
	"github.com/filewright/filewright/internal/lang"
)

// maxScriptNesting bounds the tokens of a script that can each take esbuild one level deeper. It has
// no depth limit of its own, and a stack overflow would end the server. Counting every such token,
// in strings and comments too, is crude, but no input can hide one. This many levels fit the stack.
const maxScriptNesting = 50_000

// maxScriptFlaws bounds the errors that are located, each by a pass over the text.
const maxScriptFlaws = 20

// scriptParser checks JavaScript or TypeScript.
func scriptParser(roots []string, path string, language lang.Name) parseFunc {
	options := api.TransformOptions{Loader: api.LoaderJSX, JSX: api.JSXPreserve, LogLevel: api.LogLevelSilent, MinifyWhitespace: true}
	switch language {
	case lang.TypeScript:
		options.Loader = api.LoaderTS
	case lang.TSX:
		options.Loader = api.LoaderTSX
	}
	declarations := options.Loader == api.LoaderTS && strings.Contains(filepath.Base(path), ".d.")
	return func(_ context.Context, src string) ([]flaw, error) {
		if strings.HasPrefix(src, "<?xml") || strings.HasPrefix(src, "<!DOCTYPE") {
			return nil, nil // Qt's translations and Tiled's tile sets share these extensions
		}
		if len(src) > maxScriptNesting && possibleNesting(src) > maxScriptNesting {
			return nil, errors.New("the script is too large")
		}
		flaws := parseScript(src, options, declarations)
		switch {
		case len(flaws) == 0, options.Loader == api.LoaderJSX && isFlow(roots, path, src):
			return nil, nil
		case declarations && parseScript(`declare module "m" {`+src+"\n}", options, true) == nil:
			return nil, nil // all of such a file is ambient, which allows more inside a namespace
		}
		return flaws, nil
	}
}

func parseScript(src string, options api.TransformOptions, declarations bool) []flaw {
	var flaws []flaw
	for _, e := range api.Transform(src, options).Errors {
		if e.Location != nil && !dependsOnSettings(e.Text) && (!declarations || isGrammar(e.Text)) && len(flaws) < maxScriptFlaws {
			flaws = append(flaws, flaw{scriptLineStart(src, e.Location.Line) + e.Location.Column, e.Text})
		}
	}
	slices.SortStableFunc(flaws, byOffset)
	return flaws
}

// dependsOnSettings reports whether a compiler option or a bundler can make the error go away.
func dependsOnSettings(message string) bool {
	return strings.Contains(strings.ToLower(message), "decorator") ||
		strings.HasPrefix(message, "Top-level return") || strings.HasPrefix(message, "Top-level await")
}

// isGrammar tells a failure to parse from a broken rule. In a declaration file, constants need no
// value and names may repeat, which esbuild does not know.
func isGrammar(message string) bool {
	first, _, _ := strings.Cut(message, " ")
	return first == "Expected" || first == "Unexpected" || first == "Unterminated" || first == "Syntax"
}

// scriptLineStart is lineStart for JavaScript's wider idea of a line ending.
func scriptLineStart(src string, line int) int {
	for i, r := range src {
		if line == 1 {
			return i
		}
		if r == '\n' || r == '\u2028' || r == '\u2029' || r == '\r' && !strings.HasPrefix(src[i+1:], "\n") {
			line--
		}
	}
	return len(src)
}

// isFlow reports whether a script may have Flow's type annotations.
func isFlow(roots []string, path, src string) bool {
	return flowPragma().MatchString(src) || findUp(roots, path, ".flowconfig") != nil
}

var flowPragma = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`@(no)?flow(\s|\*|$)`) })

// findUp returns the regular files of a given name in the folders that hold path, from the nearest
// up to the root.
func findUp(roots []string, path, name string) []string {
	var found []string
	for dir := filepath.Dir(path); dir != path && child.RootOf(roots, dir) != ""; path, dir = dir, filepath.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && info.Mode().IsRegular() {
			found = append(found, filepath.Join(dir, name))
		}
	}
	return found
}

// possibleNesting counts the brackets, operators and keywords after which a construct can nest.
func possibleNesting(src string) int {
	count, wordStart := 0, 0
	for i := range len(src) {
		if 'a' <= src[i] && src[i] <= 'z' {
			continue
		}
		switch src[i] {
		case '(', '[', '{', '<', '>', '!', '~', '+', '-', '*', '/', '%', '&', '|', '^', '=', '?', ':', '.', '`', '@':
			count++
		}
		switch src[wordStart:i] {
		case "do", "else", "new", "void", "typeof", "delete", "await", "yield", "async", "in", "instanceof", "extends",
			"export", "declare", "abstract", "as", "satisfies", "is", "asserts", "keyof", "readonly", "infer", "unique":
			count++
		}
		wordStart = i + 1
	}
	return count
}
