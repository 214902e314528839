//go:build cgo

package grammar

// #include <stdlib.h>
// #include "parse.h"
import "C"

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	kotlin "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"
	sitter "github.com/tree-sitter/go-tree-sitter"
	csharp "github.com/tree-sitter/tree-sitter-c-sharp/bindings/go"
	c "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	php "github.com/tree-sitter/tree-sitter-php/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	ruby "github.com/tree-sitter/tree-sitter-ruby/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

// Built reports whether this build has the grammars.
const Built = true

// Our allocator bounds a parse, and is quicker than that of the bindings, which calls back into Go each time.
// It is set at start-up, so that a program which sets one of its own still has the last word.
func init() { C.fw_set_allocator() }

// memoryFor returns the bytes that parsing a text may take. Minified code needs about a quarter of that.
func memoryFor(length int) int {
	const least, perByte, most = 32 << 20, 256, 512 << 20
	return least + min(length, (most-least)/perByte)*perByte
}

var grammars = map[Name]func() unsafe.Pointer{
	PlainC: c.Language, CPP: cpp.Language, CSharp: csharp.Language, Java: java.Language,
	JavaScript: javascript.Language, Kotlin: kotlin.Language, PHP: php.LanguagePHP, Python: python.Language,
	Ruby: ruby.Language, Rust: rust.Language, TSX: typescript.LanguageTSX, TypeScript: typescript.LanguageTypescript,
}

// Parse returns the tree of source, which is UTF-8 and shorter than 2 GiB. A text with syntax errors has
// a tree too. Parse gives up soon after ctx ends.
func Parse(ctx context.Context, name Name, source string) (*Tree, error) {
	language := grammars[name]()
	stop := new(uint32)
	release := context.AfterFunc(ctx, func() { atomic.StoreUint32(stop, 1) })
	defer release()

	// The text always gets a last line break: without one, Kotlin's scanner never returns from "val a\n@b".
	input := source + "\n"
	limits := C.fw_limits{depth: MaxDepth, memory: C.uint32_t(memoryFor(len(source)))}
	result := C.fw_parse(language, (*C.char)(unsafe.Pointer(unsafe.StringData(input))), C.uint32_t(len(input)),
		limits, (*C.uint32_t)(stop))
	defer C.free(unsafe.Pointer(result.records))

	switch result.status {
	case C.FW_STOPPED:
		return nil, ctx.Err()
	case C.FW_TOO_COMPLEX:
		return nil, ErrTooComplex
	case C.FW_WRONG_VERSION:
		return nil, fmt.Errorf("the grammar for %s does not fit this version of tree-sitter", name)
	}
	records := slices.Clone(unsafe.Slice((*record)(unsafe.Pointer(result.records)), result.count))
	return &Tree{source: source, records: records, names: namesOf(name)}, nil
}

var (
	namesMu    sync.Mutex
	knownNames = map[Name]*names{}
)

// namesOf reads a grammar's names when they are first needed.
func namesOf(name Name) *names {
	namesMu.Lock()
	defer namesMu.Unlock()
	if known := knownNames[name]; known != nil {
		return known
	}
	language := sitter.NewLanguage(grammars[name]())
	read := &names{fields: []string{""}} // fields count from 1
	for id := range language.NodeKindCount() {
		read.kinds = append(read.kinds, language.NodeKindForId(uint16(id)))
	}
	for id := range language.FieldCount() {
		read.fields = append(read.fields, language.FieldNameForId(uint16(id+1)))
	}
	knownNames[name] = read
	return read
}
