package place

import (
	"cmp"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/symbols"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// deleteSymbol removes a declaration with all that is attached to it, and one run of blank lines.
func (p *page) deleteSymbol(s spot) []text.Edit {
	gone := s.span
	if s.symbol.SharesLine {
		gone = p.withOneSpace(gone)
	} else {
		gone = p.withOneBlankRun(p.wholeLines(gone))
	}
	return []text.Edit{{Start: gone.start, End: gone.end}}
}

// withOneSpace widens a span by the spaces after it or, at the end of its line, by those before it.
func (p *page) withOneSpace(s span) span {
	if rest := p.text[s.end:p.nextLine(s.end)]; !isBlank(rest) {
		return span{s.start, s.end + len(indentation(rest))}
	}
	return span{len(strings.TrimRight(p.text[:s.start], " \t")), s.end}
}

// attachment is a comment, decorator or the like before a declaration, with the white space that follows it.
type attachment struct {
	kind symbols.PartKind
	text string
}

// attachmentOrder is the order in which the kinds stand before a declaration.
var attachmentOrder = []symbols.PartKind{symbols.Comment, symbols.Decorator, symbols.Export, symbols.Template}

func attachmentsOf(source string, s *symbols.Symbol) []attachment {
	var all []attachment
	for i, part := range s.Leading {
		end := s.Bare.Start
		if i+1 < len(s.Leading) {
			end = s.Leading[i+1].Start
		}
		all = append(all, attachment{part.Kind, source[part.Start:end]})
	}
	return all
}

// replaceSymbol puts new text in a declaration's place, at its depth. Each kind of attachment stays
// unless the text brings that kind: a new comment does not cost the function its decorators.
func (p *page) replaceSymbol(s *spot, sent string) []text.Edit {
	depth := indentation(p.lineAt(s.start))
	replacement := strings.TrimPrefix(p.sentToDepth(sent, depth, s.start), depth)
	replaced := span{s.start, p.replacedEnd(s.symbol, replacement)}
	old := attachmentsOf(p.text, s.symbol)
	if len(old) == 0 {
		return p.replace(replaced, replacement)
	}

	preamble, brought, declaration := p.dissect(replaced, replacement, s.symbol)
	kept := slices.DeleteFunc(old, func(a attachment) bool {
		sameKind := func(b attachment) bool { return b.kind == a.kind }
		// A text that is too broken to be dissected may still repeat what was there.
		repeated := strings.HasPrefix(declaration, a.text)
		return slices.ContainsFunc(brought, sameKind) || repeated
	})
	all := slices.Concat(kept, brought)
	if len(kept) > 0 && len(brought) > 0 {
		slices.SortStableFunc(all, func(a, b attachment) int {
			return cmp.Compare(slices.Index(attachmentOrder, a.kind), slices.Index(attachmentOrder, b.kind))
		})
	}
	if len(kept) > 0 {
		s.notes = append(s.notes, wording.Say("%s keeps its %s.", s.symbol.Name(), nameAttachments(kept)))
	}
	var out strings.Builder
	out.WriteString(preamble)
	for _, a := range all {
		out.WriteString(a.text)
	}
	out.WriteString(declaration)
	return p.replace(replaced, out.String())
}

// replacedEnd returns where a replacement ends. The comma and the comment after a declaration stay,
// unless the text ends in its own.
func (p *page) replacedEnd(old *symbols.Symbol, replacement string) int {
	f := newFragment(replacement, p.language)
	last := f.lines[len(f.lines)-1]
	brings := map[symbols.PartKind]bool{
		symbols.Comma:   lastCode(f.lexer, last.start, last.text) == ',',
		symbols.Comment: f.lexer.KindAt(len(replacement) - 1).IsComment(),
	}
	end := old.Bare.End
	for _, part := range old.Trailing {
		if brings[part.Kind] {
			end = part.End
		}
	}
	return end
}

// dissect finds the declaration that takes the old one's place in its replacement, by parsing the page
// as it would be. That is the one with the old name, or else the first. preamble is what comes before
// its attachments, such as a new helper function, and declaration is all from its own start on.
func (p *page) dissect(replaced span, replacement string, old *symbols.Symbol) (preamble string, brought []attachment, declaration string) {
	source := p.text[:replaced.start] + replacement + p.text[replaced.end:]
	end := replaced.start + len(replacement)
	outline, err := symbols.Parse(p.ctx, p.options.Name, source)
	if err != nil {
		return "", nil, replacement
	}
	var successor *symbols.Symbol
	for candidate := range outline.All() {
		inside := candidate.Whole.Start >= replaced.start && candidate.Bare.Start < end
		if !inside || candidate.Depth != old.Depth {
			continue
		}
		if successor == nil || candidate.Name() == old.Name() && successor.Name() != old.Name() {
			successor = candidate
		}
	}
	if successor == nil {
		return "", nil, replacement
	}
	return source[replaced.start:successor.Whole.Start], attachmentsOf(source, successor), source[successor.Bare.Start:end]
}

// nameAttachments returns, for example, "comment and @timed".
func nameAttachments(attachments []attachment) string {
	const longest, most = 40, 4
	var names []string
	for _, a := range attachments {
		name := text.Excerpt(strings.Join(strings.Fields(a.text), " "), longest)
		if a.kind == symbols.Comment {
			name = "comment"
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > most {
		names = append(names[:most-1], text.Count(len(names)-most+1, "other"))
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
