package lsp

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

const (
	// renameFactor is how many times as long as a diagnosis a rename may take.
	renameFactor = 4
	// maxRenamedFiles bounds the files that one rename may edit.
	maxRenamedFiles = 1000
	// maxOpenedUsers bounds the files that are opened only because they have the name.
	maxOpenedUsers = 300
	// maxRenameRounds bounds how often a server may name files that it has not been shown.
	maxRenameRounds = 4
	// listingPatience is how long a server gets to say that it knows the project's files. A later version may never say so.
	listingPatience = 15 * time.Second
)

// RenameRequest names a symbol, and what it is to be called.
type RenameRequest struct {
	// Path is a file that has the name. It is absolute, and starts with one of the pool's roots.
	Path string
	// Shown is what messages call that file.
	Shown string
	// Name may have those of the enclosing symbols before it, as in "Kiln.heat". NewName has not.
	Name, NewName string
	// Line, if not 0, is a line that has the name.
	Line int
	// Read returns the decoded text of a file, or why the rename must not touch it. A server can name any path.
	Read func(path string) (string, error)
}

// Renaming is what a server would do to rename a symbol. The edits come first, and then the moves, in order.
type Renaming struct {
	Server string
	Files  []FileEdits
	Moves  []Move
	// Left are the lines in files of the server's languages that have the old name in code afterwards. They
	// belong to other symbols, or the server missed them.
	Left []Mention
	// Clashes are the lines in the edited files that had the new name in code before.
	Clashes []Mention
	// Incomplete says that the project has too much text for all of it to have been searched for the name.
	Incomplete bool
}

// FileEdits are the edits of one file.
type FileEdits struct {
	Path string
	// Text is what Read gave, and the edits count in it. They must not be made to any other.
	Text  string
	Edits []text.Edit
}

// Move is the rename of a file or a folder. The paths are absolute, and may lie anywhere.
type Move struct{ From, To string }

// Mention is a line, counted from 1, of the file at an absolute path.
type Mention struct {
	Path string
	Line int
}

// Rename asks the file's server how to rename a symbol. An error is a *fault.Refusal.
func (p *Pool) Rename(ctx context.Context, req RenameRequest) (*Renaming, error) {
	timed, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.open, cancel)()

	s := p.slotFor(req.Path)
	if s == nil {
		return nil, orByText(fault.New(fault.InvalidArgument, "no language server for %s is installed.", req.Shown).Try("ask the user to install one"))
	}
	var renaming *Renaming
	err := p.takeTurn(timed, s, renameFactor*p.deadline, func(ctx context.Context, server *session) (err error) {
		r := &renamer{session: server, ctx: ctx, RenameRequest: req, texts: map[string]*shownText{}}
		renaming, err = r.run()
		return err
	})
	if err != nil && ctx.Err() != nil {
		return nil, fault.From(ctx.Err())
	}
	if err != nil {
		return nil, explainRename(err, s.profile.Name)
	}
	return renaming, nil
}

func explainRename(err error, server string) error {
	const longestShown = 600
	if coded, ok := errors.AsType[*fault.Refusal](err); ok {
		return coded
	}
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return fault.New(fault.InvalidArgument, "%s refuses this rename: %s.", server, strings.TrimSuffix(text.Summary(refusal.Message, longestShown), "."))
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.Busy, "%s did not answer in time, and may still be loading the project. Nothing was changed.", server).Try("send the call again")
	}
	return orByText(fault.New(fault.IO, "cannot rename with %s: %s. Nothing was changed.", server, text.Summary(err.Error(), longestShown)))
}

// orByText adds the way to rename that needs no server.
func orByText(err *fault.Refusal) *fault.Refusal {
	return err.Try("change the name as text, with %s", wording.ReplaceInFiles)
}

// renamer is one rename on its way through a session.
type renamer struct {
	*session
	RenameRequest
	ctx context.Context
	// texts are the documents that the server has been shown, by path.
	texts map[string]*shownText
}

func (r *renamer) run() (*Renaming, error) {
	if err := r.read(r.Path); err != nil {
		return nil, err
	}
	events := r.project.scan(r.ctx, r.profile, r.client.fileWatchers())
	users, complete := r.project.filesWithWord(r.ctx, r.profile, r.Path, r.ownName())
	// Some servers know only the open files and what those import, as TypeScript's do without a tsconfig.json.
	if !r.profile.wholeProject {
		for _, path := range users[:min(len(users), maxOpenedUsers)] {
			_ = r.read(path) // if the server wants to edit such a file, that will be refused
		}
	}
	if err := r.begin(r.ctx); err != nil {
		return nil, err
	}
	if err := r.showTexts(asFileEvents(events)); err != nil {
		return nil, err
	}
	if !r.client.renames {
		return nil, errors.New("it offers no renames")
	}
	if err := r.awaitListing(); err != nil {
		return nil, err
	}
	places, err := r.findName()
	if err != nil {
		return nil, err
	}
	planned, err := r.planAt(places[0])
	if err != nil {
		return nil, err
	}
	if err := r.checkOneSymbol(places, planned); err != nil {
		return nil, err
	}
	renaming := r.describe(planned, users)
	renaming.Incomplete = !complete
	return renaming, nil
}

// ownName returns "heat" for "Kiln.heat".
func (r *renamer) ownName() string { return r.Name[strings.LastIndexByte(r.Name, '.')+1:] }

// read adds a file to the texts.
func (r *renamer) read(path string) error {
	if r.texts[path] != nil {
		return nil
	}
	content, err := r.Read(path)
	if err != nil {
		return err
	}
	if len(content) > maxFileBytes {
		return orByText(fault.New(fault.TooLarge, "the rename reaches %s, and a language server is shown at most %s of a file.",
			text.QuoteName(path), text.Size(maxFileBytes)))
	}
	r.texts[path] = newShownText(content)
	return nil
}

// showTexts makes the texts the open documents, and waits until the server has taken them in.
func (r *renamer) showTexts(events []fileEvent) error {
	shown := make(map[string]string, len(r.texts))
	for path, t := range r.texts {
		shown[path] = t.shown
	}
	r.show(shown, events)
	return r.settle(r.ctx)
}

// awaitListing waits for a server that lists the project's files in the background.
func (r *renamer) awaitListing() error {
	giveUp := time.After(listingPatience)
	for r.profile.listedFiles != "" && !r.client.hasListed() {
		select {
		case <-r.client.news:
		case <-giveUp:
			r.client.update(func() { r.client.listed = true })
		case <-r.client.conn.DisconnectNotify():
			return jsonrpc2.ErrClosed
		case <-r.ctx.Done():
			return r.ctx.Err()
		}
	}
	return nil
}

func (c *client) hasListed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.listed
}

// positionParams serve the requests about a place in a document.
type positionParams struct {
	Document textDocument `json:"textDocument"`
	Position position     `json:"position"`
	NewName  string       `json:"newName,omitempty"`
}

// planAt asks for the rename of the symbol at an offset of the request's file.
//
// A server's positions in a file that it read itself count in a text that we cannot know: it may be older,
// or have its BOM. So if the answer has such files, they are shown to the server, and it is asked again.
func (r *renamer) planAt(offset int) (*plan, error) {
	params := positionParams{Document: textDocument{URI: uriOf(r.Path)}, Position: r.texts[r.Path].positionOf(offset)}
	if r.profile.aliasesImports {
		params = r.declarationOf(params)
	}
	params.NewName = r.NewName
	for range maxRenameRounds {
		var answer *workspaceEdit
		if err := retrying(r.ctx, func() error { return r.client.call(r.ctx, "textDocument/rename", params, &answer) }); err != nil {
			return nil, err
		}
		sent, err := answer.sorted()
		if err != nil {
			return nil, err
		}
		if len(sent.edits) == 0 && len(sent.moves) == 0 {
			return nil, fault.New(fault.NoMatch, "%s finds nothing to rename for %q at line %d of %s. It may be declared in a library, or not be a symbol.",
				r.profile.Name, r.ownName(), r.texts[r.Path].lineOf(offset), r.Shown)
		}
		allShown, err := r.readAll(slices.Sorted(maps.Keys(sent.edits)))
		if err != nil {
			return nil, err
		}
		if allShown {
			return r.planOf(sent)
		}
		if err := r.showTexts(nil); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("it names other files each time that it is asked")
}

// readAll adds files to the texts, and reports whether they were all there already.
func (r *renamer) readAll(paths []string) (known bool, err error) {
	if len(paths) > maxRenamedFiles {
		return false, orByText(fault.New(fault.TooLarge, "the rename would edit %d files, and the limit is %d.", len(paths), maxRenamedFiles))
	}
	before := len(r.texts)
	for _, path := range paths {
		if err := r.read(path); err != nil {
			return false, err
		}
	}
	return len(r.texts) == before, nil
}

// declarationOf returns the place where the name at a place is declared, if that is in another of the shown
// files and has the same name. Otherwise it returns the place itself.
func (r *renamer) declarationOf(use positionParams) positionParams {
	var found []struct {
		URI   string
		Range textRange
	}
	if r.client.call(r.ctx, "textDocument/definition", use, &found) != nil || len(found) == 0 {
		return use
	}
	path, at := pathOf(found[0].URI), found[0].Range.Start
	if t := r.texts[path]; t != nil && path != r.Path {
		if offset, valid := t.offsetOf(at); valid && t.hasWordAt(offset, r.ownName()) {
			return positionParams{Document: textDocument{URI: uriOf(path)}, Position: at}
		}
	}
	return use
}
