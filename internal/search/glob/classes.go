package glob

import "strings"

// withPlainClasses spells out what git and the shell allow in a class, and doublestar does not:
// [[:digit:]] becomes [0-9], and []a] becomes [\]a].
func withPlainClasses(pattern string) string {
	if !strings.Contains(pattern, "[") {
		return pattern
	}
	var out strings.Builder
	for rest := pattern; rest != ""; {
		size := 1
		switch rest[0] {
		case '\\':
			size = min(2, len(rest))
		case '[':
			if class, after, closed := cutClass(rest); closed {
				out.WriteString(class)
				rest = after
				continue
			}
			size = len(rest)
		}
		out.WriteString(rest[:size])
		rest = rest[size:]
	}
	return out.String()
}

// cutClass returns the class that starts s in its plain form, and what follows it.
func cutClass(s string) (class, rest string, closed bool) {
	opening := "["
	if strings.HasPrefix(s, "[!") || strings.HasPrefix(s, "[^") {
		opening = s[:2]
	}
	class, rest = opening, s[len(opening):]
	if after, first := strings.CutPrefix(rest, "]"); first {
		class, rest = class+`\]`, after
	}
	for rest != "" && rest[0] != ']' {
		member := rest[:1]
		if rest[0] == '\\' {
			member = rest[:min(2, len(rest))]
		}
		if name := namedClass(rest); name != "" {
			class, rest = class+asciiRanges(name), rest[len(name):]
		} else {
			class, rest = class+member, rest[len(member):]
		}
	}
	rest, closed = strings.CutPrefix(rest, "]")
	return class + "]", rest, closed
}

// asciiRanges returns the members of a named class in the C locale, which is git's. None has a slash,
// since that would anchor the glob.
func asciiRanges(name string) string {
	return map[string]string{
		"[:alnum:]": "0-9A-Za-z", "[:alpha:]": "A-Za-z", "[:ascii:]": "\x01-.0-\x7f", "[:blank:]": " \t", "[:cntrl:]": "\x01-\x1f\x7f",
		"[:digit:]": "0-9", "[:graph:]": `"-.0-~!`, "[:lower:]": "a-z", "[:print:]": " -.0-~", "[:punct:]": "\"-.:-@\\[-`\\{-~!",
		"[:space:]": " \t\n\r", "[:upper:]": "A-Z", "[:word:]": "0-9A-Z_a-z", "[:xdigit:]": "0-9A-Fa-f",
	}[name]
}
