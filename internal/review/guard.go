package review

import (
	"net/http"
	"strings"
)

// contentPolicy lets the page run its own files and nothing else. With no Trusted Types policy allowed,
// the browser refuses every way of turning a string into markup or code.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// guarded passes on the requests that name this server, come from no foreign page, and have the token.
//
// The page itself takes the token as "/?token=TOKEN", and all else as "/TOKEN/...". A cookie would not do:
// the browser would send it to every other port of this host too.
func (s *Server) guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Frame-Options", "DENY")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")

		from := r.Header.Get("Origin")
		switch {
		case !s.policy.KnowsHost(r.Host):
			http.Error(w, "denied: the Host header names another server. Open the address that 'filewright review' printed.", http.StatusForbidden)
		case from != "" && !s.policy.KnowsOrigin(from, r.Host):
			http.Error(w, "denied: the request comes from a foreign web page.", http.StatusForbidden)
		case s.policy.IsToken(tokenOf(r)):
			next.ServeHTTP(w, r)
		case s.tickets.redeem(r):
			http.Redirect(w, r, s.URL(), http.StatusSeeOther)
		default:
			http.Error(w, "denied: the token is missing or wrong. Open the whole address that 'filewright review' printed; it is new at each start.", http.StatusUnauthorized)
		}
	})
}

func tokenOf(r *http.Request) string {
	if r.URL.Path == "/" {
		return r.URL.Query().Get("token")
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	return first
}
