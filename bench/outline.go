//go:build cgo

package main

import (
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/filewright/filewright/internal/fixture"
	_ "github.com/filewright/filewright/internal/symbols/grammar" // spares the bare parse the bindings' slow allocator
)

const outlineLines = 4000

// outlines compares read_file's outline, through the server, to parsing the same text in this process.
func (b *bench) outlines() error {
	header("Filewright", "Bare parse")
	for _, language := range []struct {
		name, extension string
		grammar         unsafe.Pointer
	}{
		{"Python", ".py", python.Language()},
		{"TypeScript", ".ts", typescript.LanguageTypescript()},
		{"Rust", ".rs", rust.Language()},
		{"Java", ".java", java.Language()},
	} {
		source, err := joinedSources(language.extension)
		if err != nil {
			return err
		}
		if err := b.outline(language.name, language.extension, source, treeSitterParse(language.grammar, source), 1.5, 0.15); err != nil {
			return err
		}
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "src", "net", "http", "server.go"))
	if err != nil {
		return err
	}
	// Go's parser is so quick that the call itself is much of the time.
	return b.outline("Go", ".go", string(source), func(int) error {
		_, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ParseComments|parser.SkipObjectResolution)
		return err
	}, noTarget, noTarget)
}

func (b *bench) outline(name, extension, source string, bareParse job, firstTarget, againTarget float64) error {
	const rounds = 20
	files := map[string]string{}
	for round := range 2 * rounds { // each has its own content, so that none is found in the cache
		files[fmt.Sprint(round, extension)] = source + strings.Repeat("\n", round)
	}
	server, err := b.serve(files)
	if err != nil {
		return err
	}
	defer server.Kill()
	outline := func(round int) error {
		return server.call("read_file", fixture.Object{"path": fmt.Sprint(round, extension), "outline": true})
	}
	times, err := race(rounds, outline, outline, bareParse)
	if err != nil {
		return err
	}
	b.row(fmt.Sprintf("Outline of 4,000 lines of %s", name), "ms", milliseconds(times[0]), milliseconds(times[2]), firstTarget)
	b.row("The same again", "ms", milliseconds(times[1]), milliseconds(times[2]), againTarget)
	return nil
}

func treeSitterParse(grammar unsafe.Pointer, source string) job {
	content := []byte(source)
	return func(int) error {
		parser := sitter.NewParser()
		defer parser.Close()
		if err := parser.SetLanguage(sitter.NewLanguage(grammar)); err != nil {
			return err
		}
		parser.Parse(content, nil).Close()
		return nil
	}
}

// joinedSources returns real files with an extension, one after another, until they have outlineLines lines.
func joinedSources(extension string) (string, error) {
	var joined strings.Builder
	lines := 0
	err := filepath.WalkDir(os.Getenv("FILEWRIGHT_SOURCES"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != extension || lines >= outlineLines {
			return err
		}
		content, err := os.ReadFile(path)
		const slack = 100
		if more := strings.Count(string(content), "\n"); lines+more <= outlineLines+slack {
			joined.Write(content)
			lines += more
		}
		return err
	})
	if err != nil || lines < outlineLines {
		return "", errors.New("FILEWRIGHT_SOURCES lacks the real files; run: . .ci/tools")
	}
	return joined.String(), nil
}
