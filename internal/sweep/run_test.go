package sweep

import (
	"context"
	"errors"
	"io"
	"iter"
	"reflect"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

// failsFromThree is broken by any tile of three members or more.
func failsFromThree(law spec.Law) Property[gen.Cast] {
	return castProperty(func(c gen.Cast) spec.Findings {
		if c.Tile.Len() < 3 {
			return nil
		}
		return spec.Found(law, "large", "too large")
	}, law)
}

func TestAFailureIsShrunkReplayableAndIndependentOfJobs(t *testing.T) {
	sweeps := []Sweep{failsFromThree(spec.CastIngress).Sampled("casts", 200, gen.Casts(50))}
	report := Run(t.Context(), "verify", sweeps, Options{Jobs: 1})
	if again := Run(t.Context(), "verify", sweeps, Options{Jobs: 4}); !reflect.DeepEqual(report, again) {
		t.Errorf("one worker gives %+v, four give %+v", report, again)
	}
	result := report.Results[0]
	if findings, err := sweeps[0].Replay(result.Counterexample); err != nil || findings == nil {
		t.Errorf("the replay gives %v, %v", findings, err)
	}
	if report.Verdict != spec.Violated || result.Cases != 200 || len(result.Counterexample) > 110 {
		t.Errorf("got %+v", result)
	}
}

func TestAnInterruptedRunIsNoPass(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	sweeps := []Sweep{castProperty(func(gen.Cast) spec.Findings { return nil }, spec.CastIngress).Sampled("casts", 500, gen.Casts(9))}
	report := Run(ctx, "verify", sweeps, Options{Jobs: 1, Progress: func(int, int) { cancel() }})
	if report.Verdict != spec.Inconclusive || report.Results[0].Cases == 0 {
		t.Errorf("got %+v", report)
	}
}

func TestAClaimThatIsNotRefutedIsAViolation(t *testing.T) {
	never := castProperty(func(gen.Cast) spec.Findings { return nil }, spec.ClaimLogarithmicDepth)
	sweeps := []Sweep{never.Search(smallCasts), failsFromThree(spec.ClaimFlippedListRuns).Search(smallCasts)}
	results := Run(t.Context(), "verify", sweeps, Options{}).Results
	if results[0].Verdict != spec.Violated || results[1].Verdict != spec.Refuted {
		t.Errorf("got %+v", results)
	}
}

func castProperty(check func(gen.Cast) spec.Findings, law spec.Law) Property[gen.Cast] {
	return Property[gen.Cast]{Laws: []spec.Law{law}, Check: check, Smaller: gen.Cast.Smaller}
}

func smallCasts(yield func(gen.Cast) bool) {
	for tile := range gen.Shapes(4) {
		if !yield(gen.Cast{Tile: tile, Tiling: gen.Named{Tiling: tiling.Block{}}}) {
			return
		}
	}
}

func TestAFindingAgainstAnUnlistedLawIsNotDropped(t *testing.T) {
	stray := failsFromThree(spec.CastCausal)
	stray.Laws = []spec.Law{spec.CastIngress}
	results := Run(t.Context(), "verify", []Sweep{stray.Sampled("casts", 50, gen.Casts(9))}, Options{}).Results
	if len(results) != 2 || results[1].Law != spec.CastCausal || results[1].Verdict != spec.Violated {
		t.Errorf("got %+v", results)
	}
}

func TestALawWithoutCasesDoesNotHold(t *testing.T) {
	none := func(int) iter.Seq[gen.Cast] { return slices.Values([]gen.Cast{}) }
	sweeps := []Sweep{failsFromThree(spec.CastIngress).Exhaustive("casts", "none", 2, none)}
	if report := Run(t.Context(), "verify", sweeps, Options{}); report.Verdict != spec.Inconclusive {
		t.Errorf("got %+v", report)
	}
}

func TestWorkStopsAtTheFirstError(t *testing.T) {
	var done []int
	options := Options{Shard: Shard{Index: 1, Count: 2}}.Serially()
	err := options.Work(t.Context(), 9, func(unit int) error {
		done = append(done, unit)
		if unit == 5 {
			return io.ErrClosedPipe
		}
		return nil
	})
	if !errors.Is(err, io.ErrClosedPipe) || !slices.Equal(done, []int{1, 3, 5}) {
		t.Errorf("units %v end in %v", done, err)
	}
}
