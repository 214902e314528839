//go:build !linux

package disk

import (
	"errors"
	"os"
)

// syncsAsAWhole is false: only Linux has a call that syncs one file system and reports its errors.
func syncsAsAWhole(*os.File) bool { return false }

func syncVolume(*os.File) error { return errors.ErrUnsupported }
