package pattern

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// contains reports whether an expression or any part of it passes a test.
func contains(re *syntax.Regexp, test func(*syntax.Regexp) bool) bool {
	return test(re) || slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return contains(sub, test) })
}

func spells(re *syntax.Regexp, r rune) bool {
	return re.Op == syntax.OpLiteral && slices.Contains(re.Rune, r)
}

// classHas reports whether re is a class with r in it.
func classHas(re *syntax.Regexp, r rune) bool {
	for i := 0; re.Op == syntax.OpCharClass && i < len(re.Rune); i += 2 {
		if re.Rune[i] <= r && r <= re.Rune[i+1] {
			return true
		}
	}
	return false
}

func seesPastLine(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpAnyChar, syntax.OpBeginText, syntax.OpEndText:
		return true
	}
	return classHas(re, '\n') || spells(re, '\n')
}

// asksForCR is false for \r?\n, which is written to match either ending.
func asksForCR(re *syntax.Regexp) bool {
	optional := re.Op == syntax.OpQuest || re.Op == syntax.OpStar || re.Op == syntax.OpRepeat && re.Min == 0
	return !optional && (spells(re, '\r') || slices.ContainsFunc(re.Sub, asksForCR))
}

// asksForForm is true for what composing a text would take away: an accent by itself, as in \pM and
// \x{301}, or a letter that escapes spell in another form, as in e\x{301}.
func asksForForm(re *syntax.Regexp) bool {
	if re.Op == syntax.OpLiteral {
		spelled := string(re.Rune)
		foldsCase := re.Flags&syntax.FoldCase != 0 // the parser then picks any member of a letter's family
		return !foldsCase && !norm.NFC.IsNormalString(spelled) || !norm.NFC.PropertiesString(spelled).BoundaryBefore()
	}
	const acute = '\u0301'
	return classHas(re, acute) && !classHas(re, 'é')
}

// allBeyondASCII is what beyondASCII gives for a class that has every character.
const allBeyondASCII = unicode.MaxRune - unicode.MaxASCII - 2

// beyondASCII counts the characters of a class that are not ASCII, but for the two of FoldsToASCII.
func beyondASCII(re *syntax.Regexp) (count rune) {
	switch re.Op {
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return allBeyondASCII
	case syntax.OpCharClass:
		for i := 0; i < len(re.Rune); i += 2 {
			count += max(re.Rune[i+1]-max(re.Rune[i], utf8.RuneSelf)+1, 0)
		}
		for _, r := range longS + kelvin {
			if classHas(re, r) {
				count--
			}
		}
	}
	return count
}

// tellsNonASCIIApart is true for é and \pL, and false for "." and [^a], which take all such characters alike.
// It is false for U+FFFD too, by which one looks for the bytes that are not UTF-8.
func tellsNonASCIIApart(re *syntax.Regexp) bool {
	if re.Op == syntax.OpLiteral {
		return slices.ContainsFunc(re.Rune, func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError })
	}
	count := beyondASCII(re)
	return 0 < count && count < allBeyondASCII
}

// withMarks returns an expression that takes combining marks along where that is surely meant, since
// no match may end before one. A wildcard, as in "^." or \pL, takes the marks of its character. And a
// match takes a variation selector that follows it, so that ⚠ finds the emoji.
func withMarks(re *syntax.Regexp) *syntax.Regexp {
	// A class as large as a script's block is a wildcard, and [éè] is not.
	const fewestInWildcard = 100
	marks := anyNumberOf(unicode.Mark)
	var rewrite func(*syntax.Regexp) *syntax.Regexp
	rewrite = func(re *syntax.Regexp) *syntax.Regexp {
		if beyondASCII(re) >= fewestInWildcard {
			return &syntax.Regexp{Op: syntax.OpConcat, Sub: []*syntax.Regexp{re, marks}}
		}
		rewritten := *re
		rewritten.Sub = nil
		for _, sub := range re.Sub {
			rewritten.Sub = append(rewritten.Sub, rewrite(sub))
		}
		return &rewritten
	}
	return &syntax.Regexp{Op: syntax.OpConcat, Sub: []*syntax.Regexp{rewrite(re), anyNumberOf(unicode.Variation_Selector)}}
}

// anyNumberOf returns the expression [table]*.
func anyNumberOf(table *unicode.RangeTable) *syntax.Regexp {
	class := &syntax.Regexp{Op: syntax.OpCharClass}
	add := func(low, high, stride rune) {
		if stride == 1 {
			class.Rune = append(class.Rune, low, high)
			return
		}
		for r := low; r <= high; r += stride {
			class.Rune = append(class.Rune, r, r)
		}
	}
	for _, r := range table.R16 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	for _, r := range table.R32 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	return &syntax.Regexp{Op: syntax.OpStar, Sub: []*syntax.Regexp{class}}
}
