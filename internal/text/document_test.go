package text

import (
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
)

func TestSniff(t *testing.T) {
	for _, c := range []struct{ name, raw, label, want string }{
		{"empty", "", "", "utf-8"},
		{"UTF-8", "naïve", "", "utf-8"},
		{"UTF-8 BOM", BOM + "a", "", "utf-8-bom"},
		{"UTF-8 with one damaged byte", "äöüßé \xff", "", "utf-8"},
		{"UTF-16LE BOM", "\xff\xfea\x00", "", "utf-16le-bom"},
		{"UTF-16BE BOM under a general label", "\xfe\xff\x00a", "UTF-16", "utf-16be-bom"},
		{"UTF-16LE without BOM", "t\x00e\x00x\x00t\x00\n\x00", "", "utf-16le"},
		{"UTF-16BE without BOM", "\x00t\x00e\x00x\x00t", "", "utf-16be"},
		{"UTF-32LE", "\xff\xfe\x00\x00a\x00\x00\x00", "", "utf-32le-bom"},
		{"legacy", "caf\xe9 noir", "", "unknown"},
		{"legacy with a label", "caf\xe9", "CP1252", "windows-1252"},
		{"Python's spelling", "\x83\x65", "Shift-JIS", "shift_jis"},
		{"Python declaration", "#!/usr/bin/python\n# -*- coding: latin-1 -*-\nx = 1\n", "", "iso-8859-1"},
		{"XML declaration", `<?xml version="1.0" encoding="windows-1251"?><a>` + "\xe0</a>", "", "windows-1251"},
		{"HTML declaration", "<!DOCTYPE html>\n<head><meta charset=\"gbk\">\xb7\xe7", "", "gbk"},
		{"a declaration that the content belies", "# coding: latin-1\nx = 'é'\n", "", "utf-8"},
		{"prose about encodings", "Set encoding: latin-1 there.\n", "", "utf-8"},
		{"NUL", "ELF\x00\x01\x02", "", "not_text"},
		{"NUL with a label", "ELF\x00\x01\x02", "utf-8", "not_text"},
		{"one NUL in source", "const sep = \"\x00\"\nexport const n = 2\n", "", "utf-8"},
		{"a hole in a log", "start\n" + strings.Repeat(NUL, 4000) + "ERROR\n", "", "utf-8"},
		{"a NUL after a line is no UTF-16", "abcd\n\x00e\x00fg\nhi\njk\nl", "", "utf-8"},
		{"NULs and no line", "a\x00b\x00c", "", "not_text"},
		{"the same with a label", "a\x00b\x00c", "utf-8", "utf-8"},
		{"a NUL amid legacy bytes", "\x89ab\n\x00\xff\n", "", "not_text"},
		{"Russian UTF-16 without BOM", "\x1f\x04\x40\x04\x38\x04 \x00\x3c\x04\x38\x04\x40\x04\n\x00", "", "utf-16le"},
		{"Japanese UTF-16 without BOM", "\x88\x68\x79\x3a\x54\x0d\x00=\x30\x42\x00\n", "", "utf-16be"},
		{"a PDF of ASCII", "%PDF-1.4\n1 0 obj\n", "utf-8", "not_text"},
		{"prose about PDF", "%PDF- starts such a file\n", "", "utf-8"},
		{"a tar of text", "a" + strings.Repeat(NUL, 256) + "ustar" + strings.Repeat(NUL, 250) + "line\nline\n", "", "not_text"},
		{"control codes", "\x01\x02\x03\xfa\x04\x05", "", "not_text"},
		{"small integers", "\x01\x00\x02\x00\x03\x00\x04\x00", "", "not_text"},
		{"a label against the BOM", BOM + "a", "gbk", "encoding"},
		{"a stateful encoding", "a", "iso-2022-jp", "invalid_argument"},
		{"no encoding", "a", "klingon", "invalid_argument"},
	} {
		e, err := Sniff("f", c.raw, c.label)
		got := e.String()
		if err != nil {
			got = string(fault.From(err).Code)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestDocumentApply(t *testing.T) {
	for _, c := range []struct{ name, raw, label, old, new, want string }{
		{"new text is encoded", "a=caf\xe9\n", "windows-1252", "café", "thé €", "a=th\xe9 \x80\n"},
		{"a character with two forms keeps its own", "\xfa\x5b x=1", "shift_jis", "∵ x=1", "∵ x=2", "\xfa\x5b x=2"},
		{"a lone surrogate survives", "\xff\xfe\x00\xd8a\x00", "", "\ufffda", "\ufffdb", "\xff\xfe\x00\xd8b\x00"},
		{"ASCII in an unknown encoding", "caf\xe9 = 1", "", "1", "2", "caf\xe9 = 2"},
		{"non-ASCII in an unknown encoding", "caf\xe9 = 1", "", "1", "é", "encoding"},
		{"a character that the encoding lacks", "caf\xe9 = 1", "latin1", "1", "€", "encoding"},
		{"the second byte of a character", "\x95\x5c = 1", "", `\`, "/", "encoding"},
		{"the same, where the edit only adds to it", "\x83g = 1", "", "g", "gain", "encoding"},
		{"the same, in a file with a damaged byte", "\x83l\x83b\x83g \x83\n", "", "g", "h", "encoding"},
	} {
		doc, err := Decode("f", c.raw, c.label)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		at := strings.Index(doc.Text, c.old)
		got, err := doc.Apply([]Edit{{at, at + len(c.old), c.new}})
		if err != nil {
			got = string(fault.From(err).Code)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAskEncodingShowsReadings(t *testing.T) {
	message := AskEncoding("fan.c", "int a;\n// \xb7\xe7\xc9\xc8\n").Error()
	if !strings.Contains(message, "gbk: // 风扇") || strings.Index(message, "gbk:") > strings.Index(message, "big5:") {
		t.Error(message)
	}
}

// FuzzDocument inserts ASCII into any bytes: that is refused, or the bytes around it stay.
func FuzzDocument(f *testing.F) {
	f.Add("caf\xe9", "", 2)
	f.Add("\xff\xfea\x00\x00\xd8", "", 1)
	f.Add("\x88\x62a\x95\x5c", "big5", 1)
	f.Add("# coding: gbk\n\xb7", "", 14)
	f.Fuzz(func(t *testing.T, raw, label string, at int) {
		doc, err := Decode("f", raw, label)
		if err != nil {
			return
		}
		at = len(Clip(doc.Text, at))
		got, err := doc.Apply([]Edit{{at, at, "#"}})
		if err != nil {
			return
		}
		inserted, _ := doc.Encoding.encode("#")
		for i := range len(raw) + 1 {
			if got == raw[:i]+inserted+raw[i:] {
				return
			}
		}
		t.Fatalf("%q became %q", raw, got)
	})
}
