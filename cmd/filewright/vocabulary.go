package main

import (
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/filewright/filewright/internal/wording"
)

// vocabularyOf returns the words for a command's errors and notes: its own flags and operands in place
// of a tool's arguments, and other commands in place of tools. Advice that needs anything else is left out.
func vocabularyOf(command *cobra.Command) wording.Vocabulary {
	if command.Name() == "call" {
		return nil // its caller sends a tool's own arguments
	}
	return func(term wording.Term) (name string, has bool) {
		switch term := term.(type) {
		case wording.Argument:
			return argumentIn(command, term)
		case wording.Tool:
			return commandFor(term)
		}
		return term.String(), true
	}
}

// argumentIn finds an argument among a command's flags, as replaceAll is --replace-all, or else among
// the operands of its usage line, as path is PATH.
func argumentIn(command *cobra.Command, argument wording.Argument) (name string, has bool) {
	flag := map[wording.Argument]string{wording.OldText: "old", wording.NewText: "new", "excludePatterns": "exclude"}[argument]
	if flag == "" {
		flag = kebabCase(argument.String())
	}
	if command.LocalFlags().Lookup(flag) != nil {
		return "--" + flag, true
	}
	operand := strings.ToUpper(flag)
	if slices.Contains(strings.FieldsFunc(command.Use, func(r rune) bool { return !unicode.IsLetter(r) }), operand) {
		return operand, true
	}
	return "", false
}

func kebabCase(camelCase string) string {
	var out strings.Builder
	for _, r := range camelCase {
		if unicode.IsUpper(r) {
			out.WriteByte('-')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

func commandFor(tool wording.Tool) (name string, has bool) {
	name, has = map[wording.Tool]string{
		wording.ReadFile: "read", wording.EditFile: "edit", wording.Grep: "grep", wording.History: "log", wording.Undo: "undo",
		"apply_patch": "patch", "move_text": "move-text", "find_files": "find", "replace_in_files": "replace",
	}[tool]
	if !has {
		return "", false
	}
	return "filewright " + name, true
}
