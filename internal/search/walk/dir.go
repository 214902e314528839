// Package walk lists the folders of a root in parallel, under ignore rules and the root's policy.
//
// Everything is opened by one name, relative to an open folder, and never through a link. So a link
// that is swapped in during a walk cannot lead it anywhere. No open blocks, not even on a FIFO.
//
// Outside a root, only what tells git's view of it is read: the ignore files of the folders above it,
// and the few files that describe a checkout's store.
package walk

import (
	"errors"
	"io/fs"
	"iter"
	"strings"
	"syscall"

	"github.com/filewright/filewright/internal/workspace"
)

// Kind is the type of an entry.
type Kind uint8

// The kinds. Special stands for FIFOs, sockets and devices.
const (
	Regular Kind = iota
	Directory
	Link
	Special
)

// Info is the metadata of an entry.
type Info struct {
	Kind     Kind
	Size     int64
	Modified int64 // in nanoseconds
	// Inode and HardLinked are known on Linux only.
	Inode      uint64
	HardLinked bool
}

var errWrongKind = errors.New("it is not the kind of file that it was a moment ago")

// Gone reports whether err says that an entry was removed or replaced after it was listed.
func Gone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, errWrongKind) ||
		errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP)
}

// ReadStart returns the first bytes of a file: so many, or all that it had when it was opened.
func (f File) ReadStart(size int64) ([]byte, error) {
	data := make([]byte, min(size, f.Size))
	for filled := 0; filled < len(data); {
		n, err := f.ReadAt(data[filled:], int64(filled))
		if err != nil {
			return nil, err
		}
		if n == 0 {
			return data[:filled], nil
		}
		filled += n
	}
	return data, nil
}

// Cursor opens folders by their path in a root. It keeps the last one and its parents open,
// so that paths in sorted order are cheap. The zero value is ready; it serves one goroutine.
type Cursor struct {
	root  *workspace.Root
	names []string
	dirs  []Dir // the root, then one for each name
}

// Dir returns the folder at rel. It stays valid until the next call.
func (c *Cursor) Dir(root *workspace.Root, rel string) (Dir, error) {
	if c.root != root {
		c.Close()
		top, err := openRoot(root)
		if err != nil {
			return Dir{}, err
		}
		c.root, c.dirs = root, append(c.dirs, top)
	}
	depth := 0
	for name := range Elements(rel) {
		if depth == len(c.names) || c.names[depth] != name {
			c.closeBelow(depth)
			next, err := c.dirs[depth].OpenDir(name)
			if err != nil {
				return Dir{}, err
			}
			c.names, c.dirs = append(c.names, name), append(c.dirs, next)
		}
		depth++
	}
	return c.dirs[depth], nil
}

// Reopen opens the folder at rel afresh, ready to be listed. The caller closes it.
func (c *Cursor) Reopen(root *workspace.Root, rel string) (Dir, error) {
	if rel == "." {
		return openRoot(root)
	}
	folder, name := Split(rel)
	parent, err := c.Dir(root, folder)
	if err != nil {
		return Dir{}, err
	}
	return parent.OpenDir(name)
}

// Open opens the regular file at a path.
func (c *Cursor) Open(path workspace.Path) (File, error) {
	folder, name := Split(path.Rel)
	dir, err := c.Dir(path.Root, folder)
	if err != nil {
		return File{}, err
	}
	return dir.Open(name)
}

func (c *Cursor) closeBelow(depth int) {
	for _, dir := range c.dirs[depth+1:] {
		dir.Close()
	}
	c.names, c.dirs = c.names[:depth], c.dirs[:depth+1]
}

// Close closes every folder. The cursor can be used again.
func (c *Cursor) Close() {
	for _, dir := range c.dirs {
		dir.Close()
	}
	*c = Cursor{}
}

// Elements yields the names in a relative path, and none for ".".
func Elements(rel string) iter.Seq[string] {
	if rel == "." {
		return func(func(string) bool) {}
	}
	return strings.SplitSeq(rel, "/")
}

// Join returns the relative path of a name in a folder.
func Join(folder, name string) string {
	if folder == "." {
		return name
	}
	return folder + "/" + name
}

// Split is the reverse of Join.
func Split(rel string) (folder, name string) {
	at := strings.LastIndexByte(rel, '/')
	if at < 0 {
		return ".", rel
	}
	return rel[:at], rel[at+1:]
}

// Below returns the part of rel that lies below a folder that holds it.
func Below(folder, rel string) string {
	if folder == "." {
		return rel
	}
	return rel[len(folder)+1:]
}
