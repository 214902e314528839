package search

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/notebook"
	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/symbols"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// maxOutlined is how much source is parsed for the symbols of one page. That takes about a second.
const maxOutlined = 2 << 20

// Symbol is the declaration, heading or notebook cell that a line is in. It is zero for none.
type Symbol struct {
	// Name is the dotted one, by which the symbol can be read and edited.
	Name                string
	FirstLine, LastLine int
}

// outliner finds the symbols of a page's lines, while further files are being read.
type outliner struct {
	ctx     context.Context
	room    int64
	parsing errgroup.Group
	// passedOver counts the source files for which there was no room.
	passedOver int
}

func newOutliner(ctx context.Context) *outliner {
	o := &outliner{ctx: ctx, room: maxOutlined}
	o.parsing.SetLimit(walk.Workers())
	return o
}

// accepts reports whether a file is to be parsed, and makes room for it. The keys of a data file say
// no more than its lines do.
func (o *outliner) accepts(name string, size int64) bool {
	language := lang.Of(name, "")
	isData := language.Is(lang.JSON, lang.JSONC, lang.YAML, lang.TOML, lang.Notebook)
	if isData || !symbols.Covers(language.Name) {
		return false
	}
	if size > o.room {
		o.passedOver++
		return false
	}
	o.room -= size
	return true
}

// label sets the Symbol of some lines of a file, by the time that wait returns.
func (o *outliner) label(lines []Line, name, content string) {
	o.parsing.Go(func() error {
		outline, err := symbols.Parse(o.ctx, name, content)
		if err != nil {
			return err
		}
		for i := range lines {
			if found := outline.Enclosing(lines[i].Number); found != nil {
				lines[i].Symbol = Symbol{found.Name(), found.FirstLine, found.LastLine}
			}
		}
		return nil
	})
}

func (o *outliner) wait() {
	_ = o.parsing.Wait() // the matches of a file that cannot be parsed are shown all the same
}

// notes says that some matches have no symbol for want of room, lest they be taken to stand outside of any.
func (o *outliner) notes() []wording.Phrase {
	if o.passedOver == 0 {
		return nil
	}
	return []wording.Phrase{wording.Say("No enclosing symbols are given in %s: a page has them for %d MiB of source.",
		text.Count(o.passedOver, "file"), maxOutlined>>20)}
}

// cellLines drops the lines that stand between a notebook's cells. With labels, each of the others gets its cell for a Symbol.
func cellLines(lines []Line, parsed *notebook.Notebook, labels bool) []Line {
	var kept []Line
	for _, line := range lines {
		cell := parsed.CellOnLine(line.Number)
		if cell == nil {
			continue
		}
		if labels {
			line.Symbol = Symbol{fmt.Sprintf("cell %d", cell.Number), cell.FirstLine, cell.LastLine}
		}
		kept = append(kept, line)
	}
	return kept
}
