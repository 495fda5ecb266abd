package catalogue

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model/mesh"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// WarpCase is one tile of a warp, and what to try on it.
type WarpCase struct {
	Width int `json:"width"`
	// Tile counts the tiles of that width from lane 0.
	Tile int `json:"tile,omitempty"`
	// Operand is the operand of each shuffle and the width to partition into, lawful or not.
	Operand int `json:"operand,omitempty"`
	// Lanes vote in a ballot, and are inactive in claim/inactive-lane.
	Lanes mesh.Mask `json:"lanes,omitempty"`
}

func (c WarpCase) tile() (mesh.WarpTile, error) {
	tiles, err := mesh.WarpTile{}.Partition(c.Width)
	if err != nil {
		return mesh.WarpTile{}, err
	}
	if c.Tile < 0 || c.Tile >= len(tiles) {
		return mesh.WarpTile{}, fmt.Errorf("a warp has no tile %d of width %d", c.Tile, c.Width)
	}
	return tiles[c.Tile], nil
}

// Validate refuses a tile that no warp has.
func (c WarpCase) Validate() error {
	_, err := c.tile()
	return err
}

func warpProperty(check func(WarpCase, mesh.WarpTile) spec.Findings, laws ...spec.Law) sweep.Property[WarpCase] {
	return sweep.Property[WarpCase]{
		Laws: laws,
		Check: func(c WarpCase) spec.Findings {
			tile, err := c.tile()
			if err != nil {
				return spec.Findings{{Law: laws[0], Breaks: laws[1:], Kind: "refused", Message: err.Error()}}
			}
			return check(c, tile)
		},
		Describe: func(c WarpCase) string { return fmt.Sprint("width ", c.Width) },
	}
}

// WarpLaws is the laws of partitions, shuffles and ballots.
func WarpLaws() sweep.Property[WarpCase] {
	return warpProperty(func(c WarpCase, tile mesh.WarpTile) spec.Findings {
		parts, refusal := tile.Partition(c.Operand)
		masks := slices.Collect(mapped(slices.Values(parts), mesh.WarpTile.Mask))
		findings := append(geometry.WarpPartition(tile.Mask(), c.Operand, masks, refusal),
			geometry.WarpBallot(tile.Mask(), c.Lanes, tile.Ballot(c.Lanes))...)
		for _, shuffle := range []mesh.Shuffle{mesh.Xor, mesh.Up, mesh.Down} {
			findings = append(findings, geometry.WarpShuffle(tile.Mask(), shuffle, c.Operand,
				func(lane mesh.Lane) (mesh.Lane, error) { return tile.Source(shuffle, c.Operand, lane) })...)
		}
		return findings
	}, spec.WarpPartition, spec.WarpShuffle, spec.WarpBallot)
}

// warpProgram gives a tile's program to the provenance checker, and holds what it finds against law.
func warpProgram(law spec.Law, operator spec.Operator,
	write func(WarpCase, mesh.WarpTile) (*program.Program, error),
) sweep.Property[WarpCase] {
	return warpProperty(func(c WarpCase, tile mesh.WarpTile) spec.Findings {
		var report programs.ProgramReport
		p, err := write(c, tile)
		if err == nil {
			report, err = programs.Run(context.Background(), p, programs.Assumptions{Operator: operator, Buffer: new(0)})
		}
		if err != nil {
			return spec.Findings{{Law: law, Kind: "no-program", Message: err.Error(), Unsure: law.IsClaim()}}
		}
		return under(law, report.Findings)
	}, law)
}

// everyWarpTile yields the tiles of some widths, each as often as vary gives it cases.
func everyWarpTile(widths []int, vary func(WarpCase) []WarpCase) iter.Seq[WarpCase] {
	var cases []WarpCase
	for _, width := range widths {
		for tile := range mesh.WarpSize / width {
			cases = append(cases, vary(WarpCase{Width: width, Tile: tile})...)
		}
	}
	return slices.Values(cases)
}

func everyOperand(c WarpCase) (cases []WarpCase) {
	for c.Operand = -1; c.Operand <= mesh.WarpSize+1; c.Operand++ {
		// The votes go through every lane, then each lane alone, then none.
		c.Lanes = ^mesh.Mask(0)
		if c.Operand >= 0 {
			c.Lanes = 1 << c.Operand
		}
		cases = append(cases, c)
	}
	return cases
}

func warpSweeps() []sweep.Sweep {
	widths := []int{4, 8, 16, 32}
	alone := func(c WarpCase) []WarpCase { return []WarpCase{c} }
	exhaustive := func(p sweep.Property[WarpCase], bound string, vary func(WarpCase) []WarpCase) sweep.Sweep {
		return p.Exhaustive("warp tiles", bound, 1, func(int) iter.Seq[WarpCase] { return everyWarpTile(widths, vary) })
	}
	butterfly := func(_ WarpCase, tile mesh.WarpTile) (*program.Program, error) { return tile.Butterfly(0) }
	partial := func(c WarpCase, tile mesh.WarpTile) (*program.Program, error) { return tile.Butterfly(c.Lanes) }
	scan := func(guard mesh.Guard) func(WarpCase, mesh.WarpTile) (*program.Program, error) {
		return func(_ WarpCase, tile mesh.WarpTile) (*program.Program, error) { return tile.Scan(guard, 0) }
	}
	lastInactive := func(c WarpCase) []WarpCase {
		c.Lanes = 1 << ((c.Tile+1)*c.Width - 1)
		return alone(c)
	}
	// Width 8 comes first because it is the width at which this fault is usually shown.
	unguarded := warpProgram(spec.ClaimUnguardedScan, spec.Exact, scan(mesh.Unguarded)).
		Search(everyWarpTile([]int{8, 4, 16, 32}, alone))
	unguarded.Bound = "widths 8, 4, 16 and 32, up to the first counterexample"
	return []sweep.Sweep{
		exhaustive(WarpLaws(), "every tile, operands and widths from -1 to 33, and the votes of all, one or no lanes", everyOperand),
		exhaustive(warpProgram(spec.WarpButterfly, spec.Float, butterfly), "every tile, for all inputs", alone),
		exhaustive(warpProgram(spec.WarpScan, spec.Ordered, scan(mesh.Guarded)), "every tile, for all inputs", alone),
		unguarded,
		warpProgram(spec.ClaimButterflyInOrder, spec.Ordered, butterfly).Search(everyWarpTile(widths, alone)),
		warpProgram(spec.ClaimInactiveLane, spec.Exact, partial).Search(everyWarpTile(widths, lastInactive)),
	}
}
