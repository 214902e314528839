package hook

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detachedAttributes returns the ways to try, best first. A client may keep a hook in a job object that
// ends with it, and may or may not let a process leave that.
func detachedAttributes() []*syscall.SysProcAttr {
	const detached = windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP
	return []*syscall.SysProcAttr{{CreationFlags: detached | windows.CREATE_BREAKAWAY_FROM_JOB}, {CreationFlags: detached}}
}
