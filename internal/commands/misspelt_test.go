package commands

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// said is a report's verdict with its notes and messages, or an error.
func said(report reports.Report, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	parts := append([]string{string(report.Verdict) + ":"}, report.Notes...)
	for _, result := range report.Results {
		if result.Verdict == spec.Inconclusive {
			parts = append(parts, result.Message)
		}
	}
	return strings.Join(parts, " ")
}

const (
	jobHeader = `{"format": "tilecheck-job/1", "ranks": 2}` + "\n"
	jobCall0  = `{"rank": 0, "op": "all_reduce", "count": 4, "state": "finished"}` + "\n"
	jobEnds   = `{"rank": 0, "end": true}` + "\n" + `{"rank": 1, "end": true}` + "\n"
)

// jobWith is a job in which rank 1's call has some more keys.
func jobWith(keys string) string {
	return jobHeader + jobCall0 + `{"rank": 1, "op": "all_reduce", ` + keys + "}\n" + jobEnds
}

func TestMisspeltKeysOfLogs(t *testing.T) {
	const delivered = castToAll + deliver0 + deliver1
	timed := strings.Replace(castHeader, "}", `, "clock": "shared"}`, 1)
	for _, test := range []struct{ log, verdict, want string }{
		{jobWith(`"count": 8`), "violated", ""},
		{"# run 7\r" + strings.ReplaceAll(jobWith(`"count": 8`), "\n", "\r"), "violated", ""},
		{jobWith(`"cuont": 8`), "inconclusive", `"cuont" (line 3) is unknown: did you mean "count"? That would change`},
		{jobWith(`"cuont": 4`), "holds", "The verdict is the same either way"},
		{jobWith(`"count": 4, "cuont": 8`), "holds", `unknown keys were ignored: "cuont"`},
		{jobWith(`"stage": "forward", "pid": 7`), "holds", `unknown keys were ignored: "stage" and "pid"`},
		{jobHeader + `{"rnak": 0, "op": "barrier"}`, "error", `did you mean "rank"?`},

		{castHeader + strings.Replace(delivered, `"all"`, `"all", "replies": true`, 1) + endOfAll, "violated", ""},
		{castHeader + strings.Replace(delivered, `"all"`, `"all", "repleis": true`, 1) + endOfAll, "inconclusive", `mean "replies"?`},
		{strings.Replace(delivered, `"all"`, `"all", "repleis": true`, 1) + castHeader + endOfAll, "inconclusive", `mean "replies"?`},
		{castHeader + delivered + strings.Replace(deliver1, "event", "evnet", 1) + endOfAll, "inconclusive", `mean "event"?`},
		{castHeader + delivered + `{"rnak": 0, "event": "end"}`, "inconclusive", `mean "rank"?`},
		{castHeader + strings.Replace(delivered, `"to"`, `"too"`, 1), "error", `did you mean "to"?`},
		{timed + strings.ReplaceAll(delivered, "}", `, "env": "prod"}`) + `{"events": 3}` + "\n" + endOfAll, "holds", `ignored: "env"`},
	} {
		path := filepath.Join(t.TempDir(), "log.jsonl")
		if err := os.WriteFile(path, []byte(test.log), 0o644); err != nil {
			t.Fatal(err)
		}
		got := said(Checker{}.Check(t.Context(), []string{path}))
		if !strings.HasPrefix(got, test.verdict) || !strings.Contains(got, test.want) {
			t.Errorf("%s\ngot %s\nwant %s, and %s", test.log, got, test.verdict, test.want)
		}
	}
}

func TestANearMissInAPipedLogCannotBeTried(t *testing.T) {
	got := said(Checker{Stdin: strings.NewReader(jobWith(`"cuont": 8`))}.Check(t.Context(), []string{"-"}))
	if !strings.HasPrefix(got, "inconclusive") || !strings.Contains(got, "cannot be read again") {
		t.Errorf("got %s", got)
	}
}

func TestANearMissNamesItsFileAmongSeveral(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"0.log": castHeader + castToAll + deliver0 + endOfAll,
		"1.log": deliver1 + strings.Replace(deliver1, "event", "evnet", 1) + endOfAll,
		"2.log": "",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got := said(Checker{}.Check(t.Context(), []string{folder}))
	if !strings.Contains(got, "(line 2 of "+filepath.Join(folder, "1.log")+`) is unknown: did you mean "event"? That would change`) {
		t.Errorf("got %s", got)
	}
}

func TestMisspeltKeysOfAnExecutionPlan(t *testing.T) {
	plan := string(testkit.Must(os.ReadFile(testkit.Path("examples", "mscclpp", "allgather.json"))))
	check := func(text string) string {
		return said(Checker{Stdin: strings.NewReader(text)}.Check(t.Context(), []string{"-"}))
	}
	if got := check(plan); strings.Contains(got, "unknown") {
		t.Errorf("as it is: %s", got)
	}
	if got := check(strings.Replace(plan, `"channel_ids"`, `"chanel_ids"`, 1)); !strings.Contains(got, `did you mean "channel_ids"?`) {
		t.Errorf("misspelt: %s", got)
	}
}

func TestMisspeltKeysInsideAStoredReport(t *testing.T) {
	const stored = `{"format": "tilecheck-report/1", "verdict": "holds", "results": [
		{"law": "cast/reachable", "verdict": "holds", "evidence": "observed", "cases": 1, KEY}]}`
	for key, want := range map[string]string{
		`"bound": "b"`:                   "holds:",
		`"bonud": "b"`:                   `holds: r: unknown keys were ignored: "bonud" r: the key "bonud" (line 2) is unknown: did you mean "bound"?`,
		`"findigns": [{"message": "m"}]`: `inconclusive: r: unknown keys were ignored: "findigns"`,
	} {
		read, err := reports.Read("r", []byte(strings.Replace(stored, "KEY", key, 1)))
		if err != nil {
			t.Fatal(err)
		}
		if got := said(read[0], nil); !strings.HasPrefix(got, want) || want == "holds:" && got != want {
			t.Errorf("%s: got %s", key, got)
		}
	}
}
