package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// alignWith spells the folders that abs shares with the roots as the roots do. Paths are compared with
// roots byte for byte, so on a volume that ignores letter case or Unicode form, another spelling would
// otherwise miss its root, or get round a read-only one.
func alignWith(roots []*Root, abs string) string {
	const separator = string(filepath.Separator)
	for _, root := range roots {
		if _, below := Below(root.Dir, abs); below {
			continue
		}
		theirs, ours := strings.Split(root.Dir, separator), strings.Split(abs, separator)
		shared := 0
		for shared < min(len(theirs), len(ours)) && fold(theirs[shared]) == fold(ours[shared]) {
			shared++
		}
		for ; !slices.Equal(theirs[:shared], ours[:shared]); shared-- {
			if sameEntry(strings.Join(theirs[:shared], separator), strings.Join(ours[:shared], separator)) {
				abs = strings.Join(slices.Concat(theirs[:shared], ours[shared:]), separator)
				break
			}
		}
	}
	return abs
}

func sameEntry(a, b string) bool {
	first, firstErr := os.Lstat(a)
	second, secondErr := os.Lstat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// mayVisit reports whether paths on a volume may be looked at. Looking at a network share signs the
// user in to its host, so that is for the shares of the roots only.
func (p *policy) mayVisit(volume string) bool {
	if len(volume) <= len("C:") || strings.HasPrefix(volume, `\\?\Volume{`) {
		return true
	}
	return slices.ContainsFunc(p.roots, func(r *Root) bool {
		return fold(filepath.VolumeName(r.Dir)) == fold(volume) || fold(r.givenVolume) == fold(volume)
	})
}
