// Package lineage follows files through the history, to tell what some of the changes did to each.
//
// It works in three passes.
//
// [Follow] (thread.go) turns records, which speak of paths, into threads, which speak of entries. A thread is one
// file, link or folder under whatever names it had, with a step for each change to it. All records of the time in
// question go in, also those that were not selected, since they tell where an entry is now. Where the record of
// a renamed folder does not list what it carried, those threads are found later, when another record or the disk has them.
//
// Then (standing.go) each thread keeps only the steps that count: those of the selected changes, and of the undos
// of those, whoever made them. An undo of the latest steps takes them off, and a redo puts them back. What is left
// is the thread's standing steps.
//
// [Thread.Net] (net.go) makes those steps, one after the other, on the content that the first one found. Where a
// step found other content than the one before it left, somebody else has edited the file, and the step is merged in
// without those edits:
//
//	start   a b c
//	step 1  A b c
//	person  A b c d
//	step 2  A B c d
//	net     A B c
//
// An undo goes through the same steps backwards, from the file as it is. That is package txn's part.
package lineage
