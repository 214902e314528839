package lsp

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/filewright/filewright/internal/child"
	"github.com/filewright/filewright/internal/disk"
)

const (
	// maxSearchedBytes and maxDependants bound the search for the files that use a changed one.
	maxSearchedBytes = 32 << 20
	maxDependants    = 20
)

// project is the files under one root, as a server needs to know them.
type project struct {
	root    string
	roots   []string
	visible func(path string) bool
	// stamps has every file of the latest complete scan, which began at scanned.
	stamps  map[string]stamp
	scanned time.Time
}

// dependants returns the texts of the nearest files that may use the changed ones, for a server that
// checks only open files. Such a file names a changed module, or a word that the change took away.
func (p *project) dependants(ctx context.Context, server profile, changes []Change) (texts map[string]string, complete bool) {
	modules, lost := map[string]bool{}, map[string]bool{}
	candidates := p.sources(server)
	for _, change := range changes {
		delete(candidates, change.Path)
		if !change.Created {
			modules[moduleName(change.Path)] = true
			maps.Copy(lost, lostWords(change.Before, change.After))
		}
	}
	texts = map[string]string{}
	if len(modules) == 0 {
		return texts, true
	}
	type match struct {
		path, text string
		score      int
	}
	var matches []match
	searched := 0
	for _, path := range nearestFirst(candidates, changes[0].Path) {
		if searched > maxSearchedBytes || ctx.Err() != nil {
			break
		}
		text, _ := p.read(path)
		searched += len(text)
		if score := mentions(text, modules, lost); score > 0 {
			matches = append(matches, match{path, text, score})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return b.score - a.score })
	for _, m := range matches[:min(len(matches), maxDependants)] {
		texts[m.path] = m.text
	}
	// A file that has only a word in common is a long shot, and not worth a note.
	return texts, searched <= maxSearchedBytes && (len(matches) <= maxDependants || matches[maxDependants].score < namesModule)
}

// The parts of a score from mentions.
const (
	namesLostWord = 1
	namesModule   = 2
)

func mentions(text string, modules, lost map[string]bool) int {
	score := 0
	for module := range modules {
		if hasWord(text, module) {
			score = namesModule
			break
		}
	}
	if len(lost) > 0 {
		for word := range words(text) {
			if lost[word] {
				return score + namesLostWord
			}
		}
	}
	return score
}

func hasWord(text, word string) bool {
	for at := 0; word != ""; at++ {
		next := strings.Index(text[at:], word)
		if next < 0 {
			break
		}
		at += next
		end := at + len(word)
		if (at == 0 || endsWord(rune(text[at-1]))) && (end == len(text) || endsWord(rune(text[end]))) {
			return true
		}
	}
	return false
}

// moduleName returns the word by which other files import the one at path.
func moduleName(path string) string {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	if name == "__init__" || name == "index" || name == "init" || name == "mod" {
		return filepath.Base(filepath.Dir(path))
	}
	return name
}

func endsWord(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func words(text string) iter.Seq[string] { return strings.FieldsFuncSeq(text, endsWord) }

// lostWords returns the words of before that after lacks, but for very short ones.
func lostWords(before, after string) map[string]bool {
	lost := map[string]bool{}
	for word := range words(before) {
		if len(word) > 2 {
			lost[word] = true
		}
	}
	for word := range words(after) {
		delete(lost, word)
	}
	return lost
}

// nearestFirst sorts paths by how many leading folders they share with origin.
func nearestFirst(files map[string]stamp, origin string) []string {
	shared := func(path string) int {
		n := 0
		for n < min(len(path), len(origin)) && path[n] == origin[n] {
			n++
		}
		return strings.LastIndexByte(path[:n], filepath.Separator)
	}
	return slices.SortedFunc(maps.Keys(files), func(a, b string) int { return cmp.Or(shared(b)-shared(a), cmp.Compare(a, b)) })
}

// read returns the text of a regular file that the caller may see. A server can name any path, so
// one that has a link in it is not opened.
func (p *project) read(path string) (text string, ok bool) {
	if path != filepath.Clean(path) || child.RootOf(p.roots, path) == "" || !p.visible(path) {
		return "", false
	}
	data, err := disk.ReadSmall(path, maxFileBytes)
	return strings.TrimPrefix(string(data), "\uFEFF"), err == nil
}
