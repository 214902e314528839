package engine

import (
	"fmt"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/place"
	"github.com/filewright/filewright/internal/read"
	"github.com/filewright/filewright/internal/search"
	"github.com/filewright/filewright/internal/seen"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

const (
	// maxStaleRows and maxStaleBytes bound the lines that the stale refusals of one call show. Only
	// lines that were shown count as seen, so the reply must have room for them in every profile.
	maxStaleRows  = 200
	maxStaleBytes = 12 << 10
	longStaleRow  = 500
)

// showed records that the caller was shown some lines, or none, of a file that has been read through.
func (e *Engine) showed(file *read.File, lines seen.Lines) {
	abs, hash := file.Path().Abs(), file.Hash()
	e.memory.showed(abs, hash)
	if !e.config.GuardOverwrites || e.memory.views.ShowedAgain(abs, string(hash), lines) {
		return
	}
	// A read keeps none of the content, so a version that is new to the caller is read once more.
	if file.Size() <= seen.MaxFileSize {
		data, err := file.Bytes(0, 0)
		if content := string(data); err == nil && history.HashOf(content) == hash {
			e.memory.views.Showed(abs, seen.Version{Content: content, Hash: string(hash)}, lines)
			return
		}
	}
	e.memory.views.Forget(abs)
}

// glimpsed keeps a first version of a file of which the caller has seen an outline or some matches. That
// is enough to name a symbol by, so later changes count. But it is no read: earlier ones stay unseen.
// It returns how many bytes it has read, which is at most limit.
func (e *Engine) glimpsed(p workspace.Path, limit int64) int64 {
	abs := p.Abs()
	if !e.config.GuardOverwrites || e.memory.views.Has(abs) {
		return 0
	}
	now, found := versionOnDisk(abs, limit)
	if found && !e.memory.outdated(abs, history.Hash(now.Hash)) {
		e.memory.views.Showed(abs, now, seen.Lines{})
	}
	return int64(len(now.Content))
}

// showedMatches takes note of the first files of a search. The limits keep a wide one fast.
func (e *Engine) showedMatches(files []search.FileMatches) {
	const mostFiles, mostBytes = 10, 1 << 20
	room := int64(mostBytes)
	for _, file := range files[:min(len(files), mostFiles)] {
		if len(file.Lines) > 0 {
			room -= e.glimpsed(file.Path, room)
		}
	}
}

// versionOnDisk reads a file of at most limit bytes.
func versionOnDisk(abs string, limit int64) (version seen.Version, found bool) {
	data, err := disk.ReadSmall(abs, limit)
	if err != nil {
		return seen.Version{}, false
	}
	content := string(data)
	return seen.Version{Content: content, Hash: string(history.HashOf(content))}, true
}

// committed takes note of the caller's own change, under that change's locks.
func (e *Engine) committed(result *txn.Result) {
	if e.config.GuardOverwrites {
		e.memory.keepViews(result)
	}
	e.memory.committed(result)
}

// keepViews tells package seen of the caller's own change. It runs before the rest of memory learns of it.
func (m *memory) keepViews(result *txn.Result) {
	// A change of many files would push out those that the caller has read.
	const mostNewViews = 20
	if move := result.Move; move != nil {
		from, to := move.From.Abs(), move.To.Abs()
		m.views.Forget(to)
		m.views.Renamed(func(abs string) string {
			if _, moved := workspace.Below(from, abs); moved {
				return to + abs[len(from):]
			}
			return abs
		})
	}
	for _, n := range result.Nodes {
		abs := n.Path.Abs()
		isNew := !m.views.Has(abs)
		if isNew && (len(result.Nodes) > mostNewViews || m.outdated(abs, n.Before.KnownHash())) {
			continue
		}
		before, hasBefore := seenVersion(n.Before)
		after, hasAfter := seenVersion(n.After)
		if !isNew && !hasAfter && n.After.Kind == disk.File { // an undo holds neither version in memory
			onDisk, found := versionOnDisk(abs, seen.MaxFileSize)
			after, hasAfter = onDisk, found && onDisk.Hash == after.Hash
		}
		knowsBefore := hasBefore || n.Before.Kind == disk.Absent || m.views.ShowedAgain(abs, before.Hash, seen.Lines{})
		if !hasAfter || !knowsBefore || n.From != nil {
			m.views.Forget(abs)
			continue
		}
		m.views.Changed(abs, before, after)
	}
}

// seenVersion returns a version as package seen takes it, if its content is in memory.
func seenVersion(v *txn.Version) (version seen.Version, inMemory bool) {
	content, inMemory := v.Text(0)
	return seen.Version{Content: content, Hash: string(v.KnownHash())}, inMemory
}

// staleCheck refuses places whose lines someone else has changed since the caller saw them. It serves one plan.
type staleCheck struct {
	engine *Engine
	// rows and bytes count what its refusals have shown.
	rows, bytes int
}

// check returns the refusal for some lines of a file, or nil. The refusal shows the lines, so the
// same call then goes through.
func (c *staleCheck) check(file *textFile, lines place.Lines) *fault.Refusal {
	if !c.engine.config.GuardOverwrites {
		return nil
	}
	abs, onDisk, memory := file.path.Abs(), file.version, c.engine.memory
	now, inMemory := seenVersion(onDisk)
	if !inMemory {
		return nil // this call has made the file
	}
	whole := seen.Lines{First: lines.First, Last: lines.Last}
	changed, known := memory.views.Unseen(abs, now, whole)
	if !known && memory.outdated(abs, onDisk.KnownHash()) {
		// No copy was kept, so any line may have changed. Showing them counts as a read.
		memory.showed(abs, onDisk.KnownHash())
		rows, _ := c.show(file, numbersOf(whole))
		return fault.New(fault.Stale, "%s has changed since you last saw it, perhaps in lines %d-%d. Check them, then send the call again.", file.path, lines.First, lines.Last).
			Showing(wording.Plain(rows))
	}
	if len(changed) == 0 {
		return nil
	}

	// All of the place is shown if that fits, and otherwise what changed.
	toShow := changed
	if all := numbersOf(whole); len(all) <= (maxStaleRows-c.rows)/2 {
		toShow = all
	}
	rows, shown := c.show(file, toShow)
	for _, number := range toShow[:shown] {
		memory.views.ShowedAgain(abs, now.Hash, seen.Lines{First: number, Last: number})
	}
	refusal := fault.New(fault.Stale, "someone else has changed %s in lines %d-%d of %s since you last saw them.", text.Count(len(changed), "line"), lines.First, lines.Last, file.path)
	refusal.Places = []fault.Place{{FirstLine: lines.First, LastLine: lines.Last}}
	if shown < len(toShow) {
		return refusal.Try("read those lines again, then send the call again").Showing(wording.Plain(rows))
	}
	return refusal.Try("keep that change in your new text if it is needed, and send the call again").Showing(wording.Plain(rows))
}

// show returns numbered rows for as many of the given lines as there is room for, and how many those are.
func (c *staleCheck) show(file *textFile, numbers []int) (rows string, shown int) {
	lines := strings.Split(text.ToLF(file.Text), text.LF)
	var out strings.Builder
	for _, number := range numbers {
		if c.rows >= maxStaleRows || c.bytes >= maxStaleBytes || number > len(lines) {
			fmt.Fprintf(&out, "\n… and %d more", len(numbers)-shown)
			break
		}
		row := fmt.Sprintf("\n%d\t%s", number, strings.ToValidUTF8(text.Clip(lines[number-1], longStaleRow), "\uFFFD"))
		if len(lines[number-1]) > longStaleRow {
			row += "…"
		}
		out.WriteString(row)
		c.rows, c.bytes, shown = c.rows+1, c.bytes+len(row), shown+1
	}
	return " They now read:" + out.String(), shown
}

func numbersOf(lines seen.Lines) []int {
	var numbers []int
	for number := lines.First; number <= lines.Last; number++ {
		numbers = append(numbers, number)
	}
	return numbers
}
