package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

const (
	maxSiblings    = 20000 // names read from one folder in search of a near one
	maxNamesakes   = 3000  // entries visited in search of the same name elsewhere
	maxSuggestions = 3
)

// lookalike returns the one entry of dir that differs from name only in Unicode form or kind of space.
func lookalike(dir, name string) (string, bool) {
	if text.IsASCII(name) && !strings.Contains(name, " ") {
		return "", false
	}
	want := plainForm(name)
	twins := slices.DeleteFunc(someEntries(dir), func(e fs.DirEntry) bool { return plainForm(e.Name()) != want })
	if len(twins) != 1 {
		return "", false
	}
	return twins[0].Name(), true
}

func plainForm(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, norm.NFC.String(name))
}

// someEntries is for hints, so a folder that cannot be read is an empty one.
func someEntries(dir string) []fs.DirEntry {
	// Only a folder has an entry ".", so a FIFO in its place is not opened.
	f, err := os.Open(dir + string(os.PathSeparator) + ".")
	if err != nil {
		return nil
	}
	defer f.Close()
	entries, _ := f.ReadDir(maxSiblings)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

// Explain turns a failed system call on p into a coded error. If p is missing, it suggests near names.
func (p Path) Explain(err error, verb string) error {
	if _, coded := errors.AsType[*fault.Refusal](err); coded || !errors.Is(err, fs.ErrNotExist) {
		return fault.System(err, verb, p.String())
	}
	near := p.nearNames()
	if len(near) == 0 {
		near = p.namesakes()
	}
	if len(near) == 0 {
		return fault.Wrap(err, fault.NotFound, "%s does not exist. Check the path, or search for the name.", p)
	}
	if p.Root.ws.outer != nil {
		return fault.Wrap(err, fault.NotFound, "%s does not exist; the path counts from the folder that the call is confined to. Did you mean %s?", p, text.QuoteName(near[0].Rel))
	}
	return fault.Wrap(err, fault.NotFound, "%s does not exist. Did you mean %s?", p, joinPaths(near[:min(len(near), maxSuggestions)]))
}

// nearNames respells the first missing element of p, best first.
func (p Path) nearNames() []Path {
	missing, rest := p, ""
	for missing.Parent().Rel != "." && !missing.Parent().exists() {
		missing, rest = missing.Parent(), path.Join(missing.Base(), rest)
	}
	want := missing.Base()
	limit := min(1+len(want)/6, 3)
	distances := map[Path]int{}
	var near []Path
	for _, entry := range someEntries(missing.Parent().Abs()) {
		name := entry.Name()
		distance := limit + 1
		if max(len(name)-len(want), len(want)-len(name)) <= limit {
			distance = text.NameDistance(name, want)
		}
		if distance > limit && (stem(name) == "" || !strings.EqualFold(stem(name), stem(want))) {
			continue
		}
		// A link is not looked through: it may lead outside.
		if candidate := missing.Parent().Join(name).Join(rest); (rest == "" || entry.IsDir()) && candidate.offerable() {
			distances[candidate] = distance
			near = append(near, candidate)
		}
	}
	slices.SortStableFunc(near, func(a, b Path) int { return distances[a] - distances[b] })
	return near
}

// namesakes finds p's name in other folders, nearest the roots first.
func (p Path) namesakes() []Path {
	want := plainForm(p.Base())
	var found, queue []Path
	for _, root := range p.Root.ws.roots {
		queue = append(queue, Path{root, "."})
	}
	for visited := 0; len(queue) > 0 && visited < maxNamesakes && len(found) < maxSuggestions; queue = queue[1:] {
		for _, entry := range someEntries(queue[0].Abs()) {
			visited++
			child := queue[0].Join(entry.Name())
			if plainForm(entry.Name()) == want && child.offerable() {
				found = append(found, child)
			} else if entry.IsDir() && entry.Name()[0] != '.' && entry.Name() != "node_modules" {
				queue = append(queue, child)
			}
		}
	}
	return found
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func (p Path) exists() bool {
	_, err := os.Lstat(p.Abs())
	return err == nil
}

// offerable reports whether p exists and the caller may know it.
func (p Path) offerable() bool {
	resolved, err := p.Root.ws.ResolveEntry(p.Abs())
	return err == nil && resolved.exists()
}
