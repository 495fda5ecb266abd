package render

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

func planOf(op model.Op, sizes ...int) (Plan, model.Schedule) {
	plan := tiling.Plan{Tile: testkit.Must(model.RowMajor(sizes...)), Tiling: tiling.Bisection{}}
	s := testkit.Must(plan.Schedule())
	return Plan{Plan: plan, Op: op, View: Routed, Ingress: &s.Entries[0], Outward: slices.Values(s.Steps)}, s
}

func TestEveryRankIsListedWithItsStep(t *testing.T) {
	for _, op := range []model.Op{model.Broadcast, model.Reduce} {
		plan, s := planOf(op, 32, 32)
		if op.Inward() {
			s = s.Reverse()
		}
		listed := plan.listedPeers()
		for i, step := range s.Steps {
			if op.Inward() {
				step = step.Flip()
			}
			if child := listed[step.To]; child.parent != step.From || child.step != i+1 || !slices.Contains(listed[step.From].children, step.To) {
				t.Fatalf("step %d of the %s is listed as %+v", i+1, op, child)
			}
		}
	}
}

func TestNoSenderIsDrawnAsALeaf(t *testing.T) {
	plan, s := planOf(model.Broadcast, 32, 32)
	sends := map[string]int{}
	for _, step := range s.Steps {
		sends[fmt.Sprint(step.From)]++
	}
	for nodes := []*treeNode{plan.routedTree()}; len(nodes) > 0; nodes = append(nodes[1:], nodes[0].children...) {
		node, want := nodes[0], ""
		if left := sends[node.label] - len(node.children); left != 0 {
			want = moreChildren(left)
		}
		if node.rest != want {
			t.Errorf("rank %s ends in %q, not %q", node.label, node.rest, want)
		}
	}
}

func TestALargePlanSaysHowManyRanksItLists(t *testing.T) {
	plan, _ := planOf(model.Broadcast, 129, 128)
	var page strings.Builder
	if err := plan.WriteHTML(&page); err != nil || page.Len() > 2_000_000 ||
		!strings.Contains(page.String(), "16,384 of 16,512 ranks are listed") {
		t.Errorf("the page has %d bytes (%v), or does not say what it leaves out", page.Len(), err)
	}
}
