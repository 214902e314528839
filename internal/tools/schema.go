package tools

import (
	"encoding/json"
	"strings"
)

// valueType is a JSON Schema type.
type valueType string

const (
	stringType  valueType = "string"
	integerType valueType = "integer"
	booleanType valueType = "boolean"
	arrayType   valueType = "array"
)

// param is an argument of a tool, or a field of its result.
type param struct {
	name     string
	kind     valueType
	doc      string
	required bool
	enum     []string
	// least is the smallest integer that is accepted.
	least int
	// items are the fields of an array's objects. An array without them holds strings.
	items []param
	// nullable fields of a result get no type, since a schema with two types upsets some clients.
	nullable bool
}

func str(name, doc string) param     { return param{name: name, kind: stringType, doc: doc} }
func flag(name, doc string) param    { return param{name: name, kind: booleanType, doc: doc} }
func list(name, doc string) param    { return param{name: name, kind: arrayType, doc: doc} }
func natural(name, doc string) param { return param{name: name, kind: integerType, doc: doc} }
func positive(name, doc string) param {
	return param{name: name, kind: integerType, doc: doc, least: 1}
}

func oneOf(name, doc string, values ...string) param {
	return param{name: name, kind: stringType, doc: doc, enum: values}
}

func objects(name, doc string, items ...param) param {
	return param{name: name, kind: arrayType, doc: doc, items: items}
}

func (p param) must() param {
	p.required = true
	return p
}

// InputSchema returns the JSON Schema of the tool's arguments. It keeps to the few keywords that every
// client and model API takes.
func (t *Tool) InputSchema() json.RawMessage { return json.RawMessage(objectSchema(t.params)) }

// OutputSchema returns the JSON Schema of the tool's structured result.
func (t *Tool) OutputSchema() json.RawMessage {
	if t.fields != nil {
		return json.RawMessage(objectSchema(t.fields))
	}
	result := str(t.resultName(), "")
	if t.media {
		result = objects(result.name, "One image, audio or resource block", oneOf("type", "", "image", "audio", "resource").must())
	}
	return json.RawMessage(objectSchema([]param{result.must()}))
}

// objectSchema writes the JSON itself, because models read the properties in order and a map has none.
func objectSchema(params []param) string {
	var properties, required []string
	for _, p := range params {
		properties = append(properties, quote(p.name)+":"+p.schema())
		if p.required {
			required = append(required, p.name)
		}
	}
	schema := `{"type":"object","properties":{` + strings.Join(properties, ",") + "}"
	if required != nil {
		schema += `,"required":` + quoteAll(required)
	}
	return schema + "}"
}

func (p param) schema() string {
	var keywords []string
	if !p.nullable {
		keywords = append(keywords, `"type":`+quote(string(p.kind)))
	}
	if p.doc != "" {
		keywords = append(keywords, `"description":`+quote(p.doc))
	}
	switch {
	case p.enum != nil:
		keywords = append(keywords, `"enum":`+quoteAll(p.enum))
	case p.items != nil:
		keywords = append(keywords, `"items":`+objectSchema(p.items))
	case p.kind == arrayType:
		keywords = append(keywords, `"items":{"type":"string"}`)
	}
	return "{" + strings.Join(keywords, ",") + "}"
}

// quote returns s as a JSON string, with "<" and "&" left readable.
func quote(s string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

func quoteAll(values []string) string {
	quoted := make([]string, len(values))
	for i, v := range values {
		quoted[i] = quote(v)
	}
	return "[" + strings.Join(quoted, ",") + "]"
}
