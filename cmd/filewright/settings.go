package main

import (
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/check"
	"github.com/filewright/filewright/internal/lsp"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/profiles"
)

// settings are the flags that a variable or the config file can set too.
type settings struct {
	flags *pflag.FlagSet // all of them, whichever command shows them

	options     filewright.Options
	profile     string
	choice      tools.Choice
	roots       []string
	config      string
	onAmbiguous string
	syntax      string
	programs    programs
	noIndex     bool
	maxOutput   int64
	confirm     bool
	serve       serveSettings
}

// programs are the tables of the config file, which no flag can give.
type programs struct {
	Formatters []check.FormatterConfig `toml:"formatter"`
	Servers    []lsp.ServerConfig      `toml:"server"`
}

// define adds the settings that every command takes.
func (s *settings) define(root *cobra.Command) {
	f, o := root.PersistentFlags(), &s.options
	f.SortFlags = false
	root.SetGlobalNormalizationFunc(withAliases)
	f.StringArrayVar(&s.roots, "root", nil, "work in `DIR` and not the current directory; DIR:ro is read-only (repeatable)")
	f.StringVar(&s.config, "config", "", "read settings from this TOML `FILE` (default: filewright/config.toml in the user's config directory)")
	f.BoolVar(&o.ReadOnly, "read-only", false, "offer no tool that writes")
	f.BoolVar(&o.AllowCreate, "allow-create", false, "allow new files and folders; any --allow flag forbids what is not named")
	f.BoolVar(&o.AllowEdit, "allow-edit", false, "allow changes to existing files")
	f.BoolVar(&o.AllowMove, "allow-move", false, "allow moves")
	f.BoolVar(&o.AllowDelete, "allow-delete", false, "allow deletions")
	f.Var(newChoice(&s.profile, profiles.Full, profiles.Agent), "profile", "the tools and replies of serve and call; agent has fewer tools and shorter replies")
	f.StringSliceVar(&s.choice.Enable, "enable", nil, "add these `TOOLS`")
	f.StringSliceVar(&s.choice.Disable, "disable", nil, "take these `TOOLS` away, or all")
	f.StringArrayVar(&o.Deny, "deny", nil, "hide the paths that match `GLOB` from every tool (repeatable)")
	f.StringArrayVar(&o.Unprotect, "unprotect", nil, "lift the protection of .git or secrets from `GLOB` (repeatable)")
	f.BoolVar(&o.NoFollowSymlinks, "no-follow-symlinks", false, "refuse any path through a link")
	f.Var(newChoice(&s.onAmbiguous, "refuse", "first"), "on-ambiguous", "what to do with an edit that fits several places")
	f.BoolVar(&o.InPlace, "in-place", false, "write into hard-linked files and files that no rename can replace; not atomic")
	f.Var(newChoice(&s.syntax, "warn", "refuse", "off"), "syntax", "what to do with a change that introduces a syntax error")
	f.BoolVar(&o.Autoformat, "autoformat", false, "format what is edited; formatters run outside the confinement")
	f.BoolVar(&o.LSP, "lsp", false, "report the errors that language servers find; they run outside the confinement")
	f.BoolVar(&s.confirm, "confirm", false, "show each change and ask before making it")
	f.Var(newSize(&s.maxOutput, tools.DefaultMaxOutput, tools.MinMaxOutput), "max-output", "the most text in one reply")
	f.Var(newSize(&o.MaxFileSize, filewright.DefaultMaxFileSize, 1), "max-file-size", "the largest file to edit")
	f.BoolVar(&s.noIndex, "no-index", false, "have a server scan for every search, and keep no index")
	f.StringVar(&o.StateDir, "state-dir", "", "keep the history and journal in `DIR` (default: filewright in the user's state directory)")
	f.BoolVar(&o.NoHistory, "no-history", false, "keep nothing for undo")
	f.Var(newAge(&o.HistoryAge, filewright.DefaultHistoryAge, time.Second), "history-age", "how long to keep changes")
	f.Var(newSize(&o.HistorySize, filewright.DefaultHistorySize, 1), "history-size", "how much history to keep")

	s.flags = pflag.NewFlagSet("settings", pflag.ContinueOnError)
	s.flags.SetNormalizeFunc(withAliases)
	s.flags.AddFlagSet(f)
}

const readOnlyAlias = "readonly"

func withAliases(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	if name == readOnlyAlias {
		return "read-only"
	}
	return pflag.NormalizedName(name)
}

// settleRights makes --allow-delete=false forbid deleting even when no other --allow flag is on,
// which to the library would mean no limit at all.
func (s *settings) settleRights() {
	o := &s.options
	if o.AllowCreate || o.AllowEdit || o.AllowMove || o.AllowDelete {
		return
	}
	o.AllowCreate, o.AllowEdit = !s.isSet("allow-create"), !s.isSet("allow-edit")
	o.AllowMove, o.AllowDelete = !s.isSet("allow-move"), !s.isSet("allow-delete")
	o.ReadOnly = o.ReadOnly || !o.AllowCreate && !o.AllowEdit && !o.AllowMove && !o.AllowDelete
}

// isSet reports whether a flag, a variable or the config file gave the setting.
func (s *settings) isSet(name string) bool { return s.flags.Changed(name) }

// workspaceOptions returns the library's options for these settings.
func (s *settings) workspaceOptions() filewright.Options {
	options := s.options
	options.FirstMatch = s.onAmbiguous == "first"
	options.Syntax, options.Index = filewright.SyntaxMode(s.syntax), !s.noIndex
	for _, formatter := range s.programs.Formatters {
		options.Formatters = append(options.Formatters, filewright.Program(formatter))
	}
	for _, server := range s.programs.Servers {
		options.LanguageServers = append(options.LanguageServers, filewright.Program(server))
	}
	return options
}

// toolSet returns the tools of a profile that these settings offer. The profile settles --max-output, if nothing else has.
func (s *settings) toolSet(profile tools.Profile) (*tools.Set, error) {
	if !s.isSet("max-output") {
		s.maxOutput = int64(profile.Limit.Bytes)
	}
	choice := s.choice
	choice.ReadOnly, choice.LSP = s.options.ReadOnly, s.options.LSP
	return tools.Choose(profile, choice)
}
