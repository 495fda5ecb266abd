package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/mesh"
	"github.com/tilecheck/tilecheck/model/tiling"
)

// tileFlags are the flags that name a tile.
type tileFlags struct {
	whole      *model.Tile
	mesh       *mesh.Mesh
	selections []string
	flags      *pflag.FlagSet
}

func (f *tileFlags) register(cmd *cobra.Command) {
	f.flags = cmd.Flags()
	f.flags.Var(flagOf(&f.whole, "TILE", "", optional(model.ParseTile)), "tile",
		"the members, as SIZES[:STRIDES][+OFFSET]: 2x4, 2x2:8x2+1, host=2,gpu=4")
	f.flags.Var(flagOf(&f.mesh, "MESH", "", optional(mesh.Parse)), "mesh",
		"the members, as named levels: cta=4,thread=128 or 'thread=128(4,32)[1]'")
	f.flags.StringArrayVar(&f.selections, "select", nil, "slice the tile by `DIM=BEGIN:END[:STEP]`; may repeat")
}

// given reports whether the user named a tile, or began to.
func (f *tileFlags) given() bool { return f.whole != nil || f.mesh != nil || len(f.selections) > 0 }

func (f *tileFlags) tile() (model.Tile, error) {
	tile, err := f.unsliced()
	if err != nil {
		return tile, err
	}
	for _, selection := range f.selections {
		tile, err = f.slice(tile, selection)
		if err != nil {
			return tile, fmt.Errorf("--select %s: %w", selection, err)
		}
	}
	return tile, nil
}

func (f *tileFlags) unsliced() (tile model.Tile, err error) {
	if f.mesh == nil && f.whole == nil {
		return tile, errors.New("--tile is needed, such as --tile 2x4, or else --mesh")
	}
	if f.mesh == nil {
		return *f.whole, nil
	}
	// Commands differ in which of these they have, and cobra can only set flags against ones that exist.
	for _, rival := range []string{"tile", "ranks", "case"} {
		if f.flags.Changed(rival) {
			return tile, fmt.Errorf("--mesh and --%s cannot both be given", rival)
		}
	}
	tile, err = f.mesh.Tile()
	if err != nil {
		return tile, fmt.Errorf("--mesh: %w", err)
	}
	return tile, nil
}

// slice lets a selection use a mesh's names, which its tile does not keep.
func (f *tileFlags) slice(tile model.Tile, selection string) (model.Tile, error) {
	name, bounds, ok := strings.Cut(selection, "=")
	name = strings.TrimSpace(name)
	if _, err := strconv.Atoi(name); err == nil || !ok || name == "" || f.mesh == nil {
		return tile.Slice(selection)
	}
	dim, err := f.mesh.Dim(name)
	if err != nil {
		return tile, err
	}
	return tile.Slice(fmt.Sprintf("%d=%s", dim, bounds))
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
