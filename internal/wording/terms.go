package wording

// Term is something that a caller can name: an [Argument], a [Tool] or a [Flag].
// Its String is the name that it has among the native tools.
type Term interface {
	String() string
	term()
}

// Argument is an argument of the call that is being answered.
type Argument string

// Tool is another call that the caller could make.
type Tool string

// Flag is a setting that only the person who started the program can change.
type Flag string

func (a Argument) String() string { return string(a) }
func (t Tool) String() string     { return string(t) }
func (f Flag) String() string     { return string(f) }

func (Argument) term() {}
func (Tool) term()     {}
func (Flag) term()     {}

// The arguments of edits.
const (
	OldText     Argument = "oldText"
	NewText     Argument = "newText"
	Line        Argument = "line"
	ReplaceAll  Argument = "replaceAll"
	Fuzzy       Argument = "fuzzy"
	Through     Argument = "through"
	ThroughLine Argument = "throughLine"
	Symbol      Argument = "symbol"
	Before      Argument = "before"
	After       Argument = "after"
	Indent      Argument = "indent"
	AfterSymbol Argument = "afterSymbol"
	AfterText   Argument = "afterText"
)

// The arguments of reads.
const (
	Offset  Argument = "offset"
	Limit   Argument = "limit"
	Tail    Argument = "tail"
	Outline Argument = "outline"
)

// The arguments of changes to whole files.
const (
	Content     Argument = "content"
	DryRun      Argument = "dryRun"
	Encoding    Argument = "encoding"
	IfExists    Argument = "ifExists"
	LineEndings Argument = "lineEndings"
	Overwrite   Argument = "overwrite"
	Recursive   Argument = "recursive"
)

// The arguments of searches.
const (
	Path            Argument = "path"
	Glob            Argument = "glob"
	Literal         Argument = "literal"
	Multiline       Argument = "multiline"
	MaxResults      Argument = "maxResults"
	ExpectedCount   Argument = "expectedCount"
	Word            Argument = "word"
	Pattern         Argument = "pattern"
	In              Argument = "in"
	Type            Argument = "type"
	Context         Argument = "context"
	MaxDepth        Argument = "maxDepth"
	ExcludePatterns Argument = "excludePatterns"
	Extension       Argument = "extension"
	Depth           Argument = "depth"
)

// Since selects changes in the history.
const Since Argument = "since"

// The tools.
const (
	ReadFile       Tool = "read_file"
	EditFile       Tool = "edit_file"
	WriteFile      Tool = "write_file"
	MoveFile       Tool = "move_file"
	DeleteFile     Tool = "delete_file"
	Grep           Tool = "grep"
	ReplaceInFiles Tool = "replace_in_files"
	History        Tool = "history"
	Undo           Tool = "undo"
)

// The flags.
const (
	Deny             Flag = "--deny"
	HistorySize      Flag = "--history-size"
	InPlace          Flag = "--in-place"
	LSP              Flag = "--lsp"
	MaxFileSize      Flag = "--max-file-size"
	NoFollowSymlinks Flag = "--no-follow-symlinks"
	NoHistory        Flag = "--no-history"
	ReadOnly         Flag = "--read-only"
	StateDir         Flag = "--state-dir"
	Unprotect        Flag = "--unprotect"
)
