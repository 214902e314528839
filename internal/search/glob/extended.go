package glob

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// maxNegations bounds the groups !(…) in one name, each of which doubles the work.
const maxNegations = 3

// Extended is a pattern in the dialect of npm's minimatch with its dot option, which adds to a Glob's
// syntax the groups @(a|b), ?(…), +(…), *(…) and !(…), ranges such as {1..3}, and classes such as [[:digit:]].
// It is matched against a whole path. What is not closed is plain text.
type Extended struct{ spellings [][]*element }

// element matches one name. It is nil for **.
type element struct {
	// start matches all of the name, unless a negation follows it. Then the rest must match rest and not banned.
	start        *regexp.Regexp
	banned, rest *element
}

// CompileExtended parses a pattern.
func CompileExtended(pattern string) (*Extended, error) {
	if len(pattern) > maxLength {
		return nil, errTooLong
	}
	spellings, err := expandBraces(Composed(pattern))
	if err != nil {
		return nil, err
	}
	e, known := &Extended{}, map[string]*element{"**": nil}
	for _, spelling := range spellings {
		var elements []*element
		names := strings.Split(spelling, "/")
		for i, name := range names {
			if name == "" && i > 0 && i < len(names)-1 {
				continue
			}
			if _, found := known[name]; !found {
				if strings.Count(name, "!(") > maxNegations {
					return nil, errors.New("one name in it has more than three groups !(…)")
				}
				known[name], err = compileElement(name)
				if err != nil {
					return nil, err
				}
			}
			elements = append(elements, known[name])
		}
		e.spellings = append(e.spellings, elements)
	}
	return e, nil
}

// Match reports whether the pattern matches a slash-separated path.
func (e *Extended) Match(path string) bool {
	names := strings.Split(Composed(path), "/")
	return slices.ContainsFunc(e.spellings, func(elements []*element) bool {
		// reached[i] says that the elements so far can take the first i names.
		reached := make([]bool, len(names)+1)
		reached[0] = true
		for at, el := range elements {
			next, before := make([]bool, len(reached)), false
			for i := range reached {
				switch {
				case el != nil:
					next[i] = i > 0 && reached[i-1] && el.match(names[i-1])
				case at == len(elements)-1:
					next[i] = before // what is inside a folder, not the folder itself
				default:
					next[i] = before || reached[i]
				}
				before = before || reached[i]
			}
			reached = next
		}
		return reached[len(names)]
	})
}

func (el *element) match(name string) bool {
	if el.banned == nil {
		return el.start.MatchString(name)
	}
	for i := range name + "/" {
		if el.start.MatchString(name[:i]) && !el.banned.match(name[i:]) && el.rest.match(name[i:]) {
			return true
		}
	}
	return false
}

func compileElement(name string) (*element, error) {
	expression, negation := translate(name)
	start, err := regexp.Compile(`(?s)^` + expression + `$`)
	if err != nil {
		return nil, errors.New("it is not UTF-8, has a class such as [z-a], or has !(…) inside another group")
	}
	el := &element{start: start}
	if negation != "" {
		group, rest := negation[1:groupEnd(negation)], negation[groupEnd(negation):]
		if expression == "" && rest != "" && strings.Trim(rest, "*") == "" {
			rest = "?*" // here minimatch takes the star for a whole name, which is never empty
		}
		el.banned, err = compileElement("@" + group + rest)
		if err == nil {
			el.rest, err = compileElement("*" + rest)
		}
	}
	return el, err
}

// translate returns the regexp for a name's pattern up to its first !(…), and the pattern from there on.
func translate(pattern string) (expression, negation string) {
	var out strings.Builder
	for pattern != "" {
		size := 1
		switch group, class := groupEnd(pattern), classEnd(pattern); {
		case group > 0 && pattern[0] == '!':
			return out.String(), pattern
		case group > 0:
			var choices []string
			for _, choice := range splitGroup(pattern[2 : group-1]) {
				inner, nested := translate(choice)
				choices = append(choices, inner)
				if nested != "" {
					return "(", "" // no regexp can say that
				}
			}
			out.WriteString("(?:" + strings.Join(choices, "|") + ")" + strings.TrimPrefix(pattern[:1], "@"))
			size = group
		case class > 0:
			out.WriteString(translateClass(pattern[1 : class-1]))
			size = class
		case pattern[0] == '*':
			out.WriteString(".*")
		case pattern[0] == '?':
			out.WriteString(".")
		default:
			if pattern[0] == '\\' && len(pattern) > 1 {
				pattern = pattern[1:]
			}
			out.WriteString(regexp.QuoteMeta(pattern[:1]))
		}
		pattern = pattern[size:]
	}
	return out.String(), ""
}

// skip returns the size of the escape, class or byte with which a pattern starts.
func skip(pattern string) int {
	if pattern[0] == '\\' {
		return min(2, len(pattern))
	}
	return max(1, classEnd(pattern))
}

// groupEnd returns the size of the group with which a pattern starts, or 0.
func groupEnd(pattern string) int {
	if !opensGroup(pattern) {
		return 0
	}
	for depth, i := 0, 0; i < len(pattern); i += skip(pattern[i:]) {
		if opensGroup(pattern[i:]) {
			depth++
		} else if pattern[i] == ')' {
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// HasGroup reports whether a pattern has a group such as @(a|b), which only an Extended takes for one.
func HasGroup(pattern string) bool {
	for i := range len(pattern) {
		if groupEnd(pattern[i:]) > 0 {
			return true
		}
	}
	return false
}

func opensGroup(pattern string) bool {
	return len(pattern) > 1 && pattern[1] == '(' && strings.IndexByte("@?+*!", pattern[0]) >= 0
}

func splitGroup(inside string) (choices []string) {
	start := 0
	for i := 0; i < len(inside); i += max(skip(inside[i:]), groupEnd(inside[i:])) {
		if inside[i] == '|' {
			choices, start = append(choices, inside[start:i]), i+1
		}
	}
	return append(choices, inside[start:])
}

// namedClasses are those of POSIX, over all of Unicode where minimatch has them so.
var namedClasses = map[string]string{
	"[:alnum:]": `\pL\p{Nl}\p{Nd}`, "[:alpha:]": `\pL\p{Nl}`, "[:ascii:]": `[:ascii:]`, "[:blank:]": `\p{Zs}\t`, "[:cntrl:]": `\p{Cc}`,
	"[:digit:]": `\p{Nd}`, "[:graph:]": `\pL\pM\pN\pP\pS`, "[:lower:]": `\p{Ll}`, "[:print:]": `\PC`, "[:punct:]": `\pP`,
	"[:space:]": `\pZ[:space:]`, "[:upper:]": `\p{Lu}`, "[:word:]": `\pL\p{Nl}\p{Nd}\p{Pc}`, "[:xdigit:]": `[:xdigit:]`,
}

// namedClass returns the name, such as "[:digit:]", with which s starts, or "".
func namedClass(s string) string {
	for _, size := range [...]int{len("[:word:]"), len("[:digit:]"), len("[:xdigit:]")} {
		if size <= len(s) && s[0] == '[' && namedClasses[s[:size]] != "" {
			return s[:size]
		}
	}
	return ""
}

// classEnd returns the size of the class with which a pattern starts, or 0. A "]" that comes first is a member.
func classEnd(pattern string) int {
	if pattern[0] != '[' || len(pattern) < 2 {
		return 0
	}
	first := 1
	if pattern[1] == '!' || pattern[1] == '^' {
		first++
	}
	for i := first; i < len(pattern); i += max(1, len(namedClass(pattern[i:]))) {
		if pattern[i] == '\\' {
			i++
			if i == len(pattern) {
				break
			}
		} else if pattern[i] == ']' && i > first {
			return i + 1
		}
	}
	return 0
}

func translateClass(members string) string {
	out := []byte{'['}
	if members[0] == '!' || members[0] == '^' {
		out, members = append(out, '^'), members[1:]
	}
	for i := 0; i < len(members); i++ {
		switch name := namedClass(members[i:]); {
		case name != "":
			out, i = append(out, namedClasses[name]...), i+len(name)-1
		case members[i] == '\\' && members[i+1] == '-':
			out, i = append(out, `\-`...), i+1
		case members[i] == '\\':
			out, i = append(out, regexp.QuoteMeta(members[i+1:i+2])...), i+1
		default:
			out = append(out, regexp.QuoteMeta(members[i:i+1])...)
		}
	}
	return string(out) + "]"
}
