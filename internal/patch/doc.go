// Package patch reads V4A patches, unified diffs and SEARCH/REPLACE blocks, and applies their hunks
// to a file's content. It does no I/O: the caller finds the files, and writes the results.
//
// # From a text to a changed file
//
// All three formats come down to the same two things. A [Section] says what happens to one file: it is
// added, updated, moved, copied or deleted. Its hunks each hold some old lines and the new lines that
// take their place. These three texts give the same section, with the one hunk "a = 1" → "a = 2":
//
//	*** Begin Patch            --- a/app.py       app.py
//	*** Update File: app.py    +++ b/app.py       <<<<<<< SEARCH
//	@@                         @@ -1 +1 @@        a = 1
//	-a = 1                     -a = 1             =======
//	+a = 2                     +a = 2             a = 2
//	*** End Patch                                 >>>>>>> REPLACE
//
// [Parse] goes through these steps:
//
//  1. It cuts the text into lines, and takes off what happened to the whole of it on the way: a BOM,
//     CRLF endings, an indent (reader.go).
//  2. The first line that only one format can have decides the format (parse.go).
//  3. That format's parser makes the sections (v4a*.go, unified*.go, blocks*.go). V4A and unified diffs
//     share the "@@" line (hunk_header.go) and the lines below it (hunk.go).
//  4. Line numbers are made to count in the file as each section will find it (renumber.go), and the
//     sections of a git diff are put in an order that works (unified_order.go).
//  5. Sections that change nothing become notes, and a long run of sections for one file becomes one
//     section (parse.go, series.go).
//
// [Section.Apply] then tries a diff byte for byte at its line numbers, as git would (apply_bytes.go).
// Any other hunk goes to the matcher, which finds its place and forgives formatting (apply.go).
//
// # Patches that models write
//
// Most patches are typed by a model, so they come with talk around them, wrong counts, lost prefixes and
// the markup of other tools. Three rules decide what becomes of such a slip:
//
//   - What has only one sensible reading is understood. A hunk's counts may be wrong, since its lines
//     say the same better, and "**`app.py`**" above a block is the path app.py.
//   - No part is passed over. Talk is skipped, but a line that was meant as a part of the patch is never
//     taken for talk: a second format in the same text, a "+" line outside any hunk, or a patch that
//     stops short is refused (talk.go).
//   - Markup is never written into a file or a name. ":start_line:2" under a block's divider is not
//     content, and "[a.py](a.py)" is not a file's name (content_markup.go, path_markup.go).
//
// To forgive a new slip, find the step that misreads it, and put the text that shows it beside the
// condition and into the tests. To add a format, write a parser that returns sections, and name its
// first line in chooseFormat.
package patch
