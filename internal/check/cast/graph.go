package cast

import (
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// node numbers a rank within one graph.
type node int32

// edge is a position in a graph's steps, from 1, so that 0 can mean none.
type edge int32

// graph indexes a schedule's steps as edges that lead away from the root. It reads an inward
// schedule backwards, each step flipped. Its memory follows the steps, not the members.
type graph struct {
	model.Schedule
	inward bool
	// The first `indexed` nodes are the members at those indices: all of them, or none if the
	// steps are too few to be worth it. Other ranks are numbered as they are met.
	indexed int
	// Those of them that are consecutive from first, all or none, take no lookup.
	consecutive int
	first       model.Rank
	anyDown     bool
	nodes       map[model.Rank]node
	ranks       []model.Rank

	firstIn, firstOut []edge // by node
	nextOut           []edge // by edge
	again             map[node][]edge
	marked            []bool // by node: reached, or blamed on a cause
	stack             []node
	batch             [64]loadedEdge
}

// loadedEdge is where an edge leads, the next edge from its sender, and the first from its receiver.
type loadedEdge struct {
	to            node
	beside, below edge
}

// isSparse reports whether a schedule has too few steps to be worth a table of its members.
func isSparse(s model.Schedule) bool { return s.Members.Len() > 4*len(s.Steps)+64 }

func newGraph(s model.Schedule) *graph {
	g := &graph{Schedule: s, inward: s.Op.Inward(), again: map[node][]edge{}, nodes: map[model.Rank]node{}}
	if !isSparse(s) {
		g.indexed = s.Members.Len()
	}
	if tile, ok := s.Members.(model.Tile); ok && tile.Consecutive() {
		g.consecutive, g.first = g.indexed, tile.Root()
	}
	g.anyDown = s.Down.Len() > 0
	g.firstIn, g.firstOut, g.marked = make([]edge, g.indexed), make([]edge, g.indexed), make([]bool, g.indexed)
	g.nextOut = make([]edge, len(s.Steps)+1)
	for _, entry := range s.Entries {
		g.node(entry)
	}
	for e := edge(1); int(e) <= len(s.Steps); e++ {
		g.node(g.step(e).From)
		if to := g.node(g.step(e).To); g.firstIn[to] == 0 {
			g.firstIn[to] = e
		} else {
			g.again[to] = append(g.again[to], e)
		}
	}
	for e := edge(len(s.Steps)); e > 0; e-- {
		from := g.node(g.step(e).From)
		g.nextOut[e], g.firstOut[from] = g.firstOut[from], e
	}
	return g
}

// number is an edge's place in the list as the user wrote it, from 1.
func (g *graph) number(e edge) int {
	if g.inward {
		return len(g.Steps) + 1 - int(e)
	}
	return int(e)
}

func (g *graph) step(e edge) model.Step {
	if g.inward {
		return g.Steps[len(g.Steps)-int(e)].Flip()
	}
	return g.Steps[e-1]
}

func (g *graph) node(rank model.Rank) node {
	if uint(rank-g.first) < uint(g.consecutive) {
		return node(rank - g.first)
	}
	return g.lookUp(rank)
}

func (g *graph) lookUp(rank model.Rank) node {
	if g.indexed > 0 {
		if index, ok := g.Members.IndexOf(rank); ok {
			return node(index)
		}
	}
	n, ok := g.nodes[rank]
	if !ok {
		n = node(len(g.marked))
		g.nodes[rank], g.ranks = n, append(g.ranks, rank)
		g.firstIn, g.firstOut, g.marked = append(g.firstIn, 0), append(g.firstOut, 0), append(g.marked, false)
	}
	return n
}

func (g *graph) rank(n node) model.Rank {
	if int(n) < g.indexed {
		return g.Members.RankAt(model.Index(n))
	}
	return g.ranks[int(n)-g.indexed]
}

func (g *graph) live(n node) bool {
	if int(n) < g.indexed {
		return !g.anyDown || !g.Down.Contains(g.rank(n))
	}
	return g.IsLive(g.rank(n))
}

func (g *graph) out(n node) iter.Seq[edge] {
	return func(yield func(edge) bool) {
		for e := g.firstOut[n]; e != 0 && yield(e); {
			e = g.nextOut[e]
		}
	}
}

// sample is a count of things and the first few of them.
type sample[T any] struct {
	first []T
	count int
}

const sampleSize = 4

func (s *sample[T]) add(item T) {
	s.count++
	if s.count <= sampleSize {
		s.first = append(s.first, item)
	}
}

// flood marks a node, and then the unmarked live members below it, which it returns.
func (g *graph) flood(start node) sample[model.Rank] {
	var below sample[model.Rank]
	g.marked[start] = true
	for g.stack = append(g.stack[:0], start); len(g.stack) > 0 && below.count < sampleSize; {
		top := g.stack[len(g.stack)-1]
		g.stack = g.stack[:len(g.stack)-1]
		for e := range g.out(top) {
			if n := g.node(g.step(e).To); g.mark(n) {
				g.stack = append(g.stack, n)
				below.add(g.step(e).To)
			}
		}
	}
	below.count += g.floodInWaves(g.stack)
	return below
}

// floodInWaves marks and counts what lies below some nodes, in no useful order. A wave takes one
// edge from each of many lists, so that their cache misses overlap.
func (g *graph) floodInWaves(starts []node) (count int) {
	var wave, next []edge
	for _, n := range starts {
		wave = appendEdge(wave, g.firstOut[n])
	}
	for ; len(wave) > 0; wave, next = next, wave[:0] {
		for batch := range slices.Chunk(wave, len(g.batch)) {
			// Loading comes first, with no branch on what is loaded.
			for i, e := range batch {
				g.batch[i].to, g.batch[i].beside = g.node(g.step(e).To), g.nextOut[e]
			}
			for i := range batch {
				g.batch[i].below = g.firstOut[g.batch[i].to]
			}
			for _, loaded := range g.batch[:len(batch)] {
				next = appendEdge(next, loaded.beside)
				if g.mark(loaded.to) {
					next, count = appendEdge(next, loaded.below), count+1
				}
			}
		}
	}
	return count
}

func appendEdge(edges []edge, e edge) []edge {
	if e == 0 {
		return edges
	}
	return append(edges, e)
}

// mark marks a node, and reports true, if it is a live member that is not marked yet.
func (g *graph) mark(n node) bool {
	if g.marked[n] || !g.live(n) {
		return false
	}
	g.marked[n] = true
	return true
}
