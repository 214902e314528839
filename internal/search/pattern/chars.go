package pattern

import (
	"regexp/syntax"
	"unicode"
	"unicode/utf8"
)

// side is what lies on one side of a position, as far as ^, $ and \b can tell.
type side uint8

const (
	edgeSide side = iota // the start or the end of the text
	newlineSide
	wordSide
	otherSide
	sides
)

// char is a character as the engines see it. Its side is not a function of r alone: see [charAt].
type char struct {
	r    rune
	side side
}

// edge stands for the end of the text.
var edge = char{-1, edgeSide}

// charAt returns the character at an offset, and its size. An invalid byte is U+FFFD.
//
// With dollarInWords, "$" is part of a word, as in JavaScript's source$. The one that opens
// an interpolation is not: `px${n}` has the word px.
func charAt(text []byte, at int, dollarInWords bool) (c char, size int) {
	if at == len(text) {
		return edge, 0
	}
	r, size := utf8.DecodeRune(text[at:])
	opensInterpolation := at+1 < len(text) && text[at+1] == '{'
	switch {
	case r == '\n':
		return char{r, newlineSide}, size
	case isWordRune(r), r == '$' && dollarInWords && !opensInterpolation:
		return char{r, wordSide}, size
	}
	return char{r, otherSide}, size
}

// sideBefore returns the side of the character that ends at an offset.
func sideBefore(text []byte, at int, dollarInWords bool) side {
	if at == 0 {
		return edgeSide
	}
	_, size := utf8.DecodeLastRune(text[:at])
	c, _ := charAt(text, at-size, dollarInWords)
	return c.side
}

// isWordRune is true for the letters, digits, accents and underscores of every script.
func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return syntax.IsWordChar(r)
	}
	return unicode.In(r, unicode.L, unicode.Nd, unicode.Nl, unicode.Pc) || isAccent(r)
}

// isAccent is true for the combining marks that change what the character before them is.
// A variation selector only changes how it is drawn, as that which turns ⚠ into an emoji.
func isAccent(r rune) bool {
	return r >= utf8.RuneSelf && unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
}

// holdsBetween returns the empty-width tests that a position passes.
func holdsBetween(before, after side) syntax.EmptyOp {
	holds := syntax.EmptyNoWordBoundary
	if (before == wordSide) != (after == wordSide) {
		holds = syntax.EmptyWordBoundary
	}
	switch before {
	case edgeSide:
		holds |= syntax.EmptyBeginText | syntax.EmptyBeginLine
	case newlineSide:
		holds |= syntax.EmptyBeginLine
	}
	switch after {
	case edgeSide:
		holds |= syntax.EmptyEndText | syntax.EmptyEndLine
	case newlineSide:
		holds |= syntax.EmptyEndLine
	}
	return holds
}

// program is what both engines run: instructions, and the rules for a match's two ends.
type program struct {
	*syntax.Prog
	// wholeWords wants no part of a word just before or after a match.
	wholeWords bool
	// keepsAccents lets no match end between a character and its accent.
	keepsAccents bool
}

func (p *program) mayStartAfter(before side) bool { return !p.wholeWords || before != wordSide }

func (p *program) mayEndBefore(next char) bool {
	cutsWord := p.wholeWords && next.side == wordSide
	cutsAccent := p.keepsAccents && isAccent(next.r)
	return !cutsWord && !cutsAccent
}
