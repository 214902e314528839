// Package indent decides how the new lines of a loose match are indented in the file.
//
// A caller may send a text at another depth than the file's, in another width, or with its first
// line bare, that is, without its indentation. Often several of these explain the old text, and
// they differ in where the new lines go. So nothing is guessed. Take this edit:
//
//	file            old      new
//	def f():        a( )     a( )
//	    if x:                    if y:
//	        a()                      b()
//	        c()
//
// [Observe] compares the old lines with the file's (evidence.go), and lists every reading that
// explains them (readings.go). Here a( ) was sent 8 columns short, which leaves three:
//
//	shifted               bare first line       bare, and in a width of 2
//	        a()                   a()                   a()
//	            if y:         if y:                     if y:
//	                b()           b()                           b()
//	        c()                   c()                   c()
//
// Readings that need a rare slip are kept apart, and tried only if none of the likely ones is sound (decide.go).
//
// [Evidence.Decide] applies each to the new text (apply.go), puts the result between the file's lines, and
// checks its block structure (structure.go) against the file's style (style.go). The first has a
// deeper line that nothing opens, and the third a step of 8 in a file whose steps are 4. The second
// survives, and is written.
//
// If two readings survive with different results, the edit is refused and both are shown. That
// happens mostly in Python and YAML, where a line can end a block by its depth alone.
//
// After an exact match nothing is decided. [LeftBehind] only finds a line to warn of (margin.go).
//
// To teach it a new slip of indentation, list a reading in readings.go. To teach it more about a
// language's blocks, add a rule to structure.go; a rule that is too lax only costs refusals.
package indent
