package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

const maxLinks = 40

// Resolve returns the place that name means, following links. It refuses a place that is outside the
// roots or hidden; CheckRead and CheckWrite apply the rest of the policy.
func (w *Workspace) Resolve(name string) (Path, error) { return w.resolve(name, true) }

// ResolveEntry is Resolve for an operation on a link itself: it does not follow the last element.
func (w *Workspace) ResolveEntry(name string) (Path, error) { return w.resolve(name, false) }

func (w *Workspace) resolve(given string, followLast bool) (Path, error) {
	name, err := spell(given)
	if err != nil {
		return Path{}, err
	}
	if len(w.roots) == 0 {
		return Path{}, fault.New(fault.OutsideWorkspace, "no folder is allowed yet. Ask the user to start the server with one: filewright serve DIR.")
	}
	if err := checkNative(name); err != nil {
		return Path{}, err
	}
	bases := w.roots
	if filepath.IsAbs(name) {
		bases = bases[:1]
	}
	var first Path
	var firstErr error
	var existing []Path
	for i, root := range bases {
		t := &trail{ws: w, given: given, at: root.Dir}
		p, err := t.arrive(name, followLast)
		if i == 0 {
			first, firstErr = p, err
		}
		if err == nil && t.missing == 0 && !slices.Contains(existing, p) {
			existing = append(existing, p)
		}
	}
	switch {
	case len(existing) == 1:
		return existing[0], nil
	case len(existing) > 1:
		return Path{}, fault.New(fault.Ambiguous, "%s exists in several roots: %s. Send one of these absolute paths.", text.QuoteName(given), joinPaths(existing))
	case NeedsShell(name) && !w.anyRootHas(firstElement(name)):
		return Path{}, fault.New(fault.InvalidArgument, "%s starts with %s, which only a shell would expand.", text.QuoteName(given), text.QuoteName(firstElement(name))).
			Try("write the path out, with ~/ for your own home folder").Try("put ./ before it if a folder is really to have that name")
	case isMarkdownLink(name):
		return Path{}, fault.New(fault.InvalidArgument, "%s is a Markdown link, and no file has that name.", text.QuoteName(given)).
			Try("send the path alone").Try("put ./ before it if a file is really to have that name")
	case isForeign(name):
		return Path{}, fault.New(fault.InvalidArgument, "%s is a Windows path, and this system is not Windows. Use / between names, below %s.", text.QuoteName(given), w.rootList())
	}
	return first, firstErr
}

func (w *Workspace) anyRootHas(name string) bool {
	return slices.ContainsFunc(w.roots, func(root *Root) bool { return Path{root, name}.exists() })
}

// trail follows one path through the file system, an element at a time.
type trail struct {
	ws      *Workspace
	given   string
	at      string // absolute, and free of links
	missing int    // how many of the last elements of at do not exist
	links   int
	isDir   bool
}

func (t *trail) arrive(name string, followLast bool) (Path, error) {
	t.isDir = true
	err := t.follow(name, followLast)
	if err == nil {
		err = t.respell()
	}
	p, inside := t.ws.Locate(t.at)
	if !inside {
		// Whatever went wrong out there is not the caller's to know.
		return Path{}, t.outside()
	}
	if hidden := p.checkVisible(t.given); hidden != nil {
		return Path{}, hidden
	}
	if err != nil {
		return Path{}, fault.System(err, "resolve", text.QuoteName(t.given))
	}
	return p, nil
}

// respell gives t.at the spelling by which the roots and the policy know it.
func (t *trail) respell() error {
	spelled, err := trueSpelling(t.at, t.missing)
	if err == nil {
		t.at = alignWith(t.ws.policy.roots, spelled)
	}
	return err
}

func (t *trail) outside() error {
	how := "is"
	if t.links > 0 {
		how = "leads through a link to a place"
	}
	return fault.New(fault.OutsideWorkspace, "%s %s outside the allowed folders. Use a path inside %s.", text.QuoteName(t.given), how, t.ws.rootList())
}

func (t *trail) follow(name string, followLast bool) error {
	if volume := filepath.VolumeName(name); filepath.IsAbs(name) {
		t.at, t.missing, t.isDir = filepath.Clean(volume+string(filepath.Separator)), 0, true
		if !t.ws.policy.mayVisit(volume) {
			return t.outside()
		}
		name = name[len(volume):]
	} else if name != "" && os.IsPathSeparator(name[0]) {
		// On Windows a link's target may start at the top of the link's own drive.
		t.at = filepath.VolumeName(t.at) + string(filepath.Separator)
	}
	elements := strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == filepath.Separator })
	for i, element := range elements {
		if err := t.step(element, followLast || i < len(elements)-1); err != nil {
			return err
		}
	}
	return nil
}

func (t *trail) step(element string, followLink bool) error {
	switch {
	case t.missing == 0 && !t.isDir && (element == "." || element == ".."):
		return syscall.ENOTDIR
	case element == ".":
		return nil
	case element == "..":
		t.at, t.missing, t.isDir = filepath.Dir(t.at), max(t.missing-1, 0), true
		return nil
	case t.missing > 0 || !t.isDir:
		t.at = filepath.Join(t.at, element)
		t.missing++
		return nil
	}
	parent := t.at
	t.at = filepath.Join(parent, element)
	info, err := os.Lstat(t.at)
	if errors.Is(err, fs.ErrNotExist) && t.isInside(parent) {
		if twin, ok := lookalike(parent, element); ok {
			t.at = filepath.Join(parent, twin)
			info, err = os.Lstat(t.at)
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		t.missing = 1
		return nil
	case err != nil:
		return err
	}
	t.isDir = info.IsDir()
	if followLink && mayBeLink(info) {
		return t.cross()
	}
	return nil
}

func (t *trail) isInside(dir string) bool {
	_, inside := t.ws.Locate(alignWith(t.ws.policy.roots, dir))
	return inside
}

// cross follows the link at t.at.
func (t *trail) cross() error {
	target, err := os.Readlink(t.at)
	if err != nil {
		return nil // no link after all, or no longer: opening it will tell
	}
	if err := t.respell(); err != nil {
		return err
	}
	if link, inside := t.ws.Locate(t.at); inside {
		if err := link.checkVisible(t.given); err != nil {
			return err
		}
		if t.ws.policy.noFollow {
			return fault.New(fault.Denied, "%s is a link, and %s is set.", link, wording.NoFollowSymlinks).Try("use the path of its target")
		}
	}
	t.links++
	if t.links > maxLinks {
		return fault.New(fault.InvalidArgument, "%s leads through more than %d links, probably a loop. Use the path of a real file.", text.QuoteName(t.given), maxLinks)
	}
	t.at, t.isDir = filepath.Dir(t.at), true
	return t.follow(target, true)
}

func (w *Workspace) rootList() string {
	dirs := make([]string, len(w.roots))
	for i, root := range w.roots {
		dirs[i] = text.QuoteName(root.Dir)
	}
	return strings.Join(dirs, " or ")
}

func joinPaths(paths []Path) string {
	names := make([]string, len(paths))
	for i, p := range paths {
		names[i] = p.String()
	}
	return strings.Join(names, ", ")
}
