package hunk

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/indent"
	"github.com/filewright/filewright/internal/match/skeleton"
)

// blockEnd returns the line after the block that a line heads: the deeper lines below it, and a
// line that closes them. For a line that heads nothing, that is the next one.
func (p *Placer) blockEnd(head int) int {
	depth, end := len(p.file.Indent(head)), head+1
	for line := end; p.file.IsLine(line); line++ {
		key := p.file.Key(line)
		closes := end > head+1 && (chars.IsCloser(chars.First(key)) || key == "end")
		switch {
		case key == "", p.file.IsComment(line):
		case len(p.file.Indent(line)) > depth, key == "{":
			end = line + 1
		case closes && indent.OpensBlock(key, p.file.Language): // "} else {", or ") {" after the parameters
			end = line + 1
		case closes:
			return line + 1
		default:
			return end
		}
	}
	return end
}

// under returns those of the sorted lines, from a given one on, that lie in the block of head.
// If head has no block, it returns the first one.
func (p *Placer) under(head, from int, lines []int) []int {
	first, _ := slices.BinarySearch(lines, from)
	end := p.blockEnd(head)
	if end == head+1 {
		return lines[first:min(len(lines), first+1)]
	}
	last, _ := slices.BinarySearch(lines, end)
	return lines[first:max(first, last)]
}

// allUnder is under for each of several heads, from so many lines below it on.
func (p *Placer) allUnder(heads []int, below int, lines []int) []int {
	var all []int
	for _, head := range heads {
		all = append(all, p.under(head, head+below, lines)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// underHeading returns a test of whether a hunk that starts at a line could have the heading: it lies
// in that block, or git would name it, as the last line above that starts with a letter.
func (p *Placer) underHeading(heading string) func(line int) bool {
	heads := p.linesLike(heading)
	if len(heads) > mostAnchorLines {
		return func(int) bool { return true }
	}
	var blocks []skeleton.Span
	for _, head := range heads {
		next := head + 1
		for p.file.Indent(head) == "" && p.file.IsLine(next) && !chars.IsWord(chars.First(p.file.Raw(next))) {
			next++
		}
		blocks = append(blocks, skeleton.Span{Start: head, End: max(next+1, p.blockEnd(head))})
	}
	return func(line int) bool {
		return slices.ContainsFunc(blocks, skeleton.Span{Start: line, End: line + 1}.Overlaps)
	}
}

// boundaryBetween returns a line between head and place which shows that place is in a later block: a head
// of the same kind, or the brace that ends head's. Depth alone would mistake a label or an #ifdef for that.
func (p *Placer) boundaryBetween(head, place int) (line int, found bool) {
	margin, own, language := p.file.Indent(head), chars.Trim(p.file.Raw(head)), p.file.Language
	if !isSection(own) && len(p.file.Indent(place)) <= len(margin) {
		return 0, false
	}
	word, hasBody := chars.FirstWord(own), p.blockEnd(head) > head+1
	headsBlock := word != "" && indent.OpensBlock(own, language)
	for line = head + 1; line < place; line++ {
		if p.file.Indent(line) != margin {
			continue
		}
		other := chars.Trim(p.file.Raw(line))
		isNextSection := isSection(own) && isSection(other)
		isOfItsKind := chars.FirstWord(other) == word || language.Blocks == lang.Keys && hasBody // "def" and "def", or any two keys
		isNextOfItsKind := headsBlock && isOfItsKind && !p.file.IsComment(line) && indent.OpensBlock(other, language)
		closes := hasBody && (other == "}" || other == "};")
		if (isNextSection || isNextOfItsKind || closes) && p.file.Around(p.file.Start(line)).Kind == lang.Code {
			return line, true
		}
	}
	return 0, false
}

// isSection reports whether a line is a heading such as "[server]".
func isSection(line string) bool { return strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") }
