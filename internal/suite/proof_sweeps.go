package suite

import (
	"context"
	"strings"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/invariants"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// clusterShapes are hosts by GPUs, the tori of accelerator pods and of supercomputers, and two that
// are larger than any machine.
var clusterShapes = []string{
	"128x8", "2048x8", "3072x8", "4608x6", "9408x8",
	"16x16x16", "16x20x28", "24x23x24x2x3x2",
	"1024x1024", "1000x1000x1000x1000",
}

func proofSweeps() []Sweep {
	tilings := len(sweptTilings())
	return []Sweep{{
		Laws: invariants.ProofLaws(), Subject: "cluster shapes", Evidence: spec.Proved, Units: len(clusterShapes) * tilings,
		Bound:  proofScope + " on " + strings.Join(clusterShapes, ", ") + ", by " + sweptTilingsText,
		Figure: Property[gen.Cast]{Figure: castFigure}.figure,
		Run: func(ctx context.Context, unit int, _ uint64, tally *Tally) {
			tile, err := model.ParseTile(clusterShapes[unit/tilings])
			if err != nil {
				panic(err)
			}
			proveInto(ctx, tally, gen.Cast{Tile: tile, Tiling: gen.Named{Tiling: sweptTilings()[unit%tilings]}})
		},
	}}
}

func proveInto(ctx context.Context, tally *Tally, c gen.Cast) {
	tally.Cases++
	_, findings := invariants.Prove(ctx, c.Tiling.Tiling, c.Tile, invariants.DefaultMaxShapes)
	base := spec.Result{Counterexample: toJSON(c), Replay: proveCommand(c)}
	for _, result := range findings.Results(invariants.ProofLaws(), base) {
		if result.Verdict != spec.Holds {
			tally.Record(result)
		}
	}
}
