package tiling

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
)

func TestAScheduleHoldsNoSpareRoom(t *testing.T) {
	plan := Plan{Tile: testkit.Must(model.RowMajor(3, 3)), Tiling: Bisection{}, Down: model.Ranks(4)}
	if steps := testkit.Must(plan.Schedule()).Steps; len(steps) != 7 || cap(steps) != 7 {
		t.Errorf("%d steps in room for %d", len(steps), cap(steps))
	}
}

func TestQueueFillsAChunkBeforeItTakesAnother(t *testing.T) {
	var q visitQueue
	q.reset()
	for range chunkVisits {
		q.push(visit{})
	}
	if q.head != q.tail {
		t.Errorf("%d visits take more than one chunk", chunkVisits)
	}
	q.push(visit{})
	if q.head.next != q.tail || len(q.tail.visits) != 1 {
		t.Error("the next visit does not begin the second chunk")
	}
}

func TestSingleMembersAreNotQueued(t *testing.T) {
	router := testkit.Must(NewRouter(Plan{Tile: testkit.Must(model.RowMajor(5)), Tiling: Block{}}))
	steps := 0
	for range router.Steps {
		steps++
	}
	if queued := len(router.queue.head.visits); steps != 4 || queued != 0 {
		t.Errorf("a flat tree has %d steps and queues %d tiles", steps, queued)
	}
}

func TestShapesAreCachedUpToTheLimit(t *testing.T) {
	s := newShapes(testkit.Must(model.RowMajor(2*maxCachedShapes)), Fanout(1))
	for size := 1; size <= maxCachedShapes+1; size++ {
		first := s.of([]int{size})
		if kept, want := s.of([]int{size}) == first, size <= maxCachedShapes; kept != want {
			t.Fatalf("shape number %d is kept: %v", size, kept)
		}
	}
}

func TestAShapeIsContiguousExactlyWhenItsMembersAre(t *testing.T) {
	whole := testkit.Must(model.RowMajor(2, 3, 4))
	s := newShapes(whole, Block{})
	for rank := range whole.All() {
		corner := testkit.Must(whole.PointOf(rank))
		sizes := []int{corner[0] + 1, corner[1] + 1, corner[2] + 1}
		if got, want := s.of(sizes).contiguous, int(rank)+1 == sizes[0]*sizes[1]*sizes[2]; got != want {
			t.Errorf("%v: got %v, want %v", sizes, got, want)
		}
	}
}
