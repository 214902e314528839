package engine

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// IfExists says what Write does to a file that exists.
type IfExists string

// The choices. The zero value is IfExistsOverwrite.
const (
	IfExistsOverwrite IfExists = "overwrite"
	IfExistsFail      IfExists = "fail"
	IfExistsAppend    IfExists = "append"
)

// WriteRequest asks for a whole file to be written.
type WriteRequest struct {
	Path, Content                       string
	IfExists                            IfExists
	ExpectedHash, LineEndings, Encoding string
	Raw, Diff                           bool
	Executable                          *bool
}

// Write writes a file, and makes the folders above it.
func (e *Engine) Write(ctx context.Context, req WriteRequest) (*Change, error) {
	paths, err := e.writable(ctx)
	if err != nil {
		return nil, err
	}
	p, err := paths.Resolve(req.Path)
	switch {
	case err != nil:
		return nil, err
	case endsInSlash(req.Path):
		return nil, fault.New(fault.InvalidArgument, "%s ends in a slash, so it names a folder. Add a file name.", text.QuoteName(req.Path))
	case !slices.Contains([]IfExists{"", IfExistsOverwrite, IfExistsFail, IfExistsAppend}, req.IfExists):
		return nil, fault.New(fault.InvalidArgument, "%s is %q. Use overwrite, fail or append.", wording.IfExists, text.Clip(string(req.IfExists), 40))
	case req.Raw && req.LineEndings+req.Encoding != "":
		return nil, fault.New(fault.InvalidArgument, "Raw content is not converted. Leave LineEndings and Encoding out.")
	case req.LineEndings != "" && req.LineEndings != "lf" && req.LineEndings != "crlf":
		return nil, fault.New(fault.InvalidArgument, "%s is %q. Use lf or crlf.", wording.LineEndings, text.Clip(req.LineEndings, 40))
	}
	var w *writer
	change, err := e.apply(ctx, operation{label: txn.WriteLabel, authored: true, diffs: req.Diff, paths: []workspace.Path{p}, plan: func(d *draft) error {
		w = &writer{draft: d, engine: e, paths: paths, path: p, req: req}
		return w.plan()
	}})
	if err == nil && len(change.Files) > 0 {
		file := &change.Files[len(change.Files)-1] // any new folders come before it
		file.OldSize = int64(len(w.old))
		if countedByDiff := req.Diff && len(file.Hunks) > 0; !countedByDiff {
			file.Added, file.Removed = text.CountLines(req.Content), w.linesRemoved
		}
	}
	return change, err
}

// writer plans one write.
type writer struct {
	*draft
	engine *Engine
	paths  *workspace.Workspace
	path   workspace.Path
	req    WriteRequest

	// old is what the file holds, and linesRemoved counts its lines if they are text and are written over.
	old          string
	linesRemoved int
}

func (w *writer) plan() error {
	n, err := w.tx.Look(w.path)
	if err != nil {
		return err
	}
	w.subject = n
	w.old, err = w.engine.oldContent(w.draft, n, w.req)
	if err != nil {
		return err
	}
	switch appending := w.req.IfExists == IfExistsAppend && w.old != ""; {
	case w.req.Raw && appending:
		_, err = w.tx.Write(w.path, w.old+w.req.Content)
	case w.req.Raw:
		w.linesRemoved = text.CountLines(w.oldText().Text)
		_, err = w.tx.Write(w.path, w.req.Content)
	case appending:
		err = w.appendText()
	default:
		err = w.overwrite()
	}
	if err == nil && w.req.Executable != nil {
		n.SetExecutable(*w.req.Executable)
	}
	return err
}

// oldText decodes the file for a write over it. A binary file has no encoding, endings or lines, as an empty one.
func (w *writer) oldText() *textFile {
	file, err := w.decodeRaw(w.path, w.old, "")
	if err != nil {
		return &textFile{Document: text.Bytes("", text.UTF8()), path: w.path}
	}
	return file
}

func endsInSlash(name string) bool { return name != "" && os.IsPathSeparator(name[len(name)-1]) }

// oldContent returns what the file holds, or "" for a new one, if the request may write over that.
func (e *Engine) oldContent(d *draft, n *txn.Node, req WriteRequest) (string, error) {
	if n.Before.Kind == disk.Absent {
		return "", d.checkHash(n.Path, req.ExpectedHash)
	}
	if req.IfExists == IfExistsFail {
		return "", fault.New(fault.Exists, "%s exists.", n.Path).
			Try("edit it").Try("choose another path").Try("leave %s out to overwrite it", wording.IfExists)
	}
	old, err := d.tx.Read(n.Path)
	switch {
	case err != nil:
		return "", err
	// The right hash is no proof of a read: an edit's reply gives one too.
	case e.config.GuardOverwrites && req.IfExists != IfExistsAppend && e.memory.outdated(n.Path.Abs(), n.Before.KnownHash()):
		return "", fault.New(fault.Stale, "%s has changed since you last read it, and overwriting it would lose that. Read it again, then write or edit it.", n.Path)
	}
	return old, d.checkHash(n.Path, req.ExpectedHash)
}

// ending returns the line ending that the request asks for, or "".
func (req WriteRequest) ending() string {
	return map[string]string{"lf": text.LF, "crlf": text.CRLF}[req.LineEndings]
}

func (w *writer) appendText() error {
	req := w.req
	doc, err := w.decodeRaw(w.path, w.old, req.Encoding)
	if err != nil {
		return err
	}
	if err := w.engine.checkForReply(w.paths, w.path, doc.Text, req.Content); err != nil {
		return err
	}
	ending := req.ending()
	if ending == "" && strings.ContainsAny(doc.Text, text.CRLF) {
		ending = text.EndingAt(doc.Text, len(doc.Text))
	}
	addition := strings.TrimPrefix(req.Content, text.BOM)
	if ending != "" {
		addition = text.WithEnding(addition, ending)
	}
	return w.save(doc, doc.revise(text.Edit{Start: len(doc.Text), End: len(doc.Text), New: addition}))
}

func (w *writer) overwrite() error {
	req, doc := w.req, w.oldText()
	w.linesRemoved = text.CountLines(doc.Text)
	err := w.engine.checkForReply(w.paths, w.path, doc.Text, req.Content)
	if err != nil {
		return err
	}
	encoding := doc.Encoding
	if req.Encoding != "" {
		encoding, err = text.LookupEncoding(req.Encoding)
		if err != nil {
			return err
		}
		// Few programs know UTF-16 without a BOM, so only a file that was like that stays so.
		wasUnmarked := encoding.Name == doc.Encoding.Name && !doc.Encoding.BOM
		encoding.BOM = encoding.BOM || encoding.Wide() && !wasUnmarked
	}
	content, marked := strings.CutPrefix(req.Content, text.BOM)
	encoding.BOM = encoding.BOM || marked && encoding.IsUTF8()
	if ending := req.ending(); ending != "" {
		content = text.WithEnding(text.ToLF(content), ending)
	} else {
		content = text.WithEndingsOf(doc.Text, content)
	}
	whole := revision{after: content, recode: &encoding}
	if req.Encoding == "" && !encoding.IsUTF8() && !text.IsASCII(content) {
		// The new text may declare another encoding than the one that it is about to be written in.
		raw, err := doc.encode(whole)
		if err != nil {
			return err
		}
		if err := doc.CheckEncoding(raw); err != nil {
			return err
		}
	}
	onlyEndingsDiffer := content == doc.Text && strings.TrimPrefix(req.Content, text.BOM) != doc.Text
	if onlyEndingsDiffer && req.LineEndings == "" {
		w.tx.Note("The file keeps its line endings.%s", wording.Optional(wording.Say(" To change them, set %s.", wording.LineEndings)))
	}
	if warning, found := match.PlaceholderNote(text.ToLF(doc.Text), text.ToLF(content), wording.Content); found {
		w.tx.Note("%s", warning)
	}
	// A diff is of the text, and cannot show this.
	if wasText := doc.Text != ""; wasText && encoding.String() != doc.Encoding.String() {
		w.tx.Note("The encoding changes from %s to %s.", doc.Encoding, encoding)
	}
	return w.save(doc, whole)
}
