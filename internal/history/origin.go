package history

// Origin says who made a change. Each field is text from outside, and is empty if it is not known.
type Origin struct {
	// Client is the program that asked, such as "claude-code" or "shell".
	Client string `json:"client,omitempty"`
	// Server tells apart the runs of a server. It groups the changes whose conversation is not known.
	Server string `json:"server,omitempty"`
	// Conversation and Turn are the client's ids for a session, and for one prompt with its answer.
	Conversation string `json:"conversation,omitempty"`
	Turn         string `json:"turn,omitempty"`
	// Tool is the tool that was called, and Command the command line that it ran.
	Tool    string `json:"tool,omitempty"`
	Command string `json:"command,omitempty"`
}

// CommandLabel is the label of a change that another program made, and Filewright only observed.
const CommandLabel = "command"

// Observation is what a record says of another program's change, besides its entries.
type Observation struct {
	// Root is the folder that was observed.
	Root Path `json:"root"`
	// Early is set if the change was taken down before its command had reported its end. Unless that
	// report comes (see [Store.Confirm]), the change may as well be a person's.
	Early bool `json:"early,omitempty"`
	// WithoutNew is set if what the command added is left out, because it took the tree past the limits.
	WithoutNew bool `json:"withoutNew,omitempty"`
	// Alongside counts the other commands under way, whose work cannot be told from this one's.
	Alongside int `json:"alongside,omitempty"`
	// Losses are the first of the entries that went or changed and cannot be brought back, and
	// MoreLosses counts the rest.
	Losses     []Loss `json:"losses,omitempty"`
	MoreLosses int    `json:"moreLosses,omitempty"`
	// HeadBefore and HeadAfter are set if git's HEAD moved, as in "main at 1a2b3c4".
	HeadBefore string `json:"headBefore,omitempty"`
	HeadAfter  string `json:"headAfter,omitempty"`
}

// Loss is an entry that a command removed or changed, and whose content no snapshot held.
type Loss struct {
	Path   Path      `json:"path"`
	Reason Exclusion `json:"reason"`
	// Changed is set if the entry is still there.
	Changed bool `json:"changed,omitempty"`
}

// Exclusion says why a snapshot does not hold an entry's content. It is empty if it does.
type Exclusion string

// The exclusions.
const (
	IgnoredFolder Exclusion = "ignoredFolder"
	IgnoredFile   Exclusion = "ignoredFile" // one that is not small
	VersionStore  Exclusion = "store"       // such as .git
	OtherWorktree Exclusion = "worktree"
	Denied        Exclusion = "denied"
	TooLarge      Exclusion = "tooLarge"
	Unreadable    Exclusion = "unreadable"
	SpecialFile   Exclusion = "special"
)
