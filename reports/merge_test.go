package reports

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

func shardPart(index int, finished bool, verdict spec.Verdict) Part {
	report := New("verify", 1, []spec.Result{{Law: spec.CastIngress, Verdict: verdict, Evidence: spec.Sampled, Cases: 10}})
	report.Shard = &Shard{Index: index, Count: 2, Run: "r", Finished: finished}
	return Part{fmt.Sprint(index, ".json"), report}
}

func TestMergeOfAttempts(t *testing.T) {
	first, second := shardPart(0, true, spec.Holds), shardPart(1, true, spec.Holds)
	cutShort, cutShortAndWrong := shardPart(1, false, spec.Inconclusive), shardPart(1, false, spec.Violated)
	for want, parts := range map[string][]Part{
		"holds 20 []":    {first, cutShort, second, second, cutShort},
		"violated 20 []": {first, second, cutShortAndWrong},
		"inconclusive 10 [shard 1 is missing: run --shard 1/2 again]":                                    {first, first},
		"inconclusive 20 [shard 1 is unfinished: run --shard 1/2 again]":                                 {first, cutShort},
		"violated 10 [shard 0 is missing and shard 1 is unfinished: run --shard I/2 again for I in 0,1]": {cutShortAndWrong},
	} {
		for range parts {
			parts = append(parts[1:], parts[0])
			merged := testkit.Must(Merge(parts...))
			if got := fmt.Sprint(merged.Verdict, " ", merged.Results[0].Cases, merged.Notes); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func TestMergeRefusesOtherRuns(t *testing.T) {
	for want, change := range map[string]func(*Part){
		"seeds are 1 and 2":            func(p *Part) { p.Seed = 2 },
		"2 shards and the other 3":     func(p *Part) { p.Shard.Count = 3 },
		"their flags":                  func(p *Part) { p.Shard.Run = "s" },
		"their commands":               func(p *Part) { p.Command = "conform" },
		"1.json is the report of a wh": func(p *Part) { p.Shard = nil },
	} {
		other := shardPart(1, true, spec.Holds)
		change(&other)
		if _, err := Merge(shardPart(0, true, spec.Holds), other); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWholeReportsThatCheckedNothingDoNotPass(t *testing.T) {
	good := Part{"good", New("check", 1, []spec.Result{{Law: spec.CastIngress, Verdict: spec.Holds, Cases: 1}})}
	noCases := Part{"none", New("check", 1, []spec.Result{{Law: spec.CastIngress, Verdict: spec.Holds}})}
	if merged := testkit.Must(Merge(good, good)); merged.Verdict != spec.Holds || len(merged.Results) != 1 {
		t.Errorf("a report given twice gives %+v", merged)
	}
	for _, parts := range [][]Part{{good, {"empty", New("conform", 1, nil)}}, {noCases}} {
		if merged := testkit.Must(Merge(parts...)); merged.Verdict != spec.Inconclusive {
			t.Errorf("got %+v", merged)
		}
	}
}

func TestAnEditedReportDoesNotPass(t *testing.T) {
	kept := spec.Result{Law: spec.CastIngress, Verdict: spec.Holds, Evidence: spec.Observed, Cases: 1}
	broken := spec.Result{Law: spec.CastCausal, Verdict: spec.Violated, Evidence: spec.Observed, Cases: 1,
		Counterexample: json.RawMessage("{}")}
	text := string(testkit.Must(json.Marshal(New("check", 1, []spec.Result{kept, broken}))))
	unsummed := text[:strings.Index(text, `,"checksum"`)] + "}"
	passed := strings.Replace(text, "violated", "holds", 1)
	for edited, want := range map[string]string{
		text:     "violated []",
		unsummed: "violated []",
		passed:   `violated [f was changed after it was written: its verdict is "holds"`,
		strings.ReplaceAll(unsummed, "violated", "holds"):                               "inconclusive [f was changed",
		strings.Replace(passed, "violated", "refuted", 1):                               "cast/causal failed",
		strings.Replace(passed, ","+string(testkit.Must(json.Marshal(broken))), "", 1):  "checksum does not match",
		strings.Replace(text, `"cases":1`, `"CASES":"1.0"`, 1):                          "violated []",
		strings.Replace(text, `"cases":1`, `"cases":1.5`, 1):                            `f: line 1: "cases": 1.5 is not`,
		strings.Replace(text, `"holds"`, `"fine"`, 1):                                   `result 1: the verdict "fine"`,
		strings.Replace(text, `"seed":1`, `"seed":-1`, 1):                               "-1 is negative",
		strings.Replace(text, `"seed":1`, `"shard":{"index":2,"count":2,"run":"r"}`, 1): `"shard" needs`,
		strings.Replace(text, `"seed":1`, `"Verdict":"holds"`, 1):                       "is repeated",
		strings.Replace(text, `report/1"`, `report/2","notes":7`, 1):                    `the format is "tilecheck-report/2"`,
		`{"verdict":"holds"}`:                               `"format" is missing`,
		`{"format":"tilecheck-report/1","verdict":"holds"}`: `"results" is missing`,
	} {
		read, err := Read("f", []byte(edited))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(read[0].Verdict, " ", read[0].Notes)
		}
		if !strings.Contains(got, want) || err == nil && read[0].Verdict == spec.Holds {
			t.Errorf("%s\ngives %s, want %s", edited, got, want)
		}
	}
	for length := range len(text) {
		if _, err := Read("f", []byte(text[:length])); err == nil {
			t.Errorf("%s is read", text[:length])
		}
	}
}

func TestFrozenShardsStillMerge(t *testing.T) {
	var parts []Part
	for _, report := range testkit.Must(Read("f", testkit.Must(os.ReadFile(testkit.Path("testdata/frozen/report-1-shards.json"))))) {
		parts = append(parts, Part{"f", report})
	}
	if merged := testkit.Must(Merge(parts...)); len(parts) != 2 || merged.Verdict != spec.Holds || merged.Notes != nil {
		t.Errorf("got %+v", merged)
	}
}
