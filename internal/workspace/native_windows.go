package workspace

import (
	"io/fs"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// maxNameUnits is the longest name of a file or folder, in UTF-16 units.
const maxNameUnits = 255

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
		case strings.ContainsFunc(element, isForbidden):
			return refuse(`has a control character or one of < > " | ? *, which no name on Windows may have`)
		case len(utf16.Encode([]rune(element))) > maxNameUnits:
			return refuse("has a name of more than 255 characters")
		case strings.HasSuffix(element, "."), strings.HasSuffix(element, " "):
			return refuse("has a name that ends in a dot or a space, which Windows drops")
		case !filepath.IsLocal(element):
			return refuse("has a name that Windows reserves for a device")
		}
	}
	return nil
}

// isForbidden includes the wildcards, with which a name could stand for another.
func isForbidden(r rune) bool { return r < ' ' || strings.ContainsRune(`<>"|?*`, r) }

// withoutPrefix drops the \\?\ that marks a long path on a drive or a share.
func withoutPrefix(name string) string {
	const prefix, sharePrefix = `\\?\`, `\\?\UNC\`
	if len(name) > len(sharePrefix) && strings.EqualFold(name[:len(sharePrefix)], sharePrefix) {
		return `\\` + name[len(sharePrefix):]
	}
	if rest, ok := strings.CutPrefix(name, prefix); ok && HasDrive(rest) {
		return rest
	}
	return name
}

// mayBeLink includes junctions, which package os reports as irregular files.
func mayBeLink(info fs.FileInfo) bool { return info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 }
