package suite

import (
	"context"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/invariants"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

// routeCheck is a quick yes or no on a router's current schedule. The watch is scratch space.
type routeCheck func(*tiling.Router, model.Group, *invariants.Watch) bool

// everyFailureSet checks each plan under every set of failed ranks, with one router for each plan.
// Only a case that fails the quick check is built in full, explained and shrunk.
func everyFailureSet(plans []gen.Cast, laws []spec.Law, lawful routeCheck) Sweep {
	p := CastLaws()
	p.Laws = laws
	sweep := p.sweep("every failure set", spec.Exhaustive, len(plans))
	sweep.Bound = fmt.Sprintf("every shape up to %d members, by %s", maxFailureSetMembers, sweptTilingsText)
	sweep.Run = func(_ context.Context, unit int, _ uint64, tally *Tally) {
		c := plans[unit]
		group := c.Plan().Group()
		router, err := tiling.NewRouter(c.Plan())
		var watch invariants.Watch
		for group.Down = range gen.FailureSets(c.Tile) {
			if err == nil && router.SetDown(group.Down) == nil && lawful(router, group, &watch) {
				tally.Cases++
				continue
			}
			c.Down = group.Down.Clone()
			p.Try(c, tally)
		}
	}
	return sweep
}

func startWatch(watch *invariants.Watch, router *tiling.Router, group model.Group) {
	if ingress, ok := router.Ingress(); ok {
		watch.Start(group, ingress)
	} else {
		watch.Start(group)
	}
}

func streamsLawfully(router *tiling.Router, group model.Group, watch *invariants.Watch) bool {
	startWatch(watch, router, group)
	router.Steps(watch.Step)
	return watch.Holds()
}

func reversesLawfully(router *tiling.Router, group model.Group, _ *invariants.Watch) bool {
	steps := slices.AppendSeq(make([]model.Step, 0, group.LiveCount()), router.Steps)
	schedule := model.Schedule{Group: group, Steps: steps}
	if ingress, ok := router.Ingress(); ok {
		schedule.Entries = []model.Rank{ingress}
	}
	return len(invariants.Cast(schedule.Reverse(), invariants.Ordered)) == 0
}
