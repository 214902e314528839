package filewright_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/unicode/norm"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

var textSeed = flag.Uint64("textseed", 1, "the seed of the texts in TestEveryStorageGivesTheCleanResult")

// The words of each script. The short ASCII ones are traps: "g", "A" and the backslash are the second
// bytes of characters in the others, and "ber" and "cafe" are parts of words.
var (
	westernWords  = []string{"crème", "über", "ber", "café", "cafe", "Größe", "g"}
	russianWords  = []string{"файл", "найти", "ёлка", "открыть", "g"}
	japaneseWords = []string{"ネット", "表示名", "データ", "アプリ", "g", "A", `\`}
	chineseWords  = []string{"文件", "打开", "這個", "設定", "g", "O"}
	taiwanWords   = []string{"功能", "這個", "設定", "檔案", "w", `\`}
	koreanWords   = []string{"파일", "열기", "설정", "g"}
	allWords      = slices.Concat(westernWords, russianWords, japaneseWords, koreanWords, []string{"😀"})
)

// storedEncoding is one way to keep a text in a file.
type storedEncoding struct {
	label string
	codec encoding.Encoding
	words []string
	// legacy is set if nothing in the bytes tells the encoding.
	legacy bool
}

var storedEncodings = []storedEncoding{
	{"utf-8", unicode.UTF8, allWords, false},
	{"utf-8-bom", unicode.UTF8BOM, allWords, false},
	{"utf-16le-bom", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), allWords, false},
	{"utf-16be-bom", unicode.UTF16(unicode.BigEndian, unicode.UseBOM), allWords, false},
	{"utf-16le", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), allWords, false},
	{"utf-16be", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), allWords, false},
	{"utf-32le-bom", utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), allWords, false},
	{"windows-1252", charmap.Windows1252, westernWords, true},
	{"windows-1251", charmap.Windows1251, russianWords, true},
	{"shift_jis", japanese.ShiftJIS, japaneseWords, true},
	{"euc-jp", japanese.EUCJP, japaneseWords, true},
	{"gbk", simplifiedchinese.GBK, chineseWords, true},
	{"big5", traditionalchinese.Big5, taiwanWords, true},
	{"euc-kr", korean.EUCKR, koreanWords, true},
}

// outcome is what an operation showed, or the code of its error.
type outcome struct {
	shown string
	code  filewright.Code
	// warned is set if the result says that the encoding is in doubt.
	warned bool
}

// textOperation works on the file f. label is its encoding, or empty.
type textOperation struct {
	name string
	run  func(t *testing.T, w *filewright.Workspace, label string) outcome
}

func changeOutcome(change *filewright.Change, err error) outcome {
	if err != nil {
		return outcome{code: filewright.CodeOf(err)}
	}
	return outcome{shown: fmt.Sprint(len(change.Files))}
}

// textOperations returns each tool's way to look for a word or change it. line is one of the text's.
func textOperations(word, other, line string) []textOperation {
	query := func(label string, wholeWord bool) filewright.Query {
		return filewright.Query{Pattern: word, Literal: true, Word: wholeWord, Encoding: label}
	}
	grep := func(wholeWord bool) func(*testing.T, *filewright.Workspace, string) outcome {
		return func(t *testing.T, w *filewright.Workspace, label string) outcome {
			found, err := w.Grep(t.Context(), filewright.GrepRequest{Query: query(label, wholeWord)})
			if err != nil {
				return outcome{code: filewright.CodeOf(err)}
			}
			result := outcome{warned: strings.Contains(strings.Join(found.Notes, " "), "encoding")}
			for _, file := range found.Files {
				for _, l := range file.Lines {
					result.shown += fmt.Sprintf("%d:%s\n", l.Number, l.Text)
				}
			}
			return result
		}
	}
	edit := func(e filewright.Edit) func(*testing.T, *filewright.Workspace, string) outcome {
		return func(t *testing.T, w *filewright.Workspace, label string) outcome {
			return changeOutcome(w.Edit(t.Context(), filewright.EditRequest{Path: "f", Edits: []filewright.Edit{e}, Encoding: label}))
		}
	}
	replace := func(wholeWord bool) func(*testing.T, *filewright.Workspace, string) outcome {
		return func(t *testing.T, w *filewright.Workspace, label string) outcome {
			return changeOutcome(w.Replace(t.Context(), filewright.ReplaceRequest{Query: query(label, wholeWord), Replacement: other}))
		}
	}
	return []textOperation{
		{"read", func(t *testing.T, w *filewright.Workspace, label string) outcome {
			page, err := w.Read(t.Context(), filewright.ReadRequest{Path: "f", Encoding: label})
			if err != nil {
				return outcome{code: filewright.CodeOf(err)}
			}
			return outcome{shown: summarize(page), warned: page.EncodingGuessed && len(page.Notes) > 0}
		}},
		{"grep", grep(false)},
		{"grep for a word", grep(true)},
		{"edit", edit(filewright.Edit{Old: word, New: word + "x"})},
		{"edit of all", edit(filewright.Edit{Old: word, New: other, ReplaceAll: true})},
		{"edit of a line", edit(filewright.Edit{Old: line + "\n", New: other + "\n" + line + "\n"})},
		{"patch", func(t *testing.T, w *filewright.Workspace, label string) outcome {
			patch := fmt.Sprintf("*** Begin Patch\n*** Update File: f\n@@\n-%s\n+%[1]s %s\n+end\n*** End Patch", line, other)
			return changeOutcome(w.Patch(t.Context(), filewright.PatchRequest{Patch: patch, Encoding: label}))
		}},
		{"replace", replace(false)},
		{"replace of a word", replace(true)},
	}
}

// storedText is a text in one encoding, with its line endings and Unicode form.
type storedText struct {
	storedEncoding
	endings []string // taken in turn
	form    norm.Form
}

func (s storedText) String() string { return fmt.Sprintf("%s %q form %d", s.label, s.endings, s.form) }

func (s storedText) store(t *testing.T, lines []string) string {
	var all strings.Builder
	for i, line := range lines {
		all.WriteString(s.form.String(line) + s.endings[i%len(s.endings)])
	}
	raw, err := s.codec.NewEncoder().String(all.String())
	fixture.Must(t, err)
	return raw
}

// load returns the text of a file as the clean one would have it, after checking that its endings are still its own.
func (s storedText) load(t *testing.T, raw string) string {
	decoded, err := s.codec.NewDecoder().String(raw)
	fixture.Must(t, err)
	if again, _ := s.codec.NewEncoder().String(decoded); again != raw {
		t.Errorf("%v: %q is not in that encoding", s, raw)
	}
	clean := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(decoded)
	if len(s.endings) == 1 && strings.ReplaceAll(clean, "\n", s.endings[0]) != decoded {
		t.Errorf("%v: %q has other line endings", s, decoded)
	}
	return norm.NFC.String(clean)
}

func everyWayToStore(s storedEncoding) (all []storedText) {
	for _, endings := range [][]string{{"\n"}, {"\r\n"}, {"\r"}, {"\r\n", "\r", "\n"}} {
		all = append(all, storedText{s, endings, norm.NFC})
		if !s.legacy {
			all = append(all, storedText{s, endings, norm.NFD})
		}
	}
	return all
}

// TestEveryStorageGivesTheCleanResult keeps a text in each encoding, line ending and Unicode form. Each
// operation must do what it does to the text in UTF-8, LF and NFC. Only in a legacy encoding that the
// caller does not name may it refuse, with the code encoding, or show something else, with a warning.
func TestEveryStorageGivesTheCleanResult(t *testing.T) {
	for i, s := range storedEncodings {
		t.Run(s.label, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(*textSeed, uint64(i)))
			pick := func() string { return s.words[random.IntN(len(s.words))] }
			dir := fixture.Dir(t, nil)
			w := open(t, dir, filewright.Options{NoHistory: true})
			run := func(op textOperation, raw, label string) (outcome, string) {
				fixture.Must(t, os.WriteFile(filepath.Join(dir, "f"), []byte(raw), 0o644))
				result := op.run(t, w, label)
				result.shown = norm.NFC.String(result.shown)
				return result, fixture.Read(t, dir)["f"]
			}
			for _, stored := range everyWayToStore(s) {
				lines := []string{"title = " + s.words[0] + " " + s.words[1]}
				for n := range 1 + random.IntN(4) {
					lines = append(lines, fmt.Sprintf("key%d = %s %s;", n, pick(), pick()))
				}
				raw := stored.store(t, lines)
				word, other := pick(), pick()+"2"
				for _, op := range textOperations(word, other, lines[random.IntN(len(lines))]) {
					want, wantFile := run(op, strings.Join(lines, "\n")+"\n", "")
					for _, label := range []string{"", s.label} {
						got, gotFile := run(op, raw, label)
						same := got.code == want.code && got.shown == want.shown && stored.load(t, gotFile) == wantFile
						excused := s.legacy && label == "" && gotFile == raw && (got.code == filewright.CodeEncoding || got.warned)
						if !same && !excused {
							t.Errorf("%s (%s to %s) in %v with the label %q, of %q:\ngot  %+v %q\nwant %+v %q", op.name, word, other, stored, label, lines, got, stored.load(t, gotFile), want, wantFile)
						}
					}
				}
			}
		})
	}
}
