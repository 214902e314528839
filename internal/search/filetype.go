package search

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// fileTypes picks files by their language or extension. The zero value picks all.
type fileTypes struct {
	languages []lang.Name
	endings   []string // in lower case, each with its dot
}

// newFileTypes reads words such as "python", "py" and "ts,css". A language's name or main extension
// stands for all its files. Any other word is one extension, so that "svg" is not all of XML.
func newFileTypes(words []string) (fileTypes, error) {
	var types fileTypes
	for word := range strings.FieldsFuncSeq(strings.ToLower(strings.Join(words, ",")), func(r rune) bool { return r == ',' || r == ' ' }) {
		word = strings.TrimPrefix(strings.TrimPrefix(word, "*"), ".")
		if word == "" || strings.ContainsAny(word, `/\*?[{`) || len(types.endings) == maxGlobs {
			return fileTypes{}, fault.New(fault.InvalidArgument, "%s %q is not a language or an extension, or is one too many.", wording.Type, text.Clip(word, 60)).
				Try("give a few such as py, ts or rust").Try("use %s", wording.Glob)
		}
		types.endings = append(types.endings, "."+word)
		language, known := lang.Called(plainName(word))
		if !known {
			continue
		}
		extensions := lang.Extensions(language.Name)
		if plainName(word) == string(language.Name) || "."+word == extensions[0] {
			types.languages = append(types.languages, language.Name)
			types.endings = append(types.endings, kindredEndings(language.Name)...)
		}
	}
	return types, nil
}

// plainName returns the name that the table has for a language which people also call otherwise.
func plainName(word string) string {
	switch word {
	case "golang":
		return string(lang.Go)
	case "c++":
		return string(lang.CPP)
	case "c#":
		return string(lang.CSharp)
	case "bash":
		return string(lang.Shell)
	case "yml":
		return string(lang.YAML)
	case "docker":
		return "dockerfile"
	}
	return word
}

// kindredEndings are those of other languages that ripgrep's type of the same name takes too.
func kindredEndings(name lang.Name) []string {
	switch name {
	case lang.TypeScript:
		return lang.Extensions(lang.TSX)
	case lang.JavaScript:
		return lang.Extensions(lang.Vue)
	case lang.CPP:
		return []string{".h"}
	case lang.CSS:
		return lang.Extensions(lang.SCSS)
	case lang.Markdown:
		return lang.Extensions(lang.MDX)
	case lang.Shell:
		return lang.Extensions("zsh", "ksh")
	}
	return nil
}

func (t *fileTypes) has(name string) bool {
	if t.endings == nil {
		return true
	}
	lower := strings.ToLower(name)
	hasEnding := slices.ContainsFunc(t.endings, func(ending string) bool { return strings.HasSuffix(lower, ending) })
	return hasEnding || t.languages != nil && lang.Of(name, "").Is(t.languages...)
}
