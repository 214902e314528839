package extract

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// YAML finds the keys of block mappings, and the items of block sequences that are collections themselves,
// which go by their index. A document with an error, and those after it, have none.
func YAML(ctx context.Context, source string) (*File, error) {
	r := yamlReader{source: source}
	offset := 0
	// The parser counts these three as line breaks too. Each stand-in has as many bytes.
	plain := strings.NewReplacer("\u0085", "\u00b7", "\u2028", "\u2026", "\u2029", "\u2026").Replace(source)
	for line := range strings.Lines(source) {
		r.lineStarts = append(r.lineStarts, offset)
		offset += len(line)
	}
	decoder := yaml.NewDecoder(interruptible{ctx, strings.NewReader(plain)})
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		failure, _ := errors.AsType[*yaml.LoadError](err)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.Is(err, io.EOF):
			return &r.File, nil
		case err != nil && strings.Contains(err.Error(), "exceeded max depth"):
			return nil, ErrTooDeep
		case failure != nil:
			r.addErrorAt(r.lineStart(failure.Mark.Line))
			return &r.File, nil
		case err != nil:
			r.addErrorAt(len(source))
			return &r.File, nil
		}
		for _, root := range document.Content {
			if !r.addEntries(root, r.documentEnd(r.lineStart(root.Line)), 0) {
				return nil, ErrTooDeep
			}
		}
	}
}

// interruptible is a reader that fails once its context has ended.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

type yamlReader struct {
	File
	source     string
	lineStarts []int
}

func (r *yamlReader) lineStart(line int) int {
	if line > len(r.lineStarts) || len(r.lineStarts) == 0 {
		return len(r.source)
	}
	return r.lineStarts[max(line, 1)-1]
}

// startOf returns the offset of a node, whose column counts characters.
func (r *yamlReader) startOf(n *yaml.Node) int {
	offset := r.lineStart(n.Line)
	for range n.Column - 1 {
		_, size := utf8.DecodeRuneInString(r.source[offset:])
		offset += size
	}
	return offset
}

// documentEnd returns the start of the first "---" or "..." line below the line at offset.
func (r *yamlReader) documentEnd(offset int) int {
	first := offset
	for line := range strings.Lines(r.source[offset:]) {
		isMarker := strings.HasPrefix(line, "---") || strings.HasPrefix(line, "...")
		if offset > first && isMarker && strings.TrimSpace(line[3:min(4, len(line))]) == "" {
			break
		}
		offset += len(line)
	}
	return offset
}

// addEntries adds the entries of a collection that ends at the given offset, and reports whether it is shallow
// enough. The parser tells only where a node starts, so each entry ends where the next begins.
func (r *yamlReader) addEntries(collection *yaml.Node, end, depth int) bool {
	if !isBlockCollection(collection) {
		return true
	}
	if depth > MaxDepth {
		return false
	}
	step := 1
	if collection.Kind == yaml.MappingNode {
		step = 2 // keys and values alternate
	}
	for i := len(collection.Content) - step; i >= 0; i -= step {
		first, value := collection.Content[i], collection.Content[i+step-1]
		start, name := r.startOf(first), first.Value
		if collection.Kind == yaml.SequenceNode {
			start, name = r.dashBefore(start), strconv.Itoa(i)
		}
		if start >= end {
			continue
		}
		d := Declaration{Kind: Key, Span: Span{start, r.withoutCommentsBelow(start, end)}, Name: name}
		if collection.Kind == yaml.MappingNode || len(value.Content) > 0 {
			r.add(d)
		}
		if !r.addEntries(value, d.End, depth+1) {
			return false
		}
		end = start
	}
	return true
}

func isBlockCollection(n *yaml.Node) bool {
	return (n.Kind == yaml.MappingNode || n.Kind == yaml.SequenceNode) && n.Style&yaml.FlowStyle == 0
}

// dashBefore returns the offset of the "-" of the item that starts at offset, if only white space lies between.
func (r *yamlReader) dashBefore(offset int) int {
	if before := strings.TrimRight(r.source[:offset], " \t\n"); strings.HasSuffix(before, "-") {
		return len(before) - 1
	}
	return offset
}

// withoutCommentsBelow returns the end of the entry in [start, end) without the comments that follow it,
// which it records. A line that starts with "#" and is indented more than the entry may be in a block of text.
func (r *yamlReader) withoutCommentsBelow(start, end int) int {
	margin := start - strings.LastIndexByte(r.source[:start], '\n') - 1
	for {
		entry := strings.TrimRight(r.source[start:end], " \t\n")
		end = start + len(entry)
		lastBreak := strings.LastIndexByte(entry, '\n')
		content, indent := unindented(entry[lastBreak+1:])
		if lastBreak < 0 || indent > margin || !strings.HasPrefix(content, "#") {
			return end
		}
		r.addPart(Comment, end-len(content), end)
		end = start + lastBreak
	}
}
