package main

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/filewright/filewright/internal/text"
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
	globs, types                         []string
	in, encoding                         string
	literal, ignoreCase, word, multiline bool
}

func (p *patternFlags) define(command *cobra.Command) {
	f := command.Flags()
	f.StringArrayVarP(&p.globs, "glob", "g", nil, "only the files that match `GLOB`; !GLOB leaves them out (repeatable)")
	f.StringArrayVarP(&p.types, "type", "t", nil, "only the files of this `LANGUAGE` or extension, such as py (repeatable)")
	f.StringVar(&p.in, "in", "", "only the matches in this `PART`: code, comments or strings")
	f.StringVar(&p.encoding, "encoding", "", "the `ENCODING` of the files that do not show their own")
	f.BoolVarP(&p.literal, "literal", "F", false, "take the pattern as plain text")
	f.BoolVarP(&p.ignoreCase, "ignore-case", "i", false, "match any letter case")
	f.BoolVarP(&p.word, "word", "w", false, "match whole words only")
	f.BoolVarP(&p.multiline, "multiline", "U", false, "let a match span lines")
}

// arguments are those for a search of the paths for any of the patterns.
func (p *patternFlags) arguments(patterns, paths []string) toolArguments {
	args := toolArguments{
		"pattern": patterns[0], "glob": p.globs, "type": p.types, "encoding": p.encoding,
		"literal": p.literal, "ignoreCase": p.ignoreCase, "word": p.word, "multiline": p.multiline,
	}
	if len(patterns) > 1 {
		args["pattern"], args["literal"] = anyOf(patterns, p.literal), false
	}
	if p.in != "" {
		args["in"] = p.in
	}
	quoted := make([]string, len(paths))
	for i, path := range paths {
		quoted[i] = text.QuoteName(path) // which keeps a name that is not UTF-8 whole
	}
	args["paths"] = quoted
	return args
}

// anyOf joins patterns into one expression.
func anyOf(patterns []string, literal bool) string {
	groups := make([]string, len(patterns))
	for i, pattern := range patterns {
		if literal {
			pattern = regexp.QuoteMeta(pattern)
		}
		groups[i] = "(?:" + pattern + ")"
	}
	return strings.Join(groups, "|")
}

// grepFlags are the flags that grep alone has.
type grepFlags struct {
	patterns, include, exclude, excludeDir []string
	context, before, after                 int
	files, count, onlyMatching             bool
	// shortHelp is -h, which to GNU grep means rows without paths.
	shortHelp bool
}

func (g *grepFlags) define(command *cobra.Command) {
	f := command.Flags()
	f.StringArrayVarP(&g.patterns, "regexp", "e", nil, "look for `PATTERN`; all arguments are then paths (repeatable)")
	f.IntVarP(&g.context, "context", "C", 0, "show this many lines around each match")
	f.IntVarP(&g.before, "before", "B", 0, "show this many lines before each match")
	f.IntVarP(&g.after, "after", "A", 0, "show this many lines after each match")
	f.BoolVarP(&g.onlyMatching, "only-matching", "o", false, "print each match in the place of its line")
	f.BoolVarP(&g.files, "files", "l", false, "print only the paths")
	f.BoolVarP(&g.count, "count", "c", false, "print each path with its number of matching lines")
	f.Bool("help", false, "help for grep")
	command.MarkFlagsMutuallyExclusive("files", "count")

	// The rest are typed from habit, and --help leaves them out. The switches ask for what is always so.
	habits := pflag.NewFlagSet("", pflag.ContinueOnError)
	for name, letter := range map[string]string{
		"line-number": "n", "recursive": "r", "recursive-all": "R", "with-filename": "H", "extended-regexp": "E", "no-binary": "I",
	} {
		habits.BoolP(name, letter, false, "")
	}
	habits.StringArrayVar(&g.include, "include", nil, "")
	habits.StringArrayVar(&g.exclude, "exclude", nil, "")
	habits.StringArrayVar(&g.excludeDir, "exclude-dir", nil, "")
	habits.BoolVarP(&g.shortHelp, "no-filename", "h", false, "")
	for name, ours := range map[string]string{
		"after-context": "after", "before-context": "before", "files-with-matches": "files", "fixed-strings": "literal", "word-regexp": "word",
	} {
		habits.AddFlag(aliasOf(f, ours, name))
	}
	habits.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	f.AddFlagSet(habits)
}

// aliasOf returns a flag that does what another does, under the name that GNU grep has for it.
func aliasOf(flags *pflag.FlagSet, ours, name string) *pflag.Flag {
	return &pflag.Flag{Name: name, NoOptDefVal: flags.Lookup(ours).NoOptDefVal, Value: forwarded{flags.Lookup(ours).Value, flags, ours}}
}

// forwarded sets a flag through its set, so that the flag counts as given.
type forwarded struct {
	pflag.Value
	flags *pflag.FlagSet
	name  string
}

func (f forwarded) Set(value string) error { return f.flags.Set(f.name, value) }

func (a *app) grepCommand() *cobra.Command {
	var page pageFlags
	var query patternFlags
	var flags grepFlags
	command := &cobra.Command{
		Use: "grep PATTERN [PATH...]", Short: "Search the text of files",
		Example: "  filewright grep 'func \\w+Handler' -t go -A 2\n  filewright grep -rn -F -e 'todo(' -e FIXME src test\n  filewright grep -w retry --in code --count",
		Args: func(command *cobra.Command, args []string) error {
			switch {
			case flags.shortHelp && flags.patterns == nil && len(args) == 0:
				return pflag.ErrHelp
			case flags.shortHelp:
				return errors.New("each row starts with its path, and -h cannot leave that out; pipe the rows through 'cut -d: -f3-'")
			case flags.patterns != nil:
				return nil
			}
			return cobra.MinimumNArgs(1)(command, args)
		},
	}
	command.RunE = a.inShell(func(sh *shell, args []string) error {
		patterns, paths := flags.patterns, args
		if patterns == nil {
			patterns, paths = args[:1], args[1:]
		}
		query.globs = append(query.globs, flags.include...)
		for _, glob := range flags.exclude {
			query.globs = append(query.globs, "!"+glob)
		}
		for _, glob := range flags.excludeDir {
			query.globs = append(query.globs, "!"+strings.TrimSuffix(glob, "/")+"/")
		}
		arguments := page.addTo(query.arguments(patterns, paths))
		show := sh.stdout.plain
		switch {
		case flags.files:
			arguments["output"] = "files"
		case flags.count:
			arguments["output"] = "count"
		default:
			arguments["before"], arguments["after"] = ifSet(command, "before", flags.before), ifSet(command, "after", flags.after)
			arguments["context"], arguments["onlyMatching"], show = flags.context, flags.onlyMatching, sh.stdout.matches
		}
		return sh.run("grep", arguments, show)
	})
	query.define(command)
	flags.define(command)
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
		Use: "replace PATTERN REPLACEMENT [PATH...]", Short: "Replace every match in many files, as one change", Args: cobra.MinimumNArgs(2),
		Example: "  filewright replace -w oldName newName --in code --dry-run\n  filewright replace 'v(\\d+)\\.0' 'v${1}.1' docs",
	}
	command.RunE = a.inShell(func(sh *shell, args []string) error {
		arguments := pattern.arguments(args[:1], args[2:])
		arguments["replacement"], arguments["expectedCount"], arguments["dryRun"] = args[1], ifSet(command, "expected-count", expectedCount), dryRun
		return sh.run("replace_in_files", arguments, sh.stdout.diff)
	})
	pattern.define(command)
	command.Flags().IntVar(&expectedCount, "expected-count", 0, "refuse unless there are exactly this many matches")
	dryRunFlag(command, &dryRun)
	return command
}
