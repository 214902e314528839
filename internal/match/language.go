package match

import (
	"path"
	"slices"
	"strings"
)

// layout says what line breaks and indentation mean in a language.
type layout int

const (
	// byLine is the careful default: a line is a statement, and its indentation may be structure.
	byLine layout = iota
	// freeForm has its structure in brackets or keywords.
	freeForm
	// offside has its structure in the indentation, and continues lines inside brackets.
	offside
	// prose may be broken at any space.
	prose
	// tabular is data in which every space counts.
	tabular
)

// language is what the matcher must know of a kind of file to tell formatting from content.
type language struct {
	layout       layout
	program      bool     // a line of it never starts with a bare number
	lineComments []string // markers
	blockComment [2]string
	quotes       string   // delimit strings that end on their line
	longQuotes   []string // delimit strings that may span lines
	rawQuotes    string   // those of either kind in which a backslash is plain
	// looseBeside lists the characters beside which a space may come or go. Empty means all punctuation.
	looseBeside string
	// terminated says that no line break ends a statement.
	terminated bool
	// codeInStrings says that text which a caller sends as code can only stand inside a string.
	codeInStrings bool
	// aligned says that indentation lines up with text above, so a step of it is no unit.
	aligned bool
	tabs    bool // indents with tabs by rule
	// delimited says that blocks end in a bracket or keyword, although a line is a statement.
	delimited bool

	characters, regexps, heredocs, docstrings, blockScalars, fencedStrings, recipes bool
}

// languageOf guesses from the name, or from a "#!" line. An unknown file has no comments.
func languageOf(name, content string) *language {
	base := strings.ToLower(path.Base(strings.ReplaceAll(name, `\`, "/")))
	stem, _, _ := strings.Cut(base, ".")
	keys := []string{strings.TrimPrefix(path.Ext(base), ".")}
	switch {
	case strings.HasSuffix(stem, "file"): // Makefile, Dockerfile.dev
		keys = append(keys, stem)
	case stem != base: // CMakeLists.txt
		keys = slices.Insert(keys, 0, base)
	case slices.Contains([]string{"readme", "license", "copying", "notice", "notes", "news", "changes", "changelog", "kconfig"}, base):
		keys[0] = base
	}
	for _, key := range keys {
		if lang := knownLanguage(key); lang != nil {
			return lang
		}
	}
	if first, _, _ := strings.Cut(content[:min(len(content), 128)], "\n"); strings.HasPrefix(first, "#!") {
		for _, known := range [][2]string{{"python", "py"}, {"node", "js"}, {"ruby", "rb"}, {"perl", "pl"}, {"sh", "sh"}} {
			if strings.Contains(first, known[0]) {
				return knownLanguage(known[1])
			}
		}
	}
	return &language{quotes: `"'`}
}

func knownLanguage(key string) *language {
	if lang := braceLanguage(key); lang != nil {
		return lang
	}
	hash, triple := []string{"#"}, []string{`"""`, `'''`}
	switch key {
	case "py", "pyi", "pyw", "pyx", "bzl", "bazel", "star", "gd":
		return &language{layout: offside, program: true, lineComments: hash, quotes: `"'`, longQuotes: triple, docstrings: true}
	case "rb", "rake", "gemspec", "gemfile", "rakefile", "vagrantfile", "podfile", "pl", "pm", "ex", "exs", "cr":
		return &language{delimited: true, program: true, lineComments: hash, longQuotes: []string{`"""`, `"`}, quotes: `'`, regexps: true, heredocs: true}
	case "r", "jl", "nim", "tf", "tfvars", "hcl", "nix", "ps1", "psm1", "cmake", "cmakelists.txt", "graphql", "gql":
		return &language{delimited: key != "nim", program: true, lineComments: hash, quotes: `"'`, longQuotes: triple[:1], heredocs: true}
	case "sh", "bash", "zsh", "ksh", "fish", "bashrc", "zshrc":
		return &language{delimited: true, program: true, lineComments: hash, longQuotes: []string{`"`, `'`}, rawQuotes: `'`, looseBeside: ";|", heredocs: true}
	case "dockerfile", "containerfile":
		return &language{program: true, lineComments: hash, quotes: `"'`, looseBeside: ";|", heredocs: true}
	case "makefile", "gnumakefile", "mk", "mak":
		return &language{program: true, lineComments: hash, quotes: `"'`, looseBeside: ";|:", tabs: true, recipes: true}
	case "yaml", "yml":
		return &language{lineComments: hash, quotes: `"'`, rawQuotes: `'`, looseBeside: ",[]{}", aligned: true, blockScalars: true}
	case "toml":
		return &language{lineComments: hash, quotes: `"'`, longQuotes: triple, rawQuotes: `'`}
	case "ini", "cfg", "conf", "properties", "editorconfig", "gitconfig", "service":
		return &language{lineComments: []string{"#", ";"}, quotes: `"'`, looseBeside: "=,{};"}
	case "env", "gitignore", "dockerignore", "gitattributes", "requirements.txt", "kconfig":
		return &language{lineComments: hash, quotes: `"'`, looseBeside: ","}
	case "sql":
		return &language{layout: freeForm, terminated: true, program: true, lineComments: []string{"--"}, blockComment: [2]string{"/*", "*/"}, quotes: `"`, longQuotes: []string{`'`}, rawQuotes: `'`}
	case "lua":
		return &language{layout: freeForm, program: true, lineComments: []string{"--"}, quotes: `"'`, fencedStrings: true}
	case "hs", "elm":
		return &language{program: true, lineComments: []string{"-- "}, quotes: `"'`, characters: true, aligned: true}
	case "lisp", "el", "clj", "cljs", "scm", "rkt":
		return &language{layout: freeForm, program: true, lineComments: []string{";"}, longQuotes: []string{`"`}, looseBeside: "()[]", aligned: true}
	case "html", "htm", "xml", "svg", "xhtml", "xaml", "csproj", "plist":
		return &language{layout: freeForm, terminated: true, blockComment: [2]string{"<!--", "-->"}, quotes: `"'`, rawQuotes: `"'`, looseBeside: "<>={};:,()"}
	case "md", "markdown", "mdx", "rst", "adoc", "tex", "txt", "readme", "license", "copying", "notice", "notes", "news", "changes", "changelog":
		return &language{layout: prose, quotes: "\"`", aligned: true}
	case "csv", "tsv", "diff", "patch":
		return &language{layout: tabular, aligned: true}
	}
	return nil
}

func braceLanguage(key string) *language {
	lang := language{layout: freeForm, program: true, lineComments: []string{"//"}, blockComment: [2]string{"/*", "*/"}, quotes: `"'`}
	switch key {
	case "go":
		lang.longQuotes, lang.rawQuotes, lang.tabs = []string{"`"}, "`", true
	case "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte":
		lang.longQuotes, lang.regexps = []string{"`"}, true
	case "c", "h", "cc", "cpp", "cxx", "hh", "hpp", "m", "mm", "cu", "cuh", "hxx", "ino", "glsl", "hlsl", "zig":
		lang.characters, lang.fencedStrings = true, true
	case "rs":
		lang.longQuotes, lang.characters, lang.fencedStrings = []string{`"`}, true, true
	case "java", "kt", "kts", "scala", "swift", "cs":
		lang.longQuotes, lang.characters, lang.fencedStrings = []string{`"""`}, true, key == "cs"
	case "dart", "groovy", "gradle", "jenkinsfile", "proto", "sol", "prisma", "dts", "dtsi":
		lang.longQuotes = []string{`"""`, `'''`}
	case "php":
		lang.lineComments, lang.heredocs = []string{"//", "# "}, true
	case "json", "jsonc", "json5", "ipynb":
		lang.codeInStrings = true
	case "css":
		lang.lineComments, lang.looseBeside = nil, "{};,>:"
	case "scss", "less":
		lang.looseBeside = "{};,>:"
	default:
		return nil
	}
	lang.terminated = !slices.Contains([]string{"go", "kt", "kts", "scala", "swift", "groovy", "gradle", "jenkinsfile", "prisma"}, key) && !lang.regexps
	return &lang
}

// commentLine reports whether a line, without its indentation, is a comment and nothing else.
// open carries a block comment from line to line. A comment that instructs a tool counts as code.
func (l *language) commentLine(line string, open *bool) bool {
	if l.regexps && l.layout == freeForm && !*open && strings.HasPrefix(line, "{/*") { // in JSX
		_, after, closed := strings.Cut(line, "*/")
		return closed && trim(after) == "}"
	}
	if opener := l.blockComment[0]; !*open && opener != "" && strings.HasPrefix(line, opener) {
		*open, line = true, line[len(opener):]
	}
	if *open {
		_, after, closed := strings.Cut(line, l.blockComment[1])
		*open = !closed
		return isBlank(after)
	}
	for _, marker := range l.lineComments {
		if strings.HasPrefix(line, marker) {
			return !isDirective(line)
		}
	}
	return false
}

func isDirective(comment string) bool {
	for _, start := range [...]string{"#!", "//go:", "//export ", "// +build", "/// <reference", "// #cgo", "// #include"} {
		if len(comment) >= len(start) && comment[len(start)-1] == start[len(start)-1] && strings.HasPrefix(comment, start) {
			return true
		}
	}
	return false
}
