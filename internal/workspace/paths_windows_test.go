package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/fixture"
)

func expectOutcomes(t *testing.T, w *Workspace, cases map[string]string) {
	t.Helper()
	for name, want := range cases {
		p, err := w.Resolve(name)
		if got := outcome(p, err); got != want {
			t.Errorf("Resolve(%q) = %s (%v), want %s", name, got, err, want)
		}
	}
}

func TestWindowsPathForms(t *testing.T) {
	const file = "Sub/File.txt"
	long := strings.Repeat("a folder with a long name/", 12) + "Deep.txt"
	top := fixture.Dir(t, fixture.Tree{"Root/" + file: "", "Root/" + long: "", "outside.txt": ""})
	root := filepath.Join(top, "Root")
	abs := filepath.Join(root, file)
	cases := map[string]string{
		`Sub\File.txt`: file, `.\Sub/..\Sub\\File.txt`: file, `SUB\file.TXT`: file, `SUB\New\Name.txt`: "Sub/New/Name.txt",
		abs: file, filepath.ToSlash(abs): file, strings.ToLower(abs): file, strings.ToUpper(abs): file, `\\?\` + abs: file,
		"file:///" + strings.Replace(strings.ToLower(filepath.ToSlash(abs)), ":", "%3A", 1): file, "file://" + filepath.ToSlash(abs): file,
		long: long, strings.ToUpper(filepath.Join(root, long)): long, "console.txt": "console.txt", "com10": "com10",
		`..\outside.txt`: "outside_workspace", abs[:3]: "outside_workspace", `\\?\` + top: "outside_workspace",
	}
	for _, refused := range []string{
		"NUL", "con", `Sub\aux`, `COM1\x`, "lpt9", "CONOUT$", `\\.\` + abs, `\??\` + abs, `\\?\GLOBALROOT\x`,
		file + ":stream", file + "::$DATA", "Sub::$INDEX_ALLOCATION/File.txt", file + ".", file + " ", "Sub./File.txt",
		abs[:2] + "File.txt", abs[2:], "Sub/Fil?.txt", "Sub/*", "Sub/<", "a|b", "a\tb", strings.Repeat("n", 256),
	} {
		cases[refused] = "invalid_argument"
	}
	for _, spelling := range []string{root, strings.ToLower(root), filepath.ToSlash(root) + "/", `\\?\` + root, root + ":ro"} {
		expectOutcomes(t, open(t, Config{Roots: []string{spelling}}), cases)
	}
}

func TestAnEntryHasTheStoredLetterCase(t *testing.T) {
	w := open(t, Config{Roots: []string{fixture.Dir(t, fixture.Tree{"Sub/File.txt": ""})}})
	if got := outcome(w.ResolveEntry("SUB/FILE.txt")); got != "Sub/File.txt" {
		t.Errorf("got %s", got)
	}
}

func TestShortNamesMeetThePolicy(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{".env.production": "", "hidden folder/x": "", "an ordinary name.txt": ""})
	short := func(name string) string {
		buffer := make([]uint16, windows.MAX_PATH)
		_, err := windows.GetShortPathName(windows.StringToUTF16Ptr(filepath.Join(dir, name)), &buffer[0], windows.MAX_PATH)
		fixture.Must(t, err)
		return windows.UTF16ToString(buffer)
	}
	if !strings.Contains(filepath.Base(short("hidden folder")), "~") {
		t.Skip("this volume has no short names")
	}
	w := open(t, Config{Roots: []string{short(".")}, Deny: []string{"hidden folder"}})
	expectOutcomes(t, w, map[string]string{
		short("an ordinary name.txt"): "an ordinary name.txt", short("hidden folder") + `\x`: "denied", short("hidden folder") + `\new`: "denied",
	})
	secret, err := w.ResolveEntry(short(".env.production"))
	fixture.Must(t, err)
	if err := secret.CheckRead(false); !fault.Is(err, fault.Protected) {
		t.Errorf("got %v for a secret by its short name", err)
	}
}

func TestOnlyTheSharesOfTheRootsAreVisited(t *testing.T) {
	p := &policy{roots: []*Root{{Dir: `\\files\team\project`, givenVolume: `\\alias\team`}}}
	for name, want := range map[string]bool{
		`D:\x`: true, `\\FILES\Team\other`: true, `//files/team/x`: true, `\\alias\team\x`: true, `\\?\UNC\files\team\x`: true, "file://files/team/x": true,
		`\\files\other\x`: false, `\\elsewhere\team\x`: false, `\\?\UNC\elsewhere\team\x`: false, "file://elsewhere/team/x": false,
	} {
		spelled, err := spell(name)
		fixture.Must(t, err)
		if got := p.mayVisit(filepath.VolumeName(spelled)); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestRootOnASubstitutedDrive(t *testing.T) {
	top := fixture.Dir(t, fixture.Tree{"root/a.txt": "", "outside.txt": ""})
	drives, err := windows.GetLogicalDrives()
	fixture.Must(t, err)
	if drives&(1<<('S'-'A')) != 0 {
		t.Skip("the drive S: is taken")
	}
	drive, target := windows.StringToUTF16Ptr("S:"), windows.StringToUTF16Ptr(top)
	fixture.Must(t, windows.DefineDosDevice(0, drive, target))
	t.Cleanup(func() { fixture.Must(t, windows.DefineDosDevice(windows.DDD_REMOVE_DEFINITION, drive, target)) })
	if _, err := os.Stat(`S:\root`); err != nil {
		t.Skip("this system substitutes no drives")
	}
	for _, root := range []string{`S:\root`, filepath.Join(top, "root")} {
		expectOutcomes(t, open(t, Config{Roots: []string{root}}), map[string]string{
			`s:\root\a.txt`: "a.txt", filepath.Join(top, "root", "a.txt"): "a.txt", `S:\root\new\b`: "new/b", `S:\outside.txt`: "outside_workspace",
		})
	}
}

func TestJunctions(t *testing.T) {
	top := fixture.Dir(t, fixture.Tree{"real/root/sub/a.txt": "", "outside/x": ""})
	root := filepath.Join(top, "real", "root")
	for link, target := range map[string]string{"above": "real", "alias": "real/root", "real/root/in": "real/root/sub", "real/root/out": "outside"} {
		fixture.Junction(t, filepath.Join(top, target), filepath.Join(top, link))
	}
	for _, spelling := range []string{root, filepath.Join(top, "alias"), filepath.Join(top, "above", "root")} {
		w := open(t, Config{Roots: []string{spelling}})
		expectOutcomes(t, w, map[string]string{filepath.Join(spelling, "in", "a.txt"): "sub/a.txt", `out\x`: "outside_workspace"})
		handle, err := w.Roots()[0].Open()
		fixture.Must(t, err)
		handle.Close()
	}
	strict := open(t, Config{Roots: []string{root}, NoFollowSymlinks: true})
	expectOutcomes(t, strict, map[string]string{`in\a.txt`: "denied", strings.ToUpper(root) + `\IN\a.txt`: "denied"})
	if _, err := os.Stat(filepath.Join(root, "out", "x")); err != nil {
		t.Errorf("the junction leads nowhere, so its refusal shows nothing: %v", err)
	}
}
