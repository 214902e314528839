package mcpserver

import (
	"net/http"

	"github.com/filewright/filewright/internal/access"
)

// guarded passes on the requests that the policy allows, and answers a browser's preflight itself.
func (s *Server) guarded(policy *access.Policy, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		from, header := r.Header.Get("Origin"), w.Header()
		switch {
		case !policy.KnowsHost(r.Host):
			s.refuse(w, http.StatusForbidden, "denied: the Host header names another server. To accept that name, start Filewright with --http-origin.")
			return
		case from != "" && !policy.KnowsOrigin(from, r.Host):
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
		case !policy.Authorizes(r.Header.Get("Authorization")):
			header.Set("WWW-Authenticate", `Bearer realm="filewright"`)
			s.refuse(w, http.StatusUnauthorized, "denied: the token is missing or wrong. Send the value of FILEWRIGHT_TOKEN as a Bearer token in the Authorization header.")
		default:
			next.ServeHTTP(w, r)
		}
	})
}
