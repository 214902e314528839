package patch

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// This file keeps the markup of a chat out of the names of files.

// setPath sets the path of a section from a name that may have markup around it.
func (s *Section) setPath(written string) {
	s.Path = withoutPathMarkup(written)
	if s.Path != written {
		s.LiteralPath = written
	}
}

// withoutPathMarkup returns the path in each of these:
//
//	`src/a.py`   **src/a.py**   "src/a.py"   [a.py](src/a.py)   src/my\_file.py
func withoutPathMarkup(written string) string {
	name := withoutMarksAround(written)
	if linked, isLink := pathInLink(name); isLink {
		name = linked
	}
	// Markdown's escape. A name with other backslashes is a Windows path, such as `src\pkg\_private.py`.
	if strings.Count(name, `\`) == strings.Count(name, `\_`) {
		name = strings.ReplaceAll(name, `\_`, "_")
	}
	return name
}

// withoutMarksAround takes off bold type, backticks and quotes, in that order from the outside.
func withoutMarksAround(name string) string {
	for _, mark := range [...]string{"**", "`", `"`, "'"} {
		rest, opens := strings.CutPrefix(name, mark)
		inner, closes := strings.CutSuffix(rest, mark)
		if opens && closes && inner != "" && !strings.Contains(inner, mark) {
			name = inner
		}
	}
	return name
}

var (
	// linkPattern matches a whole name that is a link. A route such as "app/[id]/(shop)/page.tsx" is none.
	linkPattern = lazyPattern(`^\[(.+?)\]\(<?(.+?)>?\)$`)
	// linePartPattern matches the line that a link or its label may end in: "#L3-L9", ":3" or ":3:14".
	linePartPattern = lazyPattern(`(#L?\d[-L\d]*|(:\d+)+(-\d+)?)$`)
)

// pathInLink returns the file that a Markdown link names. The path is "" if that is in doubt.
func pathInLink(name string) (linked string, isLink bool) {
	parts := linkPattern().FindStringSubmatch(name)
	if parts == nil {
		return "", false
	}
	label := linePartPattern().ReplaceAllString(withoutMarksAround(parts[1]), "")
	target := linePartPattern().ReplaceAllString(strings.TrimPrefix(parts[2], "file://"), "")
	if decoded, err := url.PathUnescape(target); err == nil {
		target = decoded
	}
	// A chat makes "[sail.py](http://sail.py)" of any name that could be a host's.
	isLocal := !strings.Contains(target, "://") && !strings.HasPrefix(target, "#")
	switch {
	case !isLocal && looksLikePath(label):
		return label, true
	case !isLocal:
		return "", true
	case endsInPath(label, target): // [src/a.py](a.py)
		return label, true
	case endsInPath(target, label), !looksLikePath(label): // [a.py](src/a.py), [the script](src/a.py)
		return target, true
	}
	return "", true // [a.py](b.py)
}

// endsInPath reports whether the last parts of a path are tail: "src/a.py" ends in "a.py", and "data.py" does not.
func endsInPath(whole, tail string) bool {
	return strings.HasSuffix("/"+whole, "/"+strings.TrimPrefix(tail, "./"))
}

// bareNamePattern matches the usual names of files that have no extension.
var bareNamePattern = lazyPattern(`^([A-Z][A-Za-z]+file|README|LICEN[CS]E|COPYING|CHANGELOG|CODEOWNERS|BUILD|WORKSPACE)$`)

// looksLikePath tells "app.py", "src/app" and "Makefile" from other words.
func looksLikePath(name string) bool {
	extension := path.Ext(name)
	hasExtension := len(extension) > len(".") && !strings.Contains(extension, " ")
	return hasExtension || strings.Contains(name, "/") || bareNamePattern().MatchString(name)
}

// isDocumentName reports whether a file is written for people to read. Unlike source files, those
// have names such as "1. Introduction.md", and hold code blocks.
func isDocumentName(name string) bool {
	extensions := []string{".md", ".mdx", ".mdc", ".markdown", ".rmd", ".qmd", ".txt", ".rst", ".adoc", ".org", ".tex", ".ipynb"}
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}
