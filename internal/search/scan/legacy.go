package scan

import (
	"sync"

	"github.com/filewright/filewright/internal/search/literal"
	"github.com/filewright/filewright/internal/text"
)

// declarationBytes is how far into a file text.Sniff looks for a declaration.
const declarationBytes = 1024

// declarationWords finds a word that every declaration has, at a fraction of the cost of text.Sniff.
var declarationWords = sync.OnceValue(func() *literal.Finder {
	return literal.NewFinder([]literal.Needle{{Text: "coding", Fold: true}, {Text: "charset", Fold: true}})
})

// declaredEncoding returns the legacy encoding that a file's first block declares, as reading and
// editing would take it, or nil. In all of them an LF is an LF, so each block can be decoded by itself.
func declaredEncoding(first []byte) *text.Encoding {
	if declarationWords().Index(first[:min(len(first), declarationBytes)]) < 0 {
		return nil
	}
	encoding, err := text.Sniff("", string(first), "")
	if err != nil || !encoding.Known() || encoding.IsUTF8() {
		return nil
	}
	return &encoding
}
