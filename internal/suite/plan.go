package suite

import (
	"context"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/render"
	"github.com/tilecheck/tilecheck/invariants"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// VerifyPlan builds one schedule and checks it as it streams past.
func VerifyPlan(ctx context.Context, c gen.Cast, options Options) (reports.Report, error) {
	p := CastLaws()
	p.Laws = invariants.CastLaws(model.Broadcast, invariants.Ordered)
	if len(options.Laws.Among(p.Laws)) == 0 {
		return reports.Report{}, ErrNoLaw
	}
	router, err := tiling.NewRouter(c.Plan())
	if err != nil {
		return reports.Report{}, err
	}
	sweep := p.sweep(c.String(), spec.Observed, 1)
	sweep.Run = func(ctx context.Context, _ int, _ uint64, tally *Tally) {
		var watch invariants.Watch
		startWatch(&watch, router, c.Plan().Group())
		steps := 0
		router.Steps(func(step model.Step) bool {
			steps++
			return watch.Step(step) && (steps%(1<<16) != 0 || ctx.Err() == nil)
		})
		if watch.Holds() {
			tally.Cases++
		} else if ctx.Err() == nil {
			p.Try(c, tally)
		}
	}
	return Run(ctx, "verify", []Sweep{sweep}, options), nil
}

// Plan builds and measures a schedule for drawing.
func Plan(c gen.Cast, op model.Op, view render.View) (render.Plan, error) {
	if !slices.Contains([]render.View{render.Routed, render.Send, render.Hop, render.Decomposition}, view) {
		return render.Plan{}, fmt.Errorf("--view: %.40q is not routed, send, hop or decomposition", view)
	}
	router, err := tiling.NewRouter(c.Plan())
	if err != nil {
		return render.Plan{}, err
	}
	extent := invariants.Measure(c.Tile, router.Steps)
	plan := render.Plan{
		Plan: c.Plan(), Op: op, View: view, Steps: router.Steps, Outward: router.Steps,
		Depth: extent.Depth, FanOut: extent.FanOut, Warnings: Warnings(c, extent),
	}
	if ingress, ok := router.Ingress(); ok {
		plan.Ingress = &ingress
	}
	if op.Inward() {
		plan.Steps = func(yield func(model.Step) bool) {
			for _, step := range slices.Backward(slices.Collect(router.Steps)) {
				if !yield(step.Flip()) {
					return
				}
			}
		}
	}
	return plan, router.Err()
}
