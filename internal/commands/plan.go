package commands

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/internal/check/proof"
	"github.com/tilecheck/tilecheck/internal/render"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

// Plan builds and measures a schedule for drawing.
func Plan(c gen.Cast, op model.Op, view render.View) (render.Plan, error) {
	if !slices.Contains([]render.View{render.Routed, render.Send, render.Hop, render.Decomposition}, view) {
		return render.Plan{}, fmt.Errorf("--view: %.40q is not routed, send, hop or decomposition", view)
	}
	router, err := tiling.NewRouter(c.Plan())
	if err != nil {
		return render.Plan{}, err
	}
	extent := proof.Measure(c.Tile, router.Steps)
	plan := render.Plan{
		Plan: c.Plan(), Op: op, View: view, Steps: router.Steps, Outward: router.Steps,
		Depth: extent.Depth, FanOut: extent.FanOut, Warnings: catalogue.Warnings(c, extent),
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
