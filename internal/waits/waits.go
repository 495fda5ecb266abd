// Package waits is the one wait graph. It follows who waits for whom to the causes of a hang, so that a report
// can blame those and not the bystanders that merely wait behind them. Its nodes may be ranks, threads or calls.
package waits

import (
	"iter"
	"slices"
)

// A Cause is where a chain of waits ends.
type Cause[N comparable] struct {
	// Nodes is a cycle, in which each waits for the next, or else one node that waits for no other.
	Nodes []N
	Cycle bool
}

// Causes follows the waits of each stuck node in turn, depth first, and yields each cause when it is first met.
// WaitsFor lists the nodes that a node waits for, and is asked once for each node that is reached.
// A cycle is yielded for each wait that closes one, so a tangle of cycles gives some of them but not all.
func Causes[N comparable](stuck iter.Seq[N], waitsFor func(N) []N) iter.Seq[Cause[N]] {
	return func(yield func(Cause[N]) bool) {
		w := walk[N]{waitsFor: waitsFor, yield: yield, position: map[N]int{}}
		for start := range stuck {
			if !w.from(start) {
				return
			}
		}
	}
}

// walk is a depth-first search without recursion, since a chain of waits may be a million long.
type walk[N comparable] struct {
	waitsFor func(N) []N
	yield    func(Cause[N]) bool
	// path is the chain that is being followed, and untried the waits of each of its nodes that are still to follow.
	path    []N
	untried [][]N
	// position holds each node that was reached: its place in path, or explained once it has left.
	position map[N]int
}

const explained = -1

// from follows every wait of a node. It reports false if the caller wants no more causes, as visit does.
func (w *walk[N]) from(start N) bool {
	going := w.visit(start)
	for going && len(w.path) > 0 {
		top := len(w.path) - 1
		if len(w.untried[top]) == 0 {
			w.position[w.path[top]] = explained
			w.path = w.path[:top]
			w.untried = w.untried[:top]
			continue
		}
		next := w.untried[top][0]
		w.untried[top] = w.untried[top][1:]
		going = w.visit(next)
	}
	return going
}

func (w *walk[N]) visit(node N) bool {
	if at, reached := w.position[node]; reached {
		return at == explained || w.yield(Cause[N]{Nodes: slices.Clone(w.path[at:]), Cycle: true})
	}
	others := w.waitsFor(node)
	w.position[node] = len(w.path)
	w.path = append(w.path, node)
	w.untried = append(w.untried, others)
	return len(others) > 0 || w.yield(Cause[N]{Nodes: []N{node}})
}
