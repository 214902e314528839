package main

import (
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/spf13/cobra"
)

// placeFlags narrow or replace the place that --old names. edit and move-text share them.
type placeFlags struct {
	through, symbol   string
	line, throughLine int
}

func (p *placeFlags) define(command *cobra.Command) {
	f := command.Flags()
	f.StringVar(&p.through, "through", "", "make the place a span, from --old through this `TEXT`")
	f.StringVar(&p.symbol, "symbol", "", "make the place the declaration with this `NAME`, such as Kiln.heat")
	f.IntVar(&p.line, "line", 0, "choose the place at this line, if there are several")
	f.IntVar(&p.throughLine, "through-line", 0, "choose the span's end at this line, if there are several")
}

func (p *placeFlags) arguments() toolArguments {
	return toolArguments{"through": p.through, "symbol": p.symbol, "line": p.line, "throughLine": p.throughLine}
}

// checkUTF8 refuses texts that JSON would alter on their way to a tool.
func checkUTF8(texts ...string) error {
	if slices.ContainsFunc(texts, func(s string) bool { return !utf8.ValidString(s) }) {
		return errors.New("--old, --new and other texts must be UTF-8, whatever the file's encoding")
	}
	return nil
}

// editFlags are the flags that make up the edits of one command.
type editFlags struct {
	placeFlags
	oldTexts, newTexts []string
	before, after      string
	indent             int
	all, fuzzy         bool
}

// edits returns an edit for each pair of --old and --new, or the one that the other flags describe.
func (e *editFlags) edits(command *cobra.Command) ([]toolArguments, error) {
	if err := checkUTF8(slices.Concat(e.oldTexts, e.newTexts, []string{e.through, e.symbol, e.before, e.after})...); err != nil {
		return nil, err
	}
	keepsPlace := e.before+e.after != "" || e.indent != 0
	count := max(len(e.oldTexts), len(e.newTexts), 1)
	switch {
	case count > 1 && (keepsPlace || e.through+e.symbol != ""):
		return nil, errors.New("--through, --symbol, --before, --after and --indent describe one edit; for several, use 'filewright call edit_file'")
	case e.symbol == "" && len(e.oldTexts) < count, !keepsPlace && len(e.newTexts) < count:
		return nil, errors.New("give one --new for each --old or --symbol; --new '' deletes the text")
	}
	edits := make([]toolArguments, count)
	for i := range edits {
		edit := e.arguments()
		edit["before"], edit["after"], edit["indent"] = e.before, e.after, e.indent
		edit["replaceAll"], edit["fuzzy"] = e.all, ifSet(command, "fuzzy", e.fuzzy)
		if i < len(e.oldTexts) {
			edit["oldText"] = e.oldTexts[i]
		}
		if i < len(e.newTexts) {
			edit["newText"] = e.newTexts[i]
		}
		edits[i] = edit
	}
	return edits, nil
}

func (a *app) editCommand() *cobra.Command {
	var flags editFlags
	var encoding, expectedHash string
	var dryRun bool
	command := &cobra.Command{
		Use: "edit PATH --old TEXT --new TEXT", Short: "Change a text, a span or a symbol in a file, and print the diff", Args: cobra.ExactArgs(1),
		Example: `  filewright edit main.go --old 'port := 80' --new 'port := 8080'
  filewright edit main.go --old oldName --new newName --replace-all --dry-run
  filewright edit config.ini --old 'level = 3' --new 'level = 4' --line 12
  filewright edit main.go --symbol Server.close --new ''
  filewright edit kiln.py --old 'while hot:' --through 'wait()' --before '    with lock:' --indent 1`,
	}
	command.RunE = a.inShell(func(sh *shell, args []string) error {
		edits, err := flags.edits(command)
		if err != nil {
			return err
		}
		return sh.run("edit_file", toolArguments{"path": args[0], "edits": edits, "dryRun": dryRun, "expectedHash": expectedHash, "encoding": encoding}, sh.stdout.diff)
	})
	f := command.Flags()
	f.StringArrayVar(&flags.oldTexts, "old", nil, "the `TEXT` to replace; repeat --old and --new for several edits")
	f.StringArrayVar(&flags.newTexts, "new", nil, "the `TEXT` to put in its place")
	flags.define(command)
	f.StringVar(&flags.before, "before", "", "keep the place, and add these `LINES` above it")
	f.StringVar(&flags.after, "after", "", "keep the place, and add these `LINES` below it")
	f.IntVar(&flags.indent, "indent", 0, "keep the place, and shift its lines by this many levels")
	f.BoolVar(&flags.all, "replace-all", false, "change every exact copy")
	f.BoolVar(&flags.fuzzy, "fuzzy", false, "also forgive similar lines of context; --fuzzy=false takes exact text only")
	f.StringVar(&expectedHash, "expected-hash", "", "refuse unless the file has this `HASH`")
	encodingFlag(command, &encoding)
	dryRunFlag(command, &dryRun)
	return command
}

func (a *app) moveTextCommand() *cobra.Command {
	var place placeFlags
	var oldText, afterSymbol, afterText string
	var keep, dryRun bool
	command := &cobra.Command{
		Use: "move-text PATH [DESTINATION]", Short: "Move or copy a symbol or a span of lines, within a file or to another", Args: cobra.RangeArgs(1, 2),
		Example: `  filewright move-text kiln.py glaze.py --symbol Glaze
  filewright move-text notes.md --old '## Old' --through 'last words.' --after-text '# Archive'`,
	}
	command.RunE = a.inShell(func(sh *shell, args []string) error {
		if err := checkUTF8(oldText, place.through, place.symbol, afterSymbol, afterText); err != nil {
			return err
		}
		arguments := place.arguments()
		arguments["path"], arguments["destination"], arguments["oldText"] = args[0], optional(args, 1), oldText
		arguments["afterSymbol"], arguments["afterText"] = afterSymbol, afterText
		arguments["copy"], arguments["dryRun"] = keep, dryRun
		return sh.run("move_text", arguments, sh.stdout.diff)
	})
	f := command.Flags()
	f.StringVar(&oldText, "old", "", "move the lines that hold this `TEXT`")
	place.define(command)
	f.StringVar(&afterSymbol, "after-symbol", "", "put them below the declaration with this `NAME`, and not at the end")
	f.StringVar(&afterText, "after-text", "", "put them below this `TEXT`, and not at the end")
	f.BoolVar(&keep, "copy", false, "leave the place as it is")
	dryRunFlag(command, &dryRun)
	return command
}
