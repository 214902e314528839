package clients

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/clients/configfile"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/workspace"
)

// attempts bounds how often a config is read again because the client, which may be running, wrote it meanwhile.
const attempts = 3

// Outcome is what Install or Remove did.
type Outcome struct {
	// Files is empty if the config was as it should be.
	Files []Edited
	// OwnEntryIn is the config in which Remove left an entry, because it was there before Install.
	OwnEntryIn string
	// Warnings are sentences that the person should read.
	Warnings []string
}

// Edited is a file that was changed, made or deleted.
type Edited struct{ Path, Diff string }

// Install writes the server and the hooks into the user's config. It replaces the command of an earlier
// entry, and keeps what else the person has put there. Of the options it uses those about the history.
func (c Client) Install(ctx context.Context, launch Launch, options filewright.Options) (Outcome, error) {
	return c.edit(ctx, options, func() ([]step, error) {
		steps, err := c.planFiles(launch, func(f file, copies []configCopy) ([]step, error) {
			if f.entry == nil && launch.NoRecording {
				return f.removals(launch, copies)
			}
			s, err := f.installation(launch, copies)
			return []step{s}, err
		})
		if err != nil {
			return nil, err
		}
		more, err := c.plugin.plan(launch, !launch.NoRecording)
		return append(steps, more...), err
	})
}

// Remove takes the server and the hooks out of the user's config, with all that Install added. If nothing
// else has changed the config since, it is then byte for byte what it was, with any entry that it had. If
// there was no Install, the entry that was added by hand goes, and launch tells which rules belong to it.
func (c Client) Remove(ctx context.Context, launch Launch, options filewright.Options) (Outcome, error) {
	return c.edit(ctx, options, func() ([]step, error) {
		steps, err := c.planFiles(launch, func(f file, copies []configCopy) ([]step, error) { return f.removals(launch, copies) })
		if err != nil {
			return nil, err
		}
		more, err := c.plugin.plan(launch, false)
		return append(steps, more...), err
	})
}

func (f file) removals(launch Launch, copies []configCopy) (steps []step, err error) {
	wasInstalled := slices.ContainsFunc(copies, func(config configCopy) bool {
		_, found := f.loadReceipt(config)
		return found && f.isSetUp(config)
	})
	for _, config := range copies {
		r, found := f.loadReceipt(config)
		switch {
		case found, !f.isSetUp(config):
		case wasInstalled: // into another of the client's files
			r = untouched()
		default:
			r = receiptFor(f.settingsFor(situation{Launch: launch}), f.entry, configfile.Value{})
		}
		s, err := f.removal(config, r)
		if err != nil {
			return nil, err
		}
		steps = append(steps, s)
	}
	return steps, nil
}

// step is a planned change of one config.
type step struct {
	config configCopy
	after  content
	// receipt is to be kept afterwards. It is nil if no entry is left.
	receipt *receipt
	// leavesOwnEntry is set for a removal after which the person's entry is still there.
	leavesOwnEntry bool
	// folders go if they are empty after all steps.
	folders  []string
	warnings []string
}

// planner returns the steps for one of a client's files.
type planner func(f file, copies []configCopy) ([]step, error)

// edit plans for every file before any is written, so that one which does not parse stops them all.
func (c Client) edit(ctx context.Context, options filewright.Options, plan func() ([]step, error)) (outcome Outcome, err error) {
	for range attempts {
		var steps []step
		steps, err = plan()
		if err != nil {
			return outcome, fault.From(err).About("nothing was changed: ")
		}
		err = newPipeline(options).carryOut(ctx, steps, &outcome)
		if !fault.Is(err, fault.Stale) {
			break
		}
	}
	return outcome, err
}

func (c Client) planFiles(launch Launch, plan planner) (steps []step, err error) {
	for _, f := range c.filesKnowing(launch) {
		copies, err := f.load()
		if err != nil {
			return nil, err
		}
		more, err := plan(f, copies)
		if err != nil {
			return nil, err
		}
		steps = append(steps, more...)
	}
	return steps, nil
}

func (p pipeline) carryOut(ctx context.Context, steps []step, outcome *Outcome) error {
	var folders []string
	for _, s := range steps {
		if s.leavesOwnEntry {
			outcome.OwnEntryIn = s.config.path
		}
		if s.after == s.config.content {
			continue
		}
		diff, err := p.swap(ctx, s.config.path, s.config.content, s.after)
		if err != nil {
			return err
		}
		outcome.Files = append(outcome.Files, Edited{s.config.path, diff})
		outcome.Warnings = append(outcome.Warnings, s.warnings...)
		if err := saveReceipt(s.config.path, s.receipt); err != nil && s.receipt != nil {
			outcome.Warnings = append(outcome.Warnings, fmt.Sprintf("No record of this set-up could be kept, so --remove may not give the config back as it was (%v)", err))
		}
		folders = append(folders, s.folders...)
	}
	slices.Sort(folders)
	for _, folder := range slices.Backward(folders) { // a folder before the one that holds it
		p.deleteIfEmpty(ctx, folder)
	}
	return nil
}

func (f file) removal(config configCopy, r receipt) (step, error) {
	s := step{config: config, after: config.content, leavesOwnEntry: r.HadEntry && f.entryIn(config.doc.Root()).Exists()}
	source, err := r.takeOut(*config.doc, f)
	switch {
	case err != nil:
		return s, cannotEdit(config, err)
	case source == config.doc.Text():
		return s, nil
	case r.MadeFile && strings.Trim(source, "{} \t\r\n") == "":
		s.after, s.folders = content{}, r.Folders
		return s, nil
	}
	if s.leavesOwnEntry {
		own, err := configfile.Parse(f.format, source)
		if err != nil {
			return s, cannotEdit(config, err)
		}
		left := untouched()
		left.GivenBack = hashOfCommand(own.Root().At(f.entry...))
		s.receipt = &left
	}
	s.after, err = config.holding(source)
	return s, err
}

func (f file) installation(launch Launch, copies []configCopy) (step, error) {
	config := f.target(copies)
	entry := f.entryIn(merged(copies))
	if urlIn(entry) != "" {
		return step{}, fault.New(fault.Exists, "%s has a server named %s that is reached over HTTP. Take it out with --remove first.", text.QuoteName(config.path), serverName)
	}
	if f.unfit != nil {
		if reason := f.unfit(merged(copies)); reason != "" {
			return step{}, cannotEdit(config, errors.New(reason))
		}
	}
	// A receipt without an entry is left from a config that has since been replaced.
	earlier, found := f.loadReceipt(config)
	if !found || !f.isSetUp(config) {
		earlier = untouched()
	}
	doc, r, err := f.installed(launch, copies, earlier)
	if err != nil {
		return step{}, cannotEdit(config, err)
	}
	r.MadeFile, r.Folders = earlier.MadeFile, earlier.Folders
	if !config.exists {
		r.MadeFile = true
		r.Folders, _ = missingFolders(workspace.RealPath(config.path))
	}
	s := step{config: config, receipt: &r, warnings: droppedArguments(commandIn(entry), launch.Command)}
	s.after, err = config.holding(doc.Text())
	return s, err
}

// installed returns the target with the settings in it, and the receipt that leads from there back to
// the person's own config: the one from before any Install, however many there have been.
func (f file) installed(launch Launch, copies []configCopy, earlier receipt) (*configfile.Document, receipt, error) {
	config := f.target(copies)
	ownText, err := earlier.takeOut(*config.doc, f)
	if err != nil {
		return nil, receipt{}, err
	}
	own := config.doc
	if ownText != own.Text() {
		own, err = configfile.Parse(f.format, ownText)
		if err != nil {
			return nil, receipt{}, err
		}
	}
	ownCopies := slices.Clone(copies)
	ownCopies[slices.IndexFunc(copies, func(c configCopy) bool { return c.path == config.path })].doc = own
	settings := f.settingsFor(situation{launch, merged(ownCopies), f.entryIn(merged(copies))})

	doc := *config.doc
	for _, old := range earlier.Rules {
		if slices.ContainsFunc(settings, func(s setting) bool { return slices.Equal(s.key, old.Key) }) {
			continue
		}
		if err := earlier.deleteRule(&doc, old); err != nil {
			return nil, receipt{}, err
		}
	}
	for _, s := range settings {
		if err := doc.Set(s.key, s.value); err != nil {
			return nil, receipt{}, err
		}
	}
	r := receiptFor(settings, f.entry, own.Root())
	r.EmptyHooks = f.hooks.emptyIn(own.Root())
	if err := f.hooks.install(&doc, launch, r.EmptyHooks); err != nil {
		return nil, receipt{}, err
	}
	if f.entryIn(own.Root()).Exists() {
		r.HadEntry = true
		r.noteReplaced(f.entry, own, &doc)
	}
	bare, err := r.takeOut(doc, f)
	r.keepLayout(bare, ownText)
	return &doc, r, err
}

func cannotEdit(config configCopy, err error) error {
	return fault.Wrap(err, fault.Syntax, "%s cannot take the change: %v. Edit it by hand: setup without --install prints the settings.", text.QuoteName(config.path), err)
}

// droppedArguments warns of what an earlier command had and the new one lacks, which may be a limit such as --read-only.
func droppedArguments(before, after []string) []string {
	var dropped []string
	for i, word := range before {
		if i > 0 && !slices.Contains(after, word) {
			dropped = append(dropped, text.QuoteName(word))
		}
	}
	if dropped == nil {
		return nil
	}
	return []string{"The server no longer gets " + strings.Join(dropped, " ") + ". To keep that, give it to --install again."}
}
