package library

import (
	"context"
	"time"

	"github.com/tilecheck/tilecheck/spec"
)

const (
	// leastStartUp is the least time that a launch is given, however short the timeout of a call.
	leastStartUp = 30 * time.Second
	// patience stretches the timeout on a slow machine, to this many times the slowest call so far.
	patience = 10
	// leastSecondChance keeps a very short timeout from making a hang of a busy moment.
	leastSecondChance = 3 * time.Second
)

// caller makes calls on the library under test. It launches a job when it has to, and so survives hangs and aborts.
type caller struct {
	driver  Driver
	about   Description
	timeout time.Duration

	// name is the library's, once a job has started.
	name string
	// job is the running job, if there is one, and jobSize its number of ranks.
	job     Job
	jobSize int
	// history is the calls that the running job has finished.
	history []Case
	slowest time.Duration
}

// limit is how long a call may take before it is suspected of hanging.
func (l *caller) limit() time.Duration { return max(l.timeout, patience*l.slowest) }

// call makes a call in a world of the given size.
func (l *caller) call(ctx context.Context, c Case, world int, limit time.Duration) (spec.Findings, error) {
	if l.jobSize != world {
		l.kill()
	}
	if l.job == nil {
		job, err := l.driver.Launch(ctx, world, max(leastStartUp, 3*l.timeout))
		if err != nil {
			return nil, err
		}
		l.job, l.jobSize = job, world
		l.name = job.Library()
		l.history = nil
	}
	began := time.Now()
	memories := c.Memories()
	came, err := l.job.Call(ctx, c, memories, limit)
	if err != nil {
		l.kill()
		return nil, err
	}
	if came.Failure != nil {
		l.kill()
	} else {
		l.slowest = max(l.slowest, time.Since(began))
		l.history = append(l.history, c)
	}
	return l.about.Laws.judge(c, memories, came), nil
}

func (l *caller) returned(findings spec.Findings) bool {
	return len(findings.Against(l.about.Laws.Returns)) == 0
}

func timedOut(findings spec.Findings) bool {
	return len(findings) > 0 && (findings[0].Kind == KindHang || findings[0].Kind == KindLate)
}

// recurrence is what it takes to see a failure again.
type recurrence int

const (
	untried recurrence = iota
	alone
	inSweep // only after the calls before it, if at all
)

// check makes a call, and believes a hang only if a fresh launch, given longer, hangs too.
func (l *caller) check(ctx context.Context, c Case, world int) (spec.Findings, recurrence, error) {
	limit := l.limit()
	first, err := l.call(ctx, c, world, limit)
	if err != nil || !timedOut(first) {
		return first, untried, err
	}
	before, longer := l.history, max(2*limit, leastSecondChance)
	second, err := l.call(ctx, c, world, longer)
	if err != nil || !l.returned(second) {
		return second, alone, err
	}
	if l.limit() > limit {
		return second, untried, nil // the call is only slow, and later ones get longer
	}
	l.kill()
	for _, earlier := range before {
		if findings, err := l.call(ctx, earlier, world, longer); err != nil || !l.returned(findings) {
			break // the call below then runs alone, or meets the same error
		}
	}
	third, err := l.call(ctx, c, world, longer)
	if err != nil || !l.returned(third) {
		return third, inSweep, err
	}
	return append(third, spec.Finding{Law: l.about.Laws.Returns, Kind: KindLate, Unsure: true,
		Message: "it ran past the timeout once, then returned twice: a rare hang, or a busy machine"}), inSweep, nil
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
	return l.job.Finish(l.limit())
}
