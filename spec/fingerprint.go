package spec

import "math/bits"

// fingerprint is a polynomial hash of a sequence modulo a prime: hash is its value, and scale is the
// base to the power of its length. Only [Ordered] uses scale.
type fingerprint struct{ hash, scale uint64 }

const (
	printPrime = 1<<61 - 1
	printBase  = 0x1b873593cc9e2d51
)

// Fingerprint returns a hash of 61 bits or more that is the same for any two values that the operator
// cannot tell apart: the same operands under [Exact], the same sequence under [Ordered], and the same
// expression under [Float]. It does not depend on the order in which values were made.
func (t *Terms) Fingerprint(v Value) uint64 {
	for len(t.prints) <= int(v) {
		t.prints = append(t.prints, t.nextPrint())
	}
	return t.prints[v].hash
}

func (t *Terms) nextPrint() fingerprint {
	v := Value(len(t.prints))
	if element, ok := t.Element(v); ok {
		return fingerprint{scramble(scramble(uint64(element.Rank))+uint64(element.Slot)+uint64(element.Round)<<32) % printPrime, printBase}
	}
	left, right, ok := t.Operands(v)
	if !ok {
		return fingerprint{hash: uint64(v)}
	}
	a, b := t.prints[left], t.prints[right]
	switch t.operator {
	case Exact:
		return fingerprint{hash: (a.hash + b.hash) % printPrime}
	case Ordered:
		return fingerprint{(mulMod(a.hash, b.scale) + b.hash) % printPrime, mulMod(a.scale, b.scale)}
	}
	return fingerprint{hash: scramble(a.hash + b.hash)}
}

func mulMod(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return bits.Rem64(high, low, printPrime)
}

// scramble is the SplitMix64 mixing function.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
