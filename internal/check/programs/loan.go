package programs

import (
	"fmt"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// openLoans returns the races on buffers that are lent in a message that nobody receives. Such a loan never
// ends, so every write must come before it. The last write stands for all: if not, the writes race.
func (c *checker) openLoans(order *happensBefore) (races []orderQuery) {
	if !c.finished() {
		return nil
	}
	var questions []orderQuery
	for _, w := range c.connections {
		for _, message := range w.queue {
			send := c.stepAt(message.sender)
			for i := 0; send.Lend && i < send.Len(); i++ {
				cell, ok := c.machine.Cell(w.from, send.Src.Plus(i))
				if ok && send.Src.Buffer != program.Scratch {
					races = append(races, orderQuery{earlier: order.returnOf(w.from), later: message.sender, about: int32(cell)})
					break
				}
				if ok && c.writer[cell] != noStep {
					questions = appendNew(questions, orderQuery{earlier: c.writer[cell], later: message.sender, about: int32(cell)})
				}
			}
		}
	}
	return append(races, order.unproven(questions)...)
}

// appendNew appends a question unless the last one is about the same two steps.
func appendNew(questions []orderQuery, q orderQuery) []orderQuery {
	if last := len(questions) - 1; last >= 0 && questions[last].earlier == q.earlier && questions[last].later == q.later {
		return questions
	}
	return append(questions, q)
}

func (c *checker) blameOpenLoan(order *happensBefore, race orderQuery) {
	finding := spec.Finding{Law: spec.ProgramRace, Kind: "open-loan"}
	rank, slot, _ := c.describeAccess(&finding, race.later, program.Cell(race.about))
	write := fmt.Sprintf("rank %d returns, which lets its caller write it", c.rank(rank))
	if !order.isReturn(race.earlier) {
		write = c.cite(&finding, race.earlier) + " can write it afterwards"
	}
	finding.Ranks = []model.Rank{c.rank(rank)}
	finding.Message = fmt.Sprintf("rank %d, %v: %s lends it in a message that nobody receives, and %s",
		c.rank(rank), slot, c.where(race.later), write)
	c.findings.Add(finding)
}
