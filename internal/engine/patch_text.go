package engine

import (
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/patch"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// This file applies the hunks of a patch to the text of their files.

// update plans a section's hunks and mode for a file that exists.
func (p *patcher) update(section patch.Section, n *txn.Node) error {
	if leavesContentAndMode(section) {
		return nil
	}
	raw, err := p.tx.Read(n.Path)
	if err != nil {
		return err
	}
	if err := n.CheckWritable(); err != nil {
		return err
	}
	return p.write(section, n, raw)
}

// remove deletes a file, if the lines that the section lists are all of it.
func (p *patcher) remove(section patch.Section, entry *txn.Node) error {
	if section.HasHunks() {
		file, err := p.decode(entry.Path, p.request.Encoding)
		if err != nil {
			return err
		}
		if _, err := p.place(section, file); err != nil {
			return err
		}
	}
	return p.tx.Remove(entry)
}

// write plans a section's hunks and mode for a file that holds raw.
func (p *patcher) write(section patch.Section, n *txn.Node, raw string) error {
	if err := p.writeContent(section, n.Path, raw); err != nil {
		return err
	}
	if section.Executable != nil {
		n.SetExecutable(*section.Executable)
	}
	return nil
}

func (p *patcher) writeContent(section patch.Section, path workspace.Path, raw string) error {
	if !section.HasHunks() { // then the file need not be text
		_, err := p.tx.Write(path, raw)
		return err
	}
	file, err := p.decodeRaw(path, raw, p.request.Encoding)
	if err != nil {
		return err
	}
	found, err := p.placeInAny(section, file)
	if err != nil {
		return err
	}
	if section.Op == patch.Add && !section.MadeByGit() {
		if err := p.engine.checkForReply(p.paths, path, "", found.after); err != nil {
			return err
		}
	}
	return p.save(file, found)
}

// replacedText returns the text that a file added at target would take the place of, if there is any.
func (p *patcher) replacedText(target *txn.Node) string {
	const mostBytesCompared = 4 << 20
	if !p.request.Overwrite || target.After.Kind != disk.File || target.After.Size > mostBytesCompared {
		return ""
	}
	file, err := p.decode(target.Path, "")
	if err != nil {
		return "" // a file need not be text to be written over
	}
	return file.Text
}

// warnOfPlaceholder notes a line such as "// ... rest unchanged" in a file that was added over old.
func (p *patcher) warnOfPlaceholder(added *txn.Node, old string) error {
	if old == "" {
		return nil
	}
	content, err := p.tx.Content(added)
	if err != nil {
		return err
	}
	if warning, found := match.PlaceholderNote(text.ToLF(old), text.ToLF(content), wording.Content); found {
		p.tx.Note("%s", warning)
	}
	return nil
}

// place finds where a section's hunks go in a file.
func (p *patcher) place(section patch.Section, file *textFile) (revision, error) {
	// A diff of UTF-8 is of the real bytes, and may add or remove the BOM.
	content := file.Text
	if file.Encoding.IsUTF8() {
		content = file.raw
	}
	result, failures := section.Apply(p.ctx, content, match.Options{Name: file.path.String(), Language: file.language(), FirstOfSeveral: p.engine.config.FirstMatch})
	if err := checkEncodingIsKnownEnough(section, file, result, failures); err != nil {
		return revision{}, err
	}
	if len(failures) > 0 {
		refusals := make([]*fault.Refusal, len(failures))
		for i, failure := range failures {
			refusals[i] = failure.Err
		}
		return revision{}, joinRefusals(refusals)
	}
	p.keepMatch(file.path, result.Tier, result.Notes, len(p.patch.Sections) > 1)
	after, hasBOM := strings.CutPrefix(result.Text, text.BOM)
	if file.Encoding.IsUTF8() && (file.Encoding.BOM || hasBOM) {
		encoding := text.UTF8()
		encoding.BOM = hasBOM
		return revision{after: after, recode: &encoding}, nil
	}
	return revision{edits: result.Edits, after: result.Text}, nil
}

// checkEncodingIsKnownEnough asks for the encoding of a legacy file if a section looked for characters
// that depend on it. Whole lines of ASCII do not, and a diff that git made has the file's own bytes.
func checkEncodingIsKnownEnough(section patch.Section, file *textFile, result match.Result, failures []match.Failure) error {
	if file.Encoding.Known() {
		return nil
	}
	switch sought := section.Sought(); {
	case text.IsASCII(sought), !utf8.ValidString(sought):
		return nil
	case len(failures) > 0:
		return file.CheckMiss(sought)
	default:
		return file.CheckHit(sought, result.Edits)
	}
}
