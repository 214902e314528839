package extract

import (
	"context"
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// TOML finds tables and keys, but not the keys of inline tables. It stops at the first error.
func TOML(ctx context.Context, source string) (*File, error) {
	var file File
	parser := unstable.Parser{KeepComments: true}
	parser.Reset([]byte(source))
	table := -1 // the index of the table that keys are in
	for parser.NextExpression() && ctx.Err() == nil {
		expression := parser.Expression()
		if expression.Kind == unstable.Comment {
			comment := rawSpan(expression)
			file.addPart(Comment, comment.Start, comment.End)
			continue
		}
		d := tomlKey(expression)
		if expression.Kind == unstable.KeyValue {
			d.Span = rawSpan(expression)
			if table >= 0 {
				file.Declarations[table].End = d.End
			}
		} else {
			d.Start = strings.LastIndexByte(source[:d.Start], '\n') + 1
			restOfLine, _, _ := strings.Cut(source[d.End:], "\n")
			d.End += len(restOfLine)
			table = len(file.Declarations)
		}
		file.add(d)
	}
	if failure, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		if strings.Contains(failure.Message, "nested more than") {
			return nil, ErrTooDeep
		}
		// The highlight is a slice of the parser's data.
		file.addErrorAt(min(cap(parser.Data())-cap(failure.Highlight), len(source)))
	}
	return &file, ctx.Err()
}

func rawSpan(n *unstable.Node) Span { return Span{int(n.Raw.Offset), int(n.Raw.Offset + n.Raw.Length)} }

// tomlKey returns a declaration with the name and the place of an expression's dotted key.
func tomlKey(expression *unstable.Node) Declaration {
	d := Declaration{Kind: Key}
	var names []string
	for keys := expression.Key(); keys.Next(); {
		key := keys.Node()
		if len(names) == 0 {
			d.Start = rawSpan(key).Start
		}
		names, d.End = append(names, string(key.Data)), rawSpan(key).End
	}
	d.Owners, d.Name = names[:len(names)-1], names[len(names)-1]
	return d
}
