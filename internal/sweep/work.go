package sweep

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/tilecheck/tilecheck/spec"
)

// Options is how to run a sweep. The zero value runs all of it on every core.
type Options struct {
	Seed uint64
	Laws spec.Filter
	Jobs int
	// Shard, if its Count is above 0, picks a share of the units.
	Shard Shard
	// Progress, if set, is called after each unit, by one worker at a time.
	Progress func(done, total int)
}

// Serially returns the options for a subject that takes one case at a time, such as a process.
func (o Options) Serially() Options {
	o.Jobs = 1
	return o
}

// Work calls do for each of this shard's units among those numbered from 0 up to count. With one job the
// units come in order. It returns why it left some out: the first error of do, or the cause of ctx's end.
func (o Options) Work(ctx context.Context, count int, do func(unit int) error) error {
	total := o.Shard.share(count)
	var mutex sync.Mutex
	done := 0
	return o.deal(ctx, 0, count, func(unit int) error {
		if err := do(unit); err != nil {
			return err
		}
		mutex.Lock()
		defer mutex.Unlock()
		done++
		if o.Progress != nil {
			o.Progress(done, total)
		}
		return nil
	})
}

// WorkOn is [Options.Work] for units from first on, without end. It goes on until ctx ends or do fails.
func (o Options) WorkOn(ctx context.Context, first int, do func(unit int) error) error {
	return o.deal(ctx, first, math.MaxInt, do)
}

func (o Options) deal(ctx context.Context, first, end int, do func(unit int) error) error {
	workers, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	next.Store(int64(first))
	for range min(cmp.Or(o.Jobs, runtime.GOMAXPROCS(0)), end-first) {
		workers.Go(func() error {
			for {
				unit := int(next.Add(1) - 1)
				switch {
				case unit >= end:
					return nil
				case !o.Shard.Takes(unit):
					continue
				case ctx.Err() != nil:
					return context.Cause(ctx)
				}
				if err := do(unit); err != nil {
					return err
				}
			}
		})
	}
	return workers.Wait()
}
