package mcpserver

import (
	"bytes"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/filewright/filewright/internal/fixture"
)

func TestATicketExpiresAndCannotBeAltered(t *testing.T) {
	now := time.Now()
	issuer := newTickets("", nil)
	issuer.now = func() time.Time { return now }
	early, late := issuer.issue("abc"), issuer.issue("abc")
	for i := range early {
		altered := []byte(early)
		altered[i] ^= 1
		if _, err := issuer.redeem(string(altered)); err == nil {
			t.Fatalf("%s passes for %s", altered, early)
		}
	}
	now = now.Add(ticketLifetime - time.Second)
	if digest, err := issuer.redeem(early); digest != "abc" || err != nil {
		t.Fatalf("got %q, %v", digest, err)
	}
	now = now.Add(2 * time.Second)
	_, err := issuer.redeem(late)
	expectParts(t, fmt.Sprint(err), "denied: ", "expired")
	if len(issuer.spent) > 0 {
		t.Error("a ticket that has expired is still remembered")
	}
}

func TestServersThatStartTogetherShareOneKey(t *testing.T) {
	dir := fixture.Dir(t, nil)
	keys := make([][]byte, 8)
	var servers sync.WaitGroup
	for i := range keys {
		servers.Go(func() { keys[i] = newTickets(filepath.Join(dir, "state", "key"), slog.Default()).key() })
	}
	servers.Wait()
	for _, key := range keys {
		fixture.Expect(t, dir, fixture.Tree{"state/key": string(key)})
	}
}

func TestADamagedKeyIsNotUsed(t *testing.T) {
	var log bytes.Buffer
	path := filepath.Join(fixture.Dir(t, fixture.Tree{"key": ""}), "key")
	if key := newTickets(path, slog.New(slog.NewTextHandler(&log, nil))).key(); len(key) != keyBytes {
		t.Fatalf("the key has %d bytes", len(key))
	}
	expectParts(t, log.String(), "damaged")
}
