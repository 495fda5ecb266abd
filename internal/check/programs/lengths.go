package programs

import (
	"fmt"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// lengthWatch follows an exchange: where each rank learns the length of each block.
type lengthWatch struct {
	learnt map[blockAt]stepNo
	// needs pairs the arrival of a length with that of its block; about is the block's place in blocks.
	needs  []orderQuery
	blocks []blockAt
}

// blockAt is the block of one call from one member to another, as one rank knows it.
type blockAt struct {
	call           int32
	round          int
	from, to, rank model.Index
}

func (c *checker) watchLengths(n stepNo, chunks []spec.Value) {
	w, call := &c.lengths, c.stepAt(n).Call
	meaning, rank := c.judge.meanings[call], c.owner[n].rank
	if w.learnt == nil {
		w.learnt = map[blockAt]stepNo{}
	}
	for _, chunk := range chunks {
		element, isInput := c.judge.terms.Element(chunk)
		from, isMember := meaning.Members.IndexOf(element.Rank)
		if !isInput || !isMember || element.Rank == c.rank(rank) {
			continue
		}
		slot := element.Slot - c.machine.Parts[call][from].Input
		if slot < 0 || slot >= meaning.InputLen(from) {
			continue
		}
		block := blockAt{call, element.Round, from, meaning.Addressee(from, slot), rank}
		learnt, known := w.learnt[block]
		switch isLength := slot < meaning.Lengths(); {
		case isLength && !known:
			w.learnt[block] = n
		case isLength:
		case !known || learnt == n:
			c.blameLength(n, block)
			return
		case len(w.needs) == 0 || w.needs[len(w.needs)-1].later != n || w.blocks[len(w.blocks)-1] != block:
			w.needs, w.blocks = append(w.needs, orderQuery{learnt, n, int32(len(w.blocks)), true}), append(w.blocks, block)
		}
	}
}

func (c *checker) checkLengthsFirst(order *happensBefore) {
	for _, need := range order.unproven(c.lengths.needs) {
		c.blameLength(need.later, c.lengths.blocks[need.about])
	}
}

func (c *checker) blameLength(n stepNo, block blockAt) {
	members := c.program.Calls[block.call].Members
	c.blame(spec.ProgramLengthsFirst, "length-unknown", func() string {
		return fmt.Sprintf("%s receives the block from rank %d for rank %d before it can know its length",
			c.where(n), members.RankAt(block.from), members.RankAt(block.to))
	}, n)
}
