package invariants

import (
	"context"
	"iter"

	"github.com/tilecheck/tilecheck/internal/check/proof"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Extent is how deep and how wide a tree is.
type Extent struct {
	Depth, FanOut int
	// Busiest is a rank that sends FanOut times.
	Busiest model.Rank
}

// Measure finds the extent of a tree whose steps lead away from the root and are in causal order.
// Steps that name a rank outside the members are left out.
func Measure(members model.Members, steps iter.Seq[model.Step]) Extent {
	return Extent(proof.Measure(members, steps))
}

// ProofLaws returns the laws that [Prove] settles: its premises, then the cast laws that follow.
func ProofLaws() []spec.Law {
	return proof.Laws()
}

// Proof says that routing over a tile obeys the cast laws, for every set of failed ranks and every priority.
type Proof struct {
	// Shapes is how many distinct shapes the proof rests on, the single member included.
	Shapes int

	proved *proof.Proof
}

// Figures describes the plan whose priority is coordinate order.
func (p *Proof) Figures() Figures { return figuresOf(p.proved.Figures()) }

// FiguresFrom describes the plan that puts a live root first, and the rest in coordinate order.
func (p *Proof) FiguresFrom(root model.Rank) (Figures, error) {
	figures, err := p.proved.FiguresFrom(root)
	return figuresOf(figures), err
}

func figuresOf(f proof.Figures) Figures {
	return Figures{
		Extent: Extent(f.Extent), WorstFanOut: f.WorstFanOut, AnyPriorityFanOut: f.AnyPriorityFanOut,
		Exact: f.Exact, WorstSender: f.WorstSender, WorstPrefix: f.WorstPrefix,
	}
}

// Prove checks [TilingLaws] on each distinct shape that a tiling makes of a tile, without
// enumerating members. It returns a proof, or else findings that bear on every one of [ProofLaws]:
// what a failed premise leaves open is "cannot tell". So is a tile with over maxShapes shapes.
func Prove(ctx context.Context, tiling model.Tiling, tile model.Tile, maxShapes int) (*Proof, spec.Findings) {
	proved, findings := proof.Prove(ctx, tiling, tile, maxShapes)
	if proved == nil {
		return nil, findings
	}
	return &Proof{Shapes: proved.Shapes, proved: proved}, findings
}

// Figures is how deep and how wide a proved plan is, and how wide failures can make it.
type Figures struct {
	// Extent is exact, with no rank down.
	Extent
	// WorstFanOut is the most that one rank sends under any set of failed ranks. Unless Exact, it is
	// only a bound.
	WorstFanOut int
	// Exact is set when every child is a stretch of coordinate order, as with the built-in tilings.
	// Then WorstSender sends that often when the first WorstPrefix members are down, a chosen root aside.
	Exact       bool
	WorstSender model.Rank
	WorstPrefix int
	// AnyPriorityFanOut is the most that one rank sends under any priority and any set of failed ranks.
	AnyPriorityFanOut int
}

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
