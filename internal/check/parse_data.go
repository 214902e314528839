package check

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"
)

// parseYAML reads every document as nodes: no tag is interpreted and no alias is expanded.
func parseYAML(ctx context.Context, src string) ([]flaw, error) {
	if strings.HasPrefix(src, "%YAML:") {
		return nil, nil // OpenCV's dialect
	}
	decoder := yaml.NewDecoder(&guardedReader{ctx, src})
	var err error
	for err == nil {
		err = decoder.Decode(new(yaml.Node))
	}
	failure, ok := errors.AsType[*yaml.LoadError](err)
	switch {
	case strings.Contains(err.Error(), "exceeded max depth"), strings.Contains(err.Error(), errTooDeep.Error()):
		return nil, errTooDeep
	case !ok || failure.Mark.Line == 0 || strings.Contains(failure.Message, "incompatible YAML document"):
		return nil, nil
	}
	message := failure.Message
	if from := failure.ContextMark.Line; from > 0 && from != failure.Mark.Line {
		if _, line := lineAround(src, lineStart(src, from)); failure.Stage == "scanner" && dataMark().MatchString(line) {
			return nil, nil
		}
		message += fmt.Sprintf(" %s from line %d", failure.ContextMsg, from)
	}
	return []flaw{{offsetOf(src, failure.Mark.Line, failure.Mark.Column), message}}, nil
}

func parseTOML(_ context.Context, src string) ([]flaw, error) {
	// The decoder recurses on the parts of a dotted key, which are all on one line.
	for line := range strings.Lines(src) {
		if strings.Count(line, ".") > maxFrames {
			return nil, errTooDeep
		}
	}
	var document map[string]any
	err := toml.Unmarshal([]byte(src), &document)
	failure, ok := errors.AsType[*toml.DecodeError](err)
	switch {
	case !ok:
		return nil, nil
	case strings.Contains(failure.Error(), "nested more than"):
		return nil, errTooDeep
	}
	line, column := failure.Position()
	return []flaw{{lineStart(src, line) + column - 1, strings.TrimPrefix(failure.Error(), "toml: ")}}, nil
}

var xmlEntity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`&([\pL_:][\pL\pN_:.-]*);`) })

// parseXML checks that a document is well-formed. Any named entity is accepted, since it may be
// declared in another file, and none is expanded or fetched.
func parseXML(ctx context.Context, src string) ([]flaw, error) {
	decoder := xml.NewDecoder(&guardedReader{ctx, src})
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	decoder.Entity = map[string]string{}
	for _, match := range xmlEntity().FindAllStringSubmatch(src, -1) {
		decoder.Entity[match[1]] = ""
	}
	var err error
	for outline := new(xmlOutline); err == nil; {
		var token xml.Token
		offset := int(decoder.InputOffset())
		token, err = decoder.Token()
		if err != nil {
			break
		}
		if complaint := outline.take(token); complaint != "" {
			return []flaw{{offset + len(src[offset:]) - len(strings.TrimLeft(src[offset:], " \t\r\n")), complaint}}, nil
		}
	}
	// What is not a syntax error is the end of the text, or a version that the decoder does not know.
	failure, ok := errors.AsType[*xml.SyntaxError](err)
	if !ok {
		return nil, nil
	}
	return []flaw{{int(decoder.InputOffset()) - 1, failure.Msg}}, nil
}

// xmlOutline checks the rules of a document that the decoder, which sees one token at a time, does not.
type xmlOutline struct {
	depth           int
	started, rooted bool
}

func (o *xmlOutline) take(token xml.Token) (complaint string) {
	switch t := token.(type) {
	case xml.StartElement:
		if o.depth == 0 && o.rooted {
			return "an element after the end of the root element"
		}
		o.depth, o.rooted = o.depth+1, true
		seen := make(map[xml.Name]bool, len(t.Attr))
		for _, attribute := range t.Attr {
			if seen[attribute.Name] {
				return "the attribute " + attribute.Name.Local + " is given twice"
			}
			seen[attribute.Name] = true
		}
	case xml.EndElement:
		o.depth--
	case xml.ProcInst:
		if t.Target == "xml" && o.started {
			return "the XML declaration must come first"
		}
	case xml.CharData:
		if strings.TrimSpace(string(t)) == "" {
			return ""
		} else if o.depth == 0 && o.rooted {
			return "text after the end of the root element"
		}
	}
	o.started = true
	return ""
}
