package text

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/wording"
)

// This file guards edits of a document whose encoding is not Known. Its Text is then its bytes, and
// an ASCII byte may be the second half of a character: in Shift-JIS, "ト" is 0x83 and "g".

// AskEncoding returns the error for text that cannot be matched or written because its encoding is not
// Known. It shows a piece of the file in each likely encoding, so that the caller can tell which is right.
func AskEncoding(file, raw string) error {
	const shownBytes, shownReadings = 48, 5
	first := max(strings.IndexFunc(raw, func(r rune) bool { return r > unicode.MaxASCII }), 0)
	start := max(strings.LastIndexAny(raw[:first], CRLF)+1, first-shownBytes/4)
	piece := raw[start:min(start+2*shownBytes, len(raw))]
	var rows strings.Builder
	var lines []string
	for _, e := range Readings(raw) {
		decoded, _ := e.Fit([]byte(piece), shownBytes, start+len(piece) == len(raw))
		line, _, _ := strings.Cut(ToLF(decoded), LF)
		if len(lines) < shownReadings && !slices.Contains(lines, line) {
			lines = append(lines, line)
			fmt.Fprintf(&rows, "\n%s: %s", e.Name, line)
		}
	}
	return fault.New(fault.Encoding, "%s is not UTF-8 and does not declare its encoding, and this change depends on it.", file).
		Try("pass the %s that reads right", wording.Encoding).Try("change only ASCII text that stands apart from other characters").
		Showing(wording.Say(" Its readings, the likeliest first:%s", rows.String()))
}

// MaySplitCharacter reports whether an edit starts or ends inside a character in some double-byte
// encoding that the file could be in. It is false if the encoding is Known.
func (d *Document) MaySplitCharacter(edits []Edit) bool {
	var edges []int
	for _, e := range edits {
		edges = append(edges, e.Start, e.End)
	}
	return len(d.insideCharacters(edges)) > 0
}

// CheckMiss is for a search of Text for old that found no place, or several. It fails if the reason
// may be that the encoding is not Known, since advice to copy the text more closely would not help.
func (d *Document) CheckMiss(old string) error {
	if d.Encoding.Known() || IsASCII(old) && len(d.falseStarts(old)) == 0 {
		return nil
	}
	return AskEncoding(d.file, d.raw)
}

// CheckHit is for a search of Text for old that led to edits. It fails if the match may be a part of
// other characters. Apply cannot tell, because edits leave out what a match keeps: "g" to "gain" only adds "ain".
func (d *Document) CheckHit(old string, edits []Edit) error {
	if d.Encoding.Known() {
		return nil
	}
	// The UTF-8 of "é" is also the GBK of "茅".
	byChance := !IsASCII(old) && !Likely(d.raw).IsUTF8()
	edited := func(start int) bool {
		return slices.ContainsFunc(edits, func(e Edit) bool { return start <= e.End && e.Start <= start+len(old) })
	}
	if byChance || slices.ContainsFunc(d.falseStarts(old), edited) {
		return AskEncoding(d.file, d.raw)
	}
	return nil
}

// falseStarts returns the places where old's first line stands in the file, but may start inside a character.
func (d *Document) falseStarts(old string) []int {
	line, _, _ := strings.Cut(ToLF(strings.TrimSpace(old)), LF)
	if line == "" {
		return nil
	}
	var starts []int
	for at := 0; ; at++ {
		next := strings.Index(d.raw[at:], line)
		if next < 0 {
			return d.insideCharacters(starts)
		}
		at += next
		starts = append(starts, at)
	}
}

// insideCharacters returns those of the rising offsets that lie inside a character in some double-byte
// encoding that the file could be in, however unlikely: a refusal costs one call, and a miss damages the file.
func (d *Document) insideCharacters(offsets []int) []int {
	if d.Encoding.Known() {
		return nil
	}
	suspects := slices.DeleteFunc(offsets, func(at int) bool {
		return at == 0 || at >= len(d.raw) || d.raw[at-1] < utf8.RuneSelf || d.raw[at] < '0'
	})
	if len(suspects) == 0 {
		return nil
	}
	var inside []int
	raw := []byte(d.raw)
	for _, label := range [...]string{"shift_jis", "gb18030", "big5", "euc-kr"} {
		e, _ := LookupEncoding(label) // the labels are ours
		if invalidShare(e.Decode(d.raw)) >= 0.5 {
			continue
		}
		boundary := 0
		for _, at := range suspects {
			_, used := e.Fit(raw[boundary:at], 3*(at-boundary), false)
			boundary += used
			if boundary < at {
				inside = append(inside, at)
			}
		}
	}
	return inside
}
