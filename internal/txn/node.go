package txn

import (
	"crypto/sha256"
	"errors"
	"hash"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"syscall"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/workspace"
)

// Node is one path before and after a change.
type Node struct {
	Path          workspace.Path
	Before, After *Version
	// From is the node whose content this one took over, in a move made by writing anew.
	From *Node
	// Carried is set if the path changes along with a folder above it.
	Carried bool

	abs   string
	info  disk.Info
	names []string // of a folder that is to go, as it was listed
	// planned are the entries that the plan has put into a folder.
	planned []*Node
	// forMove is set on a folder that comes or goes only for the sake of a move.
	forMove bool
	// pruned is set on a folder that goes only because it is left empty.
	pruned bool
	// gaveContent is set once the old content has been moved to another path.
	gaveContent bool
	// renewed is set on a folder that goes and comes again as another, and on all that is in both.
	renewed bool
	// reverts is set if the change takes back a write of Filewright's own that nobody has touched since.
	reverts bool
	// observed is set if another program made the recalled change, or the change takes that back. Only
	// then is a secret written, and only with what the history has of it.
	observed bool
	// unreached is set if a recalled change was interrupted before it came to this path.
	unreached bool
	// written sums up new content that was streamed, for reading it back. SHA-256 would take ten times as long.
	written *maphash.Hash
}

// Changed reports whether the path differs after the change.
func (n *Node) Changed() bool { return n.renewed || differ(n.Before, n.After) }

// Equal reports whether the same file or link stands at the path before and after. Such a node is in
// a result when a folder replaces another, and both hold it.
func (n *Node) Equal() bool {
	return n.Before.Kind != disk.Dir && n.Before.Size == n.After.Size && (!n.renewed || n.Before.fillHash() == nil) && !differ(n.Before, n.After)
}

func differ(a, b *Version) bool {
	// A folder that is made gets its mode from the umask, which the record does not know.
	hasMode := a.Kind == disk.File || a.Kind == disk.Dir && !a.Meta.Masked && !b.Meta.Masked
	return !a.same(b) || hasMode && a.Meta.Mode != b.Meta.Mode
}

// onlyModeReverts reports whether an undo gives an entry its old mode, and has nothing else to do there.
func (n *Node) onlyModeReverts() bool {
	sameOwner := n.Before.Kind == disk.Dir || reflect.DeepEqual(n.Before.Meta.Owner, n.After.Meta.Owner)
	return !n.swapped() && n.From == nil && n.After.recalled && n.Before.same(n.After) && sameOwner
}

// leaves and arrives tell whether an entry goes from, or comes to, the path. One file that takes
// another's place does neither, unless its folder does.
func (n *Node) leaves() bool  { return n.Before.Kind != disk.Absent && n.swapped() }
func (n *Node) arrives() bool { return n.After.Kind != disk.Absent && n.swapped() }
func (n *Node) swapped() bool {
	return n.renewed || n.Before.Kind != n.After.Kind || n.Before.Target != n.After.Target
}

// Version is what stands at a path at one time. A file's content is in memory, on disk or in the history.
type Version struct {
	history.State
	text   string
	loaded bool
	open   func() (io.ReadCloser, error) // nil if the content is loaded
	// recalled is set if the content is in the history.
	recalled bool
}

func textVersion(content string, meta disk.Meta) *Version {
	return &Version{State: history.State{Kind: disk.File, Meta: meta, Size: int64(len(content))}, text: content, loaded: true}
}

// same compares kind and content. A file that was not read counts as different from any other.
func (v *Version) same(other *Version) bool {
	switch {
	case v == other:
		return true
	case v.Kind != other.Kind || v.Size != other.Size || v.Target != other.Target:
		return false
	case v.Kind != disk.File:
		return true
	case v.loaded && other.loaded:
		return v.text == other.text
	}
	return v.KnownHash() != "" && v.KnownHash() == other.KnownHash()
}

// KnownHash returns the hash of a file's content if that needs no reading, and otherwise "".
func (v *Version) KnownHash() history.Hash {
	if v.Hash == "" && v.loaded {
		v.Hash = history.HashOf(v.text)
	}
	return v.Hash
}

// fillHash reads a file's content if that is needed to know its hash.
func (v *Version) fillHash() error {
	if v.Kind != disk.File || v.KnownHash() != "" {
		return nil
	}
	content, err := v.reader()
	if err != nil {
		return err
	}
	defer content.Close()
	v.Hash, err = hashStream(content, v.Size)
	return err
}

func hashStream(content io.Reader, size int64) (history.Hash, error) {
	h := sha256.New()
	_, err := disk.Copy(h, io.LimitReader(content, size))
	return history.HashFromSum(h.Sum(nil)), err
}

// Text returns a file's content, if it is to be had and has at most limit bytes.
func (v *Version) Text(limit int64) (string, bool) {
	if v.Kind != disk.File || v.Size > limit && !v.loaded {
		return "", false
	}
	if v.loaded {
		return v.text, true
	}
	all, err := v.readAll()
	return all, err == nil
}

func (v *Version) readAll() (string, error) {
	content, err := v.reader()
	if err != nil {
		return "", err
	}
	defer content.Close()
	return readAll(content, v.Size)
}

// reader returns a file's content. If the hash is known, reading fails rather than give other bytes:
// with errAgain for a file on disk, and with history.ErrDamaged for a recalled one.
func (v *Version) reader() (io.ReadCloser, error) {
	if v.loaded {
		return io.NopCloser(strings.NewReader(v.text)), nil
	}
	content, err := v.open()
	switch {
	case v.recalled: // the record checks what it gives
		return content, err
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, disk.ErrNotRegular):
		return nil, errAgain
	case err != nil || v.Hash == "":
		return content, err
	}
	return &checkedReader{io.LimitReader(content, v.Size), content, sha256.New(), v.Hash}, nil
}

type checkedReader struct {
	content io.Reader
	io.Closer
	sum  hash.Hash
	want history.Hash
}

func (r *checkedReader) Read(p []byte) (int, error) {
	n, err := r.content.Read(p)
	r.sum.Write(p[:n])
	if err == io.EOF && history.HashFromSum(r.sum.Sum(nil)) != r.want {
		err = errAgain
	}
	return n, err
}

// standsAt reports whether the entry at path is of this kind and content.
func (v *Version) standsAt(path string) (bool, error) {
	info, err := lookAt(path)
	if err != nil {
		return false, err
	}
	return v.matches(path, info)
}

// matches is standsAt for an entry that has just been looked at.
func (v *Version) matches(path string, info disk.Info) (bool, error) {
	switch {
	case info.Kind != v.Kind:
		return false, nil
	case v.Kind == disk.Link:
		target, err := disk.Readlink(path)
		return target == string(v.Target), err
	case v.Kind != disk.File:
		return true, nil
	}
	f, info, err := disk.OpenSeen(path)
	if err != nil {
		return false, err
	}
	defer f.Close()
	if info.Size != v.Size {
		return false, nil
	}
	if v.loaded {
		return streamEquals(f, v.text)
	}
	found, err := hashStream(f, v.Size)
	return found == v.Hash, err
}

// lookAt takes a path that now leads through a link, or that no entry could have, for a missing one.
func lookAt(path string) (disk.Info, error) {
	info, err := disk.Lstat(path)
	if errors.Is(err, disk.ErrLink) || errors.Is(err, syscall.ENAMETOOLONG) {
		return disk.Info{}, nil
	}
	return info, err
}

// mayBeFolder is false only if path is known to be no folder, or is closed to us. A look that fails
// once must not excuse a folder from being locked or synced.
func mayBeFolder(path string) bool {
	info, err := lookAt(path)
	return info.Kind == disk.Dir || err != nil && !errors.Is(err, fs.ErrPermission)
}

func streamEquals(content io.Reader, want string) (bool, error) {
	buffer := make([]byte, min(len(want)+1, oneRead))
	for {
		n, err := content.Read(buffer)
		if n > len(want) || string(buffer[:n]) != want[:n] {
			return false, nil
		}
		want = want[n:]
		if err == io.EOF {
			return want == "", nil
		} else if err != nil {
			return false, err
		}
	}
}

func readAll(content io.Reader, size int64) (string, error) {
	var all strings.Builder
	all.Grow(int(min(size, 1<<30))) // a recalled size may be wrong
	_, err := io.CopyBuffer(&all, struct{ io.Reader }{content}, make([]byte, min(size+1, 128<<10)))
	return all.String(), err
}

// Open opens a regular file for reading, if the policy allows it. Its errors are coded.
func Open(p workspace.Path) (*os.File, disk.Info, error) {
	f, info, err := disk.Open(p.Abs())
	if errors.Is(err, disk.ErrNotRegular) {
		return nil, info, notAFile(p, info.Kind)
	} else if err != nil {
		return nil, info, explain(err, "read", p)
	}
	if err := p.CheckRead(false); err != nil {
		f.Close()
		return nil, info, err
	}
	return f, info, nil
}

func notAFile(p workspace.Path, kind disk.Kind) error {
	switch kind {
	case disk.Dir:
		return fault.New(fault.InvalidArgument, "%s is a folder. Name a file in it.", p)
	case disk.Link:
		return fault.New(fault.InvalidArgument, "%s is a link. Name the file that it leads to.", p)
	}
	return fault.New(fault.NotText, "%s is a FIFO, socket or device. These tools work on regular files only.", p)
}

// explain turns a failed call on p into a coded error.
func explain(err error, verb string, p workspace.Path) error {
	switch {
	case errors.Is(err, errAgain):
		return errAgain
	case errors.Is(err, disk.ErrLink):
		return linkAppeared(p.String())
	case errors.Is(err, history.ErrDamaged):
		return damagedCopy(p.String())
	}
	return p.Explain(err, verb)
}

// explainOrRetry is explain for an entry that the plan has just seen. If that is gone, or has become
// another, the files have moved on and the change is planned again.
func explainOrRetry(err error, verb string, p workspace.Path) error {
	movedOn := errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist) || errors.Is(err, disk.ErrNotRegular) || errors.Is(err, syscall.ENOTDIR)
	if movedOn {
		return errAgain
	}
	return explain(err, verb, p)
}

func damagedCopy(name string) error {
	return fault.Wrap(history.ErrDamaged, fault.IO, "the history's copy of %s is damaged or has just been pruned, so nothing was changed. Restore it from elsewhere.", name)
}

func linkAppeared(name string) error {
	return fault.New(fault.Stale, "a link appeared in the path of %s after it was resolved, and was not followed. Look at the path, then send the call again.", name)
}
