package params

import (
	"encoding/json"
	"strings"
)

// Schema returns the JSON Schema of an object with these params. It keeps to the few keywords that every
// client and model API takes.
//
// It writes the JSON itself, because models read the properties in order and a map has none.
func (l List) Schema() json.RawMessage {
	var properties, required []string
	for _, p := range l.Listed() {
		properties = append(properties, Quote(p.Name)+":"+p.schema())
		if p.Required {
			required = append(required, p.Name)
		}
	}
	schema := `{"type":"object","properties":{` + strings.Join(properties, ",") + "}"
	if required != nil {
		schema += `,"required":` + quoteAll(required)
	}
	return json.RawMessage(schema + "}")
}

func (p Param) schema() string {
	var keywords []string
	if !p.Nullable {
		keywords = append(keywords, `"type":`+Quote(string(p.Type)))
	}
	if p.Doc != "" {
		keywords = append(keywords, `"description":`+Quote(p.Doc))
	}
	switch {
	case p.Enum != nil:
		keywords = append(keywords, `"enum":`+quoteAll(p.Enum))
	case p.Items != nil:
		keywords = append(keywords, `"items":`+string(p.Items.Schema()))
	case p.Type == TypeArray:
		keywords = append(keywords, `"items":{"type":`+Quote(string(p.itemType))+"}")
	}
	return "{" + strings.Join(keywords, ",") + "}"
}

// Quote returns s as a JSON string, with "<" and "&" left readable.
func Quote(s string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

func quoteAll(values []string) string {
	quoted := make([]string, len(values))
	for i, v := range values {
		quoted[i] = Quote(v)
	}
	return "[" + strings.Join(quoted, ",") + "]"
}
