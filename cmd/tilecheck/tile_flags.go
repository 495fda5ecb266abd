package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

// tileFlags are the flags that name a tile.
type tileFlags struct {
	whole      *model.Tile
	selections []string
}

func (f *tileFlags) register(cmd *cobra.Command) {
	cmd.Flags().Var(flagOf(&f.whole, "TILE", "", optional(model.ParseTile)), "tile",
		"the members, as SIZES[:STRIDES][+OFFSET]: 2x4, 2x2:8x2+1, host=2,gpu=4")
	cmd.Flags().StringArrayVar(&f.selections, "select", nil, "slice the tile by `DIM=BEGIN:END[:STEP]`; may repeat")
}

// given reports whether the user named a tile, or began to.
func (f *tileFlags) given() bool { return f.whole != nil || len(f.selections) > 0 }

func (f *tileFlags) tile() (tile model.Tile, err error) {
	if f.whole == nil {
		return tile, errors.New("--tile is needed, such as --tile 2x4")
	}
	tile = *f.whole
	for _, selection := range f.selections {
		if tile, err = tile.Slice(selection); err != nil {
			return tile, fmt.Errorf("--select %s: %w", selection, err)
		}
	}
	return tile, nil
}

// planFlags are the flags that decide a schedule.
type planFlags struct {
	tileFlags
	partial gen.Cast // without its tile
}

func (f *planFlags) register(cmd *cobra.Command) {
	f.tileFlags.register(cmd)
	flags, c := cmd.Flags(), &f.partial
	flags.Var(flagOf(&c.Tiling.Tiling, "NAME", "block", tiling.Parse), "tiling", "block, bisection or fanout:K")
	flags.Var(flagOf(&c.Order, "ORDER", "bfs", tiling.ParseOrder), "order", "bfs or dfs")
	flags.Var(flagOf(&c.Down, "RANKS", "", model.ParseRanks), "down", "the ranks that are down, such as 0,3,8-11")
	flags.Var(flagOf(&c.Root, "RANK", "", optional(parseRank)), "root", "the root (default the first live member)")
}

func (f *planFlags) cast() (c gen.Cast, err error) {
	c = f.partial
	c.Tile, err = f.tile()
	return c, err
}
