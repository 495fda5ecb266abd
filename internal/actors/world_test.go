package actors

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/internal/memory"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

// The shortener asks of moves that it has met anywhere whether they can be made here.
func TestAMoveIsPossibleExactlyIfItIsListed(t *testing.T) {
	for seed := range 60 {
		p := newRandomProtocol(seed)
		p.Faults = Faults{Crashes: 1, Drops: 1, Duplicates: 1, EarlyTimeouts: 1}
		w := newWorld(testkit.Must(newTable(newMemo(p), p.Workload)))
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		met := map[move]bool{}
		for turn := range 60 {
			moves := w.allMoves(nil)
			for _, m := range moves {
				met[m] = true
			}
			for m := range met {
				if w.isPossible(m) != slices.Contains(moves, m) {
					t.Fatalf("protocol %d, turn %d: %+v is possible: %v, among %+v", seed, turn, m, w.isPossible(m), moves)
				}
			}
			if len(moves) == 0 || w.prepare(moves...) != nil || !w.do(moves[random.IntN(len(moves))]) {
				w.undo(w.origin)
			}
		}
	}
}

func TestEqualMultisetsAreOneQueue(t *testing.T) {
	qs := newQueues()
	of := func(sorted bool, events ...eventID) (q queue) {
		for _, e := range events {
			q = qs.add(q, e, sorted)
		}
		return q
	}
	if of(true, 3, 1, 2, 1) != of(true, 1, 1, 2, 3) || of(true, 2, 1) != of(false, 1, 2) || of(false, 2, 1) == of(false, 1, 2) {
		t.Error("a sorted queue depends on the order of adding, or another does not")
	}
	for e := range eventID(2 * additionsKept) {
		of(false, e)
	}
	if kept := len(qs.added[emptyQueue]); kept != additionsKept {
		t.Errorf("%d additions are remembered", kept)
	}
}

func TestWhatAQuestionCosts(t *testing.T) {
	failure := func(law spec.Law, kind spec.Kind) *Answer { return &Answer{Failure: spec.Found(law, kind, "")} }
	for answer, want := range map[*Answer]int64{
		{}:                                    0,
		failure(spec.ConformNoCrash, "panic"): 0,
		failure(spec.ConformNoCrash, "exit"):  restartCost,
		failure(spec.ConformWellFormed, "not JSON"): restartCost,
		failure(spec.ConformTimely, "timeout"):      stallCost,
	} {
		var table table
		table.charge(Question{State: "12345678", Event: "1234"}, answer)
		if want += questionCost + 3; table.work != want {
			t.Errorf("%+v costs %d, want %d", answer, table.work, want)
		}
	}
}

// The state grows for ever, so only a budget ends these searches.
func TestASearchEndsWithinItsBudgets(t *testing.T) {
	const enough = 20 * workPerPoll
	for name, c := range map[string]struct {
		action           string
		budget, patience int64
		want             error
	}{
		"of work":           {"", enough, 0, errWork},
		"after a violation": {"deliver x", unlimited, enough, errViolated},
	} {
		w := worldOf("-tile 1 -cast a:0", "a on cast .*: timer; "+c.action, "a on timeout: count; timer")
		polls := 0
		s := &search{world: w, laws: Laws(), budget: c.budget, patience: c.patience, poll: func(int64) error {
			polls++
			return nil
		}}
		if err := s.run(t.Context()); !errors.Is(err, c.want) || w.work <= enough || w.work > enough+workPerPoll || polls < 15 || polls > 21 {
			t.Errorf("%s: %v after %d of work and %d polls", name, err, w.work, polls)
		}
	}
}

func TestASearchStopsWhileThereIsMemoryToReportIn(t *testing.T) {
	const large = 64 << 20
	t.Cleanup(debug.FreeOSMemory)
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	ballast := make([]byte, large)
	debug.FreeOSMemory()
	live := memory.Held()
	for _, c := range []struct {
		limit, garbage int64
		want           error
	}{
		{live + live/16, 0, memory.ErrExhausted},
		{live + live/4, 0, nil},
		{live + live/4, large, memory.ErrExhausted},
		{live + live/2, large, nil},
	} {
		runtime.KeepAlive(make([]byte, c.garbage))
		if err := roomLeft(c.limit); !errors.Is(err, c.want) {
			t.Errorf("%d bytes live and %d of garbage, with a limit of %d: got %v, want %v", live, c.garbage, c.limit, err, c.want)
		}
	}
	runtime.KeepAlive(ballast)
}

func TestEachLawGetsOneWitnessAndEachMoveIsWork(t *testing.T) {
	w := worldOf("-tile 3 -cast a:all", "a on cast .*: send all $", `\d on a/0: deliver x; deliver x`)
	s := &search{world: w, laws: Laws(), budget: unlimited, patience: unlimited}
	if err := s.run(t.Context()); err != nil || len(s.witnesses) != 3 {
		t.Errorf("got %d witnesses, %v", len(s.witnesses), err)
	}
	// Every step is known by now. A cube has twelve edges, and the cast leads to it.
	before := w.work
	if err := s.run(t.Context()); err != nil || w.work-before != 1+12 {
		t.Errorf("the second search takes %d of work, %v", w.work-before, err)
	}
}

func TestRunsOfActorsAreToldFromOtherStories(t *testing.T) {
	for stored, want := range map[string]bool{`{"actors": {}}`: true, `{"runs": []}`: false, `[]`: false} {
		if IsCounterexample([]byte(stored)) != want {
			t.Errorf("%s: want %v", stored, want)
		}
	}
}
