package waits

import "slices"

// Tangles returns each largest set of two or more nodes that all wait for one another, directly or not.
// The nodes count from 0. Where [Causes] gives some cycles of a tangle, this gives it whole.
// It is Tarjan's search for strongly connected components, without recursion.
func Tangles[Node ~int | ~int32](nodes int, waitsFor func(Node) []Node) [][]Node {
	const unvisited, placed = 0, -1
	var (
		tangles [][]Node
		// order numbers the nodes from 1 as they are reached, and low is the lowest order that each leads back to.
		order = make([]int, nodes)
		low   = make([]int, nodes)
		// tried counts the waits of each node that were followed, and openAt is its position in open.
		tried   = make([]int, nodes)
		openAt  = make([]int, nodes)
		open    []Node
		reached int
	)
	for start := Node(0); int(start) < nodes; start++ {
		if order[start] != unvisited {
			continue
		}
		for path := []Node{start}; len(path) > 0; {
			node := path[len(path)-1]
			if order[node] == unvisited {
				reached++
				order[node] = reached
				low[node] = reached
				openAt[node] = len(open)
				open = append(open, node)
			}
			if awaited := waitsFor(node); tried[node] < len(awaited) {
				next := awaited[tried[node]]
				if order[next] == unvisited {
					path = append(path, next)
					continue
				}
				if order[next] != placed {
					low[node] = min(low[node], low[next])
				}
				tried[node]++
				continue
			}
			path = path[:len(path)-1]
			if low[node] != order[node] {
				continue
			}
			component := open[openAt[node]:]
			open = open[:openAt[node]]
			for _, member := range component {
				order[member] = placed
			}
			if len(component) > 1 {
				tangles = append(tangles, slices.Clone(component))
			}
		}
	}
	return tangles
}
