package catalogue

import (
	"iter"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

func TestASearchThatIsCutShortIsNoPass(t *testing.T) {
	cutShort := sweep.Property[exploreCase]{Laws: []spec.Law{spec.ExploreDelivered}, Check: func(c exploreCase) spec.Findings {
		options := explore.Options{Crashes: 1, Drops: 1, Memory: 1}
		return findingsOf(testkit.Must(explore.Check(t.Context(), explore.Reliable{Plan: c.Cast.Plan(), Rounds: 2}, options)))
	}}
	one := func(int) iter.Seq[exploreCase] { return slices.Values([]exploreCase{{Cast: exploredCasts(3)[0]}}) }
	report := sweep.Run(t.Context(), "verify", []sweep.Sweep{cutShort.Exhaustive("a plan", "one", 1, one)}, sweep.Options{})
	if report.Results[0].Verdict != spec.Inconclusive {
		t.Errorf("got %+v", report.Results[0])
	}
}
