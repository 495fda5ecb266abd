package exec

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tilecheck/tilecheck/model"
)

// Options is how actors run. The zero value runs them plainly, without a trace.
type Options struct {
	// Seed, unless it is 0, makes actors yield at random and serve their children in random order.
	Seed uint64
	// Trace records every event, with values as encoding/json writes them.
	Trace bool
	// Combine tells the trace's reader which operator the Combine function is.
	Combine model.Combine
	// Fault makes the actors go wrong, to show that a checker notices.
	Fault Fault
}

// Outcome is what a run gives.
type Outcome[T any] struct {
	// Results has the result of each round. It is nil if the run failed.
	Results []Result[T]
	// Trace is set if it was asked for and the actors were started, even if the run then failed.
	Trace *model.Trace
}

// Run carries out the collective on actors, and gives what [Collective.Interpret] gives.
func (c Collective[T]) Run(ctx context.Context, s model.Schedule) (Result[T], error) {
	outcome, err := RunRounds(ctx, s, []Collective[T]{c}, Options{})
	if err != nil {
		return nil, err
	}
	return outcome.Results[0], nil
}

// RunRounds starts a goroutine with a mailbox for each live member. Each goes through the rounds at
// its own pace, with no barrier between them. RunRounds returns when all have stopped. Every call is
// checked before anything is sent. Errors are as for [Collective.Interpret], or the context's cause.
func RunRounds[T any](ctx context.Context, s model.Schedule, rounds []Collective[T], options Options) (Outcome[T], error) {
	r, err := newRun(s, rounds, options)
	if err != nil {
		return Outcome[T]{}, err
	}
	return r.outcome(ctx)
}

// run is what the actors share.
type run[T any] struct {
	Options
	group  model.Group
	tree   tree
	rounds []Collective[T]
	// adopt, if set, turns an all-reduce's total into what a member keeps, given its own input.
	adopt   func(own, total T) T
	actors  []actor[T]
	results []Result[T]
	victim  place

	clock atomic.Int64
	// busy counts the actors that have neither stopped nor gone to sleep on an empty mailbox.
	// At 0 nobody is left to send anything.
	busy atomic.Int64
	ctx  context.Context
	stop context.CancelCauseFunc
}

var errQuiet = errors.New("no actor can go on")

func newRun[T any](s model.Schedule, rounds []Collective[T], options Options) (*run[T], error) {
	if len(rounds) == 0 {
		return nil, errors.New("there are no rounds to run")
	}
	t, err := newTree(s, rounds[0].Op)
	if err != nil {
		return nil, err
	}
	r := &run[T]{Options: options, group: s.Group, tree: t, rounds: rounds, results: make([]Result[T], len(rounds))}
	for round, c := range rounds {
		err := c.check(t)
		if err == nil && options.Trace && (c.Op != rounds[0].Op || c.InRankOrder != rounds[0].InRankOrder) {
			err = errors.New("it differs from round 0, but a trace holds one kind of collective")
		}
		if err != nil && len(rounds) > 1 {
			err = fmt.Errorf("round %d: %w", round, err)
		}
		if err != nil {
			return nil, err
		}
		if !c.Op.Inward() {
			r.results[round] = make(Result[T], len(t))
		}
	}
	return r, r.chooseVictim()
}

func (r *run[T]) outcome(ctx context.Context) (Outcome[T], error) {
	r.ctx, r.stop = context.WithCancelCause(ctx)
	defer r.stop(nil)
	r.actors = make([]actor[T], len(r.tree))
	for i := range r.actors {
		r.actors[i].init(r, place(i))
	}
	r.busy.Store(int64(len(r.actors)))
	var running sync.WaitGroup
	for i := range r.actors {
		running.Go(r.actors[i].live)
	}
	running.Wait()

	var outcome Outcome[T]
	err := r.failure()
	if _, stuck := errors.AsType[*StuckError](err); r.Trace {
		outcome.Trace = r.trace(err == nil || stuck)
	}
	if err != nil {
		return outcome, err
	}
	for round, c := range r.rounds {
		if !c.Op.Inward() {
			sortByRank(r.results[round])
		}
	}
	outcome.Results = r.results
	return outcome, nil
}

// rest notes that an actor has stopped or sleeps. The last one to do so wakes all that still sleep.
func (r *run[T]) rest() {
	if r.busy.Add(-1) == 0 {
		r.stop(errQuiet)
	}
}

func (r *run[T]) failure() error {
	stuck := &StuckError{}
	for i := range r.actors {
		if a := &r.actors[i]; !a.done {
			stuck.add(a.rank, r.tree[a.awaited].rank, fmt.Sprint("round ", a.round))
		}
	}
	if len(stuck.Waits) == 0 {
		return nil
	}
	if cause := context.Cause(r.ctx); !errors.Is(cause, errQuiet) {
		return cause
	}
	return stuck
}

func (r *run[T]) trace(closed bool) *model.Trace {
	logs := make([][]model.Event, len(r.actors))
	for i := range r.actors {
		logs[i] = r.actors[i].log
	}
	return &model.Trace{
		Group: r.group, Op: r.rounds[0].Op, Root: r.tree[0].rank, Rounds: model.Round(len(r.rounds)),
		Combine: r.Combine, InRankOrder: r.rounds[0].InRankOrder, Events: slices.Concat(logs...), Closed: closed,
	}
}
