package tiling

import "testing"

func TestQueueKeepsOrderAndReusesItsChunks(t *testing.T) {
	var q visitQueue
	// Each round leaves some visits behind, as a schedule that is stopped early does.
	round := func(held, left int32) {
		q.reset()
		if _, ok := q.pop(); ok {
			t.Fatal("a queue that was reset is not empty")
		}
		for i := range 10*chunkVisits + held - left {
			if i < 10*chunkVisits {
				q.push(visit{root: i})
			}
			if i >= held {
				if got, ok := q.pop(); !ok || got.root != i-held {
					t.Fatalf("got %v, %v, want %d", got, ok, i-held)
				}
			}
		}
		if _, ok := q.pop(); ok != (left > 0) {
			t.Fatalf("with %d left, pop gives %v", left, ok)
		}
	}
	round(0, 0)
	chunks := 0
	for _, list := range []*visitChunk{q.head, q.free} {
		for ; list != nil; list = list.next {
			chunks++
		}
	}
	if chunks != 2 {
		t.Errorf("a queue that never holds two visits has %d chunks", chunks)
	}
	if allocations := testing.AllocsPerRun(3, func() { round(5*chunkVisits, 0); round(5*chunkVisits, 3*chunkVisits) }); allocations > 0 {
		t.Errorf("a queue that is used again allocates %v times", allocations)
	}
}
