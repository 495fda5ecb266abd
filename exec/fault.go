package exec

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/model"
)

// Fault is a way for one actor to go wrong. It strikes in the first round that it can, once.
type Fault string

// The faults.
const (
	FaultDuplicate   Fault = "duplicate"    // a message arrives twice
	FaultLoss        Fault = "loss"         // a message never arrives
	FaultSwap        Fault = "swap"         // one child is sent two casts, each with the other's payload
	FaultCountTwice  Fault = "count-twice"  // the root counts a child twice
	FaultNoWait      Fault = "no-wait"      // the root does not wait for a child
	FaultStale       Fault = "stale"        // a member finishes with the result of the round before
	FaultFinishTwice Fault = "finish-twice" // a member is given its result twice
	FaultEarly       Fault = "early"        // the root's right result is stamped before the others began
)

// Faults lists the faults that can be planted in a collective.
func Faults(op model.Op) []Fault {
	faults := []Fault{FaultDuplicate, FaultLoss, FaultStale, FaultFinishTwice}
	if collective.Of(op).Input.RootOnly {
		return append(faults, FaultSwap)
	}
	return append(faults, FaultCountTwice, FaultNoWait, FaultEarly)
}

// chooseVictim picks the actor that goes wrong, and refuses a fault that would have no effect.
func (r *run[T]) chooseVictim() error {
	op := r.rounds[0].Op
	switch {
	case r.Fault == "":
		return nil
	case !slices.Contains(Faults(op), r.Fault):
		return fmt.Errorf("%.40q is not a fault of %s, which has %v", r.Fault, op, Faults(op))
	case len(r.tree) < 2:
		return fmt.Errorf("the fault %q needs two live members", r.Fault)
	case (r.Fault == FaultSwap || r.Fault == FaultStale) && (len(r.rounds) < 2 || r.rounds[1].Op != op):
		return fmt.Errorf("the fault %q needs two rounds of %s", r.Fault, op)
	}
	notRoot := place(1 + r.Seed%uint64(len(r.tree)-1))
	switch {
	case r.Fault == FaultFinishTwice, r.Fault == FaultStale && !op.Inward():
		r.victim = notRoot
	case r.Fault == FaultDuplicate, r.Fault == FaultLoss:
		r.victim = notRoot
		if collective.Of(op).Input.RootOnly {
			r.victim = r.tree[notRoot].parent
		}
	}
	return nil
}

func (a *actor[T]) suffers(fault Fault) bool { return a.Fault == fault && a.here == a.victim }

// copies returns how many times the message now being sent arrives.
func (a *actor[T]) copies() int {
	if !a.suffers(FaultLoss) && !a.suffers(FaultDuplicate) || a.struck {
		return 1
	}
	a.struck = true
	if a.Fault == FaultLoss {
		return 0
	}
	return 2
}

func (a *actor[T]) swaps(child place) bool {
	return a.suffers(FaultSwap) && a.round < 2 && child == a.children[0]
}

// heard returns the children whose values an actor takes in, in order.
func (a *actor[T]) heard() []place {
	switch {
	case a.round == 0 && a.suffers(FaultCountTwice):
		return append(slices.Clone(a.children), a.children[0])
	case a.round == 0 && a.suffers(FaultNoWait):
		return a.children[1:]
	}
	return a.children
}
