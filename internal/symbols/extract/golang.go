package extract

import (
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"
)

// Go finds what a file declares at its top level, and the methods of interfaces.
func Go(ctx context.Context, source string) (*File, error) {
	file, err := goPiece(source, "", 0)
	if err != nil || len(file.Errors) == 0 {
		return file, err
	}
	// After a lost brace, Go's parser takes the rest of the file for a part of the same function.
	// So a broken file is read one declaration at a time.
	file = new(File)
	starts := goDeclarationStarts(source)
	for i, start := range starts[:len(starts)-1] {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		text, clause := source[start:starts[i+1]], "package p;"
		if strings.HasPrefix(text, "package") {
			clause = ""
		}
		piece, err := goPiece(text, clause, start)
		if err != nil {
			return nil, err
		}
		file.Declarations = append(file.Declarations, piece.Declarations...)
		file.Parts = append(file.Parts, piece.Parts...)
		file.Errors = append(file.Errors, piece.Errors...)
	}
	return file, nil
}

// goDeclarationStarts returns 0, the offsets of the keywords that start a declaration at the margin,
// and the length of source.
func goDeclarationStarts(source string) []int {
	file := token.NewFileSet().AddFile("", -1, len(source))
	var tokens scanner.Scanner
	tokens.Init(file, []byte(source), nil, 0)
	starts := []int{0}
	for {
		position, kind, _ := tokens.Scan()
		switch kind {
		case token.EOF:
			return append(starts, len(source))
		case token.PACKAGE, token.FUNC, token.TYPE, token.VAR, token.CONST:
			if offset := file.Offset(position); offset > 0 && source[offset-1] == '\n' {
				starts = append(starts, offset)
			}
		}
	}
}

// goReader collects the declarations of a piece of a file.
type goReader struct {
	File
	// piece is where the parsed text stands in the file, and shift turns a token.Pos into an offset there.
	piece Span
	shift int
}

// goPiece reads text, which starts at the given offset of its file. clause is a package clause to put before it.
func goPiece(text, clause string, offset int) (*File, error) {
	files := token.NewFileSet()
	r := goReader{piece: Span{offset, offset + len(text)}, shift: offset - len(clause) - files.Base()}
	// Without AllErrors, the parser gives up after ten errors and returns no declarations.
	parsed, err := parser.ParseFile(files, "", clause+text, parser.ParseComments|parser.SkipObjectResolution|parser.AllErrors)
	failures, _ := errors.AsType[scanner.ErrorList](err)
	for _, failure := range failures {
		if strings.Contains(failure.Msg, "max nesting depth") {
			return nil, ErrTooDeep
		}
		at := max(failure.Pos.Offset-len(clause), 0)
		if at >= len(strings.TrimRight(text, " \t\n")) {
			at = 0 // the piece is not closed, and its end may be the comment of the next
		}
		r.addErrorAt(offset + at)
	}
	for _, group := range parsed.Comments {
		for _, comment := range group.List {
			r.addPart(Comment, r.at(comment.Pos()), r.at(comment.End()))
		}
	}
	for _, declaration := range parsed.Decls {
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			r.addFunction(declaration)
		case *ast.GenDecl:
			r.addSpecs(declaration)
		}
	}
	return &r.File, nil
}

// at returns the offset of a position. Broken code can have positions past the end of the text.
func (r *goReader) at(position token.Pos) int {
	return min(max(int(position)+r.shift, r.piece.Start), r.piece.End)
}

func (r *goReader) spanOf(n ast.Node) Span {
	if n.End() <= n.Pos() { // its closing bracket is missing
		return Span{r.at(n.Pos()), r.piece.End}
	}
	return Span{r.at(n.Pos()), r.at(n.End())}
}

func (r *goReader) addFunction(function *ast.FuncDecl) {
	d := Declaration{Kind: Function, Span: r.spanOf(function), Name: function.Name.Name, HeadEnd: r.at(function.Type.End())}
	if function.Recv != nil && len(function.Recv.List) > 0 {
		// The type's name is the first in `*Kiln[T]`.
		for n := range ast.Preorder(function.Recv.List[0].Type) {
			if name, ok := n.(*ast.Ident); ok {
				d.Owners = []string{name.Name}
				break
			}
		}
	}
	r.add(d)
}

func (r *goReader) addSpecs(declaration *ast.GenDecl) {
	grouped := declaration.Lparen.IsValid()
	first := len(r.Declarations)
	for _, spec := range declaration.Specs {
		span := r.spanOf(declaration)
		if grouped {
			span = r.spanOf(spec)
		}
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			r.addType(spec, span)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				r.add(Declaration{Kind: Value, Span: span, Name: name.Name, Embedded: len(spec.Names) > 1})
			}
		}
	}
	if grouped && len(r.Declarations) > first {
		name := declaration.Tok.String() + " (" + r.Declarations[first].Name + ")"
		r.add(Declaration{
			Kind: Group, Span: r.spanOf(declaration), Name: name,
			HeadEnd: r.at(declaration.Lparen) + 1, TailStart: r.at(declaration.Rparen),
		})
	}
}

func (r *goReader) addType(spec *ast.TypeSpec, span Span) {
	d := Declaration{Kind: Type, Span: span, Name: spec.Name.Name}
	var methods []*ast.Field
	switch body := spec.Type.(type) {
	case *ast.StructType:
		d.HeadEnd = r.at(body.Fields.Opening)
	case *ast.InterfaceType:
		d.HeadEnd, methods = r.at(body.Methods.Opening), body.Methods.List
	}
	r.add(d)
	for _, method := range methods {
		if len(method.Names) == 1 {
			r.add(Declaration{Kind: Function, Span: r.spanOf(method), Name: method.Names[0].Name, HeadEnd: r.at(method.End())})
		}
	}
}
