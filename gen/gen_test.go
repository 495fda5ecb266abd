package gen_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

func ExampleShapes() {
	fmt.Println(slices.Collect(gen.Shapes(6)))
	// Output: [[] 2 3 4 2x2 5 6 3x2 2x3]
}

func TestFailureSetsAreAllDistinct(t *testing.T) {
	seen := map[string]bool{}
	for down := range gen.FailureSets(testkit.Must(model.ParseTile("2x3:1x4+2"))) {
		seen[down.String()] = true
	}
	if len(seen) != 64 {
		t.Errorf("got %d sets", len(seen))
	}
}

func TestCastsReachEveryClass(t *testing.T) {
	casts, reached := gen.Casts(100), gen.Classes{}
	for seed := range 500 {
		c := casts.Example(seed)
		if err := c.Validate(); err != nil || c.Tile.Len() > 100 {
			t.Fatalf("%v: %v", c, err)
		}
		for class, in := range c.Classes() {
			reached[class] = reached[class] || in
		}
	}
	for class, in := range reached {
		if !in {
			t.Errorf("%s is never reached", class)
		}
	}
}

func TestShrinkFindsTheSameMinimum(t *testing.T) {
	fails := func(c gen.Cast) bool { return c.Tile.Len() >= 3 && c.Down.Contains(c.Tile.Root()) }
	casts := gen.Casts(200).Filter(func(c gen.Cast) bool { return c.Tile.Dims() == 1 })
	for seed := range 100 {
		if c := casts.Example(seed); fails(c) {
			if got := gen.Shrink(c, gen.Cast.Smaller, fails); got.Tile.String() != "3" || got.Down.String() != "0" {
				t.Errorf("%v shrinks to %v", c, got)
			}
		}
	}
}

func TestEveryFaultIsCaughtByItsLaw(t *testing.T) {
	tile := testkit.Must(model.ParseTile("3x4:8x2+1"))
	for _, down := range []model.RankSet{{}, model.Ranks(1, 9, 13)} {
		schedule := testkit.Must(tiling.Plan{Tile: tile, Tiling: tiling.Bisection{}, Down: down}.Schedule())
		for _, fault := range gen.Faults() {
			for place := range uint(len(schedule.Steps)) {
				broken, ok := fault.Plant(schedule, place)
				findings := cast.Contract(broken, cast.Ordered)
				if !ok || !slices.ContainsFunc(findings, func(f spec.Finding) bool { return f.Law == fault.Law }) {
					t.Errorf("%s at %d with %v down: planted %v, found %v", fault.Name, place, down, ok, findings)
				}
			}
		}
		if findings := cast.Contract(schedule, cast.Ordered); findings != nil {
			t.Errorf("planting changed the original: %v", findings)
		}
	}
}
