package review

import "syscall"

// apartFromTerminal keeps the Ctrl-C that ends the review from ending a browser that it started.
func apartFromTerminal() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
