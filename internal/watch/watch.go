// Package watch lets a process that lives on, such as a server, tell the short-lived ones in which
// folders of a root something has happened. A hook can then bring a snapshot up to date without walking
// the whole tree.
//
// The [Server] knows nothing of snapshots or ignore files. It watches the folders that it is given, and
// numbers their events. A caller keeps the [Mark] of its last look, and asks what has happened since:
//
//	news, err := server.Ask(mark, nil)      // what to scan
//	...                                     // scan it
//	_, err = server.Ask(news.Mark, scanned) // have any new folders watched, and only then keep news.Mark
//
// A folder counts as changed at the moment that it is first watched, so nothing falls between a scan and its watch.
// Whenever the server may have missed something, it starts a new epoch, and all older marks are void.
//
// Only Linux queues an event before the call that caused it returns. Elsewhere there is never a server.
package watch

import (
	"errors"

	"github.com/filewright/filewright/internal/history"
)

// ErrNoServer means that nobody can tell what has changed, so that the caller must look everywhere.
var ErrNoServer = errors.New("no server watches the folder")

// Mark is a point in a server's events. The zero value is void.
type Mark struct {
	Epoch string `json:"epoch,omitempty"`
	Count uint64 `json:"count,omitempty"`
}

// News is what has happened between two marks. Its paths are slash-separated, and count from the root.
type News struct {
	// Mark is the present one.
	Mark Mark `json:"mark"`
	// Void is set if the caller's mark was. Anything may then have changed, and no folder is known to be watched.
	Void bool `json:"void,omitempty"`
	// Folders have had an event for one of their entries.
	Folders []history.Path `json:"folders,omitempty"`
	// Trees have come, gone or been renamed.
	Trees []history.Path `json:"trees,omitempty"`
}

// Address names the server of one root for one state folder.
type Address struct{ StateDir, Root string }
