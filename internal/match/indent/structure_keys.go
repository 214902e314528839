package indent

import (
	"slices"
	"strings"
)

// keyChecker is the part of a checker for YAML, whose blocks are the keys and list items at a column.
type keyChecker struct {
	style style
	// open are the mappings and lists around the last line, the outermost first.
	open []collection
	// awaitsValue says that the last line ended in a key or a bare "-".
	awaitsValue bool
}

// collection is a mapping or a list. A list may stand at the same column as the key that holds it.
type collection struct {
	column int
	isList bool
}

func (k *keyChecker) isOpenAt(indent string) bool {
	return slices.ContainsFunc(k.open, func(c collection) bool { return c.column == len(indent) })
}

func (k *keyChecker) grade(l line) grade {
	if l.code == "---" {
		k.open, k.awaitsValue = nil, false
		return soundIf(l.indent == "", broken)
	}
	own := collection{column: len(l.indent), isList: isItem(l.code)}
	if !own.isList && !isKey(l.code) {
		return k.gradeValue(own.column)
	}
	g := k.gradeEntry(own)
	k.open = slices.DeleteFunc(k.open, func(c collection) bool {
		return c.column > own.column || c.column == own.column && (c.isList || !own.isList)
	})
	// "- - a: 1" opens two lists and a mapping.
	code := l.code
	for isItem(code) {
		k.open = append(k.open, collection{own.column, true})
		marker := listMarker(code)
		own.column, code = own.column+marker, code[min(marker, len(code)):]
	}
	if isKey(code) {
		k.open = append(k.open, collection{column: own.column})
	}
	k.awaitsValue = code == "" || strings.HasSuffix(code, ":") || endsInProperty(code)
	return g
}

// gradeEntry grades a key or an item.
func (k *keyChecker) gradeEntry(own collection) grade {
	if len(k.open) == 0 {
		return sound
	}
	parent := k.open[len(k.open)-1]
	listUnderKey := own.isList && !parent.isList && own.column == parent.column
	switch {
	case k.awaitsValue && listUnderKey:
		return sound
	case k.awaitsValue && own.column > parent.column:
		return soundIf(k.style.isStep("", strings.Repeat(" ", own.column-parent.column)), odd)
	case !slices.Contains(k.open, own) && own.column >= k.open[0].column:
		return broken
	}
	// A key with nothing under it is legal, but rare.
	return soundIf(!k.awaitsValue, odd)
}

// gradeValue grades a line of a value that goes on below its key.
func (k *keyChecker) gradeValue(column int) grade {
	k.awaitsValue = false
	if len(k.open) == 0 {
		return sound
	}
	beyond := column - k.open[len(k.open)-1].column
	if beyond <= 0 {
		return broken
	}
	return soundIf(k.style.isHang("", strings.Repeat(" ", beyond)), odd)
}

// gradeScalar grades the first line under "|" or ">", which sets the margin of the rest.
func (k *keyChecker) gradeScalar(l line) grade {
	if len(k.open) == 0 {
		return sound
	}
	return soundIf(k.style.isStep(strings.Repeat(" ", k.open[len(k.open)-1].column), l.indent), odd)
}

func isItem(code string) bool { return code == "-" || strings.HasPrefix(code, "- ") }

func isKey(code string) bool {
	if strings.HasPrefix(code, "{") || strings.HasPrefix(code, "[") {
		return false
	}
	if quote := code[:min(1, len(code))]; quote == `"` || quote == "'" {
		_, after, _ := strings.Cut(code[1:], quote)
		return strings.HasPrefix(after, ":")
	}
	return strings.HasSuffix(code, ":") || strings.Contains(code, ": ")
}

// endsInProperty reports whether a line ends in an anchor or a tag, as "base: &defaults" does.
func endsInProperty(code string) bool {
	last := code[strings.LastIndexByte(code, ' ')+1:]
	return strings.HasPrefix(last, "&") || strings.HasPrefix(last, "!")
}
