package official

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/filewright/filewright"
)

func entryName(entry filewright.Info) string { return asUTF8([]byte(filepath.Base(entry.Path))) }

func entryRow(entry filewright.Info) string {
	if entry.Type == filewright.TypeDir {
		return "[DIR] " + entryName(entry)
	}
	return "[FILE] " + entryName(entry)
}

func listDirectory() *tools.Tool {
	return &tools.Tool{
		Name: "list_directory", Description: "List a folder's own entries, each marked [DIR] or [FILE].",
		Params:  params.List{params.String("path", "").Must()},
		Returns: "`[DIR] name` and `[FILE] name` rows.",
		Run: onPath(func(c *tools.Call, _ pathArgs, abs string) (tools.Reply, error) {
			entries, err := c.Workspace.ReadDir(c.Context, abs)
			rows := make([]string, len(entries))
			for i, entry := range entries {
				rows[i] = entryRow(entry)
			}
			return tools.Reply{Text: strings.Join(rows, "\n")}, err
		}),
	}
}

type sizesArgs struct {
	pathArgs
	SortBy string `arg:"sortBy"`
}

func listDirectoryWithSizes() *tools.Tool {
	return &tools.Tool{
		Name: "list_directory_with_sizes", Description: "List a folder's own entries with the sizes of its files, and totals.",
		Params:  params.List{params.String("path", "").Must(), params.OneOf("sortBy", "Default name", "name", "size")},
		Returns: "`[DIR] name` and `[FILE] name size` rows, then totals.",
		Run:     onPath(runListWithSizes),
	}
}

func runListWithSizes(c *tools.Call, args sizesArgs, abs string) (tools.Reply, error) {
	const nameWidth = 30
	entries, err := c.Workspace.ReadDir(c.Context, abs)
	if err != nil {
		return tools.Reply{}, err
	}
	for i, entry := range entries {
		if entry.Type == filewright.TypeLink {
			target, _ := c.Workspace.Stat(c.Context, entry.Path) // one that is missing or out of reach has size 0
			entries[i].Size = target.Size
		}
	}
	if args.SortBy == "size" {
		slices.SortStableFunc(entries, func(a, b filewright.Info) int { return cmp.Compare(b.Size, a.Size) })
	} else {
		order := collate.New(language.Und)
		slices.SortStableFunc(entries, func(a, b filewright.Info) int { return order.CompareString(entryName(a), entryName(b)) })
	}
	var out strings.Builder
	var files int
	var total int64
	for _, entry := range entries {
		padding := max(nameWidth-len(utf16.Encode([]rune(entryName(entry)))), 0) // JavaScript's measure of length
		out.WriteString(entryRow(entry) + strings.Repeat(" ", padding+1))
		if entry.Type != filewright.TypeDir {
			files, total = files+1, total+entry.Size
			fmt.Fprintf(&out, "%10s", formatSize(entry.Size))
		}
		out.WriteByte('\n')
	}
	fmt.Fprintf(&out, "\nTotal: %d files, %d directories\nCombined size: %s", files, len(entries)-files, formatSize(total))
	return tools.Reply{Text: out.String()}, nil
}

func formatSize(bytes int64) string {
	if bytes < 1024 {
		return fmt.Sprintf("%d B", bytes)
	}
	size, units := float64(bytes)/1024, []string{"KB", "MB", "GB", "TB"}
	for ; size >= 1024 && len(units) > 1; units = units[1:] {
		size /= 1024
	}
	return fmt.Sprintf("%.2f %s", math.Round(size*100)/100, units[0]) // JavaScript rounds a half up, and package fmt to even
}
