package library

import (
	"context"
	"slices"

	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/spec"
)

const (
	// Shrinking stops after so many candidates that hang, or that end the job in another way.
	shrinkingHangs, shrinkingAborts = 4, 16
	// replayRepeats is how often a failure that is a race is tried before it is given up.
	replayRepeats = 100
)

// failure is the case to show for one class of fault against one law.
type failure struct {
	Case
	law      spec.Law
	findings spec.Findings
	world    int
	recurs   recurrence
	// known is true if the file of known failures accepts the fault.
	known bool
	// unshrunk is the failure as it was found, if it has been shrunk.
	unshrunk *failure
}

// covering returns a failure of a law that would explain a failure of the case, or nil.
func (r *run) covering(c Case, law spec.Law) *failure {
	for _, f := range r.failures {
		if f.law == law && f.findings.Verdict() == spec.Violated && f.covers(c) {
			return f
		}
	}
	return nil
}

// keep shrinks and records a failure, unless an earlier one explains it.
func (r *run) keep(ctx context.Context, f *failure) {
	if r.Case != nil {
		f.Case = *r.Case
		f.recurs = alone
		r.failures = append(r.failures, f)
		return
	}
	// A call that does not return is kept whatever the laws, so that those like it can be left out.
	if r.covering(f.Case, f.law) != nil || !r.Laws.Picks(f.law) && f.law != r.about.Laws.Returns {
		return
	}
	if f.recurs == untried && f.findings.Verdict() == spec.Violated {
		r.shrink(ctx, f)
	}
	for _, earlier := range r.failures {
		// A doubt is not shrunk, so its class says nothing, and one for each function is enough.
		alike := earlier.class() == f.class() || earlier.Function == f.Function && f.findings.Verdict() != spec.Violated
		if alike && earlier.law == f.law && earlier.findings.Verdict() == f.findings.Verdict() {
			return
		}
	}
	if r.covering(f.Case, f.law) == nil {
		r.failures = append(r.failures, f)
	}
}

// shrink looks for a smaller case that fails in the same way.
func (r *run) shrink(ctx context.Context, f *failure) {
	f.unshrunk = new(*f)
	hangs, aborts := 0, 0
	tried := map[string]bool{}
	f.Case, f.findings = sweep.Shrink(f.Case, f.law, f.findings, r.about.smaller, func(candidate Case) spec.Findings {
		key := string(candidate.json())
		if tried[key] || hangs >= shrinkingHangs || aborts >= shrinkingAborts ||
			r.covering(candidate, r.about.Laws.Returns) != nil || r.refusals.foreseen(candidate) != "" {
			return nil
		}
		tried[key] = true
		limit := r.limit()
		if isTimeout(f.findings) {
			limit = r.glance(candidate)
		}
		usedJob := r.job != nil && len(r.history) > 0
		o, err := r.call(ctx, candidate, r.world, limit)
		if err == nil && usedJob && !r.returned(o) && (f.Then != nil || !r.timedOut(o)) {
			// An earlier candidate may have left the library out of step, or its heap corrupt, so only a fresh launch counts.
			o, err = r.call(ctx, candidate, r.world, limit)
		}
		switch {
		case err != nil:
			aborts = shrinkingAborts
		case r.timedOut(o):
			hangs++
		case !r.returned(o):
			aborts++
		}
		return o.findings
	})
	if f.law == r.about.Laws.Returns {
		r.kill()
	}
}

// findReplays runs each failure again away from the sweep: on as few ranks as it needs, and failing
// that on as many as found it. A replay command is thus one that has been seen to work.
func (r *run) findReplays(ctx context.Context) error {
	byWorld := slices.SortedStableFunc(slices.Values(r.failures), func(a, b *failure) int {
		return a.WorldSize() - b.WorldSize()
	})
	for _, fewest := range []bool{true, false} {
		for _, f := range byWorld {
			if f.known || f.recurs != untried || !r.Laws.Picks(f.law) {
				continue
			}
			world := r.world
			if fewest {
				world = f.WorldSize()
			}
			again, err := r.recurs(ctx, f, world)
			switch {
			case err != nil:
				return err
			case again:
				f.recurs = alone
				f.world = world
			case !fewest:
				f.giveUpReplay()
			}
		}
	}
	_ = r.finish(ctx) // the library is already known to be at fault
	return nil
}

// giveUpReplay goes back to the case that the sweep found, since shrinking may have followed a passing stall.
func (f *failure) giveUpReplay() {
	if f.unshrunk != nil {
		*f = *f.unshrunk
	}
	f.recurs = inSweep
}

// recurs reports whether a failure shows again. If it is a race, its case is given repeats.
func (r *run) recurs(ctx context.Context, f *failure, world int) (bool, error) {
	c := f.Case
	limit := r.limit()
	if isTimeout(f.findings) {
		limit = r.glance(c)
		if f.unshrunk == nil || f.unshrunk.String() != f.String() {
			limit *= 2 // the case has had only a glance so far
		}
	}
	tries := []int{0, replayRepeats}
	if c.Repeats > 0 {
		tries = []int{max(c.Repeats, replayRepeats)}
	}
	for _, c.Repeats = range tries {
		o, err := r.call(ctx, c, world, limit)
		if err != nil {
			return false, err
		}
		if o.findings.Against(f.law).Verdict() == spec.Violated {
			f.Case = c
			return true, nil
		}
	}
	return false, nil
}
