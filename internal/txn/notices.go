package txn

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// Notices returns what recovery has done in ws and nobody has been told yet, in this process or in
// another. Each notice is returned once.
func (e *Engine) Notices(ws *workspace.Workspace) (notices []wording.Phrase) {
	for _, id := range e.Store.Posted() {
		notice := e.noticeFor(id, ws)
		taken := notice != nil && e.Store.TakeDown(id)
		if taken {
			notices = append(notices, wordNotice(notice, ws))
		}
	}
	return notices
}

// noticeElsewhere is a notice that is known to have no path in a workspace.
type noticeElsewhere struct {
	id history.ID
	ws *workspace.Workspace
}

func (e *Engine) noticeFor(id history.ID, ws *workspace.Workspace) *history.Notice {
	if _, known := e.strangers.Load(noticeElsewhere{id, ws}); known {
		return nil
	}
	notice := e.Store.Notice(id)
	if notice == nil {
		return nil
	}
	if notice.Outcome == history.Unknown {
		e.damaged.Store(id, true)
		notice = e.damagedIn(id, nearestFolders(ws))
	}
	if notice == nil || !slices.ContainsFunc(notice.Paths, func(path history.Path) bool { return nameIn(ws, path) != "" }) {
		e.strangers.Store(noticeElsewhere{id, ws}, true)
		return nil
	}
	return notice
}

// checkTold refuses, once, a change to files that may hold a crashed one, if no caller has been told of
// that. It is most likely the same change sent again, which would be made twice in some files.
func (c *commit) checkTold() error {
	e, ws := c.tx.engine, c.req.Workspace
	for _, id := range e.Store.Posted() {
		notice := e.noticeFor(id, ws)
		if notice == nil || notice.Outcome == history.Unknown {
			notice = e.damagedIn(id, c.tempFolders())
		}
		taken := notice != nil && c.mayRepeat(notice) && e.Store.TakeDown(id)
		if taken {
			state := "may have left half changed"
			if notice.Outcome == history.Made {
				state = "has changed already"
			}
			return fault.New(fault.Stale, "this call changed nothing, since it would alter files that an earlier one %s. %s", state, wordNotice(notice, ws)).
				Try("if it is still wanted, send the call again")
		}
	}
	return nil
}

// mayRepeat reports whether the change alters a file that holds half of the notice's change. If it is
// of the same kind, a file that holds all of it or may hold some counts too.
func (c *commit) mayRepeat(notice *history.Notice) bool {
	// Writing a whole file a second time does no harm.
	sameKind := notice.Label == c.req.Label && c.req.Label != WriteLabel
	suspects := notice.Holding
	switch {
	case notice.Outcome == history.Unknown:
		return true
	case sameKind && notice.Outcome == history.Made:
		suspects = notice.Paths
	case sameKind:
		suspects = slices.Concat(notice.Holding, notice.Foreign)
	}
	return slices.ContainsFunc(suspects, func(path history.Path) bool {
		n := c.tx.nodes[string(path)]
		return n != nil && differ(n.Before, n.After)
	})
}

// damagedIn returns the notice of a change with a damaged record, if one of the folders has a temporary
// name of it. Nothing else tells where the change was. Those folders become the notice's Paths.
func (e *Engine) damagedIn(id history.ID, folders []string) *history.Notice {
	if _, damaged := e.damaged.Load(id); !damaged {
		return nil
	}
	notice := &history.Notice{ID: id, Outcome: history.Unknown}
	for _, dir := range folders {
		if holdsTempOf(dir, id) {
			notice.Paths = append(notice.Paths, history.Path(dir))
		}
	}
	if notice.Paths == nil {
		return nil
	}
	return notice
}

// nearestFolders returns the roots and the folders nearest to them. They are few, since every workspace
// that shares the store looks through them until the notice has found its own.
func nearestFolders(ws *workspace.Workspace) []string {
	const limit = 100
	folders := writableRoots(ws)
	for next := 0; next < len(folders) && len(folders) < limit; next++ {
		entries, _ := disk.ReadEntries(folders[next]) // a change to a folder that is missed here is still caught
		for _, entry := range entries {
			if isSearched(entry) && len(folders) < limit {
				folders = append(folders, filepath.Join(folders[next], entry.Name()))
			}
		}
	}
	return folders
}

// CheckLatestIsMeant refuses, once, to undo whatever change is the latest, if a recovery that no caller
// has been told of has just done what the undo was most likely meant for. It would hit an older change.
func (e *Engine) CheckLatestIsMeant(ws *workspace.Workspace) error {
	for _, id := range e.Store.Posted() {
		notice := e.noticeFor(id, ws)
		if notice == nil || notice.Outcome == history.Unknown { // its record stops the undo
			continue
		}
		changeIsGone := notice.Label != UndoLabel && !notice.Recorded
		undoIsDone := notice.Label == UndoLabel && notice.Outcome == history.Made
		taken := (changeIsGone || undoIsDone) && e.Store.TakeDown(id)
		if taken {
			return fault.New(fault.Stale, "nothing was undone. %s", wordNotice(notice, ws)).Try("to undo the change before that one, send the call again")
		}
	}
	return nil
}

func wordNotice(notice *history.Notice, ws *workspace.Workspace) wording.Phrase {
	subject := wording.Say("An earlier %s was interrupted", notice.Label)
	if notice.Recorded {
		subject = wording.Say("An earlier %s (%s) was interrupted", notice.Label, notice.ID)
	}
	paths := listPaths(ws, notice.Paths, fewNames)
	switch notice.Outcome {
	case history.Unknown:
		return wording.Say("An earlier change (%s) was interrupted, and its record is damaged, so it may be half made in the folders that hold %s files: %s. "+
			"Those are kept, since they may have the only copy of the old content. Read the files before you go on.",
			notice.ID, workspace.TempPrefix+"-"+string(notice.ID)+"-*", paths)
	case history.Unmade:
		return wording.Say("%s, and did not change %s.", subject, paths)
	case history.TakenBack:
		return wording.Say("%s, and has been taken back in %s.", subject, paths)
	case history.Made:
		return wording.Join(" ", wording.Say("%s, but is complete in %s.", subject, paths), whereRescued(notice, ws))
	}
	return wording.Join(" ",
		wording.Say("%s. The files have moved on since, so all are left as they are, and the change may be half made in %s.", subject, paths),
		whatIsLeft(notice, ws, fewNames), whereRescued(notice, ws), howToFinish(notice))
}

// leftError tells a writer's caller which paths could not be put back.
func leftError(notice *history.Notice, ws *workspace.Workspace) error {
	return fault.New(fault.Stale, "%s", wording.Join(" ",
		wording.Plain("another program changed files while the change was being made, so it was taken back, except in these, which are left as they are."),
		whatIsLeft(notice, ws, manyNames), whereRescued(notice, ws), howToFinish(notice)))
}

func whatIsLeft(notice *history.Notice, ws *workspace.Workspace, limit int) wording.Phrase {
	var sentences []wording.Phrase
	if len(notice.Foreign) > 0 {
		sentences = append(sentences, wording.Say("Changed or removed by another program, with or without the change: %s.", listPaths(ws, notice.Foreign, limit)))
	}
	if len(notice.Holding) > 0 {
		sentences = append(sentences, wording.Say("With the change: %s.", listPaths(ws, notice.Holding, limit)))
	}
	return wording.Join(" ", sentences...)
}

func whereRescued(notice *history.Notice, ws *workspace.Workspace) wording.Phrase {
	if len(notice.Rescued) == 0 {
		return wording.Phrase{}
	}
	return wording.Say("Old content that the history lacks is in %s.", listPaths(ws, notice.Rescued, fewNames))
}

func howToFinish(notice *history.Notice) wording.Phrase {
	if !notice.Recorded {
		return wording.Plain("Read them before you go on.")
	}
	if notice.Lacking {
		return wording.Plain("The history lacks some of the old content. Read the files before you go on.")
	}
	return wording.Join(" ",
		wording.Say("The old content is in the history, under the id %s.", notice.ID),
		wording.Advice(wording.Plain("read the files before you go on"), wording.Say("take the change back with %s and that id", wording.Undo)))
}

// How many paths a message names: a notice is an aside, while an error is all that its caller gets.
const (
	fewNames  = 3
	manyNames = 20
)

// listPaths names up to limit paths, and counts the rest along with those that ws may not show.
func listPaths(ws *workspace.Workspace, paths []history.Path, limit int) string {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	var names []string
	for _, path := range paths {
		if len(names) == limit {
			break
		}
		if name := nameIn(ws, path); name != "" {
			names = append(names, name)
		}
	}
	switch {
	case len(names) == len(paths):
		return strings.Join(names, ", ")
	case len(names) == 0:
		return text.Count(len(paths), "path") + " outside this workspace"
	}
	return text.Count(len(paths), "path") + ", such as " + strings.Join(names, ", ")
}

// nameIn returns "" for a path that ws may not show.
func nameIn(ws *workspace.Workspace, path history.Path) string {
	if p, ok := ws.Locate(string(path)); ok && p.CheckVisible() == nil {
		return p.String()
	}
	return ""
}
