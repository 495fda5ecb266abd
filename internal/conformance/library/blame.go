package library

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tilecheck/tilecheck/spec"
)

// recurrence is what it takes to see a failure again.
type recurrence int

const (
	untried recurrence = iota
	alone
	inSweep // only after the calls before it, if at all
)

// blamed is an outcome, and the case that it is due to.
type blamed struct {
	outcome
	culprit Case
	recurs  recurrence
}

// check makes a case's calls. If one does not return, it finds out which call is to blame: a call can
// return, and yet leave the library in a state in which the next one hangs.
//
// A hang is believed only when it is seen in two launches. The call that was stuck gets twice as long in the
// second, so that a slow call is never a hang. If it then returns at once, its normal time is known, and
// a glance is enough for each try at finding the call that held it up.
func (l *caller) check(ctx context.Context, c Case, world int, limit time.Duration) (blamed, error) {
	first, err := l.call(ctx, c, world, limit)
	if err != nil || l.returned(first) {
		return blamed{outcome: first, culprit: c}, err
	}
	before := l.history
	stuck := chain(c.Batches()[first.returned]...)
	stuck.Repeats = c.Repeats
	if len(before) == 0 && !l.timedOut(first) {
		return blamed{outcome: first, culprit: c}, nil
	}
	slowest := l.slowest
	second, err := l.call(ctx, stuck, world, max(2*limit, leastSecondChance))
	if err != nil || !l.returned(second) {
		return blamed{outcome: second, culprit: stuck}, err
	}
	if l.timedOut(first) && l.slowest > slowest && patience*l.slowest > limit {
		return l.check(ctx, c, world, l.limit()) // the call is only slow, and now gets longer
	}
	search := culpritSearch{caller: l, stuck: stuck, world: world, limit: l.limit()}
	if l.timedOut(first) {
		search.limit = l.glance(stuck)
	}
	found, err := search.among(ctx, before)
	if err != nil || !l.returned(found.outcome) {
		return found, err
	}
	if !l.timedOut(first) {
		return blamed{outcome: first, culprit: c, recurs: inSweep}, nil
	}
	if limit < l.timeout {
		return l.check(ctx, c, world, l.limit()) // a glance proves nothing
	}
	second.findings.Add(spec.Finding{Law: l.about.Laws.Returns, Kind: KindLate, Unsure: true,
		Message: "it ran past the timeout once, then returned twice: a rare hang, or a busy machine"})
	return blamed{outcome: second, culprit: c, recurs: inSweep}, nil
}

// culpritSearch looks for the earlier call after which stuck does not return within limit.
type culpritSearch struct {
	*caller
	stuck Case
	world int
	limit time.Duration
}

// among tries the likely calls, and then bisects. If stuck returns every time, so does the outcome.
func (l culpritSearch) among(ctx context.Context, before []Case) (blamed, error) {
	for _, suspect := range suspects(before, l.stuck) {
		if found, err := l.tryPair(ctx, suspect); err != nil || !l.returned(found.outcome) {
			return found, err
		}
	}
	last, err := l.callAfter(ctx, before)
	if err != nil || l.returned(last) {
		return blamed{outcome: last}, err
	}
	// Stuck fails after before[:guilty], and returns after before[:innocent].
	innocent, guilty := 0, len(before)
	for guilty-innocent > 1 {
		middle := (innocent + guilty) / 2
		o, err := l.callAfter(ctx, before[:middle])
		if err != nil {
			return blamed{}, err
		}
		if l.returned(o) {
			innocent = middle
		} else {
			guilty = middle
		}
	}
	if guilty > 0 {
		if found, err := l.tryPair(ctx, before[guilty-1]); err != nil || !l.returned(found.outcome) {
			return found, err
		}
	}
	return blamed{outcome: last, culprit: l.stuck, recurs: inSweep}, nil
}

// suspects is the last call of the same sort on the same communicator, and the last call of all.
func suspects(before []Case, stuck Case) (suspects []Case) {
	for i, c := range slices.Backward(before) {
		if fmt.Sprint(c.Tile, c.Topology, c.nonblocking()) == fmt.Sprint(stuck.Tile, stuck.Topology, stuck.nonblocking()) {
			if i < len(before)-1 {
				suspects = append(suspects, c)
			}
			break
		}
	}
	return append(suspects, before[max(len(before)-1, 0):]...)
}

func (l culpritSearch) tryPair(ctx context.Context, suspect Case) (blamed, error) {
	pair := chain(slices.Concat(suspect.Calls(), l.stuck.Calls())...)
	if l.about.validate(pair) != nil {
		return blamed{}, nil // it has too many calls
	}
	l.kill()
	o, err := l.call(ctx, pair, l.world, max(l.glance(suspect), l.limit))
	return blamed{outcome: o, culprit: pair}, err
}

// callAfter makes the stuck call in a fresh launch, after some others.
func (l culpritSearch) callAfter(ctx context.Context, before []Case) (outcome, error) {
	l.kill()
	for _, earlier := range before {
		if o, err := l.call(ctx, earlier, l.world, l.caller.limit()); err != nil || !l.returned(o) {
			break // the call below then runs alone, or meets the same error
		}
	}
	return l.call(ctx, l.stuck, l.world, max(leastSecondChance, l.limit))
}
