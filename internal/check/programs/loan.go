package programs

import (
	"fmt"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// openLoans returns the races on buffers that are lent in a message that nobody receives. Such a loan never
// ends, so every write must come before it. The last write stands for all: if not, the writes race.
func (c *programCheck) openLoans(order *stepOrder) (races []precedence) {
	if !c.finished() {
		return nil
	}
	var questions []precedence
	for _, w := range c.realWires {
		for _, message := range w.queue {
			send := c.stepAt(message.sender)
			for i := 0; send.Lend && i < send.Len(); i++ {
				cell, ok := c.machine.Cell(w.from, send.Src.Plus(i))
				if ok && send.Src.Buffer != program.Scratch {
					races = append(races, precedence{earlier: order.returnOf(w.from), later: message.sender, about: int32(cell)})
					break
				}
				if ok && c.writer[cell] != noStep {
					questions = appendNew(questions, precedence{earlier: c.writer[cell], later: message.sender, about: int32(cell)})
				}
			}
		}
	}
	return append(races, order.unproven(questions)...)
}

// appendNew appends a question unless the last one is about the same two steps.
func appendNew(questions []precedence, q precedence) []precedence {
	if last := len(questions) - 1; last >= 0 && questions[last].earlier == q.earlier && questions[last].later == q.later {
		return questions
	}
	return append(questions, q)
}

func (c *programCheck) blameOpenLoan(order *stepOrder, race precedence) {
	rank, slot, _ := c.describeAccess(race.later, program.Cell(race.about))
	write := fmt.Sprintf("rank %d returns, which lets its caller write it", c.rank(rank))
	if !order.isReturn(race.earlier) {
		write = c.where(race.earlier) + " can write it afterwards"
	}
	c.findings.Add(spec.Finding{Law: spec.ProgramRace, Kind: "open-loan", Ranks: []model.Rank{c.rank(rank)},
		Message: fmt.Sprintf("rank %d, %v: %s lends it in a message that nobody receives, and %s",
			c.rank(rank), slot, c.where(race.later), write)})
}
