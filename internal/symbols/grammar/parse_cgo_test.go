//go:build cgo

package grammar

import (
	"context"
	"errors"
	"strings"
	"testing"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// The declarations in sitter.h and the layout of a record are right if both ways give the same tree.
func TestSameTreeAsTheBindings(t *testing.T) {
	const source = "<?php class Kiln { int heat(to) { return \"é#{to}\" + f(1 }\n}\ndef cool(a):\n  pass // done\n"
	for name, language := range grammars {
		parser := sitter.NewParser()
		defer parser.Close()
		if err := parser.SetLanguage(sitter.NewLanguage(language())); err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{source, source[6:], ""} {
			want := parser.Parse([]byte(text+"\n"), nil)
			defer want.Close()
			got, err := Parse(t.Context(), name, text)
			if err != nil {
				t.Fatal(err)
			}
			cursor := want.Walk()
			defer cursor.Close()
			compare(t, got.Root(), cursor, len(text))
		}
	}
}

func compare(t *testing.T, got Node, cursor *sitter.TreeCursor, length int) {
	type facts struct {
		kind, field                        string
		start, end                         int
		named, missing, isError, holdError bool
	}
	n := cursor.Node()
	want := facts{n.Kind(), cursor.FieldName(), min(int(n.StartByte()), length), min(int(n.EndByte()), length),
		n.IsNamed(), n.IsMissing(), n.IsError(), n.HasError()}
	have := facts{got.Kind(), got.Field(), got.Start(), got.End(), got.IsNamed(), got.IsMissing(), got.IsError(), got.HoldsError()}
	if have != want {
		t.Fatalf("got %+v, want %+v", have, want)
	}
	child := got.FirstChild()
	if cursor.GotoFirstChild() {
		for more := true; more; more, child = cursor.GotoNextSibling(), child.Next() {
			if child.Parent() != got {
				t.Fatalf("a child of %+v is missing, or has another parent", want)
			}
			compare(t, child, cursor, length)
		}
		cursor.GotoParent()
	}
	if child.Exists() {
		t.Fatalf("%+v has a child too many", want)
	}
}

func TestParseStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Parse(ctx, Python, strings.Repeat("a = f(1)\n", 1e6)); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
