package child

import (
	"errors"
	"os/exec"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// startGroup starts cmd in a job object, and returns a function that kills the job, to be called
// once. The system kills it too when this process ends and its handle is closed.
func startGroup(cmd *exec.Cmd) (stop func(), err error) {
	// Windows hands batch files, which npm installs, to cmd.exe, and that reads the arguments as code.
	if Handles([]string{"bat", "cmd"}, cmd.Path) && strings.ContainsAny(strings.Join(cmd.Args[1:], ""), "\"%!^&|<>()\r\n") {
		return nil, errors.New("it is a batch file, and cmd.exe would interpret a character in its arguments")
	}
	job, err := newJob()
	if err != nil {
		return nil, err
	}
	stop = func() { _ = windows.CloseHandle(job) } // the handle is valid
	// Suspended, it cannot start a descendant before it is in the job.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW}
	if err := cmd.Start(); err != nil {
		stop()
		return nil, err
	}
	var assignErr error
	err = cmd.Process.WithHandle(func(process uintptr) {
		assignErr = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	err = errors.Join(err, assignErr)
	if err == nil {
		err = resume(uint32(cmd.Process.Pid))
	}
	if err != nil {
		stop()
		return nil, errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	return stop, nil
}

func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	return job, nil
}

// resume lets the only thread of a suspended process run. Package os does not keep its handle.
func resume(pid uint32) error {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(snapshot) }() // the handle is valid
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	for err = windows.Thread32First(snapshot, &entry); err == nil; err = windows.Thread32Next(snapshot, &entry) {
		if entry.OwnerProcessID != pid {
			continue
		}
		thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, entry.ThreadID)
		if err != nil {
			return err
		}
		_, err = windows.ResumeThread(thread)
		return errors.Join(err, windows.CloseHandle(thread))
	}
	return err
}
