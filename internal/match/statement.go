package match

import (
	"slices"
	"strings"
)

// opensBlock reports whether the line after this one is expected to be deeper.
func opensBlock(line string) bool {
	line = trim(line)
	last := lastRune(line)
	tag := last == '>' && !strings.Contains(line, "</") && !strings.HasSuffix(line, "/>")
	return len(trackBrackets(nil, line)) > 0 || tag || strings.ContainsRune(`:{([\=|&`, last) ||
		strings.HasSuffix(line, " then") || strings.HasSuffix(line, " do") || line == "else" ||
		strings.HasPrefix(line, "- ") && strings.Contains(line, ": ")
}

// startsBody reports whether a line surely opens a block, and no continuation.
func startsBody(line string) bool {
	line = trim(line)
	return strings.HasSuffix(line, "{") || strings.HasSuffix(line, ":") && listMarker(line) == 0 || strings.HasSuffix(line, " then") || strings.HasSuffix(line, " do")
}

// awaitsBody reports whether a line heads a block with no mark at its end, as "if (x)" or "def f" may.
func awaitsBody(line string) bool {
	words := strings.Fields(line)
	if open := strings.IndexByte(line, '('); open >= 0 && len(strings.Fields(line[:open])) == 1 {
		// What follows the condition is the body.
		if _, after, closed := strings.Cut(line, ") "); closed && isWord(firstRune(after)) {
			return false
		}
	}
	return startsWithWord(trimLeft(line), " if unless for foreach while until def case ") &&
		!strings.ContainsRune(";},", lastRune(trim(line))) && !startsWithWord(words[len(words)-1], dividingWords)
}

// endsStatement reports whether the line after this one is surely neither its body nor its continuation.
func endsStatement(line string) bool {
	line = trim(line)
	last := lastRune(line)
	return last == ';' || (isWord(last) || strings.ContainsRune(`)]}"'`, last)) && !opensBlock(line) && !startsWithBlockWord(line)
}

// startsStatement reports whether a line surely neither continues the one above nor divides or ends a block.
func startsStatement(line string) bool {
	line = trim(line)
	return isWord(firstRune(line)) && (startsBody(line) && !startsWithWord(line, dividingWords) || !startsWithBlockWord(line))
}

// The words with which blocks are opened without a bracket, and those that stand at the depth of that opening.
const (
	openingWords  = " if unless for foreach while until do loop repeat def function local class module begin try with switch "
	dividingWords = " else elif elsif elseif case when default catch except rescue ensure finally end fi done esac public private protected "
)

func firstWord(s string) string { return s[:len(s)-len(strings.TrimLeftFunc(s, isWord))] }

func startsWithWord(line, words string) bool { return strings.Contains(words, " "+firstWord(line)+" ") }

func startsWithBlockWord(line string) bool {
	return startsWithWord(line, openingWords) || startsWithWord(line, dividingWords)
}

// alignsWithBracket reports whether a column is the one after a bracket that the line leaves open, give or take a space.
func alignsWithBracket(line string, column int) bool {
	near := line[min(len(line), max(0, column-2)):min(len(line), column+1)]
	return len(trackBrackets(nil, line)) > 0 && !strings.ContainsRune("([{", lastRune(trim(line))) && strings.ContainsAny(near, "([")
}

// continuesStatement reports whether a line starts with an operator that needs something before it.
func continuesStatement(line string) bool {
	sign, _, _ := strings.Cut(trimLeft(line), " ")
	return strings.HasPrefix(sign, ".") && !strings.HasPrefix(sign, "...") || slices.Contains([]string{"+", "&&", "||", "|", "?", ":", "=", "<<", "|>", "??"}, sign)
}
