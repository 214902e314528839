package pattern

import (
	"cmp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/search/literal"
)

const (
	maxClass   = 4   // the most characters of a class that are spelled out
	maxProduct = 32  // the most needles made by joining parts
	maxUnion   = 256 // the most needles in a clause
)

// Clause is a set of needles, one of which is in every match.
type Clause []literal.Needle

// Unicode folds these two onto s and k. Spelling out every mix would multiply the needles of most
// words, so clauses ignore them, and a text that holds one is a candidate whatever the clauses say.
const (
	longS  = "\u017f"
	kelvin = "\u212a"
)

// FoldsToASCII returns the characters beyond ASCII that match an ASCII letter when case is ignored.
func FoldsToASCII() [2]string { return [2]string{longS, kelvin} }

// facts is what is known of the matches of an expression.
type facts struct {
	// exact, if not nil, holds every text that can match. Otherwise each of clauses holds.
	exact   Clause
	clauses []Clause
}

func (f facts) all() []Clause {
	if f.exact == nil {
		return f.clauses
	}
	if slices.ContainsFunc(f.exact, func(n literal.Needle) bool { return n.Text == "" }) {
		return nil
	}
	return []Clause{f.exact}
}

func emptyText() Clause { return Clause{{}} }

func analyse(re *syntax.Regexp) facts {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return facts{exact: emptyText()}
	case syntax.OpLiteral, syntax.OpConcat:
		var s sequence
		s.run = emptyText()
		s.addExpression(re)
		return s.facts()
	case syntax.OpCharClass:
		return facts{exact: spellClass(re.Rune)}
	case syntax.OpCapture:
		return analyse(re.Sub[0])
	case syntax.OpQuest:
		return either([]facts{analyse(re.Sub[0]), {exact: emptyText()}})
	case syntax.OpPlus, syntax.OpRepeat:
		if re.Op == syntax.OpPlus || re.Min > 0 {
			return facts{clauses: analyse(re.Sub[0]).all()}
		}
	case syntax.OpAlternate:
		branches := make([]facts, len(re.Sub))
		for i, sub := range re.Sub {
			branches[i] = analyse(sub)
		}
		return either(branches)
	}
	return facts{}
}

// sequence joins the facts of consecutive parts.
type sequence struct {
	run     Clause // the texts that the latest exact parts spell
	clauses []Clause
	broken  bool
}

func (s *sequence) addExpression(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			s.addExpression(sub)
		}
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			s.add(facts{exact: spellRune(r, re.Flags&syntax.FoldCase != 0)})
		}
	default:
		s.add(analyse(re))
	}
}

// maxNeedle keeps joining linear. A longer needle would reject nothing more.
const maxNeedle = 64

func (s *sequence) add(part facts) {
	if part.exact == nil || len(s.run)*len(part.exact) > max(maxProduct, len(s.run), len(part.exact)) || len(s.run[0].Text) > maxNeedle {
		s.clauses = append(append(s.clauses, facts{exact: s.run}.all()...), part.clauses...)
		s.run, s.broken = emptyText(), true
	}
	if part.exact == nil {
		return
	}
	var joined Clause
	for _, left := range s.run {
		for _, right := range part.exact {
			needle := literal.Needle{Text: left.Text + right.Text, Fold: left.Fold || right.Fold}
			if needle.Fold {
				needle.Text = lowerASCII(needle.Text)
			}
			joined = append(joined, needle)
		}
	}
	s.run = joined
}

func (s *sequence) facts() facts {
	if !s.broken {
		return facts{exact: s.run}
	}
	return facts{clauses: append(s.clauses, facts{exact: s.run}.all()...)}
}

func either(branches []facts) facts {
	exact := !slices.ContainsFunc(branches, func(f facts) bool { return f.exact == nil })
	var union Clause
	for _, branch := range branches {
		needles := branch.exact
		if !exact {
			needles = best(branch.all())
		}
		union = append(union, needles...)
		if needles == nil || len(union) > maxUnion {
			return facts{}
		}
	}
	if exact {
		return facts{exact: union}
	}
	return facts{clauses: []Clause{union}}
}

// best returns the clause that the fewest places are likely to satisfy, or nil if there is none.
func best(clauses []Clause) Clause {
	if len(clauses) == 0 {
		return nil
	}
	return slices.MinFunc(clauses, func(a, b Clause) int { return cmp.Compare(a.likelihood(), b.likelihood()) })
}

// likelihood is a rough chance that a needle starts at a given byte of source code.
func (c Clause) likelihood() float64 {
	sum := 0.0
	for _, needle := range c {
		chance := 1.0
		for _, b := range []byte(needle.Text[:min(len(needle.Text), 12)]) {
			if b == ' ' || b == '\t' {
				chance /= 2
			} else {
				chance /= 8
			}
		}
		sum += chance
	}
	return sum
}

// spellRune returns nil for U+FFFD, which matches any invalid byte too.
func spellRune(r rune, fold bool) Clause {
	if r == utf8.RuneError || !utf8.ValidRune(r) {
		return nil
	}
	spellings := Clause{{Text: string(r)}}
	if !fold {
		return spellings
	}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		if other < utf8.RuneSelf {
			return Clause{{Text: lowerASCII(string(other)), Fold: true}}
		}
		spellings = append(spellings, literal.Needle{Text: string(other)})
	}
	return spellings
}

func spellClass(ranges []rune) Clause {
	var spellings Clause
	for i := 0; i < len(ranges); i += 2 {
		for r := ranges[i]; r <= ranges[i+1]; r++ {
			spelling := spellRune(r, false)
			if spelling == nil || len(spellings) == maxClass {
				return nil
			}
			spellings = append(spellings, spelling...)
		}
	}
	return spellings
}

func lowerASCII(s string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, s)
}

// finderFor returns a finder for the best of the clauses, or nil if none is worth a pass.
func finderFor(clauses []Clause) *literal.Finder {
	needles := slices.Clone(best(clauses))
	if needles == nil || needles.likelihood() > 0.45 {
		return nil
	}
	for i, odd := range FoldsToASCII() {
		if slices.ContainsFunc(needles, func(n literal.Needle) bool { return n.Fold && strings.Contains(n.Text, "sk"[i:i+1]) }) {
			needles = append(needles, literal.Needle{Text: odd})
		}
	}
	return literal.NewFinder(needles)
}
