package main

import (
	"testing"

	"github.com/spf13/cobra"

	"github.com/filewright/filewright/internal/clients"
)

func TestSetupCompletesClientsThatItKnows(t *testing.T) {
	a := &app{}
	a.settings.define(&cobra.Command{})
	command := a.setupCommand()
	names, _ := command.ValidArgsFunction(command, nil, "")
	if len(names) != 7 {
		t.Fatalf("completes %q", names)
	}
	for _, name := range append(names, "VS Code", "gemini-cli", "Claude_Desktop") {
		if _, known := clients.Find(name); !known {
			t.Errorf("%s is not known", name)
		}
	}
}

func TestCommandLineForWindows(t *testing.T) {
	got, _ := commandLine("windows", []string{"code", `C:\My Files\`, `{"a":"b\\"}`, ""})
	if want := `code "C:\My Files\\" "{\"a\":\"b\\\\\"}" ""`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for goos, word := range map[string]string{"windows": `C:\100%\a&b`, "linux": "a\x1b[2J"} {
		if line, ok := commandLine(goos, []string{word}); ok {
			t.Errorf("%s: %q cannot be pasted safely", goos, line)
		}
	}
}
