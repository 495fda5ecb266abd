package search

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/spec"
)

// line is a system with one run, of some length. The move to the state bad breaks the law.
type line struct{ *counters }

func newLine(length, bad int) line { return line{newCounters(1, length, bad)} }

func (l line) Moves(moves []Move) []Move {
	if l.store.At(l.list, 0) == l.limit {
		return moves
	}
	return append(moves, Move{Choice: 1})
}

func TestPatienceCountsFromTheFirstViolation(t *testing.T) {
	const bad = 4 * movesPerPoll
	for patience, want := range map[int64]int64{
		0:                bad + movesPerPoll,
		movesPerPoll - 1: bad + movesPerPoll,
		movesPerPoll:     bad + 2*movesPerPoll,
	} {
		got := Search(t.Context(), newLine(10*movesPerPoll, bad), Options{Laws: []spec.Law{toyLaw}, Patience: &patience})
		if !errors.Is(got.Stopped, ErrViolated) || int64(got.Depth) != want {
			t.Errorf("with a patience of %d: %v after %d moves, want %d", patience, got.Stopped, got.Depth, want)
		}
	}
}

func TestASearchThatFindsNothingHasNoNeedOfPatience(t *testing.T) {
	var told []int64
	got := Search(t.Context(), newLine(3*movesPerPoll-1, -1), Options{
		Laws: []spec.Law{toyLaw}, Patience: new(int64(0)), Progress: func(states int64) { told = append(told, states) },
	})
	if got.Stopped != nil || got.Complete != 1 || !slices.Equal(told, []int64{0, movesPerPoll, 2 * movesPerPoll}) {
		t.Errorf("got %+v, with progress at %v", got, told)
	}
}

// Budgets are in work, so that a system with many moves to list or many endings to judge runs out as soon as any.
func TestWorkCountsListingAndJudging(t *testing.T) {
	const actors = 2 * listedPerMove
	for name, c := range map[string]struct {
		system System
		depth  int
		want   int64
	}{
		"one run to its end":  {newLine(5, -1), 9, 5 + judgingCost + 5},
		"the first moves":     {newCounters(actors, 1), 1, 2 + actors},
		"the first two moves": {newCounters(actors, 1), 2, 2 + actors*(1+1+actors-1)},
	} {
		w := walker{system: c.system, moves: c.system.Moves, end: func() {}}
		w.arrive = func(spec.Findings) bool { return len(w.path) < c.depth }
		w.walk()
		if w.work != c.want {
			t.Errorf("%s: the work is %d, want %d", name, w.work, c.want)
		}
	}
}

func TestOnlyMemoryThatIsHeldCounts(t *testing.T) {
	const large = 64 << 20
	t.Cleanup(debug.FreeOSMemory)
	debug.FreeOSMemory()
	before := held()
	ballast := make([]byte, large)
	if err := exceeded(t.Context(), before+large/2); !errors.Is(err, ErrMemory) {
		t.Errorf("with live memory past the limit: %v", err)
	}
	runtime.KeepAlive(ballast)
	if err := exceeded(t.Context(), before+large/2); err != nil {
		t.Errorf("once it is garbage: %v", err)
	}
}

func TestTooLittleRoomAfterACollectionEndsTheSearch(t *testing.T) {
	const large = 64 << 20
	t.Cleanup(debug.FreeOSMemory)
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	ballast := make([]byte, large)
	debug.FreeOSMemory()
	live := held()
	for limit, want := range map[int64]error{live + live/16: ErrMemory, live + live/4: nil} {
		runtime.KeepAlive(make([]byte, large)) // garbage, which takes the process past the limit
		if err := exceeded(t.Context(), limit); !errors.Is(err, want) {
			t.Errorf("%d bytes live, and a limit of %d: got %v, want %v", live, limit, err, want)
		}
	}
	runtime.KeepAlive(ballast)
}

// overflow is counters whose law breaks as soon as the first reaches a bound, whatever the others do.
type overflow struct {
	*counters
	bound int
}

func (o overflow) Do(move Move) spec.Findings {
	o.counters.Do(move)
	if o.store.At(o.list, 0) >= o.bound {
		return spec.Found(toyLaw, "over", "over")
	}
	return nil
}

// strides is a run in which each actor in turn counts up by ones.
func strides(count int, actors ...int32) (run Run) {
	for _, actor := range actors {
		run = append(run, slices.Repeat(Run{{Actor: actor, Choice: 1}}, count)...)
	}
	return run
}

func TestDroppingMovesLeavesOnlyThoseThatMatter(t *testing.T) {
	s := shortener{t.Context(), overflow{newCounters(3, 4), 1}, toyLaw, strides(1, 1, 2, 0)}
	if s.dropMoves(); !slices.Equal(s.best, strides(1, 0)) {
		t.Errorf("got %v", s.best)
	}
	// Without either move of the first actor, the system goes on with a stride of 2, which is no shorter.
	s = shortener{t.Context(), overflow{newCounters(3, 4), 2}, toyLaw, strides(2, 0)}
	if s.dropMoves(); !slices.Equal(s.best, strides(2, 0)) {
		t.Errorf("a run is replaced by one as long: %v", s.best)
	}
}

// There are far too many runs of up to 20 moves to try them all, but the shortest has three.
func TestShortRunsAreTriedFirstInALargeSystem(t *testing.T) {
	system := overflow{newCounters(12, 20), 6}
	run, shortest := Shorten(t.Context(), system, Violation{Law: toyLaw, Run: strides(6, 11, 10, 9, 0)})
	if want := slices.Repeat(Run{{Choice: 2}}, 3); !slices.Equal(run, want) || !shortest {
		t.Errorf("got %v (shortest: %v), want %v", run, shortest, want)
	}
}

func TestShorteningThatIsCutShortClaimsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	long := strides(2, 1, 0)
	if run, shortest := Shorten(ctx, overflow{newCounters(2, 4), 2}, Violation{Law: toyLaw, Run: long}); shortest || !slices.Equal(run, long) {
		t.Errorf("got %v (shortest: %v)", run, shortest)
	}
}

// detour is counters whose law breaks after a long count by the last actor, or a short one by the one before it.
type detour struct{ *counters }

func (d detour) Do(move Move) spec.Findings {
	d.counters.Do(move)
	if counts := d.store.Items(d.list); counts[len(counts)-2] == 10 || counts[len(counts)-1] == 29 && move.Choice == 1 {
		return spec.Found(toyLaw, "far", "far")
	}
	return nil
}

// Moves has the last actor count by ones, so that no move of its run can be dropped.
func (d detour) Moves(moves []Move) []Move {
	last := int32(len(d.store.Items(d.list)) - 1)
	return append(moves, slices.DeleteFunc(d.counters.Moves(nil), func(m Move) bool { return m.Actor == last && m.Choice == 2 })...)
}

func (d detour) Ample(moves []Move) []Move { return d.Moves(moves) }

// Depth first, the search is lost among the runs of the other actors before it comes to the short count.
func TestShortRunsAreTriedWhenNoMoveCanBeDropped(t *testing.T) {
	system := detour{newCounters(6, 40)}
	run, _ := Shorten(t.Context(), system, Violation{Law: toyLaw, Run: strides(29, 5)})
	if len(run) != 5 {
		t.Errorf("got %v, want five moves of the last actor but one", run)
	}
}

// unled is a system that makes no move of its own, so a run without a move that matters breaks no law.
type unled struct{ overflow }

func (unled) Ample(moves []Move) []Move { return moves }

// padded is a run of the first actor in which one block is the second actor's, and does not matter.
func padded(ctx context.Context, length, from, size int) *shortener {
	run := slices.Concat(strides(from, 0), strides(size, 1), strides(length-from-size, 0))
	return &shortener{ctx, unled{overflow{newCounters(2, length), length - size}}, toyLaw, run}
}

func TestEachHalfQuarterAndEighthOfALongRunCanBeDropped(t *testing.T) {
	const length = 2 * longRun
	for _, blocks := range []int{2, 4, 8, 16} {
		size := length / blocks
		for block := range blocks - 1 {
			s := padded(t.Context(), length, block*size, size)
			want, wantDropped := strides(length-size, 0), blocks <= 8
			if !wantDropped {
				want = s.best
			}
			if dropped := s.dropBlock(); dropped != wantDropped || !slices.Equal(s.best, want) {
				t.Errorf("block %d of %d: dropped is %v, and %d moves are left", block, blocks, dropped, len(s.best))
			}
		}
	}
}

func TestNoBlockIsDroppedOnceTheTimeIsUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if s := padded(ctx, 2*longRun, 0, longRun); s.dropBlock() || len(s.best) != 2*longRun {
		t.Errorf("%d moves are left", len(s.best))
	}
}
