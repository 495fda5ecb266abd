package exec_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/exec"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
)

// star has rank 0 send to ranks 1, 2 and 3, in that order.
func star() model.Schedule {
	s := planned("4")
	s.Steps = []model.Step{{From: 0, To: 1}, {From: 0, To: 2}, {From: 0, To: 3}}
	return s
}

func TestAFaultSpoilsOnlyWhatItSays(t *testing.T) {
	// Rank r gives 4*round + r + 1.
	for _, c := range []struct {
		op    model.Op
		fault exec.Fault
		want  []int
	}{
		{model.Broadcast, exec.FaultSwap, []int{1, 5, 1, 1, 5, 1, 5, 5, 9, 9, 9, 9}},
		{model.Scatter, exec.FaultSwap, []int{1, 6, 3, 4, 5, 2, 7, 8, 9, 10, 11, 12}},
		{model.Broadcast, exec.FaultStale, []int{1, 1, 1, 1, 5, 1, 5, 5, 9, 9, 9, 9}},
		{model.Reduce, exec.FaultCountTwice, []int{10 + 2, 26, 42}},
		{model.Reduce, exec.FaultNoWait, []int{10 - 2, 26, 42}},
		{model.Reduce, exec.FaultStale, []int{10, 10, 42}},
	} {
		outcome := testkit.Must(exec.RunRounds(t.Context(), star(), sums(c.op, star(), 3), exec.Options{Fault: c.fault}))
		var got []int
		for _, item := range slices.Concat(outcome.Results...) {
			got = append(got, item.Value)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s, %s: got %v, want %v", c.op, c.fault, got, c.want)
		}
	}
}

func TestTheSeedPicksWhoFinishesTwice(t *testing.T) {
	for seed, victim := range []model.Rank{1, 2, 3, 1} {
		options := exec.Options{Seed: uint64(seed), Trace: true, Fault: exec.FaultFinishTwice}
		outcome := testkit.Must(exec.RunRounds(t.Context(), star(), sums(model.Broadcast, star(), 2), options))
		var finishes []model.Round
		for _, e := range outcome.Trace.Events {
			if e.Action == model.Finish && e.Rank == victim {
				finishes = append(finishes, e.Round)
			}
		}
		if !slices.Equal(finishes, []model.Round{0, 0, 1}) {
			t.Errorf("seed %d: rank %d finishes rounds %v", seed, victim, finishes)
		}
	}
}

func TestOnlyASeedShufflesTheChildren(t *testing.T) {
	inOrder := func(seed uint64) bool {
		outcome := testkit.Must(exec.RunRounds(t.Context(), star(), sums(model.Broadcast, star(), 8), exec.Options{Seed: seed, Trace: true}))
		var peers []model.Rank
		for _, e := range outcome.Trace.Events {
			if e.Action == model.Send {
				peers = append(peers, e.Peer)
			}
		}
		return slices.Equal(peers, slices.Repeat([]model.Rank{1, 2, 3}, 8))
	}
	if !inOrder(0) || inOrder(1) {
		t.Errorf("the children are served in order: %v without a seed, and %v with one", inOrder(0), inOrder(1))
	}
}

func TestAFaultThatCannotShowIsRefused(t *testing.T) {
	for _, c := range []struct {
		tile    string
		rounds  int
		fault   exec.Fault
		refusal string
	}{
		{"1", 1, exec.FaultDuplicate, "needs two live members"},
		{"2", 1, exec.FaultDuplicate, "<nil>"},
		{"2", 1, exec.FaultSwap, "needs two rounds"},
		{"2", 1, exec.FaultStale, "needs two rounds"},
		{"2", 2, exec.FaultStale, "<nil>"},
		{"2", 2, exec.FaultNoWait, "is not a fault of broadcast"},
	} {
		s := planned(c.tile)
		_, err := exec.RunRounds(t.Context(), s, sums(model.Broadcast, s, c.rounds), exec.Options{Fault: c.fault})
		if !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
