package mpi

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

func TestSweepIsLawfulAndReachesEveryClass(t *testing.T) {
	cases := allCases(allFunctions(), []int{1, 2, 4, 6}, 7)
	reached, roots := map[string]bool{}, map[int]bool{}
	for _, c := range cases {
		if again, err := ParseCase(string(c.json())); err != nil || again.String() != c.String() || c.worldSize() > 6 {
			t.Fatalf("%v comes back as %v, %v", c, again, err)
		}
		for class, in := range c.classes() {
			reached[class] = reached[class] || in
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
	gathers := testkit.Must(ParseFunctions([]string{"gatherv"}))
	among := slices.DeleteFunc(cases, func(c Case) bool { return !slices.Contains(gathers, c.Function) })
	if !reflect.DeepEqual(among, allCases(gathers, []int{1, 2, 4, 6}, 7)) {
		t.Error("choosing a function changes its cases")
	}
}

func TestTheMostRanksStayWithinLimits(t *testing.T) {
	for _, c := range allCases(testkit.Must(ParseFunctions([]string{"MPI_Alltoallv", "reducescatter"})), []int{MaxRanks}, 1) {
		if err := c.validate(); err != nil {
			t.Fatalf("%v: %v", c.Function, err)
		}
	}
	everyLast := make([]origin, MaxRanks)
	for rank := range everyLast {
		everyLast[rank] = origin{rank, maxElements}
	}
	if total := (values{ranks: MaxRanks}).combine(everyLast).sum; total >= fillerBase {
		t.Errorf("a sum reaches %d, which overflows an int", total)
	}
}

func TestShrinkingEnds(t *testing.T) {
	for i, c := range allCases(allFunctions(), []int{4}, 1) {
		for steps := 0; i%7 == 0; steps++ {
			candidates := slices.Collect(smaller(c))
			if len(candidates) == 0 {
				break
			}
			if c = candidates[len(candidates)-1]; c.Count > 40 {
				c.Count = 40 // the last candidate goes down by one at a time
			}
			if steps > 100 {
				t.Fatalf("%v shrinks for ever", c)
			}
		}
	}
}

func TestParseFunctions(t *testing.T) {
	for name, want := range map[string]string{
		"broadcast":            "[MPI_Bcast MPI_Ibcast]",
		"All-Reduce":           "[MPI_Allreduce MPI_Iallreduce]",
		"gather":               "[MPI_Gather MPI_Igather MPI_Gatherv MPI_Igatherv]",
		"gatherv":              "[MPI_Gatherv MPI_Igatherv]",
		"ireduce":              "[MPI_Ireduce]",
		"MPI_Reduce_scatter":   "[MPI_Reduce_scatter]",
		"reduce_scatter_block": "[MPI_Reduce_scatter_block MPI_Ireduce_scatter_block]",
		"exclusive-scan":       "[MPI_Exscan MPI_Iexscan]",
		"barrier":              "[]",
		"scanv":                "[]",
		"":                     "[]",
	} {
		if got, err := ParseFunctions([]string{name}); fmt.Sprint(got) != want || (err != nil) != (want == "[]") {
			t.Errorf("%q: got %v, %v; want %s", name, got, err, want)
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

func TestUnlawfulCasesAreRefused(t *testing.T) {
	for text, says := range map[string]string{
		`{"tile":{"sizes":[2]}}`:                                                           `"call" is missing`,
		`{"call":"MPI_Barrier"}`:                                                           "not a collective",
		`{"call":"MPI_Bcast","cuont":1}`:                                                   "cuont",
		`{"call":"MPI_Bcast","tile":{"offset":63,"sizes":[2]}}`:                            "limit of 64 ranks",
		`{"call":"MPI_Bcast","tile":{"sizes":[2]},"root":2}`:                               "cannot have root 2",
		`{"call":"MPI_Bcast","count":-1}`:                                                  "negative",
		`{"call":"MPI_Gather","tile":{"sizes":[4]},"count":100000}`:                        "limit of 393,216 elements",
		`{"call":"MPI_Gatherv","tile":{"sizes":[2]},"chunks":[1]}`:                         "takes 2 numbers",
		`{"call":"MPI_Gather","non_commutative":true}`:                                     "no such form",
		`{"call":"MPI_Alltoallv","tile":{"sizes":[2]},"chunks":[1,2,3,1],"in_place":true}`: "as much as it receives",
	} {
		if _, err := ParseCase(text); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", text, err, says)
		}
	}
}

func TestCheckingNothingIsRefused(t *testing.T) {
	bcast := testkit.Must(ParseFunctions([]string{"bcast"}))
	laws := func(pattern string) sweep.Options { return sweep.Options{Laws: testkit.Must(spec.NewFilter(pattern))} }
	for _, options := range []Options{
		{},
		{Launcher: []string{"mpirun"}, Options: laws("cast/*")},
		{Launcher: []string{"mpirun"}, Options: laws("mpi/rank-order"), Functions: bcast},
		{Launcher: []string{"mpirun"}, Functions: bcast, Skipped: bcast},
	} {
		if _, err := plan(options); err == nil {
			t.Errorf("%+v is accepted", options)
		}
	}
}

func TestShardsShareOutTheSweep(t *testing.T) {
	options, total := Options{Launcher: []string{"mpirun"}, Ranks: []int{2}}, 0
	whole := len(testkit.Must(plan(options)).planned)
	for index := range 3 {
		options.Shard = sweep.Shard{Index: index, Count: 3}
		total += len(testkit.Must(plan(options)).planned)
	}
	if total != whole {
		t.Errorf("the shards have %d cases of %d", total, whole)
	}
}
