package review

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/review/sheet"
)

const (
	// pageRows is the size of a page of rows. page/body.js has the same number.
	pageRows = 100
	// maxOpenRanges bounds the runs of unchanged lines that a reader has opened in one file.
	maxOpenRanges = 2000
)

// page is a part of a file's diff, with what is to be said of the whole file.
type page struct {
	// Ref is that of the file as these rows show it.
	Ref string `json:"ref"`
	// Index counts pages from 0, and Total counts the rows of all.
	Index int         `json:"index"`
	Total int         `json:"total"`
	Rows  []sheet.Row `json:"rows"`
	// Hunks has those that Rows name.
	Hunks   map[int]hunk `json:"hunks"`
	Authors authors      `json:"authors"`
	Notes   []placedNote `json:"notes"`
	// Warnings are the library's notes on the file, and Summary says what rows cannot.
	Warnings []string `json:"warnings"`
	Summary  string   `json:"summary"`
	// OldImage and NewImage are the sizes of the sides that are images.
	OldImage string `json:"oldImage,omitempty"`
	NewImage string `json:"newImage,omitempty"`
}

type hunk struct {
	Ref     string  `json:"ref"`
	Authors authors `json:"authors"`
}

// rows takes scope, file, split, and open: ranges of old lines, as "1-20,45-60". It gives the page that
// holds the row with the given key, or else the given note, or else the page with the given index.
func (s *Server) rows(ctx context.Context, args url.Values) (page, error) {
	open, err := parseRanges(args.Get("open"))
	if err != nil {
		return page{}, err
	}
	index, err := strconv.ParseUint(args.Get("page"), 10, 24)
	if err != nil {
		return page{}, fault.New(fault.InvalidArgument, "page must be a number from 0 on.")
	}
	f, err := s.diffs.file(ctx, args.Get("scope"), args.Get("file"))
	if err != nil {
		return page{}, err
	}
	reply := page{
		Ref: f.Ref, Hunks: map[int]hunk{}, Authors: newAuthors(f.Changes), Notes: s.notesOn(f),
		Warnings: boundedRemarks(f.Notes), Summary: summaryOf(f), OldImage: imageSize(f, f.Old), NewImage: imageSize(f, f.New),
	}
	layout := f.sheet.Layout(sheet.View{Split: args.Get("split") == "true", Open: append(open, linesAround(f.sheet, reply.Notes)...)})
	reply.Total, reply.Index = layout.Len(), min(int(index), max(layout.Len()-1, 0)/pageRows)
	if row := wantedRow(layout, args, reply.Notes); row >= 0 {
		reply.Index = row / pageRows
	}
	reply.Rows = layout.Rows(reply.Index*pageRows, (reply.Index+1)*pageRows)
	for _, row := range reply.Rows {
		if _, listed := reply.Hunks[row.Hunk]; row.Hunk >= 0 && !listed {
			reply.Hunks[row.Hunk] = newHunk(f.Hunks[row.Hunk], f.Changes)
		}
	}
	return reply, nil
}

// wantedRow returns the index of the row that the request asks for by a key or a note, or -1.
func wantedRow(layout *sheet.Layout, args url.Values, notes []placedNote) int {
	if key := args.Get("key"); key != "" {
		return layout.FindKey(key)
	}
	if i := slices.IndexFunc(notes, func(n placedNote) bool { return n.ID == args.Get("note") && n.Line != 0 }); i >= 0 {
		return layout.FindLine(notes[i].Line, notes[i].Removed)
	}
	return -1
}

func newHunk(h filewright.NetHunk, changes []filewright.Record) hunk {
	behind := make([]filewright.Record, len(h.Changes))
	for i, change := range h.Changes {
		behind[i] = changes[change]
	}
	return hunk{h.Ref, newAuthors(behind)}
}

func parseRanges(list string) ([]sheet.Range, error) {
	var ranges []sheet.Range
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		first, second, _ := strings.Cut(item, "-")
		from, fromErr := strconv.Atoi(first)
		to, toErr := strconv.Atoi(second)
		if fromErr != nil || toErr != nil || from < 1 || to <= from {
			return nil, fault.New(fault.InvalidArgument, "open must list ranges of lines, as 1-20,45-60.")
		}
		if len(ranges) == maxOpenRanges {
			return nil, fault.New(fault.TooLarge, "over %d places of this file are expanded. Reload the page.", maxOpenRanges)
		}
		ranges = append(ranges, sheet.Range{From: from, To: to})
	}
	return ranges, nil
}
