//go:build unix

package hook

import "syscall"

// detachedAttributes give a process a session of its own, so that a signal to the hook's group misses it.
func detachedAttributes() []*syscall.SysProcAttr { return []*syscall.SysProcAttr{{Setsid: true}} }
