package review

import (
	"net/http"
	"net/netip"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

func TestEveryRequestNeedsTheToken(t *testing.T) {
	s := newSite(t, fixture.Tree{"a": "one\n"})
	s.edit("a", "one", "two")
	if !regexp.MustCompile(`^http://127\.0\.0\.1:\d+/\?token=\w{26,}$`).MatchString(s.URL()) {
		t.Fatalf("got %s", s.URL())
	}
	paths := []string{"/?token=TOKEN", "/TOKEN/api/mark", "/TOKEN/api/history", "/TOKEN/api/files?scope=all", "/TOKEN/api/rows?scope=all&file=a&page=0", "/TOKEN/api/notes", "/TOKEN/api/reverts"}
	for name := range served {
		paths = append(paths, "/TOKEN/"+name)
	}
	for _, path := range paths {
		for token, want := range map[string]int{s.token: http.StatusOK, "": http.StatusUnauthorized, s.token[1:]: http.StatusUnauthorized} {
			got := s.do("GET", strings.Replace(path, "TOKEN", token, 1), "")
			if got.status != want || want != http.StatusOK && strings.Contains(got.body, s.token) {
				t.Errorf("%s with the token %q: got %d, %.100s", path, token, got.status, got.body)
			}
			policy := got.header.Get("Content-Security-Policy")
			isStrict := strings.Contains(policy, "default-src 'none'") && strings.Contains(policy, "frame-ancestors 'none'") && !strings.Contains(policy, "unsafe")
			if !isStrict || got.header.Get("X-Content-Type-Options") != "nosniff" || got.header.Get("Referrer-Policy") != "no-referrer" || got.header.Get("Set-Cookie") != "" {
				t.Errorf("%s: got the headers %v", path, got.header)
			}
		}
	}
	for _, path := range []string{"/", "/?ticket=", "/favicon.ico", "/main.js", "/x/api/image"} {
		if got := s.do("GET", path, ""); got.status != http.StatusUnauthorized {
			t.Errorf("%s: got %d", path, got.status)
		}
	}
	if got := s.do("POST", "/x/api/revert", `{"scope":"all","ref":"`+s.fileList().Ref+`"}`); got.status != http.StatusUnauthorized {
		t.Errorf("got %d", got.status)
	}
	fixture.Expect(t, s.dir, fixture.Tree{"a": "two\n"})
}

func TestHostAndOrigin(t *testing.T) {
	s := newSite(t, nil)
	port := strings.TrimPrefix(s.baseURL(), "http://127.0.0.1")
	for header, want := range map[[2]string]int{
		{"Host", "localhost" + port}:          http.StatusOK,
		{"Host", "foreign.example" + port}:    http.StatusForbidden,
		{"Origin", "http://localhost" + port}: http.StatusOK,
		{"Origin", "http://127.0.0.1:1"}:      http.StatusForbidden,
		{"Origin", "https://foreign.example"}: http.StatusForbidden,
		{"Origin", "null"}:                    http.StatusForbidden,
	} {
		if got := s.do("GET", "/"+s.token+"/api/history", "", header[:]...); got.status != want || got.header.Get("Access-Control-Allow-Origin") != "" {
			t.Errorf("%v: got %d, %v", header, got.status, got.header)
		}
	}
}

func TestBadRequestsChangeNothing(t *testing.T) {
	s := newSite(t, fixture.Tree{"a": "one\n"})
	s.edit("a", "one", "two")
	ref := s.fileList().Ref
	for name, c := range map[string]struct {
		got  answer
		want int
	}{
		"revert by GET":    {s.get("revert", "ref", ref), http.StatusMethodNotAllowed},
		"undo by GET":      {s.get("undo"), http.StatusMethodNotAllowed},
		"no ref":           {s.post("revert", revertRequest{Scope: allScope}), http.StatusBadRequest},
		"no scope":         {s.post("revert", revertRequest{Ref: ref}), http.StatusBadRequest},
		"empty group":      {s.post("revert", revertRequest{Scope: groupScope, Ref: ref}), http.StatusBadRequest},
		"unknown ref":      {s.post("revert", revertRequest{Scope: allScope, Ref: "x"}), http.StatusConflict},
		"no id":            {s.post("undo", undoRequest{}), http.StatusBadRequest},
		"unknown field":    {s.post("undo", revertRequest{}), http.StatusBadRequest},
		"not an object":    {s.post("undo", 3), http.StatusBadRequest},
		"huge body":        {s.post("undo", undoRequest{strings.Repeat("a", maxBodyBytes)}), http.StatusRequestEntityTooLarge},
		"unknown group":    {s.get("files", "scope", groupScope+"x"), http.StatusNotFound},
		"unlisted file":    {s.get("rows", "file", "../a"), http.StatusNotFound},
		"negative page":    {s.get("rows", "file", "a", "page", "-1"), http.StatusBadRequest},
		"backward range":   {s.get("rows", "file", "a", "open", "9-2"), http.StatusBadRequest},
		"too many ranges":  {s.get("rows", "file", "a", "open", strings.Repeat("1-2,", maxOpenRanges+1)), http.StatusRequestEntityTooLarge},
		"far past the end": {s.get("rows", "file", "a", "page", "999999", "open", "1-999999999"), http.StatusOK},
		"note on no line":  {s.post("notes/save", saveNoteRequest{Scope: allScope, File: "a", Text: "x"}), http.StatusBadRequest},
		"id that is a way": {s.post("notes/delete", deleteNotesRequest{[]string{"../../a"}}), http.StatusBadRequest},
	} {
		if c.got.status != c.want {
			t.Errorf("%s: got %d, %.200s", name, c.got.status, c.got.body)
		}
	}
	fixture.Expect(t, s.dir, fixture.Tree{"a": "two\n"})
}

func TestReadOnlyRefusesChanges(t *testing.T) {
	s := newSite(t, fixture.Tree{"a": "one\n"})
	s.edit("a", "one", "two")
	s.restart(filewright.Options{ReadOnly: true})
	for _, got := range []answer{s.post("revert", revertRequest{allScope, s.fileList().Ref}), s.post("undo", undoRequest{s.pageOf("a").Authors.Latest[0].ID})} {
		if refusal := decoded[failure](t, http.StatusForbidden, got); !strings.Contains(refusal.Message, "--read-only") {
			t.Errorf("got %+v", refusal)
		}
	}
	fixture.Expect(t, s.dir, fixture.Tree{"a": "two\n"})
}

func TestBrowserIsGivenATicketThatWorksOnce(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the stand-in for the opener is a script called xdg-open")
	}
	s, programs := newSite(t, nil), fixture.Dir(t, nil)
	fixture.Must(t, os.WriteFile(programs+"/xdg-open", []byte("#!/bin/sh\nprintf %s \"$*\" >\"$0.args\"\n"), 0o700))
	t.Setenv("PATH", programs)
	fixture.Must(t, s.OpenBrowser())
	path, isOurs := strings.CutPrefix(fixture.Read(t, programs)["xdg-open.args"], s.baseURL())
	if !isOurs || strings.Contains(path, s.token) {
		t.Fatalf("the opener got %s", path)
	}
	if got := s.do("GET", path, ""); got.header.Get("Location") != s.URL() {
		t.Errorf("got %+v", got)
	}
	if got := s.do("GET", path, ""); got.status != http.StatusUnauthorized {
		t.Errorf("the second time, got %+v", got)
	}
}

func TestTicketExpires(t *testing.T) {
	s := newSite(t, nil)
	ticket := s.tickets.issue()
	s.tickets.mu.Lock()
	s.tickets.expires = time.Now().Add(-time.Second)
	s.tickets.mu.Unlock()
	if got := s.do("GET", "/?ticket="+ticket, ""); got.status != http.StatusUnauthorized {
		t.Errorf("got %+v", got)
	}
}

func TestOwnerOfAConnection(t *testing.T) {
	// 127.0.0.127 reads the same in either byte order.
	const table = `  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid
   0: 7F00007F:0050 7F00007F:0400 01 00000000:00000000 00:00000000 00000000  1000
   1: 7F00007F:0400 7F00007F:0050 01 00000000:00000000 00:00000000 00000000  1001
   2: 7F00007F:0401 7F00007F:0050 06 00000000:00000000 03:00000000 00000000     0
`
	at := func(port uint16) netip.AddrPort { return netip.AddrPortFrom(netip.MustParseAddr("127.0.0.127"), port) }
	for port, want := range map[uint16]string{1024: "1001", 1025: "", 1026: ""} {
		if got := ownerOf(table, at(port), at(80)); got != want {
			t.Errorf("port %d: got %q, want %q", port, got, want)
		}
	}
}
