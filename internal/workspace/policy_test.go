package workspace

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/fixture"
)

// rights returns what may be done with a file, as letters: v(isible), r(ead), c(reate), a(lter), t(ravel with a folder).
func rights(w *Workspace, name string) string {
	p, err := w.Resolve(name)
	if err != nil {
		return ""
	}
	letters := "v"
	for i, err := range []error{p.CheckRead(false), p.CheckWrite(Create, false), p.CheckWrite(Alter, false), p.CheckWrite(Carry, false)} {
		if err == nil {
			letters += string("rcat"[i])
		}
	}
	return letters
}

func TestPolicy(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"vendor/": ""})
	w := open(t, Config{
		Roots:     []string{dir, filepath.Join(dir, "vendor") + ":ro"},
		Deny:      []string{"*.csv", "data/raw/", "/top-only", "gen/**/*.pb.go", filepath.Join(dir, "by-path")},
		Unprotect: []string{"certs/test.pem", ".git/hooks", ".npmrc"},
		Private:   []string{filepath.Join(dir, "state")},
		Frozen:    []string{filepath.Join(dir, "config.toml")},
	})
	for want, names := range map[string]string{
		"vrcat": "main.go .env.example .env.local.sample .env.template .env.dist .env.local.dist .env.d.ts .envrc id_rsa.pub keys/list.txt .gitignore .github/ci.yml " +
			"certs/test.pem .git/hooks/pre-commit .env/bin/python sub/top-only data/rawer state2",
		"vct": ".env .ENV sub/.env.production .env.ts .env.dist.local",
		"vt":  "id_rsa ID_ED25519 a/b.pem tls.KEY x.p12 x.pfx .netrc .git-credentials .pgpass .ssh/config .aws/deep/x .gnupg/.env .\u017fsh/config",
		"vr":  ".git .git/config .GIT/HEAD sub/.git/index .svn/wc.db a/.hg/hgrc .jj/repo/x .sl/store/x .g\u200cit/config config.toml vendor/lib.go",
		"":    "a.csv sub/B.CSV old.csv/inside data/raw data/raw/x top-only gen/a/b.pb.go by-path/x state state/v1/journal",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := rights(w, name); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
	for name, want := range map[string]Class{"main.go": Ordinary, ".env": Secret, "certs/test.pem": Ordinary, "a.csv": Hidden, "state": Hidden, TempPrefix: Hidden} {
		if got := w.Roots()[0].Classify(name, false); got != want {
			t.Errorf("Classify(%s) = %d, want %d", name, got, want)
		}
	}
}

func TestGlobsDoNotApplyAboveTheRoot(t *testing.T) {
	root := filepath.Join(fixture.Dir(t, fixture.Tree{"build/[x]/": ""}), "build", "[x]")
	w := open(t, Config{Roots: []string{root}, Deny: []string{"build", "a/b"}, Unprotect: []string{"build"}})
	for name, want := range map[string]string{"main.go": "vrcat", "build/x": "", "a/b": "", "id_rsa": "vt"} {
		if got := rights(w, name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestErrorsNameTheFlag(t *testing.T) {
	dir := fixture.Dir(t, nil)
	p, err := open(t, Config{Roots: []string{dir}}).Resolve(".ssh/config")
	fixture.Must(t, err)
	if err := p.CheckRead(false); !strings.Contains(err.Error(), "--unprotect .ssh") {
		t.Error(err)
	}
	if _, err := Open(Config{Roots: []string{dir}, Deny: []string{"[a"}}); !fault.Is(err, fault.InvalidArgument) {
		t.Errorf("a broken glob gives %v", err)
	}
}

func TestReadOnlySuffixCannotBeLiftedByAFolder(t *testing.T) {
	if filepath.Separator != '/' {
		t.Skip("Windows has no colons in names")
	}
	dir := fixture.Dir(t, fixture.Tree{"vendor/": "", "vendor:ro/": ""})
	vendor, decoy := filepath.Join(dir, "vendor"), filepath.Join(dir, "vendor:ro")
	for spec, want := range map[string]Root{
		decoy: {Dir: vendor, ReadOnly: true}, RootSpec(decoy, false): {Dir: decoy}, RootSpec(decoy, true): {Dir: decoy, ReadOnly: true}, "file://" + decoy: {Dir: decoy},
	} {
		if got, readOnly, err := ParseRoot(spec); err != nil || got != want.Dir || readOnly != want.ReadOnly {
			t.Errorf("%s: got %s, %t, %v", spec, got, readOnly, err)
		}
	}
}
