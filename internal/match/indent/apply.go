package indent

import (
	"sort"
	"strings"

	"github.com/filewright/filewright/internal/lang"
)

// noRoom stands for the indentation of a line that a reading would put left of the margin.
const noRoom = "\x00"

// apply returns the indentation that a reading gives each line, even one whose indentation is known.
//
// A line is placed relative to its model, the nearest line above that was sent no deeper. So the
// siblings and children of a line that the file has at an odd depth follow it there.
func (e *Evidence) apply(r reading, lines []sentLine) []string {
	indents := make([]string, len(lines))
	// Comments and arguments are models for their like only.
	var allModels, firmModels models
	movesStrings := e.movesStrings()
	for i, l := range lines {
		isFree := l.isFree(e.language)
		switch {
		case l.blank, l.inside == lang.String && !movesStrings && i > 0:
			indents[i] = l.indent
			continue
		case i == 0 && r.bareFirst:
			indents[i] = e.bareIndent(r, l)
			continue
		case r.isAsSent():
			indents[i] = l.indent
		case isFree:
			indents[i] = e.relativeTo(r, allModels.find(l.indent), l, i)
		default:
			indents[i] = e.relativeTo(r, firmModels.find(l.indent), l, i)
		}
		if l.ignored {
			continue
		}
		if !l.known {
			l.file = indents[i]
		}
		allModels.add(l)
		if !isFree {
			firmModels.add(l)
		}
	}
	return indents
}

// models is a stack of lines, each sent deeper than the one before.
type models []sentLine

func (m models) upTo(indent string) models {
	return m[:sort.Search(len(m), func(i int) bool { return width(m[i].indent, tabWidth) > width(indent, tabWidth) })]
}

func (m models) find(indent string) *sentLine {
	if above := m.upTo(indent); len(above) > 0 {
		return &above[len(above)-1]
	}
	return nil
}

func (m *models) add(l sentLine) {
	*m = m.upTo(l.indent)
	if sibling := m.find(l.indent); sibling != nil && sibling.indent == l.indent {
		*sibling = l
	} else {
		*m = append(*m, l)
	}
}

// bareIndent returns the indentation of a first line that lacks its own.
func (e *Evidence) bareIndent(r reading, l sentLine) string {
	first := e.samples[0]
	switch {
	case l.indent == first.file: // only the old text's is bare
		return l.indent
	case !strings.HasPrefix(l.indent, first.sent):
		return e.moved(reading{}, first.sent, first.file, l.indent)
	}
	return e.moved(r, first.sent, first.file, l.indent)
}

// relativeTo returns the indentation of the line at a position, given its model, which may be nil.
func (e *Evidence) relativeTo(r reading, model *sentLine, l sentLine, position int) string {
	if r.example != noExample {
		if indent, found := e.exampleFor(r.example, l.indent, position); found {
			return indent
		}
		if model == nil {
			return noRoom
		}
	}
	if model == nil {
		return e.moved(r, r.from, r.to, l.indent)
	}
	if r.keepsAlignment && !strings.Contains(l.indent, "\t") {
		beyond := len(l.indent) - len(model.indent)
		if l.aligned == len(l.indent) && beyond >= 0 { // under "f(a,"
			return model.file + strings.Repeat(" ", beyond)
		}
		marker := listMarker(model.code) // under "- a:", whose marker is as wide in any width
		if e.language.Aligned && marker > 0 && beyond >= marker && (beyond-marker)%r.step == 0 {
			spaces := strings.Repeat(" ", marker)
			return e.moved(r, model.indent+spaces, model.file+spaces, l.indent)
		}
	}
	return e.moved(r, model.indent, model.file, l.indent)
}

// moved returns where a line that was sent at indent goes, if one that was sent at from goes to to.
func (e *Evidence) moved(r reading, from, to, indent string) string {
	if r.step == 0 || e.style.unit == "" {
		if deeperBy, deeper := strings.CutPrefix(indent, from); deeper {
			return to + deeperBy
		}
		shallowerBy, shallower := strings.CutPrefix(from, indent)
		if moved, hasRoom := strings.CutSuffix(to, shallowerBy); shallower && hasRoom {
			return moved
		}
		return noRoom
	}
	// The space before the star of a block comment's line is no part of a level.
	if width(from, r.step)%r.step == 1 && strings.HasSuffix(to, " ") {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	beyond := width(indent, r.step) - width(from, r.step)
	spaces := (beyond%r.step + r.step) % r.step
	levels := (beyond - spaces) / r.step
	if levels >= 0 {
		return to + strings.Repeat(e.style.unit, levels) + strings.Repeat(" ", spaces)
	}
	if moved, hasRoom := strings.CutPrefix(to, strings.Repeat(e.style.unit, -levels)); hasRoom {
		return moved + strings.Repeat(" ", spaces)
	}
	return noRoom
}

// exampleFor returns the file's indentation of a line that was sent with the given one: the nearest
// new line on one side whose indentation is known, or else any old line.
func (e *Evidence) exampleFor(first side, sent string, position int) (indent string, found bool) {
	const reach = 200
	steps := []int{-1, +1}
	if first == exampleBelow {
		steps = []int{+1, -1}
	}
	for _, step := range steps {
		for i, n := position+step, 0; i >= 0 && i < len(e.new) && n < reach; i, n = i+step, n+1 {
			if l := e.new[i]; l.known && l.indent == sent {
				return l.file, true
			}
		}
	}
	for _, s := range e.samples[:min(len(e.samples), reach)] {
		if s.sent == sent {
			return s.file, true
		}
	}
	return "", false
}
