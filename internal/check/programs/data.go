package programs

import (
	"fmt"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// payload numbers the chunks of a message in a payloadPool.
type payload int32

// lentPayload stands for chunks that are still in the sender's buffer.
const lentPayload payload = -1

// payloadPool reuses the storage of messages that were received.
type payloadPool struct {
	chunks [][]spec.Value
	free   []payload
}

func (p *payloadPool) put(chunks []spec.Value) payload {
	if len(p.free) == 0 {
		p.free, p.chunks = append(p.free, payload(len(p.chunks))), append(p.chunks, nil)
	}
	id := p.free[len(p.free)-1]
	p.free, p.chunks[id] = p.free[:len(p.free)-1], append(p.chunks[id][:0], chunks...)
	return id
}

// take returns chunks that are valid until the next put.
func (p *payloadPool) take(id payload) []spec.Value {
	p.free = append(p.free, id)
	return p.chunks[id]
}

func (c *programCheck) perform(s *strand, received parcel) payload {
	step, n := s.step(), s.at()
	if step.Lend {
		s.lent = true
		return lentPayload
	}
	var message []spec.Value
	written := step.Len()
	if step.Kind.Receives() {
		message = c.open(received, n)
		written = min(written, len(message))
	}
	if step.Kind.Reads() {
		c.checkWritten(n, step.Src, step.Len())
	}
	if step.Kind == program.Combine {
		c.checkWritten(n, step.Dst, step.Len())
	}
	if c.over {
		return c.payloads.put(nil)
	}
	result := c.machine.Do(s.rank, step, message)
	for len(c.maker) < c.judge.terms.Len() {
		c.maker = append(c.maker, n)
	}
	for i := 0; i < written && step.Kind.Writes() && !c.stopped(); i++ {
		if cell, ok := c.machine.Cell(s.rank, step.Dst.Plus(i)); ok {
			c.writer[cell] = n
		}
	}
	if !step.Kind.Sends() {
		return lentPayload
	}
	return c.payloads.put(result)
}

// open returns the chunks of a message, and checks that its two ends belong together.
func (c *programCheck) open(message parcel, receiver stepNo) (chunks []spec.Value) {
	send, receive := c.stepAt(message.sender), c.stepAt(receiver)
	if message.payload == lentPayload {
		c.checkWritten(message.sender, send.Src, send.Len())
		chunks = c.machine.Do(c.owner[message.sender].rank, send, nil)
	} else {
		chunks = c.payloads.take(message.payload)
	}
	switch {
	case send.Call != receive.Call:
		c.blame(spec.ProgramMatching, "cross-talk", func() string {
			return fmt.Sprintf("%s, in %s, takes the message that %s sends for %s: both use tag %d",
				c.where(receiver), c.callName(receive), c.where(message.sender), c.callName(send), send.Tag)
		}, receiver, message.sender)
	case c.program.Calls[receive.Call].Op == model.Exchange:
		c.watchLengths(receiver, chunks)
	}
	if send.Count != receive.Count {
		kind := spec.Kind("too-short")
		if send.Count > receive.Count {
			kind = "too-long"
		}
		c.blame(spec.ProgramSizes, kind, func() string {
			return fmt.Sprintf("%s expects %s, but %s sends %d", c.where(receiver),
				words.Count(int(receive.Count), "chunk"), c.where(message.sender), send.Count)
		}, receiver, message.sender)
	}
	return chunks
}

func (c *programCheck) callName(step *program.Step) string {
	return fmt.Sprintf("call %d (%s)", step.Call, c.program.Calls[step.Call].Op)
}

// blame records a finding against the ranks of some steps.
func (c *programCheck) blame(law spec.Law, kind spec.Kind, message func() string, steps ...stepNo) {
	c.findings.AddFunc(spec.Finding{Law: law, Kind: kind, Ranks: c.ranksOf(steps)}, message)
}

func (r *programRun) ranksOf(steps []stepNo) (ranks []model.Rank) {
	var seen model.RankSet
	for _, n := range steps {
		if rank := r.rank(r.owner[n].rank); !seen.Contains(rank) {
			seen.Add(rank)
			ranks = append(ranks, rank)
		}
	}
	return ranks
}

func (c *programCheck) checkWritten(n stepNo, first program.Slot, count int) {
	for i := 0; i < count && !c.stopped(); i++ {
		cell, ok := c.machine.Cell(c.owner[n].rank, first.Plus(i))
		if ok && c.machine.Memory[cell] == spec.Undefined && c.writer[cell] == noStep {
			c.blame(spec.DataDefined, "unwritten", func() string {
				return fmt.Sprintf("%s reads %v, which nothing wrote", c.where(n), first.Plus(i))
			}, n)
			return
		}
	}
}

// InBounds checks [spec.ProgramBounds], which needs no run.
func InBounds(p *program.Program, layout *program.Layout) (findings spec.Findings) {
	blame := func(id program.StepID, kind spec.Kind, what string) {
		findings.AddFunc(spec.Finding{Law: spec.ProgramBounds, Kind: kind, Ranks: []model.Rank{p.Ranks[id.Rank].Rank}},
			func() string { return p.Where(id) + " " + what })
	}
	check := func(id program.StepID, verb string, first program.Slot, count int) {
		length := layout.Len(id.Rank, first.Buffer)
		if count == 0 || first.Offset >= 0 && int(first.Offset)+count <= length {
			return
		}
		if first.Offset >= 0 {
			first = first.Buffer.At(max(length, int(first.Offset)))
		}
		if length == 0 && first.Buffer != program.Scratch {
			blame(id, "no-buffer", fmt.Sprintf("%s %v, but the collective gives this rank no %v", verb, first, first.Buffer))
		} else {
			blame(id, "out-of-bounds", fmt.Sprintf("%s %v, but the buffer has %s", verb, first, words.Count(length, "chunk")))
		}
	}
	for id, step := range p.Steps {
		if step.Count < 0 && step.Kind != program.Nop {
			blame(id, "negative-count", fmt.Sprintf("has a count of %d", step.Count))
		}
		if step.Kind.Reads() {
			check(id, "reads", step.Src, step.Len())
		}
		if step.Kind.Writes() {
			check(id, "writes", step.Dst, step.Len())
		}
	}
	return findings
}

// lengthWatch follows an exchange: where each rank learns the length of each block.
type lengthWatch struct {
	learnt map[blockAt]stepNo
	// needs pairs the arrival of a length with that of its block; about is the block's place in blocks.
	needs  []precedence
	blocks []blockAt
}

// blockAt is the block of one call from one member to another, as one rank knows it.
type blockAt struct {
	call           int32
	from, to, rank model.Index
}

func (c *programCheck) watchLengths(n stepNo, chunks []spec.Value) {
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
		block := blockAt{call, from, meaning.Addressee(from, slot), rank}
		learnt, known := w.learnt[block]
		switch isLength := slot < meaning.Lengths(); {
		case isLength && !known:
			w.learnt[block] = n
		case isLength:
		case !known || learnt == n:
			c.blameLength(n, block)
			return
		case len(w.needs) == 0 || w.needs[len(w.needs)-1].later != n || w.blocks[len(w.blocks)-1] != block:
			w.needs, w.blocks = append(w.needs, precedence{learnt, n, int32(len(w.blocks)), true}), append(w.blocks, block)
		}
	}
}

func (c *programCheck) checkLengthsFirst(order *stepOrder) {
	for _, need := range order.unproven(c.lengths.needs) {
		c.blameLength(need.later, c.lengths.blocks[need.about])
	}
}

func (c *programCheck) blameLength(n stepNo, block blockAt) {
	members := c.program.Calls[block.call].Members
	c.blame(spec.ProgramLengthsFirst, "length-unknown", func() string {
		return fmt.Sprintf("%s receives the block from rank %d for rank %d before it can know its length",
			c.where(n), members.RankAt(block.from), members.RankAt(block.to))
	}, n)
}
