//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"
)

// watchScript waits for the end of its input, then kills its process group. Only this process holds
// the other end of that pipe, so it also fires after kill -9, which no handler of ours would see.
const watchScript = `trap '' HUP INT TERM; read line; kill -s KILL 0`

// startGroup starts cmd in a new process group, and returns a function that kills the group, to be
// called once. The watcher leads the group, which keeps the group's id from being reused until then.
func startGroup(cmd *exec.Cmd) (stop func(), err error) {
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	watcher := exec.Command("/bin/sh", "-c", watchScript)
	watcher.Stdin, watcher.Dir, watcher.Env = watched, "/", []string{}
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	err = watcher.Start()
	closeAll(watched)
	if err != nil {
		closeAll(lifeline)
		return startUnwatched(cmd)
	}
	endGroup := func() {
		_ = syscall.Kill(-watcher.Process.Pid, syscall.SIGKILL) // the watcher does it too
		closeAll(lifeline)
		_ = watcher.Wait() // always "killed"
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: watcher.Process.Pid}
	if err := cmd.Start(); err != nil {
		endGroup()
		return nil, err
	}
	return func() {
		_ = cmd.Process.Kill() // in case it left the group; fails if it has ended
		endGroup()
	}, nil
}

// startUnwatched serves systems without /bin/sh, such as minimal containers. After kill -9 of this
// process, the program there sees only the end of its input.
func startUnwatched(cmd *exec.Cmd) (stop func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }, nil // fails if all have ended
}
