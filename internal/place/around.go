package place

import (
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// around adds lines above and below a place, and shifts the lines between.
func (p *page) around(s *spot, edit Edit) ([]text.Edit, *fault.Refusal) {
	lines, refusal := p.linesOf(*s)
	if refusal != nil {
		return nil, refusal
	}
	shifts, refusal := p.shift(lines, edit.Indent)
	if refusal != nil {
		return nil, refusal
	}
	add := func(at int, sent string) []text.Edit {
		switch {
		case sent == "":
			return nil
		case s.symbol == nil || isBlank(sent):
			return []text.Edit{p.insertLines(at, text.ToLF(sent))}
		}
		added := p.sentToDepth(sent, indentation(p.at(lines)), at)
		if edit.Indent != 0 || !p.standsAlone(added) {
			return []text.Edit{p.insertLines(at, added)}
		}
		isBelow := at == lines.end
		insert := p.spacedInsert(at, p.asItem(added, s.symbol, isBelow), lines)
		if isBelow {
			return append(p.continueList(s.symbol), insert)
		}
		return []text.Edit{insert}
	}
	p.noteIfMeantInside(s, edit)
	edits := append(add(lines.start, edit.Before), shifts...)
	return append(edits, add(lines.end, edit.After)...), nil
}

// noteIfMeantInside tells the caller of lines that were sent at the depth of a symbol's members, as a
// new method is, and yet go below the symbol and out to its depth. In Python that is still sound code.
func (p *page) noteIfMeantInside(s *spot, edit Edit) {
	if s.symbol == nil || len(s.symbol.Children) == 0 || p.language.Layout == lang.Prose {
		return
	}
	last := s.symbol.Children[len(s.symbol.Children)-1]
	sentDepth := firstIndentation(text.ToLF(edit.After))
	if len(sentDepth) > len(indentation(p.lineAt(s.start))) && sentDepth == indentation(p.lineAt(last.Whole.Start)) {
		s.notes = append(s.notes, wording.Say("The new lines stand outside %s, at its depth. To add inside it, name %s as %s.", s.symbol.Name(), last.Name(), wording.Symbol))
	}
}

// standsAlone reports whether lines that are added beside a symbol are a declaration of their own,
// which blank lines part from it. A comment or a decorator belongs to the symbol instead, and so does
// one half of a wrapper, such as "namespace a {" or "#endif".
func (p *page) standsAlone(added string) bool {
	if p.language.Layout == lang.Prose {
		return true
	}
	f := newFragment(added, p.language)
	if closers, openers := f.lexer.Unmatched(0, len(added)); closers+openers != "" {
		return false
	}
	for _, line := range f.lines {
		if !line.code {
			continue
		}
		_, open := f.lexer.Unmatched(0, line.start)
		if startsStatement := open == ""; startsStatement && !isDecorator(strings.TrimSpace(line.text)) {
			return true
		}
	}
	return false
}

// isDecorator reports whether a line starts a decorator or an attribute and holds no declaration: it is
// "@cache" or "#[test]" or "[Fact]", but not "@Test void runs() {}".
func isDecorator(line string) bool {
	opens := strings.HasPrefix(line, "@") || strings.HasPrefix(line, "#[") || strings.HasPrefix(line, "[")
	return opens && !strings.ContainsAny(line[len(line)-1:], "{};")
}

// shift returns the edits that move lines by a number of the file's units. Blank lines and the inside of
// strings stay. A YAML block scalar moves, since its margin is no part of it.
func (p *page) shift(lines span, units int) ([]text.Edit, *fault.Refusal) {
	if units == 0 {
		return nil, nil
	}
	unit := p.unit(lines.start)
	step := strings.Repeat(unit, max(units, -units))
	var edits []text.Edit
	for start := lines.start; start < lines.end; start = p.nextLine(start) {
		line := p.text[start:p.nextLine(start)]
		inside := p.lexer.Around(start).Kind
		directive := p.language.Preprocessor && strings.HasPrefix(line, "#")
		if isBlank(line) || directive || inside == lang.String || inside == lang.Docstring {
			continue
		}
		switch own := indentation(line); {
		case units > 0:
			edits = append(edits, text.Edit{Start: start, End: start, New: step})
		case strings.HasPrefix(own, step):
			edits = append(edits, text.Edit{Start: start, End: start + len(step)})
		case !p.lexer.KindAt(start + len(own)).IsComment(): // a comment at the margin can stay there
			return nil, fault.New(fault.InvalidArgument, "%s is %d, but line %d of %s is not indented by %s of %q. Shift fewer lines, or by less.",
				wording.Indent, units, p.lineNumber(start), p.options.Name, text.Count(-units, "level"), unit)
		}
	}
	return edits, nil
}
