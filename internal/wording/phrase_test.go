package wording

import "testing"

func TestOnePhraseInSeveralVocabularies(t *testing.T) {
	shell := func(term Term) (string, bool) { return "--" + term.String(), true }
	onlyOldText := func(term Term) (string, bool) { return "", term == OldText }
	nothing := func(Term) (string, bool) { return "", false }
	advice := Advice(Say("add to %s", OldText), Say("pass its %s", Line), Say("set %s", ReplaceAll))
	for _, c := range []struct {
		phrase     Phrase
		vocabulary Vocabulary
		want       string
	}{
		{advice, nil, "Add to oldText, pass its line, or set replaceAll."},
		{advice, shell, "Add to --oldText, pass its --line, or set --replaceAll."},
		{advice, onlyOldText, "Add to oldText."},
		{Join(" ", Say("%s is ambiguous.", OldText), advice), nothing, "oldText is ambiguous."},
		{Advice(Say("set %s", Line), Plain("read it")), nothing, "Read it."},
		{Advice(Say("try %s", Say("with %s", Line))), nothing, ""},
		{Say("a%s", Optional(Say(" or %s", Line))), nothing, "a"},
		{Say("%s is empty", OldText).Sentence(), nil, "oldText is empty"},
		{Say("old lines of %s", OldText).Sentence(), nil, "Old lines of oldText"},
		{Say("%s", "100%s of oldText"), shell, "100%s of oldText"},
		{Phrase{}.Sentence(), nil, ""},
	} {
		if got := c.phrase.In(c.vocabulary); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
