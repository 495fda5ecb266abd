package library

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

// sight describes elements as the driver does.
func sight(elements []Element) Sighting {
	s := Sighting{First: elements[0], Another: elements[0], Steady: 1}
	if len(elements) > 1 {
		s.Step = elements[1].Sum - elements[0].Sum
	}
	for ; s.Steady < len(elements); s.Steady++ {
		s.Another = elements[s.Steady]
		if s.Another != s.First.plus(s.Steady*int(s.Step)) {
			break
		}
	}
	return s
}

func TestSightingsFindTheFirstDifference(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		first, step := Element{100, 5, 7}, rapid.IntRange(1, 3).Draw(t, "step")
		want := make([]Element, rapid.IntRange(1, 6).Draw(t, "length"))
		for i := range want {
			want[i] = first.plus(i * step)
		}
		got, wantAt := slices.Clone(want), len(want)
		for _, i := range rapid.SliceOfNDistinct(rapid.IntRange(0, len(want)-1), 0, 3, rapid.ID).Draw(t, "changed") {
			*[]*uint64{&got[i].Sum, &got[i].Order, &got[i].Scale}[rapid.IntRange(0, 2).Draw(t, "field")] += uint64(i + 1)
			wantAt = min(wantAt, i)
		}
		at, seen, differs := sight(got).firstDifference(first, uint64(step), len(want))
		if differs != (wantAt < len(want)) || differs && (at != wantAt || seen != got[at]) {
			t.Fatalf("%v: got %d, %v, %v", got, at, seen, differs)
		}
	})
}

func TestWrongOutputsAreExplained(t *testing.T) {
	inputs := func(ranks ...int) (origins []origin) {
		for _, rank := range ranks {
			origins = append(origins, origin{rank, 4})
		}
		return origins
	}
	var many []int
	for rank := range 30 {
		many = append(many, rank)
	}
	swapped := slices.Concat([]int{1, 0}, many[2:])
	for _, test := range []struct {
		recording bool
		got, want []origin
		kind      spec.Kind
		says      string
	}{
		{true, inputs(2, 0, 1), inputs(0, 1, 2), kindOrder, "has r2[4] + r0[4] + r1[4];"},
		{true, inputs(1, 1, 1), inputs(0, 1, 2), kindWrong, "has r1[4] + r1[4] + r1[4];"},
		{true, inputs(swapped...), inputs(many...), kindOrder, "in another order"},
		{false, inputs(0, 2), inputs(0, 1, 2), kindWrong, "has r0[4] + r2[4];"},
		{false, inputs(1, 1, 1), inputs(0, 1, 2), kindWrong, "rather than"},
		{false, []origin{{0, 9}}, inputs(0), kindWrong, "has r0[9]; it should be r0[4]"},
	} {
		v := values{ranks: len(test.want), recording: test.recording, salt: 1}
		f := wrongOutput(v, segment{role: output, want: test.want}, 0, v.combine(test.got))
		if f.Kind != test.kind || !strings.Contains(f.Message, test.says) {
			t.Errorf("%v: %s: %s", test.got, f.Kind, f.Message)
		}
	}
}
