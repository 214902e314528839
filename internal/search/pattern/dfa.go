package pattern

import (
	"context"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/search/literal"
)

// dfa tells whether and where a program first matches, at one table look-up a byte. Package regexp
// has no such engine, and is some thirty times slower. States are made as the text calls for them,
// and thrown away when there are too many. A dfa serves one goroutine.
type dfa struct {
	ctx      context.Context
	prog     *program
	anchored bool
	// prefix, if not nil, finds what every match starts with, to skip to whenever none is under way.
	prefix *literal.Finder

	states []dfaState
	byKey  map[string]stateID
	ascii  []stateID           // by state and byte
	wide   map[wideKey]stateID // for other characters, and for "$", whose side depends on the text
	size   int                 // bytes held, roughly

	seen           []bool // by instruction; all false between steps
	visited, stack []uint32
}

// stateID is the start of a state's row in dfa.ascii, or one of the negative values.
type stateID int32

const (
	unknown stateID = -1 - iota
	matched         // a match ends before the character
	failed          // no match can follow
	lapsed          // no match is under way, and there is a prefix to skip to
)

const (
	rowSize = utf8.RuneSelf
	// The first states are the idle ones, in which no match is under way: one for each kind of previous character.
	idleEnd = stateID(sides) * rowSize
	// maxDFASize bounds the memory of one dfa.
	maxDFASize = 4 << 20
)

type dfaState struct {
	threads  []uint32 // instructions waiting for the next character, before any empty-width test
	previous side
	atEnd    stateID // matched or failed if the text ends here, once known
}

type wideKey struct {
	from stateID
	c    char
}

func newDFA(ctx context.Context, prog *program, prefix *literal.Finder) *dfa {
	d := &dfa{ctx: ctx, prog: prog, prefix: prefix, anchored: prog.StartCond()&syntax.EmptyBeginText != 0, seen: make([]bool, len(prog.Inst))}
	d.reset()
	return d
}

func (d *dfa) reset() {
	d.states, d.ascii, d.size = nil, d.ascii[:0], 0
	d.byKey, d.wide = map[string]stateID{}, map[wideKey]stateID{}
	for previous := range sides {
		d.intern(nil, previous)
	}
}

func (d *dfa) intern(threads []uint32, previous side) stateID {
	key := append(make([]byte, 0, 1+4*len(threads)), byte(previous))
	for _, pc := range threads {
		key = binary.LittleEndian.AppendUint32(key, pc)
	}
	id, ok := d.byKey[string(key)]
	if !ok {
		id = stateID(len(d.ascii))
		d.byKey[string(key)] = id
		d.states = append(d.states, dfaState{threads, previous, unknown})
		for range rowSize {
			d.ascii = append(d.ascii, unknown)
		}
		d.size += 4*rowSize + 2*len(key) + 100
	}
	return id
}

// find looks for a match that starts at or after from. It returns the earliest end of one, or -1,
// and an offset before which none starts. Once the context has ended it may miss matches.
func (d *dfa) find(text []byte, from int, dollarInWords bool) (end, idle int) {
	state, idle := idleState(sideBefore(text, from, dollarInWords)), from
	for at := from; ; {
		table := d.ascii
		for ; at < len(text) && text[at] < utf8.RuneSelf; at++ {
			if state < idleEnd {
				idle = at
			}
			next := table[int(state)+int(text[at])]
			if next < 0 {
				break
			}
			state = next
		}
		if at == len(text) {
			if d.endsMatch(state) {
				return at, idle
			}
			return -1, idle
		}
		if state < idleEnd {
			idle = at
		}
		c, size := charAt(text, at, dollarInWords)
		state = d.next(state, c)
		switch state {
		case lapsed:
			skip := d.prefix.Index(text[at+size:])
			if skip < 0 {
				return -1, idle
			}
			size += skip
			state = idleState(sideBefore(text, at+size, dollarInWords))
		case matched:
			return at, idle
		case failed:
			return -1, idle
		}
		at += size
	}
}

func idleState(previous side) stateID { return stateID(previous) * rowSize }

func (d *dfa) endsMatch(id stateID) bool {
	state := &d.states[id/rowSize]
	if state.atEnd == unknown {
		state.atEnd = failed
		if _, found := d.step(state, edge); found {
			state.atEnd = matched
		}
	}
	return state.atEnd == matched
}

// next returns the state after c, making it if need be. Other states may not survive the call.
func (d *dfa) next(from stateID, c char) stateID {
	isWide := c.r >= utf8.RuneSelf || c.r == '$'
	if isWide {
		if to, ok := d.wide[wideKey{from, c}]; ok {
			return to
		}
	} else if to := d.ascii[int(from)+int(c.r)]; to != unknown {
		return to
	}
	if d.ctx.Err() != nil {
		return failed
	}
	state := d.states[from/rowSize]
	if d.size > maxDFASize {
		d.reset()
		from = d.intern(state.threads, state.previous)
	}
	var to stateID
	switch threads, found := d.step(&state, c); {
	case found:
		to = matched
	case d.anchored && len(threads) == 0:
		to = failed
	case d.prefix != nil && len(threads) == 0:
		to = lapsed
	default:
		to = d.intern(threads, c.side)
	}
	if isWide {
		d.wide[wideKey{from, c}] = to
		d.size += 32
	} else {
		d.ascii[int(from)+int(c.r)] = to
	}
	return to
}

// step runs a state's threads and a new one up to and over c. found says that one matched before c.
func (d *dfa) step(state *dfaState, c char) (threads []uint32, found bool) {
	holds := holdsBetween(state.previous, c.side)
	stack := d.stack[:0]
	stack = append(stack, state.threads...)
	if d.prog.mayStartAfter(state.previous) {
		stack = append(stack, uint32(d.prog.Start))
	}
	for len(stack) > 0 {
		pc := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if d.seen[pc] {
			continue
		}
		d.seen[pc], d.visited = true, append(d.visited, pc)
		switch inst := &d.prog.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			found = d.prog.mayEndBefore(c)
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holds == 0 {
				stack = append(stack, inst.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if inst.MatchRune(c.r) {
				threads = append(threads, inst.Out)
			}
		}
	}
	for _, pc := range d.visited {
		d.seen[pc] = false
	}
	d.stack, d.visited = stack, d.visited[:0]
	slices.Sort(threads)
	return slices.Compact(threads), found
}
