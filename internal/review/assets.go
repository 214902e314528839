package review

import (
	"bytes"
	"embed"
	"fmt"
	"net/http"
	"path"
	"sync"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

//go:embed page/*.html page/*.css page/*.js page/*.svg
var assets embed.FS

// serveIndex sends the page, with the token in the addresses of its files.
func (s *Server) serveIndex(w http.ResponseWriter, _ *http.Request) {
	index, _ := assets.ReadFile("page/index.html") // it is embedded
	send(w, http.StatusOK, "text/html; charset=utf-8", bytes.ReplaceAll(index, []byte("{token}"), []byte(s.token)))
}

// asset is a file that the page asks for. Its type is spelled out because package mime asks the system,
// and some Windows machines call a script plain text.
type asset struct {
	mediaType string
	content   func() ([]byte, error)
}

// served has the page's modules as one script, and its style sheets as one. A request costs a browser
// about 10 ms, so that sending them one by one took a third of the time to the first screen.
var served = map[string]asset{
	"main.js":  {"text/javascript; charset=utf-8", sync.OnceValues(func() ([]byte, error) { return joined("main.js") })},
	"main.css": {"text/css; charset=utf-8", sync.OnceValues(func() ([]byte, error) { return joined("main.css") })},
	"logo.svg": {"image/svg+xml", func() ([]byte, error) { return assets.ReadFile("page/logo.svg") }},
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	file, known := served[r.PathValue("name")]
	if !known {
		http.NotFound(w, r)
		return
	}
	content, err := file.content()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	send(w, http.StatusOK, file.mediaType, content)
}

// joined returns a file of the page together with all that it imports.
func joined(name string) ([]byte, error) {
	result := esbuild.Build(esbuild.BuildOptions{
		EntryPoints: []string{name}, Bundle: true, Format: esbuild.FormatESModule, Charset: esbuild.CharsetUTF8, LogLevel: esbuild.LogLevelSilent,
		Plugins: []esbuild.Plugin{{Name: "embedded", Setup: readFromAssets}},
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("cannot join %s: %s", name, result.Errors[0].Text)
	}
	return result.OutputFiles[0].Contents, nil
}

// readFromAssets has every import come from the embedded folder, and none from the disk.
func readFromAssets(build esbuild.PluginBuild) {
	build.OnResolve(esbuild.OnResolveOptions{Filter: "."}, func(args esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
		return esbuild.OnResolveResult{Path: path.Base(args.Path), Namespace: "page"}, nil
	})
	build.OnLoad(esbuild.OnLoadOptions{Filter: ".", Namespace: "page"}, func(args esbuild.OnLoadArgs) (esbuild.OnLoadResult, error) {
		content, err := assets.ReadFile("page/" + args.Path)
		loader := map[string]esbuild.Loader{".js": esbuild.LoaderJS, ".css": esbuild.LoaderCSS}[path.Ext(args.Path)]
		return esbuild.OnLoadResult{Contents: new(string(content)), Loader: loader}, err
	})
}
