package tiletest

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/actors"
	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/memory"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// An Actor is the message handler of a cast protocol. One value plays every member and every caller.
//
// Its methods must be pure: all that an actor remembers goes in its State. States and bodies are stored as JSON,
// so fields that encoding/json leaves out are lost, and Step gets copies that it may change.
type Actor[State, Body any] interface {
	// Start returns an actor's first state, and whether it is to be told of every crash.
	Start(self Address, tile model.Tile, callers []Address) (state State, watches bool)
	Step(self Address, tile model.Tile, state State, event Event[Body]) Reaction[State, Body]
}

// An Address is a member's rank in decimal, or a caller's name.
type Address string

// AddressOf returns a member's address.
func AddressOf(rank model.Rank) Address { return Address(strconv.FormatInt(int64(rank), 10)) }

// Rank returns false for a caller.
func (a Address) Rank() (rank model.Rank, isMember bool) {
	n, err := strconv.ParseUint(string(a), 10, 62)
	return model.Rank(n), err == nil
}

// An Event is what an [Actor] is given.
type Event[Body any] struct {
	// Kind is "cast", "message", "down" or "timeout".
	Kind string
	// ID and To are those of a cast that the actor is to make. To is ascending.
	ID string
	To []model.Rank
	// From and Body are those of a message.
	From Address
	Body Body
	// Rank is the member that is down.
	Rank model.Rank
}

// A Reaction is what an [Actor] does in one step.
type Reaction[State, Body any] struct {
	State State
	Send  []Message[Body]
	// Deliver lists the ids of the casts that are handed to the application, in order.
	Deliver []string
	Results []CastResult
	// Timer says that a timer is running after this step.
	Timer bool
}

// A Message is a body on its way to an actor.
type Message[Body any] struct {
	To   Address
	Body Body
}

// A CastResult is the outcome of a cast at its sender: the ranks that replied or, if Error is set, a failure.
type CastResult struct {
	ID    string
	Ranks []model.Rank
	Error string
}

// A Workload is what [TestActors] asks of a protocol, and what may go wrong.
type Workload struct {
	Tile model.Tile
	// Casts are written as for --cast: "a:all", "2:0-3".
	Casts []string
	// Order is the order of delivery that is promised: "none", "fifo", "causal" or "total". Empty means "fifo".
	Order string
	// Replies promises that every cast gets a result.
	Replies bool
	// Unordered lets the messages from one actor to another overtake each other.
	Unordered bool
	// These are the most faults of each kind in one run.
	Crashes, Drops, Duplicates, EarlyTimeouts int
	// Samples, if above 0, is how many random runs to make in place of the search. Seed picks them.
	Samples int
	Seed    uint64
}

// actorsMemory is the most that the test's process may hold during a search, which could fill any machine.
var actorsMemory = memory.Budget{Bytes: 4 << 30, Source: "TestActors"}

// TestActors holds every interleaving of a workload to the laws of delivery, as explore --actors does, and fails
// the test with the shortest story that it finds. A search that runs out of memory, or comes near to the test's
// deadline, fails too.
func TestActors[State, Body any](t testing.TB, actor Actor[State, Body], workload Workload) {
	t.Helper()
	ctx := memory.With(t.Context(), memory.Default().AtMost(actorsMemory))
	if timed, ok := t.(interface{ Deadline() (time.Time, bool) }); ok {
		if deadline, has := timed.Deadline(); has {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)*9/10)
			defer cancel()
		}
	}
	outcome, err := checkActors(ctx, actor, workload)
	if err != nil {
		t.Errorf("%v", err)
		return
	}
	for _, note := range outcome.Notes {
		t.Logf("%s", note)
	}
	verdict := spec.Overall(outcome.Results)
	for _, result := range outcome.Results {
		if verdict == spec.Holds || result.Verdict != verdict {
			continue
		}
		lines := []string{result.Message}
		if result.Figure != nil {
			for i, moment := range result.Figure.Sequence {
				lines = append(lines, strconv.Itoa(i+1)+". "+moment.Label)
			}
		}
		t.Errorf("%s is %s\n%s", result.Law, result.Verdict, strings.Join(lines, "\n"))
	}
}

func checkActors[State, Body any](ctx context.Context, actor Actor[State, Body], w Workload) (actors.Outcome, error) {
	order, err := castlog.ParseOrder(cmp.Or(w.Order, "fifo"))
	if err != nil {
		return actors.Outcome{}, err
	}
	workload := actors.Workload{Tile: w.Tile, Unordered: w.Unordered}
	workload.Faults = actors.Faults{Crashes: w.Crashes, Drops: w.Drops, Duplicates: w.Duplicates, EarlyTimeouts: w.EarlyTimeouts}
	for _, text := range w.Casts {
		request, err := castlog.ParseRequest(text)
		if err != nil {
			return actors.Outcome{}, err
		}
		workload.Casts = append(workload.Casts, request)
	}
	process, err := actors.Start(ctx, servedActor[State, Body]{actor, order, w.Replies}.peer(), 0)
	if err != nil {
		return actors.Outcome{}, err
	}
	defer process.Close()
	options := actors.Options{Samples: w.Samples, Sweep: sweep.Options{Seed: cmp.Or(w.Seed, sweep.DefaultSeed)}}
	return actors.Check(ctx, process, workload, options)
}
