//go:build interop

package glob

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
)

const askMinimatch = `
const { Minimatch } = require("minimatch");
const { patterns, paths } = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(patterns.map(p => { const m = new Minimatch(p, { dot: true, nonegate: true }); return paths.map(path => m.match(path)); })));`

func TestExtendedAgreesWithMinimatch(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	join := func(pieces string, most int, separator string) string {
		all := strings.Fields(pieces)
		picked := make([]string, 1+rng.IntN(most))
		for i := range picked {
			picked[i] = all[rng.IntN(len(all))]
		}
		return strings.Join(picked, separator)
	}
	var ask struct {
		Patterns []string `json:"patterns"`
		Paths    []string `json:"paths"`
	}
	for range 3000 {
		pattern := join(`a b 1 .js * * ? [ab] [!a] []a] [[:digit:]] [[:upper:]b] @(a|b) ?(a) +(a|1) *(b|+(1)) !(a) !(*.js|b) {a,b} {a,{1..2}} {a} \* é`, 3, "")
		ask.Patterns = append(ask.Patterns, []string{pattern, pattern, "**/" + pattern, pattern + "/**", "{a,*/b}/" + pattern, "a/**/" + pattern}[rng.IntN(6)])
	}
	for range 150 {
		ask.Paths = append(ask.Paths, []string{"", "", "a/", "a/b/"}[rng.IntN(4)]+join("a a b 1 2 .js A é * ] {a}", 3, ""))
	}
	input, err := json.Marshal(ask)
	if err != nil {
		t.Fatal(err)
	}
	node := exec.Command("node", "-e", askMinimatch)
	node.Dir, node.Stdin = "../../../interop", bytes.NewReader(input)
	output, err := node.Output()
	var want [][]bool
	if err != nil || json.Unmarshal(output, &want) != nil {
		t.Fatalf("node: %v", err)
	}
	for i, pattern := range ask.Patterns {
		e, err := CompileExtended(pattern)
		if err != nil {
			t.Fatalf("%s: %v", pattern, err)
		}
		for j, path := range ask.Paths {
			if e.Match(path) != want[i][j] {
				t.Errorf("%s on %s is not %t", pattern, path, want[i][j])
				break
			}
		}
	}
}
