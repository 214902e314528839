package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// checkNative refuses names that Windows would read as a device, a stream or another name.
func checkNative(name string) error {
	volume := filepath.VolumeName(name)
	refuse := func(why string) error {
		return fault.New(fault.InvalidArgument, "%s %s. Use an ordinary relative or absolute path.", text.QuoteName(name), why)
	}
	switch slashed := filepath.ToSlash(name); {
	case strings.HasPrefix(slashed, "//?/"), strings.HasPrefix(slashed, "//./"), strings.HasPrefix(slashed, "/??/"):
		return refuse("is a device path")
	case !filepath.IsAbs(name) && (volume != "" || slashed[0] == '/'):
		return refuse("depends on the current drive or its current folder")
	}
	for element := range strings.SplitSeq(filepath.ToSlash(name[len(volume):]), "/") {
		switch {
		case element == "" || element == "." || element == "..":
		case strings.Contains(element, ":"):
			return refuse("names a stream")
		case strings.HasSuffix(element, "."), strings.HasSuffix(element, " "):
			return refuse("has a name that ends in a dot or a space, which Windows drops")
		case !filepath.IsLocal(element):
			return refuse("has a name that Windows reserves for a device")
		}
	}
	return nil
}

// trueSpelling returns abs with the letter case and the long names that the file system has.
// Its last missing elements do not exist.
func trueSpelling(abs string, missing int) string {
	// The last element may be a link that is not to be followed.
	if info, err := os.Lstat(ancestor(abs, missing)); err == nil && mayBeLink(info) {
		missing++
	}
	existing := ancestor(abs, missing)
	spelled, err := filepath.EvalSymlinks(existing)
	if err != nil {
		return abs
	}
	return filepath.Join(spelled, abs[len(existing):])
}

func ancestor(abs string, levels int) string {
	for range levels {
		abs = filepath.Dir(abs)
	}
	return abs
}

// mayBeLink includes junctions, which package os reports as irregular files.
func mayBeLink(info fs.FileInfo) bool { return info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 }
