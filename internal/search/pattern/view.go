package pattern

import (
	"bytes"
	"encoding/binary"
	"sort"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// view is a text as a pattern sees it, with the way back to the offsets of the text itself.
type view struct {
	text []byte
	// changes lists, in order, the runs that differ from what the view was made of.
	changes []change
	// madeOf is the view that this one was made of, or nil for the text itself.
	madeOf *view
}

// change is a run of a view, and the run that it stands for. A text is far smaller than 2 GiB.
type change struct{ start, end, sourceStart, sourceEnd int32 }

// source returns the offset in the text itself for an offset in the view. One inside a changed run,
// as between the two characters that NFC makes of U+0958, stands for the start of that run.
func (v *view) source(at int) int {
	if v.madeOf == nil {
		return at
	}
	if i := sort.Search(len(v.changes), func(i int) bool { return int(v.changes[i].start) >= at }); i > 0 {
		passed := v.changes[i-1]
		if at < int(passed.end) {
			at = int(passed.sourceStart)
		} else {
			at += int(passed.sourceEnd - passed.end)
		}
	}
	return v.madeOf.source(at)
}

// viewMaker makes a view by replacing runs of another, from left to right.
type viewMaker struct {
	of     *view
	made   view
	copied int
}

func (m *viewMaker) replace(start, end int, with []byte) {
	if m.made.text == nil {
		m.made.text = make([]byte, 0, len(m.of.text))
	}
	m.made.text = append(m.made.text, m.of.text[m.copied:start]...)
	at := len(m.made.text)
	m.made.changes = append(m.made.changes, change{int32(at), int32(at + len(with)), int32(start), int32(end)})
	m.made.text, m.copied = append(m.made.text, with...), end
}

func (m *viewMaker) finish() *view {
	if m.made.changes == nil {
		return m.of
	}
	return &view{text: append(m.made.text, m.of.text[m.copied:]...), changes: m.made.changes, madeOf: m.of}
}

// withoutCRLFs returns a view in which each CRLF is an LF.
func (v *view) withoutCRLFs() *view {
	maker := viewMaker{of: v}
	for at := 0; ; at = maker.copied {
		found := bytes.Index(v.text[at:], []byte("\r\n"))
		if found < 0 {
			return maker.finish()
		}
		maker.replace(at+found, at+found+2, []byte("\n"))
	}
}

// composed returns a view in Unicode's form NFC, in which e and a combining acute are é.
// Its ASCII is all in the text too, which is what lets a search look there for literals first.
// So the Kelvin sign, for which NFC has K, stays.
func (v *view) composed() *view {
	if isASCII(v.text) {
		return v
	}
	maker := viewMaker{of: v}
	for at := norm.NFC.QuickSpan(v.text); at < len(v.text); at += norm.NFC.QuickSpan(v.text[at:]) {
		segment := v.text[at : at+max(norm.NFC.NextBoundary(v.text[at:], true), 1)]
		normal := norm.NFC.Bytes(segment)
		makesASCII := normal[0] < utf8.RuneSelf && normal[0] != segment[0]
		if !makesASCII && !bytes.Equal(normal, segment) {
			// What stays is no part of the change. It may be a line break, if an accent follows one.
			head := commonStart(normal, segment)
			tail := commonEnd(normal[head:], segment[head:])
			maker.replace(at+head, at+len(segment)-tail, normal[head:len(normal)-tail])
		}
		at += len(segment)
	}
	return maker.finish()
}

// commonStart returns the size of the whole characters with which both texts start, short of all of either.
func commonStart(a, b []byte) (size int) {
	for {
		_, next := utf8.DecodeRune(a[size:])
		longer := size + next
		if longer >= min(len(a), len(b)) || !bytes.HasPrefix(b, a[:longer]) {
			return size
		}
		size = longer
	}
}

// commonEnd is commonStart for the other end.
func commonEnd(a, b []byte) (size int) {
	for {
		_, last := utf8.DecodeLastRune(a[:len(a)-size])
		longer := size + last
		if longer >= min(len(a), len(b)) || !bytes.HasSuffix(b, a[len(a)-longer:]) {
			return size
		}
		size = longer
	}
}

// IsPlain reports whether a text is valid UTF-8 that a pattern sees as it is. Only such a text is sure
// to hold the needles of [Pattern.Clauses] that go beyond ASCII, wherever the pattern matches.
func IsPlain(text []byte) bool {
	return isASCII(text) || utf8.Valid(text) && norm.NFC.IsNormal(text)
}

func isASCII(text []byte) bool {
	const highBits = 0x8080808080808080
	order := binary.LittleEndian
	for ; len(text) >= 32; text = text[32:] {
		if (order.Uint64(text)|order.Uint64(text[8:])|order.Uint64(text[16:])|order.Uint64(text[24:]))&highBits != 0 {
			return false
		}
	}
	return !bytes.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// LoneCRsAsLFs returns text, or a copy of the same size in which every line ends in an LF.
func LoneCRsAsLFs(text []byte) []byte {
	var changed []byte
	for at := 0; ; {
		found := bytes.IndexByte(text[at:], '\r')
		if found < 0 {
			break
		}
		at += found + 1
		if at < len(text) && text[at] == '\n' {
			continue
		}
		if changed == nil {
			changed = bytes.Clone(text)
		}
		changed[at-1] = '\n'
	}
	if changed == nil {
		return text
	}
	return changed
}
