package patch

import (
	"context"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/text"
)

// Apply returns content with the section's hunks made, or a failure for each hunk that has no place.
//
// content is "" for an Add. It starts with U+FEFF if the file is UTF-8 with a BOM, and the result
// does unless the patch takes it off. For a Delete, Apply checks that the lines listed are all of the file.
func (s Section) Apply(ctx context.Context, content string, opts match.Options) (match.Result, []match.Failure) {
	result, failures := s.applyHunks(ctx, content, opts)
	if len(failures) > 0 {
		return match.Result{}, failures
	}
	if left := strings.TrimSpace(strings.TrimPrefix(result.Text, bom)); s.Op == Delete && left != "" {
		const longestShown = 80
		firstLeft, _, _ := strings.Cut(text.ToLF(left), text.LF)
		return failure(0, fault.New(fault.NoMatch, "%s has lines that the patch does not remove, such as %q.", shownPath(opts.Name), text.Clip(firstLeft, longestShown)).
			Try("Read the file").Try("list no lines to delete it whatever it holds"))
	}
	result.Notes = append(result.Notes, s.notes...)
	return result, nil
}

func failure(hunkIndex int, err *fault.Refusal) (match.Result, []match.Failure) {
	return match.Result{}, []match.Failure{{Index: hunkIndex, Err: err}}
}

func (s Section) applyHunks(ctx context.Context, content string, opts match.Options) (match.Result, []match.Failure) {
	switch {
	case len(s.series) > 0:
		return applySeries(ctx, s.series, content, opts)
	case s.Op == Add, s.Op == Delete && len(s.hunks) == 0:
		var whole strings.Builder
		for _, h := range s.hunks {
			whole.WriteString(h.New)
		}
		return exactResult(content, []text.Edit{{End: len(content), New: whole.String()}}, 1), nil
	}
	if result, fits := s.applyByteForByte(content); fits {
		return result, nil
	}
	return applyWithMatcher(ctx, s.hunks, content, opts)
}

// exactResult returns the result of edits for which nothing had to be forgiven.
func exactResult(content string, edits []text.Edit, places int) match.Result {
	edits = withoutIdleEdits(content, edits)
	return match.Result{Text: text.Apply(content, edits), Edits: edits, Replaced: places, Tier: match.Tiers()[0]}
}

func withoutIdleEdits(content string, edits []text.Edit) []text.Edit {
	return slices.DeleteFunc(edits, func(e text.Edit) bool { return content[e.Start:e.End] == e.New })
}

// applyWithMatcher has the matcher place the hunks. The file keeps its line endings and its BOM, and ends
// as it did unless a hunk that reaches its end says otherwise.
//
// The matcher takes whole lines and no BOM. So the BOM is set aside, and a last line without an ending
// is lent one.
func applyWithMatcher(ctx context.Context, hunks []hunk, content string, opts match.Options) (match.Result, []match.Failure) {
	if i := slices.IndexFunc(hunks, hunk.changesOnlyEndingsOrBOM); i >= 0 {
		return failure(i, fault.New(fault.NoMatch, "a hunk changes only line endings or the BOM, so the diff must fit %s byte for byte, and it does not.", shownPath(opts.Name)).
			Try("Make the diff again from the file as it is"))
	}
	wholeLines := make([]match.Hunk, len(hunks))
	for i, h := range hunks {
		wholeLines[i] = h.asMeantIn(content).inWholeLines()
	}
	body := strings.TrimPrefix(content, bom)
	var lending []text.Edit
	lackedEnding := isUnended(body) && !strings.HasSuffix(body, text.CR)
	if lackedEnding {
		lending = []text.Edit{{Start: len(body), End: len(body), New: text.EndingAt(body, len(body))}}
	}
	result, failures := match.ApplyHunks(ctx, text.Apply(body, lending), wholeLines, opts)
	if len(failures) > 0 {
		return result, failures
	}

	edits := text.Compose(lending, result.Edits, result.Text)
	if shouldLackEnding(hunks, result.Text, lackedEnding) {
		end := len(result.Text)
		result.Text = strings.TrimSuffix(strings.TrimSuffix(result.Text, text.LF), text.CR)
		edits = text.Compose(edits, []text.Edit{{Start: len(result.Text), End: end}}, result.Text)
	}
	mark := content[:len(content)-len(body)]
	for i := range edits {
		edits[i].Start += len(mark)
		edits[i].End += len(mark)
	}
	result.Text, result.Edits = mark+result.Text, withoutIdleEdits(content, edits)
	return result, nil
}

// changesOnlyEndingsOrBOM reports whether a hunk changes nothing that the matcher can see.
func (h hunk) changesOnlyEndingsOrBOM() bool {
	visible := func(lines string) string { return text.ToLF(strings.TrimPrefix(lines, bom)) }
	return h.changes() && visible(h.Old) == visible(h.New)
}

// inWholeLines returns the hunk as the matcher takes it. A line without an ending can only be a file's last.
func (h hunk) inWholeLines() match.Hunk {
	whole := h.Hunk
	whole.Old, whole.New = withFinalLF(h.Old), withFinalLF(h.New)
	whole.AtEnd = h.AtEnd || isUnended(h.Old) || isUnended(h.New)
	return whole
}

// shouldLackEnding reports whether the changed text is to end without a line ending. It ends as it did,
// unless a hunk adds or removes the final newline, and has indeed landed at the end.
func shouldLackEnding(hunks []hunk, changed string, lackedEnding bool) bool {
	for _, h := range slices.Backward(hunks) {
		if isUnended(h.Old) != isUnended(h.New) && endsInLastLineOf(changed, h.New) {
			return isUnended(h.New)
		}
	}
	return lackedEnding
}

// endsInLastLineOf reports whether content ends in the last of some lines, but for the space around it.
func endsInLastLineOf(content, lines string) bool {
	lines = strings.TrimSpace(lines)
	last := strings.TrimSpace(lines[strings.LastIndexByte(lines, '\n')+1:])
	return strings.HasSuffix(strings.TrimSpace(content), last)
}
