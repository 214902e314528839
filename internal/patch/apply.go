package patch

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/text"
)

// Apply returns content with the section's hunks made, or every hunk that has no place.
//
// content is "" for an Add. It starts with U+FEFF if the file is UTF-8 with a BOM, and the result
// does unless the patch takes it off. For a Delete, Apply checks the lines that the patch lists.
func (f File) Apply(ctx context.Context, content string, opts match.Options) (match.Result, []match.Failure) {
	switch {
	case f.Op == Add:
		var added strings.Builder
		for _, h := range f.hunks {
			added.WriteString(h.New)
		}
		return exactResult(content, []text.Edit{{End: len(content), New: added.String()}}, 1), nil
	case f.Op == Delete && len(f.hunks) == 0:
		return exactResult(content, []text.Edit{{End: len(content)}}, 1), nil
	}
	result, ok := f.applyBytes(content)
	if !ok {
		var failures []match.Failure
		if result, failures = f.applyLines(ctx, content, opts); len(failures) > 0 {
			return result, failures
		}
	}
	if f.doubt != "" {
		result.Notes = append(result.Notes, f.doubt)
	}
	if left := strings.TrimSpace(strings.TrimPrefix(result.Text, bom)); f.Op == Delete && left != "" {
		first, _, _ := strings.Cut(text.ToLF(left), text.LF)
		return match.Result{}, []match.Failure{{Code: fault.NoMatch, Message: fmt.Sprintf(
			"%s has lines that the patch does not remove, such as %q. Read the file; to delete it whatever it holds, list no lines.",
			text.QuoteName(opts.Name), text.Clip(first, 80))}}
	}
	return result, nil
}

func exactResult(content string, edits []text.Edit, places int) match.Result {
	edits = slices.DeleteFunc(edits, func(e text.Edit) bool { return content[e.Start:e.End] == e.New })
	return match.Result{Text: text.Apply(content, edits), Edits: edits, Replaced: places, Tier: match.Tiers()[0]}
}

// applyBytes applies a diff that was made from this very content: every hunk stands byte for byte
// at its line. Its line endings, BOM and final newline then mean just what they say.
func (f File) applyBytes(content string) (_ match.Result, ok bool) {
	var edits []text.Edit
	at, line, free, places := 0, 1, 0, 0
	for _, h := range f.hunks {
		for ; line < h.Line; line++ {
			next := strings.IndexByte(content[at:], '\n')
			if next < 0 {
				return match.Result{}, false
			}
			at += next + 1
		}
		end := at + len(h.Old)
		if !h.numbered || line != h.Line || at < free || !strings.HasPrefix(content[at:], h.Old) || (unended(h.Old) || unended(h.New)) && end != len(content) {
			return match.Result{}, false
		}
		for _, e := range text.Diff(h.Old, h.New) {
			edits = append(edits, text.Edit{Start: at + e.Start, End: at + e.End, New: e.New})
		}
		if free = end; h.Old != h.New {
			places++
		}
	}
	// A hunk without a whole old line cannot show that its author knew the file's endings or BOM.
	blind := slices.ContainsFunc(f.hunks, func(h hunk) bool { return !strings.ContainsAny(h.Old, text.CRLF) && h.Old != content })
	if blind && (strings.Contains(content, text.CR) || strings.HasPrefix(content, bom)) && !f.isBlob(content) {
		return match.Result{}, false
	}
	return exactResult(content, edits, places), true
}

func unended(lines string) bool { return lines != "" && !strings.HasSuffix(lines, text.LF) }

// isBlob reports whether git's index line names this content.
func (f File) isBlob(content string) bool {
	const shortestHash = 4
	return len(f.blob) >= shortestHash && slices.ContainsFunc([]hash.Hash{sha1.New(), sha256.New()}, func(h hash.Hash) bool {
		fmt.Fprintf(h, "blob %d\x00", len(content))
		_, _ = io.WriteString(h, content) // a hash takes everything
		return strings.HasPrefix(hex.EncodeToString(h.Sum(nil)), f.blob)
	})
}

// applyLines places the hunks with the matcher. The file keeps its line endings and its BOM, and
// ends as it did unless a hunk that reaches its end says otherwise.
func (f File) applyLines(ctx context.Context, content string, opts match.Options) (match.Result, []match.Failure) {
	lines := strings.TrimPrefix(content, bom)
	lacksEnding := lines != "" && !strings.ContainsAny(lines[len(lines)-1:], text.CRLF)
	var opening []text.Edit
	if lacksEnding {
		opening = []text.Edit{{Start: len(lines), End: len(lines), New: text.EndingAt(lines, len(lines))}}
	}
	hunks := make([]match.Hunk, len(f.hunks))
	for i, h := range f.hunks {
		if h.Old != h.New && text.ToLF(strings.TrimPrefix(h.Old, bom)) == text.ToLF(strings.TrimPrefix(h.New, bom)) {
			return match.Result{}, []match.Failure{{Index: i, Code: fault.NoMatch, Message: fmt.Sprintf(
				"a hunk changes only line endings or the BOM, so the diff must fit %s byte for byte, and it does not. Make the diff again from the file as it is.",
				text.QuoteName(opts.Name))}}
		}
		hunks[i] = h.Hunk
		hunks[i].Old, hunks[i].New = ended(h.Old), ended(h.New)
		hunks[i].AtEnd = h.AtEnd || unended(h.Old) || unended(h.New)
	}
	result, failures := match.ApplyHunks(ctx, text.Apply(lines, opening), hunks, opts)
	if len(failures) > 0 {
		return result, failures
	}
	edits := text.Compose(opening, result.Edits, result.Text)
	for i, h := range f.hunks {
		if unended(h.Old) != unended(h.New) && endsWith(result.Text, hunks[i].New) {
			lacksEnding = unended(h.New)
		}
	}
	if lacksEnding {
		end := len(result.Text)
		result.Text = strings.TrimSuffix(strings.TrimSuffix(result.Text, text.LF), text.CR)
		edits = text.Compose(edits, []text.Edit{{Start: len(result.Text), End: end}}, result.Text)
	}
	mark := content[:len(content)-len(lines)]
	result.Text, result.Edits = mark+result.Text, nil
	for _, e := range edits {
		if lines[e.Start:e.End] != e.New {
			result.Edits = append(result.Edits, text.Edit{Start: len(mark) + e.Start, End: len(mark) + e.End, New: e.New})
		}
	}
	return result, nil
}

func ended(lines string) string {
	if unended(lines) {
		return lines + text.LF
	}
	return lines
}

// endsWith reports whether the last line of content is the last of lines, but for the space around it.
func endsWith(content, lines string) bool {
	lines = strings.TrimSpace(lines)
	return strings.HasSuffix(strings.TrimSpace(content), strings.TrimSpace(lines[strings.LastIndexByte(lines, '\n')+1:]))
}
