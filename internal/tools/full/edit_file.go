package full

import (
	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
	"github.com/filewright/filewright/internal/wording"
)

const deletionHint = `To delete the text, send "".`

type editFileArgs struct {
	Path         string     `arg:"path"`
	Edits        []editArgs `arg:"edits"`
	DryRun       bool       `arg:"dryRun"`
	ExpectedHash string     `arg:"expectedHash"`
	Encoding     string     `arg:"encoding"`
}

type editArgs struct {
	Path        string  `arg:"path"`
	OldText     *string `arg:"oldText"`
	Through     string  `arg:"through"`
	Symbol      string  `arg:"symbol"`
	NewText     *string `arg:"newText"`
	Before      string  `arg:"before"`
	After       string  `arg:"after"`
	Indent      int     `arg:"indent"`
	ReplaceAll  bool    `arg:"replaceAll"`
	Line        int     `arg:"line"`
	ThroughLine int     `arg:"throughLine"`
	Fuzzy       *bool   `arg:"fuzzy"`
}

func (t toolbox) editFile() *tools.Tool {
	return &tools.Tool{
		Name: "edit_file",
		Description: "Each edit names one place (oldText; oldText+through; or symbol) and what to do (newText; or any of before, after, indent). " +
			"Never retype code: name a long place by through or symbol, and insert or wrap with before/after. " +
			"Text must fit one place; whitespace slips are forgiven. Edits run in order, all or nothing.",
		Effect: tools.Alters,
		Params: params.List{
			params.String("path", "").Must(),
			params.Objects("edits", "",
				params.String("oldText", ""),
				params.String("through", "Last text of a span from oldText, included"),
				params.String("symbol", "e.g. Class.method, with its comments"),
				params.String("newText", "Empty deletes"),
				params.String("before", "Lines to add above; indent them yourself, unless by a symbol"),
				params.String("after", "Likewise, below"),
				params.Integer("indent", "Levels to shift the place by"),
				params.Bool("replaceAll", "Change every exact copy"),
				params.Natural("line", "Picks among several places"),
				params.Natural("throughLine", ""),
				params.String("path", "Another file"),
				params.Bool("fuzzy", "true: forgive similar lines. false: exact"),
			).Must(),
			dryRunParam(),
			params.String("expectedHash", "Refuse unless the file has this hash"),
			params.String("encoding", "If not detected, e.g. windows-1252"),
		},
		Returns: "A unified diff of the real bytes, after a row for each file if there are several, or `No changes made.` See [places](places.md) and [matching](matching.md).",
		Run:     tools.Bind(t.runEditFile),
	}
}

func (t toolbox) runEditFile(c *tools.Call, args editFileArgs) (tools.Reply, error) {
	req := filewright.EditRequest{Path: args.Path, DryRun: args.DryRun, ExpectedHash: args.ExpectedHash, Encoding: args.Encoding}
	outcome := Outcome{DryRun: args.DryRun}
	for i, sent := range args.Edits {
		edit, err := sent.edit(i)
		if err != nil {
			return tools.Reply{}, err
		}
		req.Edits = append(req.Edits, edit)
		outcome.Unquoted = outcome.Unquoted || sent.Through+sent.Symbol != "" || sent.keepsPlace()
	}
	var err error
	outcome.Change, err = c.Workspace.Edit(c.Context, req)
	if err != nil {
		return tools.Reply{}, err
	}
	if len(outcome.Change.Files) > 1 {
		outcome.Rows = tools.StatusRows(outcome.Change)
	}
	return t.report(c, outcome), nil
}

func (a editArgs) keepsPlace() bool { return a.Before+a.After != "" || a.Indent != 0 }

// edit returns the library's edit for the one at an index. To the library an empty new text deletes, so
// this is where one that was left out is told from one that is empty.
func (a editArgs) edit(index int) (filewright.Edit, error) {
	edit := filewright.Edit{
		Path: a.Path, Through: a.Through, Symbol: a.Symbol, Before: a.Before, After: a.After, Indent: a.Indent,
		ReplaceAll: a.ReplaceAll, Line: a.Line, ThroughLine: a.ThroughLine, Tolerance: tolerance(a.Fuzzy),
	}
	switch {
	case a.OldText == nil && a.Symbol == "":
		return edit, fault.New(fault.InvalidArgument, "edits[%d].%s is missing, and a line number alone names no place.", index, wording.OldText).
			Try("send text from the file as %s", wording.OldText).Try("send a name as %s", wording.Symbol)
	case a.NewText == nil && !a.keepsPlace():
		return edit, fault.New(fault.InvalidArgument, "edits[%d].%s is missing. Send it as a string. %s", index, wording.NewText, deletionHint)
	case a.NewText != nil && a.keepsPlace():
		return edit, fault.New(fault.InvalidArgument, "edits[%d].%s replaces the place, so it does not go with %s, %s or %s.", index, wording.NewText, wording.Before, wording.After, wording.Indent).
			Try("leave it out to keep the place").Try("put all the new lines in it")
	}
	if a.OldText != nil {
		edit.Old = *a.OldText
	}
	if a.NewText != nil {
		edit.New = *a.NewText
	}
	return edit, nil
}

// tolerance reads the three states of the argument fuzzy.
func tolerance(fuzzy *bool) filewright.Tolerance {
	switch {
	case fuzzy == nil:
		return filewright.ToleranceFormatting
	case *fuzzy:
		return filewright.ToleranceFuzzy
	}
	return filewright.ToleranceExact
}
