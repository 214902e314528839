//go:build unix

package disk_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fixture"
)

func TestNoCallFollowsALinkOrReplacesByAccident(t *testing.T) {
	tree := fixture.Tree{"d/f": "f", "d/g": "g", "link": "-> d", "d/toFile": "-> f"}
	dir := fixture.Dir(t, tree)
	through, plain := dir+"/link/", dir+"/d/"
	save := func(path string) error {
		_, err := disk.Save(path, strings.NewReader("new"), disk.Meta{Mode: 0o644})
		return err
	}
	_, _, openErr := disk.Open(through + "f")
	_, _, seenErr := disk.OpenSeen(plain + "toFile")
	_, listErr := disk.ReadDir(dir + "/link")
	for i, err := range []error{
		openErr, seenErr, listErr, save(through + "new"), disk.Mkdir(through+"new", 0o755), disk.Symlink("f", through+"new", nil), disk.RemoveAll(through + "f"),
		disk.Rename(through+"f", dir+"/new"), disk.RenameOver(plain+"g", through+"f"), disk.Overwrite(plain+"toFile", strings.NewReader("new"), 0o644),
	} {
		if !errors.Is(err, disk.ErrLink) {
			t.Errorf("call %d through a link gives %v", i, err)
		}
	}
	for i, err := range []error{save(plain + "f"), disk.Rename(plain+"g", plain+"f"), disk.HardLink(plain+"g", plain+"f")} {
		if !errors.Is(err, fs.ErrExist) {
			t.Errorf("call %d onto a file gives %v", i, err)
		}
	}
	fixture.Expect(t, dir, tree)
}
