package library

import (
	"errors"
	"fmt"
	"slices"
)

// Topology says who neighbours whom: a Cartesian grid if it has sizes, and otherwise a graph.
type Topology struct {
	Sizes    []int  `json:"sizes,omitempty"`
	Periodic []bool `json:"periodic,omitempty"`
	// Edges lists, for each rank, those that it sends to. Unless Directed, each of them also sends to it.
	Edges    [][]int `json:"edges,omitempty"`
	Directed bool    `json:"directed,omitempty"`
}

// nobody is the neighbour past the edge of a grid, as MPI_PROC_NULL.
const nobody = -1

const maxDimensions = 8

// Destinations lists whom a rank sends each of its blocks to.
func (t *Topology) Destinations(rank int) []int {
	if t.Sizes == nil {
		return t.Edges[rank]
	}
	neighbours := make([]int, 2*len(t.Sizes))
	stride := 1
	for dimension, size := range slices.Backward(t.Sizes) {
		here := rank / stride % size
		for direction, there := range []int{here - 1, here + 1} {
			neighbour := rank + ((there+size)%size-here)*stride
			if !t.Periodic[dimension] && (there < 0 || there == size) {
				neighbour = nobody
			}
			neighbours[2*dimension+direction] = neighbour
		}
		stride *= size
	}
	return neighbours
}

// Sources lists whom a rank receives each of its blocks from.
func (t *Topology) Sources(rank int) []int {
	if !t.Directed {
		return t.Destinations(rank)
	}
	var sources []int
	for source, destinations := range slices.Backward(t.Edges) {
		if slices.Contains(destinations, rank) {
			sources = append(sources, source)
		}
	}
	return sources
}

// sentAs is the place, among its sender's blocks, of one block that a rank receives. In a grid, what comes
// from below was sent upwards, even where one rank is both neighbours (MPI 4.0, section 8.6).
func (t *Topology) sentAs(rank, block int) int {
	if t.Sizes != nil {
		return block ^ 1
	}
	return slices.Index(t.Edges[t.Sources(rank)[block]], rank)
}

func (t *Topology) validate(n int) error {
	if t.Sizes != nil {
		ranks := 1
		for _, size := range t.Sizes {
			ranks = min(ranks*min(max(size, 0), n+1), n+1)
		}
		if ranks != n || len(t.Sizes) == 0 || len(t.Sizes) > maxDimensions || len(t.Periodic) != len(t.Sizes) ||
			t.Edges != nil || t.Directed {
			return fmt.Errorf(`a grid takes up to %d "sizes" whose product is the number of ranks, `+
				`and as many flags in "periodic"`, maxDimensions)
		}
		return nil
	}
	if len(t.Edges) != n || t.Periodic != nil {
		return errors.New(`a graph takes a list in "edges" for each rank`)
	}
	for rank, destinations := range t.Edges {
		for i, to := range destinations {
			repeated := slices.Index(destinations, to) < i
			if to < 0 || to >= n || repeated || !t.Directed && !slices.Contains(t.Edges[to], rank) {
				return fmt.Errorf("the edge from %d to %d leaves the graph, is repeated, or lacks its way back", rank, to)
			}
		}
	}
	return nil
}

// class names the kind of topology. Libraries go wrong where one rank is both neighbours in a dimension.
func (t *Topology) class() string {
	switch {
	case t.Directed:
		return "distributed graph"
	case t.Sizes == nil:
		return "graph"
	}
	for dimension, size := range t.Sizes {
		if t.Periodic[dimension] && size <= 2 {
			return "grid with a periodic dimension of 1 or 2"
		}
	}
	return "grid"
}

func (t *Topology) String() string {
	switch {
	case t.Sizes != nil:
		return fmt.Sprintf("grid %v, periodic %v", t.Sizes, t.Periodic)
	case t.Directed:
		return fmt.Sprint("distributed graph ", t.Edges)
	}
	return fmt.Sprint("graph ", t.Edges)
}

// topologiesOf lists topologies of n ranks, the plainest first.
func topologiesOf(n int) []*Topology {
	rows := 1
	for divisor := 2; divisor*divisor <= n; divisor++ {
		if n%divisor == 0 {
			rows = divisor
		}
	}
	star := make([][]int, n)
	onwards := make([][]int, n)
	for rank := range n {
		star[rank] = []int{}
		onwards[rank] = []int{}
	}
	for rank := n - 1; rank > 0; rank-- {
		star[0] = append(star[0], rank)
		star[rank] = []int{0}
	}
	// Each rank sends to up to two later ones, and rank 0 also to itself. Of four or more, the last is left alone.
	linked := n
	if n >= 4 {
		linked--
	}
	for rank := range linked {
		for to := min(rank+2, linked-1); to > rank; to-- {
			onwards[rank] = append(onwards[rank], to)
		}
	}
	onwards[0] = append(onwards[0], 0)
	return []*Topology{
		{Sizes: []int{n}, Periodic: []bool{false}},
		{Sizes: []int{n}, Periodic: []bool{true}},
		{Sizes: []int{rows, n / rows}, Periodic: []bool{true, false}},
		{Edges: star},
		{Edges: onwards, Directed: true},
	}
}
