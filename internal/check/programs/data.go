package programs

import (
	"fmt"

	"github.com/tilecheck/tilecheck/internal/check"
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

func (c *checker) perform(s *thread, received message) payload {
	step, n := s.step(), s.at()
	if step.Lend {
		s.lent = true
		return lentPayload
	}
	if step.Kind >= program.Flush {
		c.performWithoutData(s, step)
		return lentPayload
	}
	var chunks []spec.Value
	written := step.Len()
	if step.Kind.Receives() {
		chunks = c.open(received, n)
		written = min(written, len(chunks))
	}
	if step.Kind.Reads() {
		c.checkWritten(n, step.SrcRank(s.rank), step.Src, step.Len())
	}
	if step.Kind == program.Combine || step.Kind == program.LoadCombine {
		c.checkWritten(n, s.rank, step.Dst, step.Len())
	}
	if c.over {
		return c.payloads.put(nil)
	}
	result := c.machine.Do(s.rank, step, chunks)
	for len(c.maker) < c.judge.terms.Len() {
		c.maker = append(c.maker, n)
	}
	for i := 0; i < written && step.Kind.Writes() && !c.stopped(); i++ {
		if cell, ok := c.machine.Cell(step.DstRank(s.rank), step.Dst.Plus(i)); ok {
			c.writer[cell] = n
		}
	}
	if !step.Kind.Sends() {
		return lentPayload
	}
	return c.payloads.put(result)
}

// performWithoutData is perform for a step that moves nothing. Of those, an entry and a return touch memory.
func (c *checker) performWithoutData(t *thread, step *program.Step) {
	if step.Kind != program.Enter && step.Kind != program.Return {
		return
	}
	c.machine.Do(t.rank, step, nil)
	for len(c.maker) < c.judge.terms.Len() {
		c.maker = append(c.maker, t.at())
	}
	round := c.roundOf(t.at())
	for _, buffer := range []program.Buffer{program.Input, program.Output} {
		first, _ := c.machine.Cell(t.rank, buffer.At(0))
		writers := c.writer[first:][:c.machine.Len(t.rank, buffer)]
		if step.Kind == program.Return {
			copy(c.writer[(round+1)*c.machine.Cells+int(first):], writers)
			continue
		}
		for i := 0; i < len(writers) && round > 0; i++ {
			writers[i] = noStep
		}
	}
}

func (r *scheduler) roundOf(n stepNo) int {
	if r.program.Rounds() < 2 {
		return 0
	}
	_, round, _ := r.program.Origin(r.idOf(n))
	return round
}

// open returns the chunks of a message, and checks that its two ends belong together.
func (c *checker) open(m message, receiver stepNo) (chunks []spec.Value) {
	send, receive := c.stepAt(m.sender), c.stepAt(receiver)
	if m.payload == lentPayload {
		c.checkWritten(m.sender, c.owner[m.sender].rank, send.Src, send.Len())
		chunks = c.machine.Do(c.owner[m.sender].rank, send, nil)
	} else {
		chunks = c.payloads.take(m.payload)
	}
	switch {
	case send.Call != receive.Call:
		c.blame(spec.ProgramMatching, "cross-talk", func() string {
			return fmt.Sprintf("%s, in %s, takes the message that %s sends for %s: both use tag %d",
				c.where(receiver), c.callName(receive), c.where(m.sender), c.callName(send), send.Tag)
		}, receiver, m.sender)
	case c.roundOf(m.sender) != c.roundOf(receiver):
		c.blame(spec.ProgramMatching, "cross-talk", func() string {
			return fmt.Sprintf("%s takes the message of %s: both use tag %d", c.where(receiver), c.where(m.sender), send.Tag)
		}, receiver, m.sender)
	case c.exchanges[receive.Call]:
		c.watchLengths(receiver, chunks)
	}
	if send.Count != receive.Count {
		kind := spec.Kind("too-short")
		if send.Count > receive.Count {
			kind = "too-long"
		}
		c.blame(spec.ProgramSizes, kind, func() string {
			return fmt.Sprintf("%s expects %s, but %s sends %d", c.where(receiver),
				words.Count(int(receive.Count), "chunk"), c.where(m.sender), send.Count)
		}, receiver, m.sender)
	}
	return chunks
}

func (c *checker) callName(step *program.Step) string {
	return fmt.Sprintf("call %d (%s)", step.Call, c.program.Calls[step.Call].Op)
}

// blame records a finding against some steps and their ranks.
func (c *checker) blame(law spec.Law, kind spec.Kind, message func() string, steps ...stepNo) {
	check.Add(&c.findings, spec.Finding{Law: law, Kind: kind, Ranks: c.ranksOf(steps)}, func(f *spec.Finding) string {
		for _, n := range steps {
			c.cite(f, n)
		}
		return message()
	})
}

func (c *checker) checkWritten(n stepNo, rank model.Index, first program.Slot, count int) {
	for i := 0; i < count && !c.stopped(); i++ {
		cell, ok := c.machine.Cell(rank, first.Plus(i))
		if ok && c.machine.Memory[cell] == spec.Undefined && c.writer[cell] == noStep {
			c.blame(spec.DataDefined, "unwritten", func() string {
				chunk := SlotName(c.program, first.Plus(i))
				if rank != c.owner[n].rank {
					return fmt.Sprintf("%s reads rank %d's %v, which nothing wrote", c.where(n), c.rank(rank), chunk)
				}
				return fmt.Sprintf("%s reads %v, which nothing wrote", c.where(n), chunk)
			}, n)
			return
		}
	}
}
