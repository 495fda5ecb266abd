package catalogue

import (
	"context"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

// routeCheck is a quick yes or no on a router's current schedule. The watch is scratch space.
type routeCheck func(*tiling.Router, model.Group, *cast.Watch) bool

// everyFailureSet checks each plan under every set of failed ranks, with one router for each plan.
// Only a case that fails the quick check is built in full, explained and shrunk.
func everyFailureSet(plans []gen.Cast, laws []spec.Law, lawful routeCheck) sweep.Sweep {
	p := CastLaws()
	p.Laws = laws
	s := p.Sweep("every failure set", spec.Exhaustive, len(plans))
	s.Bound = fmt.Sprintf("every shape up to %d members, by %s, with no chosen root", maxFailureSetMembers, sweptTilingsText)
	s.Run = func(_ context.Context, unit int, _ uint64, tally *sweep.Tally) {
		c := plans[unit]
		group := c.Plan().Group()
		router, err := tiling.NewRouter(c.Plan())
		var watch cast.Watch
		for group.Down = range gen.FailureSets(c.Tile) {
			if err == nil && router.SetDown(group.Down) == nil && lawful(router, group, &watch) {
				tally.Cases++
				continue
			}
			c.Down = group.Down.Clone()
			p.Try(c, tally)
		}
	}
	return s
}

// StartWatch starts a watch on the router's current ingress.
func StartWatch(watch *cast.Watch, router *tiling.Router, group model.Group) {
	if ingress, ok := router.Ingress(); ok {
		watch.Start(group, ingress)
	} else {
		watch.Start(group)
	}
}

func streamsLawfully(router *tiling.Router, group model.Group, watch *cast.Watch) bool {
	StartWatch(watch, router, group)
	router.Steps(watch.Step)
	return watch.Holds()
}

func reversesLawfully(router *tiling.Router, group model.Group, _ *cast.Watch) bool {
	steps := slices.AppendSeq(make([]model.Step, 0, group.LiveCount()), router.Steps)
	schedule := model.Schedule{Group: group, Steps: steps}
	if ingress, ok := router.Ingress(); ok {
		schedule.Entries = []model.Rank{ingress}
	}
	return len(cast.Contract(schedule.Reverse(), cast.Ordered)) == 0
}
