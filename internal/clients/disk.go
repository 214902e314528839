package clients

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/clients/configfile"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/workspace"
)

// maxConfigBytes bounds a client's config. Claude Code's can hold megabytes of its own records.
const maxConfigBytes = 64 << 20

// content is a file's bytes, or its absence.
type content struct {
	raw    string
	exists bool
}

func readContent(path string) (content, error) {
	name := text.QuoteName(path)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Lstat(path); err == nil {
			return content{}, fault.New(fault.NotFound, "%s is a link that leads nowhere. Mend it or delete it.", name)
		}
		return content{}, nil
	case err != nil:
		return content{}, fault.System(err, "read", name)
	case !info.Mode().IsRegular():
		return content{}, fault.New(fault.NotText, "%s is not a file.", name)
	case info.Size() > maxConfigBytes:
		return content{}, fault.New(fault.TooLarge, "%s is over the limit of %s for a config. Edit it by hand.", name, text.Size(maxConfigBytes))
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return content{}, fault.System(err, "read", name)
	}
	return content{string(raw), true}, nil
}

// configCopy is a config as it was read. A missing file is an empty one.
type configCopy struct {
	path string
	content
	decoded *text.Document
	doc     *configfile.Document
}

func loadCopy(path string, format configfile.Format) (configCopy, error) {
	c := configCopy{path: path}
	var err error
	c.content, err = readContent(path)
	if err != nil {
		return c, err
	}
	c.decoded, err = text.Decode(text.QuoteName(path), c.raw, "")
	if err != nil {
		return c, fault.Wrap(err, fault.NotText, "%s is not a text file. Mend it or delete it.", text.QuoteName(path))
	}
	c.doc, err = configfile.Parse(format, c.decoded.Text)
	if err != nil {
		return c, fault.Wrap(err, fault.Syntax, "%s does not parse (%s). Mend it first.", text.QuoteName(path), text.Clip(err.Error(), 200))
	}
	return c, nil
}

// holding returns the file's content with another text, in the file's own encoding.
func (c configCopy) holding(source string) (content, error) {
	raw, err := c.decoded.Apply(text.Diff(c.decoded.Text, source))
	return content{raw, true}, err
}

// load returns a copy for each name that the file may have.
func (f file) load() ([]configCopy, error) {
	paths, err := f.paths()
	if err != nil {
		return nil, fault.Wrap(err, fault.NotFound, "the client's config cannot be found: %v.", err)
	}
	copies := make([]configCopy, len(paths))
	for i, path := range paths {
		copies[i], err = loadCopy(path, f.format)
		if err != nil {
			return nil, err
		}
	}
	return copies, nil
}

// readable returns those of the user's files, and of some in the current project, that can be read.
func readable(format configfile.Format, user func() ([]string, error), inProject ...string) (copies []configCopy) {
	paths, _ := user() // without a home, the project's are left
	for _, path := range append(paths, inProject...) {
		if config, err := loadCopy(path, format); err == nil {
			copies = append(copies, config)
		}
	}
	return copies
}

// entryIn returns Filewright's entry in a config, which may not exist.
func (f file) entryIn(config configfile.Value) configfile.Value {
	if f.entry == nil {
		return configfile.Value{}
	}
	return config.At(f.entry...)
}

func (f file) isSetUp(c configCopy) bool {
	return f.entryIn(c.doc.Root()).Exists() || len(f.hooks.find(c.doc.Root())) > 0
}

// settingsFor returns what the file should hold besides hooks.
func (f file) settingsFor(s situation) []setting {
	if f.settings == nil {
		return nil
	}
	return f.settings(s)
}

// target returns the copy to write to: the one that is set up, or else the one whose settings win.
func (f file) target(copies []configCopy) configCopy {
	for _, fits := range []func(configCopy) bool{f.isSetUp, func(c configCopy) bool { return c.exists }} {
		for _, c := range slices.Backward(copies) {
			if fits(c) {
				return c
			}
		}
	}
	return copies[f.usual]
}

// merged returns the settings as the client sees them.
func merged(copies []configCopy) (config configfile.Value) {
	for _, c := range copies {
		config = config.Overlaid(c.doc.Root())
	}
	return config
}

// missingFolders returns the folders above a path that do not exist, innermost first, and the one above those.
func missingFolders(path string) (missing []string, existing string) {
	for existing = filepath.Dir(path); existing != filepath.Dir(existing); existing = filepath.Dir(existing) {
		if _, err := os.Stat(existing); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, existing)
	}
	return missing, existing
}

// pipeline changes files as every tool does: atomically, with their metadata kept, and into the history.
type pipeline struct{ options filewright.Options }

// newPipeline takes only the history from the person's options. The rest limit what a model may do.
func newPipeline(given filewright.Options) pipeline {
	return pipeline{filewright.Options{
		StateDir: given.StateDir, NoHistory: given.NoHistory, HistoryAge: given.HistoryAge, HistorySize: given.HistorySize, Logger: given.Logger,
		Syntax:  filewright.SyntaxOff, // the config has been parsed as what it is
		InPlace: true,                 // a config may be hard-linked from a folder of dotfiles, or mounted into a container
	}}
}

// open returns a workspace around a path whose links are resolved.
func (p pipeline) open(path string) (*filewright.Workspace, error) {
	_, root := missingFolders(path)
	return filewright.Open([]string{workspace.RootSpec(root, false)}, p.options)
}

// swap turns a file from one content into another, and returns the diff. It fails with [fault.Stale] if
// the file no longer has the first. A link to the file stays a link.
func (p pipeline) swap(ctx context.Context, path string, from, to content) (diff string, err error) {
	path = workspace.RealPath(path)
	// The pipeline calls this with its plan made, and commits only if the file is still as it was for that plan.
	p.options.Confirm = func(_ context.Context, change *filewright.Change) error {
		diff = change.Diff()
		now, err := readContent(path)
		if err == nil && now != from {
			return fault.ErrChangedWhileAsking
		}
		return err
	}
	w, err := p.open(path)
	if err != nil {
		return "", err
	}
	defer w.Close()
	if to.exists {
		_, err = w.Write(ctx, filewright.WriteRequest{Path: text.QuoteName(path), Content: to.raw, Raw: true})
	} else {
		_, err = w.Delete(ctx, filewright.DeleteRequest{Path: text.QuoteName(path)})
	}
	if fault.Is(err, fault.Stale) {
		return "", fault.Wrap(err, fault.Stale, "another program keeps changing %s, so it was left alone. Close the client, and try again.", text.QuoteName(path))
	}
	return diff, err
}

// deleteIfEmpty leaves a folder that has come to hold something, or that cannot be deleted.
func (p pipeline) deleteIfEmpty(ctx context.Context, folder string) {
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
		return
	}
	if w, err := p.open(folder); err == nil {
		defer w.Close()
		_, _ = w.Delete(ctx, filewright.DeleteRequest{Path: text.QuoteName(folder)}) // an empty folder does no harm
	}
}
