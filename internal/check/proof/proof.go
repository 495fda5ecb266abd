// Package proof checks the laws of tilings, and from those proves the cast laws for a tile of any size.
package proof

import (
	"context"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Laws returns the laws that [Prove] settles: its premises, then the cast laws that follow.
func Laws() []spec.Law {
	return slices.Concat(TilingLaws(), cast.Laws(model.Broadcast, cast.Ordered), []spec.Law{spec.CastConverge})
}

// Proof says that routing over a tile obeys the cast laws, for every set of failed ranks and every priority.
type Proof struct {
	// Shapes is how many distinct shapes the proof rests on, the single member included.
	Shapes int

	tile  model.Tile
	whole *provenShape
	// inStretches is set if every child is a stretch of its parent's coordinate order.
	inStretches bool
}

// Prove checks [TilingLaws] on each distinct shape that a tiling makes of a tile, without
// enumerating members. It returns a proof, or else findings that bear on every one of [ProofLaws]:
// what a failed premise leaves open is "cannot tell". So is a tile with over maxShapes shapes.
func Prove(ctx context.Context, tiling model.Tiling, tile model.Tile, maxShapes int) (*Proof, spec.Findings) {
	walk := walkShapes(ctx, tiling, tile.Sizes(), maxShapes)
	findings := walk.findings()
	if findings == nil {
		proof := &Proof{Shapes: len(walk.shapes), tile: tile, whole: walk.shapes[0]}
		proof.inStretches = measureShapes(walk.shapes)
		return proof, nil
	}
	open := slices.DeleteFunc(Laws(), func(law spec.Law) bool { return findings.Against(law) != nil })
	if findings[0].Unsure {
		findings[0].Breaks = open
		return nil, findings
	}
	return nil, append(findings, spec.Finding{
		Law: findings[0].Law, Breaks: open, Kind: "unproved", Unsure: true,
		Message: "so there is no proof of the other laws",
	})
}
