package actors

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/testkit/casefile"
)

// A report names a run by its seed, and shards must agree on which run that is. Nothing is ever delivered here, so
// each run is a witness, and is told whole.
func TestARunDependsOnItsSeedAlone(t *testing.T) {
	casefile.Run(t, "testdata/seeds.txt", func(t *testing.T, input string) string {
		newRuns := func() *sampler {
			return testkit.Must(newSampler(t.Context(), worldOf(strings.Split(input, "\n")...), Laws()))
		}
		runOfSeed := func(runs *sampler, seed uint64) string {
			for _, found := range testkit.Must(runs.sample(t.Context(), seed)).witnesses {
				return runs.picks(found.run)
			}
			return "no witness"
		}
		shared := newRuns()
		text := fmt.Sprintln(shared.length, "moves without faults")
		for seed := range uint64(8) {
			run := runOfSeed(shared, seed)
			if alone := runOfSeed(newRuns(), seed); alone != run {
				t.Errorf("seed %d gives %s after other runs, and %s by itself", seed, run, alone)
			}
			text += run + "\n"
		}
		return text
	})
}

func TestFaultsArePlannedEarlyAndInBursts(t *testing.T) {
	const plans, length = 2000, 1000
	runs := &sampler{world: worldOf("-tile 1 -cast a:0 -drops 2"), length: length}
	random := rand.New(rand.NewPCG(1, 2))
	var whole, early, late, near int
	for range plans {
		plan := runs.planFaults(random)
		if len(plan) < 2 {
			continue
		}
		whole++
		if plan[0].turn < length/50 {
			early++
		}
		if plan[0].turn > length/2 {
			late++
		}
		if gap := plan[1].turn - plan[0].turn; gap >= 0 && gap < length/50 {
			near++
		}
	}
	// By chance alone, a fiftieth would be early and a fiftieth close.
	if whole < plans*6/10 || whole > plans*7/10 || early < whole/10 || near < whole/10 || late < whole/3 {
		t.Errorf("%d plans use the whole budget; of those %d start early, %d late, and %d have faults close together", whole, early, late, near)
	}
}

func TestARunThatNeverEndsIsCutOffInProportion(t *testing.T) {
	w := worldOf("-tile 2 -cast a:0 -cast a:0", "a on cast a/0: send 0 on", "0 on on: count; send 0 on")
	runs := testkit.Must(newSampler(t.Context(), w, Laws()))
	if want := movesPerDelivery * 2 * 3; runs.length != want {
		t.Fatalf("the length is %d, want %d", runs.length, want)
	}
	made := testkit.Must(runs.sample(t.Context(), 1))
	// Rank 0 has a state for each move but the two casts, and its first.
	if want := cutOffFactor*runs.length + cutOffSlack - 2 + 1; !made.cutOff || len(w.states) != 1+want+2 {
		t.Errorf("cut off is %v, with %d states of actors", made.cutOff, len(w.states))
	}
}
