package spec_test

import (
	"testing"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func threeChunks(operator spec.Operator) (terms *spec.Terms, a, b, c spec.Value) {
	terms = spec.NewTerms(operator)
	input := func(rank model.Rank) spec.Value { return terms.Input(model.Element{Rank: rank, Slot: 1}) }
	return terms, input(0), input(1), input(2)
}

func TestCombinationsThatShareAnOperandStayDistinct(t *testing.T) {
	terms, a, b, c := threeChunks(spec.Ordered)
	for _, pair := range [][2]spec.Value{{c, a}, {c, b}, {a, c}, {b, c}, {c, c}} {
		sum := terms.Combine(pair[0], pair[1])
		if left, right, _ := terms.Operands(sum); [2]spec.Value{left, right} != pair {
			t.Errorf("%s + %s is %s", terms.Format(pair[0]), terms.Format(pair[1]), terms.Format(sum))
		}
		if again := terms.Combine(pair[0], pair[1]); again != sum {
			t.Errorf("%s is both value %d and value %d", terms.Format(sum), sum, again)
		}
	}
}

func TestOperandsWithTheSameFirstChunkAreWrittenOldestFirst(t *testing.T) {
	terms, a, b, _ := threeChunks(spec.Float)
	if got := terms.Format(terms.Combine(terms.Combine(b, a), a)); got != "r0[1] + (r0[1] + r1[1])" {
		t.Error(got)
	}
}

func TestFingerprintsTellApartWhatTheOperatorDoes(t *testing.T) {
	for operator, want := range map[spec.Operator][2]bool{
		spec.Float: {true, false}, spec.Exact: {true, true}, spec.Ordered: {false, true},
	} {
		// The second table makes its chunks in the opposite order.
		terms, a, b, c := threeChunks(operator)
		other := spec.NewTerms(operator)
		input := func(rank model.Rank) spec.Value { return other.Input(model.Element{Rank: rank, Slot: 1}) }
		z, y, x := input(2), input(1), input(0)
		sum := terms.Fingerprint(terms.Combine(terms.Combine(a, b), c))
		same := func(v spec.Value) bool { return other.Fingerprint(v) == sum }
		if !same(other.Combine(other.Combine(x, y), z)) {
			t.Errorf("%v: the fingerprint depends on the order in which values were made", operator)
		}
		swapped, regrouped := other.Combine(other.Combine(y, x), z), other.Combine(x, other.Combine(y, z))
		if got := [2]bool{same(swapped), same(regrouped)}; got != want {
			t.Errorf("%v: swapping and regrouping keep the fingerprint: %v, want %v", operator, got, want)
		}
	}
}

// The numbers were worked out apart from this package, with integers of any size.
func TestFingerprintsOfKnownValues(t *testing.T) {
	for operator, want := range map[spec.Operator]uint64{
		spec.Float: 0xd2f0f1a14b41653d, spec.Exact: 0x11ddc2da13db6a13, spec.Ordered: 0x7b2c4f8ccd1d43f,
	} {
		terms, a, b, c := threeChunks(operator)
		if got := terms.Fingerprint(terms.Combine(terms.Combine(a, b), c)); got != want {
			t.Errorf("%v: got %#x, want %#x", operator, got, want)
		}
	}
}
