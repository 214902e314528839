package check

import (
	"context"
	"go/format"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/filewright/filewright/internal/child"
	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/text"
)

// knownFormatters are in order of preference. gofmt has no command because it is built in.
func knownFormatters() []FormatterConfig {
	words := strings.Fields
	return []FormatterConfig{
		{"gofmt", nil, lang.Extensions(lang.Go)},
		{"prettier", words("prettier --stdin-filepath={file}"), lang.Extensions(
			lang.JavaScript, lang.TypeScript, lang.TSX, lang.JSON, lang.JSONC, lang.CSS, lang.SCSS, lang.Less,
			lang.HTML, lang.Vue, lang.Markdown, lang.YAML, lang.GraphQL)},
		{"ruff", words("ruff format --no-cache --force-exclude --stdin-filename={file} -"), lang.Extensions(lang.Python)},
		{"black", words("black --quiet"), lang.Extensions(lang.Python)},
		{"rustfmt", words("rustfmt --emit=stdout"), lang.Extensions(lang.Rust)},
		{"clang-format", words("clang-format --assume-filename={file}"), lang.Extensions(lang.C, lang.CPP)},
		{"shfmt", words("shfmt --filename={file}"), lang.Extensions(lang.Shell, lang.Bats)},
	}
}

// choose returns the formatter for a file, or nil. A custom one is chosen even if it is missing, so
// that the user hears of it.
func (f *Formatter) choose(path string) (name string, run formatFunc) {
	for _, config := range f.custom {
		if child.Handles(config.Extensions, path) {
			return config.Name, f.program(withFile(config.Command, path), child.RootOf(f.roots, path))
		}
	}
	for _, config := range knownFormatters() {
		if !child.Handles(config.Extensions, path) {
			continue
		}
		if config.Command == nil {
			return config.Name, gofmt
		}
		yieldsToBlack := config.Name == "ruff" && f.prefersBlack(path)
		if f.isInstalled(config.Command[0]) && !yieldsToBlack {
			return config.Name, f.known(config, path)
		}
	}
	return "", nil
}

func (f *Formatter) isInstalled(program string) bool {
	_, err := child.Find(f.roots, program)
	return err == nil
}

// known runs a known formatter so that it treats a text on its input as it would the file: with the
// project's settings, and not at all if those exclude the file.
func (f *Formatter) known(config FormatterConfig, path string) formatFunc {
	command, root := withFile(config.Command, path), child.RootOf(f.roots, path)
	switch config.Name {
	case "prettier": // which looks for this file in its working directory, and not beside the one that it formats
		return f.program(command, f.nearestFolderWith(path, ".prettierignore"))
	case "rustfmt": // likewise
		return f.program(append(command, f.rustEditionOption(path)...), f.nearestFolderWith(path, rustfmtSettings...))
	case "black":
		project := f.blackProjectOf(path)
		return unlessExcluded(f.program(append(command, project.options(path)...), project.dir))
	case "clang-format":
		return unlessExcluded(f.program(command, root))
	case "shfmt":
		return unlessExcluded(f.shfmt(command, root))
	}
	return f.program(command, root)
}

// unlessExcluded is for a program that prints nothing, and succeeds, for a file that its settings exclude.
func unlessExcluded(run formatFunc) formatFunc {
	return func(ctx context.Context, src string) (string, error) {
		formatted, err := run(ctx, src)
		if formatted == "" && err == nil {
			return src, nil
		}
		return formatted, err
	}
}

// shfmt heeds "ignore = true" in .editorconfig for its input only when told to, and old versions cannot be.
func (f *Formatter) shfmt(command []string, dir string) formatFunc {
	const option = "--apply-ignore"
	return func(ctx context.Context, src string) (string, error) {
		formatted, err := f.program(append(slices.Clip(command), option), dir)(ctx, src)
		if err != nil && !f.takesOption(ctx, command[0], option) {
			return f.program(command, dir)(ctx, src)
		}
		return formatted, err
	}
}

// takesOption reports whether a program takes an option: it then succeeds when given that and --version.
func (f *Formatter) takesOption(ctx context.Context, program, option string) bool {
	_, err := f.program([]string{program, option, "--version"}, "")(ctx, "")
	return err == nil
}

// nearestFolderWith returns the deepest folder above path that has a file with one of the names, or else the root.
func (f *Formatter) nearestFolderWith(path string, names ...string) string {
	dir := child.RootOf(f.roots, path)
	for _, name := range names {
		if found := findUp(f.roots, path, name); found != nil && len(filepath.Dir(found[0])) > len(dir) {
			dir = filepath.Dir(found[0])
		}
	}
	return dir
}

// readSettings returns what a TOML file holds of T. One that cannot be read holds nothing: the formatter
// will say what is wrong with it, if that matters.
func readSettings[T any](path string) (settings T) {
	data, _ := disk.ReadSmall(path, maxFormatBytes)
	_ = toml.Unmarshal([]byte(strings.TrimPrefix(string(data), text.BOM)), &settings)
	return settings
}

// withFile returns a command with the file's path in the place of each placeholder.
func withFile(command []string, path string) []string {
	args := slices.Clone(command)
	for i := 1; i < len(args); i++ {
		args[i] = strings.ReplaceAll(args[i], filePlaceholder, path)
	}
	return args
}

func (f *Formatter) program(args []string, dir string) formatFunc {
	return func(ctx context.Context, src string) (string, error) {
		out, err := child.Run(ctx, child.Command{Roots: f.roots, Args: args, Dir: dir}, src, 4*len(src)+1<<20)
		return text.ToLF(out), err
	}
}

func gofmt(_ context.Context, src string) (string, error) {
	out, err := format.Source([]byte(src))
	return string(out), err
}
