package program

import "github.com/tilecheck/tilecheck/model"

// Values is what a [Machine] computes with: numbers, strings or provenance.
type Values[V any] interface {
	// Input is what a chunk of input holds at the start.
	Input(model.Element) V
	// Undefined is what every other chunk holds, and what a read out of bounds gives.
	Undefined() V
	Identity() V
	Combine(left, right V) V
}

// Machine is the memory of all ranks, and the interpreter of what a step does to it. It knows nothing
// of connections or of whose turn it is.
type Machine[V any] struct {
	*Layout
	// Memory is indexed by [Cell]. A driver may save, restore and hash it. A repeated program has one more
	// row of cells for each round, which records what each rank returned.
	Memory []V
	// OnWrite, if set, is told of each write just before it is made.
	OnWrite func(cell Cell, before, after V)
	values  Values[V]
	ranks   []Process
	result  []V
}

// NewMachine validates a program and returns its memory at the start.
func NewMachine[V any](p *Program, values Values[V]) (*Machine[V], error) {
	layout, err := p.Layout()
	if err != nil {
		return nil, err
	}
	m := &Machine[V]{Layout: layout, Memory: make([]V, layout.Cells*(1+p.rounds)), values: values, ranks: p.Ranks}
	undefined := values.Undefined()
	for cell := range m.Memory {
		m.Memory[cell] = undefined
	}
	for r, process := range p.Ranks {
		input := layout.buffers[r][Input]
		for slot := range input.length {
			m.Memory[input.start+slot] = values.Input(model.Element{Rank: process.Rank, Slot: slot})
		}
	}
	return m, nil
}

// Get returns what a slot holds.
func (m *Machine[V]) Get(rank model.Index, slot Slot) V {
	if cell, ok := m.Cell(rank, slot); ok {
		return m.Memory[cell]
	}
	return m.values.Undefined()
}

// Do carries out a step, given the message that it receives, if any. It returns the chunks that the step
// computes, which are its message if it sends. They are valid until the next call, which may be given them.
//
// A step reads all that it needs before it writes. A write out of bounds is dropped. A message that is too
// long is cut, and one that is too short leaves the rest of Dst alone.
//
// For a send that lends its buffer, call Do when the message is received, not when it is sent. For a put or a
// get, call it when the copy is made; a put that is given a message writes that in place of Src.
func (m *Machine[V]) Do(rank model.Index, step *Step, message []V) []V {
	switch step.Kind {
	case Enter:
		m.enter(rank, step.Detail.round)
	case Return:
		m.keep(rank, step.Detail.round)
	}
	count := step.Len()
	if step.Kind.Receives() {
		count = min(count, len(message))
	}
	result := m.result[:0]
	for i := range count {
		result = append(result, m.compute(rank, step, message, i))
	}
	if step.Kind.Writes() {
		for i, value := range result {
			m.set(step.DstRank(rank), step.Dst.Plus(i), value)
		}
	}
	for len(result) < step.Len() {
		result = append(result, m.values.Undefined())
	}
	m.result = result
	return result
}

func (m *Machine[V]) compute(rank model.Index, step *Step, message []V, i int) V {
	var left, right V
	switch step.Kind {
	case Clear:
		return m.values.Identity()
	case Send, Copy, Store, Load, Get:
		return m.Get(step.SrcRank(rank), step.Src.Plus(i))
	case Put:
		if message != nil {
			return message[i]
		}
		return m.Get(rank, step.Src.Plus(i))
	case Receive, ReceiveSend:
		return message[i]
	case Combine, LoadCombine:
		left, right = m.Get(rank, step.Dst.Plus(i)), m.Get(step.SrcRank(rank), step.Src.Plus(i))
	default:
		left, right = m.Get(rank, step.Src.Plus(i)), message[i]
	}
	if step.Swap {
		left, right = right, left
	}
	return m.values.Combine(left, right)
}

func (m *Machine[V]) set(rank model.Index, slot Slot, value V) {
	if cell, ok := m.Cell(rank, slot); ok {
		m.setCell(cell, value)
	}
}

func (m *Machine[V]) setCell(cell Cell, value V) {
	if m.OnWrite != nil {
		m.OnWrite(cell, m.Memory[cell], value)
	}
	m.Memory[cell] = value
}
