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
	files []*keptFile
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
}

// keptFile is a file of a diff that is read once, for whichever request comes first.
type keptFile struct {
	of    *scopedDiff
	index int
	open  func() (*openFile, error)
}

func (f *keptFile) size() int64 { return f.of.Files[f.index].OldSize + f.of.Files[f.index].Size }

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
	return c.entry(diff, index).open()
}

// entry returns the cache's entry for a file, which is new if there was none.
func (c *diffCache) entry(diff *scopedDiff, index int) *keptFile {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.files, func(f *keptFile) bool { return f.of == diff && f.index == index }); i >= 0 {
		return c.files[i]
	}
	entry := &keptFile{diff, index, sync.OnceValues(func() (*openFile, error) { return diff.open(index) })}
	// The new one stays whatever its size, and the oldest that no longer fit go.
	kept, size := []*keptFile{entry}, entry.size()
	for _, older := range c.files {
		size += older.size()
		if len(kept) < keptFiles && size <= keptBytes {
			kept = append(kept, older)
		}
	}
	c.files = kept
	return entry
}

// open reads a file. Its result is shared, so it does not end with the request that asked first.
func (d *scopedDiff) open(index int) (*openFile, error) {
	file := d.Files[index]
	detail, err := d.Detail(context.Background(), index)
	if err != nil {
		return nil, err
	}
	if file.Type == filewright.TypeLink {
		detail.Hunks = nil // a sentence says it better
	}
	hunks := make([]filewright.Hunk, len(detail.Hunks))
	for i, hunk := range detail.Hunks {
		hunks[i] = hunk.Hunk
	}
	return &openFile{file, detail, sheet.New(file.Path, detail.OldText, detail.NewText, hunks)}, nil
}

// warm works out what the page will ask for first, while the browser is still on its way. Errors are left
// for the page's own requests to meet.
func (c *diffCache) warm(ctx context.Context) {
	conversations, err := c.workspace.Conversations(ctx)
	if err != nil || len(conversations) == 0 {
		return
	}
	diff, err := c.diff(ctx, groupScope+conversations[0].Key)
	if err == nil && len(diff.Files) > 0 {
		_, _ = c.entry(diff, 0).open()
	}
}
