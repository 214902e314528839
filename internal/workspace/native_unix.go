//go:build unix

package workspace

import "io/fs"

// checkNative refuses names that the system would read as something other than a file. Unix has none.
func checkNative(string) error { return nil }

// withoutPrefix drops the prefix that marks a long path. Unix has none.
func withoutPrefix(name string) string { return name }

func mayBeLink(info fs.FileInfo) bool { return info.Mode()&fs.ModeSymlink != 0 }
