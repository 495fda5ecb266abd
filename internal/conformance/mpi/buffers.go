package mpi

import (
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// guardElements is the length of the guard at each end of a buffer; gapElements, between blocks.
const guardElements, gapElements = 256, 3

// side is the send or the receive buffer.
type side int

const (
	sendSide side = iota
	receiveSide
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
	// offset is from the address that the library is given, so the first guard's is negative.
	offset, length int
	first          element
	// want is what the first element of an output must be made of.
	want []origin
}

// buffer is the memory behind one argument of a call.
type buffer struct {
	segments []segment
	// counts and offsets place each block, in elements.
	counts, offsets []int
	// chunks holds the index in segments of each chunk, block by block.
	chunks [][]int
}

// layOut arranges blocks of chunks between guards. Every segment starts as filler.
func (c Case) layOut(v values, rank int, s side, blocks []int) buffer {
	b := buffer{counts: scaled(blocks, c.Count), offsets: make([]int, len(blocks)), chunks: make([][]int, len(blocks))}
	offset := -guardElements
	add := func(r role, length int) {
		first := v.filler(rank, s, offset+guardElements)
		b.segments = append(b.segments, segment{role: r, offset: offset, length: length, first: first})
		offset += length
	}
	add(guard, guardElements)
	for i := range blocks {
		if c.Scattered && len(blocks) > 1 {
			i = len(blocks) - 1 - i
			add(guard, gapElements)
		}
		b.offsets[i] = offset
		for range blocks[i] * min(c.Count, 1) {
			b.chunks[i] = append(b.chunks[i], len(b.segments))
			add(unused, c.Count)
		}
	}
	add(guard, guardElements)
	return b
}

// memory is one rank's part in a case: what its buffers hold before the call, and should hold after.
type memory struct {
	buffers [2]buffer
	// inPlace is set where this rank passes MPI_IN_PLACE.
	inPlace bool
}

func (c Case) memories() []memory {
	v, meaning := c.values(), c.meaning()
	memories := make([]memory, c.Tile.Len())
	for rank := range memories {
		memories[rank] = c.memoryOf(rank, v, meaning)
	}
	return memories
}

func (c Case) memoryOf(rank int, v values, meaning meaning) memory {
	f, isRoot := c.Function, rank == c.Root
	inPlace := c.InPlace && (isRoot || !f.op.Rooted())
	receiveBlocks := c.receiveBlocks(rank)
	if inPlace && f.send == every {
		receiveBlocks = c.sendBlocks(rank) // a reduce-scatter's result replaces the start of its input
	}
	send, receive := c.layOut(v, rank, sendSide, c.sendBlocks(rank)), c.layOut(v, rank, receiveSide, receiveBlocks)

	holder, inputs := send, slices.Concat(send.chunks...)
	outputs := slices.Concat(receive.chunks...)
	outputs = outputs[:min(len(outputs), sum(c.receiveBlocks(rank)))]
	switch {
	case !isRoot && (f.send == rootWhole || f.send == rootEvery):
		inputs = nil
	case !isRoot && (f.receive == rootWhole || f.receive == rootEvery):
		outputs = nil
	case inPlace && f.send == rootEvery:
		outputs = nil // the root's block stays in its send buffer
	case inPlace && f.send == own:
		holder, inputs = receive, receive.chunks[rank]
	case inPlace || f.oneBuffer():
		holder, inputs = receive, slices.Concat(receive.chunks...)
	}
	for chunk, at := range inputs {
		s := &holder.segments[at]
		s.role, s.first = input, v.input(origin{rank, chunk * c.Count})
		if inPlace && f.send == every {
			s.role = unspecified
		}
	}
	for chunk, at := range outputs {
		s := &receive.segments[at]
		if s.role, s.want = output, meaning(rank, chunk); len(s.want) == 0 {
			s.role = unspecified // rank 0 of an exclusive scan
		}
	}
	return memory{[2]buffer{send, receive}, inPlace}
}

// meaning gives the inputs that the first element of a chunk of a rank's output is made of, in order.
type meaning func(rank, chunk int) []origin

func (c Case) meaning() meaning {
	n := c.Tile.Len()
	call := model.Call{Op: c.Function.op, Members: firstRanks(n), Root: model.Rank(c.Root), Count: 1}
	if c.Function.varies && call.Op.Pairwise() {
		call.Matrix = slices.Collect(slices.Chunk(c.Chunks, n))
	} else if c.Function.varies {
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
