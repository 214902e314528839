// Package lang knows the languages that files are written in. It does no I/O.
//
// There is one table (table.go), which says which files belong to a language and how that language
// is laid out, and one [Lexer], which finds strings, comments and brackets from a row of that
// table. Code that needs either asks here, so that no two parts can disagree about a file.
//
// To add a language, add a row to the table. Most rows reuse a syntax from syntax.go. Add a
// constant for its name only when other code must tell it from the rest.
package lang

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// Name identifies a language. It is short and in lower case, as in "python".
type Name string

// Language is a row of the table. It is shared, and must not be changed.
type Language struct {
	Name Name
	Syntax

	// The next three are lists with spaces between the items, in lower case.
	extensions   string // without the dot: "py pyi"
	files        string // whole names: "cmakelists.txt". One that ends in "file" also covers "dockerfile.dev"
	interpreters string // programs of a "#!" line, without a version: "python"

	// lspID is the Language Server Protocol's name for the language, where that is not Name.
	lspID string
}

// Of returns the language of a file, from its name or else from the "#!" line with which content
// starts. content may be empty. For a file of no known kind, the result's Name is [Unknown].
func Of(file, content string) *Language {
	named := byFileName(file)
	// Scripts in any language get called "run.sh", so there the first line knows better.
	if named.Name != Unknown && extensionOf(file) != "sh" {
		return named
	}
	program := strings.TrimRight(Interpreter(content), "0123456789.")
	if scripted, found := lookup().byInterpreter[program]; found {
		return scripted
	}
	return named
}

// Named returns the language with the given name, or else the [Unknown] one.
func Named(name Name) *Language {
	for i := range table {
		if table[i].Name == name {
			return &table[i]
		}
	}
	return &unknown
}

// Called returns the language that a person means by a word: its name, or one of its extensions, as in "py".
func Called(word string) (_ *Language, found bool) {
	word = strings.ToLower(strings.TrimPrefix(word, "."))
	if language := Named(Name(word)); language.Name != Unknown {
		return language, true
	}
	language, found := lookup().byExtension[word]
	return language, found
}

// Names returns the name of every known language, sorted.
func Names() []Name {
	names := make([]Name, len(table))
	for i := range table {
		names[i] = table[i].Name
	}
	slices.Sort(names)
	return names
}

// Extensions returns the extensions of the named languages, each with its dot.
func Extensions(names ...Name) []string {
	var all []string
	for _, name := range names {
		for extension := range strings.FieldsSeq(Named(name).extensions) {
			all = append(all, "."+extension)
		}
	}
	return all
}

// Is reports whether the language is one of the named ones.
func (l *Language) Is(names ...Name) bool { return slices.Contains(names, l.Name) }

// LSPID returns the Language Server Protocol's name for a file's language. For a file of no known
// kind that is its extension, which is what most servers expect.
func LSPID(file string) string {
	language := byFileName(file)
	switch {
	case language.Name == Unknown:
		return extensionOf(file)
	case extensionOf(file) == "jsx": // one language to everything but the protocol
		return "javascriptreact"
	case language.lspID != "":
		return language.lspID
	}
	return string(language.Name)
}

// Interpreter returns the program that a "#!" line names, looking through env: "python3" for
// "#!/usr/bin/env -S python3 -u". It returns "" if content starts with no such line.
func Interpreter(content string) string {
	const longestLine = 256
	line, found := strings.CutPrefix(content[:min(len(content), longestLine)], "#!")
	if !found {
		return ""
	}
	line, _, _ = strings.Cut(line, "\n")
	for word := range strings.FieldsSeq(line) {
		program := path.Base(word)
		isArgumentOfEnv := strings.HasPrefix(word, "-") || strings.Contains(word, "=")
		if program != "env" && !isArgumentOfEnv {
			return program
		}
	}
	return ""
}

// byFileName tries the whole name ("CMakeLists.txt"), the extension, and a name with a variant
// after it ("Dockerfile.dev"), in that order.
func byFileName(file string) *Language {
	base := baseName(file)
	if language, found := lookup().byFile[base]; found {
		return language
	}
	if language, found := lookup().byExtension[extensionOf(file)]; found {
		return language
	}
	stem, _, _ := strings.Cut(base, ".")
	if language, found := lookup().byFile[stem]; found && strings.HasSuffix(stem, "file") {
		return language
	}
	return &unknown
}

func baseName(file string) string {
	return strings.ToLower(file[strings.LastIndexAny(file, `/\`)+1:])
}

func extensionOf(file string) string { return strings.TrimPrefix(path.Ext(baseName(file)), ".") }

// index finds the rows of the table by what they list.
type index struct{ byExtension, byFile, byInterpreter map[string]*Language }

var lookup = sync.OnceValue(func() index {
	x := index{map[string]*Language{}, map[string]*Language{}, map[string]*Language{}}
	for i := range table {
		language := &table[i]
		for extension := range strings.FieldsSeq(language.extensions) {
			x.byExtension[extension] = language
		}
		for file := range strings.FieldsSeq(language.files) {
			x.byFile[file] = language
		}
		for program := range strings.FieldsSeq(language.interpreters) {
			x.byInterpreter[program] = language
		}
	}
	return x
})
