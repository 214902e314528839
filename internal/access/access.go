// Package access decides where an HTTP server of ours listens, and whom it answers. The MCP server and
// the review page share it, so that both judge a Host, an Origin and a token alike.
package access

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// Policy says where an HTTP server listens, and whom it answers.
type Policy struct {
	host, port string
	token      string
	origins    []origin
}

// origin is a web origin, in lower case and with its port spelled out.
type origin struct{ scheme, host, port string }

// New checks the user's settings. A bare port means loopback, and any address that is not loopback
// needs a token. origins are further web origins to accept, and their hosts are accepted too.
func New(address, token string, origins []string) (*Policy, error) {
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
	p := &Policy{host: strings.ToLower(host), port: port, token: strings.TrimSpace(token)}
	if p.token == "" && !isLoopback(p.host) {
		return nil, fmt.Errorf("%s can be reached from other machines, so it needs a token. Set FILEWRIGHT_TOKEN to a long random string, or use a bare port", text.QuoteName(address))
	}
	for _, given := range origins {
		parsed, ok := parseOrigin(given)
		if !ok {
			return nil, fmt.Errorf("--http-origin %s is not an origin. Use a scheme and a host, such as https://files.example.com", text.QuoteName(given))
		}
		p.origins = append(p.origins, parsed)
	}
	return p, nil
}

// Listen opens the address.
func (p *Policy) Listen() (net.Listener, error) {
	return net.Listen("tcp", net.JoinHostPort(p.host, p.port))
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

// KnowsHost stops DNS rebinding, in which a web page's own name comes to mean this server. A page cannot
// do that with a numeric address, so a server that is open to the network takes any.
func (p *Policy) KnowsHost(header string) bool {
	named, ok := parseOrigin("http://" + header)
	_, notNumeric := netip.ParseAddr(named.host)
	return ok && (isLoopback(named.host) || named.host == p.host || notNumeric == nil && !isLoopback(p.host) ||
		slices.ContainsFunc(p.origins, func(o origin) bool { return o.host == named.host }))
}

// KnowsOrigin takes the listed origins, and a loopback server's own. A page on another port of this
// machine is foreign.
func (p *Policy) KnowsOrigin(header, hostHeader string) bool {
	from, ok := parseOrigin(header)
	own, _ := parseOrigin("http://" + hostHeader)
	return ok && (slices.Contains(p.origins, from) || isLoopback(own.host) && isLoopback(from.host) && from.port == own.port)
}

// Authorizes reports whether an Authorization header carries the token, or none is needed.
func (p *Policy) Authorizes(header string) bool {
	scheme, token, _ := strings.Cut(header, " ")
	return p.token == "" || p.IsToken(strings.TrimSpace(token)) && strings.EqualFold(scheme, "Bearer")
}

// IsToken compares hashes, so that the time taken tells neither the token's content nor its length.
func (p *Policy) IsToken(token string) bool {
	sent, wanted := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(p.token))
	return subtle.ConstantTimeCompare(sent[:], wanted[:]) == 1
}
