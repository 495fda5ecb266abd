package catalogue

import (
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/bounds"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/check/proof"
	"github.com/tilecheck/tilecheck/internal/render/figure"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

// castProperty shrinks, classifies, describes and pictures its cases as casts.
func castProperty(check func(gen.Cast) spec.Findings, laws ...spec.Law) sweep.Property[gen.Cast] {
	return sweep.Property[gen.Cast]{
		Laws: laws, Check: check, Smaller: gen.Cast.Smaller, Classes: gen.Cast.Classes, Describe: gen.Cast.String,
		Figure: castFigure,
	}
}

// onSchedule builds a case's schedule for a check. A lawful case that cannot be routed fails law.
func onSchedule(law spec.Law, check func(gen.Cast, model.Schedule) spec.Findings) func(gen.Cast) spec.Findings {
	return func(c gen.Cast) spec.Findings {
		schedule, err := c.Plan().Schedule()
		if err != nil {
			return unrouted(law, err)
		}
		return check(c, schedule)
	}
}

func unrouted(law spec.Law, err error) spec.Findings {
	return spec.Found(law, "unrouted", "there is no schedule: %v", err)
}

// under restates findings as failures of a law that is made of theirs.
func under(law spec.Law, findings spec.Findings) spec.Findings {
	for i := range findings {
		findings[i].Law, findings[i].Breaks = law, nil
	}
	return findings
}

// TilingLaws is the laws of one split, on every shape below the case's tile.
func TilingLaws() sweep.Property[gen.Cast] {
	return castProperty(func(c gen.Cast) spec.Findings {
		return proof.Tiling(c.Tiling.Tiling, c.Tile.Sizes())
	}, proof.TilingLaws()...)
}

// BoundLaws is the promises that the built-in tilings make of depth and fan-out.
func BoundLaws() sweep.Property[gen.Cast] {
	return castProperty(func(c gen.Cast) spec.Findings {
		router, err := tiling.NewRouter(tiling.Plan{Tile: c.Tile, Tiling: c.Tiling.Tiling, Order: c.Order})
		if err != nil {
			return unrouted(spec.TilingDepth, err)
		}
		return bounds.Check(c.Tiling.Tiling, c.Tile.Sizes(), proof.Measure(c.Tile, router.Steps))
	}, spec.TilingFanOut, spec.TilingDepth)
}

// CastLaws is the routing contract, forwards and reversed.
func CastLaws() sweep.Property[gen.Cast] {
	return castProperty(onSchedule(spec.CastReachable, func(c gen.Cast, s model.Schedule) spec.Findings {
		findings := cast.Contract(s, cast.Ordered)
		if ingress, _ := s.Ingress(); c.Root != nil && ingress != *c.Root {
			findings = append(findings,
				spec.Found(spec.CastIngress, "root", "the ingress is rank %d, not the chosen root %d", ingress, *c.Root)...)
		}
		return append(findings, under(spec.CastConverge, cast.Contract(s.Reverse(), cast.Ordered))...)
	}), append(cast.Laws(model.Broadcast, cast.Ordered), spec.CastConverge)...)
}

// JaggedLaw serves the case's live ranks as a set of their own.
func JaggedLaw() sweep.Property[gen.Cast] {
	return castProperty(func(c gen.Cast) spec.Findings {
		live := slices.Sorted(c.Plan().Group().Live())
		members, err := model.List(live...)
		if err != nil {
			return nil // there is no set to serve
		}
		plan := c.Plan()
		plan.Down = model.RankSet{}
		if live[len(live)-1]-live[0] < 4096 && len(live)%2 == 0 {
			plan, err = tiling.Jagged(model.Ranks(live...), plan.Tiling)
		} else {
			plan, err = plan.Only(model.Ranks(live...))
		}
		if err != nil {
			return unrouted(spec.CastJagged, err)
		}
		return serves(spec.CastJagged, plan, model.Group{Members: members})
	}, spec.CastJagged)
}

// ReshapeLaw casts over the case's tile reshaped.
func ReshapeLaw() sweep.Property[gen.Cast] {
	return castProperty(func(c gen.Cast) spec.Findings {
		for _, limit := range []int{2, 6} {
			plan := c.Plan()
			var err error
			plan.Tile, err = c.Tile.Reshape(limit)
			if err != nil {
				return unrouted(spec.CastReshape, err)
			}
			if findings := serves(spec.CastReshape, plan, c.Plan().Group()); len(findings) > 0 {
				return findings
			}
		}
		return nil
	}, spec.CastReshape)
}

// serves checks a plan's schedule against a group that the plan did not supply.
func serves(law spec.Law, plan tiling.Plan, group model.Group) spec.Findings {
	schedule, err := plan.Schedule()
	if err != nil {
		return unrouted(law, err)
	}
	schedule.Group = group
	return under(law, cast.Contract(schedule, cast.Ordered))
}

// PlantedFaultLaw breaks the case's schedule in each known way.
func PlantedFaultLaw() sweep.Property[gen.Cast] { return plantedFaultLaw(cast.Contract) }

func plantedFaultLaw(checker func(model.Schedule, cast.Listing) spec.Findings) sweep.Property[gen.Cast] {
	p := castProperty(onSchedule(spec.CheckerPlantedFault, func(c gen.Cast, s model.Schedule) spec.Findings {
		place := uint(sweep.CaseSeed(0, c.String(), 0))
		for _, fault := range gen.Faults() {
			broken, ok := fault.Plant(s, place)
			if ok && !slices.ContainsFunc(checker(broken, cast.Ordered), func(f spec.Finding) bool {
				return f.Law == fault.Law
			}) {
				return spec.Found(spec.CheckerPlantedFault, spec.Kind(fault.Name), "%s misses the fault %q", fault.Law, fault.Name)
			}
		}
		return nil
	}), spec.CheckerPlantedFault)
	p.Classes = func(c gen.Cast) gen.Classes {
		classes := gen.Classes{}
		schedule, _ := c.Plan().Schedule() // without one, no fault is planted
		for _, fault := range gen.Faults() {
			_, classes[gen.Class("planted: "+fault.Name)] = fault.Plant(schedule, 0)
		}
		return classes
	}
	return p
}

// castFigure pictures a cast for the laws that speak of its schedule.
func castFigure(law spec.Law, c gen.Cast) *spec.Figure {
	if law.Family() != "cast" && law != spec.TilingFanOut && law != spec.TilingDepth {
		return nil
	}
	s, err := c.Plan().Schedule()
	if err != nil {
		return nil
	}
	if law == spec.CastConverge {
		s = s.Reverse()
	}
	return figure.Schedule(s, cast.Contract(s, cast.Ordered))
}
