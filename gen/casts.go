package gen

import (
	"fmt"
	"iter"
	"math/bits"
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

// Cast is a [tiling.Plan] as plain data, which can be shrunk, and stored as JSON.
type Cast struct {
	Tile   model.Tile    `json:"tile"`
	Tiling Named         `json:"tiling"`
	Order  tiling.Order  `json:"order,omitempty"`
	Down   model.RankSet `json:"down"`
	Root   *model.Rank   `json:"root,omitempty"`
	// Shuffle, unless it is 0, seeds a priority that ranks the members at random.
	Shuffle uint32 `json:"shuffle,omitempty"`
}

// Named is a tiling that is stored by name. Only the built-in ones can be read back.
type Named struct{ model.Tiling }

func (n Named) String() string { return fmt.Sprint(n.Tiling) }

// MarshalText writes the tiling's name.
func (n Named) MarshalText() ([]byte, error) { return []byte(n.String()), nil }

// UnmarshalText reads the name of a built-in tiling.
func (n *Named) UnmarshalText(text []byte) (err error) {
	n.Tiling, err = tiling.Parse(string(text))
	return err
}

// Plan returns the plan that the case stands for.
func (c Cast) Plan() tiling.Plan {
	plan := tiling.Plan{Tile: c.Tile, Tiling: c.Tiling.Tiling, Order: c.Order, Down: c.Down, Root: c.Root}
	if c.Shuffle != 0 {
		plan.Priority = func(rank model.Rank) int64 {
			// Few values, so that ties occur.
			return int64(rand.NewPCG(uint64(c.Shuffle), uint64(rank)).Uint64() % 61)
		}
	}
	return plan
}

// Validate refuses a case that cannot be planned.
func (c Cast) Validate() error {
	_, err := tiling.NewRouter(c.Plan())
	return err
}

// String gives the case as the flags of the plan command.
func (c Cast) String() string {
	text := fmt.Sprintf("--tile %v --tiling %v", c.Tile, c.Tiling)
	if c.Order == tiling.DFS {
		text += " --order dfs"
	}
	if c.Down.Len() > 0 {
		text += " --down " + c.Down.String()
	}
	if c.Root != nil {
		text += fmt.Sprint(" --root ", *c.Root)
	}
	if c.Shuffle != 0 {
		text += fmt.Sprintf(", with the priority shuffled by seed %d", c.Shuffle)
	}
	return text
}

// Tilings draws block, bisection and fanout:K.
func Tilings() *rapid.Generator[model.Tiling] {
	fanouts := rapid.Map(rapid.IntRange(1, 40), func(k int) model.Tiling { return tiling.Fanout(k) })
	return rapid.OneOf(rapid.SampledFrom([]model.Tiling{tiling.Block{}, tiling.Bisection{}}), fanouts)
}

// Failures draws a set of members to be down: none, a few, the root, relays, whole subtrees of the
// tiling's tree, a prefix, a random share, or all.
func Failures(tile model.Tile, cut model.Tiling) *rapid.Generator[model.RankSet] {
	return rapid.Custom(func(t *rapid.T) model.RankSet {
		members := slices.Collect(tile.All())
		var down []model.Rank
		for _, pattern := range rapid.SliceOfN(rapid.IntRange(0, 12), 0, 3).Draw(t, "patterns") {
			at := rapid.IntRange(0, len(members)-1).Draw(t, "at")
			switch pattern {
			case 0, 1:
				down = append(down, members[at])
			case 2, 3:
				down = append(down, tile.Root())
			case 4, 5, 6, 7:
				down = append(down, branch(tile, cut, at, pattern > 5)...)
			case 8, 9:
				down = append(down, members[:at]...)
			case 10, 11:
				random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
				share := random.Float64()
				down = append(down, slices.DeleteFunc(slices.Clone(members), func(model.Rank) bool {
					return random.Float64() > share
				})...)
			default:
				down = append(down, members...)
			}
		}
		return model.Ranks(down...)
	})
}

// branch returns a rank that relays in the fault-free tree and, if whole, everything below it.
func branch(tile model.Tile, cut model.Tiling, choice int, whole bool) []model.Rank {
	schedule, err := tiling.Plan{Tile: tile, Tiling: cut}.Schedule()
	if err != nil || len(schedule.Steps) == 0 {
		return nil
	}
	relay := schedule.Steps[len(schedule.Steps)-1-choice%len(schedule.Steps)].From
	ranks, below := []model.Rank{relay}, map[model.Rank]bool{relay: whole}
	for _, step := range schedule.Steps {
		if below[step.From] {
			ranks, below[step.To] = append(ranks, step.To), true
		}
	}
	return ranks
}

// Casts draws whole cases of at most maxMembers members, with other roots and priorities among them.
func Casts(maxMembers int) *rapid.Generator[Cast] {
	tiles, tilings := Tiles(maxMembers), Tilings()
	return rapid.Custom(func(t *rapid.T) Cast {
		c := Cast{Tile: tiles.Draw(t, "tile"), Tiling: Named{tilings.Draw(t, "tiling")}}
		c.Order = rapid.SampledFrom([]tiling.Order{tiling.BFS, tiling.DFS}).Draw(t, "order")
		c.Down = Failures(c.Tile, c.Tiling.Tiling).Draw(t, "down")
		if rapid.IntRange(0, 2).Draw(t, "rooted") == 2 {
			root := c.Tile.RankAt(model.Index(rapid.IntRange(0, c.Tile.Len()-1).Draw(t, "root")))
			if !c.Down.Contains(root) {
				c.Root = &root
			}
		}
		if rapid.IntRange(0, 2).Draw(t, "shuffled") == 2 {
			c.Shuffle = rapid.Uint32().Draw(t, "shuffle")
		}
		return c
	})
}

// FailureSets yields every subset of a tile's members, starting with none. The tile must have at
// most 62 members. One set is reused throughout, so clone it to keep it.
func FailureSets(tile model.Tile) iter.Seq[model.RankSet] {
	return func(yield func(model.RankSet) bool) {
		ranks := slices.Sorted(tile.All())
		var down model.RankSet
		for mask := range uint64(1) << len(ranks) {
			down.Clear()
			for rest := mask; rest != 0; rest &= rest - 1 {
				down.Add(ranks[bits.TrailingZeros64(rest)])
			}
			if !yield(down) {
				return
			}
		}
	}
}
