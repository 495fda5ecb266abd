package invariants

import (
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Listing says whether the order of a schedule's steps means anything.
type Listing bool

// The two ways to read a list of steps.
const (
	AsSet   Listing = false
	Ordered Listing = true // the list must also run from top to bottom
)

// CastLaws returns the laws that [Cast] checks on a schedule of that op.
func CastLaws(op model.Op, listing Listing) []spec.Law {
	return cast.Laws(op, cast.Listing(listing))
}

// Cast checks the cast-routing contract on a schedule whose group is valid. It reports causes: the
// ranks below a missing step are counted in that step's finding. Steps are numbered from 1.
func Cast(s model.Schedule, listing Listing) spec.Findings {
	return cast.Contract(s, cast.Listing(listing))
}

// Traffic checks what was seen on the wire during one collective. Unlike a schedule, traffic does
// not claim to be a tree: correct algorithms that move data in pieces are not trees. So a tree
// holds, a rank that no path connects to the root is a violation, and anything else is unsure.
// The laws are [CastLaws] of the op, with the steps as a set.
func Traffic(t model.Traffic) spec.Findings {
	return cast.Traffic(t)
}

// Watch checks an ordered broadcast as it streams past, with two bits for each member. It says only
// whether all of [CastLaws] hold; [Cast] says why not. It can be reused without allocating.
//
// It admits a step only from a rank that has been reached to a live member that has not. If that
// uses up the live members, the steps are a spanning tree in causal order.
type Watch struct{ watch cast.Watch }

// Start begins a broadcast over a valid group, from its entries, and forgets any earlier one.
func (w *Watch) Start(group model.Group, entries ...model.Rank) { w.watch.Start(group, entries...) }

// Step takes the next step, and reports whether the laws can still hold.
func (w *Watch) Step(step model.Step) bool { return w.watch.Step(step) }

// Holds reports whether the steps so far are a whole, lawful broadcast.
func (w *Watch) Holds() bool { return w.watch.Holds() }
