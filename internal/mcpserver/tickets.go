package mcpserver

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/filewright/filewright/internal/fault"
)

const (
	// ticketLifetime is how long a person has to answer a question.
	ticketLifetime = 10 * time.Minute
	keyBytes       = 32
)

// tickets makes and checks the requestState that goes to a stateless client with a question, and comes
// back with the answer. A ticket shows that this server asked, a short while ago, about one exact change.
// It cannot show that the client passed the question on to a person.
//
// A ticket is DIGEST.DEADLINE.NONCE.SIGNATURE.
type tickets struct {
	key func() []byte
	now func() time.Time

	mu    sync.Mutex
	spent map[string]time.Time // the deadline of each ticket that came back, by its signature
}

// newTickets signs with the key in keyFile, so that a replica can take the answer to another's question.
// Without a file, the key is this process's own.
func newTickets(keyFile string, log *slog.Logger) *tickets {
	key := sync.OnceValue(func() []byte {
		if keyFile == "" {
			return newKey()
		}
		key, err := sharedKey(keyFile)
		if err != nil {
			log.Warn("the key for approvals cannot be shared, so only this server takes the answers to its questions", "error", err)
			return newKey()
		}
		return key
	})
	return &tickets{key: key, now: time.Now, spent: map[string]time.Time{}}
}

// issue returns the ticket for a question about the change with this digest.
func (t *tickets) issue(digest string) string {
	claim := fmt.Sprintf("%s.%d.%s", digest, t.now().Add(ticketLifetime).Unix(), rand.Text())
	return claim + "." + t.sign(claim)
}

func (t *tickets) sign(claim string) string {
	mac := hmac.New(sha256.New, t.key())
	mac.Write([]byte(claim))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// redeem returns the digest in a ticket. It takes each ticket once: after an undo, the same change
// would have the same digest, and needs a new yes.
func (t *tickets) redeem(ticket string) (digest string, err error) {
	parts := strings.SplitN(ticket, ".", 4)
	if len(parts) != 4 || !hmac.Equal([]byte(parts[3]), []byte(t.sign(strings.Join(parts[:3], ".")))) {
		return "", askAgain("the approval answers no question that this server asked")
	}
	seconds, _ := strconv.ParseInt(parts[1], 10, 64) // it is signed, so issue wrote it
	digest, deadline, signature := parts[0], time.Unix(seconds, 0), parts[3]

	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.now()
	maps.DeleteFunc(t.spent, func(_ string, deadline time.Time) bool { return now.After(deadline) })
	if now.After(deadline) {
		return "", askAgain(fmt.Sprintf("the approval came more than %.0f minutes after the question, and has expired", ticketLifetime.Minutes()))
	}
	if _, used := t.spent[signature]; used {
		return "", askAgain("the approval has been used already")
	}
	t.spent[signature] = deadline
	return digest, nil
}

func askAgain(reason string) error {
	return fault.New(fault.Denied, "%s, so nothing was written. Send a new call, and the user is asked again.", reason)
}

func newKey() []byte {
	key := make([]byte, keyBytes)
	rand.Read(key)
	return key
}

// sharedKey returns the key in a file, which the first server to need it makes.
func sharedKey(path string) ([]byte, error) {
	key, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = publishKey(path)
		if err == nil || errors.Is(err, fs.ErrExist) {
			key, err = os.ReadFile(path)
		}
	}
	if err == nil && len(key) != keyBytes {
		err = fmt.Errorf("%s is damaged; delete it", path)
	}
	return key, err
}

// publishKey links a finished file into place, so that of two servers one wins and neither reads half a key.
//
//nolint:forbidigo // the key is the server's own state, and no part of a workspace or its history
func publishKey(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*") // only the user can read it
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(newKey())
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Link(draft.Name(), path)
}
