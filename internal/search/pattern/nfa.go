package pattern

import (
	"context"
	"regexp/syntax"
	"slices"
)

// nfa finds the bounds and groups of a match, by following all ways through a program at once.
// It chooses among matches as package regexp does. That cannot serve here, since its \b knows only
// ASCII and it cannot be told where a match may start and end. An nfa serves one goroutine.
type nfa struct {
	ctx context.Context
	*program
	// width is the number of offsets that describe a match: two for each group, with the whole as group 0.
	width int

	// arrived holds the ways that have just taken a character, and ready the ways that want the next one.
	arrived, ready ways
	// reachedAt[pc] is the turn in which a way last reached that instruction. Only the first to do so counts.
	reachedAt []uint64
	turn      uint64
	unset     []int
}

// ways is a list of partial matches, the preferred one first.
type ways struct {
	instructions []uint32
	offsets      []int // width for each way
}

func (w *ways) add(pc uint32, offsets []int) {
	w.instructions, w.offsets = append(w.instructions, pc), append(w.offsets, offsets...)
}

func (w *ways) clear() { w.instructions, w.offsets = w.instructions[:0], w.offsets[:0] }

func newNFA(ctx context.Context, p *program, groups int) *nfa {
	return &nfa{ctx: ctx, program: p, width: 2 * groups, reachedAt: make([]uint64, len(p.Inst)), unset: slices.Repeat([]int{-1}, 2*groups)}
}

// turnsBetweenChecks is how many characters are taken between two looks at the context.
const turnsBetweenChecks = 256

// find returns the offsets of the first match that starts at or after from, and of its groups, or nil.
func (n *nfa) find(text []byte, from int, setting Setting) (match []int) {
	n.arrived.clear()
	before := sideBefore(text, from, setting.DollarInWords)
	for at := from; ; {
		n.turn++
		if n.turn%turnsBetweenChecks == 0 && n.ctx.Err() != nil {
			return nil
		}
		if match == nil && n.mayStartAfter(before) && setting.mayStart(at) {
			n.unset[0] = at
			n.arrived.add(uint32(n.Start), n.unset)
		}
		next, size := charAt(text, at, setting.DollarInWords)
		holds := holdsBetween(before, next.side)
		n.ready.clear()
		for i, pc := range n.arrived.instructions {
			n.follow(pc, n.arrived.offsets[i*n.width:][:n.width], at, holds)
		}
		if ended := n.take(next, at, setting); ended != nil {
			match = append(match[:0], ended...)
			match[1] = at
		}
		if size == 0 || match != nil && len(n.arrived.instructions) == 0 {
			return match
		}
		at, before = at+size, next.side
	}
}

// follow takes a way through the instructions that need no character, and adds where it gets to n.ready.
func (n *nfa) follow(pc uint32, offsets []int, at int, holds syntax.EmptyOp) {
	if n.reachedAt[pc] == n.turn {
		return
	}
	n.reachedAt[pc] = n.turn
	switch inst := &n.Inst[pc]; inst.Op {
	case syntax.InstFail:
	case syntax.InstNop:
		n.follow(inst.Out, offsets, at, holds)
	case syntax.InstAlt, syntax.InstAltMatch:
		n.follow(inst.Out, offsets, at, holds)
		n.follow(inst.Arg, offsets, at, holds)
	case syntax.InstEmptyWidth:
		if syntax.EmptyOp(inst.Arg)&^holds == 0 {
			n.follow(inst.Out, offsets, at, holds)
		}
	case syntax.InstCapture:
		earlier := offsets[inst.Arg]
		offsets[inst.Arg] = at
		n.follow(inst.Out, offsets, at, holds)
		offsets[inst.Arg] = earlier
	default:
		n.ready.add(pc, offsets)
	}
}

// take moves the ready ways over a character. If one of them is a match that ends before it, take
// returns its offsets and drops the less preferred ways.
func (n *nfa) take(next char, at int, setting Setting) (ended []int) {
	n.arrived.clear()
	mayCover := next != edge && setting.mayCover(at)
	for i, pc := range n.ready.instructions {
		inst, offsets := &n.Inst[pc], n.ready.offsets[i*n.width:][:n.width]
		if inst.Op == syntax.InstMatch {
			if n.mayEndBefore(next) && setting.mayEnd(at) {
				return offsets
			}
		} else if mayCover && inst.MatchRune(next.r) {
			n.arrived.add(inst.Out, offsets)
		}
	}
	return nil
}
