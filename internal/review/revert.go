package review

import (
	"context"
	"net/url"
	"time"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
)

// The page's own changes are recorded with this client, and one of these tools.
const (
	ownClient  = "review"
	revertTool = "revert"
	undoTool   = "undo"
)

type revertRequest struct {
	Scope string `json:"scope"`
	// Ref is that of the hunk, file or whole diff as the page showed it. So nothing is reverted that the
	// person has not been shown.
	Ref string `json:"ref"`
}

type undoRequest struct {
	ID string `json:"id"`
}

// outcome is a change that the page made.
type outcome struct {
	// ID is empty if nothing had to change, or no history is kept.
	ID      string   `json:"id"`
	Files   int      `json:"files"`
	Remarks []string `json:"remarks"`
}

func (s *Server) revert(ctx context.Context, req revertRequest) (outcome, error) {
	return s.change(ctx, revertTool, func(ctx context.Context) (*filewright.Change, error) {
		selection, err := selectionOf(req.Scope)
		if err != nil {
			return nil, err
		}
		if req.Ref == "" {
			return nil, fault.New(fault.InvalidArgument, "ref must name the hunk, file or diff to revert.")
		}
		return s.config.Workspace.Revert(ctx, filewright.RevertRequest{Selection: selection, Ref: req.Ref})
	})
}

func (s *Server) undo(ctx context.Context, req undoRequest) (outcome, error) {
	return s.change(ctx, undoTool, func(ctx context.Context) (*filewright.Change, error) {
		if req.ID == "" {
			return nil, fault.New(fault.InvalidArgument, "id must name the revert to undo.")
		}
		return s.config.Workspace.Undo(ctx, filewright.UndoRequest{ID: req.ID})
	})
}

// change is the one way in which the page changes the workspace.
func (s *Server) change(ctx context.Context, tool string, do func(context.Context) (*filewright.Change, error)) (outcome, error) {
	if s.config.ReadOnly {
		return outcome{}, fault.New(fault.Denied, "this review is read-only. Start it without --read-only to revert.")
	}
	made, err := do(filewright.WithOrigin(ctx, filewright.Origin{Client: ownClient, Tool: tool}))
	if err != nil {
		return outcome{}, err
	}
	return outcome{made.ID, len(made.Files), boundedRemarks(append(made.Notes, s.config.Workspace.Notices(ctx)...))}, nil
}

// standingRevert is a revert that has not been undone.
type standingRevert struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	// Name is the first of its files.
	Name  string `json:"name"`
	Files int    `json:"files"`
}

// reverts lists the reverts among the latest changes, newest first. They come from the history, so that they can
// still be undone after a reload or a restart.
func (s *Server) reverts(ctx context.Context, _ url.Values) ([]standingRevert, error) {
	const searched = 50
	latest, err := s.config.Workspace.History(ctx, filewright.HistoryRequest{MaxResults: searched})
	if err != nil {
		return nil, err
	}
	standing := []standingRevert{}
	for _, r := range latest.Records {
		isRevert := r.Origin.Client == ownClient && r.Origin.Tool == revertTool
		if isRevert && r.UndoneBy == "" && len(r.Files) > 0 {
			standing = append(standing, standingRevert{r.ID, r.Time, r.Files[0].Path, len(r.Files)})
		}
	}
	return standing, nil
}
