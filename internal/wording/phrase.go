// Package wording holds sentences whose names for tools, arguments and flags are filled in last.
//
// The same refusal reaches callers that have different means. A model with edit_file can pass line; one
// with the official server's tools cannot; a person in the shell passes --line. So the code that
// refuses says what is wrong in a [Phrase], with a [Term] wherever it would name such a thing:
//
//	wording.Advice(
//		wording.Say("Add a neighbouring line to %s", wording.OldText),
//		wording.Say("pass its %s", wording.Line),
//	)
//
// Whoever answers the caller has a [Vocabulary], and gets from that phrase one of these:
//
//	Add a neighbouring line to oldText, or pass its line.
//	Add a neighbouring line to --old, or pass its --line.
//	Add a neighbouring line to oldText.
package wording

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Phrase is text that is not yet put into words. The zero Phrase is empty.
type Phrase struct {
	// words gives the text in a vocabulary, and whether that has all the terms in it.
	words func(Vocabulary) (text string, complete bool)
}

// Say returns a phrase that is formatted as by fmt.Sprintf. An argument that is a [Term] or a Phrase
// is put into words first. The others are formatted each time that the phrase is, so they must not change.
func Say(format string, args ...any) Phrase {
	if false {
		_ = fmt.Sprintf(format, args...) // makes go vet check the callers' formats
	}
	return Phrase{func(v Vocabulary) (string, bool) {
		worded, complete := slices.Clone(args), true
		for i, arg := range args {
			has := true
			switch arg := arg.(type) {
			case Term:
				worded[i], has = v.name(arg)
			case Phrase:
				worded[i], has = arg.in(v)
			}
			complete = complete && has
		}
		return fmt.Sprintf(format, worded...), complete
	}}
}

// Plain returns a phrase that is the same in every vocabulary.
func Plain(text string) Phrase {
	return Phrase{func(Vocabulary) (string, bool) { return text, true }}
}

// In puts the phrase into words. A term that the vocabulary lacks keeps its own name, unless it
// stands in an [Optional] part or a remedy of [Advice], which is then left out.
func (p Phrase) In(v Vocabulary) string {
	text, _ := p.in(v)
	return text
}

// String puts the phrase into the words of the native tools.
func (p Phrase) String() string { return p.In(nil) }

// IsZero reports whether p is the zero Phrase.
func (p Phrase) IsZero() bool { return p.words == nil }

func (p Phrase) in(v Vocabulary) (text string, complete bool) {
	if p.IsZero() {
		return "", true
	}
	return p.words(v)
}

// Map returns a phrase whose text passes through change, such as a function that cuts it to a size.
func (p Phrase) Map(change func(string) string) Phrase {
	return Phrase{func(v Vocabulary) (string, bool) {
		text, complete := p.in(v)
		return change(text), complete
	}}
}

// Sentence returns p with a capital letter at its start. A term there keeps its spelling: "oldText
// is empty" stays as it is.
func (p Phrase) Sentence() Phrase {
	return Phrase{func(v Vocabulary) (string, bool) {
		text, complete := p.in(v)
		const mark = "\x00"
		marked, _ := p.in(func(t Term) (string, bool) {
			_, has := v.name(t)
			return mark, has
		})
		if strings.HasPrefix(marked, mark) || text == "" {
			return text, complete
		}
		first, size := utf8.DecodeRuneInString(text)
		return string(unicode.ToUpper(first)) + text[size:], complete
	}}
}

// Optional returns a phrase that is empty in a vocabulary that lacks one of its terms.
func Optional(p Phrase) Phrase {
	return Phrase{func(v Vocabulary) (string, bool) {
		if text, complete := p.in(v); complete {
			return text, true
		}
		return "", true
	}}
}

// Join puts a separator between the phrases that are not empty.
func Join(separator string, phrases ...Phrase) Phrase {
	return Phrase{func(v Vocabulary) (string, bool) {
		var texts []string
		complete := true
		for _, p := range phrases {
			text, has := p.in(v)
			complete = complete && has
			if text != "" {
				texts = append(texts, text)
			}
		}
		return strings.Join(texts, separator), complete
	}}
}

// Advice makes one sentence of the remedies that the caller has: "A.", "A, or b.", "A, b, or c."
// It is empty if the caller has none. A remedy is a clause with no full stop. Whichever comes first
// gets a capital letter.
func Advice(remedies ...Phrase) Phrase {
	return Phrase{func(v Vocabulary) (string, bool) {
		var clauses []string
		for _, remedy := range remedies {
			if len(clauses) == 0 {
				remedy = remedy.Sentence()
			}
			if clause := Optional(remedy).In(v); clause != "" {
				clauses = append(clauses, clause)
			}
		}
		last := len(clauses) - 1
		if last < 0 {
			return "", true
		}
		if last > 0 {
			clauses[last] = "or " + clauses[last]
		}
		return strings.Join(clauses, ", ") + ".", true
	}}
}

// All puts phrases into words, and leaves out those that are empty there.
func All(phrases []Phrase, v Vocabulary) []string {
	var texts []string
	for _, p := range phrases {
		if text := p.In(v); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}
