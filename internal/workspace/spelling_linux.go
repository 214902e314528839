package workspace

import "path/filepath"

// realPath returns the one name of an absolute path that exists: without links, and as the system spells it.
func realPath(abs string) (string, error) { return filepath.EvalSymlinks(abs) }

// trueSpelling returns abs as it is. Linux cannot be asked how a name is stored, short of listing its
// folder; where letter case does not count, the policy's folding and alignWith make up for that.
func trueSpelling(abs string, _ int) (string, error) { return abs, nil }
