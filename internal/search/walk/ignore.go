package walk

import "github.com/filewright/filewright/internal/search/glob"

// Names that bear on what is ignored.
const (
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
	// lead is set for a file above the root. It is the root's path with a slash, and counts, as
	// folder then does, from the top of the checkout.
	lead   string
	parent *ignoreChain
}

type ignoreChains [ignoreKinds]*ignoreChain

func (c *ignoreChains) add(kind int, folder, source string) {
	if rules := glob.ParseRules(source); rules != nil {
		c[kind] = &ignoreChain{rules: rules, folder: folder, parent: c[kind]}
	}
}

func (c *ignoreChains) ignores(e *Entry) bool {
	for _, chain := range c {
		for ; chain != nil; chain = chain.parent {
			path := Below(chain.folder, chain.lead+e.Rel)
			if verdict := chain.rules.Match(path, e.Name, e.Kind == Directory); verdict != glob.Unmentioned {
				return verdict == glob.Ignore
			}
		}
	}
	return false
}

// ignoreFile is the content of a small file. It is zero for one that does not exist.
type ignoreFile struct {
	text       string
	unreadable bool
}

// readBelow reads the regular file that some names lead to from dir, through no link.
func readBelow(dir Dir, names ...string) ignoreFile {
	last := len(names) - 1
	for _, name := range names[:last] {
		inner, err := dir.OpenDir(name)
		if err != nil {
			return ignoreFile{unreadable: !Gone(err)}
		}
		defer inner.Close()
		dir = inner
	}
	file, err := dir.Open(names[last])
	if err != nil {
		return ignoreFile{unreadable: !Gone(err)}
	}
	defer file.Close()
	if file.Size > maxIgnoreFile {
		return ignoreFile{unreadable: true}
	}
	data, err := file.ReadStart(file.Size)
	return ignoreFile{text: string(data), unreadable: err != nil}
}
