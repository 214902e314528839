package full

import (
	"math"
	"slices"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/tools/params"
)

// habitsOf returns the arguments that models send to a tool because their client's own tool has them. Most are
// those of Claude Code, Gemini CLI, opencode and Anthropic's text editor tool. A plain change of name that holds
// in every tool is a synonym in package params instead.
//
// An argument with two meanings is left out, and so refused: exclude_pattern is a regexp on lines in one client
// and a glob in another.
func habitsOf(tool string) []params.Habit {
	switch tool {
	case "read_file":
		return []params.Habit{
			params.Renamed(number("start_line", "start_line_one_indexed", "from_line", "line_start"), "offset"),
			endLine(), viewRange(), editorCommand("view"),
		}
	case "edit_file":
		return []params.Habit{
			params.Only(number("expected_replacements"), params.Value{Number: 1}, "To change every copy, set replaceAll instead."),
			editorCommand("str_replace"),
		}
	case "write_file":
		return []params.Habit{
			params.Selects(flag("append"), "ifExists", params.Value{Text: "append"}),
			editorCommand("create"),
		}
	case "list_directory":
		return []params.Habit{respectGitIgnore(), params.Selects(flag("recursive"), "depth", params.Value{Number: unlimited})}
	case "find_files":
		return []params.Habit{
			respectGitIgnore(), headLimit(),
			params.Renamed(params.String("glob", "").Also("glob_pattern"), "pattern"),
			params.Renamed(params.Strings("ignore", ""), "excludePatterns"),
			params.Only(flag("case_sensitive"), params.Value{On: true}, "Globs heed case; write a class such as [Rr] for both."),
		}
	case "grep":
		return slices.Concat(queryHabits(), grepHabits())
	case "replace_in_files":
		return append(queryHabits(), params.Renamed(params.Positive("expected_replacements", ""), "expectedCount"))
	}
	return nil
}

// queryHabits are about what matches, so grep and replace_in_files share them.
func queryHabits() []params.Habit {
	return []params.Habit{
		params.Opposite(flag("case_sensitive", "match_case"), "ignoreCase"),
		params.Opposite(flag("is_regexp", "is_regex", "use_regex"), "literal"),
		params.Renamed(flag("-F"), "literal"),
		params.Renamed(flag("-w"), "word"),
		params.Renamed(flag("-U"), "multiline"),
		params.Only(flag("recursive", "-r", "-R"), params.Value{On: true}, "A search goes into all folders; narrow it with glob."),
		excludedGlobs(),
	}
}

func grepHabits() []params.Habit {
	return []params.Habit{
		params.Ignored(flag("-n", "line_numbers", "show_line_numbers", "-H")), // rows always have their path and number
		params.Renamed(number("-C"), "context"),
		params.Renamed(number("-B", "before_context"), "before"),
		params.Renamed(number("-A", "after_context"), "after"),
		params.Renamed(flag("-o"), "onlyMatching"),
		params.Selects(flag("names_only", "files_only", "files_with_matches", "-l"), "output", params.Value{Text: "files"}),
		params.Selects(flag("-c"), "output", params.Value{Text: "count"}),
		respectGitIgnore(), headLimit(),
	}
}

// unlimited is a count that only the size of a reply bounds.
const unlimited = math.MaxInt32

func flag(name string, aliases ...string) params.Param { return params.Bool(name, "").Also(aliases...) }

func number(name string, aliases ...string) params.Param {
	return params.Natural(name, "").Also(aliases...)
}

func respectGitIgnore() params.Habit {
	return params.Opposite(flag("respect_git_ignore"), "includeIgnored")
}

// headLimit is maxResults, but with 0 for no limit.
func headLimit() params.Habit {
	return params.Converted(number("head_limit"), "maxResults", func(sent params.Value) params.Value {
		if sent.Number == 0 {
			return params.Value{Number: unlimited}
		}
		return sent
	})
}

// excludedGlobs turns exclude: "*_test.go" into one more glob, "!*_test.go".
func excludedGlobs() params.Habit {
	return params.Habit{
		Param: params.Strings("exclude", "").Also("excludes", "excludePatterns"),
		Sets:  []string{"glob"},
		Translate: func(sent params.Value, sentAs string, args params.Object) error {
			globs, _ := args.Take("glob")
			for _, glob := range sent.Texts {
				globs.Texts = append(globs.Texts, "!"+glob)
			}
			return args.Set("glob", globs, sentAs)
		},
	}
}

// editorCommand is the argument by which the text editor tool picks its job. Ours have one each.
func editorCommand(job string) params.Habit {
	return params.Only(params.String("command", ""), params.Value{Text: job}, "This tool does only "+job+".")
}

// endLine is the last line to read. It comes after start_line, from which it counts.
func endLine() params.Habit {
	return params.Habit{
		Param: params.Integer("end_line", "").Also("end_line_one_indexed_inclusive", "to_line", "line_end"),
		Sets:  []string{"limit"},
		Translate: func(sent params.Value, sentAs string, args params.Object) error {
			return readThrough(args, sent.Number, sentAs)
		},
	}
}

// viewRange is the first and the last line to read.
func viewRange() params.Habit {
	return params.Habit{
		Param: params.Integers("view_range", "").Also("line_range"),
		Sets:  []string{"offset", "limit"},
		Translate: func(sent params.Value, sentAs string, args params.Object) error {
			if len(sent.Numbers) != 2 || sent.Numbers[0] < 0 {
				return fault.New(fault.InvalidArgument, "%s must be [first line, last line], with -1 for the end of the file.", sentAs)
			}
			if err := args.Set("offset", params.Value{Number: sent.Numbers[0]}, sentAs); err != nil {
				return err
			}
			return readThrough(args, sent.Numbers[1], sentAs)
		},
	}
}

// readThrough sets the limit that ends a read with the given line. -1 is the end of the file.
func readThrough(args params.Object, last int, sentAs string) error {
	offset, _ := args.Get("offset")
	first := max(offset.Number, 1)
	switch {
	case last == -1:
		return args.Set("limit", params.Value{Number: unlimited}, sentAs)
	case last < first:
		return fault.New(fault.InvalidArgument, "%s ends at line %d, before the first line, %d. Lines count from 1, and the last one is read too.", sentAs, last, first)
	}
	return args.Set("limit", params.Value{Number: last - first + 1}, sentAs)
}
