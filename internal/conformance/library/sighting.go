package library

// Sighting is what a segment held after the call: steady elements whose sums grow by step from the
// first's, and then, unless that is all of them, another.
type Sighting struct {
	First   Element
	Step    uint64
	Steady  int
	Another Element
}

// firstDifference compares a sighting with length elements whose sums grow by step from first's.
func (s Sighting) firstDifference(first Element, step uint64, length int) (at int, got Element, differs bool) {
	switch {
	case s.First != first:
		return 0, s.First, true
	case s.Steady > 1 && s.Step != step:
		return 1, s.First.plus(int(s.Step)), true
	}
	return s.Steady, s.Another, s.Steady < length
}
