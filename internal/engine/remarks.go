package engine

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// shownOrigin returns a change's origin as this caller may see it. result and withheld are those of
// [txn.Recall]. A command such as "echo TOKEN=abc >> .env" spells out what it wrote, so where that is
// not to be shown, only the command's first word is.
func shownOrigin(change *history.Change, result *txn.Result, withheld fault.Code, paths *workspace.Workspace) history.Origin {
	writesSecret := func(n *txn.Node) bool {
		return n.After.Kind == disk.File && n.After.Hash != n.Before.Hash && n.Path.CheckRead(false) != nil
	}
	lostDenied := func(loss history.Loss) bool { return loss.Reason == history.Denied }
	origin, touchesHidden := change.Origin, withheld == fault.Denied
	if seen := change.Observed; seen != nil && !touchesHidden {
		touchesHidden = slices.ContainsFunc(seen.Losses, lostDenied) || namesDeniedPath(origin.Command, string(seen.Root), paths)
	}
	if words := strings.Fields(origin.Command); len(words) > 0 && (touchesHidden || slices.ContainsFunc(result.Nodes, writesSecret)) {
		program, _, _ := strings.Cut(words[0], "=") // the first word may be TOKEN=abc
		origin.Command = program + " …"
	}
	return origin
}

// namesDeniedPath reports whether a word of a command line is a path that is denied, if it counts from root.
// No snapshot sees what "echo plan >private/notes" does inside a denied folder.
func namesDeniedPath(command, root string, paths *workspace.Workspace) bool {
	endsWord := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("<>|&;()='\"`", r) }
	for word := range strings.FieldsFuncSeq(command, endsWord) {
		if !filepath.IsAbs(word) {
			word = filepath.Join(root, word)
		}
		if p, inside := paths.Locate(filepath.Clean(word)); inside && fault.Is(p.CheckVisible(), fault.Denied) {
			return true
		}
	}
	return false
}

// exclusionNouns name an entry by the reason why no snapshot holds it.
var exclusionNouns = map[history.Exclusion]string{
	history.IgnoredFolder: "an ignored folder",
	history.IgnoredFile:   "an ignored file of over 1 MiB",
	history.VersionStore:  "version control's own data",
	history.OtherWorktree: "another worktree",
	history.TooLarge:      "a file that is too large to record",
	history.Unreadable:    "an entry that could not be read",
	history.SpecialFile:   "a FIFO, socket or device",
}

// observedRemarks says what a command did that its record cannot undo, as far as this caller may know.
func observedRemarks(change *history.Change, paths *workspace.Workspace) (remarks []wording.Phrase) {
	seen := change.Observed
	if seen == nil {
		return nil
	}
	hidden := 0
	for _, loss := range seen.Losses {
		p, inside := paths.Locate(string(loss.Path))
		switch {
		case !inside:
		case loss.Reason == history.Denied || p.CheckVisible() != nil:
			hidden++
		case loss.Changed:
			remarks = append(remarks, wording.Say("Changed, and not recorded: %s, %s.", p, nounFor(loss)))
		default:
			remarks = append(remarks, wording.Say("Removed, and not recorded: %s, %s.", p, nounFor(loss)))
		}
	}
	if hidden > 0 {
		remarks = append(remarks, wording.Say("Removed or changed, and not recorded: %s that %s hides.", text.Count(hidden, "path"), wording.Deny))
	}
	if _, inside := paths.Locate(string(seen.Root)); !inside {
		return remarks
	}
	if seen.MoreLosses > 0 {
		remarks = append(remarks, wording.Say("Not recorded either: %s.", text.Count(seen.MoreLosses, "more path")))
	}
	if seen.WithoutNew {
		remarks = append(remarks, wording.Plain("Not recorded: what the command added, which took the tree past the limits."))
	}
	if seen.HeadBefore != seen.HeadAfter {
		remarks = append(remarks, wording.Say("Git's HEAD moved from %s to %s. Undo restores files, and leaves HEAD and the index as they are.",
			text.QuoteName(seen.HeadBefore), text.QuoteName(seen.HeadAfter)))
	}
	if seen.Alongside > 0 {
		remarks = append(remarks, wording.Say("Under way at the same time: %s, whose work may be in this change.", text.Count(seen.Alongside, "other command")))
	}
	return remarks
}

func nounFor(loss history.Loss) string {
	return cmp.Or(exclusionNouns[loss.Reason], "which is not covered")
}
