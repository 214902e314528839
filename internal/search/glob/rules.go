package glob

import (
	"strings"
	"unicode"
)

// Verdict is what a set of rules says about a path.
type Verdict uint8

// The verdicts.
const (
	Unmentioned Verdict = iota
	Ignore
	Keep
)

// Rules holds the lines of one ignore file. It is immutable.
type Rules struct {
	rules []rule
	// Most rules end in plain text, so a name need only meet those that end as it does.
	// Both lists are indexes into rules, in ascending order.
	byLastByte map[byte][]int32
	openEnded  []int32
}

type rule struct {
	Glob
	verdict    Verdict
	folderOnly bool
}

// ParseRules reads gitignore syntax, leaving out the lines that are not valid.
// It returns nil if there is no rule.
func ParseRules(source string) *Rules {
	set := &Rules{byLastByte: map[byte][]int32{}}
	for line := range strings.Lines(strings.TrimPrefix(source, "\uFEFF")) {
		r, ok := parseRule(line)
		if !ok {
			continue
		}
		if at := int32(len(set.rules)); r.suffix == "" {
			set.openEnded = append(set.openEnded, at)
		} else {
			last := r.suffix[len(r.suffix)-1]
			set.byLastByte[last] = append(set.byLastByte[last], at)
		}
		set.rules = append(set.rules, r)
	}
	if len(set.rules) == 0 {
		return nil
	}
	return set
}

func parseRule(line string) (rule, bool) {
	line = strings.TrimRight(line, "\r\n")
	if !strings.HasSuffix(line, `\ `) {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
	}
	if strings.HasPrefix(line, "#") {
		return rule{}, false
	}
	r := rule{verdict: Ignore}
	if rest, negated := strings.CutPrefix(line, "!"); negated {
		line, r.verdict = rest, Keep
	}
	line, r.folderOnly = strings.CutSuffix(line, "/")
	if line == "" {
		return rule{}, false
	}
	var err error
	r.Glob, err = Compile(line)
	r.bytewise = true
	return r, err == nil
}

// Match returns the verdict of the last rule that matches a path below the ignore file's folder.
// name is the path's last element. Its parents are the caller's business.
func (r *Rules) Match(path, name string, isFolder bool) Verdict {
	best := int32(-1)
	for _, list := range [][]int32{r.byLastByte[name[len(name)-1]], r.openEnded} {
		for i := len(list) - 1; i >= 0 && list[i] > best; i-- {
			if rule := &r.rules[list[i]]; (isFolder || !rule.folderOnly) && rule.Match(path, name) {
				best = list[i]
			}
		}
	}
	if best < 0 {
		return Unmentioned
	}
	return r.rules[best].verdict
}
