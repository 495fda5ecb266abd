package waits

import (
	"fmt"
	"slices"
	"testing"
)

func TestCausesLeaveOutBystanders(t *testing.T) {
	for want, graph := range map[string]map[int][]int{
		"[{[3] false}]":              {0: {1}, 1: {3}, 2: {1}},
		"[{[1 2] true} {[3] true}]":  {0: {1}, 1: {2}, 2: {1}, 3: {3}},
		"[{[2] false} {[0 1] true}]": {0: {2, 1}, 1: {2, 0}, 3: {0}},
		"[{[4] false} {[5] false}]":  {0: {1, 2}, 1: {4}, 2: {4, 5}, 3: {5}},
	} {
		causes := Causes(slices.Values([]int{0, 1, 2, 3}), func(n int) []int { return graph[n] })
		if got := fmt.Sprint(slices.Collect(causes)); got != want {
			t.Errorf("%v gives %s, want %s", graph, got, want)
		}
	}
}

func TestALongChainIsFollowedOnce(t *testing.T) {
	const last = 100_000
	asked := 0
	causes := slices.Collect(Causes(slices.Values([]int{0, 1, 2}), func(n int) []int {
		asked++
		if n == last {
			return nil
		}
		return []int{n + 1}
	}))
	if len(causes) != 1 || causes[0].Nodes[0] != last || asked != last+1 {
		t.Errorf("got %v after %d questions", causes, asked)
	}
}
