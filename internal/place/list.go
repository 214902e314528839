package place

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/symbols"
	"github.com/filewright/filewright/internal/text"
)

// Commas part the methods of a JavaScript object, and the constants of a Java enum. A caller sends a
// new one as it would for a class, so this file adds the comma that the list then needs.

func hasComma(s *symbols.Symbol) bool {
	return slices.ContainsFunc(s.Trailing, func(part symbols.Part) bool { return part.Kind == symbols.Comma })
}

// endsList reports whether a symbol is the last item of a list, and has no comma or semicolon after it.
func (p *page) endsList(s *symbols.Symbol) bool {
	if !p.language.Is(lang.JavaScript, lang.TypeScript, lang.TSX, lang.Java) || hasComma(s) {
		return false
	}
	followsComma := lastCode(p.lexer, 0, p.text[:s.Whole.Start]) == ','
	return s.NeedsComma || followsComma && p.text[s.Bare.End-1] != ';'
}

// asItem returns a declaration that is added above or below a symbol, with a comma if it needs one.
func (p *page) asItem(added string, beside *symbols.Symbol, isBelow bool) string {
	if needsComma := hasComma(beside) || !isBelow && p.endsList(beside); !needsComma {
		return added
	}
	end := codeEnd(lang.NewLexer(added, p.language), 0, added)
	if end == 0 || strings.ContainsAny(added[end-1:end], ",;") {
		return added
	}
	return added[:end] + "," + added[end:]
}

// continueList returns the edit that lets another item follow a symbol, if one is needed.
func (p *page) continueList(s *symbols.Symbol) []text.Edit {
	if !p.endsList(s) {
		return nil
	}
	return []text.Edit{{Start: s.Bare.End, End: s.Bare.End, New: ","}}
}
