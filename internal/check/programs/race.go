package programs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// accessLog turns the accesses of a run into questions of order: each access must follow the cell's last
// write, and a write must follow the reads since then.
type accessLog struct {
	*happensBefore
	layout    *program.Layout
	cells     []cellHistory
	reads     []cellRead
	questions []orderQuery
}

// cellHistory counts steps and reads from 1, so that its zero value is an untouched cell.
type cellHistory struct {
	write stepNo
	read  int32
}

type cellRead struct {
	by       stepNo
	previous int32
}

func (l *accessLog) ask(earlier, later stepNo, cell program.Cell) {
	if !l.inThread(earlier, later) {
		l.questions = appendNew(l.questions, orderQuery{earlier: earlier, later: later, about: int32(cell)})
	}
}

func (l *accessLog) access(n stepNo, rank model.Index, first program.Slot, count int, writes bool) {
	for i := 0; i < count && !l.stopped(); i++ {
		cell, ok := l.layout.Cell(rank, first.Plus(i))
		if !ok {
			continue
		}
		history := &l.cells[cell]
		if history.write > 0 {
			l.ask(history.write-1, n, cell)
		}
		switch {
		case writes:
			for read := history.read; read > 0; read = l.reads[read-1].previous {
				l.ask(l.reads[read-1].by, n, cell)
			}
			*history = cellHistory{write: n + 1}
		case history.read > 0 && l.inThread(l.reads[history.read-1].by, n):
			l.reads[history.read-1].by = n
		default:
			l.reads = append(l.reads, cellRead{n, history.read})
			history.read = int32(len(l.reads))
		}
	}
}

// checkRaces reports whether it found one, or could not rule one out.
func (c *checker) checkRaces(order *happensBefore) bool {
	if c.oneSided {
		return c.checkOneSidedRaces(order)
	}
	races, loans := c.findRaces(order), c.openLoans(order)
	if len(races)+len(loans) == 0 {
		return false
	}
	if len(order.chancePressure) > 0 {
		order = order.asItRan()
		races, loans = c.findRaces(order), c.openLoans(order)
		if len(races)+len(loans) == 0 {
			c.withhold("timing", "two accesses to a chunk are ordered only by a wait for room in a connection "+
				"that threads share; `tilecheck explore` tries every order", c.lawsOfRaces())
		}
	}
	for _, race := range races {
		c.blameRace(order, race)
	}
	for _, loan := range loans {
		c.blameOpenLoan(order, loan)
	}
	return true
}

// lawsOfRaces lists the law against races, and those that a race can break.
func (c *checker) lawsOfRaces() []spec.Law {
	return c.lawsWhere(func(law spec.Law) bool { return law == spec.ProgramRace || isOfData(law) })
}

func (c *checker) findRaces(order *happensBefore) (races []orderQuery) {
	racy := c.racyRanks()
	if !slices.Contains(racy, true) {
		return nil
	}
	log := accessLog{happensBefore: order, layout: c.machine.Layout, cells: make([]cellHistory, c.machine.Cells)}
	// In a rendezvous the sender waits until its buffer has been read, so lending changes nothing.
	lends := func(step *program.Step) bool { return step.Lend && (c.assume.Buffer == nil || *c.assume.Buffer > 0) }
	// Each rank's accesses are taken together, which is kinder to the cache. A borrower is listed as ^n.
	accesses := make([][]stepNo, len(racy))
	for _, n := range c.ran {
		if send := c.match[n]; send != noStep && c.owner[send].lent && lends(c.stepAt(send)) {
			accesses[c.owner[send].rank] = append(accesses[c.owner[send].rank], ^n)
		}
		if rank := c.owner[n].rank; racy[rank] {
			accesses[rank] = append(accesses[rank], n)
		}
	}
	for r, steps := range accesses {
		for _, n := range steps {
			log.add(n, model.Index(r), lends)
		}
		if len(races) < unprovenKept {
			races = append(races, order.unproven(log.questions)...)
		}
		log.questions, log.reads = log.questions[:0], log.reads[:0]
	}
	return races
}

func (l *accessLog) add(n stepNo, rank model.Index, lends func(*program.Step) bool) {
	if n < 0 {
		l.borrow(^n, rank, l.stepAt(l.match[^n]))
		return
	}
	step := l.stepAt(n)
	if step.Kind == program.Enter || step.Kind == program.Return {
		l.access(n, rank, program.Input.At(0), l.layout.Len(rank, program.Input), true)
		l.access(n, rank, program.Output.At(0), l.layout.Len(rank, program.Output), true)
	}
	if step.Kind.Reads() && !lends(step) {
		l.access(n, rank, step.Src, step.Len(), false)
	}
	if step.Kind.Writes() {
		l.access(n, rank, step.Dst, step.Len(), true)
	}
}

// borrow logs the read that a receive makes of a lent buffer, which must come before the lender returns.
func (l *accessLog) borrow(receive stepNo, lender model.Index, send *program.Step) {
	l.access(receive, lender, send.Src, send.Len(), false)
	cell, ok := l.layout.Cell(lender, send.Src)
	if ok && send.Len() > 0 && send.Src.Buffer != program.Scratch && l.finished() && l.program.Rounds() == 0 {
		l.ask(receive, l.returnOf(lender), cell)
	}
}

func (c *checker) blameRace(order *happensBefore, race orderQuery) {
	cell := program.Cell(race.about)
	finding := spec.Finding{Law: spec.ProgramRace, Kind: "race"}
	rank, slot, first := c.describeAccess(&finding, race.earlier, cell)
	second := fmt.Sprintf("rank %d returns, which lets its caller write it", c.rank(rank))
	if order.isReturn(race.later) {
		finding.Kind = "returns-early"
	} else {
		_, _, second = c.describeAccess(&finding, race.later, cell)
	}
	finding.Ranks = []model.Rank{c.rank(rank)}
	finding.Message = fmt.Sprintf("rank %d, %v: %s and %s, in either order", c.rank(rank), SlotName(c.program, slot), first, strings.TrimSuffix(second, ","))
	c.findings.Add(finding)
}

// describeAccess says how a step touches a cell, and whose slot that is. It cites the step in a finding.
func (c *checker) describeAccess(f *spec.Finding, n stepNo, cell program.Cell) (model.Index, program.Slot, string) {
	covers := func(rank model.Index, first program.Slot, count int) (program.Slot, bool) {
		start, _ := c.machine.Cell(rank, first)
		slot := first.Plus(int(cell - start))
		_, inside := c.machine.Cell(rank, slot)
		return slot, inside && cell >= start && int(cell-start) < count
	}
	rank, step := c.owner[n].rank, c.stepAt(n)
	if step.Kind == program.Enter || step.Kind == program.Return {
		slot, isInput := covers(rank, program.Input.At(0), c.machine.Len(rank, program.Input))
		if !isInput {
			slot, _ = covers(rank, program.Output.At(0), c.machine.Len(rank, program.Output))
		}
		return rank, slot, c.cite(f, n) + " lets its caller write it"
	}
	if slot, ok := covers(rank, step.Dst, step.Len()); ok && step.Kind.Writes() {
		return rank, slot, c.cite(f, n) + " writes it"
	}
	if slot, ok := covers(rank, step.Src, step.Len()); ok && step.Kind.Reads() {
		return rank, slot, c.cite(f, n) + " reads it"
	}
	send := c.match[n]
	slot, _ := covers(c.owner[send].rank, c.stepAt(send).Src, c.stepAt(send).Len())
	return c.owner[send].rank, slot, fmt.Sprintf("%s reads it, lent by %s,", c.cite(f, n), c.cite(f, send))
}
