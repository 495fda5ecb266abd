package tilecheck

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func open(t *testing.T, path string) io.Reader {
	file := testkit.Must(os.Open(path))
	t.Cleanup(func() { _ = file.Close() })
	return file
}

func TestEachReaderTakesItsOwnFilesAndNamesOthers(t *testing.T) {
	const trace, xml = "testdata/frozen/trace-1.jsonl", "examples/msccl/ring.xml"
	if read, err := ReadTrace(trace, open(t, trace), Options{}); err != nil || !read.Closed || len(read.Events) == 0 {
		t.Errorf("got %+v, %v", read, err)
	}
	if read, err := ReadPrograms(xml, open(t, xml), Options{}); err != nil || len(read) == 0 || len(read[0].Ranks) == 0 {
		t.Errorf("got %+v, %v", read, err)
	}
	if _, err := ReadTrace(xml, open(t, xml), Options{}); err == nil || !strings.Contains(err.Error(), "MSCCL XML") {
		t.Errorf("XML as a trace gives %v", err)
	}
	if _, err := ReadSchedules("a.json", strings.NewReader(`{"ranks": 2, "steps": [[0]]}`), Options{}); err == nil {
		t.Error("a step of one rank is accepted")
	}
}

func TestTheReplayCommandHasTheOptions(t *testing.T) {
	options := Options{Members: testkit.Must(model.List(1, 0, 2, 3, 4, 5)), Op: model.Reduce, Root: new(model.Rank(1)), Ordered: true}
	report := testkit.Must(Check(t.Context(), options, "examples/schedules/broken.json"))
	const want = "tilecheck check --ranks '[1,0,2,3,4,5]' --op reduce --root 1 --ordered examples/schedules/broken.json"
	if !slices.ContainsFunc(report.Results, func(r spec.Result) bool { return r.Replay == want }) {
		t.Errorf("got %+v", report.Results)
	}
}

func TestRoundsBelowOneLeaveThemToTheFormat(t *testing.T) {
	const plan = "examples/mscclpp/allgather.json"
	want := testkit.Must(Check(t.Context(), Options{}, plan)).Results[0].Bound
	got := testkit.Must(Check(t.Context(), Options{Rounds: -1}, plan)).Results[0].Bound
	if got != want || !strings.Contains(got, " rounds") {
		t.Errorf("the bound is %q, and by default %q", got, want)
	}
}
