package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fixture"
)

// The released way is scripted as a careful agent would work: it greps for what it needs, reads only from
// there in pages of pageLength lines, and quotes no more than an edit needs. It never reads a whole file.
const pageLength = 100

type object = fixture.Object

// loadChores returns the eight jobs, on the source of Go's and Python's standard libraries.
func loadChores() ([]chore, error) {
	goRoot, goErr := exec.Command("go", "env", "GOROOT").Output()
	pythonFile, pythonErr := exec.Command("python3", "-c", "import tempfile; print(tempfile.__file__)").Output()
	if err := cmp.Or(goErr, pythonErr); err != nil {
		return nil, fmt.Errorf("the jobs need go and python3 on PATH: %w", err)
	}
	goSource := filepath.Join(strings.TrimSpace(string(goRoot)), "src")
	http, httpErr := readTree(filepath.Join(goSource, "net", "http"), func(path string) bool {
		return !strings.Contains(path, "/") && !strings.HasSuffix(path, "_test.go")
	})
	container, containerErr := readTree(goSource+"/container", func(string) bool { return true })
	python, pythonErr := os.ReadFile(strings.TrimSpace(string(pythonFile)))
	server := fixture.Tree{"server.go": http["server.go"]}
	return []chore{
		understandFunction(server), moveClass(string(python)), deleteFunction(server), wrapBlock(server),
		addImportAndMethod(server), rename(http), editCell(string(python)), undoDeletion(container),
	}, cmp.Or(httpErr, containerErr, pythonErr)
}

// goFunction reads a function of server.go the released way, with so many lines of comment above it.
func (a *agent) goFunction(signature string, commentLines int) []string {
	first := a.lineOf("server.go", signature) - commentLines
	return a.readThrough("server.go", first, pageLength, func(lines []string) bool { return lines[len(lines)-1] == "}\n" })
}

func understandFunction(files fixture.Tree) chore {
	return chore{
		name: "Understand one function of a 4,000-line file", files: files,
		released: func(a *agent) string {
			lines := a.goFunction("func (c *conn) readRequest(", 1)
			return strings.Join(lines, "")
		},
		brief: func(a *agent) string {
			return strings.Join(unnumbered(a.call("read_file", object{"path": "server.go", "symbol": "conn.readRequest"})), "")
		},
	}
}

func moveClass(python string) chore {
	const class = "SpooledTemporaryFile"
	return chore{
		name: "Move a class to another file", files: fixture.Tree{"tempfile.py": python}, changes: true,
		released: func(a *agent) string {
			startsNext := func(lines []string) bool { return len(lines) > 1 && strings.HasPrefix(lines[len(lines)-1], "class ") }
			lines := a.readThrough("tempfile.py", a.lineOf("tempfile.py", "class "+class), pageLength, startsNext)
			source := strings.TrimRight(strings.Join(lines[:max(len(lines)-1, 0)], ""), "\n") + "\n"
			a.call("write_file", object{"path": "spooled.py", "content": source})
			a.edit("tempfile.py", object{"oldText": source + "\n", "newText": ""})
			return ""
		},
		brief: func(a *agent) string {
			a.call("move_text", object{"path": "tempfile.py", "symbol": class, "destination": "spooled.py"})
			return ""
		},
	}
}

func deleteFunction(files fixture.Tree) chore {
	return chore{
		name: "Delete a long function", files: files, changes: true,
		released: func(a *agent) string {
			lines := a.goFunction("func (c *conn) serve(", 1)
			a.edit("server.go", object{"oldText": strings.Join(lines, "") + "\n", "newText": ""})
			return ""
		},
		brief: func(a *agent) string {
			a.edit("server.go", object{"symbol": "conn.serve", "newText": ""})
			return ""
		},
	}
}

// wrapBlock puts a function's body under a condition. Both ways read the function first.
func wrapBlock(files fixture.Tree) chore {
	const opening, closing = "\tif w != nil {", "\t}"
	body := func(function []string) []string { return function[min(1, len(function)):max(len(function)-1, 0)] }
	return chore{
		name: "Wrap a block", files: files, changes: true,
		released: func(a *agent) string {
			lines := a.goFunction("func (w *response) WriteHeader(", 0)
			old := strings.Join(body(lines), "")
			indented := regexp.MustCompile(`(?m)^.`).ReplaceAllString(old, "\t$0")
			a.edit("server.go", object{"oldText": old, "newText": opening + "\n" + indented + closing + "\n"})
			return ""
		},
		brief: func(a *agent) string {
			rows := a.call("read_file", object{"path": "server.go", "symbol": "response.WriteHeader"})
			lines, first := body(unnumbered(rows)), 0
			if _, err := fmt.Sscan(rows, &first); err != nil || len(lines) == 0 {
				return rows
			}
			a.edit("server.go", object{
				"oldText": strings.TrimSpace(lines[0]), "line": first + 1,
				"through": lines[len(lines)-1], "throughLine": first + len(lines),
				"before": opening, "after": closing, "indent": 1,
			})
			return ""
		},
	}
}

func addImportAndMethod(files fixture.Tree) chore {
	const (
		lastImport, newImport = "\t\"time\"", "\t\"unicode\""
		method                = "// hasLowerAddr reports whether the address has no capital letter.\n" +
			"func (s *Server) hasLowerAddr() bool {\n\treturn !strings.ContainsFunc(s.Addr, unicode.IsUpper)\n}\n"
	)
	readImports := func(a *agent) { a.call("read_file", object{"path": "server.go", "limit": 40}) }
	return chore{
		name: "Add an import and a method", files: files, changes: true,
		released: func(a *agent) string {
			readImports(a)
			first := a.lineOf("server.go", "func (s *Server) Close(")
			lines := a.readThrough("server.go", first, 40, func(lines []string) bool { return slices.Contains(lines, "}\n") })
			a.edit("server.go",
				object{"oldText": lastImport, "newText": lastImport + "\n" + newImport},
				object{"oldText": "}\n", "line": first + len(lines) - 1, "newText": "}\n\n" + method})
			return ""
		},
		brief: func(a *agent) string {
			readImports(a)
			a.edit("server.go", object{"oldText": lastImport, "after": newImport}, object{"symbol": "Server.Close", "after": method})
			return ""
		},
	}
}

// rename has the same calls both ways, so only the replies differ.
func rename(files fixture.Tree) chore {
	script := func(a *agent) string {
		a.call("grep", object{"pattern": "CanonicalHeaderKey", "word": true})
		a.call("replace_in_files", object{"pattern": "CanonicalHeaderKey", "word": true, "replacement": "CanonicalKey"})
		return ""
	}
	return chore{name: "Rename across files", files: files, changes: true, released: script, brief: script}
}

// editCell finds the cell that defines a function, reads it, and adds a line to it.
func editCell(python string) chore {
	const path, definition, old = "tempfile.ipynb", "def mkdtemp(", "    names = _get_candidate_names()"
	const added = "    names = itertools.islice(names, 100)"
	return chore{
		name: "Edit a notebook's cell", files: fixture.Tree{path: notebookOf(python)}, changes: true,
		released: func(a *agent) string {
			first := a.lineOf(path, definition)
			lines := a.readThrough(path, first, 50, func(lines []string) bool { return lines[len(lines)-1] == "   ]\n" })
			at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, old) })
			a.edit(path, object{"oldText": old + `\n",`, "line": first + at, "newText": old + `\n",` + "\n" + `    "` + added + `\n",`})
			return ""
		},
		brief: func(a *agent) string {
			cell := regexp.MustCompile(`cell \d+`).FindString(a.call("grep", object{"path": path, "pattern": definition, "literal": true}))
			rows, line := a.call("read_file", object{"path": path, "symbol": cell}), 0
			if _, err := fmt.Sscan(regexp.MustCompile(`\d+\t`+regexp.QuoteMeta(old)).FindString(rows), &line); err != nil {
				return rows
			}
			a.edit(path, object{"oldText": old, "line": line, "after": added})
			return ""
		},
	}
}

// notebookOf makes a cell of each top-level definition in a module, and writes them as Jupyter does.
func notebookOf(python string) string {
	type cell struct {
		Type     string     `json:"cell_type"`
		Count    *int       `json:"execution_count"`
		ID       string     `json:"id"`
		Metadata struct{}   `json:"metadata"`
		Outputs  []struct{} `json:"outputs"`
		Source   []string   `json:"source"`
	}
	var cells []cell
	for line := range strings.Lines(python) {
		if len(cells) == 0 || strings.HasPrefix(line, "def ") || strings.HasPrefix(line, "class ") {
			cells = append(cells, cell{Type: "code", ID: fmt.Sprintf("c%07x", len(cells)), Outputs: []struct{}{}})
		}
		last := &cells[len(cells)-1]
		last.Source = append(last.Source, line)
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	notebook := object{"cells": cells, "metadata": object{"language_info": object{"name": "python"}}, "nbformat": 4, "nbformat_minor": 5}
	_ = encoder.Encode(notebook) // strings and numbers always encode
	return out.String()
}

// undoDeletion has the same calls both ways, so only the replies differ.
func undoDeletion(folder fixture.Tree) chore {
	files := fixture.Tree{}
	for path, content := range folder {
		files["container/"+path] = content
	}
	script := func(a *agent) string {
		a.call("delete_file", object{"path": "container", "recursive": true})
		a.call("undo", object{})
		return ""
	}
	return chore{name: "Undo a deleted folder", files: files, released: script, brief: script}
}
