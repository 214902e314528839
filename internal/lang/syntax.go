package lang

import "strings"

// Layout says what line breaks and indentation mean in a language.
type Layout int

const (
	// ByLine is the careful default: a line is a statement, and its indentation may be structure.
	ByLine Layout = iota
	// FreeForm has its structure in brackets or keywords, as C has.
	FreeForm
	// Offside has its structure in the indentation, and continues lines inside brackets, as Python does.
	Offside
	// Prose may be broken at any space.
	Prose
	// Tabular is data in which every space counts.
	Tabular
)

// Blocks says how a language marks where its blocks start and end.
type Blocks int

const (
	// UnknownBlocks is for a language whose marks are not known here, or that has none.
	UnknownBlocks Blocks = iota
	// Braces enclose a block, as in C.
	Braces
	// Words or brackets enclose a block, as Ruby's "do" and "end".
	Words
	// Colons start a block and a shallower line ends it, as in Python.
	Colons
	// Keys and list items hold what is deeper below them, as in YAML.
	Keys
)

// Syntax is what must be known of a language to tell its formatting from its content.
// Several languages can share one.
type Syntax struct {
	Layout Layout
	Blocks Blocks
	// Program is set for code, where no line starts with a bare number.
	Program bool
	// Terminated says that no line break ends a statement, as in C and unlike in Go.
	Terminated bool
	// Commands says that a line is a command, in which a bracket does not allow a line break.
	Commands bool
	// Aligned says that lines line up with text above them, as under YAML's "- ", so not every step is a unit.
	Aligned bool
	// Tabs says that the language is indented with tabs by rule.
	Tabs bool
	// LooseBeside lists the only characters beside which a space may come or go. Empty means all punctuation.
	LooseBeside string

	// DollarInWords says that "$" is a part of a name, so that "$el" does not hold the word "el".
	DollarInWords bool
	// TwinQuotes says that 'a' and "a" are the same string.
	TwinQuotes bool
	// HardBreaks says that two spaces at the end of a line are a line break.
	HardBreaks bool
	// HoldsCode says that the strings of such a file often hold escaped code, as those of JSON do.
	HoldsCode bool
	// JSX says that tags may stand in the code, with comments written as {/* this */}.
	JSX bool
	// Preprocessor says that lines such as "#ifdef X" stand apart from the code and its indentation.
	Preprocessor bool

	// LineComments are the markers of comments that end with their line.
	LineComments []string
	// BlockComment is the opener and the closer of a comment that may span lines, or empty.
	BlockComment [2]string

	// The rest concerns the lexer alone.
	literals       []literal // where one opener starts another, the longer comes first
	fence          fence
	heredoc        string // the operator that starts a here-document
	nestedComments bool
	characters     bool // a single quote opens one character, or else is a lifetime or a prime
	prefixes       bool // letters before a quote belong to it, as in f'{x}'
	regexps        bool
	docstrings     bool
	blockScalars   bool
}

// literal is a kind of string that opens and closes with the same quote.
type literal struct {
	quote string
	long  bool   // it may span lines
	raw   bool   // a backslash in it is a plain character
	hole  string // opens code inside it, as "${" does
}

// fence is a kind of raw string that chooses its own closer.
type fence int

const (
	noFence     fence = iota
	rustFence         // r#"text"#
	cppFence          // R"tag(text)tag"
	cSharpFence       // @"text"
	luaFence          // [==[text]==]
)

var (
	plainQuotes  = []literal{{quote: `"`}, {quote: `'`}}
	tripleDouble = literal{quote: `"""`, long: true}
	tripleSingle = literal{quote: `'''`, long: true}
	hash         = []string{"#"}
)

func withPlainQuotes(first ...literal) []literal { return append(first, plainQuotes...) }

func braceSyntax() Syntax {
	return Syntax{
		Layout: FreeForm, Blocks: Braces, Program: true, Terminated: true,
		LineComments: []string{"//"}, BlockComment: [2]string{"/*", "*/"}, literals: plainQuotes,
	}
}

func goSyntax() Syntax {
	s := braceSyntax()
	s.Terminated, s.Tabs = false, true
	s.literals = withPlainQuotes(literal{quote: "`", long: true, raw: true})
	return s
}

func scriptSyntax() Syntax {
	s := braceSyntax()
	s.Terminated, s.DollarInWords, s.TwinQuotes, s.JSX, s.regexps = false, true, true, true, true
	s.literals = withPlainQuotes(literal{quote: "`", long: true, hole: "${"})
	return s
}

func cSyntax() Syntax {
	s := braceSyntax()
	s.Preprocessor, s.characters, s.fence = true, true, cppFence
	return s
}

func rustSyntax() Syntax {
	s := braceSyntax()
	s.characters, s.nestedComments, s.fence = true, true, rustFence
	s.literals = []literal{{quote: `"`, long: true}, {quote: `'`}}
	return s
}

func javaSyntax() Syntax {
	s := braceSyntax()
	s.DollarInWords, s.characters, s.literals = true, true, withPlainQuotes(tripleDouble)
	return s
}

func cSharpSyntax() Syntax {
	s := braceSyntax()
	s.Preprocessor, s.characters, s.fence = true, true, cSharpFence
	s.literals = withPlainQuotes(literal{quote: `"""`, long: true, raw: true})
	return s
}

func kotlinSyntax() Syntax {
	s := swiftSyntax()
	s.literals = []literal{{quote: `"""`, long: true, raw: true, hole: "${"}, {quote: `"`, hole: "${"}, {quote: `'`}}
	return s
}

func swiftSyntax() Syntax {
	s := braceSyntax()
	s.Terminated, s.characters, s.nestedComments, s.literals = false, true, true, withPlainQuotes(tripleDouble)
	return s
}

func dartSyntax() Syntax {
	s := braceSyntax()
	s.DollarInWords, s.literals = true, withPlainQuotes(tripleDouble, tripleSingle)
	return s
}

func groovySyntax() Syntax {
	s := braceSyntax()
	s.Terminated, s.literals = false, withPlainQuotes(tripleDouble, tripleSingle)
	return s
}

func phpSyntax() Syntax {
	s := braceSyntax()
	s.DollarInWords, s.heredoc = true, "<<<"
	s.LineComments = []string{"//", "# "} // "#[" opens an attribute
	return s
}

func jsonSyntax() Syntax {
	s := braceSyntax()
	s.HoldsCode = true
	return s
}

func styleSyntax(lineComments ...string) Syntax {
	s := braceSyntax()
	s.LineComments, s.LooseBeside = lineComments, "{};,>:"
	return s
}

func pythonSyntax() Syntax {
	return Syntax{
		Layout: Offside, Blocks: Colons, Program: true, TwinQuotes: true, LineComments: hash,
		literals: withPlainQuotes(tripleDouble, tripleSingle), prefixes: true, docstrings: true,
	}
}

func nimSyntax() Syntax {
	return Syntax{Program: true, LineComments: hash, literals: withPlainQuotes(tripleDouble)}
}

func haskellSyntax() Syntax {
	return Syntax{Program: true, Aligned: true, LineComments: []string{"-- "}, literals: plainQuotes, characters: true}
}

func hashSyntax() Syntax {
	s := nimSyntax()
	s.Blocks, s.heredoc = Words, "<<"
	return s
}

func rubySyntax() Syntax {
	s := hashSyntax()
	s.regexps, s.literals = true, []literal{tripleDouble, {quote: `"`, long: true, hole: "#{"}, {quote: `'`}}
	return s
}

func dockerSyntax() Syntax {
	return Syntax{Program: true, Commands: true, LooseBeside: ";|", LineComments: hash, literals: plainQuotes, heredoc: "<<"}
}

func shellSyntax() Syntax {
	s := dockerSyntax()
	s.Blocks, s.literals = Words, []literal{{quote: `"`, long: true, hole: "$("}, {quote: `'`, long: true, raw: true}}
	return s
}

func makeSyntax() Syntax {
	return Syntax{Program: true, Tabs: true, LooseBeside: ";|:", LineComments: hash, literals: plainQuotes}
}

func sqlSyntax() Syntax {
	s := braceSyntax()
	s.Blocks = UnknownBlocks
	s.LineComments, s.literals = []string{"--"}, []literal{{quote: `"`}, {quote: `'`, long: true, raw: true}}
	return s
}

func luaSyntax() Syntax {
	return Syntax{
		Layout: FreeForm, Blocks: Words, Program: true,
		LineComments: []string{"--"}, BlockComment: [2]string{"--[[", "]]"}, literals: plainQuotes, fence: luaFence,
	}
}

func lispSyntax() Syntax {
	return Syntax{
		Layout: FreeForm, Program: true, Aligned: true, LooseBeside: "()[]",
		LineComments: []string{";"}, literals: []literal{{quote: `"`, long: true}},
	}
}

func yamlSyntax() Syntax {
	return Syntax{
		Blocks: Keys, Aligned: true, LooseBeside: ",[]{}", LineComments: hash,
		literals: []literal{{quote: `"`}, {quote: `'`, raw: true}}, blockScalars: true,
	}
}

func tomlSyntax() Syntax {
	return Syntax{
		LineComments: hash,
		literals:     []literal{tripleDouble, {quote: `'''`, long: true, raw: true}, {quote: `"`}, {quote: `'`, raw: true}},
	}
}

func iniSyntax() Syntax {
	return Syntax{LooseBeside: "=,{};", LineComments: []string{"#", ";"}, literals: plainQuotes}
}

// listSyntax is for files with an entry a line, such as .gitignore.
func listSyntax() Syntax { return Syntax{LooseBeside: ",", LineComments: hash, literals: plainQuotes} }

func markupSyntax() Syntax {
	return Syntax{
		Layout: FreeForm, Terminated: true, LooseBeside: "<>={};:,()",
		BlockComment: [2]string{"<!--", "-->"}, literals: []literal{{quote: `"`, raw: true}, {quote: `'`, raw: true}},
	}
}

func proseSyntax() Syntax {
	return Syntax{Layout: Prose, Aligned: true, literals: []literal{{quote: `"`}, {quote: "`"}}}
}

func markdownSyntax() Syntax {
	s := proseSyntax()
	s.HardBreaks = true
	return s
}

func tabularSyntax() Syntax { return Syntax{Layout: Tabular, Aligned: true} }

// DepthIsStructure reports whether moving a line to another depth can change what it means.
// It cannot where every block has a mark at its end.
func (s *Syntax) DepthIsStructure() bool { return s.Layout != FreeForm && s.Blocks != Words }

// CommentLines tells the lines that are a comment and nothing else. It looks at lines alone, which
// is many times quicker than the [Lexer], and so takes "# a" inside a long string for a comment too.
type CommentLines struct {
	syntax  *Syntax
	opens   [256]bool // the bytes with which a comment can start
	inBlock bool
}

// CommentLines returns a reader that stands outside any comment.
func (s *Syntax) CommentLines() CommentLines {
	c := CommentLines{syntax: s}
	for _, marker := range s.LineComments {
		c.opens[marker[0]] = true
	}
	if opener := s.BlockComment[0]; opener != "" {
		c.opens[opener[0]] = true
	}
	c.opens['{'] = s.JSX
	return c
}

// Next takes the next line, without its indentation, and reports whether it is a comment.
// A comment that instructs a tool, such as "//go:build", counts as code.
func (c *CommentLines) Next(line string) bool {
	return line != "" && (c.inBlock || c.opens[line[0]]) && c.isComment(line)
}

func (c *CommentLines) isComment(line string) bool {
	opener, closer := c.syntax.BlockComment[0], c.syntax.BlockComment[1]
	if !c.inBlock && c.syntax.JSX && strings.HasPrefix(line, "{/*") {
		_, after, closed := strings.Cut(line, closer)
		return closed && strings.TrimSpace(after) == "}"
	}
	if !c.inBlock && opener != "" && strings.HasPrefix(line, opener) {
		c.inBlock, line = true, line[len(opener):]
	}
	if c.inBlock {
		_, after, closed := strings.Cut(line, closer)
		c.inBlock = !closed
		return strings.TrimSpace(after) == ""
	}
	for _, marker := range c.syntax.LineComments {
		if strings.HasPrefix(line, marker) {
			return !isDirective(line)
		}
	}
	return false
}

func isDirective(comment string) bool {
	for _, start := range [...]string{"#!", "//go:", "//export ", "// +build", "/// <reference", "// #cgo", "// #include"} {
		last := len(start) - 1 // nearly every comment differs here, which spares the comparison
		if len(comment) > last && comment[last] == start[last] && strings.HasPrefix(comment, start) {
			return true
		}
	}
	return false
}
