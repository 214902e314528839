package extract

import (
	"context"
	"slices"
	"strings"
)

// Markdown finds the sections of a document: each heading, with the text up to the next heading of the same
// or a higher level. Headings in quotes and lists start no section.
//
// It follows CommonMark's rules for blocks as far as they decide what is such a heading. The tests compare it
// with goldmark, which is not linked in because its start-up would delay every command.
func Markdown(_ context.Context, source string) (*File, error) {
	var (
		file   File
		blocks markdownBlocks
		open   []int // the sections that the current line is in, as indexes of declarations
		levels []int
	)
	closeDownTo := func(level, offset int) {
		for len(open) > 0 && levels[len(open)-1] >= level {
			file.Declarations[open[len(open)-1]].End = offset
			open, levels = open[:len(open)-1], levels[:len(open)-1]
		}
	}
	offset := frontMatterEnd(source)
	for line := range strings.Lines(source[offset:]) {
		found, ok := blocks.next(strings.TrimSuffix(line, "\n"), offset)
		if len(blocks.containers) > MaxDepth {
			return nil, ErrTooDeep
		}
		if ok {
			d := Declaration{Kind: Section, Name: found.title}
			d.Start, d.HeadEnd = found.start, offset+len(line)
			if found.title == "" && found.start < offset { // underlined
				d.Name, d.HeadEnd = strings.Join(strings.Fields(source[found.start:offset]), " "), offset
			}
			closeDownTo(found.level, found.start)
			open, levels = append(open, len(file.Declarations)), append(levels, found.level)
			file.add(d)
		}
		offset += len(line)
	}
	closeDownTo(1, len(source))
	return &file, nil
}

// frontMatterEnd returns the length of the YAML or TOML with which a document starts. Its last line would
// otherwise underline a heading.
func frontMatterEnd(source string) int {
	fence, rest, _ := strings.Cut(source, "\n")
	if fence != "---" && fence != "+++" {
		return 0
	}
	offset := len(fence) + 1
	for line := range strings.Lines(rest) {
		offset += len(line)
		if strings.TrimRight(line, " \n") == fence {
			return offset
		}
	}
	return 0
}

type heading struct {
	start, level int
	// title is empty for an underlined heading, whose text is the lines from start on.
	title string
}

// markdownBlocks is the state of a document between two lines.
type markdownBlocks struct {
	// containers has, for each open list item, the indentation of its content, and inQuote for each quote.
	containers []int
	// emptyItem says that the innermost item has no content yet, so that a blank line ends it.
	emptyItem bool
	// fence is the run of "`" or "~" that opened a block of code, and htmlEnd is what ends a block of HTML.
	fence, htmlEnd string
	inParagraph    bool
	paragraphStart int
}

const (
	inQuote   = -1
	blankLine = "\n"
)

// next takes a line that starts at offset, and returns the heading that it is or that it underlines.
func (b *markdownBlocks) next(line string, offset int) (heading, bool) {
	rest, matched := b.enter(expandTabs(line))
	continues := matched == len(b.containers)
	if continues && b.inRawBlock(rest) {
		return heading{}, false
	}
	b.fence, b.htmlEnd, b.emptyItem = "", "", false
	if level := underlineLevel(rest); level > 0 && continues && b.inParagraph {
		b.inParagraph = false
		return heading{start: b.paragraphStart, level: level}, matched == 0
	}

	rest, opened := openContainers(rest, continues && b.inParagraph)
	content, indent := unindented(rest)
	mayContinueParagraph := b.inParagraph && len(opened) == 0
	level, title := atxHeading(content)
	isText := content != ""
	if indent >= 4 {
		isText, level = isText && mayContinueParagraph, 0 // or else indented code
	} else {
		b.fence, b.htmlEnd = openingFence(content), htmlBlockEnd(content, mayContinueParagraph)
		isText = isText && level == 0 && b.fence == "" && b.htmlEnd == "" && !isRule(content)
	}
	if isText && mayContinueParagraph {
		return heading{}, false // even without the markers of its containers
	}
	b.containers = append(b.containers[:matched], opened...)
	b.emptyItem = len(opened) > 0 && opened[len(opened)-1] != inQuote && content == ""
	b.inParagraph, b.paragraphStart = isText, offset
	if b.htmlEnd != "" {
		b.inRawBlock(content) // it may end on this line
	}
	return heading{start: offset, level: level, title: title}, level > 0 && len(b.containers) == 0
}

// enter strips the markers of the open containers from a line, and says how many it has.
func (b *markdownBlocks) enter(line string) (rest string, matched int) {
	for i, width := range b.containers {
		content, indent := unindented(line)
		switch {
		case width == inQuote && indent < 4 && strings.HasPrefix(content, ">"):
			line = strings.TrimPrefix(content[1:], " ")
		case width == inQuote, content == "" && b.emptyItem && i == len(b.containers)-1:
			return line, i
		case content == "":
		case indent >= width:
			line = line[width:]
		default:
			return line, i
		}
	}
	return line, len(b.containers)
}

// inRawBlock reports whether a line is in a block of fenced code or HTML, and notes if it ends the block.
func (b *markdownBlocks) inRawBlock(line string) bool {
	content, indent := unindented(line)
	switch {
	case b.fence != "":
		if indent < 4 && strings.HasPrefix(content, b.fence) && strings.Trim(content, b.fence[:1]) == "" {
			b.fence = ""
		}
	case b.htmlEnd != "":
		if b.htmlEnd == blankLine && content == "" || strings.Contains(strings.ToLower(content), b.htmlEnd) {
			b.htmlEnd = ""
		}
	default:
		return false
	}
	return true
}

// openContainers strips the markers of new quotes and list items from a line.
func openContainers(line string, interruptsParagraph bool) (rest string, opened []int) {
	for len(opened) <= MaxDepth {
		content, indent := unindented(line)
		if indent >= 4 || isRule(content) {
			break
		}
		if strings.HasPrefix(content, ">") {
			line, opened = strings.TrimPrefix(content[1:], " "), append(opened, inQuote)
			continue
		}
		marker := listMarker(content)
		item, gap := unindented(content[len(marker):])
		// Only "1." or a bullet, with text after it, starts a list in the middle of a paragraph.
		mayInterrupt := item != "" && (len(marker) == 1 || strings.TrimRight(marker, ".)") == "1")
		if marker == "" || interruptsParagraph && len(opened) == 0 && !mayInterrupt {
			break
		}
		if item == "" || gap > 4 {
			gap = 1
		}
		line, opened = content[min(len(marker)+gap, len(content)):], append(opened, indent+len(marker)+gap)
	}
	return line, opened
}

// listMarker returns the "-" or "12." with which content starts a list item, or "".
func listMarker(content string) string {
	digits := len(content) - len(strings.TrimLeft(content, "0123456789"))
	punctuation := ".)"
	if digits == 0 {
		punctuation = "-+*"
	}
	if digits > 9 || digits == len(content) || strings.IndexByte(punctuation, content[digits]) < 0 {
		return ""
	}
	if after := content[digits+1:]; after != "" && after[0] != ' ' {
		return ""
	}
	return content[:digits+1]
}

// unindented returns a line without the spaces around it, and how many there are before it.
func unindented(line string) (content string, indent int) {
	content = strings.TrimLeft(line, " ")
	return strings.TrimRight(content, " "), len(line) - len(content)
}

func expandTabs(line string) string {
	if !strings.Contains(line, "\t") {
		return line
	}
	var expanded strings.Builder
	for piece := range strings.SplitAfterSeq(line, "\t") {
		text, hadTab := strings.CutSuffix(piece, "\t")
		expanded.WriteString(text)
		if hadTab {
			expanded.WriteString("    "[expanded.Len()%4:])
		}
	}
	return expanded.String()
}

// atxHeading returns the level and the title of a line such as "## Install ##", or 0.
func atxHeading(content string) (level int, title string) {
	title = strings.TrimLeft(content, "#")
	level = len(content) - len(title)
	if level == 0 || level > 6 || title != "" && title[0] != ' ' {
		return 0, ""
	}
	if unclosed := strings.TrimRight(title, "#"); strings.HasSuffix(unclosed, " ") {
		title = unclosed
	}
	return level, strings.TrimSpace(title)
}

// underlineLevel returns 1 for a line of "=", 2 for a line of "-", and 0 for any other.
func underlineLevel(line string) int {
	content, indent := unindented(line)
	if content == "" || indent >= 4 || strings.Trim(content, content[:1]) != "" {
		return 0
	}
	return strings.IndexByte("=-", content[0]) + 1
}

// isRule reports whether content is a horizontal rule, such as "* * *".
func isRule(content string) bool {
	if content == "" || strings.IndexByte("-*_", content[0]) < 0 {
		return false
	}
	return strings.Trim(content, content[:1]+" ") == "" && strings.Count(content, content[:1]) >= 3
}

// openingFence returns the run of "`" or "~" with which content opens a block of code, or "".
func openingFence(content string) string {
	if !strings.HasPrefix(content, "```") && !strings.HasPrefix(content, "~~~") {
		return ""
	}
	info := strings.TrimLeft(content, content[:1])
	if content[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return content[:len(content)-len(info)]
}

// htmlBlockTags are the elements that start a block of HTML whatever follows them on the line.
const htmlBlockTags = "address article aside base basefont blockquote body caption center col colgroup dd details " +
	"dialog dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header hr html " +
	"iframe legend li link main menu menuitem nav noframes ol optgroup option p param search section summary table " +
	"tbody td tfoot th thead title tr track ul"

// htmlBlockEnd returns what will end the block of HTML that content starts, or "" if it starts none.
func htmlBlockEnd(content string, inParagraph bool) string {
	if !strings.HasPrefix(content, "<") {
		return ""
	}
	for _, pair := range [][2]string{{"<!--", "-->"}, {"<?", "?>"}, {"<![CDATA[", "]]>"}, {"<!", ">"}} {
		if strings.HasPrefix(content, pair[0]) {
			return pair[1]
		}
	}
	inner, closes := strings.CutPrefix(strings.ToLower(content[1:]), "/")
	after := strings.TrimLeft(inner, "abcdefghijklmnopqrstuvwxyz0123456789-")
	tag := inner[:len(inner)-len(after)]
	tagEnds := after == "" || after[0] == ' ' || after[0] == '>' || strings.HasPrefix(after, "/>")
	aloneOnLine := strings.HasSuffix(after, ">") && strings.Count(after, ">") == 1
	switch {
	case tag == "" || !tagEnds:
		return ""
	case !closes && slices.Contains([]string{"pre", "script", "style", "textarea"}, tag):
		return "</" + tag + ">"
	case slices.Contains(strings.Fields(htmlBlockTags), tag), aloneOnLine && !inParagraph:
		return blankLine
	}
	return ""
}
