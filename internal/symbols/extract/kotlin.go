package extract

import (
	"context"
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/symbols/grammar"
)

// Kotlin finds classes, objects, functions, and properties that are not local.
//
// The grammar misreads two common forms, so it gets a text of the same length without them. It needs a line
// break before the last brace of `class Kiln { val size = 1 }`. And at the top of a file it can take an
// annotation for an expression, with no error: that would leave `@Test` behind when its function is deleted.
func Kotlin(ctx context.Context, source string) (*File, error) {
	lexer := lang.NewLexer(source, lang.Named(lang.Kotlin))
	eased := []byte(source)
	closers := map[int]int{} // by the offset of an opener, the offset after its closer
	var open []int
	for offset, bracket := range lexer.Brackets(0, len(source)) {
		if bracket == '}' && offset > 0 && source[offset-1] == ' ' {
			eased[offset-1] = '\n'
		}
		if bracket == '(' {
			open = append(open, offset)
		} else if bracket == ')' && len(open) > 0 {
			closers[open[len(open)-1]] = offset + 1
			open = open[:len(open)-1]
		}
	}
	annotations := kotlinAnnotations(source, lexer, closers)
	for _, annotation := range annotations {
		copy(eased[annotation.Start:], strings.Repeat(" ", annotation.End-annotation.Start))
	}
	file, err := fromTree(ctx, grammar.Kotlin, string(eased), visitKotlin)
	if err != nil {
		return nil, err
	}
	for _, annotation := range annotations {
		file.addPart(Decorator, annotation.Start, annotation.End)
	}
	return file, nil
}

// kotlinAnnotations returns the annotations with which lines start, but for those of the file.
func kotlinAnnotations(source string, lexer *lang.Lexer, closers map[int]int) []Span {
	var found []Span
	atLineStart := true
	for offset := 0; offset < len(source); offset++ {
		char := source[offset]
		if char == '@' && atLineStart && lexer.KindAt(offset) == lang.Code {
			if end := kotlinAnnotationEnd(source, offset, closers); end > 0 {
				found = append(found, Span{offset, end})
				offset = end - 1
				continue
			}
		}
		atLineStart = char == '\n' || atLineStart && (char == ' ' || char == '\t')
	}
	return found
}

// kotlinAnnotationEnd returns the end of an annotation such as @get:pots.Named("a"), or 0 for another form.
func kotlinAnnotationEnd(source string, start int, closers map[int]int) int {
	const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.:"
	rest := strings.TrimLeft(source[start+1:], nameCharacters)
	end := len(source) - len(rest)
	switch {
	case end == start+1 || rest == "" || strings.HasPrefix(source[start:], "@file:"):
		return 0
	case rest[0] == '(':
		return closers[end]
	case rest[0] == ' ' || rest[0] == '\n':
		return end
	}
	return 0
}

func visitKotlin(f *File, n node) {
	switch n.Kind() {
	case "line_comment", "block_comment":
		f.addDocComment(n)
	case "annotation":
		f.addNode(Decorator, n)
	case "class_declaration", "object_declaration", "companion_object":
		d := named(Type, n)
		d.HeadEnd = headEndBefore(n, "class_body", "enum_class_body")
		if d.Name == "" && n.Is("companion_object") {
			// Its members are called as Kiln.make(), so they go by that name.
			d.Kind, d.Name = Extension, "Companion"
		}
		f.add(d)
	case "type_alias":
		f.add(Declaration{Kind: Type, Span: spanOf(n), Name: n.Child("type").Text()})
	case "function_declaration":
		d := named(Function, n)
		d.Name, d.Alias = unquoted(d.Name), kotlinReceiverName(n, n.Child("name"))
		d.HeadEnd = headEndBefore(n, "function_body")
		f.add(d)
	case "secondary_constructor":
		f.add(Declaration{Kind: Function, Span: spanOf(n), Name: "constructor", HeadEnd: headEndBefore(n, "block")})
	case "anonymous_initializer":
		f.add(Declaration{Kind: Function, Span: spanOf(n), Name: "init", HeadEnd: headEndBefore(n, "block")})
	case "property_declaration":
		if n.Parent().Is("source_file", "class_body", "enum_class_body") {
			variable := n.ChildOfKind("variable_declaration")
			name := variable.ChildOfKind("identifier")
			f.add(Declaration{Kind: Value, Span: spanOf(n), Name: unquoted(name.Text()), Alias: kotlinReceiverName(n, name)})
		}
	}
}

// headEndBefore returns the start of n's body, which has one of the kinds, or the end of n if it has none.
func headEndBefore(n node, bodies ...string) int {
	if body := n.ChildOfKind(bodies...); body.Exists() {
		return body.Start()
	}
	return n.End()
}

// kotlinReceiverName returns "List.second" for `fun <T> List<T>.second()`, and "" for what has no receiver.
func kotlinReceiverName(n, name node) string {
	receiver := n.ChildOfKind("user_type", "nullable_type")
	if !receiver.Exists() || receiver.Start() > name.Start() {
		return ""
	}
	typeName, _, _ := strings.Cut(strings.TrimSuffix(receiver.Text(), "?"), "<")
	return typeName + "." + unquoted(name.Text())
}
