package mcpserver

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// Access says where an HTTP server listens, and whom it answers.
type Access struct {
	host, port string
	token      string
	origins    []origin
}

// origin is a web origin, in lower case and with its port spelled out.
type origin struct{ scheme, host, port string }

// NewAccess checks the user's settings. A bare port means loopback, and any address that is not loopback
// needs a token. origins are further web origins to accept, and their hosts are accepted too.
func NewAccess(address, token string, origins []string) (*Access, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = "", address
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, fmt.Errorf("%s is not an address. Use a port such as 8080, or HOST:PORT", text.QuoteName(address))
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	a := &Access{host: strings.ToLower(host), port: port, token: strings.TrimSpace(token)}
	if a.token == "" && !isLoopback(a.host) {
		return nil, fmt.Errorf("%s can be reached from other machines, so it needs a token. Set FILEWRIGHT_TOKEN to a long random string, or use a bare port", text.QuoteName(address))
	}
	for _, given := range origins {
		parsed, ok := parseOrigin(given)
		if !ok {
			return nil, fmt.Errorf("--http-origin %s is not an origin. Use a scheme and a host, such as https://files.example.com", text.QuoteName(given))
		}
		a.origins = append(a.origins, parsed)
	}
	return a, nil
}

// Listen opens the address.
func (a *Access) Listen() (net.Listener, error) {
	return net.Listen("tcp", net.JoinHostPort(a.host, a.port))
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

func parseOrigin(s string) (origin, bool) {
	u, err := url.Parse(strings.ToLower(s))
	if err != nil || u.Scheme == "" || u.Hostname() == "" || u.User != nil || strings.Contains(u.Host, "*") {
		return origin{}, false
	}
	return origin{u.Scheme, u.Hostname(), cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])}, true
}

// knowsHost stops DNS rebinding, in which a web page's own name comes to mean this server. A page cannot
// do that with a numeric address, so a server that is open to the network takes any.
func (a *Access) knowsHost(header string) bool {
	named, ok := parseOrigin("http://" + header)
	_, notNumeric := netip.ParseAddr(named.host)
	return ok && (isLoopback(named.host) || named.host == a.host || notNumeric == nil && !isLoopback(a.host) ||
		slices.ContainsFunc(a.origins, func(o origin) bool { return o.host == named.host }))
}

// knowsOrigin takes the listed origins, and a loopback server's own. A page on another port of this
// machine is foreign.
func (a *Access) knowsOrigin(header, hostHeader string) bool {
	from, ok := parseOrigin(header)
	own, _ := parseOrigin("http://" + hostHeader)
	return ok && (slices.Contains(a.origins, from) || isLoopback(own.host) && isLoopback(from.host) && from.port == own.port)
}

// authorizes compares hashes, so that the time taken tells neither the token's content nor its length.
func (a *Access) authorizes(header string) bool {
	scheme, token, _ := strings.Cut(header, " ")
	sent, wanted := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(a.token))
	return a.token == "" || subtle.ConstantTimeCompare(sent[:], wanted[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

// guarded passes on the requests that access allows, and answers a browser's preflight itself.
func (s *Server) guarded(access *Access, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		from, header := r.Header.Get("Origin"), w.Header()
		switch {
		case !access.knowsHost(r.Host):
			s.refuse(w, http.StatusForbidden, "denied: the Host header names another server. To accept that name, start Filewright with --http-origin.")
			return
		case from != "" && !access.knowsOrigin(from, r.Host):
			s.refuse(w, http.StatusForbidden, "denied: the request comes from a foreign web page. To accept its Origin, start Filewright with --http-origin.")
			return
		case from != "":
			header.Set("Access-Control-Allow-Origin", from)
			header.Set("Vary", "Origin")
		}
		switch {
		case from != "" && r.Method == http.MethodOptions: // a preflight carries no token
			header.Set("Access-Control-Allow-Methods", "GET, POST")
			header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
			w.WriteHeader(http.StatusNoContent)
		case !access.authorizes(r.Header.Get("Authorization")):
			header.Set("WWW-Authenticate", `Bearer realm="filewright"`)
			s.refuse(w, http.StatusUnauthorized, "denied: the token is missing or wrong. Send the value of FILEWRIGHT_TOKEN as a Bearer token in the Authorization header.")
		default:
			next.ServeHTTP(w, r)
		}
	})
}
