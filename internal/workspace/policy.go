package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// TempPrefix starts the name of every temporary entry that a write puts in a folder.
// Such names are hidden.
const TempPrefix = ".filewright-tmp"

// Class says what a walk may do with an entry.
type Class int

// The classes.
const (
	// Ordinary entries may be listed and read.
	Ordinary Class = iota
	// Secret entries may be listed, but not read.
	Secret
	// Hidden entries are never shown or entered.
	Hidden
)

// Access is a way of changing a path.
type Access int

// The ways of changing a path.
const (
	// Create makes a path that is missing.
	Create Access = iota
	// Alter changes, moves or deletes a path that the caller named.
	Alter
	// Carry creates, moves or deletes an entry along with a folder above it. Secrets may be carried.
	Carry
)

type policy struct {
	roots           []*Root // as the user gave them, even in a narrowed workspace
	deny, unprotect globSet
	private, frozen []string // folded
	noFollow        bool
}

func newPolicy(config Config, roots []*Root) (*policy, error) {
	p := &policy{roots: roots, noFollow: config.NoFollowSymlinks}
	for _, name := range config.Private {
		key := fold(RealPath(name))
		// Elsewhere no path can reach it, and a walk need not ask about each entry.
		if slices.ContainsFunc(roots, func(r *Root) bool { return within(fold(r.Dir), key) || within(key, fold(r.Dir)) }) {
			p.private = append(p.private, key)
		}
	}
	for _, name := range config.Frozen {
		p.frozen = append(p.frozen, fold(RealPath(name)))
	}
	var err error
	p.deny, err = newGlobSet(wording.Deny, config.Deny, roots)
	if err != nil {
		return nil, err
	}
	p.unprotect, err = newGlobSet(wording.Unprotect, config.Unprotect, roots)
	return p, err
}

// within reports whether the folded path key is dir or lies inside it.
func within(dir, key string) bool {
	rest, ok := strings.CutPrefix(key, strings.TrimSuffix(dir, "/"))
	return ok && (rest == "" || rest[0] == '/')
}

func withinAny(dirs []string, key string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return within(dir, key) })
}

// floor returns the length of the key of the outermost root that holds key. Globs do not apply above it.
func (p *policy) floor(key string) int {
	floor := len(key)
	for _, root := range p.roots {
		if dir := fold(root.Dir); within(dir, key) {
			floor = min(floor, len(dir))
		}
	}
	return floor
}

// guard returns the name in key that a built-in protection covers, or "" if there is none or it is lifted.
func (p *policy) guard(key string, protects func(name string, last bool) bool) string {
	for start := 0; start < len(key); {
		name, _, more := strings.Cut(key[start:], "/")
		if protects(name, !more) && !p.unprotect.covers(key, min(start, p.floor(key))) {
			return name
		}
		start += len(name) + 1
	}
	return ""
}

func (p *policy) secretIn(key string, isDir bool) string {
	return p.guard(key, func(name string, last bool) bool { return isSecretName(name, isDir || !last) })
}

// Classify returns the class of one entry of a walk, given its slash-separated path in the root.
// It looks at that entry alone: the walk has classified the folders above it, and whatever is inside
// a Secret folder is secret. For the path at which a walk starts, use CheckRead.
func (r *Root) Classify(rel string, isDir bool) Class {
	p := r.ws.policy
	name := fold(rel[strings.LastIndexByte(rel, '/')+1:])
	if strings.HasPrefix(name, TempPrefix) {
		return Hidden
	}
	secret := isSecretName(name, isDir)
	if !secret && p.deny.empty() && len(p.private) == 0 {
		return Ordinary
	}
	key := fold(Path{r, rel}.Abs())
	switch {
	case p.deny.matches(key) || withinAny(p.private, key):
		return Hidden
	case secret && p.secretIn(key, isDir) != "":
		return Secret
	}
	return Ordinary
}

// CheckVisible returns an error if no tool may know of p. Resolve has checked the paths that it returns.
func (p Path) CheckVisible() error { return p.checkVisible(p.Name()) }

// checkVisible calls p by the name that the caller gave, so that the error shows nothing hidden.
func (p Path) checkVisible(given string) error {
	policy, key := p.Root.ws.policy, fold(p.Abs())
	switch {
	case withinAny(policy.private, key):
		return fault.New(fault.Protected, "%s is in Filewright's own state folder, which no tool may use. The user can move that with %s.", text.QuoteName(given), wording.StateDir)
	case strings.Contains("/"+fold(p.Rel), "/"+TempPrefix):
		return fault.New(fault.Protected, "%s has a name that Filewright keeps for its temporary files.", text.QuoteName(given)).Try("use another name")
	case policy.deny.covers(key, policy.floor(key)):
		return fault.New(fault.Denied, "%s is hidden by %s.", text.QuoteName(given), wording.Deny).Try("work without it").Try("ask the user to change that flag")
	}
	return nil
}

// CheckRead returns an error if p is a secret or inside one.
func (p Path) CheckRead(isDir bool) error {
	if name := p.Root.ws.policy.secretIn(fold(p.Abs()), isDir); name != "" {
		return fault.New(fault.Protected, "%s may hold secrets, so it is never read or changed.", p).
			Try("if you need it, ask the user to add %s %s", wording.Unprotect, text.QuoteName(name))
	}
	return nil
}

// CheckWrite returns an error if the policy forbids changing p in the given way.
func (p Path) CheckWrite(access Access, isDir bool) error {
	if err := p.CheckVisible(); err != nil {
		return err
	}
	policy, key := p.Root.ws.policy, fold(p.Abs())
	if home, ok := locate(policy.roots, p.Abs()); ok && home.Root.ReadOnly {
		return fault.New(fault.Denied, "%s is in the read-only root %s.", p, text.QuoteName(home.Root.Dir)).Try("write elsewhere").Try("ask the user to drop its :ro")
	}
	if p.IsRoot() {
		return fault.New(fault.Denied, "%s is a root, which is never replaced, moved or deleted.", p).Try("name something inside it")
	}
	if store := policy.guard(key, func(name string, _ bool) bool { return IsStoreName(name) }); store != "" {
		return fault.New(fault.Protected, "%s belongs to %s, so it is never written.", p, storeOwner(store)).
			Try("use %s itself", storeOwner(store)).Try("ask the user to add %s %s", wording.Unprotect, store)
	}
	if withinAny(policy.frozen, key) && !policy.unprotect.covers(key, policy.floor(key)) {
		return fault.New(fault.Protected, "%s is Filewright's own configuration, so it is never written.", p).
			Try("ask the user to edit it").Try("to add %s %s", wording.Unprotect, text.QuoteName(p.Base()))
	}
	switch {
	case access == Carry:
		return nil
	case access == Create && isEnvName(path.Base(key)):
		return p.Parent().CheckRead(true)
	}
	return p.CheckRead(isDir)
}
