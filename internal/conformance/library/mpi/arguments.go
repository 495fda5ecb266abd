package mpi

import (
	"slices"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
)

// An address or a datatype is a number from 0 up, or one of these. The driver has the same.
const (
	inPlace = -1
	null    = -2
	junk    = -3
)

// junkCount stands in for a count that must be ignored.
const junkCount = 12345

// arguments is what one rank passes for one buffer. Both the driver and a reproducer are given these.
type arguments struct {
	// address is in bytes from the start of the memory, and datatype a position in [views].
	address, count, datatype int
	// lists is 0 if the three below are to be passed, and otherwise null or junk.
	lists int
	// An offset is in extents of the datatype or, where each block has a datatype of its own, in bytes.
	counts, offsets, datatypes []int
}

func argumentsOf(c library.Case, m library.Memory, side library.Side) arguments {
	buffer, row := m.Buffers[side], c.Function.Row()
	width := c.ElementType().Width()
	var a arguments
	if len(buffer.Regions) > 0 {
		lowest := slices.MinFunc(buffer.Regions, func(a, b library.Region) int { return a.Start - b.Start })
		a.address = lowest.Start * width
		a.datatype = slices.Index(views, lowest.View)
		a.count = c.Count / elementsPerItem(lowest.View)
	}
	for _, region := range buffer.Regions {
		perItem := elementsPerItem(region.View)
		for _, block := range region.Blocks {
			offset := block.Offset / perItem
			if c.Function.Separate {
				offset = region.Start*width - a.address
			}
			a.count = block.Count / perItem
			a.counts = append(a.counts, a.count)
			a.offsets = append(a.offsets, offset)
			a.datatypes = append(a.datatypes, slices.Index(views, region.View))
		}
	}
	if buffer.Unused && c.Ignored != "" && !row.OneBuffer() {
		// A reduction has one count and one datatype for both buffers, so only the address is ignored.
		a.ignore(c.Ignored, !row.Combines)
	}
	if buffer.Unused && m.InPlace && c.InPlace {
		a.address = inPlace
	}
	return a
}

func elementsPerItem(view library.View) int {
	if view == library.Pairs {
		return 2
	}
	return 1
}

func (a *arguments) ignore(filling library.Filling, all bool) {
	filler, count := null, 0
	if filling == library.Junk {
		filler, count = junk, junkCount
	}
	a.address = filler
	if all {
		a.count = count
		a.datatype = filler
		a.lists = filler
	}
}

// The kinds of topology, as the driver numbers them.
const (
	noTopology = iota
	grid
	graph
	distributedGraph
)

// topologyLists gives the two lists that a rank passes to MPI_Cart_create, MPI_Graph_create or
// MPI_Dist_graph_create_adjacent.
func topologyLists(t *library.Topology, rank int) (kind int, first, second []int) {
	switch {
	case t == nil:
		return noTopology, nil, nil
	case t.Directed:
		return distributedGraph, t.Sources(rank), t.Destinations(rank)
	case t.Sizes != nil:
		for _, periodic := range t.Periodic {
			second = append(second, bit(periodic))
		}
		return grid, t.Sizes, second
	}
	for _, destinations := range t.Edges {
		second = append(second, destinations...)
		first = append(first, len(second))
	}
	return graph, first, second
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
