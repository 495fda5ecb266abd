package mpi

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

// sight describes elements as the driver does.
func sight(elements []element) sighting {
	s := sighting{first: elements[0], another: elements[0], steady: 1}
	if len(elements) > 1 {
		s.step = elements[1].sum - elements[0].sum
	}
	for ; s.steady < len(elements); s.steady++ {
		if s.another = elements[s.steady]; s.another != s.first.plus(s.steady*int(s.step)) {
			break
		}
	}
	return s
}

func TestSightingsFindTheFirstDifference(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		first, step := element{100, 5, 7}, rapid.IntRange(1, 3).Draw(t, "step")
		want := make([]element, rapid.IntRange(1, 6).Draw(t, "length"))
		for i := range want {
			want[i] = first.plus(i * step)
		}
		got, wantAt := slices.Clone(want), len(want)
		for _, i := range rapid.SliceOfNDistinct(rapid.IntRange(0, len(want)-1), 0, 3, rapid.ID).Draw(t, "changed") {
			*[]*uint64{&got[i].sum, &got[i].order, &got[i].scale}[rapid.IntRange(0, 2).Draw(t, "field")] += uint64(i + 1)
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
		law       spec.Law
		says      string
	}{
		{true, inputs(2, 0, 1), inputs(0, 1, 2), spec.MPIRankOrder, "has r2[4] + r0[4] + r1[4];"},
		{true, inputs(1, 1, 1), inputs(0, 1, 2), spec.MPIResult, "has r1[4] + r1[4] + r1[4];"},
		{true, inputs(swapped...), inputs(many...), spec.MPIRankOrder, "in another order"},
		{false, inputs(0, 2), inputs(0, 1, 2), spec.MPIResult, "has r0[4] + r2[4];"},
		{false, inputs(1, 1, 1), inputs(0, 1, 2), spec.MPIResult, "rather than"},
		{false, []origin{{0, 9}}, inputs(0), spec.MPIResult, "has r0[9]; it should be r0[4]"},
	} {
		v := values{ranks: len(test.want), recording: test.recording, salt: 1}
		f := wrongOutput(v, segment{role: output, want: test.want}, 0, v.combine(test.got))
		if f.Law != test.law || !strings.Contains(f.Message, test.says) {
			t.Errorf("%v: %s: %s", test.got, f.Law, f.Message)
		}
	}
}

func TestAShortReplyIsNoPass(t *testing.T) {
	m := testkit.Must(ParseCase(`{"call":"MPI_Bcast","count":1}`)).memories()[0]
	for _, text := range []string{"", "1 2 3 4 5 6 7 8", "x"} {
		if _, err := parseSightings(text, m); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
