// Package match decides where an edit belongs in a text and what it changes there. It does no I/O.
//
// An edit lands where it was meant, or it is refused with what to send instead. Its old text is
// looked for exactly, then with its formatting forgiven, and by similarity only on request.
//
// This package runs a call's edits one after another, and gathers their notes and failures. The work
// on each is done by the packages below it.
//
// # One edit, from start to end
//
// The file ferry.py, and an edit that was copied with its line numbers, is dedented, and lacks a comment:
//
//	1  def board(ferry):          old                      new
//	2      if ferry.open:         2|if ferry.open:         if ferry.open:
//	3          # count first      4|    ferry.load(cars)       ferry.load(cars, bikes)
//	4          ferry.load( cars )                              ferry.close()
//	5      return ferry
//
// [Apply] hands it to package locate, which looks for an exact copy. There is none, so locate/search.go
// runs five stages. Each makes a value that the next one takes.
//
// 1. Readings. Package reading lists the ways to take the two texts, without a look at the file: here
// as they were sent, and without the line numbers. Each is a reading.Reading. The next stages try
// them in turn, and the first that has a place is used.
//
// 2. Candidates. Package skeleton strips the file and the old text of whitespace and typography, which
// leaves "ifferry.open:ferry.load(cars)" of the second reading. Package candidate looks for that in
// the file's skeleton, with and without comment lines. At each hit it pairs the old lines with the
// file's: the first with line 2, the second with line 4. That is a candidate.Candidate. This stage is
// generous, and would find "a b" for "ab".
//
// 3. Judgement. Package judge goes through the differences of each candidate, and names each as a
// slip.Kind or objects to it. The spaces in "( cars )" are whitespace, as the lexer says that they
// are not in a string. Line 3 is a comment. Package indent confirms that the lines are nested alike.
// That gives a judge.Verdict with four slips and no objection.
//
// 4. Choice. If several verdicts have no objection, locate/choice.go takes the one at the caller's
// line, or one that is clearly closer than the others. Otherwise the edit is ambiguous. Then
// locate/repeat.go makes sure that the place is not just what this very edit left there before.
//
// 5. Rewrite. Package rewrite takes the difference between the old and the new text, which is one
// revised line and one added, and makes only that in the file's lines. Line 3 stays, and line 4
// becomes "ferry.load( cars, bikes )". For the depth of the added line it asks package indent, which
// tries each reading of the indentation and keeps the one that gives sound blocks. The result is a
// list of text.Edit, to which locate/document.go gives the file's line endings.
//
// If no reading has a place, locate/applied.go asks whether the edit has been made. If not, package
// diagnose finds the nearest text and its first difference, and locate/refuse.go makes a fault.Error of that.
//
// The hunks of a patch go through package hunk, which uses their line numbers, anchors and order to
// tell locate where to look. Packages chars and substring are tools that all the stages use.
//
// # Where a new tolerance goes
//
// Give it a Kind in package slip. Then ask what it changes:
//
//   - The text as a whole, so that the new text has it too, as with copied line numbers or HTML
//     entities: add a function to package reading, and call it in reading.Of. Nothing else changes.
//   - Single characters that mean the same everywhere, as with curly quotes: add them to
//     chars.AppendPlain. They then count as typography.
//   - Something that means the same only in some places, as with the other quote mark: make package
//     skeleton blind to it, so that the place is found, and have judge/compare.go say where it is
//     harmless. For a space or a line break, that is a rule in judge/junction.go.
//   - Indentation: list another reading in indent/readings.go.
//
// Add an example that must land and one that must not to tolerant_test.go, and a row to docs/matching.md.
// After a change to package indent, run the trial on real source in real_test.go.
//
// # Where a new language goes
//
// In a row of the table in package lang, and nowhere here. The matcher knows a language only by the
// fields of its lang.Syntax: its comments and strings, what its line breaks mean, and how it marks
// its blocks. If it marks them in a new way, give lang.Blocks a value for that, and its rules to
// indent/statement.go and indent/structure.go. Until then lang.UnknownBlocks is safe, and only refuses more.
package match
