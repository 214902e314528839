package lsp

import (
	"path/filepath"
	"strings"
	"time"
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
}

// defaultQuiet is the profile's quiet for a server from the config.
const defaultQuiet = 200 * time.Millisecond

func knownServers() []profile {
	list := strings.Fields
	return []profile{{
		ServerConfig: ServerConfig{"gopls", list("gopls"), list(".go")},
		// With these, each change is checked at once and in full, between two progress reports.
		options:      `{"diagnosticsDelay": "0s", "verboseWorkDoneProgress": true}`,
		manifests:    list("go.mod go.sum go.work"),
		wholeProject: true,
	}, {
		ServerConfig: ServerConfig{"pyright", list("pyright-langserver --stdio"), list(".py .pyi")},
		manifests:    list("pyproject.toml pyrightconfig.json"),
	}, {
		ServerConfig: ServerConfig{"typescript-language-server", list("typescript-language-server --stdio"), list(".ts .tsx .mts .cts .js .jsx .mjs .cjs")},
		// Type acquisition would download packages.
		options:     `{"disableAutomaticTypingAcquisition": true, "tsserver": {"useSyntaxServer": "never"}}`,
		viaTSServer: true,
	}, {
		ServerConfig: ServerConfig{"rust-analyzer", list("rust-analyzer"), list(".rs")},
		manifests:    list("Cargo.toml"),
		quiet:        500 * time.Millisecond,
		wholeProject: true,
		checksDisk:   true,
	}, {
		// The index would be written into the workspace.
		ServerConfig: ServerConfig{"clangd", list("clangd --background-index=false --use-dirty-headers --log=error"), list(".c .h .cc .cpp .cxx .hh .hpp .hxx")},
		manifests:    list("compile_commands.json compile_flags.txt"),
	}}
}

// profileOf lets a configured server that has a known one's name inherit its habits.
func profileOf(config ServerConfig) profile {
	for _, known := range knownServers() {
		if known.Name == config.Name {
			known.ServerConfig = config
			return known
		}
	}
	return profile{ServerConfig: config, quiet: defaultQuiet}
}

// languageID returns the protocol's name for a file's language, which is mostly its extension.
func languageID(path string) string {
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	for id, extensions := range map[string]string{
		"python": "py pyi", "rust": "rs", "c": "h", "cpp": "cc cxx hh hpp hxx", "csharp": "cs", "fsharp": "fs",
		"typescript": "ts mts cts", "typescriptreact": "tsx", "javascript": "js mjs cjs", "javascriptreact": "jsx",
		"ruby": "rb", "kotlin": "kt kts", "haskell": "hs", "elixir": "ex exs", "erlang": "erl", "ocaml": "ml mli",
		"perl": "pl pm", "clojure": "clj", "shellscript": "sh bash", "powershell": "ps1", "markdown": "md",
		"yaml": "yml", "latex": "tex", "terraform": "tf", "objective-c": "m", "objective-cpp": "mm",
	} {
		if strings.Contains(" "+extensions+" ", " "+extension+" ") {
			return id
		}
	}
	return extension
}
