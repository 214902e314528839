//go:build unix

package workspace

import "io/fs"

// checkNative refuses names that the system would read as something other than a file. Unix has none.
func checkNative(string) error { return nil }

// trueSpelling returns abs as the file system spells it. Unix has no short names, and the policy
// ignores letter case.
func trueSpelling(abs string, _ int) string { return abs }

func mayBeLink(info fs.FileInfo) bool { return info.Mode()&fs.ModeSymlink != 0 }
