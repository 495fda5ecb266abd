package traces

import "slices"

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

func (g *graph) successors() adjacency { return g.index(func(e edge) edge { return e }) }

func (g *graph) predecessors() adjacency {
	return g.index(func(e edge) edge { return edge{e.to, e.from} })
}

func (g *graph) index(turn func(edge) edge) adjacency {
	a := adjacency{starts: make([]int32, g.nodes+1), neighbours: make([]node, len(g.edges))}
	for _, e := range g.edges {
		a.starts[turn(e).from]++
	}
	for n := range g.nodes {
		a.starts[n+1] += a.starts[n]
	}
	for _, e := range slices.Backward(g.edges) {
		e = turn(e)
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

// components numbers the strongly connected components from 1, by Kosaraju's two passes.
func (g *graph) components() []int32 {
	component := make([]int32, g.nodes)
	predecessors := g.predecessors()
	count := int32(0)
	for _, top := range slices.Backward(g.postorder()) {
		if component[top] != 0 {
			continue
		}
		count++
		component[top] = count
		for queue := []node{top}; len(queue) > 0; queue = queue[1:] {
			for _, previous := range predecessors.of(queue[0]) {
				if component[previous] == 0 {
					component[previous] = count
					queue = append(queue, previous)
				}
			}
		}
	}
	return component
}

func (g *graph) postorder() []node {
	type visit struct {
		node
		left []node
	}
	successors := g.successors()
	seen := make([]bool, g.nodes)
	order := make([]node, 0, g.nodes)
	var stack []visit
	enter := func(n node) {
		if !seen[n] {
			seen[n] = true
			stack = append(stack, visit{n, successors.of(n)})
		}
	}
	for n := range node(g.nodes) {
		for enter(n); len(stack) > 0; {
			top := &stack[len(stack)-1]
			if len(top.left) == 0 {
				order = append(order, top.node)
				stack = stack[:len(stack)-1]
				continue
			}
			next := top.left[0]
			top.left = top.left[1:]
			enter(next)
		}
	}
	return order
}

// cycleThrough returns a shortest cycle that begins with one of the edges that are picked, or nil.
func (g *graph) cycleThrough(picked []edge) []node {
	component := g.components()
	i := slices.IndexFunc(picked, func(e edge) bool { return component[e.from] == component[e.to] })
	if i < 0 {
		return nil
	}
	successors := g.successors()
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
