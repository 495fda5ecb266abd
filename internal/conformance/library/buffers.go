package library

import (
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/internal/collective"
)

const (
	// guardElements is the length of the guard at each end of a region.
	guardElements = 256
	// gapElements is the length of the gap between scattered blocks. It is even, for the views that pair elements.
	gapElements = 4
	// alignment is the multiple of elements at which a region starts, unless its view is [Offset].
	alignment = 64
)

// Side is the send or the receive buffer.
type Side int

// The positions in [Memory.Buffers].
const (
	SendSide Side = iota
	ReceiveSide
)

func (s Side) String() string { return [...]string{"send buffer", "receive buffer"}[s] }

// Memory is one rank's part in a call: one stretch of bytes, in which all but the blocks is guard.
type Memory struct {
	// Bytes is what the memory holds before the call.
	Bytes   []byte
	Buffers [2]Buffer
	// InPlace is true where this rank has one buffer for both, as with MPI_IN_PLACE.
	InPlace bool
}

// Buffer is what one argument of a call refers to.
type Buffer struct {
	// Regions has one for all blocks, or one for each if the function keeps them separate.
	Regions []Region
	// Unused is true if the call has no business with this buffer on this rank.
	Unused bool
}

// Region is an array of elements, seen through a view, between two guards.
type Region struct {
	// Start is the region's place in the memory, and Length how many elements the view shows.
	Start, Length int
	View          View
	Blocks        []Block
}

// Block is the part of a region that goes to or comes from one rank. Its numbers count elements.
type Block struct {
	Offset, Count int
	// IsInput is true if the block starts as the rank's input, from Index on.
	IsInput bool
	Index   int
	// Want, if it has any ranks, is what the block must hold after the call.
	Want Sources
	// Spoilt is true if the call may leave anything in the block, but for its first Want.Count elements.
	Spoilt bool
}

// Sources is Count elements of the inputs of the ranks from Begin up to End, from Index on, combined in rank order.
type Sources struct{ Begin, End, Index, Count int }

// place is where a scalar of a block lies in memory, counted in scalars.
func (r *Region) place(b *Block, i, lanes int) int {
	if lanes == 1 {
		return r.Start + r.View.place(b.Offset+i, r.Length)
	}
	return (r.Start+r.View.place(b.Offset+i/lanes, r.Length))*lanes + i%lanes
}

// End is the place in memory just past the region.
func (r *Region) End() int { return r.Start + r.View.span(r.Length) }

// blocks lists a buffer's blocks in the order of their ranks.
func (b Buffer) blocks() (blocks []*Block) {
	for _, region := range b.Regions {
		for i := range region.Blocks {
			blocks = append(blocks, &region.Blocks[i])
		}
	}
	return blocks
}

// Memories lays out and fills the memory of each member, for the case's first call.
func (c Case) Memories() []Memory {
	v := c.Values()
	memories := make([]Memory, c.Tile.Len())
	for rank := range memories {
		m, elements := c.layOut(rank)
		c.assignRoles(&m, rank)
		m.Bytes = make([]byte, elements*v.Type.Width())
		v.fill(m.Bytes, rank)
		for _, buffer := range m.Buffers {
			for _, region := range buffer.Regions {
				v.storeInputs(m.Bytes, rank, &region)
			}
		}
		memories[rank] = m
	}
	return memories
}

func (v *Values) storeInputs(memory []byte, rank int, region *Region) {
	lanes := v.Type.Lanes
	for _, block := range region.Blocks {
		if !block.IsInput {
			continue
		}
		for i := range block.Count * lanes {
			v.Type.store(memory, region.place(&block, i, lanes), v.input(rank, block.Index*lanes+i))
		}
	}
}

// layOut places a rank's regions, and returns the size of its memory in elements.
func (c Case) layOut(rank int) (m Memory, elements int) {
	row := c.Function.Row()
	m.InPlace = c.oneBuffer() || c.InPlace && (rank == c.Root || !row.Rooted())
	for _, side := range []Side{SendSide, ReceiveSide} {
		sizes := scaled(c.blocks(side, rank), c.Count)
		switch {
		case side == SendSide && c.oneBuffer():
			continue
		case side == ReceiveSide && c.shrinksInPlace():
			sizes = []int{sum(c.blocks(SendSide, rank)) * c.Count}
		}
		regions := c.regionsOf(sizes, c.ViewOf(side, rank))
		for i := range regions {
			if c.Scattered {
				i = len(regions) - 1 - i
			}
			regions[i].Start = roundUp(elements + guardElements)
			if regions[i].View == Offset {
				regions[i].Start++
			}
			elements = regions[i].End() + guardElements
		}
		m.Buffers[side].Regions = regions
	}
	return m, roundUp(elements)
}

func roundUp(elements int) int { return (elements + alignment - 1) / alignment * alignment }

// shrinksInPlace is true of a reduce-scatter whose result replaces the start of its input.
func (c Case) shrinksInPlace() bool {
	return c.InPlace && c.Function.Row().Input == collective.Buffer{Blocks: collective.Each}
}

func (c Case) regionsOf(sizes []int, view View) []Region {
	if c.Function.Separate {
		regions := make([]Region, len(sizes))
		for i, size := range sizes {
			regions[i] = Region{Length: size, View: view, Blocks: []Block{{Count: size}}}
			if c.Function.Takes.Scattered && i%2 == 1 {
				regions[i].View = Contiguous // MPI_Alltoallw has a datatype for each block
			}
		}
		return regions
	}
	region := Region{View: view, Blocks: make([]Block, len(sizes))}
	for i := range sizes {
		if c.Scattered && len(sizes) > 1 {
			i = len(sizes) - 1 - i
			region.Length += gapElements
		}
		region.Blocks[i] = Block{Offset: region.Length, Count: sizes[i]}
		region.Length += sizes[i]
	}
	return []Region{region}
}

// assignRoles says which blocks hold the rank's input, and what the call must leave in each.
func (c Case) assignRoles(m *Memory, rank int) {
	row := c.Function.Row()
	isRoot := rank == c.Root
	send, receive := &m.Buffers[SendSide], &m.Buffers[ReceiveSide]
	inputs, outputs := send.blocks(), receive.blocks()
	switch {
	case !row.Input.IsAt(isRoot):
		inputs = nil
		send.Unused = true
	case m.InPlace && row.Input.RootOnly && !row.OneBuffer():
		outputs = nil // the root's block stays in its send buffer
		receive.Unused = true
	case m.InPlace && row.Input.Blocks == collective.Own:
		inputs = outputs[rank : rank+1]
		send.Unused = true
	case m.InPlace:
		inputs = outputs
		send.Unused = true
	}
	index := 0
	for _, block := range inputs {
		block.IsInput = true
		block.Index = index
		block.Spoilt = c.shrinksInPlace() || c.Function.Overwrites
		index += block.Count
	}
	if !row.Output.IsAt(isRoot) {
		receive.Unused = !c.Function.Overwrites
		return
	}
	sizes := c.blocks(ReceiveSide, rank)
	for i, block := range outputs {
		block.Want = c.sourcesOf(rank, i, sizes[i]*c.Count)
		if row.Prefix && block.Want.End == 0 && !m.InPlace {
			// Rank 0 of an exclusive scan gets an undefined value. Only in place must its buffer stay as it was.
			block.Spoilt = true
			receive.Unused = true
		}
	}
}

// sourcesOf is the meaning of one block of a rank's output, which has count elements.
func (c Case) sourcesOf(rank, block, count int) Sources {
	row := c.Function.Row()
	var s Sources
	sentAs := rank
	if c.Topology == nil {
		s.Begin, s.End = row.Sources(collective.Position{Members: c.Tile.Len(), Root: c.Root, Member: rank, Block: block})
	} else if from := c.Topology.Sources(rank)[block]; from != nobody {
		s.Begin, s.End = from, from+1
		sentAs = c.Topology.sentAs(rank, block)
	}
	if s.Begin == s.End {
		return Sources{}
	}
	if row.Input.PerMember() {
		s.Index = sum(c.blocks(SendSide, s.Begin)[:sentAs]) * c.Count
	}
	s.Count = count
	return s
}

// Blocks yields every block of both buffers, with its region.
func (m Memory) Blocks() iter.Seq2[Region, Block] {
	return func(yield func(Region, Block) bool) {
		for _, region := range slices.Concat(m.Buffers[SendSide].Regions, m.Buffers[ReceiveSide].Regions) {
			for _, block := range region.Blocks {
				if !yield(region, block) {
					return
				}
			}
		}
	}
}
