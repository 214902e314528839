package check

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file keeps the check quiet about files that another program fills in before anyone parses them.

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
func (m method) isTemplate(src string, offset int) bool {
	_, line := lineAround(src, offset)
	if m.isCode {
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

// placeholder matches Maven's and CMake's "@name@", and the "${name}", "${name:-${other}}" and "$NAME" of
// Spring, Terraform and envsubst.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`@[A-Za-z_][\w.-]*@|\$\{[A-Za-z_](?:[^{}\n]|\{[^{}\n]*\})*\}|\$[A-Z_][A-Z0-9_]+\b`)
})

// withPlaceholders makes a parser of data accept placeholders, and still find the errors around them:
// `{"port": ${port}}` passes, and `{"port": ${port} "host": ""}` does not.
func withPlaceholders(parse parseFunc) parseFunc {
	return func(ctx context.Context, src string) ([]flaw, error) {
		flaws, err := parse(ctx, src)
		if len(flaws) == 0 {
			return nil, err
		}
		places := placeholder().FindAllStringIndex(src, -1)
		if places == nil {
			return flaws, err
		}
		flaws, err = parse(ctx, filledIn(src, places))
		// Where no number fits, as in `{"a": 1 ${more}}`, the placeholder stands for something else.
		return slices.DeleteFunc(flaws, func(f flaw) bool {
			return slices.ContainsFunc(places, func(place []int) bool { return place[0] <= f.offset && f.offset <= place[1] })
		}), err
	}
}

// filledIn returns src with the same offsets, and a number in the place of each placeholder, since every
// format takes one. A placeholder that has a line to itself stands for any lines, or none.
func filledIn(src string, places [][]int) string {
	out := []byte(src)
	for _, place := range places {
		start, end := place[0], place[1]
		above, below := strings.TrimRight(src[:start], " \t"), strings.TrimLeft(src[end:], " \t\r")
		startsLine, endsLine := above == "" || strings.HasSuffix(above, "\n"), below == "" || below[0] == '\n'
		endsValue := endsLine || strings.ContainsAny(src[end:end+1], " ,]}")
		switch {
		case startsLine && endsLine:
			copy(out[start:], strings.Repeat(" ", end-start))
		case endsValue: // a long run of digits is too large for TOML
			copy(out[start:], "1"+strings.Repeat(" ", end-start-1))
		default: // "@version@-SNAPSHOT"
			copy(out[start:], strings.Repeat("1", end-start))
		}
	}
	return string(out)
}
