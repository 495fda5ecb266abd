package actors

// A stateNumber counts the states of a search from 1, in the order of their first visits.
type stateNumber uint32

// seen numbers fingerprints. It is many small open-addressed tables, so that memory grows in small steps.
type seen struct {
	tables [256]seenTable
	count  stateNumber
}

type seenTable struct {
	slots []seenSlot
	used  int
}

// A seenSlot keeps 96 bits of a fingerprint, and its table stands for 8 more. A number of 0 marks a free slot.
type seenSlot struct {
	low    uint64
	high   uint32
	number stateNumber
}

func (s *seen) add(f fingerprint) (number stateNumber, isNew bool) {
	t := &s.tables[f.high>>56]
	if 4*t.used >= 3*len(t.slots) {
		t.grow()
	}
	slot := t.find(f.low, uint32(f.high))
	if slot.number != 0 {
		return slot.number, false
	}
	s.count++
	t.used++
	*slot = seenSlot{f.low, uint32(f.high), s.count}
	return s.count, true
}

// find returns a fingerprint's slot, or the free one where it belongs.
func (t *seenTable) find(low uint64, high uint32) *seenSlot {
	mask := uint64(len(t.slots) - 1)
	for i := low & mask; ; i = (i + 1) & mask {
		if slot := &t.slots[i]; slot.number == 0 || slot.low == low && slot.high == high {
			return slot
		}
	}
}

func (t *seenTable) grow() {
	old := t.slots
	t.slots = make([]seenSlot, max(4, 2*len(old)))
	for _, slot := range old {
		if slot.number != 0 {
			*t.find(slot.low, slot.high) = slot
		}
	}
}
