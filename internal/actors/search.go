package actors

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/tilecheck/tilecheck/spec"
)

// A witness is a run that breaks a law.
type witness struct {
	world *world
	law   spec.Law
	run   []move
	// deadEnd is true if the law is broken where the run ends, and not by its last move.
	deadEnd bool
	// loops is true of a dead end in which steps go on for ever.
	loops bool
}

var (
	errWork = errors.New("the search ran out of work")
	// errViolated is why a search stops when its patience runs out.
	errViolated = errors.New("the search stopped after another law was broken; --law can pick this one alone")
	// errAnswered stops a walk that has learnt what it was for.
	errAnswered = errors.New("the walk has its answer")
)

const (
	// workPerPoll is how often a search looks at the clock.
	workPerPoll = 1024
	// firstDepth is where runs are cut off at first. If any is, the search is repeated deeper. So a state that grows
	// without bound does not keep the search from the faults beside it.
	firstDepth = 1024
	// unlimited is an amount of work that is never reached, and that can be added to.
	unlimited = math.MaxInt64 / 2
)

// A search looks for a witness against each of some laws.
type search struct {
	world   *world
	laws    []spec.Law
	reduced bool
	// budget is the world's work at which the search gives up. Patience is how much it has left after a violation.
	budget, patience int64
	// poll, if set, is told the number of states now and then, and may stop the search.
	poll func(states int64) error

	witnesses []witness
	// states and deadEnds are those of the last pass.
	states, deadEnds int64
	nextPoll         int64
}

// run returns why some states were not visited, or nil if all were.
func (s *search) run(ctx context.Context) error {
	var reducer *reducer
	if s.reduced {
		reducer = newReducer(s.world)
		defer reducer.close()
	}
	for depth := firstDepth; ; {
		k := &walker{world: s.world, faults: true, reducer: reducer, maxDepth: depth}
		k.moved = func() error { return s.moved(ctx, k) }
		k.closed = func(c component) error { return s.closed(ctx, k, c) }
		s.deadEnds = 0
		err := k.walk()
		s.states = int64(k.seen.count)
		learntMore := reducer != nil && reducer.endPass()
		switch {
		case err != nil:
			return err
		case k.cutOff:
			depth *= 4
		case !k.reduced || !learntMore:
			return nil
		}
	}
}

func (s *search) moved(ctx context.Context, k *walker) error {
	w := s.world
	for _, v := range w.violations {
		if s.wants(v.law()) {
			s.record(witness{world: w, law: v.law(), run: k.run()})
		}
	}
	switch {
	case w.work > s.budget && len(s.witnesses) > 0:
		return errViolated
	case w.work > s.budget:
		return errWork
	case w.work < s.nextPoll:
		return nil
	}
	s.nextPoll = w.work + workPerPoll
	if ctx.Err() != nil || s.poll == nil {
		return context.Cause(ctx)
	}
	return s.poll(int64(k.seen.count))
}

func (s *search) closed(ctx context.Context, k *walker, c component) error {
	if !c.isDeadEnd {
		return nil
	}
	w := s.world
	s.deadEnds++
	w.judgeDeadEnd()
	var broken []spec.Law
	for _, v := range w.violations {
		if s.wants(v.law()) && !slices.Contains(broken, v.law()) {
			broken = append(broken, v.law())
		}
	}
	// Until the reducer has learnt all senders, a loop that it shows may have a way out.
	if len(broken) > 0 && c.loops && k.reduced {
		confirmed, err := w.inDeadEnd(ctx, unlimited)
		if !confirmed {
			return err
		}
	}
	for _, law := range broken {
		s.record(witness{world: w, law: law, run: k.run(), deadEnd: true, loops: c.loops})
	}
	return nil
}

func (s *search) wants(law spec.Law) bool {
	return slices.Contains(s.laws, law) && !slices.ContainsFunc(s.witnesses, func(found witness) bool { return found.law == law })
}

func (s *search) record(found witness) {
	s.witnesses = append(s.witnesses, found)
	s.budget = min(s.budget, s.world.work+s.patience)
	// Each further hang would cost a whole timeout.
	if found.law == spec.ConformTimely {
		s.budget = 0
	}
}

// inDeadEnd reports whether every state that ordinary moves lead to leads back to the present one. It does so with
// no reduction. If that takes more than some work, the error is errWork. It overwrites violations.
func (w *world) inDeadEnd(ctx context.Context, work int64) (bool, error) {
	budget := w.work + work
	inside := false
	k := &walker{world: w}
	k.moved = func() error {
		if w.work > budget {
			return errWork
		}
		return context.Cause(ctx)
	}
	// The present state's component closes last, so it is the first only if there is no other.
	k.closed = func(c component) error {
		inside = c.isDeadEnd && len(k.frames) == 0
		return errAnswered
	}
	if err := k.walk(); !errors.Is(err, errAnswered) {
		return false, err
	}
	return inside, nil
}
