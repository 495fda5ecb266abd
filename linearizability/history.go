package linearizability

import (
	"math"

	"github.com/anishathalye/porcupine"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/spec"
)

// role is what an operation does to the object that a history is of.
type role uint8

const (
	giving  role = iota // contributes, casts or sends
	taking              // observes, is delivered or receives
	closing             // comes last, and is legal only if nothing is outstanding
)

type operation struct {
	role       role
	event      ledger.Ref
	begin, end int64
	// wrong marks an operation whose value, or whose being there at all, no state allows.
	wrong bool
	// slot is the place in a queue that the operation fills or empties.
	slot int
}

var closeOperation = operation{role: closing, event: ledger.None, begin: math.MaxInt64, end: math.MaxInt64}

func (c *checker) operation(role role, event ledger.Ref) operation {
	return operation{role: role, event: event, begin: c.At(event).Earliest(), end: c.At(event).Latest()}
}

// tally is the state of every model here: how many operations have given, and how many have taken.
type tally struct{ given, taken int }

func (t tally) after(op operation) tally {
	switch op.role {
	case giving:
		t.given++
	case taking:
		t.taken++
	}
	return t
}

// history is the operations on one object, in an order that is legal if any is. Each one's position
// is its ticket, and the model takes operations by ticket only, which leaves porcupine nothing to search.
type history struct {
	law  spec.Law
	name string
	ops  []operation
	// allows is the model: whether an operation that is not wrong is legal in a state.
	allows func(tally, operation) bool
	// outstanding says what it means if the close is not legal.
	outstanding string
}

func (h history) legal(state tally, op operation) bool { return !op.wrong && h.allows(state, op) }

// windowSize bounds what porcupine is given at once, since its memory grows with the square of that.
const windowSize = 256

// cursor is a point in a history. Of the operations before it, all that matters to the rest is the
// state that they leave and the one that began last.
type cursor struct {
	ticket int
	state  tally
	latest operation
}

func beginning() cursor { return cursor{latest: operation{event: ledger.None, begin: math.MinInt64}} }

func (h history) advance(from cursor, to int) cursor {
	for _, op := range h.ops[from.ticket:to] {
		from.state = from.state.after(op)
		if op.begin > from.latest.begin {
			from.latest = op
		}
	}
	from.ticket = to
	return from
}

// turn is a window's state.
type turn struct {
	ticket int
	tally
}

// ticketed is a window's input.
type ticketed struct {
	ticket int
	operation
}

// window returns the operations from a cursor up to a ticket, led by the latest before them, and
// their model.
func (h history) window(from cursor, to int) (porcupine.Model, []porcupine.Operation) {
	inputs := make([]ticketed, 0, to-from.ticket+1)
	if from.latest.event != ledger.None {
		inputs = append(inputs, ticketed{from.ticket - 1, from.latest})
	}
	for ticket := from.ticket; ticket < to; ticket++ {
		inputs = append(inputs, ticketed{ticket, h.ops[ticket]})
	}
	ops := make([]porcupine.Operation, len(inputs))
	for i := range inputs {
		ops[i] = porcupine.Operation{Input: &inputs[i], Call: inputs[i].begin, Return: inputs[i].end}
	}
	return porcupine.Model{
		Init: func() any { return turn{inputs[0].ticket, from.state} },
		Step: func(state, input, _ any) (bool, any) {
			now, op := state.(turn), input.(*ticketed)
			if op.ticket != now.ticket {
				return false, nil
			}
			if op.ticket < from.ticket {
				return true, turn{from.ticket, from.state}
			}
			return h.legal(now.tally, op.operation), turn{now.ticket + 1, now.after(op.operation)}
		},
	}, ops
}

func (h history) linearizable() bool {
	for at := beginning(); at.ticket < len(h.ops); {
		to := min(at.ticket+windowSize, len(h.ops))
		if !porcupine.CheckOperations(h.window(at, to)) {
			return false
		}
		at = h.advance(at, to)
	}
	return true
}

// fault is the first operation that cannot take its turn. If that is for its timing, after is the
// operation that it ends before and must follow.
type fault struct {
	at    int
	after operation
}

// firstFault explains a history that is not linearizable.
func (h history) firstFault() fault {
	for at := beginning(); ; at = h.advance(at, at.ticket+1) {
		op := h.ops[at.ticket]
		if op.end < at.latest.begin && !op.wrong {
			return fault{at.ticket, at.latest}
		}
		if !h.legal(at.state, op) {
			return fault{at.ticket, beginning().latest}
		}
	}
}
