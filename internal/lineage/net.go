package lineage

import (
	"slices"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/text"
)

// Net is what the standing steps of a thread did, taken together.
type Net struct {
	Old, New Version
	// Blind is set if the entry was only renamed, so that nothing is known of its content or mode.
	Blind bool
	// Interleaved is set if others edited the entry between two steps. Overlaps is set if some of that could not
	// be told from the steps, and so is in New.
	Interleaved, Overlaps bool
	// Swept is set if a step deleted the entry with others' edits in it. Neither Old nor New has those edits.
	Swept bool
}

// Empty reports whether the steps came to nothing.
func (n Net) Empty() bool {
	return n.Old.samePlace(n.New.Side) && n.Old.SameContent(n.New.Side) && (!n.Old.Exists() || n.Old.SameMode(n.New.Side))
}

// Stretches returns the standing steps that say something of content or modes, with each run joined in which one step
// starts from what the last one left. So a thousand edits in a row are one step, and need no content to be read.
func (t *Thread) Stretches() (stretches []Step) {
	for _, s := range t.Standing {
		if s.Blind {
			continue
		}
		if last := len(stretches) - 1; last >= 0 && stretches[last].leadsTo(s) {
			s.Before, s.MaySecret = stretches[last].Before, s.MaySecret || stretches[last].MaySecret
			stretches = stretches[:last]
		}
		stretches = append(stretches, s)
	}
	return stretches
}

func (s Step) leadsTo(next Step) bool {
	certain := !s.Cut && !next.Cut && !s.Change.Interrupted && !next.Change.Interrupted
	return certain && s.After.SameContent(next.Before) && s.After.SameMode(next.Before)
}

// Net makes the standing steps on what the first of them found.
func (t *Thread) Net(contents *Contents) Net { return t.replay(contents, t.Stretches(), nil) }

// Replay is Net step by step. It calls visit with each step that says something of content, and the result so far.
func (t *Thread) Replay(contents *Contents, visit func(Step, Version)) {
	t.replay(contents, slices.DeleteFunc(slices.Clone(t.Standing), func(s Step) bool { return s.Blind }), visit)
}

func (t *Thread) replay(contents *Contents, steps []Step, visit func(Step, Version)) Net {
	r := &replay{thread: t, contents: contents}
	r.Old.Side, r.Blind = t.Standing[0].Before, len(steps) == 0
	if !r.Blind && r.Old.Exists() && steps[0].Before.Exists() {
		r.Old.State = steps[0].Before.State
	}
	r.New = r.Old
	for _, s := range steps {
		r.make(s)
		if visit != nil {
			visit(s, r.New)
		}
	}
	// A rename by others, between two steps, is left out like their edits.
	r.New.Path = r.Old.Path
	for _, s := range t.Standing {
		if s.Moves() || !s.Before.Exists() || r.New.Path == "" {
			r.New.Path = s.After.Path
		}
	}
	if !r.New.Exists() {
		r.New = Version{}
	}
	return r.Net
}

type replay struct {
	Net
	thread   *Thread
	contents *Contents
}

func (r *replay) make(s Step) {
	mode := s.After.Meta
	if r.New.Exists() && s.Before.Exists() && s.Before.SameMode(s.After) {
		mode = r.New.Meta // whoever set another, it was not this step
	}
	allFiles := r.New.Kind == disk.File && s.Before.Kind == disk.File && s.After.Kind == disk.File
	switch {
	case s.Cut:
		r.cut(s)
		return
	case r.New.SameContent(s.Before):
		r.New = Version{Side: s.After}
	case !s.After.Exists():
		r.New, r.Swept = Version{Side: s.After}, r.Swept || s.Before.Exists()
	case r.New.SameContent(s.After) || allFiles && s.Before.SameContent(s.After):
	default:
		r.Interleaved = true
		if !allFiles || !r.merge(s) {
			r.New, r.Overlaps = Version{Side: s.After}, true
		}
	}
	r.New.Meta = mode
}

// read returns the contents of some versions, or nil unless all are to be had.
func (r *replay) read(versions ...Version) (raws []string) {
	for _, v := range versions {
		raw, ok := r.contents.Read(r.thread, v)
		if !ok || v.Kind != disk.File {
			return nil
		}
		raws = append(raws, raw)
	}
	return raws
}

// merge makes a step in content other than what it found, and reports whether that could be done by lines.
func (r *replay) merge(s Step) bool {
	raws := r.read(Version{Side: s.Before}, r.New, Version{Side: s.After})
	if raws == nil {
		return false
	}
	merged, clash, ok := text.OverlayFiles(raws[0], raws[1], raws[2])
	if ok {
		r.setContent(merged)
		r.Overlaps = r.Overlaps || clash != nil
	}
	return ok
}

func (r *replay) setContent(raw string) {
	r.New.merged, r.New.Hash, r.New.Size = &raw, history.HashOf(raw), int64(len(raw))
}

// cut takes out of the result what the earlier steps did to the lines that a step rewrote.
func (r *replay) cut(s Step) {
	raws := r.read(r.Old, r.New, Version{Side: s.Before}, Version{Side: s.After})
	var docs []*text.Document
	for _, raw := range raws {
		docs = append(docs, text.ByLines(raw))
	}
	if raws == nil || slices.Contains(docs, nil) {
		return
	}
	old, now := docs[0].Text, docs[1]
	byOthers := text.Diff(now.Text, docs[2].Text)
	rewritten := slices.DeleteFunc(text.Diff(now.Text, docs[3].Text), func(e text.Edit) bool { return slices.Contains(byOthers, e) })
	reverse := slices.DeleteFunc(text.Diff(now.Text, old), func(e text.Edit) bool {
		return !slices.ContainsFunc(rewritten, func(other text.Edit) bool { return e.Start <= other.End && other.Start <= e.End })
	})
	if raw, err := now.Apply(reverse); err == nil {
		r.setContent(raw)
	}
}
