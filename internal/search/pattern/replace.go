package pattern

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// Limits on the edits of one file.
const (
	maxEdits   = 1_000_000
	maxNewText = 256 << 20
)

// Replacer turns a pattern's matches into edits. It is immutable.
type Replacer struct {
	// Note warns of something in the replacement that may be a slip. It is zero if there is nothing.
	Note wording.Phrase

	pattern *Pattern
	parts   []part
	breaks  bool // the replacement has a line break that is to follow the file's endings
}

// part is some plain text, then the first of groups that took part in the match.
type part struct {
	text   string
	groups []int
}

// Replacer checks a replacement. Unless the pattern is Literal, $1, ${1}, $name and ${name}
// stand for groups in it, and $$ for a dollar sign.
func (p *Pattern) Replacer(replacement string) (*Replacer, error) {
	if err := p.checkSlips(); err != nil {
		return nil, err
	}
	r := &Replacer{pattern: p, breaks: !p.keepsCR && strings.Contains(replacement, "\n"), Note: p.noteOnEscapes(replacement)}
	if p.spec.Literal {
		r.parts = []part{{text: replacement}}
		return r, nil
	}
	var plain strings.Builder
	for rest := replacement; rest != ""; {
		name, size := reference(rest)
		switch {
		case size > 0:
			groups := p.groupsNamed(name)
			if groups == nil {
				return nil, fault.New(fault.InvalidArgument, "the replacement uses %s, but the pattern has no such group (it has %s).",
					text.QuoteName(text.Clip(rest[:size], 80)), text.Count(len(p.groups)-1, "group")).
					Try("write $$ for a dollar sign").Try("set %s", wording.Literal)
			}
			r.parts, rest = append(r.parts, part{plain.String(), groups}), rest[size:]
			plain.Reset()
		case (rest[0] == '$' || rest[0] == '\\') && foreignReference().MatchString(rest[:min(len(rest), 80)]):
			return nil, fault.New(fault.InvalidArgument, "the replacement has %s, which would be written as it stands.", foreignReference().FindString(rest)).
				Try("write ${0} for the whole match and ${1} or ${name} for a group").Try("write $$ for the dollar sign").Try("set %s", wording.Literal)
		case strings.HasPrefix(rest, "$$"):
			plain.WriteByte('$')
			rest = rest[2:]
		default:
			plain.WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	if r.parts == nil {
		for n := 1; n < min(len(p.groups), 10); n++ {
			if strings.Contains(replacement, `\`+strconv.Itoa(n)) {
				return nil, fault.New(fault.InvalidArgument, `the replacement has \%d, which would be written as it stands. Write ${%d} for the group; if you do mean that text, make the pattern's groups (?:...).`, n, n)
			}
		}
	}
	r.parts = append(r.parts, part{text: plain.String()})
	return r, nil
}

// checkSlips refuses an expression that can only be code sent as it stands. A search for one
// wastes a call, but a replacement would write in places that nobody meant.
func (p *Pattern) checkSlips() error {
	switch slips := p.Slips(); {
	case slips.EmptyAlternative:
		return fault.New(fault.InvalidArgument, "the pattern has an empty alternative, so it matches between all characters.").
			Try("set %s for plain text", wording.Literal).Try(`write \| for a bar`)
	case slips.OrInGroup:
		return fault.New(fault.InvalidArgument, "the pattern's || is an empty alternative, so the group around it matches anywhere.").
			Try("set %s for plain text", wording.Literal).Try(`write \| for a bar`)
	case slips.EmptyGroup:
		return fault.New(fault.InvalidArgument, "the pattern has an empty group, which matches no parentheses.").
			Try("set %s for plain text", wording.Literal).Try(`write \(\)`)
	}
	return nil
}

// noteOnEscapes warns of \n and its like, which sed would expand. They are right inside a string
// of the code, and surely so if the text to be replaced has them too.
func (p *Pattern) noteOnEscapes(replacement string) wording.Phrase {
	for _, escape := range []struct{ written, meant string }{{`\n`, "line break"}, {`\t`, "tab"}, {`\r`, "carriage return"}} {
		inPattern := escape.written
		if !p.spec.Literal {
			inPattern = regexp.QuoteMeta(inPattern)
		}
		if strings.Contains(replacement, escape.written) && !strings.Contains(p.spec.Text, inPattern) {
			return wording.Say("%s in the replacement stays two characters. For a %s, send a real one.", escape.written, escape.meant)
		}
	}
	return wording.Phrase{}
}

// foreignReference matches a reference in the syntax of JavaScript or Python, at the start.
var foreignReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\$&|(\$|\\g)<\w+>)`) })

// reference returns the name and the size of the group reference that starts s, or a size of 0.
func reference(s string) (name string, size int) {
	const digits, letters = "0123456789", "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	rest, ok := strings.CutPrefix(s, "$")
	if !ok {
		return "", 0
	}
	if inner, braced := strings.CutPrefix(rest, "{"); braced {
		if name, _, closed := strings.Cut(inner, "}"); closed {
			return name, len(name) + len("${}")
		}
		return "", len(s)
	}
	after := strings.TrimLeft(rest, digits) // so $1st is group 1, then "st"
	if len(after) == len(rest) {
		after = strings.TrimLeft(rest, letters+digits)
	}
	name = rest[:len(rest)-len(after)]
	if name == "" {
		return "", 0
	}
	return name, len(name) + 1
}

// groupsNamed returns several groups if they share the name.
func (p *Pattern) groupsNamed(name string) []int {
	var groups []int
	for n, groupName := range p.groups {
		if name == strconv.Itoa(n) || name != "" && name == groupName {
			groups = append(groups, n)
		}
	}
	return groups
}

// Edits returns one edit for each match in a text.Document's Text, even if it changes nothing.
// A line break in the replacement takes the ending used at that place, unless the pattern asks for a CR.
func (r *Replacer) Edits(ctx context.Context, content string, setting Setting) ([]text.Edit, error) {
	var edits []text.Edit
	endings, size := endingCache{content: content}, 0
	matcher := r.pattern.Matcher(ctx)
	matcher.Setting = setting
	for match := range matcher.Matches([]byte(content)) {
		var out strings.Builder
		for _, part := range r.parts {
			if r.breaks {
				part.text = text.WithEnding(part.text, endings.at(match[0]))
			}
			out.WriteString(part.text)
			if i := slices.IndexFunc(part.groups, func(n int) bool { return match[2*n] >= 0 }); i >= 0 {
				out.WriteString(content[match[2*part.groups[i]]:match[2*part.groups[i]+1]])
			}
			if len(edits) == maxEdits || size+out.Len() > maxNewText {
				return nil, fault.New(fault.TooLarge, "one file would get over %d replacements or %s of new text.", maxEdits, text.Size(maxNewText)).
					Try("narrow the pattern").Try("leave that file out with %s", wording.Glob)
			}
		}
		size += out.Len()
		edits = append(edits, text.Edit{Start: match[0], End: match[1], New: out.String()})
	}
	if err := ctx.Err(); err != nil {
		return nil, fault.From(err)
	}
	return edits, nil
}

// endingCache gives the line ending at rising offsets, looking at each line once.
type endingCache struct {
	content, ending string
	until           int
}

func (c *endingCache) at(offset int) string {
	if offset >= c.until {
		c.ending, c.until = text.EndingAt(c.content, offset), len(c.content)+1
		if n := strings.IndexAny(c.content[offset:], text.CRLF); n >= 0 {
			c.until = offset + n + 1
		}
	}
	return c.ending
}
