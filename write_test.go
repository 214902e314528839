package filewright_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

func TestWrite(t *testing.T) {
	type req = filewright.WriteRequest
	const absent = "(absent)"
	for _, c := range []struct {
		name, old string
		req       req
		want      string
		code      filewright.Code
	}{
		{"a new file is as given", absent, req{Content: "a\r\nb\n"}, "a\r\nb\n", ""},
		{"an empty file", absent, req{}, "", ""},
		{"CRLF and BOM stay", "\ufeffa\r\n", req{Content: "b\nc\n"}, "\ufeffb\r\nc\r\n", ""},
		{"a BOM is not doubled", "\ufeffa\n", req{Content: "\ufeffb\n"}, "\ufeffb\n", ""},
		{"mixed endings stay line by line", "a\r\nb\nc\r\n", req{Content: "a\nb\nx\n"}, "a\r\nb\nx\r\n", ""},
		{"UTF-16 stays", "\xff\xfea\x00", req{Content: "é"}, "\xff\xfe\xe9\x00", ""},
		{"endings on request", "a\r\n", req{Content: "a\r\nb\r", LineEndings: "lf"}, "a\nb\n", ""},
		{"a BOM on request", absent, req{Content: "a", Encoding: "utf-8-bom"}, "\ufeffa", ""},
		{"conversion drops the BOM", "\ufeffa", req{Content: "é", Encoding: "utf-8"}, "é", ""},
		{"new UTF-16 gets a BOM", absent, req{Content: "a", Encoding: "utf-16be"}, "\xfe\xff\x00a", ""},
		{"legacy on request", "caf\xe9\r\n", req{Content: "thé\n", Encoding: "latin1"}, "th\xe9\r\n", ""},
		{"legacy is not guessed", "caf\xe9\n", req{Content: "thé\n"}, "caf\xe9\n", filewright.CodeEncoding},
		{"a new declaration is not belied", "# coding: latin-1\n", req{Content: "# coding: utf-8\né"}, "# coding: latin-1\n", filewright.CodeEncoding},
		{"a declaration is followed", "# coding: latin-1\n", req{Content: "# coding: latin-1\né"}, "# coding: latin-1\n\xe9", ""},
		{"UTF-8 is not taken for UTF-16", "éé", req{Content: "x", IfExists: filewright.IfExistsAppend, Encoding: "utf-16le"}, "éé", filewright.CodeEncoding},
		{"UTF-8 is not taken for Latin-1", "éé", req{Content: "é", IfExists: filewright.IfExistsAppend, Encoding: "latin1"}, "éé", filewright.CodeEncoding},
		{"append takes the last ending", "a\nb\r\n", req{Content: "c\n", IfExists: filewright.IfExistsAppend}, "a\nb\r\nc\r\n", ""},
		{"append keeps legacy bytes", "caf\xe9\n", req{Content: "c\n", IfExists: filewright.IfExistsAppend}, "caf\xe9\nc\n", ""},
		{"append creates", absent, req{Content: "c", IfExists: filewright.IfExistsAppend}, "c", ""},
		{"append to binary", "\x00", req{Content: "c", IfExists: filewright.IfExistsAppend}, "\x00", filewright.CodeNotText},
		{"fail", "a", req{Content: "b", IfExists: filewright.IfExistsFail}, "a", filewright.CodeExists},
		{"the right hash", "a", req{Content: "b", ExpectedHash: "ca978112ca1b"}, "b", ""},
		{"a wrong hash", "c", req{Content: "b", ExpectedHash: "ca978112ca1b"}, "c", filewright.CodeStale},
		{"a hash of a file that is gone", absent, req{Content: "b", ExpectedHash: "ca978112ca1b"}, absent, filewright.CodeStale},
	} {
		t.Run(c.name, func(t *testing.T) {
			tree := func(content string) fixture.Tree {
				if content == absent {
					return fixture.Tree{}
				}
				return fixture.Tree{"deep/er/f": content}
			}
			dir := fixture.Dir(t, tree(c.old))
			c.req.Path = "deep/er/f"
			_, err := open(t, dir, filewright.Options{}).Write(t.Context(), c.req)
			if expectCode(t, err, c.code); errors.Is(err, fs.ErrExist) != (c.code == filewright.CodeExists) {
				t.Errorf("errors.Is is wrong about %v", err)
			}
			fixture.Expect(t, dir, tree(c.want))
		})
	}
}

func TestWriteSetsExecuteBits(t *testing.T) {
	if filepath.Separator != '/' {
		t.Skip("Windows has no execute bits")
	}
	dir := fixture.Dir(t, nil)
	w := open(t, dir, filewright.Options{})
	for _, step := range []struct {
		content    string
		executable *bool
		want       byte
	}{{"1", new(true), 'x'}, {"2", nil, 'x'}, {"2", new(false), '-'}, {"2", new(true), 'x'}} {
		_, err := w.Write(t.Context(), filewright.WriteRequest{Path: "run", Content: step.content, Executable: step.executable})
		fixture.Must(t, err)
		if mode := fixture.Modes(t, dir)["run"]; mode[3] != step.want {
			t.Fatalf("after %+v the mode is %s", step, mode)
		}
	}
}

func TestOverwriteOfUnseenChangesIsStale(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"f": "one\ntwo\n"})
	w := open(t, dir, filewright.Options{GuardOverwrites: true})
	read := func(name string) {
		_, err := w.Read(t.Context(), filewright.ReadRequest{Path: name})
		fixture.Must(t, err)
	}
	overwrite := func(name string, code filewright.Code) {
		t.Helper()
		_, err := w.Write(t.Context(), filewright.WriteRequest{Path: name, Content: "mine\n"})
		expectCode(t, err, code)
	}
	read("f")
	fixture.Tree{"f": "one\nTWO\n"}.Write(t, dir)
	overwrite("f", filewright.CodeStale)

	change, err := w.Edit(t.Context(), replacing("f", "one", "1"))
	fixture.Must(t, err)
	_, err = w.Write(t.Context(), filewright.WriteRequest{Path: "f", Content: "mine\n", ExpectedHash: change.Hash})
	expectCode(t, err, filewright.CodeStale)
	_, err = w.Read(t.Context(), filewright.ReadRequest{Path: "f", Offset: 9})
	fixture.Must(t, err)
	overwrite("f", filewright.CodeStale)
	_, err = w.Move(t.Context(), filewright.TransferRequest{Source: "f", Destination: "g"})
	fixture.Must(t, err)
	overwrite("g", filewright.CodeStale)

	read("g")
	fixture.Tree{"g": "1\nTWO\n"}.Write(t, dir) // a new time alone is no change
	overwrite("g", "")
	fixture.Tree{"g": "theirs\n"}.Write(t, dir)
	overwrite("g", filewright.CodeStale)

	fixture.Tree{"g": "\x00"}.Write(t, dir)
	_, err = w.Read(t.Context(), filewright.ReadRequest{Path: "g"})
	expectCode(t, err, filewright.CodeNotText)
	overwrite("g", "")
}

func TestRightsHoldWhicheverMethodAsks(t *testing.T) {
	for _, c := range []struct {
		options                   filewright.Options
		create, overwrite, remove filewright.Code
	}{
		{filewright.Options{ReadOnly: true}, filewright.CodeDenied, filewright.CodeDenied, filewright.CodeDenied},
		{filewright.Options{AllowCreate: true}, "", filewright.CodeDenied, filewright.CodeDenied},
		{filewright.Options{AllowEdit: true}, filewright.CodeDenied, "", filewright.CodeDenied},
		{filewright.Options{AllowDelete: true}, filewright.CodeDenied, filewright.CodeDenied, ""},
	} {
		w := open(t, fixture.Dir(t, fixture.Tree{"old": "a\n"}), c.options)
		_, err := w.Write(t.Context(), filewright.WriteRequest{Path: "sub/new", Content: "b"})
		expectCode(t, err, c.create)
		_, err = w.Write(t.Context(), filewright.WriteRequest{Path: "old", Content: "b"})
		expectCode(t, err, c.overwrite)
		_, err = w.Patch(t.Context(), filewright.PatchRequest{Patch: "*** Begin Patch\n*** Delete File: old\n*** End Patch\n"})
		expectCode(t, err, c.remove)
	}
}

func TestWriteRefusesAReplySentBack(t *testing.T) {
	const refused = filewright.CodeInvalidArgument
	long := strings.Repeat("x", 5000)
	for _, c := range []struct {
		name, path, old, content string
		code                     filewright.Code
	}{
		{"rows", "list.txt", "oats\nrye\nspelt\n", "1\toats\n2\tbarley\n3\tspelt\n", refused},
		{"rows of a later page, with a line added", "f", "a\nb\n\nc\nd\n", "2\tb\n3\nnew\n4\tc\n5\td\n", refused},
		{"rows of a file with CRLF", "f", "a\r\nb\r\n", "     1\ta\n     2\tb\n", refused},
		{"rows in new code", "new.py", "", "1\timport os\n2\tos.sync()\n", refused},
		{"rows of another file that was read", "copy", "", "1\tone\n2\ttwo\n", refused},
		{"rows of a table with ids", "t.tsv", "1\toats\n2\trye\n", "1\t1\toats\n2\t2\trice\n", refused},
		{"a table with ids", "t.tsv", "1\toats\n2\trye\n", "1\toats\n2\trye\n3\trice\n", ""},
		{"a new table with ids", "t.txt", "", "1\toats\n2\trye\n", ""},
		{"a table in place of other text", "t.txt", "to do\n", "1\toats\n2\trye\n", ""},
		{"numbers that do not count on", "f", "a\nb\nc\n", "7\ta\n3\tb\n9\tc\n", ""},
		{"a read's cut", "f", long + "\n", long[:4000] + " [… 1000 more bytes]\n", refused},
		{"the same in a copy", "copy", "", long[:4000] + " [… 1000 more bytes]\n", refused},
		{"a search's cut", "f", "key=" + long + "\n", "key=xxxx[… 4996 bytes]\n", refused},
		{"prose about cuts", "f", "It ends in a mark.\n", "It ends in [… 12 more bytes]\n", ""},
		{"a mark that the file has", "f", long + " [… 9 more bytes]\n", "a\n" + long + " [… 9 more bytes]\n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			tree := fixture.Tree{"seen": "one\ntwo\n"}
			if c.old != "" {
				tree[c.path] = c.old
			}
			dir := fixture.Dir(t, tree)
			w := open(t, dir, filewright.Options{})
			_, err := w.Read(t.Context(), filewright.ReadRequest{Path: "seen"})
			fixture.Must(t, err)
			_, err = w.Write(t.Context(), filewright.WriteRequest{Path: c.path, Content: c.content})
			expectCode(t, err, c.code)
			if c.code == "" {
				tree[c.path] = c.content
			}
			fixture.Expect(t, dir, tree)
		})
	}
}
