package notebook

import (
	"encoding/json"
	"strings"
	"unicode"

	"github.com/filewright/filewright/internal/text"
)

// LooksEscaped reports whether new text for a cell is written as the inside of a JSON string, by someone
// who read the file, and not as it is to stand in the cell. before is the source up to its place.
//
//	print(\"a\")       yes: code has no reason to escape these quotes
//	a = 1\nb = 2       yes: nor to have \n outside a string
//	a = 1\n",  "b = 2  yes: it ends one string of the source and starts another
//	re.split('\\s')    yes, though it could be either
//	print('a\nb')      no: as JSON it would break the line inside the string
//	$\nu$, \frac{a}    no: these are a line break and a form feed only by chance
//	print("a"), '\d'   no: JSON does not allow them
func LooksEscaped(before, newText string) bool {
	var decoded []string
	if !strings.Contains(newText, `\`) || json.Unmarshal([]byte(`["`+newText+`"]`), &decoded) != nil {
		return false
	}
	if strings.ContainsAny(strings.Join(decoded, ""), "\b\f") {
		return false
	}
	if len(decoded) > 1 || strings.Contains(newText, `\"`) || strings.Contains(newText, `\\`) {
		return true
	}
	lead := before[strings.LastIndexAny(before, text.CRLF)+1:]
	unquoted := outsideQuotes(lead + newText)[len(lead):]
	return strings.Contains(unquoted, `\n`) || strings.Contains(unquoted, `\u`)
}

// outsideQuotes returns a line with spaces in place of its strings, formulas and spans of code.
func outsideQuotes(line string) string {
	const stringPrefixes = "bfru"
	isLetter := func(at int) bool { return at >= 0 && at < len(line) && unicode.IsLetter(rune(line[at])) }
	blanked := []byte(strings.ReplaceAll(line, "$$", " $"))
	var quote byte
	for i, b := range blanked {
		isApostrophe := b == '\'' && isLetter(i-1) && isLetter(i+1) && !strings.Contains(stringPrefixes, line[i-1:i]) // "don't", but not "f'a'"
		switch {
		case quote != 0 && b == quote:
			quote = 0
		case quote != 0:
			blanked[i] = ' '
		case strings.IndexByte("'\"`$", b) >= 0 && !isApostrophe:
			quote = b
		}
	}
	return string(blanked)
}
