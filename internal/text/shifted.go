package text

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/filewright/filewright/internal/fault"
)

// This file guards edits of ISO-2022-JP, which is not decoded. All its bytes are ASCII, and between two
// escape sequences they stand in pairs for other characters: "F|K\8l" is "日本語".

// shiftedRun matches such pairs with their escapes, or to the end of their line. Terminals have no ESC $.
var shiftedRun = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b\$(?:[@B]|\([DOPQ])[!-~]*(?:\x1b\([BJ])?`)
})

// CheckShiftedRuns is for a document that was taken for UTF-8. It refuses edits that reach into such a
// run, or would put UTF-8 beside it, unless the caller named the encoding.
func (d *Document) CheckShiftedRuns(edits []Edit) error {
	if d.named || !strings.Contains(d.raw, "\x1b$") || !IsASCII(d.raw) {
		return nil
	}
	runs := shiftedRun().FindAllStringIndex(d.raw, -1)
	isInside := func(at int) bool {
		next, _ := slices.BinarySearchFunc(runs, at, func(run []int, at int) int { return run[0] - at })
		return next > 0 && at < runs[next-1][1]
	}
	if runs == nil || !slices.ContainsFunc(edits, func(e Edit) bool { return isInside(e.Start) || isInside(e.End) || !IsASCII(e.New) }) {
		return nil
	}
	return fault.New(fault.Encoding, "%s is in ISO-2022-JP, which is not supported, and this change would damage its Japanese text.", d.file).
		Try("change only its ASCII text").Try("convert it to UTF-8 with iconv")
}
