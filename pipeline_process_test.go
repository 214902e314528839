//go:build unix

package filewright_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"syscall"
	"testing"
)

// doomedVariable names a shape, and turns the test binary into a process that kills itself.
const doomedVariable = "FILEWRIGHT_TEST_DOOMED"

func TestMain(m *testing.M) {
	if name := os.Getenv(doomedVariable); name != "" {
		os.Exit(runDoomed(name, os.Args[1], os.Args[2], os.Args[3]))
	}
	m.Run()
}

// runDoomed makes a shape's change and dies at the given call. For call 0 it only recovers, and dies
// after one step of that.
func runDoomed(name, dir, stateDir, call string) int {
	all := shapes()
	at := &site{shape: all[slices.IndexFunc(all, func(s shape) bool { return s.name == name })], dir: dir}
	at.options.StateDir = stateDir
	die := func() error {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	}
	var err error
	if fatal, _ := strconv.Atoi(call); fatal > 0 {
		_, err = at.run(at.change, fromCall(fatal, die))
	} else {
		_, err = at.run(nil, afterOneStep(die))
	}
	if err != nil {
		fmt.Println(err)
		return 1
	}
	return 0
}

// doom runs runDoomed in a process, and reports whether that was killed.
func (at *site) doom(t *testing.T, call int) bool {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command(self, at.dir, at.options.StateDir, strconv.Itoa(call))
	command.Env = append(os.Environ(), doomedVariable+"="+at.name)
	out, err := command.CombinedOutput()
	if err != nil && (command.ProcessState == nil || command.ProcessState.Exited()) {
		t.Fatalf("%v: %s", err, out)
	}
	return err != nil
}
