package library

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
)

// Libraries pick an algorithm by message size. The middle counts are primes, so that no rank count
// divides them, and straddle the usual eager limits; the largest case fills just over a mebibyte.
var middleCounts = []int{1031, 9001}

const largestInts = 1<<18 + 3

// allCases lists the cases with the fewest ranks and elements first, so that the first to hang is small.
func allCases(functions []Function, rankCounts []int, seed uint64) []Case {
	var cases []Case
	for _, n := range rankCounts {
		for _, f := range functions {
			// A function's cases do not depend on which others were chosen.
			random := rand.New(rand.NewPCG(uint64(sweep.CaseSeed(seed, f.String(), n)), 0))
			cases = slices.AppendSeq(cases, casesOf(f, n, slices.Max(rankCounts), random))
		}
	}
	return cases
}

func casesOf(f Function, n, world int, random *rand.Rand) iter.Seq[Case] {
	var cases []Case
	add := func(c Case, counts []int, roots ...int) {
		for _, c.Count = range counts {
			for _, c.Root = range slices.Compact(roots) {
				if c.Root == 0 || f.Op.Rooted() {
					cases = append(cases, c)
				}
			}
		}
	}
	everyRoot := make([]int, n)
	for root := range everyRoot {
		everyRoot[root] = root
	}
	small := slices.Compact(slices.Sorted(slices.Values([]int{0, 1, n - 1, n, n + 1})))
	for _, c := range formsOf(f, firstRanks(n)) {
		add(c, small, everyRoot...)
		if f.Varies {
			for _, c.Scattered = range choices(f.takesOffsets()) {
				c.Chunks = unevenChunks(c, random)
				add(c, []int{1}, everyRoot...)
			}
			c.Chunks = unevenChunks(c, random)
		}
		if f.Op.Rooted() {
			add(c, c.largeCounts(), 0, 1%n+random.IntN(max(n-1, 1)))
		} else {
			add(c, c.largeCounts(), 0)
		}
		for _, c.Tile = range stridedTiles(n, world) {
			if f.Op.Rooted() {
				c.Root = random.IntN(n)
			}
			add(c, []int{n + 1}, c.Root)
		}
	}
	slices.SortStableFunc(cases, func(a, b Case) int { return a.Count - b.Count })
	return slices.Values(cases)
}

// form is a way to call a function. A library often has separate code for each.
type form struct {
	Function
	inPlace, recording bool
}

func (c Case) form() form { return form{c.Function, c.InPlace, c.Recording} }

// formsOf gives the function in place and not, and with each operator.
func formsOf(f Function, tile model.Tile) []Case {
	var forms []Case
	c := Case{Function: f, Tile: tile, Chunks: evenChunks(f, tile.Len())}
	for _, c.Recording = range choices(f.Op.Combines()) {
		for _, c.InPlace = range choices(!f.Row().OneBuffer()) {
			forms = append(forms, c)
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

func (c Case) largeCounts() []int {
	largest := largestInts / c.MostChunks()
	if c.Recording {
		largest /= recordingInts
	}
	return append(slices.DeleteFunc(slices.Clone(middleCounts), func(count int) bool { return count >= largest }), largest+1)
}

func evenChunks(f Function, n int) []int {
	if !f.Varies {
		return nil
	}
	return slices.Repeat([]int{1}, f.amounts(n))
}

// unevenChunks draws block sizes from 0 to 3. One is not 0 and, given two ranks, one is.
func unevenChunks(c Case, random *rand.Rand) []int {
	n, chunks := c.Tile.Len(), make([]int, len(c.Chunks))
	set := func(i, amount int) {
		chunks[i] = amount
		if c.InPlace && c.Function.Op.Pairwise() {
			chunks[i%n*n+i/n] = amount
		}
	}
	for i := range chunks {
		set(i, random.IntN(4))
	}
	// These two are in one row, so neither mirrors the other.
	empty := random.IntN(n)
	set(empty, 0)
	set((empty+1)%n, 1+random.IntN(3))
	return chunks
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

// smaller yields lawful cases that are simpler than c, those with fewer ranks first.
func smaller(c Case) iter.Seq[Case] {
	var candidates []Case
	try := func(change func(*Case)) {
		candidate := c
		candidate.Chunks = slices.Clone(c.Chunks)
		change(&candidate)
		if candidate.validate() == nil && candidate.String() != c.String() {
			candidates = append(candidates, candidate)
		}
	}
	n := c.Tile.Len()
	for fewer := 1; fewer <= n; fewer++ {
		try(func(d *Case) { d.keepRanks(fewer) })
	}
	for gap := c.Count; gap > 0; gap /= 2 {
		try(func(d *Case) { d.Count = max(c.Count-gap, min(c.Count-1, 1)) })
	}
	try(func(d *Case) { d.Root = 0 })
	try(func(d *Case) { d.InPlace = false })
	try(func(d *Case) { d.Recording = false })
	try(func(d *Case) { d.Scattered = false })
	if c.Count > 0 {
		try(func(d *Case) { d.Chunks = evenChunks(c.Function, n) })
	}
	return slices.Values(candidates)
}

// keepRanks moves the case to the first few ranks of the world.
func (c *Case) keepRanks(few int) {
	n, all := c.Tile.Len(), c.Chunks
	c.Tile, c.Root, c.Chunks = firstRanks(few), min(c.Root, few-1), nil
	for i := range c.Function.amounts(few) {
		c.Chunks = append(c.Chunks, all[i/few*n+i%few])
	}
}

// classes says which of the kinds of case that the sweep aims for this one is.
func (c Case) classes() gen.Classes {
	return gen.Classes{
		"no elements":                      c.Count == 0,
		"over 1,000 elements":              c.Count > 1000,
		"in place":                         c.InPlace,
		"non-blocking":                     c.Function.Nonblocking,
		"non-commutative operator":         c.Recording,
		"root other than 0":                c.Root != 0,
		"communicator from a strided tile": c.strided(),
		"variable counts with a zero":      slices.Contains(c.Chunks, 0),
		"blocks out of order, with gaps":   c.Scattered,
	}
}
