package workspace

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/fixture"
)

func ignoresCase(t *testing.T) bool {
	t.Helper()
	_, err := os.Lstat(filepath.Join(fixture.Dir(t, fixture.Tree{"a": ""}), "A"))
	return err == nil
}

func TestRootsInAnotherLetterCase(t *testing.T) {
	if !ignoresCase(t) {
		t.Skip("letter case counts on this volume")
	}
	top := fixture.Dir(t, fixture.Tree{"Root/Lib/Vendor/v.txt": "", "Root/own.txt": ""})
	w := open(t, Config{Roots: []string{filepath.Join(top, "ROOT"), filepath.Join(top, "root", "lib", "vendor") + ":ro", filepath.Join(top, "rooT")}})
	if len(w.Roots()) != 2 {
		t.Errorf("got %d roots, want 2", len(w.Roots()))
	}
	for name, want := range map[string]fault.Code{
		"own.txt": "", "LIB/VENDOR/v.txt": fault.Denied, "Lib/Vendor/new/n.txt": fault.Denied, "lib/VENDOR": fault.Denied, ".": fault.Denied,
	} {
		p, err := w.ResolveEntry(filepath.Join(top, "rOOt", name))
		fixture.Must(t, err)
		if err := p.CheckWrite(Alter, false); (want == "") != (err == nil) || err != nil && !fault.Is(err, want) {
			t.Errorf("%s: got %v, want the code %q", name, err, want)
		}
	}
	// Deleting a folder checks what is inside it by joining names, without resolving them.
	above, err := w.ResolveEntry("LIB")
	fixture.Must(t, err)
	if inner := above.Join(filepath.Base(w.Roots()[1].Dir)); !inner.IsRoot() {
		t.Errorf("%s is not known for a root", inner)
	}
}

func TestAlignOnlyWhatIsTheSameFolder(t *testing.T) {
	top := fixture.Dir(t, fixture.Tree{"root/sub/": "", "ROOT/SUB/": ""})
	roots := []*Root{{Dir: filepath.Join(top, "root", "sub")}}
	for given, aligned := range map[string]string{"ROOT/SUB/File": "root/sub/File", "ROOT/Other": "root/Other", "Roots/SUB": "Roots/SUB"} {
		if !ignoresCase(t) {
			aligned = given
		}
		if got, want := alignWith(roots, filepath.Join(top, given)), filepath.Join(top, aligned); got != want {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
	}
}

func TestSecretsUnderFullCaseFolding(t *testing.T) {
	w := open(t, Config{Roots: []string{fixture.Dir(t, nil)}, Deny: []string{"first"}})
	for _, name := range []string{".ßh/config", ".ſſh/config", ".pgpaẞ"} {
		p, err := w.Resolve(name)
		fixture.Must(t, err)
		if err := p.CheckRead(false); !fault.Is(err, fault.Protected) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if got := outcome(w.Resolve("ﬁrﬆ")); got != "denied" {
		t.Errorf("got %s for a denied name in ligatures", got)
	}
}
