//go:build unix

package main

import "os"

// terminalInput is the keyboard, even when standard input holds something else.
const terminalInput = "/dev/tty"

// enableColour reports whether a terminal takes colour codes. On Unix they need no switching on.
func enableColour(*os.File) bool { return true }
