//go:build !portable

package watch

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
)

const (
	// A server that is stopped or stuck costs a caller this long, and a little more for each folder to watch.
	patience          = 300 * time.Millisecond
	patiencePerFolder = 300 * time.Microsecond
	maxMessage        = 64 << 20
)

// request is the one message of a caller. The answer is one News, or the end of the connection.
type request struct {
	// Root tells whether both mean the same folder by its path, which two containers need not.
	Root  disk.ID        `json:"root"`
	Since Mark           `json:"since"`
	Watch []history.Path `json:"watch,omitempty"`
}

// socket is in the abstract namespace, so it leaves no file behind and ends with its process. Such a
// name has no permissions: each side checks the other's user instead.
func (a Address) socket() *net.UnixAddr {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d\x00%s\x00%s", os.Geteuid(), a.StateDir, a.Root))
	return &net.UnixAddr{Net: "unix", Name: fmt.Sprintf("@filewright-watch-1-%x", sum[:16])}
}

func isOwnUser(conn *net.UnixConn) bool {
	raw, err := conn.SyscallConn()
	if err != nil {
		return false
	}
	var peer *unix.Ucred
	var peerErr error
	err = raw.Control(func(fd uintptr) { peer, peerErr = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED) })
	return errors.Join(err, peerErr) == nil && int(peer.Uid) == os.Geteuid()
}

// Ask has the server watch some more folders, and then returns what has happened since a mark.
func (a Address) Ask(since Mark, folders []string) (News, error) {
	conn, err := net.DialUnix("unix", nil, a.socket())
	if err != nil {
		return News{}, ErrNoServer
	}
	defer conn.Close()
	root, err := disk.Lstat(a.Root)
	if err != nil || !isOwnUser(conn) {
		return News{}, ErrNoServer
	}
	req := request{Root: root.ID, Since: since}
	for _, folder := range folders {
		req.Watch = append(req.Watch, history.Path(folder))
	}
	var news News
	err = conn.SetDeadline(time.Now().Add(patience + time.Duration(len(folders))*patiencePerFolder))
	if err == nil {
		err = json.NewEncoder(conn).Encode(req)
	}
	if err != nil || json.NewDecoder(io.LimitReader(conn, maxMessage)).Decode(&news) != nil {
		return News{}, ErrNoServer
	}
	return news, nil
}
