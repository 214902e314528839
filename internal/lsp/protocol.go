package lsp

import (
	"encoding/json"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
)

// The parts of LSP 3.17 that are used here.

// clientCapabilities offer no commands or dialogs, and no edits but the answer to a rename.
// Positions stay in UTF-16, which every server has.
const clientCapabilities = `{
	"general": {"positionEncodings": ["utf-16"]},
	"window": {"workDoneProgress": true},
	"workspace": {
		"applyEdit": false,
		"configuration": true,
		"workspaceFolders": true,
		"diagnostics": {"refreshSupport": true},
		"workspaceEdit": {"documentChanges": true, "resourceOperations": ["rename"], "failureHandling": "transactional"},
		"didChangeWatchedFiles": {"dynamicRegistration": true, "relativePatternSupport": true}
	},
	"textDocument": {
		"documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
		"rename": {},
		"synchronization": {"didSave": true},
		"publishDiagnostics": {"versionSupport": true},
		"diagnostic": {"dynamicRegistration": true, "relatedDocumentSupport": true}
	},
	"experimental": {"serverStatusNotification": true}
}`

const (
	severityError = 1

	fileCreated = 1
	fileChanged = 2
	fileDeleted = 3

	codeRequestCancelled = -32800
	codeContentModified  = -32801
	codeServerCancelled  = -32802
)

type initializeParams struct {
	ProcessID    int               `json:"processId"`
	ClientInfo   map[string]string `json:"clientInfo"`
	RootURI      string            `json:"rootUri"`
	Folders      []workspaceFolder `json:"workspaceFolders"`
	Capabilities json.RawMessage   `json:"capabilities"`
	Options      json.RawMessage   `json:"initializationOptions,omitempty"`
}

type workspaceFolder struct {
	URI  string `json:"uri"`
	Name string `json:"name"`
}

type initializeResult struct {
	Capabilities struct {
		DiagnosticProvider *diagnosticOptions
		// RenameProvider is a boolean or an object.
		RenameProvider json.RawMessage
		// TextDocumentSync is a number, or an object whose "save" is a boolean or saveOptions.
		TextDocumentSync json.RawMessage
	}
}

type saveOptions struct{ IncludeText bool }

// isOffered reports whether a capability that is a boolean or an object is there.
func isOffered(capability json.RawMessage) bool {
	value := string(capability)
	return value != "" && value != "false" && value != "null"
}

type textDocument struct {
	URI        string  `json:"uri"`
	LanguageID string  `json:"languageId,omitempty"`
	Version    int     `json:"version,omitempty"`
	Text       *string `json:"text,omitempty"`
}

// documentParams serve the notifications about a document, and the request for its diagnostics.
type documentParams struct {
	Document   textDocument    `json:"textDocument"`
	Changes    []contentChange `json:"contentChanges,omitempty"`
	Text       *string         `json:"text,omitempty"`
	Identifier string          `json:"identifier,omitempty"`
}

// contentChange has no range, so it replaces the whole text.
type contentChange struct {
	Text string `json:"text"`
}

type fileEvent struct {
	URI  string `json:"uri"`
	Type int    `json:"type"`
}

// position counts from 0, and Character in UTF-16 code units.
type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type diagnostic struct {
	Range    struct{ Start position }
	Severity int
	Message  string
}

// errorsOnly drops warnings and hints. The protocol leaves a missing severity to the client.
func errorsOnly(all []diagnostic) []diagnostic {
	var kept []diagnostic
	for _, d := range all {
		if d.Severity <= severityError {
			kept = append(kept, d)
		}
	}
	return kept
}

type publishParams struct {
	URI         string
	Version     *int
	Diagnostics []diagnostic
}

// documentReport is always of the kind "full", since no earlier result is ever named.
type documentReport struct {
	Items            []diagnostic
	RelatedDocuments map[string]struct{ Items []diagnostic }
}

func uriOf(path string) string {
	uri := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	if share, isUNC := strings.CutPrefix(uri.Path, "//"); isUNC {
		host, rest, _ := strings.Cut(share, "/")
		uri.Host, uri.Path = host, "/"+rest
	} else if !strings.HasPrefix(uri.Path, "/") {
		uri.Path = "/" + uri.Path
	}
	return uri.String()
}

// pathOf returns the file that a URI names, or "". Servers escape URIs in their own ways, and
// change the case of drive letters, so only paths can be compared.
func pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	path := parsed.Path
	if parsed.Host != "" && parsed.Host != "localhost" {
		if runtime.GOOS != "windows" {
			return ""
		}
		path = "//" + parsed.Host + path
	} else if runtime.GOOS == "windows" && len(path) > 2 && path[2] == ':' {
		path = strings.ToUpper(path[1:2]) + path[2:]
	}
	return filepath.Clean(filepath.FromSlash(path))
}
