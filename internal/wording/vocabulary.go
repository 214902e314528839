package wording

import "context"

// Vocabulary tells what one kind of caller calls a term, and whether it has it at all.
// The nil Vocabulary is that of the native tools: it has every term, under the term's own name.
type Vocabulary func(Term) (name string, has bool)

// name falls back on the term's own name, for a sentence that cannot do without it.
func (v Vocabulary) name(t Term) (name string, has bool) {
	if v == nil {
		return t.String(), true
	}
	name, has = v(t)
	if name == "" {
		name = t.String()
	}
	return name, has
}

type vocabularyKey struct{}

// With returns a context whose calls of the library word their notes and errors in v.
func With(ctx context.Context, v Vocabulary) context.Context {
	return context.WithValue(ctx, vocabularyKey{}, v)
}

// Of returns the vocabulary that [With] put in ctx, or else the native one.
func Of(ctx context.Context) Vocabulary {
	v, _ := ctx.Value(vocabularyKey{}).(Vocabulary)
	return v
}
