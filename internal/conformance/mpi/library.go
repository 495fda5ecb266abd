package mpi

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

// library is the MPI under test. It launches the driver when it has to, and so survives hangs and aborts.
type library struct {
	launcher []string
	driver   string
	timeout  time.Duration

	name    string
	job     *job
	slowest time.Duration
	// history is the calls that the running job has finished.
	history []Case
}

// limit is how long a call may take before it is suspected of hanging.
func (l *library) limit() time.Duration { return max(l.timeout, patience*l.slowest) }

// call makes a call in a world of the given size.
func (l *library) call(ctx context.Context, c Case, world int, limit time.Duration) (spec.Findings, error) {
	if l.job != nil && len(l.job.ranks) != world {
		l.kill()
	}
	if l.job == nil {
		job, err := launch(ctx, l.launcher, l.driver, world, max(leastStartUp, 3*l.timeout))
		if err != nil {
			return nil, err
		}
		l.job, l.name, l.history = job, job.library, nil
	}
	began := time.Now()
	findings, err := l.job.call(ctx, c, limit)
	if err != nil || !returned(findings) {
		l.kill()
		return findings, err
	}
	l.slowest, l.history = max(l.slowest, time.Since(began)), append(l.history, c)
	return findings, nil
}

func returned(findings spec.Findings) bool { return len(findings.Against(spec.MPIReturns)) == 0 }

func timedOut(findings spec.Findings) bool {
	return len(findings) > 0 && (findings[0].Kind == kindHang || findings[0].Kind == kindLate)
}

// recurrence is what it takes to see a failure again.
type recurrence int

const (
	untried recurrence = iota
	alone
	inSweep // only after the calls before it, if at all
)

// check makes a call, and believes a hang only if a fresh launch, given longer, hangs too.
func (l *library) check(ctx context.Context, c Case, world int) (spec.Findings, recurrence, error) {
	limit := l.limit()
	first, err := l.call(ctx, c, world, limit)
	if err != nil || !timedOut(first) {
		return first, untried, err
	}
	before, longer := l.history, max(2*limit, leastSecondChance)
	second, err := l.call(ctx, c, world, longer)
	if err != nil || !returned(second) {
		return second, alone, err
	}
	if l.limit() > limit {
		return second, untried, nil // the call is only slow, and later ones get longer
	}
	l.kill()
	for _, earlier := range before {
		if findings, err := l.call(ctx, earlier, world, longer); err != nil || !returned(findings) {
			break // the call below then runs alone, or meets the same error
		}
	}
	third, err := l.call(ctx, c, world, longer)
	if err != nil || !returned(third) {
		return third, inSweep, err
	}
	return append(third, spec.Finding{Law: spec.MPIReturns, Kind: kindLate, Unsure: true,
		Message: "it ran past the timeout once, then returned twice: a rare hang, or a busy machine"}), inSweep, nil
}

func (l *library) kill() {
	if l.job != nil {
		l.job.kill()
		l.job = nil
	}
}

// finish ends the running job in good order.
func (l *library) finish(ctx context.Context) error {
	defer l.kill()
	if l.job == nil || ctx.Err() != nil {
		return nil
	}
	return l.job.finish(l.limit())
}
