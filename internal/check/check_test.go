package check

import (
	"context"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

func TestALawHoldsOnlyIfItWasRun(t *testing.T) {
	runs := 0
	ofEvens := Of(spec.CastIngress, func(int) spec.Findings {
		runs++
		return nil
	})
	ofEvens.Laws = func(n int) []spec.Law { return []spec.Law{spec.CastIngress}[:1-n%2] }
	for n, want := range []int{1, 0} {
		runs = 0
		results := testkit.Must(Set[int]{ofEvens}.Run(t.Context(), n)).Results(spec.Filter{}, spec.Result{})
		if len(results) != want || runs != want {
			t.Errorf("%d: %d results from %d runs, want %d", n, len(results), runs, want)
		}
	}
}

func TestAFindingAgainstAnUnlistedLawIsReported(t *testing.T) {
	stray := Of(spec.CastIngress, func(int) spec.Findings { return spec.Found(spec.CastCausal, "early", "too early") })
	results := testkit.Must(Set[int]{stray}.Run(t.Context(), 0)).Results(spec.Filter{}, spec.Result{})
	if len(results) != 2 || results[1].Law != spec.CastCausal || results[1].Verdict != spec.Violated {
		t.Errorf("got %+v", results)
	}
}

func TestSkippingDoesNotHideAViolation(t *testing.T) {
	skipping := Check[bool]{
		Laws: func(bool) []spec.Law { return []spec.Law{spec.LinearLink} },
		Run: func(_ context.Context, faulty bool, found *Found) error {
			found.Skip(spec.LinearLink, "no times")
			if faulty {
				found.Findings = spec.Found(spec.LinearLink, "illegal", "out of order")
			}
			return nil
		},
	}
	for faulty, want := range map[bool]spec.Verdict{false: spec.Skipped, true: spec.Violated} {
		results := testkit.Must(Set[bool]{skipping}.Run(t.Context(), faulty)).Results(spec.Filter{}, spec.Result{})
		if results[0].Verdict != want {
			t.Errorf("got %+v, want %s", results, want)
		}
	}
}
