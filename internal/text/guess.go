package text

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wlynxg/chardet/probe"
)

// Likely returns the encoding in which text of an encoding that is not Known reads best. It is
// Guessed: good for showing and searching, and it encodes nothing but ASCII.
func Likely(raw string) Encoding { return Readings(raw)[0] }

// Readings returns the Guessed encodings that raw may be in, the likeliest first. There is at least one.
func Readings(raw string) []Encoding {
	words := nonASCIIWords(raw) + " " // a probe cannot be fed nothing
	type reading struct {
		encoding Encoding
		score    float64 // from 0, for nonsense, to 1
	}
	var readings []reading
	add := func(label string, score func(decoded string) float64) {
		e, _ := LookupEncoding(label) // the labels are ours
		e.Guessed = true
		if decoded := e.Decode(words); invalidShare(decoded) <= 0.1 { // one damaged byte rules nothing out
			readings = append(readings, reading{e, score(decoded)})
		}
	}
	// Text in other encodings forms a UTF-8 sequence now and then, but seldom in half of its places.
	if counts := countUTF8(words); counts.multibyte >= counts.invalid {
		readings = append(readings, reading{Encoding{Name: "utf-8", Guessed: true}, damagedUTF8Score})
	}
	for _, page := range codePages() {
		add(page.label, page.score)
	}
	for _, set := range doubleByteSets() {
		add(set.label, func(string) float64 { return set.score(words) })
	}
	slices.SortStableFunc(readings, func(a, b reading) int { return cmp.Compare(b.score, a.score) })
	encodings := make([]Encoding, len(readings))
	for i, r := range readings {
		encodings[i] = r.encoding
	}
	return encodings // KOI8-R takes any bytes
}

// The scores are set so that flawless Latin text comes first, then common Chinese, Japanese or Korean
// characters, then damaged UTF-8, and then flawless Cyrillic or Greek, which double-byte text can resemble.
const (
	damagedUTF8Score = 0.93
	nonLatinScore    = 0.92
	// rareCharactersScore is that of double-byte text which is valid, but has no common character.
	rareCharactersScore = 0.55
	commonCharacters    = 0.97
)

// nonASCIIWords returns the first words of raw that have a byte above 127, each followed by a space.
// In source code they are a small part, and the rest says nothing of the encoding. No encoding has a
// byte below '0' inside a character.
func nonASCIIWords(raw string) string {
	const enough = 2 << 10
	var words strings.Builder
	for at := 0; at < len(raw) && words.Len() < enough; at++ {
		if raw[at] < utf8.RuneSelf {
			continue
		}
		start := at
		for start > 0 && raw[start-1] >= '0' && at-start < 16 {
			start--
		}
		for at < len(raw) && raw[at] >= '0' && at-start < enough {
			at++
		}
		words.WriteString(raw[start:at])
		words.WriteByte(' ')
	}
	return words.String()
}

// invalidShare returns the share of the characters beyond ASCII that failed to decode.
func invalidShare(decoded string) float64 {
	return float64(strings.Count(decoded, string(utf8.RuneError))) / float64(max(countUTF8(decoded).multibyte, 1))
}

// doubleByteSet is an encoding of Chinese, Japanese or Korean.
type doubleByteSet struct {
	label string
	// newProbe makes chardet's judge of how common the characters are. Its judges of single-byte
	// text are not linked in: their tables would be built at every start of the program.
	newProbe func() probe.Probe
}

func doubleByteSets() []doubleByteSet {
	return []doubleByteSet{
		{"shift_jis", func() probe.Probe { return probe.NewSJISProbe() }},
		{"gbk", func() probe.Probe { return probe.NewGB2312Probe() }},
		{"euc-jp", func() probe.Probe { return probe.NewEUCJPProbe() }},
		{"euc-kr", func() probe.Probe { return probe.NewCP949Probe() }},
		{"big5", func() probe.Probe { return probe.NewBig5Probe() }},
	}
}

func (s doubleByteSet) score(words string) float64 {
	// A probe has no opinion of a few characters, and one comment may be all that there is.
	const fewestBytes = 256
	judge := s.newProbe()
	judge.Reset() // which completes it
	judge.Feed([]byte(strings.Repeat(words, 1+fewestBytes/len(words))))
	return rareCharactersScore + (commonCharacters-rareCharactersScore)*max(judge.GetConfidence(), 0)
}

// codePage is a single-byte encoding, with the small letters beyond ASCII of each language that uses it.
type codePage struct {
	label     string
	script    *unicode.RangeTable
	alphabets []string
}

// codePages are in the order in which they win a tie.
func codePages() []codePage {
	const russianAndUkrainian = "абвгдеёжзийклмнопрстуфхцчшщъыьэюяєіїґ"
	return []codePage{
		{"windows-1252", unicode.Latin, []string{"àâçèéêëîïôùûüœ", "äöüßé", "áéíñóúüªº", "àáâãçéêíóôõúªº", "àèéìòù", "åäöé", "åæøé"}},
		{"windows-1250", unicode.Latin, []string{"ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "čćđšž", "ăâîşţ"}},
		{"windows-1254", unicode.Latin, []string{"âçğıiöşü"}},
		{"windows-1251", unicode.Cyrillic, []string{russianAndUkrainian}},
		{"koi8-r", unicode.Cyrillic, []string{russianAndUkrainian}},
		{"windows-1253", unicode.Greek, []string{"αβγδεζηθικλμνξοπρςστυφχψωάέήίόύώ"}},
	}
}

// score is the share of the characters beyond ASCII that look right in the language that suits them best.
func (p codePage) score(decoded string) float64 {
	runes := []rune(" " + decoded + " ")
	total, best := countUTF8(decoded).multibyte, 0
	for _, alphabet := range p.alphabets {
		right := 0
		for i, r := range runes {
			if r >= utf8.RuneSelf && p.looksRight(runes[i-1], r, runes[i+1], alphabet) {
				right++
			}
		}
		best = max(best, right)
	}
	share := float64(best) / float64(max(total, 1))
	if p.script != unicode.Latin {
		return share * nonLatinScore
	}
	return share
}

// looksRight judges a character beyond ASCII by its neighbours.
func (p codePage) looksRight(before, r, after rune, alphabet string) bool {
	const usualSigns = "\u00a0¡¢£¥§©«®°±²³µ·»½¿×–—‘’“”„•…€™№"
	insideWord := unicode.IsLetter(before) && unicode.IsLetter(after)
	amidHighBytes := before >= utf8.RuneSelf && after >= utf8.RuneSelf
	switch {
	case strings.ContainsRune("’\u00a0", r): // "l’eau"
		return true
	case strings.ContainsRune(usualSigns, r): // "© 2004", but not "by³o"
		return !insideWord && !amidHighBytes
	case !strings.ContainsRune(alphabet, unicode.ToLower(r)):
		return false
	case unicode.IsUpper(r) && unicode.IsLetter(before): // "ÉTÉ", but not "cafÉ" or "оПХБЕР"
		return p.script == unicode.Latin && unicode.IsUpper(before) && !amidHighBytes
	case p.script == unicode.Latin: // "crème", but not "ôàéë"
		return !amidHighBytes || p.label != "windows-1252"
	}
	// "файл", but not "crиme"
	isLatin := func(r rune) bool { return unicode.Is(unicode.Latin, r) }
	return !isLatin(before) && !isLatin(after)
}
