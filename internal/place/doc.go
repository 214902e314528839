// Package place makes the edits that do not retype what they change. It does no I/O.
//
// An edit names one place and one thing to do there:
//
//	the place                       what to do
//	a text                          replace it
//	a span, by its two ends         add lines before it, add lines after it, shift it
//	a symbol, by its name           move or copy it
//
// A text that is replaced is the plain edit, which package match makes. For every other, locate.go
// finds the place, with match for texts and package symbols for names. Then span.go, symbol.go,
// around.go or move.go turns the request into byte edits. Those share two questions: how deep new
// lines stand (depth.go), and how many blank lines are around a symbol (spacing.go). sequence.go
// runs the edits of one call in order.
//
// All of that works on a [page], whose lines end in LF. The file's own endings come back at the end.
package place
