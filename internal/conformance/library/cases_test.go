package library

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func TestSweepIsLawfulAndReachesEveryClass(t *testing.T) {
	cases := allCases(functions, []int{1, 2, 4, 6}, 7)
	reached, roots := map[string]bool{}, map[int]bool{}
	for _, c := range cases {
		if again, err := ParseCase(string(c.json()), functions); err != nil || again.String() != c.String() || c.worldSize() > 6 {
			t.Fatalf("%v comes back as %v, %v", c, again, err)
		}
		for class, in := range c.classes() {
			reached[string(class)] = reached[string(class)] || in
		}
		roots[c.Root] = true
	}
	for class, in := range reached {
		if !in {
			t.Errorf("no case has %s", class)
		}
	}
	if len(roots) != 6 {
		t.Errorf("the roots are %v", roots)
	}
	gathers := named("gatherv")
	among := slices.DeleteFunc(cases, func(c Case) bool { return !slices.Contains(gathers, c.Function) })
	if !reflect.DeepEqual(among, allCases(gathers, []int{1, 2, 4, 6}, 7)) {
		t.Error("choosing a function changes its cases")
	}
}

func TestTheMostRanksStayWithinLimits(t *testing.T) {
	for _, c := range allCases(named("alltoallv", "reduce-scatter", "reduce-scatterv"), []int{MaxRanks}, 1) {
		if err := c.validate(); err != nil {
			t.Fatalf("%v: %v", c.Function, err)
		}
	}
	everyLast := make([]origin, MaxRanks)
	for rank := range everyLast {
		everyLast[rank] = origin{rank, maxElements}
	}
	if total := (values{ranks: MaxRanks}).combine(everyLast).Sum; total >= fillerBase {
		t.Errorf("a sum reaches %d, which overflows an int", total)
	}
}

func TestShrinkingEnds(t *testing.T) {
	for i, c := range allCases(functions, []int{4}, 1) {
		for steps := 0; i%7 == 0; steps++ {
			candidates := slices.Collect(smaller(c))
			if len(candidates) == 0 {
				break
			}
			c = candidates[len(candidates)-1]
			if c.Count > 40 {
				c.Count = 40 // the last candidate goes down by one at a time
			}
			if steps > 100 {
				t.Fatalf("%v shrinks for ever", c)
			}
		}
	}
}

func TestParseRankCounts(t *testing.T) {
	for text, want := range map[string]string{
		"4": "[4]", "5-7,2": "[2 5 6 7]", "1..3": "[1 2 3]", "64": "[64]", "65": "[]", "0-2": "[]", "": "[]", "x": "[]",
	} {
		if got, err := ParseRankCounts(text); fmt.Sprint(got) != want || (err != nil) != (want == "[]") {
			t.Errorf("%q: got %v, %v; want %s", text, got, err, want)
		}
	}
}

func TestCheckingNothingIsRefused(t *testing.T) {
	bcast := named("broadcast")
	laws := func(pattern string) sweep.Options { return sweep.Options{Laws: testkit.Must(spec.NewFilter(pattern))} }
	for _, options := range []Options{
		{Options: laws("cast/*")},
		{Options: laws("mpi/rank-order"), Functions: bcast},
		{Functions: bcast, Skipped: bcast},
	} {
		if _, err := plan(&modelDriver{}, options); err == nil {
			t.Errorf("%+v is accepted", options)
		}
	}
}

func TestShardsShareOutTheSweep(t *testing.T) {
	options, total := Options{Ranks: []int{2}}, 0
	whole := len(testkit.Must(plan(&modelDriver{}, options)).planned)
	for index := range 3 {
		options.Shard = sweep.Shard{Index: index, Count: 3}
		total += len(testkit.Must(plan(&modelDriver{}, options)).planned)
	}
	if total != whole {
		t.Errorf("the shards have %d cases of %d", total, whole)
	}
}

// functions has each collective of the table that a library can have, plain and with variable counts.
var functions = func() (all []Function) {
	for _, op := range model.Collectives() {
		if op == model.Exchange {
			continue
		}
		all = append(all, Function{Name: string(op), Op: op}, Function{Name: "i" + string(op), Op: op, Nonblocking: true})
		if op.Blocked() || op.Pairwise() {
			all = append(all, Function{Name: string(op) + "v", Op: op, Varies: true})
		}
	}
	return all
}()

func named(names ...string) []Function {
	return slices.DeleteFunc(slices.Clone(functions), func(f Function) bool { return !slices.Contains(names, f.Name) })
}

// modelDriver can be planned for, but not launched.
type modelDriver struct{ Driver }

func (*modelDriver) Describe() Description {
	return Description{Functions: functions, Laws: Laws{
		Returns: spec.MPIReturns, Result: spec.MPIResult, RankOrder: spec.MPIRankOrder,
		InBounds: spec.MPIInBounds, InputKept: spec.MPIInputKept,
	}}
}
