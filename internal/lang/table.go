package lang

// The languages that other code asks for by name. The table has more.
const (
	Unknown Name = ""

	Bats       Name = "bats"
	C          Name = "c"
	CPP        Name = "cpp"
	CSharp     Name = "csharp"
	CSS        Name = "css"
	Go         Name = "go"
	GraphQL    Name = "graphql"
	HTML       Name = "html"
	Java       Name = "java"
	JavaScript Name = "javascript" // with JSX
	JSON       Name = "json"
	JSONC      Name = "jsonc" // JSON with comments
	JSONLines  Name = "jsonl"
	Kotlin     Name = "kotlin"
	Less       Name = "less"
	Make       Name = "make"
	Markdown   Name = "markdown"
	MDX        Name = "mdx"
	Notebook   Name = "notebook"
	PHP        Name = "php"
	Python     Name = "python"
	Ruby       Name = "ruby"
	Rust       Name = "rust"
	SCSS       Name = "scss"
	Shell      Name = "shell" // sh and bash
	TOML       Name = "toml"
	TSX        Name = "tsx"
	TypeScript Name = "typescript"
	Vue        Name = "vue"
	XML        Name = "xml"
	YAML       Name = "yaml"
)

// unknown assumes as little as it can: no comments, and every line a statement.
var unknown = Language{Syntax: Syntax{literals: plainQuotes}}

// table is every known language. No extension, file name or interpreter is in two rows.
var table = []Language{
	// Blocks in braces.
	{Name: Go, Syntax: goSyntax(), extensions: "go"},
	{Name: JavaScript, Syntax: scriptSyntax(), extensions: "js jsx mjs cjs", interpreters: "node nodejs"},
	{Name: TypeScript, Syntax: scriptSyntax(), extensions: "ts mts cts"},
	{Name: TSX, Syntax: scriptSyntax(), extensions: "tsx", lspID: "typescriptreact"},
	{Name: Vue, Syntax: scriptSyntax(), extensions: "vue"},
	{Name: "svelte", Syntax: scriptSyntax(), extensions: "svelte"},
	{Name: C, Syntax: cSyntax(), extensions: "c h"},
	{Name: CPP, Syntax: cSyntax(), extensions: "cc cpp cxx hh hpp hxx"},
	{Name: "objective-c", Syntax: cSyntax(), extensions: "m"},
	{Name: "objective-cpp", Syntax: cSyntax(), extensions: "mm"},
	{Name: "cuda", Syntax: cSyntax(), extensions: "cu cuh"},
	{Name: "arduino", Syntax: cSyntax(), extensions: "ino"},
	{Name: "glsl", Syntax: cSyntax(), extensions: "glsl"},
	{Name: "hlsl", Syntax: cSyntax(), extensions: "hlsl"},
	{Name: "zig", Syntax: cSyntax(), extensions: "zig"},
	{Name: Rust, Syntax: rustSyntax(), extensions: "rs"},
	{Name: Java, Syntax: javaSyntax(), extensions: "java"},
	{Name: CSharp, Syntax: cSharpSyntax(), extensions: "cs"},
	{Name: Kotlin, Syntax: kotlinSyntax(), extensions: "kt kts"},
	{Name: "scala", Syntax: kotlinSyntax(), extensions: "scala"},
	{Name: "swift", Syntax: swiftSyntax(), extensions: "swift"},
	{Name: "dart", Syntax: dartSyntax(), extensions: "dart"},
	{Name: "groovy", Syntax: groovySyntax(), extensions: "groovy gradle", files: "jenkinsfile"},
	{Name: "prisma", Syntax: groovySyntax(), extensions: "prisma"},
	{Name: "proto", Syntax: braceSyntax(), extensions: "proto"},
	{Name: "solidity", Syntax: braceSyntax(), extensions: "sol"},
	{Name: "dts", Syntax: braceSyntax(), extensions: "dts dtsi"},
	{Name: PHP, Syntax: phpSyntax(), extensions: "php", interpreters: "php"},
	{Name: CSS, Syntax: styleSyntax(), extensions: "css"},
	{Name: SCSS, Syntax: styleSyntax("//"), extensions: "scss"},
	{Name: Less, Syntax: styleSyntax("//"), extensions: "less"},

	// Blocks by indentation.
	{Name: Python, Syntax: pythonSyntax(), extensions: "py pyi pyw", interpreters: "python pypy"},
	{Name: "cython", Syntax: pythonSyntax(), extensions: "pyx"},
	{Name: "starlark", Syntax: pythonSyntax(), extensions: "bzl bazel star"},
	{Name: "gdscript", Syntax: pythonSyntax(), extensions: "gd"},
	{Name: "nim", Syntax: nimSyntax(), extensions: "nim"},
	{Name: "haskell", Syntax: haskellSyntax(), extensions: "hs"},
	{Name: "elm", Syntax: haskellSyntax(), extensions: "elm"},
	{Name: "fsharp", Syntax: unknown.Syntax, extensions: "fs"},

	// A statement a line, and blocks that end in a word or a bracket.
	{Name: Ruby, Syntax: rubySyntax(), extensions: "rb rake gemspec", files: "gemfile rakefile vagrantfile podfile", interpreters: "ruby"},
	{Name: "perl", Syntax: rubySyntax(), extensions: "pl pm", interpreters: "perl"},
	{Name: "elixir", Syntax: rubySyntax(), extensions: "ex exs"},
	{Name: "crystal", Syntax: rubySyntax(), extensions: "cr"},
	{Name: "r", Syntax: hashSyntax(), extensions: "r"},
	{Name: "julia", Syntax: hashSyntax(), extensions: "jl"},
	{Name: "terraform", Syntax: hashSyntax(), extensions: "tf tfvars"},
	{Name: "hcl", Syntax: hashSyntax(), extensions: "hcl"},
	{Name: "nix", Syntax: hashSyntax(), extensions: "nix"},
	{Name: "powershell", Syntax: hashSyntax(), extensions: "ps1 psm1"},
	{Name: "cmake", Syntax: hashSyntax(), extensions: "cmake", files: "cmakelists.txt"},
	{Name: GraphQL, Syntax: hashSyntax(), extensions: "graphql gql"},

	// Commands.
	{Name: Shell, Syntax: shellSyntax(), extensions: "sh bash bashrc bash_profile bash_aliases", interpreters: "sh bash dash ash", lspID: "shellscript"},
	{Name: Bats, Syntax: shellSyntax(), extensions: "bats", interpreters: "bats"},
	{Name: "zsh", Syntax: shellSyntax(), extensions: "zsh zshrc", interpreters: "zsh"},
	{Name: "ksh", Syntax: shellSyntax(), extensions: "ksh", interpreters: "ksh mksh"},
	{Name: "fish", Syntax: shellSyntax(), extensions: "fish", interpreters: "fish"},
	{Name: "dockerfile", Syntax: dockerSyntax(), extensions: "dockerfile containerfile", files: "dockerfile containerfile"},
	{Name: Make, Syntax: makeSyntax(), extensions: "mk mak", files: "makefile gnumakefile", lspID: "makefile"},

	// Other programs.
	{Name: "sql", Syntax: sqlSyntax(), extensions: "sql"},
	{Name: "lua", Syntax: luaSyntax(), extensions: "lua", interpreters: "lua"},
	{Name: "lisp", Syntax: lispSyntax(), extensions: "lisp el"},
	{Name: "clojure", Syntax: lispSyntax(), extensions: "clj cljs"},
	{Name: "scheme", Syntax: lispSyntax(), extensions: "scm"},
	{Name: "racket", Syntax: lispSyntax(), extensions: "rkt"},
	{Name: "erlang", Syntax: unknown.Syntax, extensions: "erl"},
	{Name: "ocaml", Syntax: unknown.Syntax, extensions: "ml mli"},

	// Data.
	{Name: JSON, Syntax: jsonSyntax(), extensions: "json webmanifest geojson"},
	{Name: JSONC, Syntax: jsonSyntax(), extensions: "jsonc code-workspace code-snippets"},
	{Name: "json5", Syntax: jsonSyntax(), extensions: "json5"},
	{Name: JSONLines, Syntax: unknown.Syntax, extensions: "jsonl ndjson"},
	{Name: Notebook, Syntax: jsonSyntax(), extensions: "ipynb", lspID: "json"},
	{Name: YAML, Syntax: yamlSyntax(), extensions: "yaml yml"},
	{Name: TOML, Syntax: tomlSyntax(), extensions: "toml"},
	{Name: "ini", Syntax: iniSyntax(), extensions: "ini cfg conf properties editorconfig gitconfig service"},
	{Name: "dotenv", Syntax: listSyntax(), extensions: "env"},
	{Name: "ignore", Syntax: listSyntax(), extensions: "gitignore dockerignore gitattributes"},
	{Name: "requirements", Syntax: listSyntax(), files: "requirements.txt"},
	{Name: "kconfig", Syntax: listSyntax(), extensions: "kconfig", files: "kconfig"},
	{Name: HTML, Syntax: markupSyntax(), extensions: "html htm"},
	{Name: XML, Syntax: markupSyntax(), extensions: "xml xsd xsl xslt svg xaml xhtml wsdl resx csproj fsproj vbproj vcxproj"},
	{Name: "plist", Syntax: markupSyntax(), extensions: "plist"},
	{Name: "csv", Syntax: tabularSyntax(), extensions: "csv tsv"},
	{Name: "diff", Syntax: tabularSyntax(), extensions: "diff patch"},

	// Prose.
	{Name: Markdown, Syntax: markdownSyntax(), extensions: "md markdown"},
	{Name: MDX, Syntax: markdownSyntax(), extensions: "mdx"},
	{Name: "rst", Syntax: proseSyntax(), extensions: "rst", lspID: "restructuredtext"},
	{Name: "asciidoc", Syntax: proseSyntax(), extensions: "adoc"},
	{Name: "latex", Syntax: proseSyntax(), extensions: "tex"},
	{Name: "text", Syntax: proseSyntax(), extensions: "txt", files: "readme license copying notice notes news changes changelog", lspID: "plaintext"},
}
