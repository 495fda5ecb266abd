package library

import (
	"context"
	"time"

	"github.com/tilecheck/tilecheck/spec"
)

const (
	// leastStartUp is the least time that a launch is given, however short the timeout of a call.
	leastStartUp = 60 * time.Second
	// patience stretches every limit on a slow machine, to this many times the slowest call so far.
	patience = 10
	// leastSecondChance keeps a very short timeout from making a hang of a busy moment.
	leastSecondChance = 3 * time.Second
	// leastGlance is the least time that a call gets while a hang is being narrowed down.
	leastGlance = time.Second
)

// caller makes calls on the library under test. It launches a job when it has to, and so survives hangs and aborts.
type caller struct {
	driver  Driver
	about   Description
	timeout time.Duration

	// library is known once a job has started.
	library Library
	// job is the running job, if there is one, and jobSize its number of ranks.
	job     Job
	jobSize int
	// history is the batches of calls that the running job has finished.
	history []Case
	// slowest is the longest that a call has taken to return, and slowestSmall the same for those of a few elements.
	slowest, slowestSmall time.Duration
}

// limit is how long a call may take before it is suspected of hanging.
func (l *caller) limit() time.Duration { return max(l.timeout, patience*l.slowest) }

// glance is a shorter limit, for cases like one that has already run past the full limit.
func (l *caller) glance(c Case) time.Duration {
	if c.Count > eagerCount {
		return max(leastGlance, patience*l.slowest)
	}
	return max(leastGlance, patience*l.slowestSmall)
}

// launch makes sure that a job of so many ranks is running.
func (l *caller) launch(ctx context.Context, world int) error {
	if l.job != nil && l.jobSize == world {
		return nil
	}
	l.kill()
	job, err := l.driver.Launch(ctx, world, max(leastStartUp, 3*l.timeout))
	if err != nil {
		return err
	}
	l.job, l.jobSize = job, world
	l.library = job.Library()
	l.history = nil
	return nil
}

// call makes a case's calls in a world of the given size, and repeats them as often as it asks until they fail.
func (l *caller) call(ctx context.Context, c Case, world int, limit time.Duration) (o outcome, err error) {
	if err := l.launch(ctx, world); err != nil {
		return o, err
	}
	for range max(c.Repeats, 1) {
		o = outcome{}
		for _, batch := range c.Batches() {
			err = l.callBatch(ctx, batch, limit, &o)
			if err != nil || l.job == nil || o.refusal != "" {
				return o, err
			}
		}
		if len(o.findings) > 0 {
			break
		}
	}
	return o, nil
}

func (l *caller) callBatch(ctx context.Context, batch []Case, limit time.Duration, o *outcome) error {
	calls := make([]Call, len(batch))
	for i, c := range batch {
		calls[i] = Call{c, c.Memories()}
	}
	began := time.Now()
	came, err := l.job.Call(ctx, calls, limit)
	if err != nil {
		l.kill()
		return err
	}
	switch took := time.Since(began); {
	case came.Spent || came.Failure != nil:
		l.kill()
	case came.Refusal == "":
		l.slowest = max(l.slowest, took)
		if batch[0].Count <= eagerCount {
			l.slowestSmall = max(l.slowestSmall, took)
		}
		made := chain(batch...)
		made.Repeats = 0
		l.history = append(l.history, made)
	}
	l.about.Laws.judge(calls, came, o)
	return nil
}

// unreturned is the finding, if there is one, that says why a call did not return.
func (l *caller) unreturned(o outcome) spec.Findings { return o.findings.Against(l.about.Laws.Returns) }

func (l *caller) returned(o outcome) bool { return len(l.unreturned(o)) == 0 }

func (l *caller) timedOut(o outcome) bool { return isTimeout(l.unreturned(o)) }

func isTimeout(findings spec.Findings) bool {
	return len(findings) > 0 && (findings[0].Kind == KindHang || findings[0].Kind == KindLate)
}

func (l *caller) kill() {
	if l.job != nil {
		l.job.Kill()
		l.job = nil
	}
}

// finish ends the running job in good order.
func (l *caller) finish(ctx context.Context) error {
	defer l.kill()
	if l.job == nil || ctx.Err() != nil {
		return nil
	}
	return l.job.Finish(max(l.limit(), leastSecondChance))
}
