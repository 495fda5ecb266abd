package mscclppfile

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

// TestSpansAgreeWithPieces judges plans of packets, each with one range moved, with a flag a span and a flag a piece.
func TestSpansAgreeWithPieces(t *testing.T) {
	published := testkit.Must(filepath.Glob(testkit.Path("..", "shared", "vectors", "mscclpp", "*pack*.json")))
	passes := map[bool]int{}
	for _, path := range append(published, testkit.Path("testdata", "mscclpp", "packet-ring.json")) {
		source := files.Source{Text: testkit.Must(os.ReadFile(path))}
		for seed := range uint64(40) {
			decoded := testkit.Must(jsonfile.DecodeOne[plan](source, "a plan"))
			ranges := enlarge(&decoded)
			if seed > 0 {
				random := rand.New(rand.NewPCG(seed, 0))
				*ranges[random.IntN(len(ranges))].Index += 1 + random.IntN(3)
			}
			bySpan, byPiece := testkit.Must(prepare(&decoded)), testkit.Must(prepare(&decoded))
			for _, r := range byPiece.ranks {
				for piece := range slices.Max(r.spanEnds) {
					r.spanEnds = append(r.spanEnds, piece)
				}
				r.spanEnds = slices.Compact(slices.Sorted(slices.Values(r.spanEnds)))
			}
			got, want := holds(t, bySpan), holds(t, byPiece)
			if got != want {
				t.Errorf("%s, seed %d: holds is %v by span, but %v by piece", path, seed, got, want)
			}
			passes[got]++
		}
	}
	if passes[true] == 0 || passes[false] == 0 {
		t.Errorf("the plans are all of one verdict: %v", passes)
	}
}

// enlarge makes each chunk three, so that a span has several pieces, and returns every range.
func enlarge(p *plan) (ranges []*chunkRange) {
	const factor = 3
	for i := range p.GPUs {
		p.GPUs[i].InputChunks *= factor
		p.GPUs[i].OutputChunks *= factor
		p.GPUs[i].ScratchChunks *= factor
	}
	for op := range p.operations {
		for _, list := range [][]chunkRange{op.Src, op.Dst} {
			for i := range list {
				*list[i].Index *= factor
				list[i].Size *= factor
				ranges = append(ranges, &list[i])
			}
		}
	}
	return ranges
}

func holds(t *testing.T, prepared *translation) bool {
	if err := prepared.run(); err != nil {
		t.Fatal(err)
	}
	outcome := testkit.Must(programs.Check(t.Context(), testkit.Must(prepared.program.Repeat(launches)), programs.Assumptions{}))
	return spec.Overall(outcome.Results(spec.Filter{}, spec.Result{})) == spec.Holds
}
