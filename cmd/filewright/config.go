package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/pflag"

	"github.com/filewright/filewright/internal/text"
)

// maxConfigBytes bounds the config file.
const maxConfigBytes = 1 << 20

// load fills in the settings that no flag gave: from the environment, and then from the config file.
func (s *settings) load() error {
	var failure error
	s.flags.VisitAll(func(flag *pflag.Flag) {
		name := variableName(flag.Name)
		if flag.Name == "read-only" && os.Getenv(name) == "" {
			name = variableName(readOnlyAlias)
		}
		if value := os.Getenv(name); value != "" && !flag.Changed {
			values := []string{value}
			if flag.Value.Type() == "stringArray" {
				values = splitList(value)
			}
			if err := s.setAll(flag, values); err != nil {
				failure = fmt.Errorf("%s=%s: %w", name, text.QuoteName(value), err)
			}
		}
	})
	if failure != nil {
		return failure
	}
	// The default file is protected even while it is missing, or an agent could supply it.
	path := defaultConfigPath()
	if path != "" {
		s.options.ConfigFiles = append(s.options.ConfigFiles, path)
	}
	if s.config != "" {
		path = s.config
		s.options.ConfigFiles = append(s.options.ConfigFiles, path)
	}
	err := s.loadFile(path)
	s.settleRights()
	if err == nil || s.config == "" && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, errNoFolder)) {
		return nil
	}
	return fmt.Errorf("config file %s: %w", text.QuoteName(path), err)
}

func variableName(flag string) string {
	return "FILEWRIGHT_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// splitList cuts a variable's value at the commas that are not inside the braces of a glob.
func splitList(list string) []string {
	var items []string
	depth, start := 0, 0
	for i, r := range list + "," {
		switch {
		case r == '{':
			depth++
		case r == '}':
			depth--
		case r == ',' && (depth <= 0 || i == len(list)):
			if item := strings.TrimSpace(list[start:i]); item != "" {
				items = append(items, item)
			}
			start = i + 1
		}
	}
	return items
}

func (s *settings) setAll(flag *pflag.Flag, values []string) error {
	if _, isList := flag.Value.(pflag.SliceValue); !isList && len(values) != 1 {
		return errors.New("give one value, not a list")
	}
	for _, value := range values {
		if flag.Value.Type() == "bool" {
			value = spellBool(value)
		}
		if err := flag.Value.Set(value); err != nil && flag.Value.Type() == "bool" {
			return errors.New("use true or false")
		} else if err != nil {
			return err
		}
	}
	flag.Changed = true
	return nil
}

func spellBool(word string) string {
	switch strings.ToLower(word) {
	case "yes", "on":
		return "true"
	case "no", "off":
		return "false"
	}
	return word
}

// errNoFolder means that a part of the config file's path is not a folder that can be entered.
var errNoFolder = errors.New("its folder cannot be opened")

func readConfig(path string) ([]byte, error) {
	if info, err := os.Stat(filepath.Dir(path)); path == "" || err != nil || !info.IsDir() {
		return nil, errNoFolder
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, maxConfigBytes+1)) // a pipe has no size to ask for
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if len(raw) > maxConfigBytes {
		return nil, fmt.Errorf("it is larger than %s", text.Size(maxConfigBytes))
	}
	// Windows editors and shells add a BOM, or write UTF-16.
	doc, err := text.Decode("it", string(raw), "")
	if err != nil {
		return nil, errors.New("it is not a text file")
	}
	return []byte(doc.Text), nil
}

func (s *settings) loadFile(path string) error {
	source, err := readConfig(path)
	if err != nil {
		return err
	}
	var keys map[string]any
	if err := toml.Unmarshal(source, &keys); err != nil {
		return explainTOML(err)
	}
	if err := s.programs.decode(source); err != nil {
		return err
	}
	delete(keys, "formatter")
	delete(keys, "server")
	spellings := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		flag := s.flags.Lookup(strings.ReplaceAll(key, "_", "-"))
		if flag == nil || flag.Name == "config" {
			return fmt.Errorf("there is no setting %q. Did you mean %s?", key, s.nearestSetting(key))
		}
		if other, twice := spellings[flag.Name]; twice {
			return fmt.Errorf("%s and %s are one setting. Keep one of them", other, key)
		}
		spellings[flag.Name] = key
		if flag.Changed {
			continue
		}
		values, err := configValues(keys[key])
		if flag.Name == "root" || flag.Name == "state-dir" {
			anchorPaths(values, filepath.Dir(path))
		}
		if err == nil {
			err = s.setAll(flag, values)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

// decode reads the tables of formatters and servers, and refuses an unknown key in one.
func (p *programs) decode(source []byte) error {
	err := toml.NewDecoder(bytes.NewReader(source)).DisallowUnknownFields().Decode(p)
	unknown, ok := errors.AsType[*toml.StrictMissingError](err)
	if !ok {
		return explainTOML(err)
	}
	for _, missing := range unknown.Errors {
		if key := missing.Key(); len(key) > 1 && (key[0] == "formatter" || key[0] == "server") {
			return fmt.Errorf("a [[%s]] has no key %q", key[0], key[1])
		}
	}
	return nil // the other keys are settings
}

func explainTOML(err error) error {
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := decodeErr.Position()
		return fmt.Errorf("line %d, column %d: %w", line, column, err)
	}
	return err
}

// configValues returns a TOML value as the words that a flag would be given.
func configValues(value any) ([]string, error) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var words []string
	for _, item := range items {
		switch item.(type) {
		case string, bool, int64:
			words = append(words, fmt.Sprint(item))
		default:
			return nil, errors.New("use a string, a whole number, true or false, or a list of strings")
		}
	}
	return words, nil
}

// anchorPaths makes relative paths mean the same wherever the program starts.
func anchorPaths(paths []string, dir string) {
	for i, path := range paths {
		if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~") {
			paths[i] = filepath.Join(dir, path)
		}
	}
}

func (s *settings) nearestSetting(key string) string {
	var names []string
	s.flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return slices.MinFunc(names, func(a, b string) int { return text.NameDistance(a, key) - text.NameDistance(b, key) })
}
