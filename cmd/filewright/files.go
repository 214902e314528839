package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/filewright/filewright/internal/tools/full"
)

func (a *app) readCommand() *cobra.Command {
	var offset, limit, tail, line int
	var encoding, symbol string
	var outline bool
	command := &cobra.Command{
		Use: "read PATH", Short: "Print a file's lines, numbered, or its outline", Args: cobra.ExactArgs(1),
		Example: `  filewright read main.go --offset 100 --limit 40
  filewright read kiln.py --outline
  filewright read kiln.py --symbol Kiln.heat
  filewright read server.log --tail 20
  filewright read old.pas --encoding windows-1252`,
	}
	command.RunE = a.inShell(func(sh *shell, args []string) error {
		return sh.run("read_file", toolArguments{
			"path": args[0], "offset": offset, "limit": ifSet(command, "limit", limit), "tail": ifSet(command, "tail", tail), "encoding": encoding,
			"outline": outline, "symbol": symbol, "line": line,
		}, sh.stdout.numbered)
	})
	command.Flags().IntVar(&offset, "offset", 1, "the first line")
	command.Flags().IntVar(&limit, "limit", 2000, "the number of lines")
	command.Flags().IntVar(&tail, "tail", 0, "print this many lines from the end")
	command.Flags().BoolVar(&outline, "outline", false, "list the symbols and their lines; with --symbol, those inside that one")
	command.Flags().StringVar(&symbol, "symbol", "", "print only the declaration with this `NAME`")
	command.Flags().IntVar(&line, "line", 0, "choose the symbol at this line, if several have the name")
	encodingFlag(command, &encoding)
	return command
}

func encodingFlag(command *cobra.Command, encoding *string) {
	command.Flags().StringVar(encoding, "encoding", "", "the file's encoding, if it cannot be detected")
}

func dryRunFlag(command *cobra.Command, dryRun *bool) {
	command.Flags().BoolVarP(dryRun, "dry-run", "n", false, "show the diff and write nothing")
}

func (a *app) patchCommand() *cobra.Command {
	var dryRun, overwrite bool
	var encoding string
	command := &cobra.Command{
		Use: "patch [FILE]", Short: "Apply a unified diff, a V4A patch or SEARCH/REPLACE blocks, all or nothing", Args: cobra.MaximumNArgs(1),
		Example: "  filewright patch fix.diff --dry-run\n  git diff -M main topic | filewright patch",
		RunE: a.inShell(func(sh *shell, args []string) error {
			patch, err := readInput(cmp.Or(optional(args, 0), "-"))
			if err != nil {
				return err
			}
			return sh.run("apply_patch", toolArguments{"patch": string(patch), "dryRun": dryRun, "overwrite": overwrite, "encoding": encoding}, sh.stdout.diff)
		}),
	}
	command.Flags().BoolVar(&overwrite, "overwrite", false, "let an added or moved file replace one that exists")
	encodingFlag(command, &encoding)
	dryRunFlag(command, &dryRun)
	return command
}

func (a *app) callCommand() *cobra.Command {
	return &cobra.Command{
		Use: "call TOOL [JSON]", Short: "Call any tool with JSON arguments, as an MCP client would", Args: cobra.RangeArgs(1, 2),
		Long: "Call any tool with JSON arguments, as an MCP client would. With - they are read from standard input.\n" +
			"The reply's first block goes to standard output, and its notes to standard error.",
		Example: `  filewright call write_file '{"path": "notes.txt", "content": "hello\n"}'
  filewright call multiedit - < edits.json`,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			for _, tool := range full.Profile().Tools {
				if len(args) == 0 {
					names = append(names, tool.Name)
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: a.inShell(func(sh *shell, args []string) (err error) {
			var raw []byte
			if len(args) == 2 {
				raw = []byte(args[1])
				if args[1] == "-" {
					raw, err = readInput("-")
				}
			}
			if err != nil {
				return err
			}
			return sh.runJSON(args[0], raw, sh.stdout.diff)
		}),
	}
}
