package library

import "slices"

// Each function here varies one aspect of a form of call.

func (d *drawing) addCounts(c Case) {
	counts := slices.Compact(slices.Sorted(slices.Values([]int{0, 1, d.n - 1, d.n, d.n + 1})))
	if d.minor || c.Topology != nil || c.Async {
		counts = []int{0, d.n + 1}
	}
	for _, count := range counts {
		if count != d.n+1 {
			d.add(d.sized(c, count))
			continue
		}
		c.Count = count
		for _, c.Root = range d.roots(c) {
			d.add(c)
		}
	}
	if c.Function.Takes.Stacked {
		c.Stacked = true
		d.add(d.sized(c, d.n+1))
	}
}

func (d *drawing) addLarge(c Case, plainest bool) {
	even := c
	if plainest && !d.minor && d.n == d.firstFrom(3) {
		for _, count := range d.Lengths {
			d.add(d.sized(even, count))
		}
	}
	if c.Function.Varies && c.Topology == nil {
		c.Chunks = d.unevenChunks(c)
		c.Scattered = c.Function.Takes.Scattered
	}
	if c.Topology == nil || plainest {
		d.add(d.sized(c, eagerCount))
	}
	d.addOffRoot(c, rendezvousCount)
	if c.Function.Separate && !c.Scattered {
		c = even // some backends refuse a list of uneven tensors
	}
	everyForm := !d.minor && c.Topology == nil && !c.Async && (d.n == d.firstFrom(2) || d.n == d.firstFrom(5))
	if everyForm || plainest && d.n > 1 && !c.Function.Neighbourhood {
		d.addOffRoot(c, d.LargestBytes/c.ElementType().Width()/max(c.MostChunks(), 1)+1)
	}
}

// addOffRoot has a root other than 0, where libraries take a detour.
func (d *drawing) addOffRoot(c Case, count int) {
	c.Count = count
	if c.Function.Row().Rooted() && d.n > 1 {
		c.Root = 1 + d.random.IntN(d.n-1)
	}
	d.add(c)
}

func (d *drawing) addUneven(c Case) {
	n := d.n
	even := c.Chunks
	for _, c.Scattered = range choices(c.Function.Takes.Scattered) {
		c.Chunks = d.unevenChunks(c)
		c.Count = 1
		for _, c.Root = range d.roots(c) {
			d.add(c)
		}
	}
	c.Scattered = false
	if n == 1 {
		return
	}
	// A rank with nothing to exchange may fall out of step, which only the next call shows.
	next := c
	next.Chunks = even
	next.InPlace = false
	c.Chunks = slices.Clone(even)
	for i := range c.Chunks {
		fromRankZero := i < n && c.Function.Row().Pairwise()
		if fromRankZero || i%n == 0 {
			c.Chunks[i] = 0
		}
	}
	d.add(chain(c, next))
	// In place, a block must leave before another lands on it. A pair that skips its turn can upset that.
	if c.InPlace && c.Function.Row().Pairwise() && n > 2 {
		for peer := 1; peer < min(n, 4); peer++ {
			c.Chunks = slices.Clone(even)
			c.Chunks[n-peer] = 0
			c.Chunks[(n-peer)*n] = 0
			c.Count = rendezvousCount
			c.Repeats = raceRepeats
			d.add(c)
		}
	}
}

// unevenChunks draws block sizes from 0 to 3. One is not 0 and, given two ranks, one is.
func (d *drawing) unevenChunks(c Case) []int {
	n := d.n
	chunks := make([]int, len(c.Chunks))
	set := func(i, amount int) {
		if c.Function.NoSelf && i/n == i%n {
			return
		}
		chunks[i] = amount
		if c.InPlace && c.Function.Row().Pairwise() {
			chunks[i%n*n+i/n] = amount
		}
	}
	for i := range chunks {
		set(i, d.random.IntN(4))
	}
	// These two are in one row, so neither mirrors the other.
	empty := d.random.IntN(n)
	set(empty, 0)
	set((empty+1)%n, 1+d.random.IntN(3))
	return chunks
}

func evenChunks(f Function, n int) []int {
	if !f.Varies {
		return nil
	}
	chunks := slices.Repeat([]int{1}, f.amounts(n))
	for rank := range n {
		if f.NoSelf {
			chunks[rank*n+rank] = 0
		}
	}
	return chunks
}

func (d *drawing) addSubgroups(c Case) {
	for _, c.Tile = range stridedTiles(d.n, slices.Max(d.rankCounts)) {
		d.add(d.sized(c, d.n+1))
	}
}

// addTiming has a rank come late, and has several calls in flight.
func (d *drawing) addTiming(c Case) {
	if d.n == 1 || c.Recording || c.Topology != nil && c.Topology.Sizes != nil {
		return
	}
	late := []int{d.random.IntN(d.n)}
	if c.Function.Barrier() {
		late = upTo(d.n)
	}
	for _, rank := range late {
		delayed := d.sized(c, d.n+1)
		delayed.Late = &rank
		d.add(delayed)
	}
	if c.nonblocking() {
		c.Overlaps = true
		d.add(chain(d.sized(c, eagerCount), d.sized(c, 1), d.sized(c, eagerCount)))
	}
}

func (d *drawing) addIgnored(c Case) {
	row := c.Function.Row()
	hasIgnored := row.Rooted() && !row.OneBuffer() || c.InPlace && !row.Combines || row.Prefix && !c.InPlace
	if c.Function.Takes.Ignored && hasIgnored && !c.Recording {
		for _, c.Ignored = range []Filling{Null, Junk} {
			d.add(d.sized(c, d.n+1))
		}
	}
}

// addViews has each view on every buffer, then on one side only, and then different views on different ranks.
func (d *drawing) addViews(c Case) {
	const count = 6 // no view of so many elements is contiguous by chance
	if !c.Function.Takes.Views || len(d.views) == 1 {
		return
	}
	thorough := c.Topology == nil && !c.Async && (d.n == d.firstFrom(2) || d.n == d.firstFrom(4))
	for _, view := range d.views[1:] {
		if !thorough {
			view = d.views[1+d.random.IntN(len(d.views)-1)]
		}
		d.add(d.sized(c, count).withViews(view, view))
		if !thorough {
			break
		}
		d.add(d.sized(c, rendezvousCount+1).withViews(view, view))
		if !c.Function.Takes.Recording && d.n > 1 {
			lastOnly := d.sized(c, count).withViews(view, view)
			for _, views := range [][]View{lastOnly.SendViews, lastOnly.ReceiveViews} {
				copy(views, slices.Repeat(d.views[:1], d.n-1))
			}
			d.add(lastOnly)
		}
		if !c.oneBuffer() {
			d.add(d.sized(c, count).withViews(d.views[0], view))
			d.add(d.sized(c, count).withViews(view, d.views[0]))
		}
	}
	mixed := d.sized(c, count)
	for range d.n {
		mixed.SendViews = append(mixed.SendViews, d.views[d.random.IntN(len(d.views))])
		mixed.ReceiveViews = append(mixed.ReceiveViews, d.views[d.random.IntN(len(d.views))])
	}
	if c.oneBuffer() {
		mixed.SendViews = nil
	}
	if c.Function.Varies && !c.Function.NoSelf {
		mixed.Chunks = d.unevenChunks(c)
		mixed.Scattered = c.Function.Takes.Scattered
	}
	d.add(mixed)
}

// withViews gives every rank the same two views, and makes the count even if they need that.
func (c Case) withViews(send, receive View) Case {
	everywhere := func(view View) []View {
		if view == Contiguous {
			return nil
		}
		return slices.Repeat([]View{view}, c.Tile.Len())
	}
	c.SendViews, c.ReceiveViews = everywhere(send), everywhere(receive)
	if c.oneBuffer() {
		c.SendViews = nil
	}
	if c.Paired() {
		c.Count += c.Count % 2
	}
	return c
}

// addTypes has every type with every operator on few ranks. On more it has floats, whose rounding then
// depends on the order, and the next few of the others.
func (d *drawing) addTypes(c Case) {
	row := c.Function.Row()
	isAllReduce := row.Combines && row.SameForAll()
	// A library has one table of operators, so the non-blocking forms of one function are enough.
	onTwo := d.n == d.firstFrom(2) && (isAllReduce || !c.nonblocking())
	onThree := d.n == d.firstFrom(3) && isAllReduce && !c.nonblocking()
	everything := !d.minor && (onTwo || onThree)
	for i, t := range d.Types {
		c.Type = t
		rounds := row.Combines && t.Number == Float && d.n > 2
		const period = 12
		inTurn := d.n > 1 && i%period == 2*d.n%period
		if !everything && !rounds && !inTurn {
			continue
		}
		if !row.Combines {
			d.add(d.sized(c, vectorCount))
			continue
		}
		for _, c.Operator = range t.Operators.list() {
			if !everything && c.Operator != Sum {
				break
			}
			for _, c.Extreme = range choices(everything && row.SameForAll() && !c.nonblocking() && c.hasExtremes()) {
				d.add(d.sized(c, vectorCount))
			}
			c.Extreme = false
			if rounds && c.Operator == Sum && row.SameForAll() {
				d.add(d.sized(c, rendezvousCount))
			}
		}
	}
}
