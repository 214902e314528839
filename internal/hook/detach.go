package hook

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
)

// Detach starts this program again with some arguments, and the job as JSON on its standard input. The
// process outlives this one, and has none of its streams: a client waits until those are closed.
func Detach(args []string, job Job) (ended <-chan struct{}, err error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	jobOut, jobIn, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	var command *exec.Cmd
	for _, attributes := range detachedAttributes() {
		command = exec.Command(program, args...)
		command.Stdin, command.SysProcAttr = jobOut, attributes
		err = command.Start()
		if err == nil {
			break
		}
	}
	jobOut.Close()
	if err != nil {
		jobIn.Close()
		return nil, err
	}
	done := make(chan struct{})
	go func() {
		_ = command.Wait() // a job leaves its outcome in the state
		close(done)
	}()
	return done, errors.Join(json.NewEncoder(jobIn).Encode(job), jobIn.Close())
}
