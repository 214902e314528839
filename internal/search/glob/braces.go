package glob

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Bounds on what the braces of an Extended pattern spell, since all of it is compiled.
const (
	maxSpellings    = 1000
	maxSpelledBytes = 64 << 10
)

var errTooManySpellings = errors.New("its braces spell more than 1000 alternatives or 64 KiB")

// expandBraces returns the patterns that {a,b} and {1..3} spell. Other braces are plain text.
func expandBraces(pattern string) (spellings []string, err error) {
	size := 0
	for waiting := []string{pattern}; len(waiting) > 0; {
		last := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		start, end, choices := firstBraces(last)
		if choices == nil {
			spellings, size = append(spellings, last), size+len(last)
		}
		for _, choice := range choices {
			waiting = append(waiting, last[:start]+choice+last[end:])
		}
		if len(waiting)+len(spellings) > maxSpellings || size > maxSpelledBytes {
			return nil, errTooManySpellings
		}
	}
	return spellings, nil
}

// firstBraces returns the place and the choices of the first pair of braces to close that has any.
func firstBraces(pattern string) (start, end int, choices []string) {
	var open [][]int // for each open brace, its place and those of its commas
	for i := 0; i < len(pattern); i++ {
		switch c, top := pattern[i], len(open)-1; {
		case c == '\\':
			i++
		case c == '{':
			open = append(open, []int{i})
		case c == ',' && top >= 0:
			open[top] = append(open[top], i)
		case c == '}' && top >= 0:
			open[top] = append(open[top], i)
			marks := open[top]
			for j := 1; j < len(marks); j++ {
				choices = append(choices, pattern[marks[j-1]+1:marks[j]])
			}
			if len(choices) == 1 {
				choices = sequence(choices[0])
			}
			open = open[:top]
			if choices != nil {
				return marks[0], i + 1, choices
			}
		}
	}
	return 0, 0, nil
}

var sequencePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(-?\d{1,9})\.\.(-?\d{1,9})|([a-z]\.\.[a-z]|[A-Z]\.\.[A-Z]))(?:\.\.-?(\d{1,9}))?$`)
})

// sequence returns what "1..3", "08..12..2" or "a..c" spells, up to just over the limit, and nil for other text.
func sequence(s string) (items []string) {
	m := sequencePattern().FindStringSubmatch(s)
	if m == nil {
		return nil
	}
	// The pattern has seen to it that these are numbers, or empty.
	from, _ := strconv.Atoi(m[1])
	to, _ := strconv.Atoi(m[2])
	step, _ := strconv.Atoi(m[4])
	padded := func(number string) bool {
		return len(strings.TrimPrefix(number, "-")) > 1 && strings.TrimPrefix(number, "-")[0] == '0'
	}
	format := "%d"
	if m[3] != "" {
		from, to, format = int(s[0]), int(s[3]), "%c"
	} else if padded(m[1]) || padded(m[2]) {
		format = fmt.Sprintf("%%0%dd", max(len(m[1]), len(m[2])))
	}
	step = max(step, 1)
	if to < from {
		step = -step
	}
	for n := from; min(from, to) <= n && n <= max(from, to) && len(items) <= maxSpellings; n += step {
		items = append(items, fmt.Sprintf(format, n))
	}
	return items
}
