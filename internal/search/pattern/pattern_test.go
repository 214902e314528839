package pattern

import (
	"context"
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

func replace(t *testing.T, spec Spec, replacement, content string) (string, error) {
	t.Helper()
	p, err := Compile(spec)
	if err != nil {
		return "", err
	}
	r, err := p.Replacer(replacement)
	if err != nil {
		return "", err
	}
	edits, err := r.Edits(t.Context(), content, Setting{DollarInWords: strings.HasPrefix(content, "js:")})
	return text.Apply(content, edits), err
}

func TestReplace(t *testing.T) {
	for _, c := range []struct {
		spec                       Spec
		replacement, content, want string
	}{
		{Spec{Text: `(\w+)=(\w+)`}, "${2}=$1st $$1 $ $0", "a=b\n", "b=ast $1 $ a=b\n"},
		{Spec{Text: `(?P<k>a)|(?<k>b)|c`}, "[$k${k}]", "abc", "[aa][bb][]"},
		{Spec{Text: "a.b", Literal: true}, `$1\1`, "a.b axb", `$1\1 axb`},
		{Spec{Text: "é", IgnoreCase: true}, "e", "Éé", "ee"},
		{Spec{Text: "ask", IgnoreCase: true}, "x", "a\u017f\u212a ASK", "x x"},
		{Spec{Text: "$"}, ";", "a\r\nb\n\r\nc", "a;\r\nb;\n;\r\nc;"},
		{Spec{Text: "^"}, "#", "a\nb\n", "#a\n#b\n"},
		{Spec{Text: "^"}, "#", "", ""},
		{Spec{Text: `\s+$`}, "", "a \r\n\r\nb\t\n", "a\r\n\r\nb\n"},
		{Spec{Text: `a.*`}, "x", "ab\r\n", "x\r\n"},
		{Spec{Text: `,`}, ",\n", "a,b\r\nc,d\ne,f", "a,\r\nb\r\nc,\nd\ne,\nf"},
		{Spec{Text: `\r$`}, "", "a\r\nb\n", "a\nb\n"},
		{Spec{Text: `\r\n`, Multiline: true}, "\n", "a\r\nb\r\n", "a\nb\n"},
		{Spec{Text: `a\r?\nb`, Multiline: true}, "x\ny", "a\r\nb\r\n", "x\r\ny\r\n"},
		{Spec{Text: `a(\nb\n)c$`, Multiline: true}, "<$1>", "\r\na\r\nb\nc\r\n", "\r\n<\r\nb\n>\r\n"},
		{Spec{Text: "a\nb", Literal: true, Multiline: true}, "ab", "a\r\nb a\nb", "ab ab"},
		{Spec{Text: `\Aa`, Multiline: true}, "x", "a\na\n", "x\na\n"},
		{Spec{Text: "a", Word: true}, "x", "a a,a aa a_ éa a\r\na", "x x,x aa a_ éa x\r\nx"},
		{Spec{Text: "a|ab", Word: true}, "x", "ab a", "x x"},
		{Spec{Text: "-f", Word: true, Literal: true}, "x", "-f a-f -f -fg", "x a-f x -fg"},
		{Spec{Text: `\Qa(`, Word: true}, "x", "a( a(b", "x a(b"},
		{Spec{Text: `\Qa\E.`}, "x", "ab", "x"},
		{Spec{Text: `\Qa\`}, "x", `a\`, "x"},
		{Spec{Text: `a\sb`, Word: true, Multiline: true}, "x", "a\nb a\nbc a b", "x a\nbc x"},
		{Spec{Text: "b"}, "x", "\xffb\xc3", "\xffx\xc3"},

		{Spec{Text: `TODO.*`}, "x", "TODO a\rkeep\r", "x\rkeep\r"},
		{Spec{Text: `^|$`}, "'", "a\r\r\nb", "'a'\r'\r\n'b'"},
		{Spec{Text: `a\n\nb`, Multiline: true}, "x\ny", "a\r\r\nb\r", "x\ry\r"},
		{Spec{Text: `\r`}, "\n", "a\rb\r", "a\nb\n"},

		{Spec{Text: `\bber\b`}, "x", "über ber beré u\u0308ber 変ber", "über x beré u\u0308ber 変ber"},
		{Spec{Text: `\büber\b`}, "x", "über drüber", "x drüber"},
		{Spec{Text: `\Bер`}, "x", "ер мер", "ер мx"},
		{Spec{Text: "a", Word: true}, "x", "js:a$ $a a `a${a}`", "js:a$ $a x `x${x}`"},
		{Spec{Text: `\ba\b`}, "x", "js:a$ $a a", "js:a$ $a x"},
		{Spec{Text: "a", Word: true}, "x", "a$ $a", "x$ $x"},

		{Spec{Text: "café"}, "x", "café cafe\u0301 cafe", "x x cafe"},
		{Spec{Text: "cafe\u0301", Literal: true}, "x", "café cafe\u0301 cafe", "x x cafe"},
		{Spec{Text: "CAF([ÉÈ])", IgnoreCase: true}, "<$1>", "e\u0301 cafe\u0300!", "e\u0301 <e\u0300>!"},
		{Spec{Text: "cafe"}, "x", "cafe\u0301 cafe\u0331 cafe", "cafe\u0301 cafe\u0331 x"},
		{Spec{Text: "ệ"}, "x", "ê\u0323 e\u0302\u0323 e\u0323\u0302 ê", "x x x ê"},
		{Spec{Text: "한"}, "x", "\u1112\u1161\u11ab \u1112\u1161", "x \u1112\u1161"},
		{Spec{Text: "하"}, "x", "\u1112\u1161\u11ab", "\u1112\u1161\u11ab"},
		{Spec{Text: "é\nb", Multiline: true}, "x", "e\u0301\r\nb e\u0301", "x e\u0301"},
		{Spec{Text: "^."}, "x", "q\u0307r\nकिक\n", "xr\nxक\n"},
		{Spec{Text: "क"}, "x", "कि क", "कि x"},
		{Spec{Text: `[^क]`}, "x", "\u0958", "x"},
		{Spec{Text: `^`}, "x", "a\n\u0344\nb", "xa\n\u0344\nxb"},
		{Spec{Text: "⚠"}, "!", "⚠\ufe0f ⚠", "! !"},
		{Spec{Text: `\pM`}, "", "cafe\u0301 é", "cafe é"},
		{Spec{Text: `e\x{301}`}, "x", "e\u0301 é", "x é"},

		{Spec{Text: `a(b|)[|()]\|\(\)\Q||()\E`}, "x", "a||()||()", "x"},
		{Spec{Text: `[]|][[:alpha:]|]|(?i)b`}, "x", "]a B", "x x"},
		{Spec{Text: `[+-[:]:][^a]`}, "x", "A:]b", "x"},
		{Spec{Text: "f() || g", Literal: true}, "x", "f() || g", "x"},
	} {
		if got, err := replace(t, c.spec, c.replacement, c.content); got != c.want || err != nil {
			t.Errorf("%+v by %q in %q: got %q, %v; want %q", c.spec, c.replacement, c.content, got, err, c.want)
		}
	}
}

func TestErrorsSayWhatToWrite(t *testing.T) {
	for _, c := range []struct{ pattern, replacement, advice string }{
		{"", "", "empty"},
		{"a(?=b)", "", "lookahead"},
		{"(?<!a)b", "", "lookbehind"},
		{`(a)\1`, "", "backreferences"},
		{`(?P<n>a)(?P=n)`, "", "backreferences"},
		{"c++", "", "set literal"},
		{"f(", "", "set literal"},
		{`\u00e9`, "", `\x{00e9}`},
		{"a{2000}", "", "1000"},
		{`a\nb`, "", "multiline"},
		{"(a)", "$2", "1 group"},
		{"(a)", "${name}", "$$"},
		{"(a)", "$HOME", "$HOME"},
		{"(a)", "${1", "${1"},
		{"(a)", `\1`, "${1}"},
		{"(a)", `\g<1>`, "${1}"},
		{"a", `[$&]`, "${0}"},
		{"a || b", "", "empty alternative"},
		{"|x| x", "", "literal"},
		{"(?i)|a", "", "empty alternative"},
		{"(a|b)|", "", "empty alternative"},
		{"if (a || b)", "", "empty alternative"},
		{"init()", "", "empty group"},
		{"f(g(), 1)", "", "literal"},
		{"(?P<n>a)", `$<n>`, "${name}"},
	} {
		_, err := replace(t, Spec{Text: c.pattern}, c.replacement, "a")
		if !fault.Is(err, fault.InvalidArgument) || !strings.Contains(err.Error(), c.advice) {
			t.Errorf("%q by %q: got %v, want advice with %q", c.pattern, c.replacement, err, c.advice)
		}
	}
	for _, c := range []struct{ pattern, replacement string }{
		{strings.Repeat("a", maxSource+1), ""},
		{strings.Repeat("[ab]{1000}[cd]{1000}", 60), ""},
	} {
		if _, err := replace(t, Spec{Text: c.pattern}, c.replacement, "a"); !fault.Is(err, fault.TooLarge) {
			t.Errorf("%.20q: got %v", c.pattern, err)
		}
	}
}

// compare holds matches and Lines to what package regexp finds by itself, in a text without CRs.
func compare(t *testing.T, spec Spec, content string) {
	t.Helper()
	p, err := Compile(spec)
	if err != nil {
		return
	}
	flags := map[bool]string{false: "(?m)", true: "(?mi)"}[spec.IgnoreCase]
	// Package regexp knows neither words beyond ASCII nor accents.
	if p.needsWords {
		content = strings.NewReplacer("é", "×", "É", "÷", "\u017f", "§", "\u212a", "¶").Replace(content)
	}
	if strings.ContainsFunc(content+spec.Text, func(r rune) bool {
		return r > unicode.MaxASCII && (unicode.IsMark(r) || p.needsWords && isWordRune(r) && strings.ContainsRune(content, r))
	}) || !norm.NFC.IsNormalString(strings.ReplaceAll(content+" "+spec.Text, "\u212a", "")) {
		return
	}
	oracle := regexp.MustCompile(flags + spec.Text)
	units := slices.Collect(strings.Lines(content))
	if spec.Multiline && content != "" {
		units = []string{content}
	}
	var want [][]int
	var wantLines []int
	base := 0
	for _, unit := range units {
		body := unit
		if !spec.Multiline {
			body = strings.TrimSuffix(unit, "\n")
		}
		for _, match := range oracle.FindAllStringSubmatchIndex(body, -1) {
			if match = shift(match, base); match[0] == len(content) && strings.HasSuffix(content, "\n") {
				continue
			}
			want = append(want, match)
			for at := match[0]; at < max(match[1], match[0]+1); at++ {
				wantLines = append(wantLines, strings.LastIndexByte(content[:at], '\n')+1)
			}
		}
		base += len(unit)
	}
	matcher := p.Matcher(t.Context())
	got := slices.Collect(matcher.Matches([]byte(content)))
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Fatalf("%+v in %q:\n got %v\nwant %v", spec, content, got, want)
	}
	var gotLines []int
	for line := range matcher.Lines([]byte(content)) {
		gotLines = append(gotLines, line.Start)
	}
	if wantLines = slices.Compact(wantLines); !slices.Equal(gotLines, wantLines) {
		t.Fatalf("lines of %+v in %q:\n got %v\nwant %v", spec, content, gotLines, wantLines)
	}
}

func shift(match []int, by int) []int {
	for i, offset := range match {
		if offset >= 0 {
			match[i] += by
		}
	}
	return match
}

func pick(random *rand.Rand, from ...string) string { return from[random.IntN(len(from))] }

func expression(random *rand.Rand, depth int) string {
	if depth == 0 {
		return pick(random, "a", "b", "ab", "sk", "Ab", "é", " ", ".", `\w`, `\s`, "[ab]", "[^a]", "[sS]", "^", "$", `\b`, `\B`, `\n`, `\A`, `\z`, "(?i:k)", `\x{fffd}`)
	}
	left, right := expression(random, depth-1), expression(random, random.IntN(depth))
	return pick(random, left+right, left+right, right+left, left+"|"+right, "("+left+")"+right,
		"(?:"+left+")"+pick(random, "*", "+", "?", "*?", "{2}", "{0,2}")+right)
}

func TestAgainstRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 8000 {
		var content strings.Builder
		for range random.IntN(50) {
			content.WriteString(pick(random, "a", "b", "ab", "A", "B", "sk", "S", "K", "\u017f", "\u212a", "é", "É", " ", "\n", "\xff", "\xc3"))
		}
		spec := Spec{Text: expression(random, random.IntN(4)), IgnoreCase: random.IntN(3) == 0, Multiline: random.IntN(2) == 0}
		compare(t, spec, content.String())
	}
}

func TestMoreStatesThanTheCacheHolds(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var content strings.Builder
	for range 40_000 {
		content.WriteString(pick(random, "a", "b"))
	}
	compare(t, Spec{Text: "a[ab]{15}c"}, content.String()+"a"+strings.Repeat("b", 15)+"c\n"+content.String()[:99]+"\n")
}

func TestLongTextAgainstRegexp(t *testing.T) {
	content := strings.Repeat("abab é\xff\nab x\n", 1600)
	for _, source := range []string{`ab x\n\bab`, `abab\s+\S+$`, `é[^x]*x`} {
		compare(t, Spec{Text: source, Multiline: true}, content)
	}
}

// Whatever the pattern, a text and its decomposed twin get the same replacements.
func TestFormsAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 2000 {
		var content strings.Builder
		for range random.IntN(30) {
			content.WriteString(pick(random, "a", "b", "ab", "é", "É", "á", "e", "ệ", "한", "が", " ", "\n", "\r\n"))
		}
		spec := Spec{Text: expression(random, random.IntN(4)), IgnoreCase: random.IntN(3) == 0, Multiline: random.IntN(2) == 0, Word: random.IntN(4) == 0}
		want, _ := replace(t, spec, "<$0>", content.String())
		if random.IntN(2) == 0 {
			spec.Text = norm.NFD.String(spec.Text)
		}
		if got, _ := replace(t, spec, "<$0>", norm.NFD.String(content.String())); got != norm.NFD.String(want) {
			t.Fatalf("%+v in %q:\n got %q\nwant %q", spec, content.String(), got, want)
		}
	}
}

func TestNoteOnEscapesInReplacement(t *testing.T) {
	for _, c := range []struct {
		spec        Spec
		replacement string
		noted       bool
	}{
		{Spec{Text: ";"}, `;\n`, true},
		{Spec{Text: ";", Literal: true}, `;\t`, true},
		{Spec{Text: `a\nb`, Multiline: true}, `b\na`, true},
		{Spec{Text: ";"}, ";\n", false},
		{Spec{Text: `"a\\n"`}, `"b\n"`, false},
		{Spec{Text: `"a\n"`, Literal: true}, `"b\n"`, false},
	} {
		p, _ := Compile(c.spec)
		if r, _ := p.Replacer(c.replacement); r.Note.IsZero() == c.noted {
			t.Errorf("%+v by %q: note %q", c.spec, c.replacement, r.Note)
		}
	}
}

func TestCancelledReplaceGivesNoEdits(t *testing.T) {
	p, _ := Compile(Spec{Text: "a"})
	r, _ := p.Replacer("b")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if edits, err := r.Edits(ctx, "a a", Setting{}); edits != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", edits, err)
	}
}

func FuzzPattern(f *testing.F) {
	f.Add(`(a|bc)+\b.$`, "abc d\nbca!\n", "${1}$$x", false, true)
	f.Add(`(?P<n>sk)\s*`, "SK\r\n\u017fk", "$n\n", true, true)
	f.Fuzz(func(t *testing.T, source, content, replacement string, ignoreCase, multiline bool) {
		spec := Spec{Text: source, IgnoreCase: ignoreCase, Multiline: multiline}
		compare(t, spec, strings.ReplaceAll(content, "\r", ""))
		for _, spec.Word = range []bool{false, true} {
			if got, err := replace(t, spec, "$0", content); err == nil && got != content {
				t.Errorf("%+v: putting each match back made %q of %q", spec, got, content)
			}
			if _, err := replace(t, spec, replacement, content); err != nil && fault.From(err).Code == fault.IO {
				t.Errorf("uncoded error: %v", err)
			}
		}
	})
}
