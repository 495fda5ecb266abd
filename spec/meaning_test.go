package spec_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func TestMeanings(t *testing.T) {
	counts, matrix := []int{2, 0, 1}, [][]int{{1, 0, 2}, {0, 0, 1}, {2, 1, 0}}
	// Each member's output, where b1 is slot 1 of the second member's input, and the root is that member.
	for want, call := range map[string]model.Call{
		"b0 b1 | b0 b1 | b0 b1 |":                               {Op: model.Broadcast, Count: 2},
		"b0 b1 | b2 b3 | b4 b5 |":                               {Op: model.Scatter, Count: 2},
		"b0 b1 | | b2 |":                                        {Op: model.Scatter, Counts: counts},
		"| a0 a1 b0 b1 c0 c1 | |":                               {Op: model.Gather, Count: 2},
		"| a0b0c0 a1b1c1 | |":                                   {Op: model.Reduce, Count: 2},
		"| a0a1b1c0c1 | |":                                      {Op: model.Reduce, Count: 2, Whole: true, Padding: []model.Element{{Rank: 4}}},
		"a0b0c0 | a0b0c0 | a0b0c0 |":                            {Op: model.AllReduce, Count: 1},
		"a0 a1 c0 | a0 a1 c0 | a0 a1 c0 |":                      {Op: model.AllGather, Counts: counts},
		"a0b0c0 a1b1c1 | | a2b2c2 |":                            {Op: model.ReduceScatter, Counts: counts},
		"a0 b0 c0 | a1 b1 c1 | a2 b2 c2 |":                      {Op: model.AllToAll, Count: 1},
		"a0 c0 c1 | c2 | a1 a2 b0 |":                            {Op: model.AllToAll, Matrix: matrix},
		"a0 | a0b0 | a0b0c0 |":                                  {Op: model.Scan, Count: 1},
		"- | a0 | a0b0 |":                                       {Op: model.ExclusiveScan, Count: 1},
		"a0 b0 c0 a3 c3 c4 | a1 b1 c1 c5 | a2 b2 c2 a4 a5 b3 |": {Op: model.Exchange, Matrix: matrix},
	} {
		call.Members, call.Root = testkit.Must(model.List(9, 4, 6)), 4
		meaning := testkit.Must(spec.NewMeaning(call))
		var got []string
		for member := range model.Index(3) {
			for slot := range call.OutputLen(member) {
				value, defined := spec.Expected(meaning, member, slot,
					func(from model.Index, slot int) string { return fmt.Sprintf("%c%d", 'a'+from, slot) },
					func(left, right string) string { return left + right })
				if !defined {
					value = "-"
				}
				if w := meaning.Want(member, slot); call.Op.Pairwise() && meaning.Addressee(w.Begin, w.Slot) != member {
					t.Errorf("%s: %s is not for member %d", call.Op, value, member)
				}
				got = append(got, value)
			}
			got = append(got, "|")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", call.Op, got, want)
		}
	}
	if _, err := spec.NewMeaning(model.Call{}); err == nil {
		t.Error("an empty call has a meaning")
	}
}

func TestProvenance(t *testing.T) {
	// Whether a+b is b+a, and whether the fingerprints of those, of (a+b)+c and a+(b+c), and of a+b and a+c agree.
	for name, want := range map[string]string{
		"Float": "float true true false false (r5[0] + r5[1]) + r2[0]", "exact": "exact true true true false (r5[0] + r5[1]) + r2[0]",
		"ordered": "ordered false false true false r2[0] + (r5[1] + r5[0])",
	} {
		terms := spec.NewTerms(testkit.Must(spec.ParseOperator(name)))
		b, a, c := terms.Input(model.Element{Rank: 5, Slot: 1}), terms.Input(model.Element{Rank: 5}), terms.Input(model.Element{Rank: 2})
		add := terms.Combine
		alike := func(x, y spec.Value) bool { return terms.Fingerprint(x) == terms.Fingerprint(y) }
		got := fmt.Sprint(terms.Operator(), add(a, b) == add(b, a), alike(add(a, b), add(b, a)),
			alike(add(add(a, b), c), add(a, add(b, c))), alike(add(a, b), add(a, c)), " ", terms.Format(add(c, add(b, a))))
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		ac, bc, size := add(a, c), add(b, c), terms.Len()
		if ac == bc || add(a, c) != ac || add(b, c) != bc || terms.Len() != size || alike(spec.Undefined, spec.Identity) || alike(a, b) {
			t.Error("values are not interned")
		}
		if add(a, terms.Identity()) != a || add(spec.Identity, a) != a || add(a, terms.Undefined()) != spec.Undefined || add(spec.Undefined, a) != spec.Undefined {
			t.Error("the identity or the undefined value is not special")
		}
		if got := fmt.Sprint(terms.Leaves(nil, add(ac, ac), 3), terms.Leaves(nil, spec.Identity, 1)); got != fmt.Sprint([]spec.Value{a, c, a}, []int{}) {
			t.Error("the leaves are", got)
		}
		eight := add(add(ac, ac), add(ac, ac))
		got = terms.Format(add(eight, a)) + ", " + terms.Format(spec.Identity) + ", " + terms.Format(spec.Undefined)
		if got != "a combination of 9 chunks, the identity, an undefined value" || strings.Count(terms.Format(eight), "+") != 7 {
			t.Error(got, terms.Format(eight))
		}
		for range 40 {
			eight = add(eight, eight)
		}
		if terms.Size(eight) != math.MaxInt32 {
			t.Error("the size is", terms.Size(eight))
		}
	}
	if _, err := spec.ParseOperator("sum"); err == nil {
		t.Error("sum is a kind of operator")
	}
}
