package review

import (
	"bytes"
	"embed"
	"net/http"
	"path"
)

//go:embed page/*.html page/*.css page/*.js page/*.svg
var assets embed.FS

// serveIndex sends the page, with the token in the addresses of its files.
func (s *Server) serveIndex(w http.ResponseWriter, _ *http.Request) {
	index, _ := assets.ReadFile("page/index.html") // it is embedded
	send(w, http.StatusOK, "text/html; charset=utf-8", bytes.ReplaceAll(index, []byte("{token}"), []byte(s.token)))
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	// Package mime asks the system, and some Windows machines call a script plain text.
	mediaType := map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}[path.Ext(name)]
	content, err := assets.ReadFile("page/" + name)
	if err != nil || mediaType == "" {
		http.NotFound(w, r)
		return
	}
	send(w, http.StatusOK, mediaType, content)
}
