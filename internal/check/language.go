package check

import (
	"path/filepath"
	"strings"

	"github.com/filewright/filewright/internal/lang"
)

// method says how to check the files of one language.
type method struct {
	parse parseFunc
	// isCode is set where braces in pairs are ordinary syntax, and templates often sit in strings.
	isCode bool
	// mayRunOn is set if the parser cannot be interrupted, and some inputs take it very long.
	mayRunOn bool
	// outline is set where a top-level declaration can be checked alone.
	outline *outline
}

// methodFor returns the way to check a file, if its language has an exact parser here.
func (c *Checker) methodFor(change Change) (how method, known bool) {
	return c.methodIn(languageOf(change), change)
}

func (c *Checker) methodIn(language *lang.Language, change Change) (how method, known bool) {
	switch language.Name {
	case lang.Go:
		return method{parse: parseGo, isCode: true, outline: goOutline()}, true
	case lang.Python:
		return method{parse: c.python.parse, isCode: true, outline: pythonOutline()}, c.hasPython()
	case lang.JavaScript, lang.TypeScript, lang.TSX:
		return method{parse: scriptParser(c.roots, change.Path, language.Name), isCode: true, mayRunOn: true}, true
	case lang.JSON, lang.JSONC:
		return method{parse: withPlaceholders(jsonParser(change, language.Name))}, true
	case lang.Notebook:
		return method{parse: jsonParser(change, language.Name)}, true
	case lang.JSONLines:
		return method{parse: withPlaceholders(parseJSONLines)}, true
	case lang.YAML:
		return method{parse: withPlaceholders(parseYAML)}, true
	case lang.TOML:
		return method{parse: withPlaceholders(parseTOML), mayRunOn: true}, true
	case lang.XML:
		return method{parse: withPlaceholders(parseXML)}, true
	case lang.Shell, lang.Bats:
		return method{parse: shellParser(language.Is(lang.Bats))}, true
	}
	return method{}, false
}

// languageOf returns the language of a file, or the unknown one if its "#!" line casts doubt on that.
func languageOf(change Change) *lang.Language {
	language, program := lang.Of(change.Path, change.After), lang.Interpreter(change.After)
	if program == "" {
		return language
	}
	scripted := lang.Of("", change.After)
	// "run.sh" under "#!/usr/bin/expect".
	isOtherScript := language.Is(lang.Shell) && !scripted.Is(lang.Shell)
	// "configure.in" or "tool.py" under "#!/bin/sh": a template, or a file in two languages that starts itself.
	isPartlyShell := scripted.Is(lang.Shell) && filepath.Ext(change.Path) != "" && !lang.Of(change.Path, "").Is(lang.Shell, lang.Bats)
	// "tool.in" under "#!/usr/bin/python3".
	mayBeTemplate := filepath.Ext(change.Path) != "" && lang.Of(change.Path, "").Is(lang.Unknown)
	if strings.HasPrefix(program, "python2") || isOtherScript || isPartlyShell || mayBeTemplate {
		return lang.Named(lang.Unknown)
	}
	return language
}
