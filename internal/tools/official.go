package tools

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/workspace"
)

// Official returns the tools of @modelcontextprotocol/server-filesystem, with its names, arguments and
// texts. They are adapters over the library; docs/migration.md lists where they differ from it.
func Official() []*Tool {
	all := []*Tool{
		officialRead("read_file", "The older name of read_text_file."),
		officialRead("read_text_file", "Read a whole file as text, or its first or last lines."),
		readMediaFile(), readMultipleFiles(), officialWriteFile(), officialEditFile(), officialCreateDirectory(),
		officialListDirectory(), listDirectoryWithSizes(), directoryTree(), officialMoveFile(), searchFiles(), getFileInfo(), listAllowedDirectories(),
	}
	for _, tool := range all {
		tool.official = true
		tool.refuse = func(_ *call, err error) Reply { return Reply{Text: officialMessage(err)} }
	}
	return all
}

// officialError is a failure for which the official server has words of its own.
type officialError struct {
	message string
	cause   error // gives the code
}

func (e *officialError) Error() string { return e.message }
func (e *officialError) Unwrap() error { return e.cause }

func worded(code fault.Code, format string, args ...any) error {
	return &officialError{fmt.Sprintf(format, args...), &fault.Error{Code: code}}
}

func officialMessage(err error) string {
	if own, ok := errors.AsType[*officialError](err); ok {
		return own.message
	}
	return fault.From(err).Error()
}

// allowedDirectories returns each root, after the other spelling that the user gave for it.
func (c *call) allowedDirectories() []string {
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
func (c *call) absolute(name string) (string, error) {
	if runtime.GOOS != "windows" && workspace.HasDrive(name+"/") {
		return "", worded(fault.InvalidArgument, "Access denied - Windows-style path received on a POSIX host: %s", name)
	}
	name, err := workspace.ExpandHome(name)
	if err != nil {
		return "", err
	}
	dirs := c.allowedDirectories()
	if filepath.IsAbs(name) || len(dirs) == 0 || filepath.VolumeName(name) != "" || name != "" && os.IsPathSeparator(name[0]) {
		return filepath.Abs(name)
	}
	first := slices.IndexFunc(dirs, func(dir string) bool { return inAny(dirs, filepath.Join(dir, name)) })
	return filepath.Join(dirs[max(first, 0)], name), nil
}

// at runs work on the absolute form of a path, and gives a refusal of the path the official words.
func at[T any](c *call, name string, work func(abs string) (T, error)) (result T, err error) {
	abs, err := c.absolute(name)
	if err != nil {
		return result, err
	}
	result, err = work(abs)
	if _, done := errors.AsType[*officialError](err); done || !fault.Is(err, fault.OutsideWorkspace) {
		return result, err
	}
	dirs, what := c.allowedDirectories(), "path"
	if inAny(dirs, abs) {
		what = "symlink target" // the message names the link: where it leads is not the caller's to know
	}
	return result, worded(fault.OutsideWorkspace, "Access denied - %s outside allowed directories: %s not in %s", what, abs, strings.Join(dirs, ", "))
}

// onPath returns the run of a tool that works on the argument "path".
func onPath(work func(c *call, abs string) (Reply, error)) func(*call) (Reply, error) {
	return func(c *call) (Reply, error) {
		return at(c, c.args["path"].text, func(abs string) (Reply, error) { return work(c, abs) })
	}
}

func listAllowedDirectories() *Tool {
	return &Tool{
		Name: "list_allowed_directories", Description: "Name the folders that the tools may use, with all that is inside them.",
		returns: "`Allowed directories:`, then one path a line.",
		run: func(c *call) (Reply, error) {
			return Reply{Text: "Allowed directories:\n" + strings.Join(c.allowedDirectories(), "\n")}, nil
		},
	}
}

func getFileInfo() *Tool {
	return &Tool{
		Name: "get_file_info", Description: "Show the size, times, type and permissions of a file or folder.",
		params:  []param{str("path", "").must()},
		returns: "`key: value` rows.",
		run: onPath(func(c *call, abs string) (Reply, error) {
			info, err := c.Workspace.Stat(c.ctx, abs)
			if err != nil {
				return Reply{}, err
			}
			times := timesOf(info)
			return Reply{Text: fmt.Sprintf("size: %d\ncreated: %s\nmodified: %s\naccessed: %s\nisDirectory: %t\nisFile: %t\npermissions: %03o",
				info.Size, scriptDate(times.created), scriptDate(info.ModTime), scriptDate(times.accessed),
				info.Type == filewright.TypeDir, info.Type == filewright.TypeFile, info.Mode.Perm())}, nil
		}),
	}
}
