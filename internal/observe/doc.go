// Package observe records what other programs change in a root, as ordinary changes in the history.
//
// It is told when a command begins and when it ends. Each such event is a cut (cut.go): the snapshot of
// the root is brought up to date, and what differs from the last cut goes to whoever was at work.
//
//	begin A     end A          begin B    begin C    end C    end B
//	   |  A's    |  the person's  |   B's    |   C's    |  B's   |
//
// With no command under way a difference is the person's, and is not recorded. With several, the files
// cannot tell who wrote them: it goes to the one that ends, and its record says so.
//
// A client does not always report an end, as when the person denies the command. So the stretch from
// "begin B" to "begin C" is B's only if B is later heard of again. Until then it is an early piece (pieces.go).
//
// Filewright's own changes are in the history already. They are played onto the old snapshot (replay.go),
// so that only the rest is recorded. The same makes a kill harmless: a record that was written just before
// its snapshot could be committed is played like any other, and so is not made twice.
package observe
