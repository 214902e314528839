package lsp

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// A server renames the symbol at a position, and a caller knows only its name and perhaps a line.
// This file finds the position.

// lineSlack is how far a line may be off, as it is when it names a declaration's comment or decorator.
const lineSlack = 3

// findName returns the offsets in the request's file that its name and line may mean. There is at least one.
//
// A declaration goes before a use: "heat" is the function of that name, although a parameter may be called
// so too. A line can pick any use.
func (r *renamer) findName() ([]int, error) {
	file := r.texts[r.Path]
	uses := file.usesOf(r.Path, r.ownName())
	if len(uses) == 0 {
		return nil, fault.New(fault.NoMatch, "%q is not in the code of %s.", r.ownName(), r.Shown).
			Try("check the spelling").Try("name a file that declares or uses it")
	}
	declared := r.declarations(uses)
	if r.Line > 0 {
		return r.nearLine(uses, declared)
	}
	for _, fits := range []func(name string) bool{r.isWholeName, r.isEndOfName} {
		if places := placesOf(declared, fits); len(places) > 0 {
			return places, nil
		}
	}
	if r.Name != r.ownName() {
		return nil, r.atPlaces(fault.New(fault.NoMatch, "%s does not declare %q. %q is at %s.", r.Shown, r.Name, r.ownName(), r.linesOf(uses)), uses).
			Try("send that name with its %s", wording.Line)
	}
	return uses, nil
}

func (r *renamer) isWholeName(name string) bool { return name == r.Name }
func (r *renamer) isEndOfName(name string) bool { return strings.HasSuffix("."+name, "."+r.Name) }

// nearLine returns the places on the request's line, or else the declarations near it.
func (r *renamer) nearLine(uses []int, declared map[int]string) ([]int, error) {
	within := func(places []int, slack int) []int {
		return slices.DeleteFunc(slices.Clone(places), func(offset int) bool {
			line := r.texts[r.Path].lineOf(offset)
			return line < r.Line-slack || line > r.Line+slack
		})
	}
	fitting := placesOf(declared, r.isEndOfName)
	// With "Kiln.heat", the line that declares Oven.heat is a mistake.
	notOthers := slices.DeleteFunc(slices.Clone(uses), func(offset int) bool { return declared[offset] != "" && !r.isEndOfName(declared[offset]) })
	for _, places := range [][]int{within(fitting, 0), within(notOthers, 0), within(fitting, lineSlack)} {
		if len(places) > 0 {
			return places, nil
		}
	}
	return nil, r.atPlaces(fault.New(fault.NoMatch, "line %d of %s does not have %q. That name is at %s.", r.Line, r.Shown, r.Name, r.linesOf(notOthers)), notOthers).
		Try("correct %s", wording.Line).Try("leave it out")
}

func placesOf(declared map[int]string, fits func(name string) bool) (places []int) {
	for offset, name := range declared {
		if fits(name) {
			places = append(places, offset)
		}
	}
	slices.Sort(places)
	return places
}

// checkOneSymbol refuses a plan that leaves out some of the places, which shows that they are of
// different symbols. Overloads, and the uses of one variable, are all renamed together.
func (r *renamer) checkOneSymbol(places []int, planned *plan) error {
	isLeft := func(offset int) bool { return !planned.touches(r.Path, offset, len(r.ownName())) }
	if len(places) == 1 || !slices.ContainsFunc(places, isLeft) {
		return nil
	}
	refusal := r.atPlaces(fault.New(fault.Ambiguous, "%q is the name of several symbols in %s, at %s.", r.Name, r.Shown, r.linesOf(places)), places)
	if r.Line > 0 {
		return refusal.Try("pass a %s that has only the one that you mean", wording.Line)
	}
	return refusal.Try("pass the %s of the one that you mean", wording.Line)
}

const mostPlacesShown = 10

func (r *renamer) distinctLines(offsets []int) (lines []int) {
	for _, offset := range offsets {
		lines = append(lines, r.texts[r.Path].lineOf(offset))
	}
	return slices.Compact(lines)
}

// linesOf returns "line 3" or "lines 3, 9".
func (r *renamer) linesOf(offsets []int) string {
	lines := r.distinctLines(offsets)
	var numbers []string
	for _, line := range lines[:min(len(lines), mostPlacesShown)] {
		numbers = append(numbers, strconv.Itoa(line))
	}
	switch list := strings.Join(numbers, ", "); {
	case len(lines) == 0:
		return "no other line"
	case len(lines) == 1:
		return "line " + list
	case len(lines) > mostPlacesShown:
		return fmt.Sprintf("lines %s and %d more", list, len(lines)-mostPlacesShown)
	default:
		return "lines " + list
	}
}

// atPlaces gives a refusal the lines of some offsets, as data and as rows.
func (r *renamer) atPlaces(refusal *fault.Refusal, offsets []int) *fault.Refusal {
	lines := r.distinctLines(offsets)
	for _, line := range lines[:min(len(lines), mostPlacesShown)] {
		place := fault.Place{FirstLine: line, LastLine: line, Text: text.Excerpt(r.texts[r.Path].line(line), maxShown)}
		refusal.Places = append(refusal.Places, place)
		refusal = refusal.Showing(wording.Say("\n%d\t%s", line, place.Text))
	}
	return refusal
}

// documentSymbol is a declaration in either of the protocol's forms: in a tree, or flat with a location.
type documentSymbol struct {
	Name, ContainerName string
	SelectionRange      *textRange
	Location            struct{ Range textRange }
	Children            []documentSymbol
}

// declarations returns the dotted names of those uses that the server lists as declarations, by offset.
func (r *renamer) declarations(uses []int) map[int]string {
	var symbols []documentSymbol
	params := documentParams{Document: textDocument{URI: uriOf(r.Path)}}
	// Without the list, the uses are still there to go by.
	_ = retrying(r.ctx, func() error { return r.client.call(r.ctx, "textDocument/documentSymbol", params, &symbols) })

	declared := map[int]string{}
	var visit func(symbols []documentSymbol, outer string)
	visit = func(symbols []documentSymbol, outer string) {
		for _, symbol := range symbols {
			name, start := dottedName(outer, symbol.ContainerName, symbol.Name), symbol.Location.Range.Start
			if symbol.SelectionRange != nil {
				start = symbol.SelectionRange.Start
			}
			offset, valid := r.texts[r.Path].offsetOf(start)
			next, _ := slices.BinarySearch(uses, offset)
			if valid && next < len(uses) && strings.HasSuffix("."+name, "."+r.ownName()) {
				declared[uses[next]] = name
			}
			visit(symbol.Children, name)
		}
	}
	visit(symbols, "")
	return declared
}

// dottedName joins the names that a server gives to symbols, without its decorations. Each of
// "(*Kiln[T]).heat", "Kiln::heat(int)", and "heat" under "impl<T> Fire for Kiln<T>" gives "Kiln.heat".
func dottedName(names ...string) string {
	var parts []string
	for _, name := range names {
		name = withoutArguments(strings.TrimPrefix(name, "("))
		// The last word is the type of an impl, or the name of a getter.
		name = name[strings.LastIndexByte(name, ' ')+1:]
		parts = append(parts, strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(".:*&)", r) })...)
	}
	return strings.Join(parts, ".")
}

// withoutArguments drops what stands in brackets of any kind.
func withoutArguments(name string) string {
	depth := 0
	return strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune("(<[", r):
			depth++
		case depth == 0:
			return r
		case strings.ContainsRune(")>]", r):
			depth--
		}
		return -1
	}, name)
}

// usesOf returns the offsets at which a name stands whole, outside comments and strings.
func (t *shownText) usesOf(path, name string) (offsets []int) {
	lexer := lang.NewLexer(t.shown, lang.Of(path, t.shown))
	for at := 0; ; at += len(name) {
		next := strings.Index(t.shown[at:], name)
		if next < 0 {
			return offsets
		}
		at += next
		if t.hasWordAt(at, name) && lexer.KindAt(at) == lang.Code {
			offsets = append(offsets, at)
		}
	}
}

func (t *shownText) hasWordAt(offset int, word string) bool {
	rest, found := strings.CutPrefix(t.shown[offset:], word)
	before, _ := utf8.DecodeLastRuneInString(t.shown[:offset])
	after, _ := utf8.DecodeRuneInString(rest)
	return found && !IsNamePart(before) && !IsNamePart(after)
}

// IsNamePart reports whether a character can stand inside the name of a symbol in most languages.
func IsNamePart(r rune) bool {
	return r == '_' || r == '$' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

// filesWithWord returns the server's files that have a word, those near origin first, and whether all were searched.
func (p *project) filesWithWord(ctx context.Context, server profile, origin, word string) (paths []string, complete bool) {
	const mostSearched = 8 * maxSearchedBytes
	searched := 0
	for _, path := range nearestFirst(p.sources(server), origin) {
		if searched > mostSearched || ctx.Err() != nil {
			return paths, false
		}
		content, _ := p.read(path)
		searched += len(content)
		// An ASCII name in UTF-16 has a NUL after each letter.
		if hasWord(strings.ReplaceAll(content, "\x00", ""), word) {
			paths = append(paths, path)
		}
	}
	return paths, true
}
