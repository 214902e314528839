package patch

import (
	"fmt"
	"strings"
)

func (p *unifiedParser) hunks(f *File) error {
	var anchors []string
	for {
		next := p.nextText(p.at)
		var head hunkHeader
		switch line := p.line(next); {
		case strings.HasPrefix(line, "@@"):
			head, p.at = parseHunkHeader(line), next+1
		case len(f.hunks) > 0 || !isHunkLine(line) || p.startsSection(next) || line == "-- ":
			return nil
		default:
			p.at = next // the first "@@" was left out
		}
		end, counted := p.endByCounts(head, f.commit > 0)
		if !counted {
			var err error
			if end, err = p.endByLines(head, f.Op == Add); err != nil {
				return err
			}
		}
		anchors = append(anchors, head.anchors...)
		if p.nextText(p.at) >= len(p.lines) && !counted && head.numbered && (f.Op != Add || head.newCount > 1) {
			return p.errorAt(p.at-1, "the patch stops after this header, so it may have been cut off. Send all of it")
		} else if end == p.at {
			continue
		}
		h, err := p.hunk(end, counted)
		if err != nil {
			return err
		}
		head.place(&h, anchors)
		h.numbered = head.numbered
		if short := head.newCount - strings.Count(h.New, "\n"); end == len(p.lines) && !counted && head.numbered && short > 1 && !strings.HasPrefix(p.line(end-1), " ") {
			f.doubt = fmt.Sprintf("The patch ends %d lines short of its last hunk's count. If it was cut off, undo it and send all of it.", short)
		}
		if h.Old+h.New != "" {
			f.hunks, anchors = append(f.hunks, h), nil
		}
	}
}

func isHunkLine(line string) bool { return line != "" && strings.IndexByte(` -+\`, line[0]) >= 0 }

// endByCounts returns where the hunk ends, if its counts are borne out by the lines. They alone
// can tell a removed "-- a" and an added "++ b" from the headers of the next file.
func (p *unifiedParser) endByCounts(head hunkHeader, inGit bool) (end int, ok bool) {
	old, added := head.oldCount, head.newCount
	for end = p.at; head.numbered && (old > 0 || added > 0 || strings.HasPrefix(p.line(end), `\`)); end++ {
		line := p.line(end)
		if end == len(p.lines) || !isHunkLine(line) && !isEmpty(line) {
			return 0, false
		}
		if !inGit && p.headsOneFile(end) && p.startsPart(end) {
			return 0, false
		}
		if !strings.HasPrefix(line, "+") && !strings.HasPrefix(line, `\`) {
			old--
		}
		if !strings.HasPrefix(line, "-") && !strings.HasPrefix(line, `\`) {
			added--
		}
	}
	next := p.nextText(end)
	signature := p.line(next) == "-- " && inGit && !isHunkLine(p.line(next+1)) && !isEmpty(p.line(next+1)) && !p.startsPart(next+1)
	return end, head.numbered && old == 0 && added == 0 && (!isHunkLine(p.line(next)) || p.startsSection(next) || signature)
}

// headsOneFile reports whether a line starts a "---" and "+++" that name the two sides of one file.
func (r *reader) headsOneFile(i int) bool {
	if !r.startsSection(i) {
		return false
	}
	before, after := headerName(r.line(i)), headerName(r.line(i+1))
	return before == devNull || after == devNull || belowTop(before) == belowTop(after) || hasPrefixes(before, after)
}

// endByLines returns where a hunk with wrong counts or none ends: at the next part, at a fence, or
// at talk, which is text after an empty line that no further change follows.
func (p *unifiedParser) endByLines(head hunkHeader, adds bool) (int, error) {
	end, talk := p.at, -1
	for ; end < len(p.lines) && !p.startsPart(end) && !p.endsHunk(end); end++ {
		switch line := p.line(end); {
		case strings.HasPrefix(line, "+++ b/") && strings.HasPrefix(p.line(end+1), "@@") && !strings.HasPrefix(p.line(end-1), "--- "):
			return 0, p.errorAt(end, "this header lacks its first line. Put `--- a/path` or `--- /dev/null` above it")
		case strings.HasPrefix(line, "-") || strings.HasPrefix(line, "+"):
			talk = -1
		case talk < 0 && !isHunkLine(line) && !isEmpty(line) && end > p.at && isEmpty(p.line(end-1)):
			talk = end
		}
	}
	if talk < 0 || p.fenced && isFence(p.line(end)) {
		return end, nil
	}
	// Lines that lost their + look like talk, but the count may want them, and a new file has nothing else.
	mayGoOn := !head.numbered || p.newLines(p.at, talk) < head.newCount
	afterAddition := strings.HasPrefix(p.line(talk-2), "+") && !readsAsSentence(p.line(talk))
	if mayGoOn && (adds || afterAddition) || head.numbered && p.newLines(p.at, end) == head.newCount {
		return 0, p.errorAt(talk, "this line may be a part of the hunk. Start it with + or a space, or else take it out")
	}
	return talk, nil
}

// endsHunk reports whether a line closes what the diff stands in, or starts something else.
func (p *unifiedParser) endsHunk(i int) bool {
	line, last := p.line(i), i == len(p.lines)-1
	return isFence(line) && (p.fenced || last) || line == "EOF" && last || strings.HasPrefix(line, "diff -") || strings.HasPrefix(line, "Index: ") ||
		strings.HasPrefix(line, "*** End Patch") || unknownMarker().MatchString(line) || p.headsOneFile(i)
}

// newLines counts the lines of the new side in [from, to), but for empty ones at the end.
func (r *reader) newLines(from, to int) (count int) {
	for to > from && isEmpty(r.line(to-1)) {
		to--
	}
	for _, line := range r.lines[from:to] {
		if !strings.HasPrefix(line, "-") && !strings.HasPrefix(line, `\`) {
			count++
		}
	}
	return count
}

// nextText returns the first line from i on that is not empty, or the end.
func (r *reader) nextText(i int) int {
	for i < len(r.lines) && isEmpty(r.line(i)) {
		i++
	}
	return i
}

// hunk reads the lines up to end. If they were counted, the empty ones at the end are context too.
func (p *unifiedParser) hunk(end int, counted bool) (hunk, error) {
	var b body
	previous := ""
	for ; p.at < end; p.at++ {
		line := p.line(p.at)
		inOld, inNew := !strings.HasPrefix(line, "+"), !strings.HasPrefix(line, "-")
		switch {
		case strings.HasPrefix(line, `\ `):
			b.oldUnended = b.oldUnended || !strings.HasPrefix(previous, "+")
			b.newUnended = b.newUnended || !strings.HasPrefix(previous, "-")
		case !isEmpty(line) && (inOld && b.oldUnended || inNew && b.newUnended):
			return hunk{}, p.errorAt(p.at, "this line comes after the end of the file. Take out the `\\ No newline at end of file` above it")
		default:
			b.add(line)
			previous = line
		}
	}
	return b.hunk(counted), nil
}
