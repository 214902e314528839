package indent

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/text"
)

// Unit returns one level of indentation around an offset of content, such as "\t" or two spaces.
// If the lines there show none, it is a tab where the language demands one, two spaces in YAML, and else four.
func Unit(content string, offset int, language *lang.Language) string {
	offset = len(text.ToLF(content[:offset]))
	content = text.ToLF(content)
	offset = min(offset, len(content))
	if unit := styleAround(content, offset, lang.NewLexer(content, language).Around, language).unit; unit != "" {
		return unit
	}
	return "    "
}

// style is how a file is indented near a place.
type style struct {
	// unit is one level, or "" if nothing shows it.
	unit string
	// steps are the unit, and whatever else a block's body is indented by there.
	steps []string
	// tabs and spaces say what the lines of code there are indented with.
	tabs, spaces bool
}

// bodyVotes is how much more a step into a body says about the unit than any other step.
const bodyVotes = 4

// styleAround reads the style of the lines around an offset. around is a lexer's method for source.
func styleAround(source string, offset int, around func(int) lang.Region, language *lang.Language) style {
	const reach = 3 << 10
	const rarely = 8 // what a file does this much less often than something else is no part of its style
	start := startOfCode(source, max(0, offset-reach), around)
	end := around(min(len(source), offset+reach)).End
	own := chars.Indent(source[chars.LineStart(source, offset):chars.LineEnd(source, offset)])
	lines := outline(source[start:end], language)

	votes, bodies := map[string]int{}, map[string]int{}
	for _, r := range risesOf(lines, language) {
		switch {
		case own != "" && own[0] != r.by[0]: // a part of the file in another style
		case r.intoBody:
			votes[r.by] += bodyVotes
			bodies[r.by]++
		default: // it may be a continuation, which is often two levels
			votes[r.by]++
		}
	}
	tabs, spaces := countKinds(lines)
	s := style{
		unit:   unitOf(votes, own, tabs > spaces, language),
		tabs:   tabs*rarely > spaces || strings.Contains(own, "\t"),
		spaces: spaces*rarely > tabs || strings.Contains(own, "  "),
	}
	for _, step := range usualSteps {
		if step == s.unit || bodies[step]*rarely > bodies[s.unit] {
			s.steps = append(s.steps, step)
		}
	}
	return s
}

// unitOf returns the step with the most votes, unless the indentation of the place itself or the language knows better.
func unitOf(votes map[string]int, own string, mostlyTabs bool, language *lang.Language) string {
	voted := ""
	for _, step := range usualSteps {
		isOneDoubleStep := len(step) == 8 && votes[step] <= bodyVotes
		if votes[step] > votes[voted] && !isOneDoubleStep {
			voted = step
		}
	}
	switch {
	case strings.HasPrefix(own, "\t"), own == "" && language.Is(lang.Make):
		return "\t"
	case voted != "":
		return voted
	case own == "" && (language.Tabs || mostlyTabs):
		return "\t"
	case language.Blocks == lang.Keys:
		return "  " // as wide as "- "
	case language.Program && own != "" && len(own)%4 == 0: // as in the middle of a long docstring or table
		return "    "
	case language.Program && own == "  ":
		return own
	}
	return ""
}

// startOfCode returns the start of the nearest line at or above an offset that does not begin in a string or comment.
func startOfCode(source string, offset int, around func(int) lang.Region) int {
	for {
		start := chars.LineStart(source, offset)
		region := around(start)
		if region.Kind == lang.Code {
			return start
		}
		offset = region.Start
	}
}

// usualSteps are what people indent by, the commonest first.
var usualSteps = []string{"    ", "  ", "\t", "   ", "        ", " "}

// rise is a line of code that is deeper than the one above by one of the usual steps.
type rise struct {
	by string
	// intoBody says that the line above opens a block, so that this step is a level.
	intoBody bool
}

func risesOf(lines []line, language *lang.Language) []rise {
	var rises []rise
	var above *line
	for i, l := range lines {
		startsScalar := l.inside == lang.BlockScalar && !l.blank && above != nil && above.inside == lang.Code
		if !l.isCode() && !startsScalar {
			continue
		}
		if above != nil && above.inside == lang.Code {
			by, deeper := strings.CutPrefix(l.indent, above.indent)
			opens := startsScalar || endsWith(above.code, "{") || opensBody(above.code, above.code, language)
			if marker := listMarker(above.code); language.Blocks == lang.Keys && opens && marker > 0 {
				by = by[min(marker, len(by)):] // under "- a:", the level starts at the key
			}
			isLevel := by != " " || opens // one space mostly lines something up
			if deeper && isLevel && slices.Contains(usualSteps, by) {
				rises = append(rises, rise{by, opens && !above.continues})
			}
		}
		above = &lines[i]
	}
	return rises
}

// countKinds counts the lines of code that are indented with tabs, and those with spaces. A line can have both.
func countKinds(lines []line) (tabs, spaces int) {
	for _, l := range lines {
		if l.isCode() && strings.Contains(l.indent, "\t") {
			tabs++
		}
		if l.isCode() && strings.Contains(l.indent, "  ") {
			spaces++
		}
	}
	return tabs, spaces
}

// isStep reports whether a line is one level deeper than another.
func (s style) isStep(outer, inner string) bool {
	by, deeper := strings.CutPrefix(inner, outer)
	return deeper && by != "" && (s.unit == "" || slices.Contains(s.steps, by))
}

// isHang reports whether a line is as much deeper than another as a continuation may be: by one
// level, or in a file of spaces by two.
func (s style) isHang(outer, inner string) bool {
	return s.isStep(outer, inner) || s.unit != "\t" && s.unit != "" && inner == outer+s.unit+s.unit
}

// isForeign reports whether an indentation is of spaces in a file of tabs, or the reverse.
func (s style) isForeign(indent string) bool {
	if s.unit == "\t" {
		return strings.Contains(indent, "  ") && !s.spaces
	}
	return s.unit != "" && strings.Contains(indent, "\t") && !s.tabs
}
