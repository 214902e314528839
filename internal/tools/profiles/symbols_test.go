package profiles_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
)

func TestOutlineRows(t *testing.T) {
	d := newDesk(t, 4096, fixture.Tree{"a.md": "# Kiln\n## Heat\n### Slowly\ntext\n# Glaze\n"})
	for symbol, want := range map[string]string{
		"":     "1-4\t# Kiln\n2-4\t  ## Heat\n3-4\t    ### Slowly\n5-5\t# Glaze",
		"Heat": "2-4\t## Heat\n3-4\t  ### Slowly",
	} {
		if got := d.call("read_file", object{"path": "a.md", "outline": true, "symbol": symbol}).Text; got != want {
			t.Errorf("inside %q:\n%s", symbol, got)
		}
	}
}

func TestPagesOfOutlinesAndSymbolsLoseNothing(t *testing.T) {
	var source strings.Builder
	source.WriteString("package p\nfunc long() {\n" + strings.Repeat("\tstep()\n", 700) + "}\n")
	for i := range 700 {
		fmt.Fprintf(&source, "func f%d() {}\n", i)
	}
	for _, limit := range []int{512, 4096, 48 << 10} {
		d := newDesk(t, limit, fixture.Tree{"a.go": source.String()})
		if all := strings.Join(d.pages("read_file", object{"path": "a.go", "outline": true}), "\n"); strings.Count(all, "\tfunc f") != 700 {
			t.Errorf("in %d bytes, the outline's pages have %d functions", limit, strings.Count(all, "\tfunc f"))
		}
		all := strings.Join(d.pages("read_file", object{"path": "a.go", "symbol": "long"}), "\n")
		if strings.Count(all, "step()") != 700 || !strings.HasSuffix(all, "703\t}") {
			t.Errorf("in %d bytes, the symbol's pages have %d steps", limit, strings.Count(all, "step()"))
		}
	}
}
