package official

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/search/glob"
	"github.com/filewright/filewright/internal/text"
)

// pathTest reports whether a slash-separated relative path matches.
type pathTest func(rel string) bool

// compileGlob reads a glob as the official server's library, minimatch, does. It is matched
// against the whole relative path, so "*.go" finds the top level only, and a leading "!" negates it.
func compileGlob(given string) (pathTest, error) {
	pattern := strings.TrimLeft(given, "!")
	negated := (len(given)-len(pattern))%2 == 1
	compiled, err := glob.CompileExtended(pattern)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "the glob %s cannot be used: %v.", params.QuoteSent(given), err)
	}
	return func(rel string) bool { return compiled.Match(rel) != negated }, nil
}

// treeWalk visits a folder's entries in order, each before what is inside it.
type treeWalk struct {
	*tools.Call
	excludes []pathTest
	out      strings.Builder
	seen     int
	skipped  filewright.Skipped
}

func newTreeWalk(c *tools.Call, excludes []string) (*treeWalk, error) {
	w := &treeWalk{Call: c}
	for _, pattern := range excludes {
		test, err := compileGlob(pattern)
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
	entries, err := w.Workspace.ReadDir(w.Context, abs)
	switch {
	case err == nil:
	case rel == "" || w.Context.Err() != nil:
		return err
	case fault.Is(err, fault.Protected):
		w.skipped.Secret++
	default:
		w.skipped.Unreadable++
		if len(w.skipped.Examples) < examples {
			w.skipped.Examples = append(w.skipped.Examples, rel)
		}
	}
	w.seen += len(entries)
	if w.Progress != nil {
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
		if w.out.Len() > w.Limit.Bytes {
			return fault.New(fault.TooLarge, "the result is over the limit of %s. Name a smaller folder, or add excludePatterns.", text.Size(int64(w.Limit.Bytes)))
		}
	}
	return nil
}

func (w *treeWalk) reply() tools.Reply {
	w.NoteSkipped(w.skipped)
	return tools.Reply{Text: w.out.String()}
}

type treeArgs struct {
	pathArgs
	ExcludePatterns []string `arg:"excludePatterns"`
}

func directoryTree() *tools.Tool {
	return &tools.Tool{
		Name: "directory_tree", Description: "Show all that is below a folder, as nested JSON.",
		Params:  params.List{params.String("path", "").Must(), params.Strings("excludePatterns", "Names at any depth, or globs with * on the relative path")},
		Returns: "A JSON array of `{name, type, children}`; only folders have `children`.",
		Run: onPath(func(c *tools.Call, args treeArgs, abs string) (tools.Reply, error) {
			var excludes []string
			for _, pattern := range args.ExcludePatterns {
				excludes = append(excludes, pattern)
				if !strings.Contains(pattern, "*") {
					excludes = append(excludes, "**/"+pattern, "**/"+pattern+"/**")
				}
			}
			w, err := newTreeWalk(c, excludes)
			if err != nil {
				return tools.Reply{}, err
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
		w.out.WriteString(opening + item + "{" + field + `"name": ` + params.Quote(entryName(entry)) + "," + field)
		opening = ","
		if entry.Type == filewright.TypeDir {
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

type searchFilesArgs struct {
	treeArgs
	Pattern string `arg:"pattern"`
}

func searchFiles() *tools.Tool {
	return &tools.Tool{
		Name: "search_files", Description: "Find files and folders by a glob on their path below a folder: *.go is the top level, **/*.go any depth. Returns absolute paths.",
		Params:  params.List{params.String("path", "").Must(), params.String("pattern", "").Must(), params.Strings("excludePatterns", "Globs of the same kind")},
		Returns: "Absolute paths, one a line, or `No matches found`.",
		Run:     onPath(runSearchFiles),
	}
}

func runSearchFiles(c *tools.Call, args searchFilesArgs, abs string) (tools.Reply, error) {
	matches, err := compileGlob(args.Pattern)
	if err != nil {
		return tools.Reply{}, err
	}
	w, err := newTreeWalk(c, args.ExcludePatterns)
	if err != nil {
		return tools.Reply{}, err
	}
	var visit func(entry filewright.Info, rel string) error
	visit = func(entry filewright.Info, rel string) error {
		if matches(rel) && leadsInside(c, entry) {
			w.out.WriteString(asUTF8([]byte(entry.Path)) + "\n")
		}
		if entry.Type != filewright.TypeDir {
			return nil
		}
		return w.each(entry.Path, rel, visit)
	}
	err = w.each(abs, "", visit)
	reply := w.reply()
	reply.Text = strings.TrimSuffix(reply.Text, "\n")
	if reply.Text == "" {
		reply.Text, reply.Empty = "No matches found", true
	}
	return reply, err
}

// leadsInside is false for a link whose target is missing or out of reach.
func leadsInside(c *tools.Call, entry filewright.Info) bool {
	if entry.Type != filewright.TypeLink {
		return true
	}
	_, err := c.Workspace.Stat(c.Context, entry.Path)
	return err == nil
}
