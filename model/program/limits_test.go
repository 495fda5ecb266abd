package program_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

const pastChunkLimit = "the buffers hold more than the limit of 2^26 chunks"

func wantRefusal(t *testing.T, name string, err error, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("%s: got %v, want %q", name, err, want)
	}
}

func TestChunkLimitCountsInputAndOutputEvenInPlace(t *testing.T) {
	validate := func(count int) error {
		call := model.Call{Op: model.AllReduce, Members: testkit.Must(model.RowMajor(1)), Count: count}
		return (&program.Program{Calls: []model.Call{call}, Ranks: []program.Process{{InPlace: true}}}).Validate()
	}
	if err := validate(program.MaxChunks / 2); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	wantRefusal(t, "past the limit", validate(program.MaxChunks/2+1), pastChunkLimit)
}

// At a limit these programs meet a later refusal, which spares the test from building them.
func TestRankAndStepLimitsAreInclusive(t *testing.T) {
	ranks := make([]program.Process, program.MaxRanks+1)
	for n, want := range map[int]string{
		program.MaxRanks:     "rank 0 is in the program twice",
		program.MaxRanks + 1: "1048577 ranks are past the limit of 2^20 for a program",
	} {
		wantRefusal(t, fmt.Sprint(n, " ranks"), (&program.Program{Calls: []model.Call{{}}, Ranks: ranks[:n]}).Validate(), want)
	}
	for name, most := range map[string]int{"ring": 2048, "recursive-doubling": 1 << 16} {
		a := testkit.Must(program.FindAlgorithm(name, model.AllReduce))
		for n, want := range map[int]string{most: pastChunkLimit, most + 1: "past the limit of 2^16 ranks or 2^24 steps"} {
			_, err := a.Program(model.Call{Op: a.Op, Members: testkit.Must(model.RowMajor(n)), Count: 1 << 20})
			wantRefusal(t, fmt.Sprint(name, " on ", n), err, want)
		}
	}
}

func TestLoweringLimits(t *testing.T) {
	// The root is no member, so a schedule within the limits is refused for that instead.
	stray := model.Schedule{Entries: []model.Rank{1 << 21}, Steps: []model.Step{{From: 0, To: 1}}}
	for _, c := range []struct {
		members, rounds int
		past            bool
	}{
		{3, program.MaxChunks / 16, false},
		{3, program.MaxChunks/16 + 1, true},
		{program.MaxRanks + 1, 1, true},
	} {
		stray.Members = testkit.Must(model.RowMajor(c.members))
		_, err := program.Lower(stray, program.Lowering{Rounds: c.rounds})
		limit := fmt.Sprintf("%d members and %d rounds are past the limits", c.members, c.rounds)
		if err == nil || strings.HasPrefix(err.Error(), limit) != c.past {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
