package sweep

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// scripted is a sweep of seven units, some of which have a result to show.
func scripted(law spec.Law, shown map[int]spec.Verdict) Sweep {
	return Sweep{Laws: []spec.Law{law}, Subject: "scripted", Evidence: spec.Exhaustive, Units: 7,
		Run: func(_ context.Context, unit int, _ uint64, tally *Tally) {
			tally.Cases += int64(unit + 1)
			if verdict, ok := shown[unit]; ok {
				tally.Record(spec.Result{Law: law, Verdict: verdict, Message: fmt.Sprint("<unit ", unit)})
			}
		}}
}

func storedText(report reports.Report) []byte {
	var text bytes.Buffer
	testkit.Must(0, report.Write(&text, reports.Style{Format: reports.JSON}))
	return text.Bytes()
}

func TestMergedShardsAreTheUnshardedRun(t *testing.T) {
	sweeps := []Sweep{
		failsFromThree(spec.CastIngress).Sampled("casts", 100, gen.Casts(9)),
		scripted(spec.CastCausal, nil),
		scripted(spec.CastCausal, map[int]spec.Verdict{3: spec.Holds, 4: spec.Holds}),
		scripted(spec.CastCausal, map[int]spec.Verdict{0: spec.Holds, 5: spec.Inconclusive, 6: spec.Inconclusive}),
		scripted(spec.CastCausal, map[int]spec.Verdict{1: spec.Inconclusive, 2: spec.Violated, 3: spec.Violated}),
		scripted(spec.ClaimLogarithmicDepth, map[int]spec.Verdict{1: spec.Inconclusive, 5: spec.Violated}),
		scripted(spec.ClaimFlippedListRuns, nil),
	}
	whole := storedText(Run(t.Context(), "verify", sweeps, Options{Seed: 1<<64 - 1}))
	for _, count := range []int{1, 2, 3, 5, 60} {
		var stored []byte
		for index := count; index >= 0; index-- { // backwards, with shard 0 twice
			options := Options{Seed: 1<<64 - 1, Shard: Shard{index % count, count}}
			stored = append(stored, storedText(Run(t.Context(), "verify", sweeps, options))...)
		}
		if merged := storedText(mergeStored(stored)); !bytes.Equal(merged, whole) {
			t.Errorf("%d shards give\n%s\nbut one run gives\n%s", count, merged, whole)
		}
	}
}

func TestParseShard(t *testing.T) {
	for _, c := range [][3]string{
		{"2/3", "ID=1", "{2 3}"},
		{"3/3", "", "not I/N"},
		{"-1/3", "", "not I/N"},
		{"0/1048576", "", "{0 1048576}"},
		{"0/1048577", "", "limit of 2^20"},
		{"auto", "", "neither"},
		{"auto", "ID=2 COUNT=4", "{2 4}"},
		{"AUTO", "ID=4 COUNT=4 MIN=1 MAX=4 STEP=1", "{3 4}"},
		{"auto", "ID=14 COUNT=3 MIN=10 MAX=18 STEP=4", "{1 3}"},
		{"auto", "ID=2 COUNT=3 MIN=0 MAX=5", "no clear place"},
		{"auto", "ID=2 COUNT=1 MIN=2 MAX=2", "no clear place"},
		{"auto", "ID=4 COUNT=4", "no clear place"},
		{"auto", "ID=2", "SLURM_ARRAY_TASK_COUNT"},
		{"auto/8", "ID=2 COUNT=1 MIN=2 MAX=2", "{2 8}"},
		{"auto/8", "JOB_COMPLETION_INDEX=7", "{7 8}"},
		{"auto/8", "JOB_COMPLETION_INDEX=8", `index is "8"`},
		{"auto", "JOB_COMPLETION_INDEX=7", "auto/N"},
	} {
		env := map[string]string{}
		for setting := range strings.FieldsSeq(c[1]) {
			name, value, _ := strings.Cut(setting, "=")
			env[name] = value
		}
		shard, err := ParseShard(c[0], func(name string) string { return env[strings.TrimPrefix(name, "SLURM_ARRAY_TASK_")] })
		if got := fmt.Sprint(shard, err); !strings.Contains(got, c[2]) || (err == nil) != (c[2][0] == '{') {
			t.Errorf("%s with %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func mergeStored(text []byte) reports.Report {
	var parts []reports.Part
	for _, report := range testkit.Must(reports.Read("-", text)) {
		parts = append(parts, reports.Part{Name: "-", Report: report})
	}
	return testkit.Must(reports.Merge(parts...))
}
