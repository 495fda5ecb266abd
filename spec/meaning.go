package spec

import (
	"iter"
	"sort"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/model"
)

// Meaning says what a call must leave in each member's output. The call's InputLen and OutputLen give
// the lengths of the buffers.
type Meaning struct {
	model.Call
	row *collective.Row
	// lengths is the call's Lengths.
	lengths int
	root    model.Index
	padding map[model.Element]bool
	// starts holds where each block begins, for variable counts: one row, or for a matrix a row for each
	// member's input and then one for each member's output.
	starts [][]int
}

// NewMeaning refuses a call that is not valid.
func NewMeaning(call model.Call) (*Meaning, error) {
	if err := call.Validate(); err != nil {
		return nil, err
	}
	m := &Meaning{Call: call, row: collective.Of(call.Op), lengths: call.Lengths(), padding: map[model.Element]bool{}}
	m.root, _ = call.Members.IndexOf(call.Root)
	for _, element := range call.Padding {
		m.padding[element] = true
	}
	if call.Counts != nil {
		m.addStarts(call.Block)
	}
	for from := range model.Index(len(call.Matrix)) {
		m.addStarts(func(to model.Index) int { return call.Amount(from, to) })
	}
	for to := range model.Index(len(call.Matrix)) {
		m.addStarts(func(from model.Index) int { return call.Amount(from, to) })
	}
	return m, nil
}

func (m *Meaning) addStarts(length func(model.Index) int) {
	row := make([]int, m.Members.Len()+1)
	for i := range model.Index(m.Members.Len()) {
		row[i+1] = row[i] + length(i)
	}
	m.starts = append(m.starts, row)
}

func (m *Meaning) start(row int, block model.Index) int {
	if m.starts == nil {
		return int(block) * m.Count
	}
	return m.starts[row][block]
}

// locate returns the block that a slot is in, and its offset there.
func (m *Meaning) locate(row, slot int) (model.Index, int) {
	if m.starts == nil {
		return model.Index(slot / m.Count), slot % m.Count
	}
	block := sort.SearchInts(m.starts[row], slot+1) - 1
	return model.Index(block), slot - m.starts[row][block]
}

// Want is what an output slot must hold: input chunk Slot of each member from Begin up to but not End,
// combined in that order. Slots with equal Wants must hold the same value.
// For a [model.Custom] call it only points at a promise: that for chunk Slot of member Begin.
type Want struct {
	Begin, End model.Index
	Slot       int
}

// Want returns what a slot of a member's output must hold. The slot must be below OutputLen.
func (m *Meaning) Want(member model.Index, slot int) Want {
	if m.row.Stated {
		return Want{member, member + 1, slot}
	}
	if slot < m.lengths {
		return Want{model.Index(slot), model.Index(slot) + 1, int(member)}
	}
	block, offset := member, slot
	switch m.row.Output.Blocks {
	case collective.Each:
		block, offset = m.locate(0, slot)
	case collective.Pairs:
		block, offset = m.locate(m.Members.Len()+int(member), slot-m.lengths)
	}
	begin, end := m.row.Sources(collective.Position{
		Members: m.Members.Len(), Root: int(m.root), Member: int(member), Block: int(block),
	})
	switch m.row.Input.Blocks {
	case collective.Each:
		offset += m.start(0, member)
	case collective.Pairs:
		offset += m.lengths + m.start(begin, member)
	}
	return Want{model.Index(begin), model.Index(end), offset}
}

// Addressee returns the member that a chunk of input is for, in a collective that is [model.Op.Pairwise].
func (m *Meaning) Addressee(sender model.Index, slot int) model.Index {
	if slot < m.Lengths() {
		return model.Index(slot)
	}
	to, _ := m.locate(int(sender), slot-m.Lengths())
	return to
}

// Contributions yields the member and the input slot of each operand, in rank order and without padding.
// If there is none, as at the first member of an exclusive scan, the output slot may hold anything.
func (m *Meaning) Contributions(want Want) iter.Seq2[model.Index, int] {
	end := want.Slot + 1
	if m.Whole {
		end = m.Count
	}
	return func(yield func(model.Index, int) bool) {
		if m.row.Stated {
			m.yieldStated(want, yield)
			return
		}
		for member := want.Begin; member < want.End; member++ {
			for slot := want.Slot; slot < end; slot++ {
				if !m.IsPadding(member, slot) && !yield(member, slot) {
					return
				}
			}
		}
	}
}

func (m *Meaning) yieldStated(want Want, yield func(model.Index, int) bool) {
	for _, element := range m.Expect[want.Begin][want.Slot] {
		member, _ := m.Members.IndexOf(element.Rank)
		if !yield(member, element.Slot) {
			return
		}
	}
}

// IsPadding reports whether a chunk of a member's input must stay out of every result.
func (m *Meaning) IsPadding(member model.Index, slot int) bool {
	return len(m.padding) > 0 && m.padding[model.Element{Rank: m.Members.RankAt(member), Slot: slot}]
}

// Expected computes one slot of a member's output from concrete inputs, folding from the left.
// It reports false if the slot may hold anything.
func Expected[V any](m *Meaning, member model.Index, slot int,
	input func(member model.Index, slot int) V, combine func(left, right V) V,
) (value V, defined bool) {
	for from, at := range m.Contributions(m.Want(member, slot)) {
		if defined {
			value = combine(value, input(from, at))
		} else {
			value, defined = input(from, at), true
		}
	}
	return value, defined
}
