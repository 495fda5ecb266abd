package catalogue

import (
	"context"
	"fmt"
	"strings"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/check/proof"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/theorems"
	"github.com/tilecheck/tilecheck/internal/words"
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

func proofSweeps() []sweep.Sweep {
	tilings := len(sweptTilings())
	return []sweep.Sweep{{
		Laws: proof.Laws(), Subject: "cluster shapes", Evidence: spec.Proved, Units: len(clusterShapes) * tilings,
		Qualify: func(result *spec.Result) {
			shapes := "the shapes below " + strings.Join(clusterShapes, ", ") + ", by " + sweptTilingsText
			theorems.Qualify(result, shapes, sweptTilings()...)
		},
		Figure: CastLaws().Sweep("", "", 0).Figure,
		Run: func(ctx context.Context, unit int, _ uint64, tally *sweep.Tally) {
			tile, err := model.ParseTile(clusterShapes[unit/tilings])
			if err != nil {
				panic(err)
			}
			proveInto(ctx, tally, gen.Cast{Tile: tile, Tiling: gen.Named{Tiling: sweptTilings()[unit%tilings]}})
		},
	}}
}

func proveInto(ctx context.Context, tally *sweep.Tally, c gen.Cast) {
	tally.Cases++
	_, findings := proof.Prove(ctx, c.Tiling.Tiling, c.Tile, proof.DefaultMaxShapes)
	base := spec.Result{Counterexample: check.JSON(c), Replay: ProveCommand(c)}
	for _, result := range findings.Results(proof.Laws(), base) {
		if result.Verdict != spec.Holds {
			tally.Record(result)
		}
	}
}

// ProveCommand is the command that proves a plan again.
func ProveCommand(c gen.Cast) string {
	return words.Command("tilecheck", "prove", "--tile", c.Tile.String(), "--tiling", fmt.Sprint(c.Tiling))
}
