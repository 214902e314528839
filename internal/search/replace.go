package search

import (
	"context"

	"github.com/filewright/filewright/internal/notebook"
	"github.com/filewright/filewright/internal/search/pattern"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// Replacer gives the edits for the files that a Grep with the same query finds. It is immutable.
type Replacer struct {
	query    GrepQuery
	pattern  *pattern.Pattern
	replacer *pattern.Replacer
}

// NewReplacer checks a query's pattern and its replacement.
func NewReplacer(q GrepQuery, replacement string) (*Replacer, error) {
	compiled, err := pattern.Compile(q.Pattern)
	if err != nil {
		return nil, err
	}
	replacer, err := compiled.Replacer(replacement)
	return &Replacer{q, compiled, replacer}, err
}

// Note warns of something in the replacement that may be a slip. It is zero if there is nothing.
func (r *Replacer) Note() wording.Phrase { return r.replacer.Note }

// EncodingOf returns the label by which to decode a file's bytes, or "" if they are to speak for themselves.
// In a folder, the query's encoding is for the files that do not show one. Plain ASCII does not.
func (r *Replacer) EncodingOf(file FileMatches, raw string) string {
	if r.query.Encoding == "" || file.Named {
		return r.query.Encoding
	}
	own, err := text.Sniff("", raw, "")
	given, _ := text.LookupEncoding(r.query.Encoding) // Grep has checked it
	couldBeEither := own.IsUTF8() && text.IsASCII(raw) && !given.Wide()
	if err != nil || !own.Known() || couldBeEither {
		return r.query.Encoding
	}
	return ""
}

// Edits returns the edits of the named file's decoded text, and the number of matches that they
// replace. A match counts even if its replacement changes nothing.
func (r *Replacer) Edits(ctx context.Context, name, content string) (edits []text.Edit, matches int, err error) {
	setting := wordSetting(r.pattern, name)
	var cells *notebook.Notebook
	if r.query.In != "" || notebook.HasExtension(name) {
		seen := newSource(name, []byte(content), r.query.In)
		if r.query.In != "" && seen.part == nil {
			return nil, 0, nil
		}
		content, setting.Fence, cells = string(seen.text), seen.fence(), seen.notebook
	}
	edits, err = r.replacer.Edits(ctx, content, setting)
	matches = len(edits)
	if err == nil && cells != nil {
		edits, err = cells.Lift(edits)
	}
	return edits, matches, err
}
