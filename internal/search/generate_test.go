package search

import (
	"math/rand/v2"
	"strings"
)

// generator makes trees, ignore rules and patterns from small vocabularies, so that they often meet.
type generator struct{ *rand.Rand }

func newGenerator(seed int) generator { return generator{rand.New(rand.NewPCG(uint64(seed), 0))} }

func (g generator) pick(from ...string) string { return from[g.IntN(len(from))] }

func (g generator) folder() string {
	path := ""
	for range g.IntN(4) {
		path += g.pick("a", "b", "src", ".hid", "x y") + "/"
	}
	return path
}

func (g generator) file() string {
	return g.folder() + g.pick("f", "ab", "main", ".dot", "é") + g.pick(".c", ".h", ".log", ".tar.gz", "")
}

func (g generator) word() string {
	return g.pick("alpha", "Alpha", "BETA_RESUME", "gamma_ray", "task", "ta\u017f\u212a", "Δέλτα", "δέλτα", "x", "42", "f(x)", "")
}

func (g generator) text(lines int) string {
	var out strings.Builder
	for range lines {
		for range g.IntN(4) {
			out.WriteString(g.word() + g.pick(" ", " ", "\t", "", "."))
		}
		out.WriteString("\n")
	}
	return out.String() + g.pick("", g.word())
}

func (g generator) glob() string {
	glob := g.pick("", "", "", "/", "**/")
	for range g.IntN(4) / 2 * (1 + g.IntN(2)) {
		glob += g.pick("a", "b", "src", "*", "**", "?", ".*", "x y") + "/"
	}
	return glob + g.pick("a", "b", "src", "f", "*", "**", "*.c", "*.[ch]", "*.[!c]", "*.{c,log}", "a*", "*a*", "?", "??.*", ".*", "main.*", `\f.c`, "é*", "*.tar.*")
}

func (g generator) ignoreFile() (name, rules string) {
	for range 1 + g.IntN(4) {
		rules += g.pick("", "", "", "!", "!", "#") + g.glob() + g.pick("", "", "", "/") + g.pick("\n", "\n", "\r\n", "  \n")
	}
	return g.folder() + g.pick(".gitignore", ".gitignore", ".ignore", ".git/info/exclude"), rules
}

func (g generator) tree() map[string]string {
	files := map[string]string{}
	for range 60 {
		files[g.file()] = g.text(g.IntN(8))
	}
	for range g.IntN(7) {
		name, rules := g.ignoreFile()
		files[name] = rules
	}
	files[g.folder()+"wide"] = asUTF16(g.text(4), g.IntN(2) == 0)
	files[g.folder()+"marked"] = "\uFEFF" + g.text(4)
	files[g.folder()+"binary"] = "\x00" + g.text(4)
	return files
}

func (g generator) pattern() Pattern {
	atom := func() string {
		return g.pick("alpha", "lph", "[A-Z]+_RESUME", "gamma_(ray|x)", "task", "δέλτα", "x", "[0-9]{2}", `f\(x\)`, "a.*a", "(?:ray)?x", "[ab]lpha")
	}
	p := Pattern{IgnoreCase: g.IntN(3) == 0, Word: g.IntN(5) == 0, Multiline: g.IntN(5) == 0}
	p.Text = g.pick(atom(), atom(), atom()+"|"+atom(), "^"+atom(), atom()+" ?$", atom()+`\s+`+atom(), atom()+".*"+atom())
	if g.IntN(8) == 0 {
		p.Text, p.Literal = g.pick("f(x)", "alpha.", "x x"), true
	}
	return p
}
