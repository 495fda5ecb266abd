package commands

import (
	"compress/gzip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

func TestCastCases(t *testing.T) {
	table := string(testkit.Must(os.ReadFile(testkit.Path("testdata", "cases", "casts", "expected.tsv"))))
	exits := map[spec.Verdict]string{spec.Holds: "0", spec.Violated: "1", spec.Inconclusive: "3"}
	for _, row := range strings.Split(strings.TrimSpace(table), "\n")[1:] {
		cells := strings.Split(row, "\t")
		report, err := Checker{}.Check(t.Context(), []string{testkit.Path("testdata", "cases", "casts", cells[0])})
		exit := exits[report.Verdict]
		if err != nil {
			exit = "2"
		}
		var violated []string
		for _, result := range report.Results {
			if result.Verdict == spec.Violated {
				violated = append(violated, string(result.Law))
			}
		}
		if exit != cells[1] || strings.Join(violated, " ") != strings.Trim(cells[2], "-") {
			t.Errorf("%s: exit %s, violating %v (%v); want %s", cells[0], exit, violated, err, row)
		}
	}
}

func TestTheFrozenCastLogHolds(t *testing.T) {
	report := testkit.Must(Checker{}.Check(t.Context(), []string{testkit.Path("testdata", "frozen", "casts-1.jsonl")}))
	if report.Verdict != spec.Holds || report.Results[0].Bound != "10 events" {
		t.Errorf("got %+v", report.Results)
	}
}

const (
	castHeader = `{"format": "tilecheck-casts/1", "ranks": 2}` + "\n"
	castToAll  = `{"rank": "client", "event": "cast", "id": "a", "to": "all"}` + "\n"
	deliver0   = `{"rank": 0, "event": "deliver", "id": "a"}` + "\n"
	deliver1   = `{"rank": 1, "event": "deliver", "id": "a"}` + "\n"
	endOfAll   = `{"event": "end"}` + "\n"
)

func gzipped(text string) string {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text)) // a builder takes everything
	_ = w.Close()
	return packed.String()
}

func TestCastFilesJoin(t *testing.T) {
	chatter := strings.Repeat("INFO starting up, 1 of 2\n", 5000)
	for name, test := range map[string]struct {
		files map[string]string
		want  string // the verdict, or a part of the error
	}{
		"one header, last": {map[string]string{
			"0.log": deliver0 + endOfAll, "1.log": deliver1 + endOfAll, "z.log": castHeader + castToAll + endOfAll,
		}, "holds"},
		"much text first": {map[string]string{
			"0.txt": chatter + deliver0 + endOfAll, "1.out": "hello\n" + deliver1 + endOfAll,
			"z.log": chatter + castToAll + `{"level": "info"}` + "\n" + castHeader + endOfAll,
		}, "holds"},
		"only an end": {map[string]string{
			"1.log": `{"rank": 1, "event": "end"}`, "z.log": castHeader + castToAll + deliver0 + `{"rank": "client", "event": "end"}`,
		}, "violated"},
		"an empty file": {map[string]string{"1.log": "", "z.log": castHeader + castToAll + deliver0 + endOfAll}, "inconclusive"},
		"cut off in its first line": {map[string]string{
			"1.log": deliver1[:14], "z.log": castHeader + castToAll + deliver0 + endOfAll,
		}, "inconclusive"},
		"beside a schedule": {map[string]string{
			"s.json": `{"ranks": 2, "steps": [[0, 1]]}`, "z.json": castHeader + castToAll + deliver0 + endOfAll,
		}, "violated"},
		"gzipped": {map[string]string{
			"1.log.gz": gzipped(deliver1 + endOfAll), "z.log": castHeader + castToAll + deliver0 + endOfAll,
		}, "holds"},
		"only text": {map[string]string{
			"1.log": "Killed\n", "z.log": castHeader + castToAll + deliver0 + endOfAll,
		}, "inconclusive"},
		"a damaged line": {map[string]string{
			"z.log": castHeader + castToAll + deliver1[:20] + deliver0 + deliver0[:9] + "\n" + endOfAll,
		}, "inconclusive"},
		"no header":   {map[string]string{"0.log": deliver0}, "has no header"},
		"two files":   {map[string]string{"0.log": castHeader + deliver0, "1.log": deliver0}, "1.log: line 1: rank 0 also acts in"},
		"two headers": {map[string]string{"0.log": castHeader, "1.log": strings.Replace(castHeader, "2", "3", 1)}, "differs"},
		"after its end": {map[string]string{
			"0.log": castHeader + `{"rank": 0, "event": "end"}` + "\n" + deliver0,
		}, "line 3: rank 0 acts after its end"},
		"no member":  {map[string]string{"0.log": castHeader + strings.Replace(castToAll, "all", "1-2", 1)}, "destination 2"},
		"no event":   {map[string]string{"0.log": castHeader + `{"rank": 0, "event": "delivre"}`}, `line 2: the event "delivre"`},
		"null event": {map[string]string{"0.log": castHeader + `{"rank": 0, "event": null, "id": 1}`}, "the event null"},
		"no result":  {map[string]string{"0.log": castHeader + `{"rank": 0, "event": "result", "id": 1}`}, "has neither"},
	} {
		folder := t.TempDir()
		var named []string
		for file, text := range test.files {
			named = append(named, filepath.Join(folder, file))
			if err := os.WriteFile(named[len(named)-1], []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		slices.Sort(named)
		for _, paths := range [][]string{{folder}, named} {
			report, err := Checker{}.Check(t.Context(), paths)
			got := string(report.Verdict)
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, test.want) {
				t.Errorf("%s, as %d paths: got %q, want %q", name, len(paths), got, test.want)
			}
		}
	}
}
