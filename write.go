package filewright

import (
	"context"
	"os"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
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
	Path, Content string
	IfExists      IfExists
	// ExpectedHash, if set, must be the hash of the existing file.
	ExpectedHash string
	// LineEndings is "lf" or "crlf". If it is empty, an existing file keeps its own, and a new one
	// gets those of Content.
	LineEndings string
	// Encoding is a label such as "utf-8", "utf-8-bom", "utf-16le" or "windows-1252". If it is empty,
	// an existing file keeps its encoding and BOM, and a new one is UTF-8. When appending, it names the
	// encoding that the file has.
	Encoding string
	// Raw writes the bytes of Content as they are, whatever the file had. It excludes the two fields above.
	Raw bool
	// Executable, if not nil, sets or clears the execute bits.
	Executable *bool
}

// Write writes a file, and makes the folders above it.
func (w *Workspace) Write(ctx context.Context, req WriteRequest) (*Change, error) {
	paths, err := w.writable(ctx)
	if err != nil {
		return nil, err
	}
	p, err := paths.Resolve(req.Path)
	switch {
	case err != nil:
		return nil, err
	case endsInSlash(req.Path):
		return nil, fault.New(fault.InvalidArgument, "%s ends in a slash, so it names a folder. Add a file name.", text.QuoteName(req.Path))
	case req.IfExists != "" && req.IfExists != IfExistsOverwrite && req.IfExists != IfExistsFail && req.IfExists != IfExistsAppend:
		return nil, fault.New(fault.InvalidArgument, "ifExists is %q. Use overwrite, fail or append.", text.Clip(string(req.IfExists), 40))
	case req.Raw && req.LineEndings+req.Encoding != "":
		return nil, fault.New(fault.InvalidArgument, "Raw content is not converted. Leave LineEndings and Encoding out.")
	case req.LineEndings != "" && req.LineEndings != "lf" && req.LineEndings != "crlf":
		return nil, fault.New(fault.InvalidArgument, "lineEndings is %q. Use lf or crlf.", text.Clip(req.LineEndings, 40))
	}
	return w.apply(ctx, operation{label: "write", authored: true, paths: []workspace.Path{p}, plan: func(d *draft) error {
		n, err := d.tx.Look(p)
		if err != nil {
			return err
		}
		d.subject = n
		old, err := w.oldContent(d, n, req)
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
func (w *Workspace) oldContent(d *draft, n *txn.Node, req WriteRequest) (string, error) {
	if n.Before.Kind == disk.Absent {
		return "", d.checkHash(n.Path, req.ExpectedHash)
	}
	if req.IfExists == IfExistsFail {
		return "", fault.New(fault.Exists, "%s exists. Edit it, choose another path, or leave ifExists out to overwrite it.", n.Path)
	}
	old, err := d.tx.Read(n.Path)
	switch {
	case err != nil:
		return "", err
	// The right hash is no proof of a read: an edit's reply gives one too.
	case w.options.GuardOverwrites && req.IfExists != IfExistsAppend && w.memory.outdated(n.Path.Abs(), n.Before.KnownHash()):
		return "", fault.New(fault.Stale, "%s has changed since you last read it, and overwriting it would lose that. Read it again, then write or edit it.", n.Path)
	}
	return old, d.checkHash(n.Path, req.ExpectedHash)
}

// ending returns the line ending that the request asks for, or "".
func (req WriteRequest) ending() string {
	return map[string]string{"lf": text.LF, "crlf": text.CRLF}[req.LineEndings]
}

func (d *draft) appendTo(p workspace.Path, old string, req WriteRequest) error {
	doc, err := text.Decode(p.String(), old, req.Encoding)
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
	return d.rewrite(p, doc, []text.Edit{{Start: len(doc.Text), End: len(doc.Text), New: addition}}, doc.Text+addition)
}

func (d *draft) overwrite(p workspace.Path, old string, req WriteRequest) error {
	// A binary file has no encoding or endings to keep.
	doc, err := text.Decode(p.String(), old, "")
	if err != nil {
		doc = text.Bytes("", text.UTF8())
	}
	encoding := doc.Encoding
	if req.Encoding != "" {
		if encoding, err = text.LookupEncoding(req.Encoding); err != nil {
			return err
		}
		// Few programs know UTF-16 without a BOM, so only a file that was like that stays so.
		encoding.BOM = encoding.BOM || encoding.Wide() && (encoding.Name != doc.Encoding.Name || doc.Encoding.BOM)
	}
	content, marked := strings.CutPrefix(req.Content, text.BOM)
	encoding.BOM = encoding.BOM || marked && encoding.IsUTF8()
	if ending := req.ending(); ending != "" {
		content = text.WithEnding(text.ToLF(content), ending)
	} else {
		content = text.WithEndingsOf(doc.Text, content)
	}
	raw, err := encoding.Encode(p.String(), content)
	if err != nil && !encoding.Known() {
		return text.AskEncoding(p.String(), old)
	} else if err == nil && req.Encoding == "" && !text.IsASCII(content) {
		err = doc.CheckEncoding(raw)
	}
	if err != nil {
		return err
	}
	if old == encoding.Mark()+raw && strings.TrimPrefix(req.Content, text.BOM) != doc.Text {
		d.tx.Note("The file keeps its line endings. To change them, set lineEndings.")
	}
	n, err := d.tx.Write(p, encoding.Mark()+raw)
	if err == nil && !encoding.IsUTF8() && encoding.Known() {
		d.texts[n] = &textChange{before: doc.Text, after: content, from: doc.Encoding, to: encoding}
	}
	return err
}
