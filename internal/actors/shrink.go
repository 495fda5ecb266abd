package actors

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

const (
	// shrinkingWork is what all smaller workloads together may cost. In each, a search may take searchingWork, and
	// if that is not enough, up to shrinkingSamples runs may take samplingWork.
	shrinkingWork    = 6_000_000
	searchingWork    = 100_000
	samplingWork     = 600_000
	shrinkingSamples = 40
)

type shrinker struct {
	ctx  context.Context
	memo *memo
	best witness
	work int64
	// tried has the flags of each workload that was looked at.
	tried map[string]bool
}

// minimize returns a witness against the same law with the fewest members, casts, faults and moves that it can find.
func minimize(ctx context.Context, found witness) witness {
	// Every other hang would cost a whole timeout.
	if found.law == spec.ConformTimely {
		return found
	}
	ways := []func(Workload) iter.Seq[Workload]{fewerMembers, fewerCasts, fewerFaults, fewerDestinations}
	// A handler that is written for one tile may panic on another for that reason alone.
	if found.law == spec.ConformNoCrash || found.law == spec.ConformWellFormed {
		ways = ways[1:]
	}
	s := &shrinker{ctx: ctx, memo: found.world.memo, best: found, tried: map[string]bool{}}
	for before := (*world)(nil); before != s.best.world; {
		before = s.best.world
		for _, smaller := range ways {
			gen.Shrink(s.best.world.Workload, smaller, s.stillBreaks)
		}
	}
	return shorten(ctx, s.best)
}

// stillBreaks keeps a witness in a workload, if it finds one.
func (s *shrinker) stillBreaks(workload Workload) bool {
	flags := words.Command(workload.Flags()...)
	if s.work > shrinkingWork || s.ctx.Err() != nil || s.tried[flags] {
		return false
	}
	s.tried[flags] = true
	t, err := newTable(s.memo, workload)
	if err != nil {
		return false
	}
	defer func() { s.work += t.work }()
	if t.failedStart != nil {
		return false
	}
	laws := []spec.Law{s.best.law}
	searched := &search{world: newWorld(t), laws: laws, reduced: true, budget: t.work + searchingWork}
	err = searched.run(s.ctx)
	witnesses := searched.witnesses
	if errors.Is(err, errWork) {
		witnesses = searched.world.imitate(s.ctx, s.best)
		if witnesses == nil {
			witnesses = s.sample(searched.world, laws)
		}
	}
	if len(witnesses) == 0 {
		return false
	}
	s.best = witnesses[0]
	return true
}

func (s *shrinker) sample(w *world, laws []spec.Law) []witness {
	budget := w.work + samplingWork
	runs, err := newSampler(s.ctx, w, laws)
	for seed := uint64(0); err == nil && seed < shrinkingSamples && w.work < budget; seed++ {
		var made sampledRun
		made, err = runs.sample(s.ctx, seed)
		if len(made.witnesses) > 0 {
			return made.witnesses
		}
	}
	return nil
}

// smallerCounts yields some counts from least up to, but without, count: half of it first.
func smallerCounts(count, least int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, smaller := range slices.Compact([]int{count / 2, count * 3 / 4, count - 1}) {
			if smaller >= least && smaller < count && !yield(smaller) {
				return
			}
		}
	}
}

func fewerMembers(w Workload) iter.Seq[Workload] {
	return func(yield func(Workload) bool) {
		for dim, size := range w.Tile.Sizes() {
			for smaller := range smallerCounts(size, 1) {
				tile, err := resized(w.Tile, dim, smaller)
				if err == nil && !yield(w.on(tile)) {
					return
				}
			}
		}
		// A row can have counts of members that no smaller tile of this shape has.
		if w.Tile.Dims() > 1 && w.Tile.Len() > 1 && w.Tile.Consecutive() {
			if row, err := model.NewTile(w.Tile.Root(), []int{w.Tile.Len() - 1}, []int{1}); err == nil {
				yield(w.on(row))
			}
		}
	}
}

// resized keeps the ranks of a row-major tile consecutive, since a handler may count on that.
func resized(tile model.Tile, dim, size int) (model.Tile, error) {
	sizes := tile.Sizes()
	dense, err := model.RowMajor(sizes...)
	if err != nil || !slices.Equal(dense.Strides(), tile.Strides()) {
		return tile.Select(dim, 0, size, 1)
	}
	sizes = slices.Clone(sizes)
	sizes[dim] = size
	dense, err = model.RowMajor(sizes...)
	if err != nil {
		return tile, err
	}
	return model.NewTile(tile.Root(), sizes, dense.Strides())
}

// on moves a workload to a smaller tile. A cast that would lose every destination goes to the last member.
func (w Workload) on(tile model.Tile) Workload {
	isStranger := func(rank model.Rank) bool {
		_, isMember := tile.IndexOf(rank)
		return !isMember
	}
	w.Tile = tile
	w.Casts = slices.Clone(w.Casts)
	for i, request := range w.Casts {
		if request.To == nil {
			continue
		}
		kept := slices.DeleteFunc(slices.Collect(request.To.All()), isStranger)
		if len(kept) == 0 {
			kept = []model.Rank{tile.RankAt(model.Index(tile.Len() - 1))}
		}
		w.Casts[i].To = new(model.Ranks(kept...))
	}
	return w
}

func fewerCasts(w Workload) iter.Seq[Workload] {
	return func(yield func(Workload) bool) {
		for i := len(w.Casts) - 1; i >= 0 && len(w.Casts) > 1; i-- {
			smaller := w
			smaller.Casts = slices.Delete(slices.Clone(w.Casts), i, i+1)
			if !yield(smaller) {
				return
			}
		}
	}
}

func fewerFaults(w Workload) iter.Seq[Workload] {
	return func(yield func(Workload) bool) {
		for _, kind := range faultKinds {
			for count := range smallerCounts(*w.budgetOf(kind), 0) {
				smaller := w
				*smaller.budgetOf(kind) = count
				if !yield(smaller) {
					return
				}
			}
		}
	}
}

// fewerDestinations takes ranks from either end of each cast's.
func fewerDestinations(w Workload) iter.Seq[Workload] {
	return func(yield func(Workload) bool) {
		for i, request := range w.Casts {
			ranks := slices.Sorted(w.Tile.All())
			if request.To != nil {
				ranks = slices.Collect(request.To.All())
			}
			for count := range smallerCounts(len(ranks), 1) {
				for _, kept := range [][]model.Rank{ranks[:count], ranks[len(ranks)-count:]} {
					smaller := w
					smaller.Casts = slices.Clone(w.Casts)
					smaller.Casts[i] = castlog.Request{Sender: request.Sender, To: new(model.Ranks(kept...))}
					if !yield(smaller) {
						return
					}
				}
			}
		}
	}
}
