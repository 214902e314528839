package clients

import "strings"

// hookShell is the language in which a client reads a hook's command.
type hookShell int

const (
	// posixShell also stands for fish, which Codex uses if it is the person's shell.
	posixShell hookShell = iota
	powerShell
)

func shellFor(goos string) hookShell {
	if goos == "windows" {
		return powerShell
	}
	return posixShell
}

// line returns a command that runs some words and then succeeds, whatever became of them. A Filewright
// that has been deleted, or replaced by a version without hooks, must not stop the agent: every client
// blocks the tool for the status 2, and Gemini CLI also for 127.
func (s hookShell) line(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = s.quote(word)
	}
	if s == powerShell {
		return "& " + strings.Join(quoted, " ") + "; exit 0"
	}
	return strings.Join(quoted, " ") + " || true"
}

// powerShellQuotes all open and close a literal string there.
const powerShellQuotes = "'‘’‚‛"

func (s hookShell) quote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	if s == powerShell {
		var pairs []string
		for _, quote := range strings.Split(powerShellQuotes, "") {
			pairs = append(pairs, quote, quote+quote)
		}
		return "'" + strings.NewReplacer(pairs...).Replace(word) + "'"
	}
	if word != "" && strings.Trim(word, plain+"0123456789_./:") == "" {
		return word
	}
	// fish reads a backslash even inside quotes, and Gemini CLI replaces $NAME before any shell sees it.
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`, `$`, `$''`).Replace(word) + "'"
}

// words returns the words of the first command in a line, with no expansion. It reads what line writes,
// and the quoting that a person would use.
func (s hookShell) words(line string) (words []string) {
	if s == powerShell {
		line = strings.TrimPrefix(line, "& ")
	}
	var word []rune
	inWord := false
	for rest := []rune(line); len(rest) > 0 && !strings.ContainsRune(";|&<>\n", rest[0]); {
		if rest[0] == ' ' || rest[0] == '\t' {
			if inWord {
				words = append(words, string(word))
			}
			word, inWord, rest = nil, false, rest[1:]
			continue
		}
		var piece []rune
		piece, rest = s.cutPiece(rest)
		word, inWord = append(word, piece...), true
	}
	if inWord {
		words = append(words, string(word))
	}
	return words
}

// cutPiece takes one character, escape or quoted string from the start of a line, and returns what it stands for.
func (s hookShell) cutPiece(line []rune) (piece, rest []rune) {
	closers := "'"
	if s == powerShell {
		closers = powerShellQuotes
	}
	switch first := line[0]; {
	case first == '\\' && s == posixShell && len(line) > 1:
		return line[1:2], line[2:]
	case first == '"':
		closers = `"`
	case !strings.ContainsRune(closers, first):
		return line[:1], line[1:]
	}
	closesAt := func(i int) bool { return i < len(line) && strings.ContainsRune(closers, line[i]) }
	for i := 1; i < len(line); i++ {
		if closesAt(i) {
			isDoubled := s == powerShell && closesAt(i+1)
			if !isDoubled {
				return piece, line[i+1:]
			}
			i++
		}
		piece = append(piece, line[i])
	}
	return piece, nil
}
