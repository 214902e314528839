package walk

import "github.com/filewright/filewright/internal/search/glob"

// Names that bear on what is ignored.
const (
	GitDir    = ".git"
	GitIgnore = ".gitignore"
	DotIgnore = ".ignore"
)

// maxIgnoreFile bounds an ignore file. A larger one does not apply, and counts as unreadable.
const maxIgnoreFile = 4 << 20

// ruleCost is roughly the size of one parsed rule.
const ruleCost = 128

// The kinds of ignore file, strongest first. A stronger kind wins from any level.
const (
	fromDotIgnore = iota
	fromGitIgnore
	fromGitExclude
	ignoreKinds
)

// ignoreChain is the rules of one ignore file, and those of its kind further up. It is immutable.
type ignoreChain struct {
	rules  *glob.Rules
	folder string
	parent *ignoreChain
}

type ignoreChains [ignoreKinds]*ignoreChain

func (c *ignoreChains) add(kind int, folder, source string) {
	if rules := glob.ParseRules(source); rules != nil {
		c[kind] = &ignoreChain{rules, folder, c[kind]}
	}
}

func (c *ignoreChains) ignores(e *Entry) bool {
	for _, chain := range c {
		for ; chain != nil; chain = chain.parent {
			if verdict := chain.rules.Match(Below(chain.folder, e.Rel), e.Name, e.Kind == Directory); verdict != glob.Unmentioned {
				return verdict == glob.Ignore
			}
		}
	}
	return false
}

// GitExclude returns the text of .git/info/exclude in dir, or "" if there is none.
// ok is false if there is one that cannot be read.
func GitExclude(dir Dir) (source string, ok bool) {
	for _, name := range []string{GitDir, "info"} {
		inner, err := dir.OpenDir(name)
		if err != nil {
			return "", Gone(err)
		}
		defer inner.Close()
		dir = inner
	}
	return readIgnoreFile(dir, "exclude")
}

func readIgnoreFile(dir Dir, name string) (source string, ok bool) {
	file, err := dir.Open(name)
	if err != nil {
		return "", Gone(err)
	}
	defer file.Close()
	if file.Size > maxIgnoreFile {
		return "", false
	}
	data := make([]byte, file.Size)
	filled := 0
	for filled < len(data) {
		n, err := file.ReadAt(data[filled:], int64(filled))
		if err != nil {
			return "", false
		} else if n == 0 {
			break
		}
		filled += n
	}
	return string(data[:filled]), true
}
