package invariants

import (
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Listing says whether the order of a schedule's steps means anything.
type Listing = cast.Listing

// The two ways to read a list of steps.
const (
	AsSet   = cast.AsSet
	Ordered = cast.Ordered // the list must also run from top to bottom
)

// CastLaws returns the laws that [Cast] checks on a schedule of that op.
func CastLaws(op model.Op, listing Listing) []spec.Law {
	return cast.Laws(op, listing)
}

// Cast checks the cast-routing contract on a schedule whose group is valid. It reports causes: the
// ranks below a missing step are counted in that step's finding. Steps are numbered from 1.
func Cast(s model.Schedule, listing Listing) spec.Findings {
	return cast.Contract(s, listing)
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
type Watch = cast.Watch
