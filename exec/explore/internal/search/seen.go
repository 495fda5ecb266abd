package search

// seen is a set of hashes, in many small open-addressed tables so that memory grows in small steps.
type seen struct {
	tables [256]table
}

type table struct {
	slots []Hash // the zero hash marks a free slot
	used  int
}

// add reports whether the hash is new.
func (s *seen) add(h Hash) bool {
	h.high |= 1
	t := &s.tables[h.high>>56]
	if 4*t.used >= 3*len(t.slots) {
		t.grow()
	}
	return t.add(h)
}

func (t *table) add(h Hash) bool {
	mask := uint64(len(t.slots) - 1)
	for i := h.low & mask; ; i = (i + 1) & mask {
		switch t.slots[i] {
		case h:
			return false
		case Hash{}:
			t.slots[i] = h
			t.used++
			return true
		}
	}
}

func (t *table) grow() {
	old := t.slots
	*t = table{slots: make([]Hash, max(4, 2*len(old)))}
	for _, h := range old {
		if h != (Hash{}) {
			t.add(h)
		}
	}
}
