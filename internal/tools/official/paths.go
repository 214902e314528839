package official

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/tools"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/workspace"
)

// allowedDirectories returns each root, after the other spelling that the user gave for it.
func allowedDirectories(c *tools.Call) []string {
	var dirs []string
	for _, root := range c.Workspace.Roots() {
		if given, ok := c.Spellings[root.Dir]; ok {
			dirs = append(dirs, given)
		}
		dirs = append(dirs, root.Dir)
	}
	return dirs
}

func inAny(dirs []string, abs string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		_, inside := workspace.Below(dir, abs)
		return inside
	})
}

// absolute spells a path out as the official server does, by its letters alone: a relative one starts
// at the first root that it stays inside. Whether it is allowed is the library's to say.
func absolute(c *tools.Call, name string) (string, error) {
	if runtime.GOOS != "windows" && workspace.HasDrive(name+"/") {
		return "", worded(fault.InvalidArgument, "Access denied - Windows-style path received on a POSIX host: %s", name)
	}
	name, err := workspace.ExpandHome(name)
	if err != nil {
		return "", err
	}
	dirs := allowedDirectories(c)
	if filepath.IsAbs(name) || len(dirs) == 0 || filepath.VolumeName(name) != "" || name != "" && os.IsPathSeparator(name[0]) {
		return filepath.Abs(name)
	}
	first := slices.IndexFunc(dirs, func(dir string) bool { return inAny(dirs, filepath.Join(dir, name)) })
	return filepath.Join(dirs[max(first, 0)], name), nil
}

// at runs work on the absolute form of a path, and gives a refusal of the path the official words.
func at[T any](c *tools.Call, name string, work func(abs string) (T, error)) (result T, err error) {
	abs, err := absolute(c, name)
	if err != nil {
		return result, err
	}
	result, err = work(abs)
	if _, done := errors.AsType[*ownError](err); done || !fault.Is(err, fault.OutsideWorkspace) {
		return result, err
	}
	dirs, what := allowedDirectories(c), "path"
	if inAny(dirs, abs) {
		what = "symlink target" // the message names the link: where it leads is not the caller's to know
	}
	return result, worded(fault.OutsideWorkspace, "Access denied - %s outside allowed directories: %s not in %s", what, abs, strings.Join(dirs, ", "))
}

// pathArgs are the arguments of a tool that takes only a path. Other tools' arguments embed them.
type pathArgs struct {
	Path string `arg:"path"`
}

func (a pathArgs) path() string { return a.Path }

// onPath returns the handler of a tool that works on the absolute form of its argument "path".
func onPath[Args interface{ path() string }](work func(c *tools.Call, args Args, abs string) (tools.Reply, error)) tools.Handler {
	return tools.Bind(func(c *tools.Call, args Args) (tools.Reply, error) {
		return at(c, args.path(), func(abs string) (tools.Reply, error) { return work(c, args, abs) })
	})
}
