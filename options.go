package filewright

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/filewright/filewright/internal/check"
	"github.com/filewright/filewright/internal/engine"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lsp"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/workspace"
)

// Defaults of [Options].
const (
	DefaultMaxFileSize = 256 << 20
	DefaultHistoryAge  = 14 * 24 * time.Hour
	DefaultHistorySize = 1 << 30
)

// Options configure a [Workspace]. The zero value allows every kind of change and keeps a history.
type Options struct {
	// ReadOnly refuses every change.
	ReadOnly bool
	// If any of these is set, only the kinds of change that are set are made, whichever method asks.
	AllowCreate, AllowEdit, AllowMove, AllowDelete bool
	// Deny hides the paths that its globs match. A glob without a slash matches a name at any depth.
	Deny []string
	// Unprotect lifts the built-in protection of .git and of secrets from the paths that its globs match.
	Unprotect []string
	// ConfigFiles may be read but are never written, because they decide what the program may do.
	ConfigFiles []string
	// NoFollowSymlinks refuses any path that leads through a link.
	NoFollowSymlinks bool

	// FirstMatch edits the first of several exact places instead of failing with [CodeAmbiguous].
	FirstMatch bool
	// GuardOverwrites makes Write fail with [CodeStale] on a file that has changed since this workspace
	// last read or wrote it. It suits a workspace with one caller.
	GuardOverwrites bool
	// InPlace writes into hard-linked files, and into files that no rename can replace.
	// That is recoverable, but not atomic.
	InPlace bool
	// MaxFileSize bounds the files that are edited or hashed, in bytes.
	MaxFileSize int64

	// StateDir holds the journal and the history. By default it is in the user's state directory.
	StateDir string
	// NoHistory keeps nothing for Undo.
	NoHistory bool
	// HistoryAge and HistorySize, in bytes, bound what is kept.
	HistoryAge  time.Duration
	HistorySize int64
	// RecoverInBackground lets Open and SetRoots return while an interrupted change is being recovered.
	// The methods that use files, and Close, wait for that.
	RecoverInBackground bool

	// Index lets Grep keep an index of a large root in memory. It pays in a process that searches often.
	Index bool
	// Watch has the workspace tell BeginCommand and EndCommand, in any process, which folders have changed.
	// They then need not walk the whole tree. It works on Linux, and pays in a process that lives on.
	Watch bool

	// Syntax says what happens to a change that introduces a syntax error.
	Syntax SyntaxMode
	// Autoformat runs a formatter on each file that is edited or written, as a part of the change.
	// LSP asks language servers for the errors that a change caused. Both start programs that run
	// outside the confinement and may load the project's code.
	Autoformat, LSP bool
	// Formatters and LanguageServers go before the known ones.
	Formatters, LanguageServers []Program

	// Confirm, if set, is asked before each change, with no lock held. An error refuses the change and
	// is returned as it is. If the files change while it decides, the change fails with [CodeStale].
	Confirm func(ctx context.Context, change *Change) error
	// Progress, if set, is told how far a change or a recovery has come: the stage, such as "Writing",
	// and how many of its files are done; total is 0 if it is not known. An empty stage ends the work, or
	// pauses it for Confirm. It is called for each file and from any goroutine, so it must be quick.
	Progress func(stage string, done, total int)
	// Logger gets what happens in the background, such as recovery. By default nothing is logged.
	Logger *slog.Logger
}

// SyntaxMode says what happens to a change that introduces a syntax error.
type SyntaxMode string

// The modes. The zero value is SyntaxWarn.
const (
	SyntaxWarn   SyntaxMode = "warn"   // the change is made, and has Problems
	SyntaxRefuse SyntaxMode = "refuse" // it fails with [CodeSyntax], unless the file was broken before
	SyntaxOff    SyntaxMode = "off"
)

// Program is a formatter, which filters standard input, or a language server, which speaks on it.
type Program struct {
	Name string
	// Command is a name on PATH or an absolute path, and its arguments. In those of a formatter,
	// "{file}" becomes the file's absolute path.
	Command []string
	// Extensions are the endings of the files that it takes, such as ".lua".
	Extensions []string
}

// complete fills in the defaults.
func (o Options) complete() (Options, error) {
	if o.MaxFileSize < 0 || o.HistoryAge < 0 || o.HistorySize < 0 {
		return o, fault.New(fault.InvalidArgument, "MaxFileSize, HistoryAge and HistorySize cannot be negative. Use 0 for the default.")
	}
	o.Syntax = cmp.Or(o.Syntax, SyntaxWarn)
	if !slices.Contains([]SyntaxMode{SyntaxWarn, SyntaxRefuse, SyntaxOff}, o.Syntax) {
		return o, fault.New(fault.InvalidArgument, "Syntax is %q. Use warn, refuse or off.", o.Syntax)
	}
	for _, program := range slices.Concat(o.Formatters, o.LanguageServers) {
		if program.Name == "" || len(program.Command) == 0 || len(program.Extensions) == 0 {
			return o, fault.New(fault.InvalidArgument, "the formatter or server %q is incomplete. Give it a name, a command and extensions.", program.Name)
		}
	}
	o.MaxFileSize = cmp.Or(o.MaxFileSize, DefaultMaxFileSize)
	o.HistoryAge = cmp.Or(o.HistoryAge, DefaultHistoryAge)
	o.HistorySize = cmp.Or(o.HistorySize, DefaultHistorySize)
	if o.StateDir == "" {
		o.StateDir = DefaultStateDir()
	}
	o.StateDir = workspace.RealPath(o.StateDir)
	if o.Logger == nil {
		o.Logger = slog.New(slog.DiscardHandler)
	}
	return o, nil
}

// config hands complete options to the engine.
func (o Options) config() engine.Config {
	config := engine.Config{
		ReadOnly: o.ReadOnly, Rights: o.rights(),
		Deny: o.Deny, Unprotect: o.Unprotect, ConfigFiles: o.ConfigFiles, NoFollowSymlinks: o.NoFollowSymlinks,
		FirstMatch: o.FirstMatch, GuardOverwrites: o.GuardOverwrites, InPlace: o.InPlace, MaxFileSize: o.MaxFileSize,
		StateDir: o.StateDir, NoHistory: o.NoHistory, HistoryAge: o.HistoryAge, HistorySize: o.HistorySize,
		RecoverInBackground: o.RecoverInBackground,
		Index:               o.Index, Watch: o.Watch,
		CheckSyntax: o.Syntax != SyntaxOff, RefuseBroken: o.Syntax == SyntaxRefuse,
		Autoformat: o.Autoformat, LSP: o.LSP,
		Formatters:      convertAll(o.Formatters, func(p Program) check.FormatterConfig { return check.FormatterConfig(p) }),
		LanguageServers: convertAll(o.LanguageServers, func(p Program) lsp.ServerConfig { return lsp.ServerConfig(p) }),
		Logger:          o.Logger,
	}
	if o.Progress != nil {
		config.Progress = func(p txn.Progress) { o.Progress(p.Stage, p.Done, p.Total) }
	}
	if o.Confirm != nil {
		config.Confirm = func(ctx context.Context, change *engine.Change) error {
			if err := o.Confirm(ctx, newChange(ctx, change)); err != nil {
				return callersError{err}
			}
			return nil
		}
	}
	return config
}

func (o Options) rights() txn.Rights {
	rights := txn.Rights{Create: o.AllowCreate, Edit: o.AllowEdit, Move: o.AllowMove, Delete: o.AllowDelete}
	if rights == (txn.Rights{}) {
		return txn.Rights{Create: true, Edit: true, Move: true, Delete: true}
	}
	return rights
}

// DefaultStateDir returns the folder that holds the journal and history unless [Options] names another.
func DefaultStateDir() string {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "filewright")
	}
	if dir := os.Getenv("LOCALAPPDATA"); runtime.GOOS == "windows" && filepath.IsAbs(dir) {
		return filepath.Join(dir, "filewright")
	}
	home, err := os.UserHomeDir()
	if err != nil {
		// Some MCP clients start servers with no HOME. A container's user may have no account either.
		home = string(filepath.Separator)
		if account, err := user.Current(); err == nil && account.HomeDir != "" {
			home = account.HomeDir
		}
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "filewright", "state")
	}
	return filepath.Join(home, ".local", "state", "filewright")
}
