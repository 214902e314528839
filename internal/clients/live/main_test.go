//go:build interop && linux

// Package live runs the real Claude Code, Codex, Gemini CLI and opencode against a scripted model.
//
// Left to themselves the clients call their makers' hosts. So these tests run only in a network namespace
// that has nothing but loopback, and each client gets an empty home, a dummy key and no other variables.
// .ci/tools installs the clients, and names their folder in MCP_CLIENTS.
package live

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// programVariable holds the path of the filewright under test. It is set only inside the namespace.
const programVariable = "LIVE_TEST_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(programVariable) == "" {
		exitOn(runAgainInNamespace())
		return
	}
	exitOn(raiseLoopback())
	os.Exit(m.Run())
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runAgainInNamespace() error {
	if os.Getenv("MCP_CLIENTS") == "" {
		return errors.New("MCP_CLIENTS is not set: run '. .ci/tools' first")
	}
	dir, err := os.MkdirTemp("", "live")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "filewright")
	if out, err := exec.Command("go", "build", "-o", program, "../../../cmd/filewright").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	again := exec.Command(os.Args[0], os.Args[1:]...)
	again.Env, again.Stdout, again.Stderr = append(os.Environ(), programVariable+"="+program), os.Stdout, os.Stderr
	runtime.LockOSThread() // Pdeathsig follows the thread
	again.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() != 0 { // a user namespace gives the right to make one for the network
		again.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		again.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		again.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	return again.Run()
}

// raiseLoopback refuses to go on unless the namespace is a new one, in which every interface is down.
func raiseLoopback() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 {
			return fmt.Errorf("%s is up, so this is not a new network namespace", i.Name)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
