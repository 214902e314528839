package tools

import (
	"fmt"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
)

// How much of an origin a line shows, in bytes.
const (
	nameBytes    = 40
	commandBytes = 100
)

// Headline returns a change's id, time and operation, and its ties to other changes.
func Headline(record filewright.Record, when string) string {
	headline := fmt.Sprintf("%s %s %s%s", record.ID, when, record.Operation, Prefixed(" of ", record.Undoes))
	switch others := len(record.Reverts) - 1; {
	case others < 0:
	case record.Undoes == "":
		headline += " (part of " + record.Reverts[others] + andMore(others) + ")"
	case record.Partial:
		headline += " (and part of others)"
	case others > 0:
		headline += " (" + strings.TrimSpace(andMore(others)) + ")"
	}
	if record.Interrupted {
		headline += " (interrupted)"
	}
	if record.Unconfirmed {
		headline += " (unconfirmed)"
	}
	if record.UndoneBy != "" {
		headline += " (undone by " + record.UndoneBy + ")"
	}
	return headline
}

func andMore(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" and %d more", n)
}

// Sitting names the client of a change with its conversation and turn, or else its server, on one printable line.
func Sitting(origin filewright.Origin) string {
	session := Prefixed("conversation ", text.Summary(origin.Conversation, nameBytes))
	if session == "" {
		session = Prefixed("server ", text.Summary(origin.Server, nameBytes))
	}
	return joinSet(", ", text.Summary(origin.Client, nameBytes), session, Prefixed("turn ", text.Summary(origin.Turn, nameBytes)))
}

// Means names the tool that made a change, and the start of its command, on one printable line.
func Means(origin filewright.Origin) string {
	return joinSet(": ", text.Summary(origin.Tool, nameBytes), text.Summary(origin.Command, commandBytes))
}

// Byline returns the parts that are not empty in brackets, after a space, or nothing if all are.
func Byline(parts ...string) string {
	if all := joinSet(", ", parts...); all != "" {
		return " [" + all + "]"
	}
	return ""
}

// Client is the start of [Sitting].
func Client(origin filewright.Origin) string { return text.Summary(origin.Client, nameBytes) }

func joinSet(separator string, parts ...string) string {
	var set []string
	for _, part := range parts {
		if part != "" {
			set = append(set, part)
		}
	}
	return strings.Join(set, separator)
}
