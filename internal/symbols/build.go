package symbols

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/filewright/filewright/internal/symbols/extract"
)

// builder turns the declarations of a text with LF endings into symbols.
type builder struct {
	source     string
	lineStarts []int
	// starting and ending hold the outermost part that starts, or ends, at an offset.
	starting, ending map[int]Part
	// firstCode is where the comments at the top of the file end.
	firstCode int
}

// enclosure is a symbol that later ones may lie in.
type enclosure struct {
	*Symbol
	// scope is the name that comes before those of its children.
	scope *name
}

func build(ctx context.Context, source string, file *extract.File) result {
	b := newBuilder(source, file.Parts)
	declarations := slices.DeleteFunc(file.Declarations, func(d extract.Declaration) bool { return d.Name == "" })
	for i := range declarations {
		declarations[i].Span = b.bare(declarations[i])
	}
	slices.SortStableFunc(declarations, func(a, b extract.Declaration) int {
		return cmp.Or(a.Start-b.Start, b.End-a.End)
	})

	var found result
	var open []enclosure
	for _, d := range declarations {
		if err := ctx.Err(); err != nil {
			return result{err: err}
		}
		if d.Start >= d.End {
			continue
		}
		for len(open) > 0 && !holds(open[len(open)-1].Bare, d.Span) {
			open = open[:len(open)-1]
		}
		if len(open)+len(d.Owners) > extract.MaxDepth {
			return result{err: extract.ErrTooDeep}
		}
		siblings, outer := &found.symbols, enclosure{}
		if len(open) > 0 {
			outer = open[len(open)-1]
			siblings = &outer.Children
		}
		s := b.symbol(d, outer, *siblings)
		s.Depth = len(open)
		*siblings = append(*siblings, s)
		open = append(open, enclosure{s, scopeInside(d, s)})
		found.count++
	}

	for _, e := range file.Errors {
		found.errors = append(found.errors, SyntaxError{Span: e.Span, Line: b.lineOf(e.Start), Missing: e.Missing})
	}
	slices.SortStableFunc(found.errors, func(a, b SyntaxError) int { return a.Start - b.Start })
	if len(found.errors) > 0 {
		b.markDoubts(found.symbols, Span{End: len(source)}, merged(found.errors))
	}
	return found
}

func newBuilder(source string, parts []Part) *builder {
	b := &builder{source: source, starting: make(map[int]Part, len(parts)), ending: make(map[int]Part, len(parts))}
	offset := 0
	for line := range strings.Lines(source) {
		b.lineStarts = append(b.lineStarts, offset)
		offset += len(line)
	}
	for _, part := range parts {
		part.End = b.beforeSpace(part.End)
		if part.Start >= part.End {
			continue
		}
		if part.End > b.starting[part.Start].End {
			b.starting[part.Start] = part
		}
		if other, taken := b.ending[part.End]; !taken || part.Start < other.Start {
			b.ending[part.End] = part
		}
	}
	b.firstCode = b.afterSpace(len(source) - len(strings.TrimPrefix(source, "<?php")))
	for b.starting[b.firstCode].Kind == Comment {
		b.firstCode = b.afterSpace(b.starting[b.firstCode].End)
	}
	return b
}

// holds reports whether inner lies in outer. Two with the same bounds are siblings, as in `var a, b int`.
func holds(outer, inner Span) bool {
	return outer.Start <= inner.Start && inner.End <= outer.End && outer != inner
}

// symbol makes the symbol of a declaration that follows the given siblings.
func (b *builder) symbol(d extract.Declaration, outer enclosure, siblings []*Symbol) *Symbol {
	s := &Symbol{Kind: d.Kind, Parent: outer.Symbol, Bare: d.Span, Whole: d.Span, Embedded: d.Embedded, NeedsComma: d.NeedsComma, alias: d.Alias}
	scope := outer.scope
	for _, owner := range d.Owners {
		scope = &name{owner, scope}
	}
	s.name = &name{d.Name, scope}

	// What is attached lies after the last sibling, and inside the parent.
	room := Span{End: len(b.source)}
	if outer.Symbol != nil {
		room = Span{Start: outer.Bare.Start, End: outer.Whole.End}
	}
	if len(siblings) > 0 && siblings[len(siblings)-1].Bare != d.Span {
		room.Start = siblings[len(siblings)-1].Whole.End
	}
	s.Leading, s.Trailing = b.leading(d.Start, room.Start), b.trailing(d, room.End)
	if len(s.Leading) > 0 {
		s.Whole.Start = s.Leading[0].Start
	}
	if len(s.Trailing) > 0 {
		s.Whole.End = s.Trailing[len(s.Trailing)-1].End
	}
	s.FirstLine, s.LastLine = b.lineOf(s.Whole.Start), b.lineOf(s.Whole.End-1)
	s.SharesLine = !b.startsLine(s.Whole.Start) || !b.endsLine(s.Whole.End)
	s.Signature = b.signature(s, d)
	return s
}

// scopeInside returns the name that the children of a symbol go by.
func scopeInside(d extract.Declaration, s *Symbol) *name {
	switch {
	case d.Extends != "":
		return &name{d.Extends, s.name.outer}
	case d.Kind == Extension, d.Kind == Group:
		return s.name.outer
	}
	return s.name
}

func (b *builder) lineOf(offset int) int { return max(sort.SearchInts(b.lineStarts, offset+1), 1) }

const (
	blanks = " \t\f\v"
	spaces = blanks + "\n"
)

// beforeSpace and afterSpace pass the white space on one side of an offset. afterBlanks stays in its line.
func (b *builder) beforeSpace(offset int) int {
	return len(strings.TrimRight(b.source[:offset], spaces))
}

func (b *builder) afterSpace(offset int) int {
	return len(b.source) - len(strings.TrimLeft(b.source[offset:], spaces))
}

func (b *builder) afterBlanks(offset int) int {
	return len(b.source) - len(strings.TrimLeft(b.source[offset:], blanks))
}

func (b *builder) startsLine(offset int) bool {
	before := strings.TrimRight(b.source[:offset], blanks)
	return before == "" || before[len(before)-1] == '\n'
}

func (b *builder) endsLine(offset int) bool {
	offset = b.afterBlanks(offset)
	return offset == len(b.source) || b.source[offset] == '\n'
}

// indentOf returns the white space with which the line at offset starts.
func (b *builder) indentOf(offset int) string {
	start := b.lineStarts[b.lineOf(offset)-1]
	return b.source[start:b.afterBlanks(start)]
}
