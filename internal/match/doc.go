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
// diagnose finds the nearest text and its first difference, and locate/refuse.go makes a fault.Refusal of that.
//
// The hunks of a patch go through package hunk, which uses their line numbers, anchors and order to
// tell locate where to look. Packages chars and substring are tools that all the stages use.
//
// # Where a new tolerance goes
//
// Give it a Kind in package slip, with a row in slip.names. The kinds are ordered from strict to
// loose, and that order decides which of two places is closer. Then ask what the tolerance changes:
//
//   - The text as a whole, so that the new text has it too, as with copied line numbers or HTML
//     entities. Add a function to package reading, like withoutNumbers, and call it in reading.Of.
//     Such a slip is the same at every place, so also list its Kind in slip.Set.Beats.
//   - Single characters that mean the same everywhere, as with curly quotes. Add them to
//     chars.AppendPlain. They then count as typography, and need no Kind of their own.
//   - A space or a line break that is harmless only in some places. Add a rule to judge/junction.go.
//   - Another character that is harmless only in some places. That takes three steps, below.
//   - Indentation. List another reading in indent/readings.go.
//
// For the three steps, follow the last comma of a wrapped list. A missing semicolon at the end of a
// line would go the same way.
//
//  1. Let the place be found. skeleton.Text.Unwrapped drops the comma from both texts, and
//     candidate.Find tries that skeleton last. Only the end of a line can be dropped like this.
//     To take one character for another, follow skeleton.unifyQuotes instead.
//  2. Let it be found in a large file too. There candidate/scout.go compares raw text before any
//     skeleton is made, so its function agreeing must pass over the character as well.
//  3. Say where it is harmless. judge/compare.go walks both texts as they are, and objects to each
//     difference that charactersAgree does not step over.
//
// Add an example that must land and one that must not to tolerant_test.go, and a row to docs/matching.md.
// After a change to package indent, run the trial on real source in real_test.go.
//
// # Where a new language goes
//
// In a row of lang/table.go. Look there first: it may have a row already, with a borrowed syntax. The row
// names a lang.Syntax from lang/syntax.go, which gives the language's comments and strings, what its
// line breaks mean, and how it marks its blocks. That is all that the matcher needs, except for:
//
//   - A kind of string that no field of Syntax describes. Teach it to lang/scan.go. Until then its
//     text is taken for code, and differences of spacing in it are forgiven.
//   - A new way to mark blocks. Give lang.Blocks a value for it, and its rules to indent/statement.go
//     and indent/structure.go. Until then lang.UnknownBlocks is safe, and only refuses more.
//
// A few rules hold for one language alone, such as Go's labels and Make's tabs. They ask Language.Is.
package match
