package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/filewright/filewright/internal/check"
	"github.com/filewright/filewright/internal/child"
	"github.com/filewright/filewright/internal/clients"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/lsp"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/workspace"
)

func (a *app) doctorCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "doctor [DIR...]", Short: "Show the roots, the policy, the state directory, the clients and the programs found",
		Long: `Show what a server with the same folders and settings would use, and for each MCP client whether Filewright is
set up there and what is wrong. The status is 1 if a root or the state directory is unusable.`,
		Example: "  filewright doctor\n  filewright doctor ~/project --deny '*.csv' --lsp",
		RunE: func(_ *cobra.Command, dirs []string) error {
			d := &doctor{app: a}
			roots := d.roots(dirs)
			if err := d.policy(); err != nil {
				return err
			}
			d.state()
			d.clients()
			d.programs(roots)
			if d.troubled {
				return exitError(exitRefused)
			}
			return nil
		},
	}
	a.settings.defineServe(command)
	return command
}

type doctor struct {
	*app
	troubled bool
}

func (d *doctor) heading(title string) { d.stdout.show(d.stdout.paint(bold, title)) }

func (d *doctor) row(label, style, value string) {
	d.stdout.show("  " + d.stdout.paint("", fmt.Sprintf("%-27s", label)) + " " + d.stdout.paint(style, value))
}

func (d *doctor) trouble(label string, err error) {
	d.row(label, red, fault.From(err).Message())
	d.troubled = true
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func listOrNone(items []string) string { return cmp.Or(strings.Join(items, ", "), "none") }

func (d *doctor) roots(dirs []string) (usable []string) {
	d.heading("Roots")
	specs := d.givenRoots(dirs)
	if len(specs) == 0 {
		specs = []string{"."}
	}
	for _, spec := range specs {
		dir, readOnly, err := workspace.ParseRoot(spec)
		if err != nil {
			d.trouble("unusable", err)
			continue
		}
		d.row(either(readOnly || d.settings.options.ReadOnly, "read-only", "read and write"), "", text.QuoteName(dir))
		usable = append(usable, dir)
	}
	return usable
}

func (d *doctor) policy() error {
	s, o := &d.settings, d.settings.options
	set, err := s.servedTools()
	if err != nil {
		return err
	}
	var names, allowed []string
	for _, tool := range set.Offered {
		names = append(names, tool.Name)
	}
	for i, on := range []bool{o.AllowCreate, o.AllowEdit, o.AllowMove, o.AllowDelete} {
		if on {
			allowed = append(allowed, []string{"create", "edit", "move", "delete"}[i])
		}
	}
	d.heading("Policy")
	config := "none"
	if n := len(o.ConfigFiles); n > 0 {
		_, err := os.Stat(o.ConfigFiles[n-1])
		config = text.QuoteName(o.ConfigFiles[n-1]) + either(err == nil, "", " (not there)")
	}
	d.row("config file", "", config)
	d.row("changes allowed", "", either(o.ReadOnly, "none", strings.Join(allowed, ", "))+either(s.confirm, ", each after approval", ""))
	d.row("tools", "", listOrNone(names))
	d.row("denied", "", listOrNone(o.Deny))
	d.row("protected", "", ".git, secrets and the config file"+either(o.Unprotect != nil, ", but for "+listOrNone(o.Unprotect), ""))
	d.row("links", "", either(o.NoFollowSymlinks, "refused", "followed inside the roots"))
	d.row("several matches", "", either(d.servedOptions(set.Profile).FirstMatch, "first", "refuse"))
	d.row("limits", "", fmt.Sprintf("%s a reply, %s a file", text.Size(s.maxOutput), text.Size(o.MaxFileSize)))
	return nil
}

func (d *doctor) state() {
	o := d.settings.options
	dir := d.settings.stateDir()
	store := history.NewStore(dir, o.HistoryAge, o.HistorySize)
	defer store.Close()
	d.heading("State")
	d.row("directory", "", text.QuoteName(dir))
	if err := store.CheckWritable(); err != nil && !o.ReadOnly {
		d.trouble("not writable", fmt.Errorf("%w; set --state-dir", err))
	}
	d.row("history", "", either(o.NoHistory, "off", fmt.Sprintf("kept for %s, up to %s", d.settings.flags.Lookup("history-age").Value, text.Size(o.HistorySize))))
	if journal, _ := store.Journal(); len(journal) > 0 { // an error has shown above
		d.row("journal", yellow, text.Count(len(journal), "change")+" under way, or waiting for recovery")
	}
}

func (d *doctor) clients() {
	d.heading("Clients")
	for _, client := range clients.All() {
		report := client.Inspect(interpretLaunch)
		for _, problem := range report.Problems {
			d.row(client.Name, red, problem)
		}
		for _, entry := range report.Entries {
			d.entry(client, entry)
		}
		if report.Hooks != nil {
			d.hooks(client, *report.Hooks)
		} else if len(report.Entries) == 0 && len(report.Problems) == 0 {
			d.row(client.Name, dim, "not set up")
		}
	}
}

func (d *doctor) entry(client clients.Client, entry clients.Entry) {
	status := "set up" + either(entry.InProject, " for this project", "") + " in " + text.QuoteName(entry.File)
	if entry.Name != "filewright" {
		status += " as " + text.QuoteName(entry.Name)
	}
	d.verdict(client, client.Name, status, entry)
}

func (d *doctor) hooks(client clients.Client, hooks clients.Entry) {
	label := client.Name + " hooks"
	if hooks.File == "" {
		d.row(label, yellow, "none, so the agent's commands and own edits are not recorded")
		d.row("", "", "Run: filewright setup "+client.Name+" --install")
		return
	}
	lastRun := either(hooks.LastRun.IsZero(), "no run is known", "last run "+hooks.LastRun.Format(time.DateTime))
	d.verdict(client, label, fmt.Sprintf("in %s (%s)", text.QuoteName(hooks.File), lastRun), hooks)
}

// verdict shows where something is set up, and what is wrong with it.
func (d *doctor) verdict(client clients.Client, label, status string, entry clients.Entry) {
	if len(entry.Problems) == 0 {
		d.row(label, green, status)
		return
	}
	d.row(label, yellow, status+", but "+entry.Problems[0])
	for _, problem := range entry.Problems[1:] {
		d.row("", yellow, "and "+problem)
	}
	if entry.Reinstall {
		d.row("", "", "Run: filewright setup "+client.Name+" --install")
	}
}

func (d *doctor) programs(roots []string) {
	s := &d.settings
	checker, servers := check.NewChecker(roots), lsp.NewPool(roots, s.programs.Servers, func(string) bool { return false })
	defer checker.Close()
	defer servers.Close()
	d.found("Syntax check ("+s.syntax+")", checker.Programs())
	d.coverage(checker.Coverage())
	d.found("Formatters ("+either(s.options.Autoformat, "on", "off; see --autoformat")+")", check.NewFormatter(checker, s.programs.Formatters).Programs())
	d.found("Language servers ("+either(s.options.LSP, "on", "off; see --lsp")+")", servers.Programs())
}

// coverage lists the languages whose syntax this build checks.
func (d *doctor) coverage(coverage check.Coverage) {
	row := func(label string, languages []lang.Name) {
		if len(languages) > 0 {
			d.row(label, "", strings.Trim(fmt.Sprint(languages), "[]"))
		}
	}
	row("parsed", coverage.Parsed)
	row("warnings, by grammar", coverage.ByGrammar)
	row("warnings, brackets only", coverage.ByBrackets)
}

func (d *doctor) found(title string, programs []child.Program) {
	d.heading(title)
	for _, program := range programs {
		if program.Err != nil {
			d.row(program.Name, dim, program.Err.Error())
		} else {
			d.row(program.Name, green, text.QuoteName(program.Path))
		}
	}
}
