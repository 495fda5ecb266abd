package files

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

type progressKey struct{}

// WithProgress has [ReadEach] tell how many of its files it has read. Report may be called from many goroutines.
func WithProgress(ctx context.Context, report func(done, total int)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// ReadEach reads files on every core, and returns what each gave, in order. NewReader is called once for each core,
// so that a reader may use its memory again. Once ctx is done, the error is ctx's.
func ReadEach[T any](ctx context.Context, group []*File, newReader func() func(*File) (T, error)) ([]T, error) {
	report, _ := ctx.Value(progressKey{}).(func(done, total int))
	results := make([]T, len(group))
	errs := make([]error, len(group))
	var taken, done atomic.Int64
	var workers errgroup.Group
	for range min(runtime.GOMAXPROCS(0), len(group)) {
		workers.Go(func() error {
			read := newReader()
			for i := taken.Add(1) - 1; int(i) < len(group) && ctx.Err() == nil; i = taken.Add(1) - 1 {
				results[i], errs[i] = read(group[i])
				if report != nil {
					report(int(done.Add(1)), len(group))
				}
			}
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	return results, cmp.Or(errs...)
}
