package engine

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/gitbinary"
	"github.com/filewright/filewright/internal/lineage"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// WritePatch writes the diff for "git apply". It returns notes on the files that it had to leave out.
func (d *NetDiff) WritePatch(ctx context.Context, out io.Writer) (notes []wording.Phrase, _ error) {
	w := bufio.NewWriter(out)
	for _, f := range d.Files {
		if err := ctx.Err(); err != nil {
			return nil, fault.From(err)
		}
		name := d.selected.delta(f).to
		var err error
		switch {
		case f.Secret && f.Kind != disk.Dir && !f.sameContent():
			notes = append(notes, wording.Say("%s is left out, since it may hold secrets.", name))
		case f.sameContent() || f.Kind == disk.Dir:
			_, err = w.WriteString(d.header(f))
		default:
			err = d.writeFile(w, f)
		}
		if errors.Is(err, lineage.ErrMissing) {
			notes = append(notes, wording.Say("%s is left out, since its content is no longer kept.", name))
		} else if err != nil {
			return nil, fault.System(err, "write", "the diff of "+name.String())
		}
	}
	if err := w.Flush(); err != nil {
		return nil, fault.System(err, "write", "the diff")
	}
	return notes, nil
}

// header returns the lines with which git starts a file's diff, or nothing if git has no way to say what has
// changed: it knows no folders, and of a mode only the execute bit.
func (d *NetDiff) header(f *NetFile) string {
	row := d.selected.delta(f)
	if f.Kind == disk.Dir || row.extendedHeader() == "" && f.sameContent() {
		return ""
	}
	return row.gitHeader()
}

func (d *NetDiff) sideNames(f *NetFile) (oldName, newName string) {
	return d.selected.delta(f).sideNames()
}

// writeFile writes the diff of a file whose content differs. Hunks are of its bytes, whatever their encoding.
func (d *NetDiff) writeFile(w *bufio.Writer, f *NetFile) error {
	sides, fits := d.read(f)
	hasLines := fits && sides.isText() && !strings.Contains(sides.old, text.NUL) && !strings.Contains(sides.new, text.NUL)
	if !hasLines && f.Kind == disk.File {
		blob := func(t *lineage.Thread, v lineage.Version) gitbinary.Blob {
			return gitbinary.Blob{Exists: v.Exists(), Size: v.Size, Open: func() (io.ReadCloser, error) { return d.selected.contents.Open(t, v) }}
		}
		return gitbinary.Write(w, d.header(f), blob(f.threads[0], f.net.Old), blob(f.threads[len(f.threads)-1], f.net.New))
	}
	_, err := w.WriteString(d.header(f))
	for i, hunk := range text.HunksOfDiff(sides.old, sides.new, diffContext) {
		if i == 0 {
			_, err = w.WriteString(fileLines(d.sideNames(f)))
		}
		_, hunkErr := w.WriteString(hunk.Text)
		err = cmp.Or(err, hunkErr)
	}
	return err
}
