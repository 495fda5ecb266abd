package commands

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

func TestManyFailingSchedulesAreCounted(t *testing.T) {
	file := strings.Repeat(`{"ranks": 2, "steps": [[0, 1], [0, 1]]}`+"\n", 1000) + `{"ranks": 2, "steps": [[0, 1], [1, 9]]}`
	report := testkit.Must(Checker{Stdin: strings.NewReader(file)}.Check(t.Context(), []string{"-"}))
	broken, pictures := map[spec.Law]int64{}, 0
	for _, result := range report.Results {
		if result.Verdict == spec.Violated {
			broken[result.Law] += result.Cases
		}
		if result.Figure != nil {
			pictures++
		}
	}
	if got := fmt.Sprint(broken); got != "map[cast/exactly-once:1000 cast/members-only:1]" ||
		len(report.Results) > maxListedSchedules+10 || pictures != maxPicturedSchedules+1 {
		t.Errorf("%d results and %d pictures count %s", len(report.Results), pictures, got)
	}
	if last := report.Results[len(report.Results)-1]; last.Replay != "tilecheck check --only 201 -" {
		t.Errorf("the rest is %+v", last)
	}
}
