package traces

import (
	"slices"

	"github.com/tilecheck/tilecheck/internal/waits"
)

// node is an event's position in its trace or, past those, a junction: a point that stands for "all of
// these", so that many events can precede many others without an edge for each pair.
type node int32

type edge struct{ from, to node }

// graph is a happens-before relation.
type graph struct {
	nodes int
	edges []edge
}

func (g *graph) junction() node {
	g.nodes++
	return node(g.nodes - 1)
}

func (g *graph) add(from, to node) { g.edges = append(g.edges, edge{from, to}) }

// adjacency lists the neighbours of each node.
type adjacency struct {
	starts     []int32
	neighbours []node
}

func (a adjacency) of(n node) []node { return a.neighbours[a.starts[n]:a.starts[n+1]] }

func (g *graph) successors() adjacency {
	a := adjacency{starts: make([]int32, g.nodes+1), neighbours: make([]node, len(g.edges))}
	for _, e := range g.edges {
		a.starts[e.from]++
	}
	for n := range g.nodes {
		a.starts[n+1] += a.starts[n]
	}
	for _, e := range slices.Backward(g.edges) {
		a.starts[e.from]--
		a.neighbours[a.starts[e.from]] = e.to
	}
	return a
}

// sorted returns the nodes in topological order, without those that are on a cycle or behind one.
func (g *graph) sorted(successors adjacency) []node {
	waiting := make([]int32, g.nodes)
	for _, e := range g.edges {
		waiting[e.to]++
	}
	order := make([]node, 0, g.nodes)
	for n := range node(g.nodes) {
		if waiting[n] == 0 {
			order = append(order, n)
		}
	}
	for i := 0; i < len(order); i++ {
		for _, next := range successors.of(order[i]) {
			waiting[next]--
			if waiting[next] == 0 {
				order = append(order, next)
			}
		}
	}
	return order
}

// cycleThrough returns a shortest cycle that begins with one of the edges that are picked, or nil.
func (g *graph) cycleThrough(picked []edge) []node {
	successors := g.successors()
	tangleOf := make([]int, g.nodes) // from 1, and 0 for a node that is on no cycle
	for i, tangle := range waits.Tangles(g.nodes, successors.of) {
		for _, n := range tangle {
			tangleOf[n] = i + 1
		}
	}
	i := slices.IndexFunc(picked, func(e edge) bool {
		return e.from == e.to || tangleOf[e.from] > 0 && tangleOf[e.from] == tangleOf[e.to]
	})
	if i < 0 {
		return nil
	}
	first := picked[i]
	cameFrom := map[node]node{first.to: first.to}
	for queue := []node{first.to}; queue[0] != first.from; queue = queue[1:] {
		for _, next := range successors.of(queue[0]) {
			if _, seen := cameFrom[next]; !seen {
				cameFrom[next] = queue[0]
				queue = append(queue, next)
			}
		}
	}
	path := []node{first.from}
	for n := first.from; n != first.to; n = cameFrom[n] {
		path = append(path, cameFrom[n])
	}
	slices.Reverse(path)
	return path
}
