package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/lsp"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// RenameSymbolRequest asks for a symbol to be renamed wherever it is used.
type RenameSymbolRequest struct {
	Path, Name string
	Line       int
	NewName    string
	DryRun     bool
}

// RenameSymbol asks a language server for the edits, with no lock held, and makes them as one change.
func (e *Engine) RenameSymbol(ctx context.Context, req RenameSymbolRequest) (*Change, error) {
	paths, err := e.writable(ctx)
	if err != nil {
		return nil, err
	}
	if !e.config.LSP {
		return nil, fault.New(fault.Denied, "a rename needs a language server, and those are off.").
			Try("ask the user to set %s", wording.LSP).Try("change the name as text, with %s", wording.ReplaceInFiles)
	}
	origin, err := paths.Resolve(req.Path)
	if err != nil {
		return nil, err
	}
	newName, err := checkNames(req, lang.Of(origin.Name(), ""))
	if err != nil {
		return nil, err
	}
	r := &renamer{paths: paths, maxFileSize: e.config.MaxFileSize}
	if _, err := r.textOf(origin); err != nil {
		return nil, err
	}
	r.renaming, err = e.checks.Load().servers.Rename(ctx, lsp.RenameRequest{
		Path: origin.Abs(), Shown: origin.String(), Name: req.Name, NewName: newName, Line: req.Line, Read: r.read,
	})
	if err != nil {
		return nil, err
	}
	op := operation{label: "rename", paths: []workspace.Path{origin}, dryRun: req.DryRun, diffs: true, authored: true}
	for _, file := range r.renaming.Files {
		if p, inRoots := paths.Locate(file.Path); inRoots {
			op.paths = append(op.paths, p)
		}
	}
	op.plan = func(d *draft) error {
		r.noteDoubts(d, req.Name, newName)
		return r.plan(d)
	}
	return e.apply(ctx, op)
}

// checkNames returns the new name without any enclosing names that it repeats. Not every server checks
// a name: pyright and TypeScript's would write "a b" or "a()" in every place.
func checkNames(req RenameSymbolRequest, language *lang.Language) (newName string, err error) {
	const longestName = 1000
	dot := strings.LastIndexByte(req.Name, '.') + 1
	outer, oldName := req.Name[:dot], req.Name[dot:]
	newName = strings.TrimPrefix(req.NewName, outer)
	isOneWord := func(name string) bool {
		isOdd := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) || r == utf8.RuneError }
		return name != "" && len(name) <= longestName && !strings.ContainsFunc(name, isOdd)
	}
	switch {
	case req.Line < 0:
		return "", fault.New(fault.InvalidArgument, "%s is negative. Lines count from 1.", wording.Line)
	case !isOneWord(oldName) || !isOneWord(req.Name):
		return "", fault.New(fault.InvalidArgument, "%q is not the name of a symbol.", text.Clip(req.Name, 80)).Try(`send one such as "heat" or "Kiln.heat"`)
	case !isOneWord(newName) || !canBeName(newName, oldName, language):
		return "", fault.New(fault.InvalidArgument, "%q cannot be a name here.", text.Clip(req.NewName, 80)).Try("send only the symbol's own new name")
	case newName == oldName:
		return "", fault.New(fault.InvalidArgument, "the new name is the same as the old one.")
	}
	return newName, nil
}

// canBeName reports whether a word has the form of a name. Signs that the old name has may stay, as the
// "#" of a private field does. Other languages than these have names such as "empty?" and "set-car!".
func canBeName(word, oldName string, language *lang.Language) bool {
	if !language.Is(lang.Go, lang.Python, lang.JavaScript, lang.TypeScript, lang.TSX, lang.Rust, lang.C, lang.CPP) {
		return true
	}
	if language.Is(lang.Rust) {
		word = strings.TrimPrefix(strings.TrimPrefix(word, "r#"), "'")
	}
	first, _ := utf8.DecodeRuneInString(word)
	isForeign := func(r rune) bool {
		isLetter := lsp.IsNamePart(r) && (r != '$' || language.DollarInWords)
		return !isLetter && !strings.ContainsRune(oldName, r)
	}
	return !unicode.IsDigit(first) && !strings.ContainsFunc(word, isForeign)
}

// renamer holds a server's answer to the roots and the policy, and plans it.
type renamer struct {
	paths       *workspace.Workspace
	maxFileSize int64
	renaming    *lsp.Renaming
}

// resolve returns the place of a path that a server named. The caller did not, so a hidden one stays unnamed.
func (r *renamer) resolve(abs string, resolve func(string) (workspace.Path, error)) (workspace.Path, error) {
	p, err := resolve(abs)
	switch {
	case err == nil:
		return p, nil
	case fault.Is(err, fault.OutsideWorkspace):
		return p, fault.New(fault.OutsideWorkspace, "the rename would also change %s, which is outside the allowed folders, so nothing was changed.", text.QuoteName(abs)).
			Try("ask the user to allow that folder")
	}
	return p, fault.New(fault.From(err).Code, "the rename would also change a file that is hidden or cannot be reached, so nothing was changed.").
		Try("ask the user to make this rename")
}

// read returns the text of a file that a server wants to edit.
func (r *renamer) read(abs string) (string, error) {
	p, err := r.resolve(abs, r.paths.Resolve)
	if err != nil {
		return "", err
	}
	return r.textOf(p)
}

func (r *renamer) textOf(p workspace.Path) (string, error) {
	if err := p.CheckRead(false); err != nil {
		return "", err
	}
	raw, err := disk.ReadSmall(p.Abs(), r.maxFileSize)
	if err != nil {
		return "", fault.System(err, "read", p.String())
	}
	doc, err := text.Decode(p.String(), string(raw), "")
	if err != nil {
		return "", err
	}
	return doc.Text, nil
}

func (r *renamer) plan(d *draft) error {
	planned := map[workspace.Path][]text.Edit{}
	for _, file := range r.renaming.Files {
		p, err := r.resolve(file.Path, r.paths.Resolve)
		if err != nil {
			return err
		}
		if slices.Equal(planned[p], file.Edits) { // the same file again, through a link
			continue
		}
		planned[p] = file.Edits
		err = d.changeText(p, "", func(current *textFile) (revision, error) {
			if current.Text != file.Text {
				return revision{}, fault.New(fault.Stale, "%s changed while %s worked out the rename, so nothing was changed.", p, r.renaming.Server).Try("send the call again")
			}
			return current.revise(file.Edits...), nil
		})
		if err != nil {
			return err
		}
	}
	var vacated []*txn.Node
	for _, move := range r.renaming.Moves {
		source, err := r.move(d, move)
		if err != nil {
			return err
		}
		vacated = append(vacated, source)
	}
	// A server moves a package file by file, and means its folder to go.
	return d.tx.Prune(vacated)
}

// move plans the rename of a module's file or folder, and returns the entry that it leaves. It replaces nothing.
func (r *renamer) move(d *draft, move lsp.Move) (*txn.Node, error) {
	from, err := r.resolve(move.From, r.paths.ResolveEntry)
	if err != nil {
		return nil, err
	}
	to, err := r.resolve(move.To, r.paths.ResolveEntry)
	if err != nil {
		return nil, err
	}
	source, err := d.tx.Existing(from)
	if err != nil {
		return nil, err
	}
	target, err := d.tx.Look(to)
	if err != nil {
		return nil, err
	}
	if _, intoItself := workspace.Below(from.Abs(), to.Abs()); intoItself || target.After.Kind != disk.Absent {
		return nil, fault.New(fault.Exists, "the rename would move %s to %s, which is taken, so nothing was changed.", from, to).Try("choose another name")
	}
	return source, d.tx.Relocate(source, to)
}

// noteDoubts says where to look. A server cannot follow a name through dynamic code, and only some
// notice that the new name is taken.
func (r *renamer) noteDoubts(d *draft, name, newName string) {
	if left := r.listed(r.renaming.Left); left != "" {
		d.tx.Note("%q stays at %s: %s does not take those for this symbol.", name[strings.LastIndexByte(name, '.')+1:], left, r.renaming.Server)
	}
	if clashes := r.listed(r.renaming.Clashes); clashes != "" {
		d.tx.Note("%q is in use already, at %s. Check that the two do not clash.", newName, clashes)
	}
	if r.renaming.Incomplete {
		d.tx.Note("The project is too large to be searched for what is left of the old name.%s", wording.Optional(wording.Say(" Use %s.", wording.Grep)))
	}
}

// listed returns "a.py:3, b.py:9 and 2 more lines", or "" for no lines.
func (r *renamer) listed(mentions []lsp.Mention) string {
	const mostNamed = 5
	var named []string
	for _, mention := range mentions[:min(len(mentions), mostNamed)] {
		if p, inRoots := r.paths.Locate(mention.Path); inRoots {
			named = append(named, fmt.Sprintf("%s:%d", p, mention.Line))
		}
	}
	list := strings.Join(named, ", ")
	if more := len(mentions) - mostNamed; more > 0 {
		list += " and " + text.Count(more, "more line")
	}
	return list
}
