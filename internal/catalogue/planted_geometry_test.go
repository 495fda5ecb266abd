package catalogue

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/model/mesh"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

func layoutOf(text string) layout.Layout { return testkit.Must(layout.Parse(text)) }

func levelsOf(text string) []mesh.Level { return testkit.Must(mesh.Parse(text)).Levels() }

func init() {
	found := func(findings spec.Findings) func(*testing.T) spec.Findings {
		return func(*testing.T) spec.Findings { return findings }
	}
	grid, transposed := tileOf("2x4"), tileOf("2x4:1x2")
	plant(found(geometry.RoundTrip(grid, transposed)), spec.TileRoundTrip)
	plant(found(geometry.Select(grid, geometry.Selection{Dim: 1, End: 4, Step: 2}, tileOf("2x2:4x1"), nil)), spec.TileSelect)
	plant(found(geometry.Reshape(grid, transposed)), spec.TileReshape)

	for _, op := range layout.Ops() {
		call := layout.Call{Op: op, A: "(2,4):(1,2)", B: "2:1", N: new(3)}
		if op != layout.OpCrd2Idx {
			plant(found(geometry.LayoutAnswer(call, layout.Answer{Result: "3:0"})), geometry.LayoutLaw(op))
		}
	}
	plant(found(geometry.LayoutRefusal(layout.Call{Op: layout.OpCoalesce, A: "4:1"}, "no")), spec.LayoutAnswers)
	plant(found(geometry.LayoutRearranged("flatten", layoutOf("4:2"), layoutOf("4:1"))), spec.LayoutStructure)
	plant(found(geometry.LayoutSurvey(layoutOf("4:0"), geometry.LayoutFacts{Size: 4, Cosize: 1})), spec.LayoutSurvey)
	flattening := func(text string) (layout.Layout, error) { return layout.Flatten(layoutOf(text)), nil }
	plant(found(checkLayoutNotation(layoutOf("((2,2),2):((1,2),4)"), flattening)), spec.LayoutNotation)

	matrix, tile := layout.Shape2D{Rows: 3, Cols: 4}, layout.Shape2D{Rows: 2, Cols: 2}
	inTilesOf := func(rows, cols int) layout.Padded {
		return testkit.Must(layout.NewPadded(matrix, layout.Shape2D{Rows: rows, Cols: cols}))
	}
	plant(found(geometry.Padded(matrix, tile, inTilesOf(3, 3), nil)), spec.PaddedBijection)
	plant(found(geometry.Padded(matrix, tile, inTilesOf(4, 1), nil)), spec.PaddedTiles)
	plant(found(geometry.Padded(matrix, tile, inTilesOf(2, 2), []int{15})), spec.PaddedNoPadding)

	whole, low, high := levelsOf("thread=8"), levelsOf("thread=8[0:4]"), levelsOf("thread=8[4:8]")
	plant(found(geometry.MeshCut(whole[0].Axes, high)), spec.MeshCut)
	plant(found(geometry.MeshSlice(whole, [][2]int{{4, 8}}, low)), spec.MeshSlice)
	plant(found(geometry.MeshMerge(whole, high, low, nil)), spec.MeshMerge)
	plant(found(geometry.MeshScope(low, high, true)), spec.MeshScope)
	plant(found(geometry.MeshContainment(append(levelsOf("cta=2"), low...), high)), spec.MeshContainment)
	// Where no start is dropped, the planted merge passes in place of any other mesh.
	unsliced := testkit.Must(mesh.New(whole...))
	plant(found(checkDroppedStart(unsliced, unsliced, testkit.Must(mesh.New(high...)))), spec.MeshPlantedFault)
	plant(found(geometry.MeshWindow(layoutOf("8:1"), []mesh.Span{{Start: 2, Size: 2, Step: 1}}, 0, layoutOf("2:1"))),
		spec.MeshWindow)
	plant(found(geometry.MeshTranspose([]int{2, 3}, []int{1, 0}, layoutOf("(3,2):(2,1)"))), spec.MeshTranspose)

	plant(found(geometry.WarpPartition(0xff, 4, []mesh.Mask{0x0f, 0x0f}, nil)), spec.WarpPartition)
	plant(found(geometry.WarpShuffle(0x0f, mesh.Xor, 1, func(lane mesh.Lane) (mesh.Lane, error) { return lane, nil })),
		spec.WarpShuffle)
	plant(found(geometry.WarpBallot(0xf0, 0x10, 0x10)), spec.WarpBallot)
	laneMissing := func(_ WarpCase, tile mesh.WarpTile) (*program.Program, error) { return tile.Butterfly(1 << 3) }
	plant(found(warpProgram(spec.WarpButterfly, spec.Float, laneMissing).Check(WarpCase{Width: 4})), spec.WarpButterfly)
	unguarded := func(_ WarpCase, tile mesh.WarpTile) (*program.Program, error) { return tile.Scan(mesh.Unguarded, 0) }
	plant(found(warpProgram(spec.WarpScan, spec.Ordered, unguarded).Check(WarpCase{Width: 4})), spec.WarpScan)
}
