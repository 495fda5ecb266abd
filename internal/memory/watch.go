package memory

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	poll = 10 * time.Millisecond
	// patience is how long a command may stay over its budget once it has been asked to stop.
	patience = 1500 * time.Millisecond
	// leastOverdraft is how far past a small budget a command may go while it stops, if the system allows.
	leastOverdraft = 128 * mebibyte
)

// Watch holds the whole process to a budget until parent ends. The context that it returns ends with
// [ErrExhausted] when the budget is spent, so that the command can report what it knows. If the command
// keeps its memory or goes on growing, abort is called, which must end the process.
func Watch(parent context.Context, budget Budget, abort func(error)) context.Context {
	ctx, cancel := context.WithCancelCause(With(parent, budget))
	// The collector works harder near the budget, so that garbage does not spend it. A command that keeps
	// nearly all of it would do little but collect, and is stopped.
	debug.SetMemoryLimit(min(budget.Bytes, debug.SetMemoryLimit(-1)))
	nearlySpent := budget.Bytes - budget.Bytes/8
	overdrawn := min(budget.Bytes+max(budget.Bytes/8, leastOverdraft), ceiling().Bytes)

	go every(ctx, func() {
		if Held() <= budget.Bytes {
			return
		}
		debug.FreeOSMemory()
		if Held() > nearlySpent {
			cancel(budget.Exhausted())
		}
	})
	// This has a goroutine of its own, because the command grows while the other waits for the collector.
	lastInOrder := time.Now()
	go every(parent, func() {
		held := Held()
		if held <= budget.Bytes || ctx.Err() == nil {
			lastInOrder = time.Now()
		}
		if held > overdrawn || time.Since(lastInOrder) > patience {
			abort(budget.Exhausted())
		}
	})
	return ctx
}

func every(ctx context.Context, look func()) {
	ticker := time.NewTicker(poll)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			look()
		}
	}
}

// Held returns how many bytes the runtime has taken from the system and not given back.
func Held() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}
