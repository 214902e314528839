package check

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/filewright/filewright/internal/lang"
)

// jsonParser checks a JSON file by the dialect that its name or its text shows.
func jsonParser(change Change, language lang.Name) parseFunc {
	name := strings.ToLower(filepath.Base(change.Path))
	return func(ctx context.Context, src string) ([]flaw, error) {
		flaws, err := parseJSON(src)
		switch {
		case len(flaws) == 0:
			return nil, err
		case language == lang.JSONC, namesJSONC(change.Path, name), !namesStrictJSON(name) && showsJSONC(change.Before, src):
			return parseJSON(blankCommas(blankComments(src)))
		case !namesStrictJSON(name) && showsJSONLines(change.Before, src):
			return parseJSONLines(ctx, src)
		}
		return flaws, nil
	}
}

// typeScriptSettings matches the key or the schema by which a tsconfig.json is known under any name,
// such as the "base.json" that the packages of a repository share.
var typeScriptSettings = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"compilerOptions"\s*:|schemastore\.org/[jt]sconfig`)
})

// showsJSONC reports whether a file's text shows that its readers accept comments and trailing commas.
func showsJSONC(before, src string) bool {
	isNewWithComments := strings.TrimSpace(before) == "" && hasComments(src)
	return isJSONC(before) || isNewWithComments || typeScriptSettings().MatchString(src)
}

// showsJSONLines reports whether a file holds a value a line, as logs and exports named .json often do.
func showsJSONLines(before, src string) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(src), "\n")
	wasIndented := strings.Contains(strings.TrimSpace(before), "\n ")
	return rest != "" && json.Valid([]byte(first)) && !wasIndented
}

func namesStrictJSON(name string) bool {
	return name == "package.json" || name == "package-lock.json" || name == "composer.json"
}

// namesJSONC reports whether the tools that read a file of this name accept comments.
func namesJSONC(path, name string) bool {
	prefixes := []string{
		"tsconfig", "jsconfig", "tslint", "tsdoc", "typedoc", "api-extractor", "deno.", "turbo.", "nx.", "rush.", "biome.",
		"devcontainer", "appsettings", "launchsettings", "global.", "language-configuration", "cspell", "pyrightconfig",
		"renovate", "wrangler", "babel.config", "angular.", "keybindings.", "opencode.",
		".eslintrc", ".babelrc", ".jshintrc", ".mocharc", ".oxlintrc", ".oxfmtrc", ".markdownlint", ".cspell", ".devcontainer", ".renovaterc", ".luarc",
	}
	hasKnownStart := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	isForVSCode := strings.Contains(name, ".code-") || strings.HasSuffix(name, "-color-theme.json")
	if isForVSCode || hasKnownStart || strings.Contains(name, "tsconfig") {
		return true
	}
	switch filepath.Base(filepath.Dir(path)) {
	case ".vscode", ".devcontainer", ".zed", "zed", ".cursor", ".theia", "snippets":
		return true
	case "User":
		return name == "settings.json" || name == "tasks.json" || name == "mcp.json"
	}
	return false
}

func hasComments(src string) bool { return blankComments(src) != src }

// isJSONC reports whether a text uses comments or trailing commas. A text with a trailing comma
// and no comment may just as well be broken, but then it was so before.
func isJSONC(src string) bool { return blankCommas(blankComments(src)) != src }

func parseJSON(src string) ([]flaw, error) {
	data := []byte(src)
	if json.Valid(data) || strings.TrimSpace(src) == "" {
		return nil, nil
	}
	err := json.Unmarshal(data, new(json.RawMessage))
	failure, ok := errors.AsType[*json.SyntaxError](err)
	switch {
	case !ok:
		return nil, err
	case strings.Contains(failure.Error(), "exceeded max depth"):
		return nil, errTooDeep
	}
	return []flaw{{int(failure.Offset) - 1, failure.Error()}}, nil
}

func parseJSONLines(_ context.Context, src string) ([]flaw, error) {
	var all []flaw
	offset := 0
	for line := range strings.Lines(src) {
		flaws, err := parseJSON(line)
		if err != nil {
			return nil, err
		}
		for _, f := range flaws {
			all = append(all, flaw{offset + f.offset, f.message})
		}
		offset += len(line)
		if len(all) >= maxProblems {
			break
		}
	}
	return all, nil
}

// blankComments turns comments into spaces. An unclosed one stays, for the parser to find.
func blankComments(src string) string {
	out := []byte(src)
	for i := 0; i < len(src); i++ {
		length := 0
		switch {
		case src[i] == '"':
			i = closingQuote(src, i)
		case strings.HasPrefix(src[i:], "//"):
			comment, _, _ := strings.Cut(src[i:], "\n")
			length = len(comment)
		case strings.HasPrefix(src[i:], "/*"):
			body, _, closed := strings.Cut(src[i+2:], "*/")
			if !closed {
				return string(out)
			}
			length = len(body) + len("/**/")
		}
		if length > 0 {
			copy(out[i:], strings.Repeat(" ", length))
			i += length - 1
		}
	}
	return string(out)
}

// blankCommas turns each comma between a last item and its closing bracket into a space.
func blankCommas(src string) string {
	out := []byte(src)
	var last byte
	for i := 0; i < len(src); i++ {
		switch src[i] {
		case ' ', '\t', '\r', '\n':
			continue
		case '"':
			i = closingQuote(src, i)
		case ',':
			next := strings.TrimLeft(src[i+1:], " \t\r\n")
			if last != '[' && last != '{' && (strings.HasPrefix(next, "]") || strings.HasPrefix(next, "}")) {
				out[i] = ' '
			}
		}
		last = src[i]
	}
	return string(out)
}

// closingQuote returns the offset at which the string that opens at start ends.
func closingQuote(src string, start int) int {
	for i := start + 1; i < len(src); i++ {
		switch src[i] {
		case '"':
			return i
		case '\\':
			i++
		}
	}
	return len(src) - 1
}
