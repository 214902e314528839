// Package child finds and runs outside programs: never one that the workspace supplies, never
// through a shell, and never so that it outlives this process.
//
// It does not confine them. A program runs with the user's rights, and on Unix a descendant that
// leaves its process group on purpose, as daemons do, is out of reach.
package child

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Program describes a known or configured program for a person.
type Program struct {
	Name string
	// Path is where it was found. It is empty if it was not, and then Err says why.
	Path       string
	Err        error
	Extensions []string
}

// Locate looks for the program that starts command.
func Locate(roots []string, name string, command, extensions []string) Program {
	program := Program{Name: name, Extensions: extensions}
	program.Path, program.Err = Command{Roots: roots, Args: command}.find()
	return program
}

// Find returns the absolute path of a program. A bare name is sought in the entries of PATH that
// are absolute and outside the roots. An absolute name is the user's own choice, and may be anywhere.
func Find(roots []string, name string) (string, error) {
	if filepath.IsAbs(name) {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", fmt.Errorf("%q is not a program that can be run", name)
		}
		return path, nil
	}
	if name == "" || filepath.Base(name) != name {
		return "", fmt.Errorf("%q is neither a bare program name nor an absolute path", name)
	}
	workspace, passedOver := statRoots(roots), ""
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		path, err := exec.LookPath(filepath.Join(dir, name))
		if err != nil {
			continue
		}
		if !workspace.touches(path) {
			return path, nil
		}
		passedOver = path
	}
	if passedOver != "" {
		return "", fmt.Errorf("%q is inside the workspace, so it runs only if the config gives its absolute path", passedOver)
	}
	return "", fmt.Errorf("%s is not on PATH", name)
}

// Handles reports whether path ends in one of the extensions, which may lack the dot, in any case.
func Handles(extensions []string, path string) bool {
	return slices.ContainsFunc(extensions, func(extension string) bool {
		extension = strings.TrimPrefix(extension, ".")
		dot := len(path) - len(extension) - 1
		return extension != "" && dot >= 0 && path[dot] == '.' && strings.EqualFold(path[dot+1:], extension)
	})
}

// RootOf returns the innermost root that holds path, going by names alone, or "".
func RootOf(roots []string, path string) string {
	best := ""
	for _, root := range roots {
		if rel, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rel) && len(root) > len(best) {
			best = root
		}
	}
	return best
}

// maxLinks bounds the links followed for one path. A path that needs more is not trusted.
const maxLinks = 255

// rootSet knows the roots by identity, so that no other spelling of one gets past it.
type rootSet []os.FileInfo

func statRoots(roots []string) rootSet {
	var set rootSet
	for _, root := range roots {
		if info, err := os.Stat(root); err == nil {
			set = append(set, info)
		}
	}
	return set
}

// touches reports whether path, or any link on the way to it, lies in a root. A link that only
// passes through counts, because whoever writes to the workspace can point it elsewhere.
func (s rootSet) touches(path string) bool { return s.follow(path, new(maxLinks)) }

func (s rootSet) follow(path string, links *int) bool {
	for rest := ""; ; path, rest = filepath.Dir(path), filepath.Join(filepath.Base(path), rest) {
		info, err := os.Stat(path)
		if err == nil && slices.ContainsFunc(s, func(root os.FileInfo) bool { return os.SameFile(root, info) }) {
			return true
		}
		parent := filepath.Dir(path)
		if parent == path {
			return false
		}
		target, err := os.Readlink(path)
		if err != nil {
			continue
		}
		if !filepath.IsAbs(target) {
			if resolved, err := filepath.EvalSymlinks(parent); err == nil {
				parent = resolved
			}
			target = filepath.Join(parent, target)
		}
		*links--
		if *links < 0 || s.follow(filepath.Join(target, rest), links) {
			return true
		}
	}
}

// environment returns env without Filewright's token, and with a PATH that holds only the entries
// Find would use: a script that starts with "#!/usr/bin/env node" does its own search.
func environment(env, roots []string) []string {
	workspace := statRoots(roots)
	dirs := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return !filepath.IsAbs(dir) || workspace.touches(filepath.Clean(dir))
	})
	if len(dirs) == 0 {
		dirs = []string{os.DevNull} // an empty PATH means the current directory
	}
	env = slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.EqualFold(name, "FILEWRIGHT_TOKEN") || strings.EqualFold(name, "PATH")
	})
	return append(env, "PATH="+strings.Join(dirs, string(os.PathListSeparator)))
}
