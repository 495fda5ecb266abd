package library

import (
	"slices"

	"github.com/tilecheck/tilecheck/internal/collective"
)

func (c Case) chunksAt(i int) int {
	if len(c.Chunks) == 0 {
		return 1
	}
	return c.Chunks[i]
}

// blocks gives the size, in chunks, of each block of one of a rank's buffers.
func (c Case) blocks(side Side, rank int) []int {
	shape := [...]collective.Buffer{c.Function.Row().Input, c.Function.Row().Output}[side]
	switch {
	case c.Function.Barrier():
		return nil
	case shape.Blocks == collective.Whole:
		return []int{1}
	case shape.Blocks == collective.Own:
		return []int{c.chunksAt(rank)}
	}
	n := c.Tile.Len()
	var blocks []int
	for _, peer := range c.peers(side, rank) {
		switch {
		case peer == nobody:
			blocks = append(blocks, 1)
		case shape.Blocks == collective.Each:
			blocks = append(blocks, c.chunksAt(peer))
		case side == SendSide:
			blocks = append(blocks, c.chunksAt(rank*n+peer))
		default:
			blocks = append(blocks, c.chunksAt(peer*n+rank))
		}
	}
	return blocks
}

// peers lists the rank that each block is for, or from, in a buffer that has several.
func (c Case) peers(side Side, rank int) []int {
	switch {
	case c.Topology == nil:
		return upTo(c.Tile.Len())
	case side == SendSide:
		return c.Topology.Destinations(rank)
	}
	return c.Topology.Sources(rank)
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// MostChunks is the size of the largest buffer.
func (c Case) MostChunks() int {
	most := 0
	for rank := range c.Tile.Len() {
		most = max(most, sum(c.blocks(SendSide, rank)), sum(c.blocks(ReceiveSide, rank)))
	}
	return most
}

// bytes is the size of the data in the largest buffer.
func (c Case) bytes() int { return c.MostChunks() * c.Count * c.ElementType().Width() }

// hasIdleRank reports whether some rank neither sends nor receives, although another does.
func (c Case) hasIdleRank() bool {
	idle := func(rank int) bool { return sum(c.blocks(SendSide, rank))+sum(c.blocks(ReceiveSide, rank)) == 0 }
	return c.bytes() > 0 && slices.ContainsFunc(upTo(c.Tile.Len()), idle)
}

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}

// oneBuffer reports whether no rank has a send buffer.
func (c Case) oneBuffer() bool { return c.Function.Overwrites || c.Function.Row().OneBuffer() }

func scaled(numbers []int, factor int) []int {
	products := make([]int, len(numbers))
	for i, n := range numbers {
		products[i] = n * factor
	}
	return products
}
