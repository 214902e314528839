//go:build !windows

package review

import "syscall"

// apartFromTerminal keeps the Ctrl-C that ends the review from ending a browser that it started.
func apartFromTerminal() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
