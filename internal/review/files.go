package review

import (
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"strings"

	"github.com/filewright/filewright"
)

// maxFiles bounds a list. The filter reaches the others.
const maxFiles = 5000

// fileList is the files of a scope.
type fileList struct {
	// Ref stands for all of the diff in a revert. Count, Added and Removed are of all too, whatever the filter.
	Ref     string   `json:"ref"`
	Count   int      `json:"count"`
	Added   int      `json:"added"`
	Removed int      `json:"removed"`
	Remarks []string `json:"remarks"`
	Files   []file   `json:"files"`
	// LeftOut counts the files that pass the filter and are not listed.
	LeftOut int `json:"leftOut"`
}

// file is what is known of a file without its content.
type file struct {
	ID  string `json:"id"`
	Ref string `json:"ref"`
	// Name is the path to show, and Path is the one to copy, which is in quotes if it is odd.
	Name    string               `json:"name"`
	Path    string               `json:"path"`
	From    string               `json:"from,omitempty"`
	Action  filewright.Action    `json:"action"`
	Type    filewright.EntryType `json:"type"`
	Added   int                  `json:"added"`
	Removed int                  `json:"removed"`
	// Mode is set if the permissions changed, as "644 → 755", or if a new file is executable.
	Mode   string `json:"mode,omitempty"`
	Binary bool   `json:"binary,omitempty"`
	Secret bool   `json:"secret,omitempty"`
}

// files takes scope, and filter: words that must all be in a file's path, in any case.
func (s *Server) files(ctx context.Context, args url.Values) (fileList, error) {
	diff, err := s.diffs.diff(ctx, args.Get("scope"))
	if err != nil {
		return fileList{}, err
	}
	list := fileList{Ref: diff.Ref, Count: len(diff.Files), Remarks: boundedRemarks(diff.Notes), Files: []file{}}
	words := strings.Fields(strings.ToLower(args.Get("filter")))
	for i, f := range diff.Files {
		list.Added += f.Added
		list.Removed += f.Removed
		switch {
		case !hasAll(strings.ToLower(f.Path+" "+f.From), words):
		case len(list.Files) == maxFiles:
			list.LeftOut++
		default:
			list.Files = append(list.Files, file{
				ID: diff.ids[i], Path: quotedPath(f.Path), Ref: f.Ref, Name: f.Path, From: f.From, Action: f.Action, Type: f.Type,
				Added: f.Added, Removed: f.Removed, Mode: modeChange(f), Binary: f.Binary, Secret: f.Secret,
			})
		}
	}
	return list, nil
}

func hasAll(s string, words []string) bool {
	for _, word := range words {
		if !strings.Contains(s, word) {
			return false
		}
	}
	return true
}

func modeChange(f filewright.NetFile) string {
	switch {
	case f.Type == filewright.TypeLink:
	case f.OldMode != 0 && f.Mode != 0 && f.OldMode != f.Mode:
		return octal(f.OldMode) + " → " + octal(f.Mode)
	case f.Action == filewright.ActionAdded && f.Type == filewright.TypeFile && f.Mode&0o100 != 0:
		return octal(f.Mode)
	}
	return ""
}

// octal writes a mode as chmod takes it.
func octal(mode fs.FileMode) string {
	bits := uint32(mode.Perm())
	for flag, bit := range map[fs.FileMode]uint32{fs.ModeSetuid: 0o4000, fs.ModeSetgid: 0o2000, fs.ModeSticky: 0o1000} {
		if mode&flag != 0 {
			bits |= bit
		}
	}
	return fmt.Sprintf("%03o", bits)
}
