package patch

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/text"
)

// applyByteForByte applies a diff that was made from this very content: each hunk stands at its line,
// to the byte. What it says of line endings, the BOM and the final newline is then meant, and is done.
// If it does not fit so, nothing is wrong yet: the matcher is next.
func (s Section) applyByteForByte(content string) (result match.Result, fits bool) {
	var edits []text.Edit
	cursor := lineCursor{content: content, line: 1}
	previousEnd, places := 0, 0
	for _, h := range s.hunks {
		reached := h.fromDiff && cursor.advanceTo(h.Line)
		if !reached {
			return match.Result{}, false
		}
		start := cursor.offset
		if start < previousEnd || !h.standsAtStartOf(content[start:]) {
			return match.Result{}, false
		}
		for _, e := range text.Diff(h.Old, h.New) {
			edits = append(edits, text.Edit{Start: start + e.Start, End: start + e.End, New: e.New})
		}
		previousEnd = start + len(h.Old)
		if h.changes() {
			places++
		}
	}
	if s.mayOverlookForm(content) {
		return match.Result{}, false
	}
	return exactResult(content, edits, places), true
}

// lineCursor moves down through the lines of a text.
type lineCursor struct {
	content string
	// line counts from 1, and starts at offset.
	line, offset int
}

// advanceTo moves to a line, and reports whether the text has it at or below the present one.
func (c *lineCursor) advanceTo(line int) bool {
	for c.line < line {
		length := strings.IndexByte(c.content[c.offset:], '\n')
		if length < 0 {
			return false
		}
		c.line, c.offset = c.line+1, c.offset+length+1
	}
	return c.line == line
}

func (h hunk) standsAtStartOf(rest string) bool {
	reachesEndOfFile := isUnended(h.Old) || isUnended(h.New)
	if reachesEndOfFile {
		return rest == h.Old
	}
	return strings.HasPrefix(rest, h.Old)
}

// mayOverlookForm reports whether the diff fits although its author may not have known of the file's
// CRs or BOM. "@@ -1,0 +2 @@", "+x" fits any file, and would put an LF line among CRLF ones.
func (s Section) mayOverlookForm(content string) bool {
	showsNoEnding := func(h hunk) bool { return !strings.ContainsAny(h.Old, text.CRLF) && h.Old != content }
	if !slices.ContainsFunc(s.hunks, showsNoEnding) {
		return false
	}
	hasUnusualForm := strings.Contains(content, text.CR) || strings.HasPrefix(content, bom)
	return hasUnusualForm && !s.wasMadeFrom(content)
}

// wasMadeFrom reports whether git's "index" line has the hash of this content.
func (s Section) wasMadeFrom(content string) bool {
	const shortestHash = 4
	if len(s.blobHash) < shortestHash {
		return false
	}
	return slices.ContainsFunc([]hash.Hash{sha1.New(), sha256.New()}, func(h hash.Hash) bool {
		fmt.Fprintf(h, "blob %d\x00", len(content))
		_, _ = io.WriteString(h, content) // a hash takes everything
		return strings.HasPrefix(hex.EncodeToString(h.Sum(nil)), s.blobHash)
	})
}
