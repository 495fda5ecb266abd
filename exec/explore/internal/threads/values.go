package threads

import (
	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// values is provenance as the integers that a store holds.
type values struct {
	terms *spec.Terms
	// When values are merged, operands has the hash of each one's operands, as a multiset, and
	// firstWith has the value that stands for all with that hash.
	operands  map[spec.Value]search.Hash
	firstWith map[search.Hash]spec.Value
}

func newValues(terms *spec.Terms, merge bool) program.Values[int] {
	if merge && terms.Operator() == spec.Exact {
		return values{terms, map[spec.Value]search.Hash{}, map[search.Hash]spec.Value{}}
	}
	return values{terms: terms}
}

func (v values) Input(element model.Element) int { return int(v.terms.Input(element)) }
func (v values) Undefined() int                  { return int(spec.Undefined) }
func (v values) Identity() int                   { return int(spec.Identity) }

func (v values) Combine(l, r int) int {
	left, right := spec.Value(l), spec.Value(r)
	if v.operands == nil || min(left, right) <= spec.Identity {
		return int(v.terms.Combine(left, right))
	}
	hash := v.hashOf(left).Plus(v.hashOf(right))
	sum, known := v.firstWith[hash]
	if !known {
		sum = v.terms.Combine(left, right)
		v.firstWith[hash], v.operands[sum] = sum, hash
	}
	return int(sum)
}

func (v values) hashOf(value spec.Value) search.Hash {
	if hash, combined := v.operands[value]; combined {
		return hash
	}
	return search.Hash{}.With(0, int(value))
}
