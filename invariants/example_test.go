package invariants_test

import (
	"context"
	"fmt"

	"github.com/tilecheck/tilecheck/invariants"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

func ExampleCast() {
	tile, _ := model.RowMajor(4)
	fmt.Println(invariants.Cast(model.Schedule{
		Group:   model.Group{Members: tile},
		Entries: []model.Rank{0},
		Steps:   []model.Step{{From: 0, To: 1}, {From: 0, To: 2}, {From: 1, To: 3}, {From: 2, To: 3}},
	}, invariants.AsSet))
	// Output: rank 3 receives twice: from 1 (step 3) and from 2 (step 4)
}

func ExampleProgram() {
	members, _ := model.RowMajor(2)
	b := program.NewBuilder("child first", model.Call{Op: model.Reduce, Members: members, Count: 1})
	b.Thread(1).Send(0, program.Input.At(0), 1)
	b.Thread(0).ReceiveCombine(1, program.Output.At(0), program.Input.At(0), 1).Swap = true
	p, _ := b.Build()
	report, _ := invariants.Program(context.Background(), p, invariants.Assumptions{Operator: spec.Ordered})
	fmt.Println(report.Findings)
	// Output: rank 0, output 0: has r1[0] + r0[0]; r1[0] comes before r0[0], against rank order
}

func ExampleTrace() {
	members, _ := model.RowMajor(2)
	findings, _ := invariants.Trace(model.Trace{
		Group: model.Group{Members: members}, Op: model.Broadcast, Rounds: 1, Closed: true,
		Events: []model.Event{
			{Rank: 0, Action: model.Start, Value: `"new"`},
			{Rank: 0, Action: model.Finish, Value: `"new"`},
			{Rank: 1, Action: model.Finish, Value: `"old"`},
		},
	})
	fmt.Println(findings)
	// Output: rank 1 finishes round 0 with "old", but the root sent "new"
}

func ExampleProve() {
	tile, _ := model.RowMajor(1000, 1000, 1000, 1000)
	for _, cut := range []model.Tiling{tiling.Block{}, tiling.Bisection{}, tiling.Fanout(16)} {
		proof, findings := invariants.Prove(context.Background(), cut, tile, invariants.DefaultMaxShapes)
		if proof == nil {
			fmt.Println(findings)
			continue
		}
		figures := proof.Figures()
		fmt.Println(cut, proof.Shapes, "shapes, depth", figures.Depth, "fan-out", figures.FanOut, "worst", figures.WorstFanOut)
	}
	// Output:
	// block 5 shapes, depth 4 fan-out 3996 worst 3996
	// bisection 61 shapes, depth 40 fan-out 36 worst 36
	// fanout:16 55 shapes, depth 12 fan-out 16 worst 122
}
