package lsp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/filewright/filewright/internal/child"
)

// TypeScript has two servers. Up to version 6 it ships tsserver, which typescript-language-server wraps.
// From version 7 on it has no tsserver, and tsc speaks the protocol itself.
const (
	nativeTypeScript      = "tsc"
	wrappedTypeScript     = "typescript-language-server"
	firstNativeTypeScript = 7
)

// Programs returns the custom and known servers, in order of preference. One that is installed but cannot
// serve in the first root has no path, and its error says why.
func (p *Pool) Programs() []child.Program {
	root := ""
	if len(p.roots) > 0 {
		root = p.roots[0]
	}
	var programs []child.Program
	for _, server := range p.profiles {
		program := child.Locate(p.roots, server.Name, server.Command, server.Extensions)
		if err := p.checkUsable(server, root); err != nil && program.Err == nil {
			program.Path, program.Err = "", err
		}
		programs = append(programs, program)
	}
	return programs
}

// slotFor returns the place of the server for a file, or nil if none is installed.
//
// A custom server is chosen even if it is missing, and a typescript-language-server without a tsserver if
// there is no other, so that the user hears of it. An old tsc is just a compiler, and nobody expects more.
func (p *Pool) slotFor(path string) *slot {
	root := child.RootOf(p.roots, path)
	for i, server := range p.profiles {
		if !child.Handles(server.Extensions, path) {
			continue
		}
		if server.custom || p.isInstalled(server.Command[0]) && !p.passesOver(server, root) {
			return p.slot(slotKey{i, root})
		}
	}
	return nil
}

func (p *Pool) isInstalled(program string) bool {
	_, err := child.Find(p.roots, program)
	return err == nil
}

// passesOver reports whether the next server is the better one: tsc is too old, or the project has an
// older TypeScript of its own, whose verdict counts.
func (p *Pool) passesOver(server profile, root string) bool {
	if server.Name != nativeTypeScript {
		return false
	}
	projectHasOwn := hasTSServer(nearestTypeScript(root)) && p.isInstalled(wrappedTypeScript)
	return projectHasOwn || p.checkUsable(server, root) != nil
}

// checkUsable says why a known server that is installed would fail in a root.
func (p *Pool) checkUsable(server profile, root string) error {
	if server.custom {
		return nil
	}
	program, err := child.Find(p.roots, server.Command[0])
	if err != nil {
		return err
	}
	switch server.Name {
	case nativeTypeScript:
		return p.checkTSCServes(program)
	case wrappedTypeScript:
		return checkFindsTSServer(program, root)
	}
	return nil
}

func (p *Pool) checkTSCServes(program string) error {
	major, known := p.tscVersions.Load(program)
	if !known {
		const limit, longestAnswer = 20 * time.Second, 1 << 10
		ctx, cancel := context.WithTimeout(p.open, limit)
		defer cancel()
		answer, err := child.Run(ctx, child.Command{Roots: p.roots, Args: []string{program, "--version"}}, "", longestAnswer)
		if ctx.Err() != nil {
			return fmt.Errorf("it does not tell its version: %w", err)
		}
		version := 0
		_, _ = fmt.Sscanf(answer, "Version %d.", &version) // any other program of that name has version 0
		major, _ = p.tscVersions.LoadOrStore(program, version)
	}
	if version, _ := major.(int); version < firstNativeTypeScript {
		return fmt.Errorf("%s is older than TypeScript %d, the first to be a language server", program, firstNativeTypeScript)
	}
	return nil
}

// checkFindsTSServer looks where typescript-language-server does: in the project, and then beside itself.
// Finding no TypeScript at all proves nothing, since the program may be a launcher that lives elsewhere.
func checkFindsTSServer(program, root string) error {
	if resolved, err := filepath.EvalSymlinks(program); err == nil {
		program = resolved
	}
	inProject, besideProgram := nearestTypeScript(root), nearestTypeScript(filepath.Dir(program))
	isLauncher := besideProgram == "" && filepath.Base(program) != "cli.mjs"
	if hasTSServer(inProject) || hasTSServer(besideProgram) || isLauncher {
		return nil
	}
	return errors.New("it needs tsserver, which only TypeScript 6 and older have, and finds none. " +
		"For TypeScript 7, put its tsc on PATH, or name `tsc --lsp --stdio` as a server in the config")
}

// nearestTypeScript returns the folder of the TypeScript that a program in dir would load, or "".
func nearestTypeScript(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, home := range [...]string{"node_modules", ".vscode/pnpify", ".yarn/sdks"} {
			lib := filepath.Join(dir, filepath.FromSlash(home), "typescript", "lib")
			if _, err := os.Stat(lib); err == nil {
				return lib
			}
		}
	}
	return ""
}

func hasTSServer(lib string) bool {
	_, err := os.Stat(filepath.Join(lib, "tsserver.js"))
	return lib != "" && err == nil
}
