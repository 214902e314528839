package tools

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/search/glob"
	"github.com/filewright/filewright/internal/text"
)

// pathTest reports whether a slash-separated relative path matches.
type pathTest func(rel string) bool

// compileOfficialGlob reads a glob as the official server's library, minimatch, does. It is matched
// against the whole relative path, so "*.go" finds the top level only, and a leading "!" negates it.
func compileOfficialGlob(given string) (pathTest, error) {
	pattern := strings.TrimLeft(given, "!")
	negated := (len(given)-len(pattern))%2 == 1
	compiled, err := glob.CompileExtended(pattern)
	if err != nil {
		return nil, invalid("the glob %s cannot be used: %v.", shortQuote(given), err)
	}
	return func(rel string) bool { return compiled.Match(rel) != negated }, nil
}

// treeWalk visits a folder's entries in order, each before what is inside it.
type treeWalk struct {
	*call
	excludes []pathTest
	out      strings.Builder
	seen     int
	skipped  filewright.Skipped
}

func (c *call) newTreeWalk(excludes []string) (*treeWalk, error) {
	w := &treeWalk{call: c}
	for _, pattern := range excludes {
		test, err := compileOfficialGlob(pattern)
		if err != nil {
			return nil, err
		}
		w.excludes = append(w.excludes, test)
	}
	return w, nil
}

// each calls visit for the entries of a folder that are not excluded. rel is "" for the first folder,
// which alone must be readable.
func (w *treeWalk) each(abs, rel string, visit func(entry filewright.Info, rel string) error) error {
	const examples = 3
	entries, err := w.Workspace.ReadDir(w.ctx, abs)
	switch {
	case err == nil:
	case rel == "" || w.ctx.Err() != nil:
		return err
	case fault.Is(err, fault.Protected):
		w.skipped.Secret++
	default:
		if w.skipped.Unreadable++; len(w.skipped.Examples) < examples {
			w.skipped.Examples = append(w.skipped.Examples, rel)
		}
	}
	if w.seen += len(entries); w.Progress != nil {
		w.Progress(w.seen)
	}
	for _, entry := range entries {
		inner := path.Join(rel, filepath.Base(entry.Path))
		if slices.ContainsFunc(w.excludes, func(excludes pathTest) bool { return excludes(inner) }) {
			continue
		}
		if err := visit(entry, inner); err != nil {
			return err
		}
		if w.out.Len() > w.MaxOutput {
			return fault.New(fault.TooLarge, "the result is over the limit of %s. Name a smaller folder, or add excludePatterns.", text.Size(int64(w.MaxOutput)))
		}
	}
	return nil
}

func (w *treeWalk) reply() Reply {
	reply := Reply{Text: w.out.String()}
	reply.noteSkipped(w.skipped)
	return reply
}

func directoryTree() *Tool {
	return &Tool{
		Name: "directory_tree", Description: "Show all that is below a folder, as nested JSON.",
		params:  []param{str("path", "").must(), list("excludePatterns", "Names at any depth, or globs with * on the relative path")},
		returns: "A JSON array of `{name, type, children}`; only folders have `children`.",
		run: onPath(func(c *call, abs string) (Reply, error) {
			var excludes []string
			for _, pattern := range c.args["excludePatterns"].texts {
				if excludes = append(excludes, pattern); !strings.Contains(pattern, "*") {
					excludes = append(excludes, "**/"+pattern, "**/"+pattern+"/**")
				}
			}
			w, err := c.newTreeWalk(excludes)
			if err != nil {
				return Reply{}, err
			}
			err = w.writeTree(abs, "", "\n")
			return w.reply(), err
		}),
	}
}

// writeTree writes a folder as a JSON array. margin is the line break and indentation of its closing bracket.
func (w *treeWalk) writeTree(abs, rel, margin string) error {
	opening, item, field := "[", margin+"  ", margin+"    "
	err := w.each(abs, rel, func(entry filewright.Info, rel string) (err error) {
		w.out.WriteString(opening + item + "{" + field + `"name": ` + quote(entryName(entry)) + "," + field)
		if opening = ","; entry.Type == filewright.TypeDir {
			w.out.WriteString(`"type": "directory",` + field + `"children": `)
			err = w.writeTree(entry.Path, rel, field)
		} else {
			w.out.WriteString(`"type": "file"`)
		}
		w.out.WriteString(item + "}")
		return err
	})
	if opening == "[" {
		margin = opening
	}
	w.out.WriteString(margin + "]")
	return err
}

func searchFiles() *Tool {
	return &Tool{
		Name: "search_files", Description: "Find files and folders by a glob on their path below a folder: *.go is the top level, **/*.go any depth. Returns absolute paths.",
		params:  []param{str("path", "").must(), str("pattern", "").must(), list("excludePatterns", "Globs of the same kind")},
		returns: "Absolute paths, one a line, or `No matches found`.",
		run:     onPath(runSearchFiles),
	}
}

func runSearchFiles(c *call, abs string) (Reply, error) {
	matches, err := compileOfficialGlob(c.args["pattern"].text)
	if err != nil {
		return Reply{}, err
	}
	w, err := c.newTreeWalk(c.args["excludePatterns"].texts)
	if err != nil {
		return Reply{}, err
	}
	var visit func(entry filewright.Info, rel string) error
	visit = func(entry filewright.Info, rel string) error {
		if matches(rel) && c.leadsInside(entry) {
			w.out.WriteString(asUTF8([]byte(entry.Path)) + "\n")
		}
		if entry.Type != filewright.TypeDir {
			return nil
		}
		return w.each(entry.Path, rel, visit)
	}
	err = w.each(abs, "", visit)
	reply := w.reply()
	if reply.Text = strings.TrimSuffix(reply.Text, "\n"); reply.Text == "" {
		reply.Text, reply.Empty = "No matches found", true
	}
	return reply, err
}

// leadsInside is false for a link whose target is missing or out of reach.
func (c *call) leadsInside(entry filewright.Info) bool {
	if entry.Type != filewright.TypeLink {
		return true
	}
	_, err := c.Workspace.Stat(c.ctx, entry.Path)
	return err == nil
}
