package search

import (
	"context"
	"errors"
	"runtime/debug"
	"runtime/metrics"
)

// ErrMemory is why a search stops when the process holds more than it may.
var ErrMemory = errors.New("the memory budget ran out")

// movesPerPoll is how often the clock and the memory are looked at.
const movesPerPoll = 256

// exceeded returns why the search must stop, if it must. A memory of 0 is no limit.
func exceeded(ctx context.Context, memory int64) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if memory == 0 || held() <= memory {
		return nil
	}
	// Going on with less than an eighth free would spend all the time collecting garbage.
	debug.FreeOSMemory()
	if held() > memory-memory/8 {
		return ErrMemory
	}
	return nil
}

func held() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}
