package full

import (
	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
)

type moveTextArgs struct {
	Path        string `arg:"path"`
	OldText     string `arg:"oldText"`
	Through     string `arg:"through"`
	ThroughLine int    `arg:"throughLine"`
	Symbol      string `arg:"symbol"`
	Line        int    `arg:"line"`
	Destination string `arg:"destination"`
	AfterSymbol string `arg:"afterSymbol"`
	AfterText   string `arg:"afterText"`
	Copy        bool   `arg:"copy"`
	DryRun      bool   `arg:"dryRun"`
}

func (t toolbox) moveText() *tools.Tool {
	return &tools.Tool{
		Name:        "move_text",
		Description: "Move or copy a symbol, or the lines from oldText to through, without retyping. It lands after afterSymbol or afterText, else at the end.",
		Effect:      tools.Alters,
		Params: params.List{
			params.String("path", "").Must(),
			params.String("symbol", ""),
			params.String("oldText", ""),
			params.String("through", ""),
			params.Natural("line", ""),
			params.Natural("throughLine", ""),
			params.String("destination", "Default: same file. Made if missing"),
			params.String("afterSymbol", ""),
			params.String("afterText", ""),
			params.Bool("copy", ""),
			params.Bool("dryRun", ""),
		},
		Returns: "One `A` or `M` line a file, and then the diff.",
		Run:     tools.Bind(t.runMoveText),
	}
}

func (t toolbox) runMoveText(c *tools.Call, args moveTextArgs) (tools.Reply, error) {
	change, err := c.Workspace.MoveText(c.Context, filewright.MoveTextRequest{
		Path: args.Path, Old: args.OldText, Through: args.Through, ThroughLine: args.ThroughLine, Symbol: args.Symbol, Line: args.Line,
		Destination: args.Destination, AfterSymbol: args.AfterSymbol, AfterText: args.AfterText, Copy: args.Copy, DryRun: args.DryRun,
	})
	if err != nil {
		return tools.Reply{}, err
	}
	return t.report(c, Outcome{Change: change, DryRun: args.DryRun, Rows: tools.StatusRows(change), Unquoted: true}), nil
}
