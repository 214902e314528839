//go:build !amd64 || portable

package literal

// indexVector leaves all of the text to the portable search.
func (*Finder) indexVector([]byte) (found, scanned int) { return -1, 0 }
