package catalogue

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/castrun"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// The limits of a run of casts. A member costs a goroutine, and each cast to it four events.
const (
	maxCastRunMembers    = 1 << 16
	maxCastRunDeliveries = 1 << 20
)

// CastRun is some casts on a mesh of actors.
type CastRun struct {
	Tile   model.Tile `json:"tile"`
	Tiling gen.Named  `json:"tiling"`
	// Down have crashed before the first cast.
	Down model.RankSet `json:"down"`
	// Casts are all made at the start of each round, and a round ends when no message is on its way.
	Casts  []castlog.Request `json:"casts"`
	Rounds int               `json:"rounds"`
	// Crashes is how many more members crash, at moments that the seed picks.
	Crashes int           `json:"crashes,omitempty"`
	Seed    uint64        `json:"seed"`
	Fault   castrun.Fault `json:"fault,omitempty"`
}

// String gives the case as the flags of the run command.
func (c CastRun) String() string {
	text := gen.Cast{Tile: c.Tile, Tiling: c.Tiling, Down: c.Down}.String()
	for _, cast := range c.Casts {
		text += " --cast " + words.Command(cast.String())
	}
	if c.Crashes > 0 {
		text += fmt.Sprint(" --crashes ", c.Crashes)
	}
	if c.Fault != "" {
		text += " --fault " + string(c.Fault)
	}
	return text + fmt.Sprintf(" --rounds %d --seed %d", c.Rounds, c.Seed)
}

// Validate refuses a case that is malformed or too large.
func (c CastRun) Validate() error {
	group := model.Group{Members: c.Tile, Down: c.Down}
	if c.Tile.Len() > maxCastRunMembers {
		return fmt.Errorf("%s are past the limit of %s for a run of casts",
			words.Count(c.Tile.Len(), "member"), words.Limit(maxCastRunMembers))
	}
	if err := group.Validate(); err != nil {
		return err
	}
	deliveries := 0
	for _, cast := range c.Casts {
		if cast.To == nil {
			deliveries += c.Tile.Len()
		} else {
			deliveries += min(cast.To.Len(), c.Tile.Len())
		}
	}
	switch {
	case deliveries == 0 || c.Rounds < 1 || c.Tiling.Tiling == nil:
		return errors.New("a run of casts needs a cast, a round and a tiling")
	case c.Rounds > maxCastRunDeliveries/deliveries:
		return fmt.Errorf("the destinations of all casts in all rounds are past the limit of %s", words.Limit(maxCastRunDeliveries))
	case c.Crashes < 0 || c.Crashes > group.LiveCount():
		return fmt.Errorf("--crashes is %d, but there are %s", c.Crashes, words.Count(group.LiveCount(), "live member"))
	}
	return nil
}

// Execute runs a valid case.
func (c CastRun) Execute(ctx context.Context) (*castlog.Log, error) {
	mesh, err := castrun.New(c.Tile, c.Tiling.Tiling, c.Seed, c.Fault)
	if err != nil {
		return nil, err
	}
	err = c.drive(ctx, mesh)
	log, closeErr := mesh.Close(ctx)
	return log, errors.Join(err, closeErr)
}

func (c CastRun) drive(ctx context.Context, mesh *castrun.Mesh) error {
	const mostTicksBeforeCrash = 6
	for rank := range c.Down.All() {
		if err := mesh.Crash(rank); err != nil {
			return err
		}
	}
	random := rand.New(rand.NewPCG(c.Seed, 1))
	live := slices.Collect(model.Group{Members: c.Tile, Down: c.Down}.Live())
	victims := map[int][]model.Rank{}
	for _, i := range random.Perm(len(live))[:c.Crashes] {
		round := random.IntN(c.Rounds)
		victims[round] = append(victims[round], live[i])
	}
	for round := 0; round < c.Rounds && ctx.Err() == nil; round++ {
		mesh.Settle(ctx)
		for _, cast := range c.Casts {
			if err := mesh.Cast(cast); err != nil {
				return err
			}
		}
		for _, rank := range victims[round] {
			for range random.IntN(mostTicksBeforeCrash) {
				mesh.Tick()
			}
			if err := mesh.Crash(rank); err != nil {
				return err
			}
		}
	}
	return nil
}

// Smaller yields cases with one cast, round or crash fewer.
func (c CastRun) Smaller() iter.Seq[CastRun] {
	var cases []CastRun
	add := func(change func(*CastRun)) {
		smaller := c
		change(&smaller)
		if smaller.Validate() == nil {
			cases = append(cases, smaller)
		}
	}
	add(func(s *CastRun) { s.Rounds-- })
	add(func(s *CastRun) { s.Crashes-- })
	for i := range c.Casts {
		add(func(s *CastRun) { s.Casts = slices.Delete(slices.Clone(s.Casts), i, i+1) })
	}
	return slices.Values(cases)
}

// CastRuns draws runs of correct actors, with several senders and overlapping slices. Some round has no
// crash, and each has a caller's cast to all, so some cast is sure to be delivered.
func CastRuns(most int) *rapid.Generator[CastRun] {
	return rapid.Custom(func(t *rapid.T) CastRun {
		c := CastRun{
			Tile: gen.Tiles(most).Draw(t, "tile"), Tiling: gen.Named{Tiling: gen.Tilings().Draw(t, "tiling")},
			Casts: []castlog.Request{{Sender: "a"}}, Seed: rapid.Uint64().Draw(t, "seed"),
		}
		ranks := rapid.SampledFrom(slices.Collect(model.Group{Members: c.Tile}.Live()))
		for range rapid.IntRange(1, 6).Draw(t, "casts") {
			senders := []string{"a", "b", fmt.Sprint(ranks.Draw(t, "member"))}
			c.Casts = append(c.Casts, castlog.Request{
				Sender: rapid.SampledFrom(senders).Draw(t, "sender"),
				To:     new(model.Ranks(rapid.SliceOfN(ranks, 1, most).Draw(t, "to")...)),
			})
		}
		c.Crashes = rapid.IntRange(0, min(2, c.Tile.Len()-1)).Draw(t, "crashes")
		c.Rounds = c.Crashes + rapid.IntRange(1, 2).Draw(t, "calm rounds")
		return c
	})
}
