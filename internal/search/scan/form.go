package scan

import (
	"bytes"
	"sync"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/search/literal"
	"github.com/filewright/filewright/internal/text"
)

// Form says how to read a file. The zero value streams it in the encoding that it shows itself.
type Form struct {
	// Whole makes the file a single block.
	Whole bool
	// Named says that the caller asked for this very file. It may then have NULs, if reading and
	// editing take it for text. In any other file, one NUL is enough to make it binary.
	Named bool
	// Encoding is a label that overrides what the file's content suggests, or is empty.
	Encoding string
}

// sniff returns the encoding that a file's first bytes, or the form, give it. That is not Known
// for most files, which show none. hasNUL says whether head has one.
//
// text.Sniff is the judge. It is too slow for every file, so it is asked only about those that have
// something to go by.
func (f Form) sniff(head []byte, hasNUL bool) (text.Encoding, error) {
	hasBOM := bytes.HasPrefix(head, []byte(text.BOM)) || bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
	mayDeclare := declarationWords().Index(head[:min(len(head), declarationBytes)]) >= 0
	if f.Encoding == "" && !hasBOM && !hasNUL && !mayDeclare && !text.HasBinarySignature(head) {
		return text.Encoding{}, nil
	}
	if !mayDeclare { // only a declaration is weighed against the text that follows it
		head = head[:min(len(head), text.SniffBytes)]
	}
	encoding, err := text.Sniff("", string(head), f.Encoding)
	switch {
	case fault.Is(err, fault.NotText):
		return text.Encoding{}, ErrBinary
	case encoding.IsUTF8() && !encoding.BOM && f.Encoding == "":
		return text.Encoding{}, err // the rest of the file may yet say otherwise
	}
	return encoding, err
}

// declarationBytes is how far into a file text.Sniff looks for a declaration.
const declarationBytes = 1024

// declarationWords finds a word that every declaration has.
var declarationWords = sync.OnceValue(func() *literal.Finder {
	return literal.NewFinder([]literal.Needle{{Text: "coding", Fold: true}, {Text: "charset", Fold: true}})
})
