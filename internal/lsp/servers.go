package lsp

import (
	"strings"
	"time"

	"github.com/filewright/filewright/internal/lang"
)

// ServerConfig names a language server that speaks on standard input and output.
type ServerConfig struct {
	Name string `toml:"name"`
	// Command is the program, as a name on PATH or an absolute path, and its arguments.
	Command    []string `toml:"command"`
	Extensions []string `toml:"extensions"`
}

// profile is a server with what is known of its habits. The protocol has no message for "these
// diagnostics are complete", so each needs its own way to tell.
type profile struct {
	ServerConfig
	// custom is set for a server from the config.
	custom bool
	// options are the initializationOptions, as JSON.
	options string
	// manifests are the names of other files whose changes the server must hear of.
	manifests []string
	// quiet is how long a server that looks finished must stay so.
	quiet time.Duration
	// wholeProject is set if the server reports on files that are not open.
	wholeProject bool
	// checksDisk is set if some diagnostics come from a compiler that reads the saved files.
	checksDisk bool
	// viaTSServer is set if diagnostics are pulled with a command. That server's pushes have no
	// version, come late, and do not come at all for a file that stays clean.
	viaTSServer bool
	// listedFiles is a part of the log message which says that the server knows the project's files.
	// Until then, it may rename within one file and call that a success.
	listedFiles string
	// aliasesImports is set if a rename that starts at an imported name gives "import {old as new}",
	// and leaves the declaration alone.
	aliasesImports bool
}

// defaultQuiet is the profile's quiet for a server from the config.
const defaultQuiet = 200 * time.Millisecond

// knownServers are in order of preference.
func knownServers() []profile {
	list := strings.Fields
	scripts := lang.Extensions(lang.TypeScript, lang.TSX, lang.JavaScript)
	return []profile{{
		ServerConfig: ServerConfig{"gopls", list("gopls"), lang.Extensions(lang.Go)},
		// With these, each change is checked at once and in full, between two progress reports.
		options:      `{"diagnosticsDelay": "0s", "verboseWorkDoneProgress": true}`,
		manifests:    list("go.mod go.sum go.work"),
		wholeProject: true,
	}, {
		ServerConfig: ServerConfig{"pyright", list("pyright-langserver --stdio"), lang.Extensions(lang.Python)},
		listedFiles:  " source file", // "Found 12 source files" or "No source files found."
		manifests:    list("pyproject.toml pyrightconfig.json"),
	}, {
		ServerConfig:   ServerConfig{nativeTypeScript, list("tsc --lsp --stdio"), scripts},
		manifests:      list("tsconfig.json jsconfig.json package.json"),
		aliasesImports: true,
	}, {
		ServerConfig: ServerConfig{wrappedTypeScript, list("typescript-language-server --stdio"), scripts},
		// Type acquisition would download packages.
		options:        `{"disableAutomaticTypingAcquisition": true, "tsserver": {"useSyntaxServer": "never"}}`,
		viaTSServer:    true,
		aliasesImports: true,
	}, {
		ServerConfig: ServerConfig{"rust-analyzer", list("rust-analyzer"), lang.Extensions(lang.Rust)},
		manifests:    list("Cargo.toml"),
		quiet:        500 * time.Millisecond,
		wholeProject: true,
		checksDisk:   true,
	}, {
		// The index would be written into the workspace.
		ServerConfig: ServerConfig{"clangd", list("clangd --background-index=false --use-dirty-headers --log=error"), lang.Extensions(lang.C, lang.CPP)},
		manifests:    list("compile_commands.json compile_flags.txt"),
	}}
}

// profileOf lets a configured server that has a known one's name inherit its habits.
func profileOf(config ServerConfig) profile {
	for _, known := range knownServers() {
		if known.Name == config.Name {
			known.ServerConfig, known.custom = config, true
			return known
		}
	}
	return profile{ServerConfig: config, custom: true, quiet: defaultQuiet}
}
