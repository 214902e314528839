package review

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/review/sheet"
	"github.com/filewright/filewright/internal/text"
)

// A scope is what the page shows: "all", or one of these prefixes and then a group's key or a change's id.
const (
	allScope    = "all"
	groupScope  = "group/"
	changeScope = "change/"
)

func selectionOf(scope string) (filewright.Selection, error) {
	const longestScope = 1024
	key, isGroup := strings.CutPrefix(scope, groupScope)
	id, isChange := strings.CutPrefix(scope, changeScope)
	switch {
	case len(scope) > longestScope:
	case scope == allScope:
		return filewright.Selection{}, nil
	case isGroup && key != "":
		return filewright.Selection{Group: key}, nil
	case isChange && id != "":
		return filewright.Selection{IDs: []string{id}}, nil
	}
	return filewright.Selection{}, fault.New(fault.InvalidArgument, "the address names no conversation, turn or change. Choose one from the list.")
}

// The cache holds so many diffs, and of their files so many, or so many bytes.
const keptDiffs, keptFiles, keptBytes = 4, 64, 128 << 20

// diffCache keeps the latest diffs until the history changes, since the page asks for each in many small parts.
type diffCache struct {
	workspace *filewright.Workspace

	// mu is held while a diff is worked out, so that the page's parallel requests share the work.
	mu    sync.Mutex
	mark  string
	diffs []*scopedDiff // the latest first, as are the files
	files []*openFile
}

// scopedDiff is the net diff of a scope.
type scopedDiff struct {
	*filewright.NetDiff
	scope string
	// ids has the name by which requests know each of Files.
	ids []string
}

func newScopedDiff(net *filewright.NetDiff, scope string) *scopedDiff {
	d := &scopedDiff{NetDiff: net, scope: scope, ids: make([]string, len(net.Files))}
	// A path is listed twice if, say, a link took a file's place. What is there now comes last, and keeps the plain name.
	repeats := map[string]int{}
	for i, f := range slices.Backward(net.Files) {
		d.ids[i] = quotedPath(f.Path) + strings.Repeat("//", repeats[f.Path])
		repeats[f.Path]++
	}
	return d
}

// openFile is a file of a diff, with its content.
type openFile struct {
	filewright.NetFile
	*filewright.NetDetail
	sheet *sheet.Sheet
	of    *scopedDiff
	id    string
}

// quotedPath returns a path in a form that JSON can carry even if it is not UTF-8. The workspace takes it too.
func quotedPath(path string) string { return text.QuoteName(path) }

func (c *diffCache) diff(ctx context.Context, scope string) (*scopedDiff, error) {
	selection, err := selectionOf(scope)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	// The mark is read first, so a change that comes during the work below outdates its result.
	if mark := c.workspace.HistoryMark(); mark != c.mark {
		c.mark, c.diffs, c.files = mark, nil, nil
	}
	if i := slices.IndexFunc(c.diffs, func(d *scopedDiff) bool { return d.scope == scope }); i >= 0 {
		return c.diffs[i], nil
	}
	net, err := c.workspace.NetDiff(ctx, selection)
	if err != nil {
		return nil, err
	}
	c.diffs = append([]*scopedDiff{newScopedDiff(net, scope)}, c.diffs[:min(len(c.diffs), keptDiffs-1)]...)
	return c.diffs[0], nil
}

func (c *diffCache) file(ctx context.Context, scope, id string) (*openFile, error) {
	diff, err := c.diff(ctx, scope)
	if err != nil {
		return nil, err
	}
	index := slices.Index(diff.ids, id)
	if index < 0 {
		return nil, fault.New(fault.NotFound, "that file is no longer a part of these changes.")
	}
	if kept := c.keptFile(diff, id); kept != nil {
		return kept, nil
	}
	detail, err := diff.Detail(ctx, index)
	if err != nil {
		return nil, err
	}
	if diff.Files[index].Type == filewright.TypeLink {
		detail.Hunks = nil // a sentence says it better
	}
	hunks := make([]filewright.Hunk, len(detail.Hunks))
	for i, hunk := range detail.Hunks {
		hunks[i] = hunk.Hunk
	}
	file := &openFile{NetFile: diff.Files[index], NetDetail: detail, of: diff, id: id}
	file.sheet = sheet.New(file.Path, detail.OldText, detail.NewText, hunks)
	c.keep(file)
	return file, nil
}

func (c *diffCache) keptFile(diff *scopedDiff, id string) *openFile {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, file := range c.files {
		if file.of == diff && file.id == id {
			return file
		}
	}
	return nil
}

// keep adds a file, whatever its size, and drops the oldest ones that no longer fit.
func (c *diffCache) keep(file *openFile) {
	c.mu.Lock()
	defer c.mu.Unlock()
	kept, size := []*openFile{file}, len(file.Old)+len(file.New)
	for _, older := range c.files {
		size += len(older.Old) + len(older.New)
		if len(kept) < keptFiles && size <= keptBytes {
			kept = append(kept, older)
		}
	}
	c.files = kept
}
