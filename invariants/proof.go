package invariants

import (
	"context"
	"iter"

	"github.com/tilecheck/tilecheck/internal/check/proof"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Extent is how deep and how wide a tree is.
type Extent = proof.Extent

// Measure finds the extent of a tree whose steps lead away from the root and are in causal order.
// Steps that name a rank outside the members are left out.
func Measure(members model.Members, steps iter.Seq[model.Step]) Extent {
	return proof.Measure(members, steps)
}

// ProofLaws returns the laws that [Prove] settles: its premises, then the cast laws that follow.
func ProofLaws() []spec.Law {
	return proof.Laws()
}

// Proof says that routing over a tile obeys the cast laws, for every set of failed ranks and every priority.
type Proof = proof.Proof

// Prove checks [TilingLaws] on each distinct shape that a tiling makes of a tile, without
// enumerating members. It returns a proof, or else findings that bear on every one of [ProofLaws]:
// what a failed premise leaves open is "cannot tell". So is a tile with over maxShapes shapes.
func Prove(ctx context.Context, tiling model.Tiling, tile model.Tile, maxShapes int) (*Proof, spec.Findings) {
	return proof.Prove(ctx, tiling, tile, maxShapes)
}

// Figures is how deep and how wide a proved plan is, and how wide failures can make it.
type Figures = proof.Figures

// TilingLaws returns the laws that [Tiling] checks. They are the premises of [Prove].
func TilingLaws() []spec.Law {
	return proof.TilingLaws()
}

// Tiling checks the split of a shape and of each distinct shape below it, and reports the smallest
// that is wrong. Past [DefaultMaxShapes] it cannot tell.
func Tiling(tiling model.Tiling, sizes []int) spec.Findings {
	return proof.Tiling(tiling, sizes)
}

// DefaultMaxShapes is a budget for [Prove] that is spent in a fraction of a second.
const DefaultMaxShapes = proof.DefaultMaxShapes
