package patch

import (
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

const bom = "\uFEFF"

// reader holds the lines of a patch, without their LF. A line keeps a CR that belongs to the file.
type reader struct{ lines []string }

func newReader(source string) *reader {
	source = withoutTransportCRs(strings.TrimPrefix(source, bom))
	r := &reader{lines: strings.Split(strings.TrimSuffix(source, text.LF), text.LF)}
	r.unindent()
	return r
}

// withoutTransportCRs undoes the conversion of a whole patch to CRLF. Such a patch has a CR on every
// line, even on its headers. In any other, a CR is a part of a line of the file.
func withoutTransportCRs(source string) string {
	endings := text.CountEndings(strings.TrimSuffix(source, text.LF))
	if endings.LF > 0 {
		return source
	}
	source = strings.ReplaceAll(source, text.CRLF, text.LF)
	if endings.CRLF > 0 {
		// A shell's $(...) takes the last LF off, and leaves its CR.
		source = strings.TrimSuffix(source, text.CR)
	}
	return source
}

// line returns a line, counted from 0, or "" beyond the end.
func (r *reader) line(i int) string {
	if i >= len(r.lines) {
		return ""
	}
	return r.lines[i]
}

// nextText returns the first line from i on that is not empty, or the number of lines.
func (r *reader) nextText(i int) int {
	for i < len(r.lines) && isEmpty(r.lines[i]) {
		i++
	}
	return i
}

// refuse returns the refusal of a patch for what is wrong with one of its lines.
func (r *reader) refuse(i int, problem string) *fault.Refusal {
	const longestShown = 80
	return fault.New(fault.InvalidPatch, "line %d of the patch, %q: %s.", i+1, text.Clip(r.line(i), longestShown), problem)
}

// unindent takes the margin off a patch that is indented as a whole, as one is in a list or in a script.
// The margin is that of the first header or marker, and every line from there on must have it.
func (r *reader) unindent() {
	start := r.firstOpening()
	margin := marginOf(r.line(start))
	if margin == "" {
		return
	}
	lines := r.lines[start:]
	for i, line := range lines {
		// Talk may follow the end of a V4A patch, at any depth.
		if i > 0 && strings.TrimRight(line, " \r") == margin+"*** "+string(endPatch) {
			lines = lines[:i+1]
			break
		}
	}
	for _, line := range lines {
		if !isEmpty(line) && !strings.HasPrefix(line, margin) {
			return
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, margin)
	}
}

// firstOpening returns the first line that opens a patch, however it is indented, or the number of lines.
func (r *reader) firstOpening() int {
	for i, line := range r.lines {
		line = line[len(marginOf(line)):]
		opensDiff := isGitHeader(line) || areNameLines(line, strings.TrimSpace(r.line(i+1)))
		if startsV4A(line) || opensDiff || searchMarkerLength(line) > 0 {
			return i
		}
	}
	return len(r.lines)
}

func marginOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// isEmpty reports whether a line has nothing, not even the space that would make it context.
func isEmpty(line string) bool { return line == "" || line == text.CR }

func isBlank(lines string) bool { return strings.TrimSpace(lines) == "" }

// isFence reports whether a line opens or closes a code block of Markdown.
func isFence(line string) bool {
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

// closesHereDocument reports whether a line is the last of "apply_patch <<'EOF' ... EOF".
func (r *reader) closesHereDocument(i int) bool { return r.line(i) == "EOF" && i == len(r.lines)-1 }
