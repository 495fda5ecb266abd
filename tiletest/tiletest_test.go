package tiletest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/tiletest"
)

// recorder keeps the failures that a helper reports.
type recorder struct {
	testing.TB
	failures []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

func chain(tile model.Tile, down model.RankSet) (s model.Schedule, err error) {
	live := slices.Collect(model.Group{Members: tile, Down: down}.Live())
	s.Entries = live[:min(1, len(live))]
	for i := 1; i < len(live); i++ {
		s.Steps = append(s.Steps, model.Step{From: live[i-1], To: live[i]})
	}
	return s, nil
}

func blind(tile model.Tile, _ model.RankSet) (model.Schedule, error) {
	return chain(tile, model.RankSet{})
}

func shortChain(tile model.Tile, down model.RankSet) (model.Schedule, error) {
	s, err := chain(tile, down)
	s.Steps = s.Steps[:min(len(s.Steps), 1<<12-1)]
	return s, err
}

func narrowBlock(sizes []int) model.Split {
	split := tiling.Block{}.Split(sizes)
	split.Siblings[0].Count = min(split.Siblings[0].Count, 1<<16-1)
	return split
}

type splitFunc func([]int) model.Split

func (f splitFunc) Split(sizes []int) model.Split { return f(sizes) }

func TestHelpersBlameFaultsAndNothingElse(t *testing.T) {
	small := tiletest.MaxMembers(12)
	onFive := func(spoil func(*model.Split)) model.Tiling {
		return splitFunc(func(sizes []int) model.Split {
			split := tiling.Block{}.Split(sizes)
			if sizes[0] == 5 {
				spoil(&split)
			}
			return split
		})
	}
	for name, test := range map[string]struct {
		run  func(testing.TB)
		want string
	}{
		"chain":             {func(t testing.TB) { tiletest.TestRouter(t, chain, small, tiletest.Seed(7)) }, ""},
		"blind":             {func(t testing.TB) { tiletest.TestRouter(t, blind, small) }, `cast/ingress is violated`},
		"blind, as allowed": {func(t testing.TB) { tiletest.TestRouter(t, blind, small, tiletest.NoFailures()) }, ""},
		"bisection":         {func(t testing.TB) { tiletest.TestTiling(t, tiling.Bisection{}, small) }, ""},
		"deep":              {func(t testing.TB) { tiletest.TestRouter(t, chain, small, tiletest.MaxDepth(3)) }, "the tree is 4 deep"},
		"narrow":            {func(t testing.TB) { tiletest.TestRouter(t, chain, small, tiletest.MaxFanOut(1)) }, ""},
		"wide":              {func(t testing.TB) { tiletest.TestTiling(t, tiling.Block{}, small, tiletest.MaxFanOut(3)) }, "sends to 4 ranks"},
		"a router of 12 bits": {
			func(t testing.TB) {
				tiletest.TestRouter(t, shortChain, tiletest.MaxMembers(5000), tiletest.NoFailures())
			},
			"rank 4096 never receives",
		},
		"a tiling of 16 bits": {
			func(t testing.TB) { tiletest.TestTiling(t, splitFunc(narrowBlock)) }, "tiling/cover is violated\nwith --tile 65537 ",
		},
		"short run": {
			func(t testing.TB) { tiletest.TestTiling(t, onFive(func(s *model.Split) { s.Siblings[0].Count-- })) },
			"tiling/cover is violated\nwith --tile 5 ",
		},
		"panic": {
			func(t testing.TB) { tiletest.TestTiling(t, onFive(func(*model.Split) { panic("five") })) },
			"with --tile 5 --tiling (yours): in shape 5, the tiling panics: five",
		},
	} {
		r := &recorder{TB: t}
		test.run(r)
		if got := strings.Join(r.failures, "\n"); !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func ExampleTestRouter() {
	// In a file whose name ends in _test.go, this is func TestChain(t *testing.T).
	testChain := func(t *testing.T) { tiletest.TestRouter(t, chain, tiletest.MaxMembers(256)) }
	_ = testChain

	tile, _ := model.ParseTile("2x2")
	schedule, _ := chain(tile, model.Ranks(1))
	fmt.Println(schedule.Entries, len(schedule.Steps))
	// Output: [0] 2
}
