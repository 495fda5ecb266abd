package gen

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

// Class names a kind of case that real code tends to get wrong.
type Class string

// Classes maps each class that a generator aims for to whether one case is in it.
type Classes map[Class]bool

// TileClasses classifies a tile.
func TileClasses(tile model.Tile) Classes {
	type axis struct{ size, stride int }
	var axes []axis
	sizes, strides, prime := tile.Sizes(), tile.Strides(), false
	for d, size := range sizes {
		if size > 1 {
			axes = append(axes, axis{size, strides[d]})
			prime = prime || size > 2 && big.NewInt(int64(size)).ProbablyPrime(0)
		}
	}
	descending := func(a, b axis) int { return cmp.Compare(b.stride, a.stride) }
	transposed := !slices.IsSortedFunc(axes, descending)
	slices.SortFunc(axes, descending)
	reach, tangled := 0, false
	for _, a := range slices.Backward(axes) {
		tangled = tangled || a.stride <= reach
		reach += (a.size - 1) * a.stride
	}
	return Classes{
		"tile: no dimensions":           len(sizes) == 0,
		"tile: four or more dimensions": len(axes) >= 4,
		"tile: size-1 dimension":        len(axes) < len(sizes),
		"tile: odd prime size":          prime,
		"tile: offset":                  tile.Root() > 0,
		"tile: strided or sliced":       reach >= tile.Len(),
		"tile: transposed":              transposed,
		"tile: strides do not nest":     tangled,
		"tile: ranks past 2^31":         int(tile.Root())+reach >= 1<<31,
	}
}

// Classes classifies the case by its tile, its failures and its policy.
func (c Cast) Classes() Classes {
	classes := TileClasses(c.Tile)
	relay, subtree := c.failedBranches()
	classes["down: none"] = c.Down.Len() == 0
	classes["down: the root"] = c.Down.Contains(c.Tile.Root())
	classes["down: a relay"] = relay
	classes["down: a whole subtree"] = subtree
	hostsInARow, rail := c.outages()
	classes["down: a whole host"] = hostsInARow > 0
	classes["down: three hosts in a row"] = hostsInARow >= 3
	classes["down: a rail"] = rail
	classes["down: all"] = c.Down.Len() == c.Tile.Len()
	classes["policy: another root"] = c.Root != nil && *c.Root != c.Tile.Root()
	classes["policy: another priority"] = c.Shuffle != 0
	classes["policy: depth first"] = c.Order == tiling.DFS
	return classes
}

// failedBranches reports whether a relay of the fault-free tree is down with a live member below
// it, and whether one is down with none.
func (c Cast) failedBranches() (relay, subtree bool) {
	if c.Down.Len() == 0 || c.Down.Len() == c.Tile.Len() {
		return false, false
	}
	schedule, _ := tiling.Plan{Tile: c.Tile, Tiling: c.Tiling.Tiling}.Schedule() // no steps, no classes
	liveBelow := map[model.Rank]bool{}
	for _, step := range slices.Backward(schedule.Steps) {
		live, relays := liveBelow[step.To]
		down := c.Down.Contains(step.To)
		relay, subtree = relay || down && live, subtree || down && relays && !live
		liveBelow[step.From] = liveBelow[step.From] || live || !down
	}
	return relay, subtree
}
