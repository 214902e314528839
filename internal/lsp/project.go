package lsp

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/filewright/filewright/internal/child"
	"github.com/filewright/filewright/internal/disk"
)

const (
	// maxScanEntries bounds the walk of a root, which is breadth first.
	maxScanEntries = 100_000
	// maxSearchedBytes and maxDependants bound the search for the files that use a changed one.
	maxSearchedBytes = 32 << 20
	maxDependants    = 20
)

// project is the files under one root, as a server needs to know them.
type project struct {
	root    string
	roots   []string
	visible func(path string) bool
	// stamps is from the latest complete scan.
	stamps map[string]stamp
}

type stamp struct {
	size     int64
	modified time.Time
}

// scan returns the server's files that were created, changed or deleted since the scan before.
// Servers leave watching to the client, and otherwise go on believing what they once read.
func (p *project) scan(ctx context.Context, server profile) map[string]int {
	stamps, entries := make(map[string]stamp, len(p.stamps)), 0
	for queue := []string{p.root}; len(queue) > 0 && entries < maxScanEntries; queue = queue[1:] {
		if ctx.Err() != nil {
			return nil
		}
		list, _ := os.ReadDir(queue[0]) // what cannot be read counts as absent
		entries += len(list)
		for _, entry := range list {
			name := entry.Name()
			if entry.IsDir() && !isForeign(name) {
				queue = append(queue, filepath.Join(queue[0], name))
			} else if !entry.Type().IsRegular() || !child.Handles(server.Extensions, name) && !slices.Contains(server.manifests, name) {
				continue
			} else if info, err := entry.Info(); err == nil {
				stamps[filepath.Join(queue[0], name)] = stamp{info.Size(), info.ModTime()}
			}
		}
	}
	earlier := p.stamps
	if p.stamps = stamps; earlier == nil {
		return nil
	}
	return fileEvents(earlier, stamps)
}

// isForeign reports whether a folder of this name holds tools' or other people's files.
func isForeign(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains([]string{"node_modules", "target", "venv", "site-packages", "__pycache__"}, name)
}

func fileEvents(earlier, now map[string]stamp) map[string]int {
	events := map[string]int{}
	for path, current := range now {
		if old, existed := earlier[path]; !existed {
			events[path] = fileCreated
		} else if old.size != current.size || !old.modified.Equal(current.modified) {
			events[path] = fileChanged
		}
	}
	for path := range earlier {
		if _, exists := now[path]; !exists {
			events[path] = fileDeleted
		}
	}
	return events
}

// dependants returns the texts of the nearest files that may use the changed ones, for a server that
// checks only open files. Such a file names a changed module, or a word that the change took away.
func (p *project) dependants(ctx context.Context, server profile, changes []Change) (texts map[string]string, complete bool) {
	modules, lost := map[string]bool{}, map[string]bool{}
	candidates := maps.Clone(p.stamps)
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
		if !child.Handles(server.Extensions, path) {
			continue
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
