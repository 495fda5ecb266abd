package programs

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
)

func stepOrderOf(t *testing.T, text string) *happensBefore {
	t.Helper()
	c := testkit.Must(newChecker(t.Context(), programOf(text, collectiveOn(model.AllReduce, 3, 0)), Assumptions{}))
	c.runWithLeastBuffer()
	return newHappensBefore(c.scheduler)
}

func plainlyPrecedes(o *happensBefore, earlier, later stepNo) bool {
	return earlier == later || slices.ContainsFunc(o.causes(nil, later), func(cause stepNo) bool {
		return plainlyPrecedes(o, earlier, cause)
	})
}

func TestEachSearchForAPathAgreesWithAPlainOne(t *testing.T) {
	random, answers := rand.New(rand.NewPCG(3, 4)), map[bool]int{}
	for range 100 {
		text := randomProgram(random)
		o := stepOrderOf(t, text)
		o.prepare()
		o.labelForest()
		for _, earlier := range o.ran {
			for _, later := range o.ran {
				q, want := orderQuery{earlier: earlier, later: later}, plainlyPrecedes(o, earlier, later)
				got := []bool{len(o.unproven([]orderQuery{q})) == 0}
				if o.marks != nil {
					got = append(got, o.isNear(q), len(o.sweep(o.events, []orderQuery{q})) == 0, o.isNear(q))
				}
				if slices.Contains(got, !want) {
					t.Fatalf("%s: %s before %s is %v, not %v", text, o.where(earlier), o.where(later), want, got)
				}
				answers[want]++
			}
		}
	}
	if answers[true] < 100 || answers[false] < 100 {
		t.Errorf("too few of one answer: %v", answers)
	}
}

// Rings of many ranks are quick to check only because of this.
func TestAChunksJourneyIsOrderedWithoutASearch(t *testing.T) {
	o := stepOrderOf(t, "0: =s0; =s1 | 1: s0 >2 | 2: <1 =s0 >3 | 3: <2 =s0 | 3: <4 =s1 @0.0 | 4: s0 >3")
	questions := []orderQuery{{earlier: 2, later: 3}, {earlier: 2, later: 4}, {earlier: 4, later: 5, beforeReady: true}}
	if open := o.unproven(questions); open != nil || o.marks != nil {
		t.Errorf("%v are open, and %d events were set up for a search", open, len(o.marks))
	}
}

func TestASweepVisitsOnlyTheEventsBetweenItsSteps(t *testing.T) {
	o := stepOrderOf(t, "0: =s0; =s0; =s0; s0 >1 | 1: <0 =s0; =s0; =s0")
	o.prepare()
	o.labelForest()
	o.marks = make([]sweepMark, len(o.time))
	open := o.sweep(o.events, []orderQuery{{earlier: 2, later: 5}})
	var visited []int
	for n, mark := range o.marks {
		if mark.pass != 0 {
			visited = append(visited, n)
		}
	}
	if len(open) > 0 || !slices.Equal(visited, []int{2, 3, 4, 5}) {
		t.Errorf("%v are open after a visit to %v", open, visited)
	}
}

func TestOnlyThreadsAndLoansMakeARankRacy(t *testing.T) {
	o := stepOrderOf(t, "0: =s0; s0 >1 lend | 1: <0 =s0 | 2: =s0 | 2: =s1")
	if got := o.racyRanks(); !slices.Equal(got, []bool{true, false, true}) {
		t.Error(got)
	}
}

func TestARunStopsSoonAfterItIsInterrupted(t *testing.T) {
	p := programOf(eachRank(3000, func(int) string { return "=s0" }), collectiveOn(model.AllReduce, 1, 0))
	for after, want := range map[int]int{0: 0, 1: 1024, 1025: 2048} {
		t.Run(fmt.Sprint("after ", after, " steps"), func(t *testing.T) {
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			if after == 0 {
				stop()
			}
			steps := 0
			newScheduler(ctx, p, func(*thread, message) payload {
				steps++
				if steps == after {
					stop()
				}
				return lentPayload
			}).advance()
			if steps != want {
				t.Errorf("%d steps ran, want %d", steps, want)
			}
		})
	}
}
