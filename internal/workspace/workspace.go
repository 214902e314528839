// Package workspace decides which paths a caller may name: it resolves them against the roots and
// applies the policy.
//
// A Path holds no link, so whoever opens one must refuse to follow links. That is what keeps a link
// swapped in after the check from leading anywhere. The package does not protect against hard links
// or mounts that someone has placed inside a root.
package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// Config is what a Workspace is made from.
type Config struct {
	// Roots are the allowed folders. The suffix ":ro" makes one read-only.
	Roots []string
	// Deny hides what its globs match. Unprotect lifts built-in protection from what its globs match.
	Deny, Unprotect []string
	// Private paths are hidden from every tool. Frozen paths may be read but never written.
	Private, Frozen []string
	// NoFollowSymlinks refuses any path through a link inside a root.
	NoFollowSymlinks bool
}

// Workspace is an immutable set of roots with their policy.
type Workspace struct {
	roots  []*Root
	policy *policy
	outer  *Workspace // the one that this was narrowed from, which gives paths their names
}

// Root is one allowed folder.
type Root struct {
	// Dir is absolute and free of links.
	Dir      string
	ReadOnly bool
	ws       *Workspace
	// givenVolume is the drive or share by which the user named the root. It need not be that of Dir.
	givenVolume string
}

// Open checks the roots and compiles the policy. With no roots, every path is outside the workspace.
func Open(config Config) (*Workspace, error) {
	w := &Workspace{}
	for _, spec := range config.Roots {
		dir, readOnly, err := ParseRoot(spec)
		if err != nil {
			return nil, err
		}
		dir = alignWith(w.roots, dir)
		if i := slices.IndexFunc(w.roots, func(r *Root) bool { return r.Dir == dir }); i >= 0 {
			w.roots[i].ReadOnly = w.roots[i].ReadOnly || readOnly
			continue
		}
		given, _ := spell(strings.TrimSuffix(spec, ":ro")) // ParseRoot has done the same
		w.roots = append(w.roots, &Root{Dir: dir, ReadOnly: readOnly, ws: w, givenVolume: filepath.VolumeName(given)})
	}
	var err error
	w.policy, err = newPolicy(config, w.roots)
	return w, err
}

const readOnlySuffix = ":ro"

// RootSpec returns the entry of Config.Roots for a folder.
func RootSpec(dir string, readOnly bool) string {
	if readOnly {
		return dir + readOnlySuffix
	} else if strings.HasSuffix(dir, readOnlySuffix) {
		return dir + string(filepath.Separator)
	}
	return dir
}

// ParseRoot returns the resolved folder that an entry of Config.Roots names. The suffix counts even
// if a folder has that very name, or a caller could lift it by making one. A URL has no suffix.
func ParseRoot(spec string) (dir string, readOnly bool, err error) {
	if !hasFileScheme(spec) {
		spec, readOnly = strings.CutSuffix(spec, readOnlySuffix)
	}
	dir, err = spell(spec)
	if err != nil {
		return "", false, err
	}
	var info fs.FileInfo
	dir, err = filepath.Abs(dir)
	if err == nil {
		dir, err = realPath(dir)
		if err == nil {
			info, err = os.Stat(dir)
		}
	}
	if err != nil {
		return "", false, fault.System(err, "open the folder", text.QuoteName(spec))
	}
	if !info.IsDir() {
		return "", false, fault.New(fault.InvalidArgument, "%s is not a folder. Name the folder that holds it.", text.QuoteName(spec))
	}
	return dir, readOnly, nil
}

// Roots returns the roots in the order given. The caller must not change them.
func (w *Workspace) Roots() []*Root { return w.roots }

// Narrow returns a workspace whose only root is the named folder of w, under w's policy.
// Its paths keep the names that they have in w.
func (w *Workspace) Narrow(name string) (*Workspace, error) {
	p, err := w.Resolve(name)
	if err != nil {
		return nil, err
	}
	if info, err := os.Lstat(p.Abs()); err != nil {
		return nil, p.Explain(err, "open")
	} else if !info.IsDir() {
		return nil, fault.New(fault.InvalidArgument, "%s is not a folder. Name a folder inside the workspace.", p)
	}
	narrow := &Workspace{policy: w.policy, outer: w}
	narrow.roots = []*Root{{Dir: p.Abs(), ReadOnly: p.Root.ReadOnly, ws: narrow}}
	return narrow, nil
}

// Locate returns the Path for an absolute path that is known to be free of links, if a root holds it.
// It applies no policy.
func (w *Workspace) Locate(abs string) (Path, bool) { return locate(w.roots, abs) }

// locate picks the innermost root, so that a nested root's settings hold inside it.
func locate(roots []*Root, abs string) (best Path, found bool) {
	for _, root := range roots {
		if rel, ok := Below(root.Dir, abs); ok && (!found || len(root.Dir) > len(best.Root.Dir)) {
			best, found = Path{root, filepath.ToSlash(rel)}, true
		}
	}
	return best, found
}

// Below returns abs relative to dir, if abs is dir or lies inside it. Both are clean and absolute.
func Below(dir, abs string) (rel string, ok bool) {
	rest, ok := strings.CutPrefix(abs, dir)
	switch {
	case !ok:
		return "", false
	case rest == "":
		return ".", true
	case os.IsPathSeparator(dir[len(dir)-1]):
		return rest, true
	}
	return rest[1:], os.IsPathSeparator(rest[0])
}

// Workspace returns the workspace that r is a root of.
func (r *Root) Workspace() *Workspace { return r.ws }

// Open opens the folder that now stands at the root's path, so a root that was deleted and made again
// keeps working. It fails if a link has taken the place of the folder or of one above it.
func (r *Root) Open() (*os.Root, error) {
	handle, err := os.OpenRoot(r.Dir)
	if err != nil {
		return nil, fault.System(err, "open the root", text.QuoteName(r.Dir))
	}
	opened, statErr := handle.Stat(".")
	resolved, resolveErr := realPath(r.Dir)
	named, lstatErr := os.Lstat(r.Dir)
	if errors.Join(statErr, resolveErr, lstatErr) != nil || resolved != r.Dir || !os.SameFile(opened, named) {
		handle.Close()
		return nil, fault.New(fault.OutsideWorkspace, "the root %s was replaced by a link. Ask the user to restart the server.", text.QuoteName(r.Dir))
	}
	return handle, nil
}

// Path is a place inside a root, with every link above it resolved. It need not exist.
type Path struct {
	Root *Root
	// Rel is slash-separated, and "." for the root itself.
	Rel string
}

// Abs returns the absolute path in the system's form.
func (p Path) Abs() string { return filepath.Join(p.Root.Dir, filepath.FromSlash(p.Rel)) }

// Name returns the path as results give it: relative if there is one root, and otherwise absolute.
// Resolve takes it back.
func (p Path) Name() string {
	if outer := p.Root.ws.outer; outer != nil {
		p, _ = outer.Locate(p.Abs()) // it holds all of the narrowed one
		return p.Name()
	}
	if len(p.Root.ws.roots) > 1 {
		return p.Abs()
	}
	if p.Rel == "~" || strings.HasPrefix(p.Rel, "~/") || hasFileScheme(p.Rel) || NeedsShell(p.Rel) {
		return "./" + p.Rel
	}
	return p.Rel
}

// String returns Name, quoted if it is odd, for messages. Resolve takes that back too.
func (p Path) String() string { return text.QuoteName(p.Name()) }

// Base returns the last element.
func (p Path) Base() string { return path.Base(p.Rel) }

// Parent returns the folder that holds p. The parent of a root is the root.
func (p Path) Parent() Path { return Path{p.Root, path.Dir(p.Rel)} }

// Join returns the path of a slash-separated name below p.
func (p Path) Join(name string) Path { return Path{p.Root, path.Join(p.Rel, name)} }

// SpelledAs returns p with its last element in the letter case, Unicode form and spaces of name, which
// resolved to p. Resolving gives the spelling that is stored, so this is how a move learns of a new one.
func (p Path) SpelledAs(name string) Path {
	spelled, _ := spell(name) // resolving has done the same
	if base := filepath.Base(spelled); strings.EqualFold(plainForm(base), plainForm(p.Base())) {
		return p.Parent().Join(base)
	}
	return p
}

// IsRoot reports whether p is one of the roots.
func (p Path) IsRoot() bool {
	abs := p.Abs()
	return p.Rel == "." || slices.ContainsFunc(p.Root.ws.policy.roots, func(r *Root) bool { return r.Dir == abs })
}
