//go:build !portable

package watch

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"sync"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/workspace"
)

const (
	// takeOverAfter is how often a server looks whether the one that had the address has gone.
	takeOverAfter = 3 * time.Second
	// restAfterFailure is how long a root that could not be watched is not tried again.
	restAfterFailure = 10 * time.Minute
	// callerPatience bounds how long one caller can keep the others waiting.
	callerPatience = 5 * time.Second
)

// Server answers for one root. It watches nothing until it is first asked.
type Server struct {
	root    *workspace.Root
	stop    context.CancelFunc
	running sync.WaitGroup

	// These belong to the goroutine that answers.
	epoch    *epoch
	failedAt time.Time
}

// Start serves an address in the background. Of several servers for one address, one answers at a time.
func Start(address Address, root *workspace.Root) *Server {
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{root: root, stop: stop}
	s.running.Go(func() {
		for ctx.Err() == nil {
			if listener, err := net.ListenUnix("unix", address.socket()); err == nil {
				s.serve(ctx, listener)
			}
			select {
			case <-ctx.Done():
			case <-time.After(takeOverAfter):
			}
		}
	})
	return s
}

// Close stops the server, and gives up its address.
func (s *Server) Close() {
	s.stop()
	s.running.Wait()
}

func (s *Server) serve(ctx context.Context, listener *net.UnixListener) {
	defer s.endEpoch()
	defer listener.Close()
	defer context.AfterFunc(ctx, func() { listener.Close() })()
	for {
		conn, err := listener.AcceptUnix()
		if err != nil {
			return
		}
		s.talk(conn)
	}
}

// talk leaves a caller without an answer if it cannot give one that is sure.
func (s *Server) talk(conn *net.UnixConn) {
	defer conn.Close()
	var req request
	if !isOwnUser(conn) || conn.SetDeadline(time.Now().Add(callerPatience)) != nil {
		return
	}
	if json.NewDecoder(io.LimitReader(conn, maxMessage)).Decode(&req) != nil {
		return
	}
	if news, sure := s.answer(req); sure {
		_ = json.NewEncoder(conn).Encode(news) // a caller that has gone keeps its old mark
	}
}

func (s *Server) answer(req request) (_ News, sure bool) {
	root, err := disk.Lstat(s.root.Dir)
	if err != nil || root.ID != req.Root || time.Since(s.failedAt) < restAfterFailure {
		return News{}, false
	}
	if s.epoch != nil && !s.epoch.holds(root.ID) {
		s.endEpoch()
	}
	if s.epoch == nil {
		s.epoch, err = startEpoch(s.root, root.ID)
	}
	if err != nil || !s.epoch.watch(req.Watch) {
		s.endEpoch()
		s.failedAt = time.Now()
		return News{}, false
	}
	return s.epoch.since(req.Since)
}

func (s *Server) endEpoch() {
	if s.epoch != nil {
		s.epoch.close()
		s.epoch = nil
	}
}
