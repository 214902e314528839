//go:build !linux || portable

package index

import (
	"context"

	"github.com/filewright/filewright/internal/search/pattern"
	"github.com/filewright/filewright/internal/workspace"
)

// Index holds nothing on this system, so every search scans. Its events arrive some time after the
// write, and its timestamps can miss one, so nothing could prove an index current.
type Index struct{}

// New returns an index that stays empty.
func New(int64) *Index { return &Index{} }

// Build does nothing.
func (*Index) Build(*workspace.Root) {}

// Select always leaves the search to a scan.
func (*Index) Select(context.Context, workspace.Path, *pattern.Pattern, Visitor) (Selection, bool) {
	return Selection{}, false
}

// Status describes the empty index.
func (*Index) Status() Status { return Status{} }

// Close does nothing.
func (*Index) Close() {}
