package sheet

import "github.com/filewright/filewright/internal/lang"

const (
	// branching is what most languages call their control flow.
	branching = "if else for while do break continue return "
	// likeC and likeJava are shared by the languages that descend from those.
	likeC    = branching + "switch case default const static void enum "
	likeJava = likeC + "class interface new this super try catch finally throw import public private protected abstract "
	ofC      = likeC + "struct union typedef extern inline sizeof goto volatile int char long short float double signed unsigned bool " +
		"include define ifdef ifndef endif elif pragma "
)

// keywordsOf returns the words to colour in a language, with spaces between them. Words that are as often
// names, such as TypeScript's "get", are left out.
func keywordsOf(language lang.Name) string {
	switch language {
	case lang.Go:
		return "break case chan const continue default defer else fallthrough for func go goto if import interface map package range " +
			"return select struct switch type var"
	case lang.JavaScript, lang.TypeScript, lang.TSX, lang.Vue, "svelte":
		return likeJava + "function let var export from extends implements async await yield typeof instanceof in of delete as type " +
			"readonly declare namespace keyof satisfies"
	case lang.Python, "cython", "starlark", "gdscript":
		return "and as assert async await break class continue def del elif else except finally for from global if import in is " +
			"lambda nonlocal not or pass raise return try while with yield"
	case lang.Rust:
		return branching + "as async await const crate dyn enum extern fn impl in let loop match mod move mut pub ref self Self static " +
			"struct super trait type unsafe use where"
	case lang.C, "objective-c", "glsl", "hlsl":
		return ofC
	case lang.CPP, "objective-cpp", "cuda", "arduino":
		return ofC + "auto class namespace template typename using new delete this try catch throw public private protected virtual " +
			"override constexpr noexcept operator explicit friend"
	case lang.Java, "groovy", "dart", "solidity":
		return likeJava + "package extends implements final throws instanceof synchronized var record int long boolean char double float byte"
	case lang.CSharp:
		return likeJava + "using namespace struct record var async await readonly override virtual internal sealed foreach in is as out " +
			"ref base int long bool string double"
	case lang.Kotlin, "scala":
		return likeJava + "package fun def val var when match object trait data sealed override open internal suspend companion in is as"
	case "swift":
		return likeJava + "func let var struct protocol extension guard defer throws async await init self in is as where"
	case "zig":
		return likeC + "fn pub var struct union try catch defer errdefer comptime orelse and or test"
	case lang.PHP:
		return likeJava + "function fn use namespace extends implements trait foreach as elseif echo match final readonly instanceof"
	case lang.Ruby, "crystal", "elixir":
		return branching + "def defp defmodule class module end begin rescue ensure elsif unless until case when then yield self " +
			"and or not in next raise require"
	case "perl":
		return branching + "sub my our use package elsif unless foreach next last"
	case "lua":
		return branching + "function local end then elseif repeat until in and or not"
	case lang.Shell, lang.Bats, "zsh", "ksh", "fish":
		return branching + "then elif fi done case esac in until function local export set exit"
	case "dockerfile":
		return "from run cmd copy add env arg workdir entrypoint expose user volume label as"
	case "sql":
		return "select from where insert into values update set delete create alter drop table index view join left inner outer on " +
			"group order by having limit as and or not null in is primary foreign key references default unique with union case when then else end"
	case "proto":
		return "syntax package import option message enum service rpc returns repeated optional oneof map stream"
	case lang.GraphQL:
		return "type input enum interface union scalar query mutation subscription fragment on implements"
	}
	return ""
}
