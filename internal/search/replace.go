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

// Edits returns one edit for each match in the decoded text of the named file, even if it changes nothing.
// For a notebook they are edits of its [notebook.Notebook.Text].
func (r *Replacer) Edits(ctx context.Context, name, content string) ([]text.Edit, error) {
	setting := wordSetting(r.pattern, name)
	if r.query.In == "" && !notebook.HasExtension(name) {
		return r.replacer.Edits(ctx, content, setting)
	}
	seen := newSource(name, []byte(content), r.query.In)
	if r.query.In != "" && seen.part == nil {
		return nil, nil
	}
	setting.Fence = seen.fence()
	return r.replacer.Edits(ctx, string(seen.text), setting)
}
