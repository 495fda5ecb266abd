package library

import (
	"math/rand/v2"
	"slices"

	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
)

// Libraries pick an algorithm by message size. These counts are primes, so that no rank count divides them.
const (
	// vectorCount is past the width of any vector instruction, and leaves a tail.
	vectorCount = 131
	// eagerCount and rendezvousCount straddle the usual eager limits.
	eagerCount      = 1031
	rendezvousCount = 9001
)

// raceRepeats is how often the sweep makes a call whose faults tend to be races.
const raceRepeats = 6

// space is what a sweep draws its cases from.
type space struct {
	Description
	functions  []Function
	rankCounts []int
	views      []View
	// algorithms, if there are any, are forced in turn.
	algorithms []Algorithm
	seed       uint64
}

// cases lists those with the fewest ranks and elements first, so that the first to hang is small.
func (s space) cases() (cases []Case) {
	for _, n := range s.rankCounts {
		for _, f := range s.functions {
			if len(s.algorithms) == 0 {
				cases = append(cases, s.casesOf(f, n, Algorithm{})...)
			}
			for _, a := range s.algorithms {
				if a.Function == f && (!a.TwoRanksOnly || n == 2) {
					cases = append(cases, s.casesOf(f, n, a)...)
				}
			}
		}
		if len(s.algorithms) == 0 {
			cases = append(cases, s.mixedFlights(n)...)
		}
	}
	return cases
}

// drawing collects the cases of one function on one number of ranks.
type drawing struct {
	space
	random *rand.Rand
	n      int
	// minor leaves out the cases that tell least.
	minor bool
	cases []Case
}

func (s space) draw(stream string, n int) *drawing {
	return &drawing{space: s, n: n, random: rand.New(rand.NewPCG(uint64(sweep.CaseSeed(s.seed, stream, n)), 0))}
}

// casesOf does not depend on which other functions were chosen.
func (s space) casesOf(f Function, n int, algorithm Algorithm) []Case {
	d := s.draw(f.Name, n)
	d.minor = f.Minor || algorithm.Name != ""
	if f.Minor && n != s.firstFrom(2) && n != s.firstFrom(5) {
		return nil
	}
	forms := formsOf(f, n)
	for i, c := range forms {
		c.Algorithm = algorithm.Name
		if c.Recording && algorithm.CommutativeOnly {
			continue
		}
		// Topologies differ only in who the neighbours are, so most get few cases.
		if c.Topology != nil && i > 0 && !c.Topology.Directed {
			d.add(d.sized(c, 1))
			d.add(d.sized(c, rendezvousCount))
			continue
		}
		d.addSubgroups(c)
		d.addTiming(c)
		if f.Barrier() {
			d.add(c)
			continue
		}
		d.addCounts(c)
		d.addLarge(c, i == 0)
		d.addViews(c)
		d.addIgnored(c)
		if f.Varies {
			d.addUneven(c)
		}
	}
	if plain := forms[0]; !f.Barrier() {
		plain.Algorithm = algorithm.Name
		d.addTypes(plain)
	}
	slices.SortStableFunc(d.cases, func(a, b Case) int { return a.Count - b.Count })
	return d.cases
}

// firstFrom is the least of the rank counts that is at least so many, or else the greatest.
func (s space) firstFrom(least int) int {
	i, _ := slices.BinarySearch(s.rankCounts, least)
	return s.rankCounts[min(i, len(s.rankCounts)-1)]
}

// add keeps a case if it is lawful and not too large. One without views gets the first that was chosen.
func (d *drawing) add(c Case) {
	calls := c.Calls()
	for i, call := range calls {
		if len(call.SendViews)+len(call.ReceiveViews) == 0 && !call.Function.Barrier() && d.views[0] != Contiguous {
			calls[i] = call.withViews(d.views[0], d.views[0])
		}
	}
	c = chain(calls...)
	if d.validate(c) == nil && c.bytes() <= 2*d.LargestBytes {
		d.cases = append(d.cases, c)
	}
}

// formsOf gives each way to call a function, the plainest first. A library often has separate code for each.
func formsOf(f Function, n int) (forms []Case) {
	c := Case{Function: f, Tile: firstRanks(n), Chunks: evenChunks(f, n)}
	topologies := []*Topology{nil}
	if f.Neighbourhood {
		topologies = topologiesOf(n)
	}
	for _, c.Topology = range topologies {
		for _, c.Recording = range choices(f.Takes.Recording) {
			for _, c.InPlace = range choices(f.Takes.InPlace) {
				for _, c.Async = range choices(f.Takes.Async) {
					forms = append(forms, c)
				}
			}
		}
	}
	return forms
}

func choices(possible bool) []bool {
	if possible {
		return []bool{false, true}
	}
	return []bool{false}
}

// sized gives a case a count, and a root at random.
func (d *drawing) sized(c Case, count int) Case {
	if !c.Function.Barrier() {
		c.Count = count
	}
	if c.Function.Row().Rooted() {
		c.Root = d.random.IntN(d.n)
	}
	return c
}

func (d *drawing) roots(c Case) []int {
	if c.Function.Row().Rooted() {
		return upTo(d.n)
	}
	return []int{0}
}

// mixedFlights has each non-blocking function in flight with the next two.
func (s space) mixedFlights(n int) []Case {
	d := s.draw("in flight", n)
	var calls []Case
	for _, f := range s.functions {
		c := formsOf(f, n)[0]
		c.Async = f.Takes.Async
		c.Overlaps = true
		if c.nonblocking() && !f.Minor && !f.Neighbourhood {
			calls = append(calls, d.sized(c, []int{1, vectorCount, eagerCount}[d.random.IntN(3)]))
		}
	}
	if n > 1 && len(calls) > 1 {
		for i, c := range calls {
			d.add(chain(c, calls[(i+1)%len(calls)], calls[(i+2)%len(calls)]))
		}
	}
	return d.cases
}

func firstRanks(n int) model.Tile {
	tile, _ := model.RowMajor(n) // n is from 1 to MaxRanks
	return tile
}

// stridedTiles cuts communicators of n ranks out of the world: its last ranks, evenly spaced ranks,
// and a transposed grid, whose order differs from the world's.
func stridedTiles(n, world int) []model.Tile {
	var tiles []model.Tile
	add := func(offset int, sizes, strides []int) {
		if tile, err := model.NewTile(model.Rank(offset), sizes, strides); err == nil {
			tiles = append(tiles, tile)
		}
	}
	if stride := (world - 1) / max(n-1, 1); n < world {
		add(world-1-(n-1)*stride, []int{n}, []int{stride})
	}
	for rows := 2; rows < n; rows++ {
		if n%rows == 0 {
			add(world-n, []int{rows, n / rows}, []int{1, rows})
			break
		}
	}
	return slices.DeleteFunc(tiles, func(tile model.Tile) bool { return !Case{Tile: tile}.strided() })
}
