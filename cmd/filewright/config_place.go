package main

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"

	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/workspace"
)

// configInXDG is set where XDG_CONFIG_HOME says where programs keep their configs.
const configInXDG = runtime.GOOS != "darwin" && runtime.GOOS != "windows"

func configIn(dir string) string { return filepath.Join(dir, "filewright", "config.toml") }

// defaultConfigPath returns "" only for a user with no home at all.
func defaultConfigPath() string {
	if dir, err := os.UserConfigDir(); err == nil && filepath.IsAbs(dir) {
		return configIn(dir)
	}
	// XDG_CONFIG_HOME is relative, or a client has started the server with no HOME.
	home, _ := os.UserHomeDir()
	if !filepath.IsAbs(home) {
		account, err := user.Current()
		if err != nil || !filepath.IsAbs(account.HomeDir) {
			return ""
		}
		home = account.HomeDir
	}
	switch runtime.GOOS {
	case "darwin":
		return configIn(filepath.Join(home, "Library", "Application Support"))
	case "windows":
		return configIn(filepath.Join(home, "AppData", "Roaming"))
	}
	return configIn(filepath.Join(home, ".config"))
}

// loadSettings loads the settings, and says if a variable that should move the config or the history does not.
// The XDG specification has a relative path ignored. It would also lead into the workspace, where an agent writes.
func (a *app) loadSettings() error {
	s := &a.settings
	if err := s.load(); err != nil {
		return err
	}
	if dir, relative := relativeVariable("XDG_CONFIG_HOME"); relative && configInXDG && s.config == "" {
		ignored := fmt.Sprintf("XDG_CONFIG_HOME=%s is not an absolute path, so it is ignored", text.QuoteName(dir))
		if expanded, err := workspace.ExpandHome(dir); err == nil {
			dir = expanded
		}
		if exists(configIn(dir)) && !exists(defaultConfigPath()) {
			return fmt.Errorf("%s, and so would be the settings in %s. Make it absolute, or name that file with --config", ignored, text.QuoteName(configIn(dir)))
		}
		a.stderr.plain(fmt.Sprintf("Warning: %s. The config file is %s.", ignored, text.QuoteName(defaultConfigPath())))
	}
	if dir, relative := relativeVariable("XDG_STATE_HOME"); relative && s.options.StateDir == "" {
		a.stderr.plain(fmt.Sprintf("Warning: XDG_STATE_HOME=%s is not an absolute path, so it is ignored. The history is in %s.", text.QuoteName(dir), text.QuoteName(s.stateDir())))
	}
	return nil
}

func relativeVariable(name string) (path string, relative bool) {
	path = os.Getenv(name)
	return path, path != "" && !filepath.IsAbs(path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
