package delivery

import (
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// sum adds integers, and wraps around at a width if that is above 0.
type sum struct{ wrap int }

// modulus returns 2^bits if n is a signed or an unsigned integer of that width, and otherwise nil.
func modulus(n *big.Int, bits int) *big.Int {
	if bits == 0 || n.Sign() >= 0 && n.BitLen() > bits || n.Sign() < 0 && new(big.Int).Not(n).BitLen() >= bits {
		return nil
	}
	return new(big.Int).Lsh(big.NewInt(1), uint(bits))
}

// reduced changes n to its remainder, unless the modulus is nil.
func reduced(n, modulus *big.Int) *big.Int {
	if modulus == nil {
		return n
	}
	return n.Mod(n, modulus)
}

// excess returns how far a result is above the sum of all parts.
func excess(result *big.Int, parts []part) *big.Int {
	left := new(big.Int).Set(result)
	var n big.Int
	for _, p := range parts {
		parseInteger(p.value, &n)
		left.Sub(left, &n)
	}
	return left
}

func (s sum) fits(result model.Value, parts []part) spec.Verdict {
	var got big.Int
	if !parseInteger(result, &got) {
		return spec.Violated
	}
	wrapsAt := modulus(&got, s.wrap)
	over := excess(&got, parts)
	leftOut := reduced(over.Neg(over), wrapsAt)
	if leftOut.Sign() == 0 {
		return spec.Holds
	}
	var optional []*big.Int
	for _, p := range parts {
		if !p.required {
			n := new(big.Int)
			parseInteger(p.value, n)
			optional = append(optional, reduced(n, wrapsAt))
		}
	}
	verdict := subsetSum(optional, leftOut, wrapsAt)
	if verdict == spec.Violated && s.overflows(&got, parts) {
		return spec.Inconclusive
	}
	return verdict
}

// overflows reports whether a result is the sum of all parts cut to 64 bits, which the header does not allow.
func (s sum) overflows(got *big.Int, parts []part) bool {
	over := excess(got, parts)
	total := new(big.Int).Sub(got, over)
	wrapsAt := modulus(got, 64)
	return s.wrap == 0 && wrapsAt != nil && !total.IsInt64() && reduced(over, wrapsAt).Sign() == 0
}

// additionsPerHalf is the budget of a search. Ten distinct numbers take 1,023 additions, so it covers twenty.
const additionsPerHalf = 1 << 10

// subsetSum decides whether some of the numbers add up to a target. It lists the sums of each half of them.
func subsetSum(numbers []*big.Int, target, modulus *big.Int) spec.Verdict {
	var least, most big.Int
	for _, n := range numbers {
		if n.Cmp(target) == 0 {
			return spec.Holds
		}
		if n.Sign() < 0 {
			least.Add(&least, n)
		} else {
			most.Add(&most, n)
		}
	}
	if modulus == nil && (target.Cmp(&least) < 0 || target.Cmp(&most) > 0) {
		return spec.Violated
	}
	if reduced(&most, modulus).Cmp(target) == 0 {
		return spec.Holds
	}
	left, allLeft := subsetSums(numbers[:len(numbers)/2], modulus)
	right, allRight := subsetSums(numbers[len(numbers)/2:], modulus)
	var rest big.Int
	for _, n := range left {
		if right[reduced(rest.Sub(target, n), modulus).Text(16)] != nil {
			return spec.Holds
		}
	}
	if allLeft && allRight {
		return spec.Violated
	}
	return spec.Inconclusive
}

// subsetSums returns sums by their text, and whether those are all that there are.
func subsetSums(numbers []*big.Int, modulus *big.Int) (map[string]*big.Int, bool) {
	sums := map[string]*big.Int{"0": new(big.Int)}
	budget := additionsPerHalf
	for _, n := range numbers {
		budget -= len(sums)
		if budget < 0 {
			return sums, false
		}
		for _, earlier := range slices.Collect(maps.Values(sums)) {
			next := reduced(new(big.Int).Add(earlier, n), modulus)
			sums[next.Text(16)] = next
		}
	}
	return sums, true
}

func (s sum) explain(result model.Value, parts []part, actor func(castlog.Ref) string) (string, castlog.Ref) {
	var got big.Int
	if !parseInteger(result, &got) {
		return "but a sum is an integer", castlog.NoEvent
	}
	over := excess(&got, parts)
	total := fmt.Sprintf("the replies add up to %s", show(model.Value(new(big.Int).Sub(&got, over).String())))
	only := func(n *big.Int) (part, bool) {
		value := model.Value(n.String())
		alike := slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return p.value != value })
		if len(alike) != 1 {
			return part{}, false
		}
		return alike[0], true
	}
	if p, ok := only(new(big.Int).Neg(over)); ok {
		return fmt.Sprintf("as if %s's %s were left out: %s", actor(p.reply), show(p.value), total), p.reply
	}
	if p, ok := only(over); ok {
		return fmt.Sprintf("as if %s's %s were counted twice: %s", actor(p.reply), show(p.value), total), p.reply
	}
	return "but " + total, castlog.NoEvent
}

func (s sum) doubt(result model.Value, parts []part) string {
	var got big.Int
	if parseInteger(result, &got) && s.overflows(&got, parts) {
		return `that overflows 64 bits: if it is meant to wrap around, put "wrap": 64 in the header`
	}
	return searchRanOut
}
