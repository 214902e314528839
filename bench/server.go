package main

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/fixture"
)

const officialServer = "interop/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"

// marker is the text that each round's edit moves on by one.
func marker(round int) string { return fmt.Sprintf("revision_%d_", round) }

// generated returns a file of about so many lines, made of numbered copies of a unit, with the first
// marker in the middle. The unit takes the number and a value.
func generated(head, unit string, lines int) string {
	var out strings.Builder
	out.WriteString(head)
	copies := lines / strings.Count(unit, "\n")
	for i := range copies {
		value := fmt.Sprintf("value_%x", i*2654435761)
		if i == copies/2 {
			value = marker(0)
		}
		fmt.Fprintf(&out, unit, i, value)
	}
	return out.String()
}

func plainText(lines int) string {
	return generated("", "Line %d of a plain text file has %s in it.\n", lines)
}

// editing returns the job of editing a generated file.
func (s *served) editing(name string) job {
	return func(round int) error {
		return s.call("edit_file", fixture.Object{
			"path": filepath.Join(s.dir, name), "edits": []fixture.Object{{"oldText": marker(round), "newText": marker(round + 1)}},
		})
	}
}

func (s *served) reading(tool, name string) job {
	return func(int) error { return s.call(tool, fixture.Object{"path": filepath.Join(s.dir, name)}) }
}

func serveOfficial(dir string) (*served, error) {
	client, err := fixture.Start(exec.Command("node", officialServer, dir))
	if err != nil {
		return nil, fmt.Errorf("the official server does not start; run npm ci in interop/: %w", err)
	}
	return &served{client, dir}, nil
}

// server compares Filewright, with its defaults, to the official server.
func (b *bench) server() error {
	header("Filewright", "Official server")
	if err := b.startUp(); err != nil {
		return err
	}
	files := map[string]string{"small.txt": plainText(500), "large.txt": plainText(100_000)}
	ours, err := b.serve(files)
	if err != nil {
		return err
	}
	defer ours.Kill()
	dir, err := b.folder(files)
	if err != nil {
		return err
	}
	peer, err := serveOfficial(dir)
	if err != nil {
		return err
	}
	defer peer.Kill()
	return errors.Join(
		b.compare("Read 500 lines", 500, 1, ours.reading("read_file", "small.txt"), peer.reading("read_text_file", "small.txt")),
		b.compare("Edit a file of 500 lines", 500, 2, ours.editing("small.txt"), peer.editing("small.txt")),
		b.compare("Edit a file of 100,000 lines", 20, 0.5, ours.editing("large.txt"), peer.editing("large.txt")),
	)
}

// startUp times a new process until it has listed its tools, and takes its memory a moment later.
func (b *bench) startUp() error {
	const rounds = 15
	dir, err := b.folder(nil)
	if err != nil {
		return err
	}
	starters := [...]func(string) (*served, error){func(dir string) (*served, error) { return b.serveDir(dir) }, serveOfficial}
	var times, memory [len(starters)][]float64
	for range rounds {
		for i, start := range starters {
			begun := time.Now()
			s, err := start(dir)
			if err != nil {
				return err
			}
			_, listErr := s.Request("tools/list", fixture.Object{})
			times[i] = append(times[i], milliseconds(time.Since(begun)))
			time.Sleep(200 * time.Millisecond)
			resident, err := s.megabytes("VmRSS")
			memory[i] = append(memory[i], resident)
			s.Kill()
			if listErr != nil || err != nil {
				return errors.Join(listErr, err)
			}
		}
	}
	b.row("Start and list the tools", "ms", median(times[0]), median(times[1]), 0.1)
	b.row("Idle memory", "MB", median(memory[0]), median(memory[1]), 1.0/3)
	return nil
}

// checks shows what the default syntax check adds to an edit.
func (b *bench) checks() error {
	const (
		goUnit     = "func step%d(limit int) int {\n\ttotal := 0\n\tfor i := range limit {\n\t\tif i > 2 {\n\t\t\ttotal += %s\n\t\t}\n\t}\n\treturn total\n}\n\n"
		pythonUnit = "def step%d(limit):\n    total = 0\n    for i in range(limit):\n        if i > 2:\n            total += %s\n        else:\n            total -= 1\n    return total\n\n\n"
	)
	if _, err := exec.LookPath("python3"); err != nil {
		return err
	}
	files := map[string]string{
		"small.go": generated("package main\n\n", goUnit, 500), "large.go": generated("package main\n\n", goUnit, 100_000),
		"small.py": generated("", pythonUnit, 500), "large.py": generated("", pythonUnit, 100_000),
	}
	on, err := b.serve(files)
	if err != nil {
		return err
	}
	defer on.Kill()
	off, err := b.serve(files, "--syntax", "off")
	if err != nil {
		return err
	}
	defer off.Kill()
	header("With the check", "`--syntax off`")
	return errors.Join(
		b.compare("Edit Go, 500 lines", 300, noTarget, on.editing("small.go"), off.editing("small.go")),
		b.compare("Edit Go, 100,000 lines", 20, noTarget, on.editing("large.go"), off.editing("large.go")),
		b.compare("Edit Python, 500 lines", 300, noTarget, on.editing("small.py"), off.editing("small.py")),
		b.compare("Edit Python, 100,000 lines", 20, noTarget, on.editing("large.py"), off.editing("large.py")),
	)
}
