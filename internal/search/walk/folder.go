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

// Entry is something in a folder. Denied entries and the stores of version control, such as .git, are never reported.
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

	// named says that the caller asked for this very folder.
	named      bool
	secret     bool
	useIgnores bool
	// gitOnly is set by [TopForGit].
	gitOnly   bool
	ignores   ignoreChains
	ancestors []ancestor // of the root
}

// Folder is the content of a folder.
type Folder struct {
	// Scope includes the folder's own ignore files.
	Scope
	// Entries are in no order.
	Entries []Entry
	// Stores and Hidden are the names that are no Entries: those such as .git, and those that the policy hides.
	Stores, Hidden []string
	Checkout       Checkout
	// Unreadable names the ignore files that could not be read, and so do not apply.
	Unreadable []string
	// RulesCost is roughly the memory that the folder's own ignore files take up.
	RulesCost int
}

// IsOtherWorktree reports whether the folder is a linked checkout that the caller did not name. It holds
// another branch of the same project, and often someone else's work, so a search keeps out of it.
func (f *Folder) IsOtherWorktree() bool { return f.Checkout.Linked && !f.named }

// Sort orders the entries by name.
func (f *Folder) Sort() {
	slices.SortFunc(f.Entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
}

// Top returns the scope of a root. Without useIgnores, no entry is ever Ignored.
func Top(root *workspace.Root, useIgnores bool) Scope {
	top := Scope{Root: root, Rel: ".", named: true, useIgnores: useIgnores}
	if useIgnores {
		top.ancestors = readAncestors(root.Dir)
		top.ignores = inherit(top.ancestors)
	}
	return top
}

// TopForGit is Top with only the ignore files that git follows. A .ignore file keeps a folder out of
// searches, and does not say that it can be made again. No entry is marked as Ignored: a snapshot
// covers most files either way, and asks [Folder.Ignores] about the rest.
func TopForGit(root *workspace.Root) Scope {
	top := Scope{Root: root, Rel: ".", named: true, useIgnores: true, gitOnly: true, ancestors: readAncestors(root.Dir)}
	for i := range top.ancestors {
		top.ancestors[i].files[fromDotIgnore] = ignoreFile{}
	}
	top.ignores = inherit(top.ancestors)
	return top
}

// InheritsAs reports whether two scopes have the same ignore files above their root.
func (s Scope) InheritsAs(other Scope) bool { return slices.Equal(s.ancestors, other.ancestors) }

// Abs returns the absolute path of the folder.
func (s Scope) Abs() string { return workspace.Path{Root: s.Root, Rel: s.Rel}.Abs() }

// Enter returns the scope of a folder that is an entry of s.
func (s Scope) Enter(e Entry) Scope {
	s.Rel, s.secret, s.named = e.Rel, e.Secret, false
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
		if workspace.IsStoreName(string(name)) {
			folder.Stores = append(folder.Stores, string(name))
			return
		}
		switch string(name) {
		case DotIgnore:
			hasDotIgnore = kind == Regular && !s.gitOnly
		case GitIgnore:
			hasGitIgnore = kind == Regular
		}
		rel := prefix + string(name)
		if class := s.Root.Classify(rel, kind == Directory); class != workspace.Hidden {
			secret := s.secret || class == workspace.Secret
			folder.Entries = append(folder.Entries, Entry{Rel: rel, Name: rel[len(prefix):], Kind: kind, Secret: secret})
		} else {
			folder.Hidden = append(folder.Hidden, string(name))
		}
	})
	if err != nil {
		return Folder{}, err
	}
	if len(folder.Stores) > 0 {
		folder.Checkout = ReadCheckout(dir, s.Abs())
	}
	if s.useIgnores {
		folder.loadIgnores(dir, hasDotIgnore, hasGitIgnore)
	}
	if s.useIgnores && !s.gitOnly {
		for i := range folder.Entries {
			folder.Entries[i].Ignored = folder.ignores.ignores(&folder.Entries[i])
		}
	}
	return folder, nil
}

// Ignores reports whether the ignore files exclude a file or folder of that name in f.
func (f *Folder) Ignores(name string, isFolder bool) bool {
	e := Entry{Rel: Join(f.Rel, name), Name: name}
	if isFolder {
		e.Kind = Directory
	}
	return f.ignores.ignores(&e)
}

func (f *Folder) loadIgnores(dir Dir, hasDotIgnore, hasGitIgnore bool) {
	if f.secret {
		return
	}
	load := func(kind int, name string, file ignoreFile) {
		f.RulesCost += len(file.text) + ruleCost*strings.Count(file.text, "\n")
		f.ignores.add(kind, f.Rel, file.text)
		if file.unreadable {
			f.Unreadable = append(f.Unreadable, Join(f.Rel, name))
		}
	}
	if f.Checkout.IsTop {
		// One repository's rules say nothing of another inside it. A .ignore belongs to no repository.
		f.ignores[fromGitIgnore], f.ignores[fromGitExclude] = nil, nil
		load(fromGitExclude, gitStore+"/info/exclude", f.Checkout.exclude)
	}
	if hasDotIgnore {
		load(fromDotIgnore, DotIgnore, readBelow(dir, DotIgnore))
	}
	if hasGitIgnore {
		load(fromGitIgnore, GitIgnore, readBelow(dir, GitIgnore))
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
		parent := Folder{Scope: scope}
		if useIgnores {
			parent.Checkout = ReadCheckout(dir, scope.Abs())
			parent.loadIgnores(dir, true, true)
		}
		entry = Entry{Rel: Join(scope.Rel, name), Name: name, Kind: info.Kind}
		entry.Secret = workspace.Path{Root: path.Root, Rel: entry.Rel}.CheckRead(info.Kind == Directory) != nil
		scope = parent.Enter(entry)
	}
	scope.named = true
	return scope, entry, nil
}
