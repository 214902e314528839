package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// usage returns the part of --help that follows a command's description. The settings would bury a
// command's own flags, so only the top command and serve, whose flags they are, list them.
func (a *app) usage(withSettings func(*cobra.Command) error) func(*cobra.Command) error {
	return func(command *cobra.Command) error {
		if !command.HasParent() || command.Name() == "serve" {
			return withSettings(command)
		}
		var out strings.Builder
		fmt.Fprintf(&out, "Usage:\n  %s\n", command.UseLine())
		if command.HasExample() {
			fmt.Fprintf(&out, "\nExamples:\n%s\n", command.Example)
		}
		if command.HasAvailableSubCommands() {
			out.WriteString("\nAvailable Commands:\n")
			for _, sub := range command.Commands() {
				fmt.Fprintf(&out, "  %-*s %s\n", sub.NamePadding(), sub.Name(), sub.Short)
			}
		}
		own := pflag.NewFlagSet(command.Name(), pflag.ContinueOnError)
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if a.settings.flags.Lookup(flag.Name) != flag {
				own.AddFlag(flag)
			}
		})
		fmt.Fprintf(&out, "\nFlags:\n%s\nFor the settings that every command takes, see 'filewright --help'.\n", own.FlagUsages())
		_, err := fmt.Fprint(command.OutOrStderr(), out.String())
		return err
	}
}
