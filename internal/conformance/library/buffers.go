package library

import (
	"slices"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// GuardElements is the length of the guard at each end of a buffer.
const GuardElements = 256

// gapElements is the length of the guard between scattered blocks.
const gapElements = 3

// side is the send or the receive buffer.
type side int

// The positions in [Memory.Buffers].
const (
	SendSide side = iota
	ReceiveSide
)

func (s side) String() string { return [...]string{"send buffer", "receive buffer"}[s] }

// role is what a call may do to a segment.
type role int

const (
	guard       role = iota // nothing
	unused                  // nothing: the buffer is not significant on this rank
	input                   // read it
	output                  // fill it with the result
	unspecified             // anything
)

// segment is a stretch of a buffer whose elements count up by one from the first.
type segment struct {
	role role
	// Offset is from the address that the library is given, so the first guard's is negative.
	Offset, Length int
	First          Element
	// want is what the first element of an output must be made of.
	want []origin
}

// buffer is the memory behind one argument of a call.
type buffer struct {
	Segments []segment
	// Counts and Offsets place each block, in elements.
	Counts, Offsets []int
	// chunks holds the index in segments of each chunk, block by block.
	chunks [][]int
}

// layOut arranges blocks of chunks between guards. Every segment starts as filler.
func (c Case) layOut(v values, rank int, s side, blocks []int) buffer {
	b := buffer{Counts: scaled(blocks, c.Count), Offsets: make([]int, len(blocks)), chunks: make([][]int, len(blocks))}
	offset := -GuardElements
	add := func(r role, length int) {
		first := v.filler(rank, s, offset+GuardElements)
		b.Segments = append(b.Segments, segment{role: r, Offset: offset, Length: length, First: first})
		offset += length
	}
	add(guard, GuardElements)
	for i := range blocks {
		if c.Scattered && len(blocks) > 1 {
			i = len(blocks) - 1 - i
			add(guard, gapElements)
		}
		b.Offsets[i] = offset
		for range blocks[i] * min(c.Count, 1) {
			b.chunks[i] = append(b.chunks[i], len(b.Segments))
			add(unused, c.Count)
		}
	}
	add(guard, GuardElements)
	return b
}

// Memory is one rank's part in a case: what its buffers hold before the call, and should hold after.
type Memory struct {
	Buffers [2]buffer
	// InPlace is true where this rank has one buffer for both, as with MPI_IN_PLACE.
	InPlace bool
}

// Memories lays out the buffers of each member.
func (c Case) Memories() []Memory {
	v, meaning := c.values(), c.meaning()
	memories := make([]Memory, c.Tile.Len())
	for rank := range memories {
		memories[rank] = c.memoryOf(rank, v, meaning)
	}
	return memories
}

func (c Case) memoryOf(rank int, v values, meaning meaning) Memory {
	f, isRoot := c.Function, rank == c.Root
	row := f.Row()
	inPlace := c.InPlace && (isRoot || !row.Rooted())
	// In place, a reduce-scatter's result replaces the start of its input.
	shrinks := inPlace && row.Input == collective.Buffer{Blocks: collective.Each}
	receiveBlocks := c.receiveBlocks(rank)
	if shrinks {
		receiveBlocks = c.sendBlocks(rank)
	}
	send, receive := c.layOut(v, rank, SendSide, c.sendBlocks(rank)), c.layOut(v, rank, ReceiveSide, receiveBlocks)

	holder, inputs := send, slices.Concat(send.chunks...)
	outputs := slices.Concat(receive.chunks...)
	outputs = outputs[:min(len(outputs), sum(c.receiveBlocks(rank)))]
	switch {
	case !row.Input.IsAt(isRoot):
		inputs = nil
	case !row.Output.IsAt(isRoot):
		outputs = nil
	case inPlace && row.Input.RootOnly:
		outputs = nil // the root's block stays in its send buffer
	case inPlace && row.Input.Blocks == collective.Own:
		holder, inputs = receive, receive.chunks[rank]
	case inPlace || row.OneBuffer():
		holder, inputs = receive, slices.Concat(receive.chunks...)
	}
	for chunk, at := range inputs {
		s := &holder.Segments[at]
		s.role, s.First = input, v.input(origin{rank, chunk * c.Count})
		if shrinks {
			s.role = unspecified
		}
	}
	for chunk, at := range outputs {
		s := &receive.Segments[at]
		s.role, s.want = output, meaning(rank, chunk)
		if len(s.want) == 0 {
			s.role = unspecified // rank 0 of an exclusive scan
		}
	}
	return Memory{[2]buffer{send, receive}, inPlace}
}

// meaning gives the inputs that the first element of a chunk of a rank's output is made of, in order.
type meaning func(rank, chunk int) []origin

func (c Case) meaning() meaning {
	n := c.Tile.Len()
	call := model.Call{Op: c.Function.Op, Members: firstRanks(n), Root: model.Rank(c.Root), Count: 1}
	if c.Function.Varies && call.Op.Pairwise() {
		call.Matrix = slices.Collect(slices.Chunk(c.Chunks, n))
	} else if c.Function.Varies {
		call.Counts = c.Chunks
	}
	m, err := spec.NewMeaning(call)
	if err != nil {
		panic(err) // a valid case is a valid call
	}
	return func(rank, chunk int) (origins []origin) {
		for member, slot := range m.Contributions(m.Want(model.Index(rank), chunk)) {
			origins = append(origins, origin{int(member), slot * c.Count})
		}
		return origins
	}
}
