package place

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/filewright/filewright/internal/lang"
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

func (a attachment) isKindOf(b attachment) bool { return a.kind == b.kind }

// isNamedAs reports whether two decorators differ at most in their arguments, as "@retry(2)" and "@retry(3)" do.
func (a attachment) isNamedAs(b attachment) bool {
	name := func(decorator string) string {
		if end := strings.IndexAny(decorator, "( \t\n"); end >= 0 {
			return decorator[:end]
		}
		return decorator
	}
	return name(a.text) == name(b.text)
}

// attachmentOrder is the order in which the kinds stand before a declaration.
var attachmentOrder = []symbols.PartKind{symbols.Comment, symbols.Decorator, symbols.Export, symbols.Template}

// goDirective matches a comment such as "//go:embed a.txt", which does for Go what a decorator does elsewhere.
var goDirective = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^//(?:[a-z0-9]+:[a-z0-9]|export )`) })

func (p *page) attachmentsOf(source string, s *symbols.Symbol) []attachment {
	var all []attachment
	for i, part := range s.Leading {
		end := s.Bare.Start
		if i+1 < len(s.Leading) {
			end = s.Leading[i+1].Start
		}
		a := attachment{part.Kind, source[part.Start:end]}
		if p.language.Is(lang.Go) && goDirective().MatchString(a.text) {
			a.kind = symbols.Decorator
		}
		all = append(all, a)
	}
	return all
}

// replaceSymbol puts new text in a declaration's place, at its depth. Each kind of attachment stays
// unless the text brings that kind: a new comment does not cost the function its decorators.
func (p *page) replaceSymbol(s *spot, sent string) []text.Edit {
	depth := indentation(p.lineAt(s.start))
	replacement := strings.TrimPrefix(p.sentToDepth(sent, depth, s.start), depth)
	if p.isOnlyComments(replacement) {
		return p.leaveComment(s, replacement)
	}
	replaced := span{s.start, p.replacedEnd(s.symbol, replacement)}
	next := p.dissect(replaced, replacement, s.symbol)
	head, _, _ := strings.Cut(p.text[s.symbol.Bare.Start:s.symbol.Bare.End], text.LF)
	if mayBeBodyAlone := next.name == "" && !strings.Contains(replacement, head); mayBeBodyAlone {
		s.notes = append(s.notes, wording.Say("%s replaces all of %s, so its first line is gone too: %s", wording.NewText, s.symbol.Name(), text.Excerpt(head, longestName)))
	}

	var kept, lost []attachment
	for _, a := range p.attachmentsOf(p.text, s.symbol) {
		switch {
		case strings.HasPrefix(next.declaration, a.text):
			// A text that is too broken to be dissected may still repeat what was there.
		case !slices.ContainsFunc(next.attachments, a.isKindOf):
			kept = append(kept, a)
		case a.kind == symbols.Decorator && !slices.ContainsFunc(next.attachments, a.isNamedAs):
			lost = append(lost, a)
		}
	}
	all := slices.Concat(kept, next.attachments)
	if len(kept) > 0 && len(next.attachments) > 0 {
		slices.SortStableFunc(all, func(a, b attachment) int {
			return cmp.Compare(slices.Index(attachmentOrder, a.kind), slices.Index(attachmentOrder, b.kind))
		})
	}
	switch name := s.symbol.Name(); {
	case len(kept) == 0:
	case next.name == "" || next.name == name:
		s.notes = append(s.notes, wording.Say("%s keeps its %s.", name, nameAttachments(kept)))
	default:
		s.notes = append(s.notes, wording.Say("%s takes over the %s of %s.", next.name, nameAttachments(kept), name))
	}
	if len(lost) > 0 {
		s.notes = append(s.notes, wording.Say("%s loses its %s, since %s brings others.", s.symbol.Name(), nameAttachments(lost), wording.NewText))
	}
	var out strings.Builder
	out.WriteString(next.preamble)
	for _, a := range all {
		out.WriteString(a.text)
	}
	out.WriteString(next.declaration)
	return p.replace(replaced, out.String())
}

func (p *page) isOnlyComments(lines string) bool {
	return p.language.Program && lastCode(lang.NewLexer(lines, p.language), 0, lines) == 0
}

// leaveComment puts a comment, such as "// heat has moved", in the place of a declaration and all that is
// attached to it. A decorator or an export that stayed would pass to the next declaration.
func (p *page) leaveComment(s *spot, comment string) []text.Edit {
	if attachments := p.attachmentsOf(p.text, s.symbol); len(attachments) > 0 {
		s.notes = append(s.notes, wording.Say("%s is only a comment, so %s is gone with its %s.", wording.NewText, s.symbol.Name(), nameAttachments(attachments)))
	}
	if codeFollows := !isBlank(p.text[s.end:p.nextLine(s.end)]); codeFollows { // which the comment would swallow
		comment += text.LF
	}
	return p.replace(s.span, comment)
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

// dissection is a replacement, divided around the attachments of the declaration that takes the old one's place.
type dissection struct {
	// name is that declaration's, or "" if the replacement has none.
	name string
	// preamble is what comes before them, such as a new helper function.
	preamble    string
	attachments []attachment
	// declaration is all that follows them.
	declaration string
}

// dissect finds that declaration by parsing the page as it would be. It is the one with the old name, or else
// the first of the old kind, or else the first. If there is none, all of the replacement stands for it.
func (p *page) dissect(replaced span, replacement string, old *symbols.Symbol) dissection {
	source := p.text[:replaced.start] + replacement + p.text[replaced.end:]
	end := replaced.start + len(replacement)
	outline, err := symbols.Parse(p.ctx, p.options.Name, source)
	if err != nil {
		return dissection{declaration: replacement}
	}
	likeness := func(s *symbols.Symbol) int {
		switch {
		case s.Name() == old.Name():
			return 2
		case s.Kind == old.Kind:
			return 1
		}
		return 0
	}
	var successor *symbols.Symbol
	for candidate := range outline.All() {
		inside := candidate.Whole.Start >= replaced.start && candidate.Bare.Start < end
		if !inside || candidate.Depth != old.Depth {
			continue
		}
		if successor == nil || likeness(candidate) > likeness(successor) {
			successor = candidate
		}
	}
	if successor == nil {
		return dissection{declaration: replacement}
	}
	return dissection{successor.Name(), source[replaced.start:successor.Whole.Start], p.attachmentsOf(source, successor), source[successor.Bare.Start:end]}
}

// longestName bounds the code by which a note names something.
const longestName = 40

// nameAttachments returns, for example, "comment and @timed".
func nameAttachments(attachments []attachment) string {
	const most = 4
	var names []string
	for _, a := range attachments {
		name := text.Excerpt(strings.Join(strings.Fields(a.text), " "), longestName)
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
