package engine

import (
	"context"
	"strings"

	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/text"
)

// What a record keeps of its origin, in bytes.
const (
	maxCommandBytes = 4096
	maxNameBytes    = 200
)

type originKey struct{}

// WithOrigin returns a context whose changes are recorded as made by origin.
func WithOrigin(ctx context.Context, origin history.Origin) context.Context {
	for _, name := range []*string{&origin.Client, &origin.Server, &origin.Conversation, &origin.Turn, &origin.Tool} {
		*name = text.Clip(strings.ToValidUTF8(*name, "\uFFFD"), maxNameBytes)
	}
	origin.Command = text.Clip(strings.ToValidUTF8(origin.Command, "\uFFFD"), maxCommandBytes)
	return context.WithValue(ctx, originKey{}, origin)
}

func originOf(ctx context.Context) history.Origin {
	origin, _ := ctx.Value(originKey{}).(history.Origin)
	return origin
}
