package engine

import (
	"github.com/filewright/filewright/internal/notebook"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/workspace"
)

// textFile is a file, decoded for a change of its text.
type textFile struct {
	*text.Document
	path workspace.Path
	// raw and version are what the file held when it was decoded. version is nil if Document is a
	// blank that stands in for content which is no text.
	raw     string
	version *txn.Version
	// book is set in the stand-in that shows a notebook's cells. See cells.
	book *notebook.Notebook
	// original is set in a stand-in that has earlier edits of a request. It is the same text without them.
	original *textFile
}

// revision is what a file's text is to become.
type revision struct {
	// edits turn the file's text into after. Only their bytes are written.
	edits []text.Edit
	after string
	// recode, if set, has all of after written anew in this encoding. There are then no edits.
	recode *text.Encoding
}

// revise returns the revision that makes edits of the file's text.
func (f *textFile) revise(edits ...text.Edit) revision {
	return revision{edits: edits, after: text.Apply(f.Text, edits)}
}

// changeText is the way to change the text of a file that exists: it decodes the file, lets find say
// what the text is to become, and writes that in the file's own bytes. encoding is the caller's label
// for the file's encoding, or empty.
func (d *draft) changeText(p workspace.Path, encoding string, find func(*textFile) (revision, error)) error {
	file, err := d.decode(p, encoding)
	if err != nil {
		return err
	}
	found, err := find(file)
	if err != nil {
		return err
	}
	return d.save(file, found)
}

// decode is the first step of changeText. It sees what the plan has done to the file so far.
func (d *draft) decode(p workspace.Path, encoding string) (*textFile, error) {
	raw, err := d.tx.Read(p)
	if err != nil {
		return nil, err
	}
	return d.decodeRaw(p, raw, encoding)
}

// decodeRaw is decode for content that is at hand. That is "" for a file that is yet to be made.
func (d *draft) decodeRaw(p workspace.Path, raw, encoding string) (*textFile, error) {
	n, err := d.tx.Look(p)
	if err != nil {
		return nil, err
	}
	doc, err := text.Decode(p.String(), raw, encoding)
	if err != nil {
		return nil, err
	}
	return &textFile{Document: doc, path: p, raw: raw, version: n.After}, nil
}

// save is the last step of changeText. It keeps the two texts for the diff and the checks.
func (d *draft) save(file *textFile, r revision) error {
	if r.recode == nil { // a whole new text may be anything, and the syntax check warns of it
		if err := d.checkNotebook(file, r); err != nil {
			return err
		}
	}
	raw, err := file.encode(r)
	if err != nil {
		return err
	}
	n, err := d.tx.Write(file.path, raw)
	if err != nil {
		return err
	}
	change := &textChange{base: file.version, before: file.Text, after: r.after, edits: r.edits, from: file.Encoding, to: file.Encoding}
	if r.recode != nil {
		change.to = *r.recode
	}
	d.texts.add(n.After, change)
	return nil
}

// encode returns the file's bytes after a revision.
func (f *textFile) encode(r revision) (string, error) {
	switch {
	case r.recode != nil:
		raw, err := r.recode.Encode(f.path.String(), r.after)
		if err != nil && !r.recode.Known() {
			return "", text.AskEncoding(f.path.String(), f.raw)
		}
		return r.recode.Mark() + raw, err
	case f.Encoding.IsUTF8() && !f.Encoding.BOM:
		return r.after, f.CheckShiftedRuns(r.edits) // the text is the bytes
	}
	return f.Apply(r.edits)
}
