package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/filewright/filewright/internal/fixture"
)

// chore is one job of a coding agent, scripted twice. Each script may use only what a reply has told it,
// and what the job itself names.
type chore struct {
	name  string
	files fixture.Tree
	// released has the tools and arguments of the first release, and brief has those of --profile agent.
	// Each returns what it learnt, if that is the point of the job.
	released, brief func(a *agent) (answer string)
	// changes says that the files must differ afterwards.
	changes bool
}

// traffic counts the bytes that a model would write and read: a call's tool and JSON arguments, and a reply's text.
type traffic struct{ sent, received int }

// tokens does each chore both ways, checks that the results agree, and prints the traffic. releasedBinary,
// if set, does the released way in place of the default profile of this build. Python's symbols need a build with cgo.
func (b *bench) tokens(releasedBinary string) error {
	chores, err := loadChores()
	if err != nil {
		return err
	}
	released := &bench{scratch: b.scratch, binary: cmp.Or(releasedBinary, b.binary)}

	fmt.Println("| Job | Sent, released way | Sent, `agent` | Received, released way | Received, `agent` |\n|---|--:|--:|--:|--:|")
	var oldTotal, newTotal traffic
	for _, chore := range chores {
		old, oldErr := released.perform(chore.files, chore.released)
		brief, newErr := b.perform(chore.files, chore.brief, "--profile", "agent")
		if err := cmp.Or(oldErr, newErr, chore.compare(old, brief)); err != nil {
			return fmt.Errorf("%s: %w", chore.name, err)
		}
		fmt.Printf("| %s | %d | %d | %d | %d |\n", chore.name, old.sent, brief.sent, old.received, brief.received)
		oldTotal = traffic{oldTotal.sent + old.sent, oldTotal.received + old.received}
		newTotal = traffic{newTotal.sent + brief.sent, newTotal.received + brief.received}
	}
	fmt.Println()
	header("`agent`", "Released way")
	b.row("Sent, all jobs", "B", float64(newTotal.sent), float64(oldTotal.sent), 0.1)
	b.row("Received, all jobs", "B", float64(newTotal.received), float64(oldTotal.received), 0.2)
	return nil
}

// performance is what came of one script.
type performance struct {
	traffic
	answer string
	files  fixture.Tree
}

func (b *bench) perform(files fixture.Tree, script func(*agent) string, flags ...string) (performance, error) {
	server, err := b.serve(files, flags...)
	if err != nil {
		return performance{}, err
	}
	defer server.Kill()
	a := &agent{server: server}
	answer := script(a)
	after, err := readTree(server.dir, func(string) bool { return true })
	return performance{a.traffic, answer, after}, cmp.Or(a.err, err)
}

func (c chore) compare(old, brief performance) error {
	if diff := brief.files.Diff(old.files); diff != "" {
		return fmt.Errorf("the two ways give different files:\n%.2000s", diff)
	}
	if changed := old.files.Diff(c.files) != ""; changed != c.changes {
		return fmt.Errorf("the files changed: %t, want %t", changed, c.changes)
	}
	if old.answer != brief.answer {
		return fmt.Errorf("the two ways give different answers:\n%.500s\nand\n%.500s", old.answer, brief.answer)
	}
	return nil
}

// readTree returns the wanted files below a folder, by their relative paths.
func readTree(dir string, wanted func(path string) bool) (fixture.Tree, error) {
	tree, folder := fixture.Tree{}, os.DirFS(dir)
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !wanted(path) {
			return err
		}
		content, err := fs.ReadFile(folder, path)
		tree[path] = string(content)
		return err
	})
	return tree, err
}

// agent calls tools and counts the traffic. After a failure it calls no more, so a script need not check each step.
type agent struct {
	server *served
	traffic
	err error
}

// call returns a reply's payload.
func (a *agent) call(tool string, arguments fixture.Object) string {
	if a.err != nil {
		return ""
	}
	var sent strings.Builder
	encoder := json.NewEncoder(&sent)
	encoder.SetEscapeHTML(false) // a model writes "<" as it is
	encodeErr := encoder.Encode(arguments)
	reply, err := a.server.Call(tool, arguments)
	a.err = cmp.Or(encodeErr, err)
	if reply.IsError {
		a.err = fmt.Errorf("%s failed: %.500s", tool, reply.Text)
	}
	a.sent += len(tool) + sent.Len()
	a.received += len(reply.Text) + len(reply.Note)
	return reply.Text
}

func (a *agent) edit(path string, edits ...fixture.Object) {
	a.call("edit_file", fixture.Object{"path": path, "edits": edits})
}

// matchRow finds the number in a row of grep, in either profile.
var matchRow = regexp.MustCompile(`(?m)^(?:[^:\n]+:)?(\d+):`)

// lineOf returns the number of the first line that holds a text.
func (a *agent) lineOf(path, text string) int {
	row := matchRow.FindStringSubmatch(a.call("grep", fixture.Object{"path": path, "pattern": text, "literal": true}))
	if row == nil {
		a.err = cmp.Or(a.err, fmt.Errorf("%s lacks %q", path, text))
		return 0
	}
	line, _ := strconv.Atoi(row[1]) // it is digits
	return line
}

// readThrough reads from a line on, in pages of a given length, and returns the lines through the first that
// isLast accepts. That is the cheapest way to read something whose end is not known.
func (a *agent) readThrough(path string, first, pageLength int, isLast func(lines []string) bool) []string {
	var lines []string
	for a.err == nil {
		page := unnumbered(a.call("read_file", fixture.Object{"path": path, "offset": first + len(lines), "limit": pageLength}))
		for _, line := range page {
			lines = append(lines, line)
			if isLast(lines) {
				return lines
			}
		}
		if len(page) == 0 {
			a.err = cmp.Or(a.err, fmt.Errorf("%s ends too soon after line %d", path, first))
		}
	}
	return nil
}

// unnumbered returns the file's lines among the rows of a read, each with a line break.
func unnumbered(rows string) (lines []string) {
	for row := range strings.Lines(rows) {
		number, line, _ := strings.Cut(strings.TrimSuffix(row, "\n"), "\t")
		if _, err := strconv.Atoi(number); err == nil {
			lines = append(lines, line+"\n")
		}
	}
	return lines
}
