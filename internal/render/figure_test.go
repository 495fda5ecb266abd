package render

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func TestOddFiguresAreDrawn(t *testing.T) {
	number := rapid.SampledFrom([]int{0, 1, 2, 3, -1, math.MaxInt, math.MinInt})
	kind := rapid.SampledFrom([]spec.MomentKind{"", spec.MomentLost, spec.MomentCrash, spec.MomentGap, spec.MomentFinding})
	mark := rapid.SampledFrom([]spec.Mark{"", spec.MarkMissed, spec.MarkCutOff})
	testkit.Check(t, func(t *rapid.T) {
		n := func() int { return number.Draw(t, "n") }
		figure := &spec.Figure{Grid: &spec.Grid{Members: n(), Steps: n()}, Offsets: []spec.OffsetGrid{{FirstRow: n()}, {}}, History: "page"}
		for range rapid.IntRange(0, 14).Draw(t, "items") {
			a, b := model.Rank(n()), model.Rank(n())
			figure.Grid.Cells = append(figure.Grid.Cells, spec.Cell{Rank: a, Row: n(), Column: n(), Mark: mark.Draw(t, "mark")})
			figure.Grid.Arrows = append(figure.Grid.Arrows, spec.Arrow{From: a, To: b, Number: n()})
			figure.Sequence = append(figure.Sequence, spec.Moment{
				Rank: a, To: &b, Line: n(), Fault: n() > 0, Begin: new(int64(n())), Kind: kind.Draw(t, "kind"),
			})
			row := slices.Repeat([]spec.OffsetCell{{Offset: n()}}, rapid.IntRange(0, 40).Draw(t, "cells"))
			figure.Offsets[0].Cells = append(figure.Offsets[0].Cells, append(row, spec.OffsetCell{Mark: spec.OffsetWrong}))
			figure.Waits = append(figure.Waits, spec.Wait{Rank: a, For: b, Bystander: n() > 0})
		}
		var m markup
		m.figure(figure)
		if strings.Contains(m.String(), "NaN") || strings.Contains(m.String(), "Inf") {
			t.Fatal(m.String())
		}
	})
}

func TestWaitCycle(t *testing.T) {
	waits := []spec.Wait{{Rank: 0, For: 1}, {Rank: 1, For: 5}, {Rank: 3, For: 1}, {Rank: 1, For: 2}, {Rank: 2, For: 3}}
	if got := waitCycle(waits); !slices.Equal(got, []int{3, 4, 2}) {
		t.Errorf("the cycle is %v", got)
	}
	if got := waitCycle(waits[:4]); got != nil {
		t.Errorf("a chain has the cycle %v", got)
	}
}

func TestEachWaitIsOneBranch(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		var waits []spec.Wait
		var want, got []string
		for range rapid.IntRange(1, 9).Draw(t, "waits") {
			wait := spec.Wait{Rank: model.Rank(rapid.IntRange(0, 5).Draw(t, "rank")), For: model.Rank(rapid.IntRange(0, 5).Draw(t, "for"))}
			waits, want = append(waits, wait), append(want, fmt.Sprint(wait.Rank, " for ", wait.For))
		}
		for nodes := waitTrees(waits); len(nodes) > 0; nodes = append(nodes[1:], nodes[0].children...) {
			for _, child := range nodes[0].children {
				got = append(got, child.label+" for "+nodes[0].label)
			}
		}
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Fatalf("the branches are %v", got)
		}
	})
}

func TestAFigureThatIsCutShortShowsNoFalseCause(t *testing.T) {
	// Each rank waits for the next, and the last for one that has crashed.
	chain := &spec.Figure{Waits: []spec.Wait{{Rank: 99, For: 100, Crashed: true}}}
	for rank := range model.Rank(99) {
		chain.Waits = append(chain.Waits, spec.Wait{Rank: rank, For: rank + 1, Bystander: true})
	}
	if roots := waitTrees(nearestFirst(sortWaits(chain))); len(roots) != 1 || roots[0].label != "100 crashed" {
		t.Errorf("the chain has %d roots, from %q", len(roots), roots[0].label)
	}
}
