// Package review serves the page on which a person sees what agents changed, and takes parts of it back.
//
// The page (page/) holds no logic about diffs. It asks for what it is about to show, as JSON:
//
//	GET  api/mark     a text that differs once there is something new; the page polls it
//	GET  api/history  the conversations and their turns                (history.go)
//	GET  api/files    the files of one of those, with their counts     (files.go)
//	GET  api/rows     one page of one file's diff                      (rows.go, and package sheet)
//	GET  api/image    an image before or after
//	GET  api/reverts  the latest reverts; POST api/revert and api/undo (revert.go)
//	GET  api/notes    the notes; POST api/notes/save and delete        (notes.go, and package notes)
//
// All content comes through [filewright.Workspace], which withholds secrets and denied paths.
// guard.go says who gets an answer.
package review

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/access"
	"github.com/filewright/filewright/internal/review/notes"
)

// Config says what a Server shows.
type Config struct {
	Workspace *filewright.Workspace
	// StateDir is where the notes are kept. It is absolute and free of links.
	StateDir string
	// ReadOnly refuses reverts. Notes are not in the workspace, and can still be written.
	ReadOnly bool
	Log      *slog.Logger
}

// Server is the review page on a loopback port.
type Server struct {
	config   Config
	token    string
	policy   *access.Policy
	listener net.Listener
	tickets  ticketOffice
	diffs    *diffCache
	notes    *notes.Store
}

// Listen opens a port that the system chooses, and makes up the token.
func Listen(config Config) (*Server, error) {
	s := &Server{config: config, token: rand.Text(), diffs: &diffCache{workspace: config.Workspace}}
	s.notes = notes.Open(config.StateDir, s.rootDirs())
	var err error
	s.policy, err = access.New("0", s.token, nil)
	if err != nil {
		return nil, err
	}
	s.listener, err = s.policy.Listen()
	return s, err
}

func (s *Server) rootDirs() (dirs []string) {
	for _, root := range s.config.Workspace.Roots() {
		dirs = append(dirs, root.Dir)
	}
	return dirs
}

// URL returns the address of the page, which ends in the token.
func (s *Server) URL() string { return s.baseURL() + "/?token=" + s.token }

func (s *Server) baseURL() string { return "http://" + s.listener.Addr().String() }

const (
	// A request's head holds at most a path and the ranges of lines that are open.
	maxHeaderBytes = 64 << 10
	readTime       = 30 * time.Second
	writeTime      = 10 * time.Minute
	idleTime       = 2 * time.Minute
)

// Serve answers until ctx ends and the requests under way have too. A revert that is being committed still ends.
func (s *Server) Serve(ctx context.Context) error {
	var warming sync.WaitGroup
	defer warming.Wait()
	warming.Go(func() { s.diffs.warm(ctx) })
	for _, file := range served {
		warming.Go(func() { _, _ = file.content() }) // its request meets the same error
	}

	guarded := s.guarded(s.routes())
	var handling sync.RWMutex // each request holds it for reading
	server := &http.Server{
		ReadTimeout: readTime, WriteTimeout: writeTime, IdleTimeout: idleTime, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:    slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn),
		BaseContext: func(net.Listener) context.Context { return ctx },
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			handling.RLock()
			defer handling.RUnlock()
			guarded.ServeHTTP(w, r)
		}),
	}
	// Shutdown would wait for the spare connections that a browser opens ahead of need.
	stop := context.AfterFunc(ctx, func() { server.Close() })
	defer stop()
	err := server.Serve(s.listener)
	handling.Lock()
	defer handling.Unlock()
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// routes are all below the token, so that the page's relative addresses carry it.
func (s *Server) routes() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", s.serveIndex)
	routes.HandleFunc("GET /{token}/{name}", serveAsset)
	routes.HandleFunc("GET /{token}/api/image", s.serveImage)
	routes.Handle("GET /{token}/api/mark", query(s.mark))
	routes.Handle("GET /{token}/api/history", query(s.history))
	routes.Handle("GET /{token}/api/files", query(s.files))
	routes.Handle("GET /{token}/api/rows", query(s.rows))
	routes.Handle("GET /{token}/api/reverts", query(s.reverts))
	routes.Handle("GET /{token}/api/notes", query(s.listNotes))
	routes.Handle("POST /{token}/api/revert", command(s.revert))
	routes.Handle("POST /{token}/api/undo", command(s.undo))
	routes.Handle("POST /{token}/api/notes/save", command(s.saveNote))
	routes.Handle("POST /{token}/api/notes/delete", command(s.deleteNotes))
	return routes
}
