package main

import (
	"regexp"
	"strings"
	"sync"

	"github.com/spf13/cobra"
)

// allResults is the most that one page can hold.
const allResults = 1_000_000

// optional returns the argument at an index, or "".
func optional(args []string, index int) string {
	if index < len(args) {
		return args[index]
	}
	return ""
}

// pageFlags are the flags that find and grep share.
type pageFlags struct {
	maxResults, offset int
	includeIgnored     bool
}

func (p *pageFlags) define(command *cobra.Command) {
	command.Flags().IntVar(&p.maxResults, "max-results", allResults, "the most results to print")
	command.Flags().IntVar(&p.offset, "offset", 0, "skip this many results")
	command.Flags().BoolVar(&p.includeIgnored, "include-ignored", false, "disregard .gitignore and .ignore")
}

func (p *pageFlags) addTo(args toolArguments) toolArguments {
	args["maxResults"], args["offset"], args["includeIgnored"] = p.maxResults, p.offset, p.includeIgnored
	return args
}

func (a *app) findCommand() *cobra.Command {
	var page pageFlags
	var exclude []string
	var maxDepth int
	command := &cobra.Command{
		Use: "find GLOB [PATH]", Short: "Find files by name", Args: cobra.RangeArgs(1, 2),
		Example: "  filewright find '*.go'\n  filewright find 'src/**/*.test.ts' --exclude legacy",
	}
	command.RunE = a.inShell(func(sh *shell, args []string) error {
		return sh.run("find_files", page.addTo(toolArguments{
			"pattern": args[0], "path": optional(args, 1), "excludePatterns": exclude, "maxDepth": ifSet(command, "max-depth", maxDepth),
		}), sh.stdout.plain)
	})
	command.Flags().StringArrayVar(&exclude, "exclude", nil, "leave out the files and folders that match `GLOB` (repeatable)")
	command.Flags().IntVar(&maxDepth, "max-depth", 0, "how deep to look; 1 is the folder's own entries")
	page.define(command)
	return command
}

// patternFlags are the flags that grep and replace share.
type patternFlags struct {
	globs                                []string
	literal, ignoreCase, word, multiline bool
}

func (p *patternFlags) define(command *cobra.Command) {
	f := command.Flags()
	f.StringArrayVarP(&p.globs, "glob", "g", nil, "only the files that match `GLOB`; !GLOB leaves them out (repeatable)")
	f.BoolVarP(&p.literal, "literal", "F", false, "take the pattern as plain text")
	f.BoolVarP(&p.ignoreCase, "ignore-case", "i", false, "match any letter case")
	f.BoolVarP(&p.word, "word", "w", false, "match whole words only")
	f.BoolVarP(&p.multiline, "multiline", "U", false, "let a match span lines")
}

func (p *patternFlags) arguments(pattern, path string) toolArguments {
	return toolArguments{"pattern": pattern, "path": path, "glob": p.globs, "literal": p.literal, "ignoreCase": p.ignoreCase, "word": p.word, "multiline": p.multiline}
}

func (a *app) grepCommand() *cobra.Command {
	var page pageFlags
	var pattern patternFlags
	var context int
	var files, count bool
	command := &cobra.Command{
		Use: "grep PATTERN [PATH]", Short: "Search the text of files", Args: cobra.RangeArgs(1, 2),
		Example: "  filewright grep 'func \\w+Handler' -g '*.go' -C 2\n  filewright grep -F -i 'todo(' src --count",
	}
	command.RunE = a.inShell(func(sh *shell, args []string) error {
		arguments := page.addTo(pattern.arguments(args[0], optional(args, 1)))
		show := sh.stdout.plain
		switch {
		case files:
			arguments["output"] = "files"
		case count:
			arguments["output"] = "count"
		default:
			arguments["context"], show = context, sh.stdout.matches
		}
		return sh.run("grep", arguments, show)
	})
	pattern.define(command)
	command.Flags().IntVarP(&context, "context", "C", 0, "show this many lines around each match")
	command.Flags().BoolVarP(&files, "files", "l", false, "print only the paths")
	command.Flags().BoolVarP(&count, "count", "c", false, "print each path with its number of matching lines")
	command.MarkFlagsMutuallyExclusive("files", "count")
	page.define(command)
	return command
}

// matchRow takes a row of grep apart. It can misjudge an odd name, which costs only its colour.
var matchRow = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+?)(:\d+:|-\d+-)`) })

// matches colours the paths and line numbers of grep's rows.
func (s *screen) matches(rows string) {
	if !s.colour {
		s.plain(rows)
		return
	}
	var out strings.Builder
	for row := range strings.Lines(rows) {
		if parts := matchRow().FindStringSubmatch(row); parts != nil {
			out.WriteString(s.paint(cyan, parts[1]) + s.paint(dim, parts[2]))
			row = row[len(parts[0]):]
		}
		out.WriteString(s.paint("", row))
	}
	s.show(out.String())
}

func (a *app) replaceCommand() *cobra.Command {
	var pattern patternFlags
	var expectedCount int
	var dryRun bool
	command := &cobra.Command{
		Use: "replace PATTERN REPLACEMENT [PATH]", Short: "Replace every match in many files, as one change", Args: cobra.RangeArgs(2, 3),
		Example: "  filewright replace -w oldName newName -g '*.go' --dry-run\n  filewright replace 'v(\\d+)\\.0' 'v${1}.1' docs",
	}
	command.RunE = a.inShell(func(sh *shell, args []string) error {
		arguments := pattern.arguments(args[0], optional(args, 2))
		arguments["replacement"], arguments["expectedCount"], arguments["dryRun"] = args[1], ifSet(command, "expected-count", expectedCount), dryRun
		return sh.run("replace_in_files", arguments, sh.stdout.diff)
	})
	pattern.define(command)
	command.Flags().IntVar(&expectedCount, "expected-count", 0, "refuse unless there are exactly this many matches")
	dryRunFlag(command, &dryRun)
	return command
}
