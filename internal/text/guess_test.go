package text

import (
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
)

func TestLikely(t *testing.T) {
	for _, c := range []struct{ label, comment string }{
		{"windows-1252", "© 2004"},
		{"windows-1252", "crème brûlée"},
		{"windows-1252", "Größe ändern"},
		{"windows-1252", "“quoted” – 20 €"},
		{"windows-1250", "zażółć gęślą jaźń"},
		{"windows-1250", "příliš žluťoučký kůň"},
		{"windows-1251", "Открыть файл"},
		{"koi8-r", "Открыть файл"},
		{"windows-1253", "Άνοιγμα του αρχείου ρυθμίσεως"},
		{"windows-1254", "değişiklik yapıldı"},
		{"shift_jis", "表示名"},
		{"shift_jis", "ネット"},
		{"euc-jp", "設定ファイルを読み込む"},
		{"gbk", "打开文件"},
		{"big5", "開啟這個檔案"},
		{"euc-kr", "파일 열기"},
	} {
		e, _ := LookupEncoding(c.label)
		raw, err := e.Encode("f", "int depth; // "+c.comment+"\nreturn depth;\n")
		if err != nil {
			t.Fatal(err)
		}
		if got := Likely(raw); got.Name != c.label {
			t.Errorf("%s in %s reads as %s: %s", c.comment, c.label, got.Name, got.Decode(raw))
		}
	}
	if got := Likely("naïve café \xa9"); got.Name != "utf-8" {
		t.Errorf("UTF-8 with a stray byte reads as %s", got.Name)
	}
}

func TestAGuessEncodesOnlyASCII(t *testing.T) {
	guess := Likely("caf\xe9")
	if raw, err := guess.Encode("f", "tea"); raw != "tea" || err != nil {
		t.Errorf("ASCII: got %q, %v", raw, err)
	}
	if _, err := guess.Encode("f", "thé"); !fault.Is(err, fault.Encoding) {
		t.Errorf("beyond ASCII: got %v", err)
	}
}

func TestMatchesInAnUnknownEncoding(t *testing.T) {
	const raw = "s = \"\x83l\x83b\x83g\"; int g;\n"
	doc, _ := Decode("f", raw, "")
	after := func(at int) []Edit { return []Edit{{at + 1, at + 1, "ain"}} }
	for name, c := range map[string]struct {
		err     error
		refused bool
	}{
		"a hit on a second byte":        {doc.CheckHit("g", after(strings.Index(raw, "g"))), true},
		"a hit on the letter":           {doc.CheckHit("g", after(strings.LastIndex(raw, "g"))), false},
		"ambiguous with a second byte":  {doc.CheckMiss("g"), true},
		"a miss of text beyond ASCII":   {doc.CheckMiss("ネット"), true},
		"a miss that has another cause": {doc.CheckMiss("long g"), false},
	} {
		if fault.Is(c.err, fault.Encoding) != c.refused {
			t.Errorf("%s: got %v", name, c.err)
		}
	}
}

func TestCountLines(t *testing.T) {
	const mixed = "a\rb\r\nc\n\r\rd\r"
	if CountLines(mixed) != 6 || CountLines("a\nb") != 2 {
		t.Errorf("got %d and %d lines", CountLines(mixed), CountLines("a\nb"))
	}
}

// FuzzReadings checks that any bytes have a reading, and that none is trusted.
func FuzzReadings(f *testing.F) {
	for _, seed := range []string{"", "caf\xe9", "\x83l\x83b\x83", "\x8f\xa2\xb7\xa4\xa2", "\x81\x30\x81\x30"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		if Likely(raw).Known() || !fault.Is(AskEncoding("f", raw), fault.Encoding) {
			t.Fatalf("%q has a trusted reading", raw)
		}
	})
}
