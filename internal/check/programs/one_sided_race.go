package programs

import (
	"github.com/tilecheck/tilecheck/internal/transfers"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// oneSidedRaces holds each access to the cell's last write and, if it writes, to the reads since then.
type oneSidedRaces struct {
	*oneSidedOrder
	layout *program.Layout
	cells  []oneSidedCell
	// reads holds linked lists. Entry 0 ends them all, and free is the first of those that are not in use.
	reads []oneSidedRead
	free  int32
	// lends is false in a rendezvous, where a sender waits until its buffer has been read.
	lends bool
	races []Race
}

type oneSidedCell struct {
	write   event
	written bool
	read    int32
}

type oneSidedRead struct {
	by       event
	previous int32
}

// checkOneSidedRaces reports whether it found one. It also notes whether the run stands for all.
func (c *checker) checkOneSidedRaces(order *happensBefore) bool {
	late := transfers.Of(c.program)
	pass := func(order *happensBefore, minimal bool) *oneSidedRaces {
		d := &oneSidedRaces{oneSidedOrder: newOneSidedOrder(order, late, minimal), layout: c.machine.Layout,
			cells: make([]oneSidedCell, c.machine.Cells), reads: make([]oneSidedRead, 1),
			lends: c.assume.Buffer == nil || *c.assume.Buffer > 0}
		d.passRun()
		return d
	}
	found := pass(order, c.finished())
	if c.finished() {
		c.unfixed = found.unfixed
	}
	if c.unfixed == "" && len(found.races) > 0 && len(order.chancePressure) > 0 {
		c.unfixed = "threads compete for room in a connection"
	}
	if c.unfixed != "" { // only what this very run leaves unordered is sure to be a race
		found = pass(order.asItRan(), false)
	}
	for _, race := range found.races {
		c.findings.Add(race.Finding(c.program))
	}
	return len(found.races) > 0
}

func (d *oneSidedRaces) passRun() {
	for _, n := range d.ran {
		if d.stopped() || d.minimal && d.unfixed != "" {
			return
		}
		t := d.owner[n]
		step := &t.steps[n-t.first]
		d.pass(t, n, step)
		if step.Kind != program.Signal {
			d.touch(t.rank, n, step)
		}
	}
	if d.minimal {
		d.doubtFlags()
	}
}

func (d *oneSidedRaces) touch(rank model.Index, n stepNo, step *program.Step) {
	effect := d.effectOf(n)
	if step.Kind == program.Enter || step.Kind == program.Return {
		d.access(effect, rank, program.Input.At(0), d.layout.Len(rank, program.Input), true)
		d.access(effect, rank, program.Output.At(0), d.layout.Len(rank, program.Output), true)
	}
	if send := d.match[n]; send != noStep && d.lends && d.stepAt(send).Lend {
		d.access(effect, d.owner[send].rank, d.stepAt(send).Src, d.stepAt(send).Len(), false)
	}
	if step.Kind.Reads() && (!step.Lend || !d.lends) {
		blocking := step.Detail != nil && step.Detail.Blocking
		d.access(event{n, effect.late && !blocking}, step.SrcRank(rank), step.Src, step.Len(), false)
	}
	if step.Kind.Writes() {
		d.access(effect, step.DstRank(rank), step.Dst, step.Len(), true)
	}
}

func (d *oneSidedRaces) access(by event, rank model.Index, first program.Slot, count int, writes bool) {
	for i := 0; i < count && len(d.races) < unprovenKept; i++ {
		slot := first.Plus(i)
		cell, ok := d.layout.Cell(rank, slot)
		if !ok {
			continue
		}
		history := &d.cells[cell]
		if history.written && !d.inOrder(history.write, by) && !d.precedes(history.write, by, alone) {
			d.report(rank, slot, history.write, true, by, writes)
		}
		if !writes {
			d.addRead(history, by)
			continue
		}
		for history.read > 0 {
			read := &d.reads[history.read]
			if !d.inOrder(read.by, by) && !d.readPrecedes(read.by, by) {
				d.report(rank, slot, read.by, false, by, true)
			}
			next := read.previous
			read.previous = d.free
			d.free = history.read
			history.read = next
		}
		*history = oneSidedCell{write: by, written: true}
	}
}

// inOrder is the quick half of precedes.
func (d *oneSidedRaces) inOrder(first, second event) bool {
	return !first.late && d.owner[first.step] == d.owner[second.step]
}

func (d *oneSidedRaces) addRead(history *oneSidedCell, by event) {
	if d.free == 0 {
		d.free = int32(len(d.reads))
		d.reads = append(d.reads, oneSidedRead{})
	}
	at := d.free
	d.free = d.reads[at].previous
	d.reads[at] = oneSidedRead{by, history.read}
	history.read = at
}

func (d *oneSidedRaces) report(rank model.Index, slot program.Slot, first event, firstWrites bool, second event, writes bool) {
	race := Race{Rank: rank, Slot: slot,
		First:   Access{Step: d.idOf(first.step), Late: first.late, Writes: firstWrites},
		Second:  Access{Step: d.idOf(second.step), Late: second.late, Writes: writes},
		Begun:   d.precedes(event{step: first.step}, second, chained),
		Relaxed: d.precedes(first, second, chained),
	}
	for _, known := range d.races {
		if known.First.Step == race.First.Step && known.Second.Step == race.Second.Step {
			return
		}
	}
	d.races = append(d.races, race)
}
