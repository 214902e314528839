package text

import "testing"

func TestOverlayGivesOnlyTheClashesToTheirs(t *testing.T) {
	for _, c := range []struct {
		base, ours, theirs, want string
		clashes                  bool
	}{
		{"a\nb\nc\nd\ne\n", "a\nb\nc\nd\nE\n", "A\nb\nc\nd\ne\n", "A\nb\nc\nd\nE\n", false},
		{"a\nb\nc\nd\ne\n", "x\ny\nb\nc\nd\nE\n", "A\nb\nC\nd\ne\n", "A\nb\nC\nd\nE\n", true},
		{"a\nb\nc\nd\ne\n", "0\na\nb\nx\nd\ny\n", "a\nb\nz\n", "0\na\nb\nz\n", true},
		{"a\nb\nc\nd\ne\n", "x\nb\nc\nd\ny\n", "1\n2\nb\nc\nd\n3", "1\n2\nb\nc\nd\n3", true},
	} {
		edits, clash := Overlay(c.base, c.ours, c.theirs)
		if got := Apply(c.ours, edits); got != c.want || (clash != nil) != c.clashes {
			t.Errorf("%+v: got %q, clash %v", c, got, clash)
		}
	}
}
