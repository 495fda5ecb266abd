package delivery

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/formats/castfile"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/testkit/casttest"
	"github.com/tilecheck/tilecheck/spec"
)

func judgeText(t *testing.T, text string) (*castlog.Log, check.Outcome) {
	t.Helper()
	file := files.Holding(files.Source{Name: "log", Text: []byte(text)})
	log, err := castfile.Read(t.Context(), []*files.File{file}, files.Header{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return log, Judge(t.Context(), log)
}

func TestAgreesWithThePlainChecker(t *testing.T) {
	seen := map[string]int{}
	logs := 3000
	if os.Getenv("TILECHECK_CI") != "" {
		logs = 10_000
	}
	for seed := range uint64(logs) {
		simulated := casttest.Simulate(seed)
		log, outcome := judgeText(t, string(simulated.Text()))
		plain := casttest.Plainly(simulated)
		for _, law := range Laws(log.Header) {
			want := cmp.Or(plain[law], plain[spec.DeliveryComplete], spec.Holds)
			if got := outcome.Findings.Against(law).Verdict(); got != want {
				t.Fatalf("seed %d: %s is %s, want %s: %v\n%s", seed, law, got, want, outcome.Findings, simulated.Text())
			}
			seen[fmt.Sprint(law, " ", plain[law])]++
		}
		for _, result := range outcome.Results(spec.Filter{}, spec.Result{}) {
			if result.Verdict == spec.Violated && result.Follows == "" && len(result.Figure.Sequence) == 0 {
				t.Fatalf("seed %d: %s has no diagram", seed, result.Law)
			}
		}
		seen[fmt.Sprint(log.Order, " ", outcome.Findings.Verdict())]++
	}
	wanted := []string{"delivery/order inconclusive", "delivery/replies inconclusive", "delivery/addressed inconclusive"}
	for _, law := range Laws(castlog.Header{SharedClock: true})[1:] {
		wanted = append(wanted, string(law)+" violated")
	}
	for _, order := range []string{"none", "fifo", "causal", "total"} {
		wanted = append(wanted, order+" holds", order+" violated", order+" inconclusive")
	}
	for _, class := range wanted {
		if seen[class] < logs/500 {
			t.Errorf("only %d logs are of the class %q", seen[class], class)
		}
	}
}

// logOf spells out events that are written as "RANK EVENT ID MORE-KEYS", and ends the log.
func logOf(header string, events ...string) string {
	text := `{"format": "tilecheck-casts/1", ` + header + "}\n"
	for _, event := range events {
		fields := strings.SplitN(event+" ", " ", 4)
		text += fmt.Sprintf(`{%s"rank": %q, "event": %q, "id": %q}`+"\n",
			strings.TrimPrefix(strings.TrimSpace(fields[3])+",", ","), fields[0], fields[1], fields[2])
	}
	return text + `{"event": "end"}`
}

func TestALossIsBlamedOnceOnTheRelay(t *testing.T) {
	down := func(id string, ranks int) []string {
		events := []string{"x cast " + id + ` "to": "all", "replies": true`, "x send " + id + ` "peer": 0`}
		for rank := range ranks {
			events = append(events, fmt.Sprintf(`%d deliver %s`, rank, id))
			if rank+1 < ranks {
				events = append(events, fmt.Sprintf(`%d send %s "peer": %d`, rank, id, rank+1))
			}
		}
		return events
	}
	events := append(append(down("a", 2), down("b", 4)...), `x result b "error": "late"`)
	_, outcome := judgeText(t, logOf(`"ranks": 4`, events...))
	const want = "rank 1 received a (line 6) and never passed it on, so ranks 2 and 3 miss it"
	if findings := outcome.Findings; findings.String() != want || len(findings[0].Breaks) != 2 || findings[0].Ranks[0] != 1 {
		t.Errorf("got %#v", findings)
	}
}

func TestTheSearchForOptionalRepliesHasABudget(t *testing.T) {
	for _, test := range []struct {
		crashed, result int
		want            spec.Verdict
	}{
		{16, 2 * 0b1010_0110_0101_1001, spec.Holds},
		{16, 12345, spec.Violated},
		{40, 12345, spec.Inconclusive},
		{40, -2, spec.Violated},
	} {
		events := []string{`x cast a "to": "all"`, fmt.Sprintf(`x result a "value": %d`, test.result)}
		for rank := range test.crashed {
			events = append(events, fmt.Sprint(rank, " deliver a"), fmt.Sprintf(`%d reply a "value": %d`, rank, 2<<rank),
				fmt.Sprint(rank, " crash a"))
		}
		_, outcome := judgeText(t, logOf(fmt.Sprintf(`"ranks": %d, "combine": "sum"`, test.crashed), events...))
		if got := outcome.Findings.Verdict(); got != test.want {
			t.Errorf("%+v: got %s: %v", test, got, outcome.Findings)
		}
	}
}

func TestPorcupineDrawsAFailureOfTime(t *testing.T) {
	_, outcome := judgeText(t, logOf(`"ranks": 1, "clock": "shared"`, `x cast <b> "to": "0", "begin": 5`, `0 deliver <b> "end": 4`))
	if page := outcome.Figure(spec.LinearLog).History; !strings.Contains(page, "rank 0 delivers ‹b›") {
		t.Error("the page does not show the delivery as text")
	}
}
