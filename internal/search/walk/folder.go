package walk

import (
	"errors"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/workspace"
)

// maxDepth bounds the folders that are open at once. Deeper ones count as unreadable.
const maxDepth = 512

var errTooDeep = errors.New("it is more than 512 folders deep")

// Entry is something in a folder. Denied entries and .git are never reported.
type Entry struct {
	Rel, Name string
	Kind      Kind
	Secret    bool
	Ignored   bool
}

// Scope is a folder together with what it inherits from the folders above it.
type Scope struct {
	Root *workspace.Root
	Rel  string

	secret     bool
	useIgnores bool
	ignores    ignoreChains
}

// Folder is the content of a folder.
type Folder struct {
	// Scope includes the folder's own ignore files.
	Scope
	// Entries are in no order.
	Entries []Entry
	// HasGit says that there is a .git, and GitExclude is the text of its info/exclude.
	HasGit     bool
	GitExclude string
	// Unreadable names the ignore files that could not be read, and so do not apply.
	Unreadable []string
	// RulesCost is roughly the memory that the folder's own ignore files take up.
	RulesCost int
}

// Sort orders the entries by name.
func (f *Folder) Sort() {
	slices.SortFunc(f.Entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
}

// Top returns the scope of a root. Without useIgnores, no entry is ever Ignored.
func Top(root *workspace.Root, useIgnores bool) Scope {
	return Scope{Root: root, Rel: ".", useIgnores: useIgnores}
}

// Enter returns the scope of a folder that is an entry of s.
func (s Scope) Enter(e Entry) Scope {
	s.Rel, s.secret = e.Rel, e.Secret
	return s
}

// Read lists dir, which is the folder of s and has not been listed since it was opened.
func (s Scope) Read(dir Dir) (Folder, error) {
	if strings.Count(s.Rel, "/") >= maxDepth {
		return Folder{}, errTooDeep
	}
	folder := Folder{Scope: s}
	prefix := Join(s.Rel, "")
	var hasDotIgnore, hasGitIgnore bool
	err := dir.list(func(name []byte, kind Kind) {
		switch string(name) {
		case GitDir:
			folder.HasGit = true
			return
		case DotIgnore:
			hasDotIgnore = kind == Regular
		case GitIgnore:
			hasGitIgnore = kind == Regular
		}
		rel := prefix + string(name)
		if class := s.Root.Classify(rel, kind == Directory); class != workspace.Hidden {
			secret := s.secret || class == workspace.Secret
			folder.Entries = append(folder.Entries, Entry{Rel: rel, Name: rel[len(prefix):], Kind: kind, Secret: secret})
		}
	})
	if err != nil {
		return Folder{}, err
	}
	if s.useIgnores {
		folder.loadIgnores(dir, hasDotIgnore, hasGitIgnore)
		for i := range folder.Entries {
			folder.Entries[i].Ignored = folder.ignores.ignores(&folder.Entries[i])
		}
	}
	return folder, nil
}

func (f *Folder) loadIgnores(dir Dir, hasDotIgnore, hasGitIgnore bool) {
	if f.secret {
		return
	}
	load := func(kind int, name, source string, ok bool) {
		f.RulesCost += len(source) + ruleCost*strings.Count(source, "\n")
		if f.ignores.add(kind, f.Rel, source); !ok {
			f.Unreadable = append(f.Unreadable, Join(f.Rel, name))
		}
	}
	if hasDotIgnore {
		source, ok := readIgnoreFile(dir, DotIgnore)
		load(fromDotIgnore, DotIgnore, source, ok)
	}
	if hasGitIgnore {
		source, ok := readIgnoreFile(dir, GitIgnore)
		load(fromGitIgnore, GitIgnore, source, ok)
	}
	if f.HasGit {
		source, ok := GitExclude(dir)
		f.GitExclude = source
		load(fromGitExclude, GitDir+"/info/exclude", source, ok)
	}
}

// Locate describes a path that a caller named, which is never Ignored. If it is a folder, the scope
// is its own, with the ignore files of the folders between the root and it.
func Locate(path workspace.Path, useIgnores bool) (Scope, Entry, error) {
	if err := path.CheckVisible(); err != nil {
		return Scope{}, Entry{}, err
	}
	var cursor Cursor
	defer cursor.Close()
	scope, entry := Top(path.Root, useIgnores), Entry{Rel: ".", Name: ".", Kind: Directory}
	entry.Secret = workspace.Path{Root: path.Root, Rel: "."}.CheckRead(true) != nil
	scope = scope.Enter(entry)
	for name := range Elements(path.Rel) {
		dir, err := cursor.Dir(path.Root, scope.Rel)
		if err != nil {
			return Scope{}, Entry{}, path.Explain(err, "open")
		}
		info, err := dir.Stat(name)
		if err != nil {
			return Scope{}, Entry{}, path.Explain(err, "open")
		}
		parent := Folder{Scope: scope, HasGit: true}
		if useIgnores {
			parent.loadIgnores(dir, true, true)
		}
		entry = Entry{Rel: Join(scope.Rel, name), Name: name, Kind: info.Kind}
		entry.Secret = workspace.Path{Root: path.Root, Rel: entry.Rel}.CheckRead(info.Kind == Directory) != nil
		scope = parent.Enter(entry)
	}
	return scope, entry, nil
}
