package catalogue

import (
	"testing"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/check/searches"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

func init() {
	faults := exploreCase{Cast: blockOver("2"), Network: explore.Unordered, Rounds: 2, Crashes: 1, Drops: 1}
	for law, without := range map[spec.Law]explore.Mechanism{
		spec.ExploreAtMostOnce: explore.DuplicateSuppression,
		spec.ExploreInOrder:    explore.ReorderBuffer,
		spec.ExploreDelivered:  explore.Timeouts,
		spec.ExploreSettles:    explore.Timeouts,
	} {
		plant(func(*testing.T) spec.Findings {
			return faults.explore(explore.Reliable{Plan: faults.Cast.Plan(), Rounds: 2, Without: []explore.Mechanism{without}}, law)
		}, law)
	}
	plant(func(*testing.T) spec.Findings {
		schedule := testkit.Must(blockOver("4").Plan().Schedule()).Reverse()
		asTheyArrive := explore.Schedule{Schedule: schedule, Lowering: program.Lowering{AnyOrder: true}}
		return exploreCase{}.explore(asTheyArrive, spec.ExploreDelivered)
	}, spec.ExploreOneResult)
	// Where nothing goes wrong, timeouts are not needed.
	plant(func(*testing.T) spec.Findings {
		return exploreCase{Cast: blockOver("2"), Rounds: 1}.checkBrokenWithout(explore.Timeouts)
	}, spec.ExploreMechanisms)
	plant(func(*testing.T) spec.Findings {
		return searches.Compare(searches.Summary[int]{Finals: map[int]bool{1: true}},
			searches.Summary[int]{Finals: map[int]bool{1: true, 2: true}})
	}, spec.ExploreReductions)
}
