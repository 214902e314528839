package check

import (
	"context"
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

func parseGo(_ context.Context, src string) ([]flaw, error) {
	_, err := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
	list, _ := errors.AsType[scanner.ErrorList](err)
	var flaws []flaw
	for _, e := range list {
		switch {
		case strings.Contains(e.Msg, "exceeded max nesting depth"):
			return nil, errTooDeep
		case strings.Contains(e.Msg, "must have no type parameters"):
			// A rule that the project's own compiler may no longer have.
		default:
			flaws = append(flaws, flaw{e.Pos.Offset, e.Msg})
		}
	}
	// The list is sorted by positions that //line comments may have changed.
	slices.SortStableFunc(flaws, byOffset)
	return flaws, nil
}

func byOffset(a, b flaw) int { return a.offset - b.offset }

// shellParser reads every script as Bash, because that is often what /bin/sh is.
func shellParser(bats bool) parseFunc {
	variant := syntax.LangBash
	if bats {
		variant = syntax.LangBats
	}
	return func(ctx context.Context, src string) ([]flaw, error) {
		_, err := syntax.NewParser(syntax.Variant(variant)).Parse(&guardedReader{ctx, src}, "")
		if _, otherDialect := errors.AsType[syntax.LangError](err); otherDialect {
			return nil, nil
		}
		failure, ok := errors.AsType[syntax.ParseError](err)
		if !ok {
			return nil, err
		}
		offset := min(int(failure.Pos.Offset()), len(src))
		_, line := lineAround(src, offset)
		if !failure.Incomplete && lateShellSyntax().MatchString(wholeArray().ReplaceAllString(line, "x")) {
			return nil, nil
		}
		// An exit inside a block, which leaves the text up to it incomplete, ends nothing for certain.
		if exits := shellPayload().FindAllStringIndex(src[:offset], -1); exits != nil {
			if _, err := syntax.NewParser(syntax.Variant(variant)).Parse(&guardedReader{ctx, src[:exits[len(exits)-1][1]]}, ""); err == nil {
				return nil, nil
			}
		}
		return []flaw{{offset, failure.Text}}, nil
	}
}

var (
	// shellPayload finds the line after which a shell reads no further, so that anything may follow.
	shellPayload = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(exit\b|exec +[^\s\d<>&{]).*\n`) })
	wholeArray   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[#!]?\w+\[[@*]\]\}`) })
	// lateShellSyntax finds what a shell parses only when it gets there, and by rules that depend on
	// the state at that time: arithmetic, subscripts, unusual expansions and backquotes.
	lateShellSyntax = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("\\(\\(|\\$\\[|\\w\\[[^]]*\\]\\+?=|[(\\s]\\[[^]\\s]*\\]=|\\$\\{\\w*[^\\w}]|`|\\blet ")
	})
)

// maxFrames is far deeper than any real file takes a parser, and far short of the stack's limit.
const maxFrames = 20_000

// guardedReader stops a parser that reads as it goes, when time is up or its recursion is too deep.
// A stack overflow cannot be recovered from: it would end the server.
type guardedReader struct {
	ctx  context.Context
	rest string
}

func (r *guardedReader) Read(p []byte) (int, error) {
	var frame [1]uintptr
	switch {
	case r.ctx.Err() != nil:
		return 0, r.ctx.Err()
	case runtime.Callers(maxFrames, frame[:]) > 0:
		return 0, errTooDeep
	}
	n, err := strings.NewReader(r.rest).Read(p)
	r.rest = r.rest[n:]
	return n, err
}
