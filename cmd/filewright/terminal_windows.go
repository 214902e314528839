package main

import (
	"os"

	"golang.org/x/sys/windows"
)

// terminalInput is the keyboard, even when standard input holds something else.
const terminalInput = "CONIN$"

// enableColour has the console take colour codes, and reports whether it does.
func enableColour(f *os.File) bool {
	var mode uint32
	handle := windows.Handle(f.Fd())
	return windows.GetConsoleMode(handle, &mode) == nil && windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
