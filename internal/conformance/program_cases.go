package conformance

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/model"
)

// The fewer the ranks, the more roots and counts a size is tried with, since a program can grow with their square.
const (
	everyVariantUpTo = 8
	everyRootUpTo    = 16
	everySizeUpTo    = 40
	// With more pairs of a collective and a setting than this, the larger sizes are tried more thinly.
	manyAlgorithms = 32
)

// A variant is the part of a program request that is neither its size nor its algorithm.
type variant struct {
	root  model.Rank
	count int
	// uneven, unless it is 0, seeds a length for each block in place of count.
	uneven  uint64
	inPlace bool
}

func programOf(op string, ranks int, v variant, setting parameters) Request {
	r := Request{Type: "program", Op: op, Ranks: &ranks, Root: new(model.Rank), InPlace: &v.inPlace, Parameters: setting}
	collective := must(model.ParseCollective(op))
	if collective.Rooted() {
		r.Root = &v.root
	}
	switch {
	case v.uneven != 0 && collective.Pairwise():
		r.InPlace = new(false) // blocks of different lengths cannot be traded in place
		r.Counts = check.JSON(slices.Collect(slices.Chunk(unevenCounts(ranks*ranks, v.uneven), ranks)))
	case v.uneven != 0 && collective.Blocked():
		r.Counts = check.JSON(unevenCounts(ranks, v.uneven))
	case collective.Blocked() && ranks > everyRootUpTo:
		r.Count = new(1 + v.count%2) // it is the length of every block, so a large one adds only cost
	default:
		r.Count = new(max(v.count, 1))
	}
	return r
}

// unevenCounts has lengths from 0 to 3, not all of them 0.
func unevenCounts(blocks int, seed uint64) []int {
	random := rand.New(rand.NewPCG(seed, uint64(blocks)))
	counts := make([]int, blocks)
	for i := range counts {
		counts[i] = random.IntN(4)
	}
	counts[random.IntN(blocks)] = 1 + random.IntN(3)
	return counts
}

// variantsOf lists what a size is tried with, simplest first.
func (a algorithm) variantsOf(ranks int) []variant {
	counts := []int{1, 2, ranks - 1, ranks, ranks + 1, 2*ranks + 1}
	last := model.Rank(ranks - 1)
	var all []variant
	switch {
	case ranks <= everyVariantUpTo:
		for root := range last + 1 {
			for _, count := range counts {
				all = append(all, variant{root: root, count: count}, variant{root: root, count: count, inPlace: a.inPlace})
			}
			for seed := uint64(1); seed <= 4 && a.uneven; seed++ {
				all = append(all, variant{root: root, count: 1, uneven: seed, inPlace: a.inPlace && seed%2 == 0})
			}
		}
		return all
	case ranks <= everyRootUpTo:
		for root := range last + 1 {
			all = append(all, variant{root: root, count: counts[int(root)%len(counts)]})
		}
		all = append(all, variant{count: ranks}, variant{root: last, count: ranks + 1, inPlace: a.inPlace})
	case ranks <= everySizeUpTo:
		all = []variant{{count: ranks}, {root: last - model.Rank(ranks%3), count: ranks + 1 - ranks%2*2, inPlace: a.inPlace}}
	default:
		return []variant{{root: model.Rank(ranks % 3), count: ranks + 1}}
	}
	if a.uneven {
		all = append(all, variant{root: last / 2, count: ranks, uneven: 1})
	}
	return all
}

// programsOf lists the distinct requests of one size and algorithm.
func (a algorithm) programsOf(op string, ranks int, setting parameters) []Request {
	var all []Request
	seen := map[string]bool{}
	for _, v := range a.variantsOf(ranks) {
		if r := programOf(op, ranks, v, setting); !seen[r.String()] {
			seen[r.String()] = true
			all = append(all, r)
		}
	}
	return all
}

func sweptSizes(most int) []int {
	var sizes []int
	for ranks := 1; ranks <= everySizeUpTo; ranks++ {
		sizes = append(sizes, ranks)
	}
	return slices.DeleteFunc(append(sizes, 63, 64, 65, 127, 128, 129), func(ranks int) bool { return ranks > most })
}

func smallPrograms(h hello) iter.Seq[Request] {
	thinned := len(h.collectives)*len(h.settings) > manyAlgorithms
	var all []Request
	for _, ranks := range sweptSizes(h.maxMembers) {
		for _, op := range h.collectives {
			for _, setting := range h.settings {
				requests := h.programsOf(op, ranks, setting)
				if thinned {
					requests = thin(requests, ranks)
				}
				all = append(all, requests...)
			}
		}
	}
	return slices.Values(all)
}

// thin keeps every fifth request of a size, from a place that moves with the size, and none past everySizeUpTo.
func thin(requests []Request, ranks int) []Request {
	if ranks <= 4 {
		return requests
	}
	var kept []Request
	for i := ranks % min(len(requests), 5); i < len(requests) && ranks <= everySizeUpTo; i += 5 {
		kept = append(kept, requests[i])
	}
	return kept
}

func sampleProgram(h hello, d dice) Request {
	most := 24
	if d.most > mostSampled {
		most = pick(d, 24, 48, 96)
	}
	ranks := 1 + d.IntN(min(most, h.maxMembers))
	v := variant{root: model.Rank(d.IntN(ranks)), count: 1 + d.IntN(3*ranks), inPlace: h.inPlace && d.IntN(2) == 0}
	if h.uneven && d.IntN(2) == 0 {
		v.uneven = d.Uint64()
	}
	return programOf(pick(d, h.collectives...), ranks, v, pick(d, h.settings...))
}

// simplerPrograms tries each smaller size, from one rank up, and then simpler requests of the same size.
func simplerPrograms(h hello, r Request) iter.Seq[Request] {
	return func(yield func(Request) bool) {
		own := variant{root: *r.Root, count: must(r.Call()).Count, inPlace: *r.InPlace}
		for ranks := 1; ranks <= min(r.size(), everySizeUpTo); ranks++ {
			near := own
			near.root = min(own.root, model.Rank(ranks-1))
			candidates := append(h.programsOf(r.Op, ranks, r.Parameters), programOf(r.Op, ranks, near, r.Parameters))
			for _, c := range candidates {
				if !yield(c) {
					return
				}
			}
		}
		variants := []variant{{root: own.root, count: own.count}}
		for root := range own.root {
			variants = append(variants, variant{root: root, count: own.count, inPlace: own.inPlace})
		}
		for count := 1; count < own.count; count++ {
			variants = append(variants, variant{root: own.root, count: count, inPlace: own.inPlace})
		}
		for _, v := range variants {
			if !yield(programOf(r.Op, r.size(), v, r.Parameters)) {
				return
			}
		}
	}
}

// programWeight orders program requests from simple to complex.
func programWeight(r Request) []int {
	call := must(r.Call())
	chunks := call.Count
	for _, count := range slices.Concat(append(call.Matrix, call.Counts)...) {
		chunks += count
	}
	return []int{r.size(), len(r.programFeatures()), int(call.Root), chunks}
}
