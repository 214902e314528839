package text

import "strings"

// Distance returns the Levenshtein distance between two strings, in bytes.
// It takes time in proportion to the product of their lengths.
func Distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// NameDistance is Distance for names that a caller mistyped: it ignores letter case, and looks at
// the first 255 bytes only.
func NameDistance(a, b string) int {
	const longestName = 255
	return Distance(strings.ToLower(Clip(a, longestName)), strings.ToLower(Clip(b, longestName)))
}
