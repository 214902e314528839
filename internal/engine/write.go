package engine

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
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
	Raw                                 bool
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
	return e.apply(ctx, operation{label: "write", authored: true, paths: []workspace.Path{p}, plan: func(d *draft) error {
		n, err := d.tx.Look(p)
		if err != nil {
			return err
		}
		d.subject = n
		old, err := e.oldContent(d, n, req)
		if err != nil {
			return err
		}
		switch appending := req.IfExists == IfExistsAppend && old != ""; {
		case req.Raw && appending:
			_, err = d.tx.Write(p, old+req.Content)
		case req.Raw:
			_, err = d.tx.Write(p, req.Content)
		case appending:
			err = d.appendTo(p, old, req)
		default:
			err = d.overwrite(p, old, req)
		}
		if err == nil && req.Executable != nil {
			n.SetExecutable(*req.Executable)
		}
		return err
	}})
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

func (d *draft) appendTo(p workspace.Path, old string, req WriteRequest) error {
	doc, err := d.decodeRaw(p, old, req.Encoding)
	if err != nil {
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
	return d.save(doc, doc.revise(text.Edit{Start: len(doc.Text), End: len(doc.Text), New: addition}))
}

func (d *draft) overwrite(p workspace.Path, old string, req WriteRequest) error {
	// A binary file has no encoding or endings to keep.
	doc, err := d.decodeRaw(p, old, "")
	if err != nil {
		doc = &textFile{Document: text.Bytes("", text.UTF8()), path: p}
	}
	encoding := doc.Encoding
	if req.Encoding != "" {
		if encoding, err = text.LookupEncoding(req.Encoding); err != nil {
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
		d.tx.Note("The file keeps its line endings.%s", wording.Optional(wording.Say(" To change them, set %s.", wording.LineEndings)))
	}
	return d.save(doc, whole)
}
