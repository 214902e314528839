package check

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/filewright/filewright/internal/child"
)

// pyproject is the part of a pyproject.toml that concerns the formatters.
type pyproject struct {
	Tool struct {
		Black *blackSettings
		Ruff  struct{ Format *struct{} }
	}
}

// blackSettings are the patterns that choose black's files. It takes each key with "-" or with "_".
type blackSettings struct {
	Include, Exclude         *string
	ExtendExclude            string `toml:"extend-exclude"`
	ExtendExcludeUnderscored string `toml:"extend_exclude"`
	ForceExclude             string `toml:"force-exclude"`
	ForceExcludeUnderscored  string `toml:"force_exclude"`
}

// prefersBlack reports whether black is at hand, and the project has settings for it and none for ruff.
func (f *Formatter) prefersBlack(path string) bool {
	project := f.blackProjectOf(path)
	hasRuffFile := findUp(f.roots, path, "ruff.toml") != nil || findUp(f.roots, path, ".ruff.toml") != nil
	hasRuffSettings := hasRuffFile || project.Tool.Ruff.Format != nil
	return project.Tool.Black != nil && !hasRuffSettings && f.isInstalled("black")
}

// blackProject is the folder from which black reads its settings, and in which its patterns count.
type blackProject struct {
	dir string
	pyproject
}

// blackProjectOf looks for the project as black does: it is the nearest folder that has a pyproject.toml
// with [tool.black], or is the top of a repository. If none in the root is, the result has no settings.
func (f *Formatter) blackProjectOf(path string) blackProject {
	root := child.RootOf(f.roots, path)
	for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
		project := blackProject{dir, readSettings[pyproject](filepath.Join(dir, "pyproject.toml"))}
		_, gitErr := os.Lstat(filepath.Join(dir, ".git"))
		isTop := gitErr == nil || len(dir) <= len(root) || dir == filepath.Dir(dir)
		if project.Tool.Black != nil {
			return project
		}
		if isTop {
			return blackProject{dir: root}
		}
	}
}

// blackDefaultExclude matches the folders that black skips unless "exclude" is set.
const blackDefaultExclude = `/(build|_build|buck-out|dist|venv|__pypackages__|` +
	`\.(direnv|eggs|git|hg|ipynb_checkpoints|mypy_cache|nox|pytest_cache|ruff_cache|svn|tox|venv|vscode))/`

// options returns the arguments that have black format a file from its input, unless "black ." would skip it.
//
// For its input, black heeds only force-exclude. So the other patterns are put into that one, and Python
// evaluates them, as it would have. Black tries the pattern on the name that it is given, and then on
// the path in the project with "/" before it. Only the second is meant, so the name is made relative.
func (p blackProject) options(path string) []string {
	name, err := filepath.Rel(p.dir, path)
	if p.Tool.Black == nil || err != nil {
		return []string{"--stdin-filename=" + path, "-"}
	}
	settings := p.Tool.Black
	excludes := []string{
		*cmp.Or(settings.Exclude, new(blackDefaultExclude)),
		cmp.Or(settings.ExtendExclude, settings.ExtendExcludeUnderscored),
		cmp.Or(settings.ForceExclude, settings.ForceExcludeUnderscored),
	}
	var reasons []string
	for _, pattern := range excludes {
		if pattern != "" {
			// Black also tries each folder on its way down, where "/gen/$" matches.
			reasons = append(reasons, `(?=.*?`+asGroup(strings.ReplaceAll(pattern, "/$", "/"))+`)`)
		}
	}
	if settings.Include != nil && *settings.Include != "" {
		reasons = append(reasons, `(?!.*?`+asGroup(*settings.Include)+`)`)
	}
	options := []string{"--stdin-filename=" + name, "-"}
	if len(reasons) > 0 {
		options = append(options, `--force-exclude=\A(?:`+strings.Join(reasons, "|")+`)/`)
	}
	return options
}

var leadingFlags = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*\(\?([imsx]+)\)`) })

// asGroup returns one of black's patterns in a form that means the same inside a larger one. Black reads
// a pattern with a line break as verbose, and Python takes flags such as "(?x)" only at the very start.
func asGroup(pattern string) string {
	flags := ""
	if strings.Contains(pattern, "\n") {
		flags = "x"
	}
	if found := leadingFlags().FindStringSubmatch(pattern); found != nil {
		flags, pattern = flags+found[1], pattern[len(found[0]):]
	}
	if strings.Contains(flags, "x") {
		return "(?" + flags + ":" + pattern + "\n)" // the line break ends a comment
	}
	return "(?" + flags + "-x:" + pattern + ")"
}
