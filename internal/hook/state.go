package hook

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/fault"
)

// State is what hooks leave for each other and for the server, below hooks/v1 in the state directory:
//
//	conversations/CLIENT.HASH/   a [conversation]
//	announced/                   the calls of MCP tools that are on their way (see [State.Origin])
//
// Each fact is a small JSON file of its own that appears by a rename, so hooks that run at once need no
// lock, and a kill leaves nothing torn. A file that does not parse counts as missing. No file holds a
// command line or a tool's input.
//
// The zero State is for a server without hooks: it has no announcements.
type State struct{ dir folder }

// NewState returns the state in a state directory. It touches no file.
func NewState(stateDir string) State { return State{folder(filepath.Join(stateDir, "hooks", "v1"))} }

func (s State) conversations() folder { return s.dir.sub("conversations") }
func (s State) announced() folder     { return s.dir.sub("announced") }

// announcementAge is how long a call may wait for the person's permission and still be known to the server.
const announcementAge = 24 * time.Hour

// expire removes what has not been used for maxAge.
func (s State) expire(maxAge time.Duration) {
	s.conversations().removeOlderThan(maxAge)
	s.announced().removeOlderThan(min(maxAge, announcementAge))
}

// LastEvent returns when a client's hook last had something to note. It is zero if that is not known.
func (s State) LastEvent(client Client) (last time.Time) {
	for _, name := range s.conversations().list(client.Name + ".") {
		if info, err := os.Lstat(s.conversations().path(name)); err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}

// hashOf makes a file's name from text that came from outside.
func hashOf(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

// folder is a private folder of the state. It is made by the first write.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), name) }
func (f folder) sub(name string) folder  { return folder(f.path(name)) }

// list returns the sorted names that start with a prefix.
func (f folder) list(prefix string) (names []string) {
	entries, _ := os.ReadDir(string(f)) // a folder that is missing holds nothing
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func load[T any](f folder, name string) (value T, found bool) {
	raw, err := os.ReadFile(f.path(name))
	found = err == nil && json.Unmarshal(raw, &value) == nil
	return value, found
}

// save does not sync: after a power cut, no command is under way.
func save[T any](f folder, name string, value T) error {
	raw, _ := json.Marshal(value) // the state is made of strings, which always encode
	if err := f.write(name, raw); err != nil {
		return fault.Wrap(err, fault.IO, "its state cannot be written (%v). Mend that, or set up the client with another --state-dir.", err)
	}
	return nil
}

func (f folder) write(name string, raw []byte) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	draft := "draft." + rand.Text()
	err := os.WriteFile(f.path(draft), raw, 0o600)
	if err == nil {
		err = f.rename(draft, name)
	}
	if err != nil {
		f.remove(draft)
	}
	return err
}

func (f folder) rename(from, to string) error { return os.Rename(f.path(from), f.path(to)) }

func (f folder) remove(name string) {
	_ = os.RemoveAll(f.path(name)) // what stays is removed when it expires
}

func (f folder) removeOlderThan(age time.Duration) {
	for _, name := range f.list("") {
		if info, err := os.Lstat(f.path(name)); err == nil && time.Since(info.ModTime()) > age {
			f.remove(name)
		}
	}
}

// markFirst leaves an empty file, and reports whether it was the first to do so. If the folder cannot
// take the file, which may be the very thing to tell of, the system's temporary folder gets it.
func (f folder) markFirst(name string) bool {
	spare := filepath.Join(os.TempDir(), "filewright-"+hashOf(f.path(name)))
	if _, err := os.Lstat(spare); err == nil {
		return false
	}
	_ = os.MkdirAll(string(f), 0o700) // a failure shows when the file is made
	for _, path := range []string{f.path(name), spare} {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			file.Close()
			return true
		}
		if errors.Is(err, fs.ErrExist) {
			return false
		}
	}
	return true // better to say it again than never
}
