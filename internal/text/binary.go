package text

import (
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/wording"
)

// NUL is the zero byte. A search through folders passes over any file that has one, as git and ripgrep do.
// A file that the caller names is text if Sniff says so.
const NUL = "\x00"

// checkText fails if sample, which starts a file, is binary data. A wide encoding is decoded first.
// vouched says that the caller named the encoding, and so takes the file for text.
func checkText(file, sample string, vouched bool) error {
	if format := formatWithOffsets(sample); format != "" {
		return fault.New(fault.NotText, "%s is %s, which is a binary file. These tools read and edit text only.", file, format)
	}
	isUTF8, nuls := utf8.ValidString(WithoutPartialEnd(sample)), strings.Count(sample, NUL)
	if isUTF8 && nuls == 0 {
		return nil
	}
	controls := countOddControls(sample)
	// Without a NUL, a legacy encoding is likelier than binary data. With one, the rest must be clean.
	isText := controls <= 1 || controls*20 <= len(sample)
	if nuls > 0 {
		isText = (isUTF8 || vouched) && controls*100 <= len(sample)-nuls
	}
	switch {
	case !isText:
		return fault.New(fault.NotText, "%s is a binary file. These tools read and edit text only.", file)
	case !vouched && !fewNULs(sample):
		return fault.New(fault.NotText, "%s is a binary file, going by its NUL bytes.", file).
			Try("if it is text all the same, pass its %s, such as utf-8", wording.Encoding)
	}
	return nil
}

// fewNULs reports whether s has lines, and NULs in at most a few places among them: a separator in a
// string constant, say, or the hole that a crash leaves in a log.
func fewNULs(s string) bool {
	const few, linesForEachMore = 4, 50
	lines := CountEndings(s).Total()
	return countNULRuns(s) <= min(lines, few+lines/linesForEachMore)
}

// HasBinarySignature reports whether a file that starts with head is binary even if it has no NUL.
// It is a quick part of Sniff, for a search that looks at many files.
func HasBinarySignature(head []byte) bool {
	const longestMark = 32
	return formatWithOffsets(string(head[:min(len(head), longestMark)])) != ""
}

// formatWithOffsets names a format that can look like text, but holds byte counts which an edit would falsify.
func formatWithOffsets(sample string) string {
	const pdfMark, tarMarkAt = "%PDF-", 257
	hasNUL := strings.Contains(sample, NUL)
	isTar := hasNUL && strings.HasPrefix(sample[min(tarMarkAt, len(sample)):], "ustar")
	isCpio := hasNUL && strings.HasPrefix(sample, "07070")
	start := strings.TrimLeft(strings.TrimPrefix(sample, BOM), " \t\r\n")
	switch {
	case len(start) > len(pdfMark) && strings.HasPrefix(start, pdfMark) && isDigit(start[len(pdfMark)]):
		return "a PDF"
	case strings.HasPrefix(sample, "!<arch>\n"), isTar, isCpio:
		return "an archive"
	}
	return ""
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// isOddControl reports whether b is a control code that text and terminal output do not use.
func isOddControl(b byte) bool { return b < ' ' && strings.IndexByte("\t\n\v\f\r\x1b\b\a", b) < 0 }

// countOddControls leaves NULs out.
func countOddControls(s string) (count int) {
	for i := range len(s) {
		if s[i] != 0 && isOddControl(s[i]) {
			count++
		}
	}
	return count
}

// countNULRuns counts the places where s has one or more NULs.
func countNULRuns(s string) (count int) {
	for {
		at := strings.IndexByte(s, 0)
		if at < 0 {
			return count
		}
		count++
		s = strings.TrimLeft(s[at:], NUL)
	}
}
