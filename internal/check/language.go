package check

import (
	"context"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// language says how to check one kind of file.
type language struct {
	parse parseFunc
	// isCode is set where braces in pairs are ordinary syntax, and templates often sit in strings.
	isCode bool
	// mayRunOn is set if the parser cannot be interrupted, and some inputs take it very long.
	mayRunOn bool
	// outline is set where a top-level declaration can be checked alone.
	outline *outline
}

// languageOf goes by the file's "#!" line, and otherwise by its name.
func (c *Checker) languageOf(change Change) (language, bool) {
	name := strings.ToLower(filepath.Base(change.Path))
	switch kind := kindOf(name, change.After); kind {
	case ".go":
		return language{parse: parseGo, isCode: true, outline: goOutline()}, true
	case ".py", ".pyi", ".pyw":
		return language{parse: c.python.parse, isCode: true, outline: pythonOutline()}, true
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return language{parse: scriptParser(c.roots, change.Path, kind), isCode: true, mayRunOn: true}, true
	case ".json", ".jsonc", ".code-workspace", ".code-snippets", ".webmanifest", ".geojson", ".ipynb":
		return language{parse: jsonParser(change, name)}, true
	case ".jsonl", ".ndjson":
		return language{parse: parseJSONLines}, true
	case ".yaml", ".yml":
		return language{parse: parseYAML}, true
	case ".toml":
		return language{parse: parseTOML, mayRunOn: true}, true
	case ".xml", ".xsd", ".xsl", ".xslt", ".svg", ".xaml", ".xhtml", ".wsdl", ".resx", ".csproj", ".fsproj", ".vbproj", ".vcxproj":
		return language{parse: parseXML}, true
	case ".sh", ".bash", ".bashrc", ".bash_profile", ".bash_aliases", ".bats":
		return language{parse: shellParser(kind == ".bats")}, true
	}
	return language{}, false
}

// kindOf returns the extension that a file with this name and text would usually have.
func kindOf(name, src string) string {
	extension := filepath.Ext(name)
	program := interpreter(src)
	isShell := program == "sh" || program == "bash" || program == "dash" || program == "ash"
	switch {
	case program == "":
	case strings.HasPrefix(program, "python2"):
		return ""
	case extension == ".bats":
	case isShell && extension != "" && extension != ".sh" && extension != ".bash":
		return "" // a template, or a file in two languages that starts itself through the shell
	case isShell:
		return ".sh"
	case extension != "" && extension != ".sh":
	case program == "python" || strings.HasPrefix(program, "python3"):
		return ".py"
	case program == "node":
		return ".js"
	default:
		return ""
	}
	return extension
}

// interpreter returns the name of the program in a "#!" line, looking through env.
func interpreter(src string) string {
	line, ok := strings.CutPrefix(src[:min(len(src), 256)], "#!")
	if !ok {
		return ""
	}
	line, _, _ = strings.Cut(line, "\n")
	for word := range strings.FieldsSeq(line) {
		name := word[strings.LastIndexByte(word, '/')+1:]
		if name != "env" && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			return name
		}
	}
	return ""
}

// Marks of Go templates, Jinja, Handlebars, ERB and PHP. GitHub's "${{ }}" is plain YAML.
var (
	codeMark = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{%.*%\}|<%.*%>|<\?php|\{\{-?\s*(\.[A-Za-z]|cookiecutter\.|[#/][a-z]|(if|range|with|template) |(end|else)\s*-?\}\})`)
	})
	dataMark = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{%.*%\}|<%.*%>|<\?php|(^|[^$])\{\{[-~{]?\s*[\w.$#/(].*\}\}`)
	})
	directiveLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^[ \t]*(\{%|\{#|<%|\{\{[-~]?\s*[\w.$#/(])`)
	})
)

// isTemplate reports whether a text that fails to parse at offset only becomes the language later.
func (l language) isTemplate(src string, offset int) bool {
	_, line := lineAround(src, offset)
	if l.isCode {
		hasFrontMatter := strings.HasPrefix(src, "---")
		return hasFrontMatter || codeMark().MatchString(line)
	}
	return dataMark().MatchString(line) || directiveLine().MatchString(src)
}

var (
	quotedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|'[^']*'`) })
	// quotingMark is a mark with a string of its own, which would end one that it stands in.
	quotingMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{[^}]*["']|\{%|<%`) })
)

// marksAreText reports whether a template's marks cannot be why a text fails at offset, provided that it
// parsed before: those of that line stand in strings, and no more lines start with one.
func marksAreText(before, after string, offset int) bool {
	_, line := lineAround(after, offset)
	count := func(src string) int { return len(directiveLine().FindAllStringIndex(src, -1)) }
	return strings.TrimSpace(before) != "" && count(after) <= count(before) &&
		!quotingMark().MatchString(line) && !dataMark().MatchString(quotedText().ReplaceAllString(line, ""))
}

// outline describes a language whose top-level declarations parse independently.
type outline struct {
	// header makes a run of declarations a whole file.
	header string
	// starts are the ways in which a line begins a declaration, each after its LF.
	starts []string
	// quotes open or close what can span lines, and so hide a line that looks like a declaration.
	quotes []string
}

func goOutline() *outline {
	return &outline{header: "package p\n", starts: []string{"\nfunc ", "\ntype ", "\nvar "}, quotes: []string{"`", "/*", "*/"}}
}

func pythonOutline() *outline {
	// The header is a statement so that "from __future__" stays an error after it.
	return &outline{header: "pass\n", starts: []string{"\ndef ", "\nasync def ", "\nclass ", "\n@"}, quotes: []string{`"""`, `'''`}}
}

// minExcerptFile is the size below which parsing the whole file costs no more than two excerpts.
const minExcerptFile = 4 << 10

// soundExcerpt reports whether the declarations around the edits parse both before and after them,
// so that the rest of the file need not be read. False decides nothing.
func (c *Checker) soundExcerpt(ctx context.Context, lang language, change Change) bool {
	if lang.outline == nil || len(change.Edits) == 0 || len(change.After) < minExcerptFile {
		return false
	}
	start, end := lang.outline.around(change.Before, change.Edits[0].Start, change.Edits[len(change.Edits)-1].End)
	if start == 0 || end-start > len(change.Before)/2 {
		return false
	}
	before, after := change.Before[start:end], change.After[start:end+len(change.After)-len(change.Before)]
	for _, quote := range lang.outline.quotes {
		if strings.Count(before, quote) != strings.Count(after, quote) {
			return false
		}
	}
	for _, excerpt := range []string{after, before} {
		if flaws, err := c.parse(ctx, lang, lang.outline.header+excerpt); len(flaws) > 0 || err != nil {
			return false
		}
	}
	return true
}

// around widens a range to whole declarations, whose opening words lie outside the range.
func (o *outline) around(src string, from, to int) (start, end int) {
	opens := func(s string) bool {
		for _, prefix := range o.starts {
			if strings.HasPrefix(s, prefix) {
				return true
			}
		}
		return false
	}
	for start = from; start >= 0 && !opens(src[start:from]); {
		start = strings.LastIndexByte(src[:start], '\n')
	}
	for end = to; end < len(src) && !opens(src[end:]); {
		end++
	}
	return start + 1, min(end+1, len(src))
}
