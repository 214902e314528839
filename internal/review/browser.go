package review

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"github.com/filewright/filewright/internal/child"
)

// OpenBrowser shows the page in the user's browser. It returns when the system's opener does, which
// may be when the browser ends.
//
// Other users of the machine can read a command line, so the browser is given a ticket in place of the token.
func (s *Server) OpenBrowser() error {
	opener, args := "xdg-open", []string{s.baseURL() + "/?ticket=" + s.tickets.issue()}
	switch runtime.GOOS {
	case "darwin":
		opener = "open"
	case "windows":
		opener, args = "rundll32", append([]string{"url.dll,FileProtocolHandler"}, args...)
	}
	program, err := child.Find(s.rootDirs(), opener)
	if err != nil {
		return err
	}
	process := exec.Command(program, args...)
	process.SysProcAttr = apartFromTerminal()
	return process.Run()
}

// ticketLife leaves a browser time for a cold start.
const ticketLife = 2 * time.Minute

// ticketOffice exchanges a ticket for the token: once, soon, and where the system can tell, only for this user.
type ticketOffice struct {
	mu      sync.Mutex
	ticket  string
	expires time.Time
}

func (o *ticketOffice) issue() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.ticket, o.expires = rand.Text(), time.Now().Add(ticketLife)
	return o.ticket
}

func (o *ticketOffice) redeem(r *http.Request) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	matches := subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("ticket")), []byte(o.ticket)) == 1
	isValid := matches && r.Method == http.MethodGet && time.Now().Before(o.expires)
	if !isValid || runtime.GOOS == "linux" && !isFromThisUser(r) {
		return false
	}
	o.expires = time.Time{}
	return true
}
